//! The one place that decides the process's exit status.

use std::process::ExitCode;

use crate::base::{Error, ErrorKind, Result, interrupt, notice};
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
    if let Some(error) = notice::output_error().filter(|_| !notice::is_unread()) {
        notice::error(&Error::new(format!("cannot write the results: {error}")));
        return ExitCode::FAILURE;
    }
    ExitCode::from(match result {
        Ok(Status::Success) => 0,
        Ok(Status::Failure) => 1,
        Ok(Status::NotBetter) => 3,
        Ok(Status::Interrupted) => signals::INTERRUPTED,
        Err(_) if interrupt::is_raised() => signals::INTERRUPTED,
        Err(error) => {
            notice::error(&error);
            if error.kind() == ErrorKind::Usage { 2 } else { 1 }
        }
    })
}
