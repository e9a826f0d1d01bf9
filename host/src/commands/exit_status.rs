//! The one place that decides the process's exit status.

use std::io::ErrorKind;
use std::process::ExitCode;

use crate::base::{Error, Result, interrupt, notice};
use crate::platform::signals;

/// How a command that reported no error ended. Of several, the last in this list counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    /// A verdict of "better" was required, and did not come.
    NotBetter,
    /// It has said what went wrong already.
    Failure,
    Interrupted,
}

/// Tells the user of any error, and gives the status to exit with.
pub fn exit_code(result: Result<Status>) -> ExitCode {
    ExitCode::from(match (result, notice::output_error()) {
        (_, Some(ErrorKind::BrokenPipe)) => 0,
        (_, Some(error)) => {
            notice::error(&Error::new(format!("cannot write the results: {error}")));
            1
        }
        (Ok(Status::Success), _) => 0,
        (Ok(Status::Failure), _) => 1,
        (Ok(Status::NotBetter), _) => 3,
        (Ok(Status::Interrupted), _) => signals::INTERRUPTED,
        (Err(_), _) if interrupt::is_raised() => signals::INTERRUPTED,
        (Err(error), _) => {
            notice::error(&error);
            if error.is_usage() { 2 } else { 1 }
        }
    })
}
