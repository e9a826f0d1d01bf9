//! Finds what would keep a program from starting, before the match and not on every turn of it.

use std::path::Path;

use super::project::Command;
use crate::base::{Error, Result};
use crate::builds::Tool;
use crate::platform::files;

/// As much of a `#!` line as the kernel reads.
const LONGEST_SHEBANG: u64 = 256;

/// The command in a script's `#!` line. The kernel cannot read one that ends in CRLF.
pub fn shebang(file: &Path) -> Option<Command> {
    let start = files::start(file, LONGEST_SHEBANG);
    let text = String::from_utf8_lossy(start.strip_prefix(b"#!")?);
    let line = text.split('\n').next()?;
    let words: Command = line.split_whitespace().map(str::to_owned).collect();
    (!text.contains('\r') && !words.is_empty()).then_some(words)
}

/// The interpreter itself, as it answers `question`. A version manager's shim in front of it can
/// take a whole budget.
pub fn interpreter(question: [&str; 3]) -> Result<String> {
    let path = Tool::new(Path::new("."), question).run()?;
    Ok(if Path::new(&path).is_file() { path } else { question[0].to_owned() })
}

pub fn check_runnable(folder: &Path, command: &str) -> Result<()> {
    if exists(folder, command) {
        return Ok(());
    }
    Err(Error::new(format!("cannot run {command}: there is no such executable")))
}

/// Checks the interpreter of `command`, if that is a script in `folder`.
pub fn check_interpreter(folder: &Path, command: &str) -> Result<()> {
    let line = shebang(&folder.join(command)).filter(|_| command.contains('/')).unwrap_or_default();
    let needed = match line.as_slice() {
        [env, option, _, ..] if env.ends_with("/env") && option == "-S" => vec![env, &line[2]],
        [env, name, ..] if env.ends_with("/env") => vec![env, name],
        line => line.iter().take(1).collect(),
    };
    let is_missing = |name: &&String| {
        !name.starts_with('-') && !name.contains(['=', '$']) && !exists(folder, name)
    };
    match needed.into_iter().find(is_missing) {
        None => Ok(()),
        Some(name) => Err(Error::new(format!(
            "cannot run {command}: its #! line names {name}, and there is no such executable"
        ))
        .hint(format!("install {name}, or change the line"))),
    }
}

fn exists(folder: &Path, command: &str) -> bool {
    if command.contains('/') {
        return files::is_executable(&folder.join(command));
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|place| files::is_executable(&place.join(command)))
}
