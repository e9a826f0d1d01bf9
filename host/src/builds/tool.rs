//! Runs cargo, git or a compiler, under a time limit.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

use super::compile_errors::CompileErrors;
use crate::base::{Error, Result, interrupt, text};
use crate::platform::{Clock, Exit, Launch, Output, Process, SocketStream, SpawnError};

/// More than any tool's real answer: cargo's messages for a thousand crates take 1 MB.
const LONGEST_ANSWER: usize = 64 << 20;
/// As much of a failure's output as fits a screen.
const SHOWN_LINES: usize = 30;

pub struct Tool<'a> {
    launch: Launch<'a>,
    limit: Duration,
}

impl<'a> Tool<'a> {
    pub fn new<S: Into<OsString>>(
        folder: &'a Path,
        arguments: impl IntoIterator<Item = S>,
    ) -> Self {
        let launch = Launch {
            folder: Some(folder),
            socket_stream: SocketStream::Output,
            ..Launch::new(arguments)
        };
        Self { launch, limit: Duration::from_secs(60) }
    }

    pub fn limit(self, limit: Duration) -> Self {
        Self { limit, ..self }
    }

    pub fn variables(mut self, variables: &'a [(&'a str, &'a OsStr)]) -> Self {
        self.launch.variables = variables;
        self
    }

    /// The tool's standard output as text, without blanks around it.
    pub fn run(self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes()?).trim().to_owned())
    }

    /// The tool's standard output. If it fails, the error holds what it printed.
    pub fn bytes(self) -> Result<Vec<u8>> {
        let mut output = Output::default();
        let (answer, outcome) = self.exchange(&mut |bytes| output.push(bytes));
        let Err(error) = outcome else { return Ok(answer) };
        output.push_line(&String::from_utf8_lossy(&answer));
        Err(output.text().lines().take(SHOWN_LINES).fold(error, Error::detail))
    }

    /// Runs a compiler, and gives `errors` what it prints on either stream.
    pub fn compile(self, errors: &mut CompileErrors) -> Result<()> {
        let (answer, outcome) = self.stream(|line| errors.push(line));
        answer.lines().for_each(|line| errors.push(line));
        outcome
    }

    /// The tool's standard output, even if it fails. Its standard error goes to `show`, line by
    /// line as it comes.
    pub fn stream(self, mut show: impl FnMut(&str)) -> (String, Result<()>) {
        let mut pending = Vec::new();
        let (answer, outcome) = self.exchange(&mut |bytes| {
            pending.extend(bytes);
            let whole = pending.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
            let ready = if pending.len() > 64 * 1024 { pending.len() } else { whole };
            String::from_utf8_lossy(pending.drain(..ready).as_slice()).lines().for_each(&mut show);
        });
        String::from_utf8_lossy(&pending).lines().for_each(show);
        (String::from_utf8_lossy(&answer).into_owned(), outcome)
    }

    fn exchange(&self, log: &mut dyn FnMut(&[u8])) -> (Vec<u8>, Result<()>) {
        let tool =
            self.launch.arguments.first().map(|name| name.to_string_lossy()).unwrap_or_default();
        let mut answer = Vec::new();
        let outcome = match Process::spawn(&self.launch) {
            Err(SpawnError::Host(cause)) => {
                Err(Error::of_the_host(format!("cannot run {tool}: {cause}")))
            }
            Err(error) => Err(Error::new(format!("cannot run {tool}: {error}"))
                .hint(format!("install {tool}, or put it on the PATH"))),
            Ok(mut process) => {
                let mut clock = Clock::start(Some(self.limit));
                while process.receive(&mut answer, &mut clock, log).is_ok() {
                    answer.truncate(LONGEST_ANSWER);
                }
                match process.wait(&mut clock, log).map(|ending| ending.exit) {
                    Some(Exit::Status(0)) => Ok(()),
                    Some(exit) => Err(Error::new(format!("{tool} {exit}"))),
                    None if interrupt::is_raised() => {
                        Err(Error::new(format!("{tool} was interrupted")))
                    }
                    None => Err(Error::new(format!(
                        "{tool} did not finish in {}",
                        text::duration(self.limit)
                    ))
                    .hint("raise `build_seconds`")),
                }
            }
        };
        (answer, outcome)
    }
}
