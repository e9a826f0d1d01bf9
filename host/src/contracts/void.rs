//! The host's own trouble, which is no bot's fault.

use std::fmt::{self, Display};
use std::io;

use crate::base::Problem;
use crate::platform::shortage;

/// Why the host cannot conduct a game. No record has a place for one, so a void game is not stored
/// and counts for no one. Nothing that a bot does to itself may give one.
#[derive(Debug, Clone)]
pub struct Void(String);

impl Void {
    pub fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    /// `cannot DO: CAUSE`, with the limit that was reached, if one was.
    pub fn cannot(what: impl Display, error: &io::Error) -> Self {
        Self(format!("cannot {what}: {}", shortage::describe(error)))
    }
}

impl Display for Void {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<Void> for Problem {
    fn from(void: Void) -> Self {
        Self::of_the_host(void)
    }
}
