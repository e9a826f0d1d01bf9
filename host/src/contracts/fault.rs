//! A bot's failure on one turn.

use std::fmt;

use super::EventKind;
use crate::base::text;

/// A bot's own failure, which costs it a turn. The host's trouble is an `Error` instead: no record
/// has a place for one, so its game is void. Nothing that a bot does to itself may give an `Error`.
#[derive(Debug, Clone)]
pub struct Fault {
    pub kind: EventKind,
    pub text: String,
}

impl Fault {
    pub fn new(kind: EventKind, text: impl AsRef<str>) -> Self {
        Self { kind, text: text::clip(text.as_ref(), 1000) }
    }

    /// Of a bot that is to take a seat in mid-game, and cannot be told what it has missed.
    pub fn of_missed_turns() -> Self {
        Self::new(EventKind::Crash, "to join, since it depends on turns that it has missed")
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind.name(), self.text)
    }
}
