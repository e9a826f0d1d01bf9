//! Picks what says why a build failed out of all that a compiler printed.

use crate::base::{Error, text};

/// As much as fits a screen.
const SHOWN_LINES: usize = 30;
/// A C++ template's name can run to megabytes.
const LONGEST_LINE: usize = 400;

/// How compilers, linkers and build tools mark an error, after the place if they give one.
const MARKS: [&str; 8] = [
    "error:",
    "error[",
    ": error ",
    "undefined reference",
    "multiple definition",
    "undefined symbol",
    "duplicate symbol",
    "***",
];

#[derive(Default)]
pub struct CompileErrors {
    /// From the first error on. Until there is one, from the start.
    lines: Vec<String>,
    /// Where the author's code led into the template or the header that the first error is in.
    cause: Option<String>,
    count: usize,
}

impl CompileErrors {
    pub fn push(&mut self, line: &str) {
        let line = text::clip(line, LONGEST_LINE);
        if is_error(&line) {
            if self.count == 0 {
                self.lines.clear();
            }
            self.count += 1;
        } else if self.count == 0 && line.ends_with("required from here") {
            self.cause = Some(line.clone());
        }
        if self.lines.len() < SHOWN_LINES {
            self.lines.push(line);
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Adds the lines to `failure`.
    pub fn explain(self, failure: Error) -> Error {
        self.into_lines().into_iter().fold(failure, Error::detail)
    }

    /// Adds only the first error, for lines that have been shown already.
    pub fn explain_briefly(self, failure: Error) -> Error {
        let errors = self.count.min(1);
        self.into_lines().into_iter().take(errors).fold(failure, Error::detail)
    }

    /// The first has both the error and its place.
    fn into_lines(mut self) -> Vec<String> {
        if self.count == 0 {
            return self.lines;
        }
        // rustc gives the place on a line of its own.
        let place = self.lines.get(1).and_then(|line| line.trim_start().strip_prefix("--> "));
        if let Some(place) = place {
            self.lines[0] = format!("{place}: {}", self.lines[0]);
            self.lines.remove(1);
        }
        self.lines.splice(1..1, self.cause);
        self.lines
    }
}

/// Quoted source is indented, and a warning may quote anything.
fn is_error(line: &str) -> bool {
    let line = line.to_lowercase();
    let before_any_warning = line.split("warning:").next().unwrap_or_default();
    let is_quoted = line.starts_with(' ')
        || line.split_once('|').is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok());
    !is_quoted && MARKS.iter().any(|mark| before_any_warning.contains(mark))
}
