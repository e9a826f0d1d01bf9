//! Finds in what a process printed why it ended.

use crate::base::text;
use crate::platform::Exit;

const LONGEST_REASON: usize = 300;

/// How a process ended, with the exception that ended it or else the last line that it printed.
pub fn describe_exit(exit: Exit, printed: &str) -> String {
    let lines: Vec<&str> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
    let exception = (0..lines.len()).rev().find_map(|start| exception(&lines[start..]));
    let clip = |line: &str| text::clip(line.trim(), LONGEST_REASON);
    match (exception.filter(|_| !matches!(exit, Exit::Memory(_))), lines.last()) {
        (Some(exception), _) => format!("{exit}: {}", clip(&exception)),
        (None, Some(line)) => format!("{exit}; its last output was {:?}", clip(line)),
        (None, None) => exit.to_string(),
    }
}

/// The exception, if `lines` begin with a runtime's report of one.
fn exception(lines: &[&str]) -> Option<String> {
    let (&first, rest) = lines.split_first()?;
    let next = rest.first().copied().unwrap_or_default();
    if let Some(thrown) = first.strip_prefix("Exception in thread ") {
        return Some(java(thrown, rest));
    }
    if let Some(class) = first.strip_prefix("terminate called after throwing an instance of ") {
        let class = class.trim_matches('\'');
        let what = next.trim().strip_prefix("what():");
        return Some(what.map_or(class.into(), |what| format!("{class}: {}", what.trim())));
    }
    if let Some((_, place)) = first.split_once(" panicked at ") {
        return Some(format!("{next} at {}", place.trim_end_matches(':')));
    }
    if first.starts_with("Traceback (most recent call last)") {
        return rest.iter().find(|line| !is_indented(line)).map(|&line| line.into());
    }
    // Node.js marks the place in the source, and then prints what was thrown.
    let is_marker = first.trim().bytes().all(|byte| byte == b'^');
    if is_marker && rest.last().is_some_and(|last| last.starts_with("Node.js v")) {
        return Some(next.into());
    }
    let is_ruby = first.contains(":in ") && first.ends_with(')');
    let is_perl = first.contains(" line ") && next.ends_with(|it: char| it.is_ascii_digit());
    let is_perl = is_perl && next.contains(" called at ");
    let is_other = ["panic: ", "Unhandled exception", "PHP Fatal error: ", "Fatal error: "]
        .iter()
        .any(|opening| first.starts_with(opening));
    (!is_indented(first) && (is_ruby || is_perl || is_other)).then(|| first.into())
}

/// `thrown` begins with the thread's name in quotes. The last cause is the one to mend.
fn java(thrown: &str, trace: &[&str]) -> String {
    let thrown = thrown.split_once("\" ").map_or(thrown, |(_, thrown)| thrown);
    match trace.iter().rev().find_map(|line| line.strip_prefix("Caused by: ")) {
        Some(cause) if !thrown.ends_with(cause) => format!("{thrown}, caused by {cause}"),
        _ => thrown.into(),
    }
}

fn is_indented(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}
