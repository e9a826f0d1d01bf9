//! The clock's rules: how long a bot has, what it is told, and when it is late.

use std::time::Duration;

use super::{EventKind, Fault};
use crate::base::text;
use crate::platform::{Clock, Timestamp};

/// The time that a [`Clock`] may charge for one turn, or for one call between turns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Budget {
    /// `None` for no limit.
    pub time: Option<Duration>,
    /// Grace on top, which the bot is not told of.
    pub margin: Duration,
    /// Whether a program that has yet to start does so within this time.
    pub includes_start_up: bool,
}

impl Budget {
    pub const fn exactly(time: Option<Duration>) -> Self {
        Self { time, margin: Duration::ZERO, includes_start_up: false }
    }

    pub fn millis(self) -> Option<u64> {
        self.time.map(|time| time.as_millis() as u64)
    }

    /// The budget and its margin.
    pub fn total(self) -> Option<Duration> {
        self.time.map(|time| time + self.margin)
    }

    /// When a plugin is told to answer: earlier, so that one which obeys has time to spare.
    pub fn advised(self, started: Timestamp) -> Timestamp {
        self.time.map_or(Timestamp::NEVER, |time| started + turncoat_standalone::advised_time(time))
    }

    /// Whether an answer for which `thought` was charged is late.
    pub fn is_exceeded_by(self, thought: Duration) -> bool {
        self.total().is_some_and(|total| thought > total)
    }

    /// The fault of an answer that came late, or never.
    pub fn timeout(self, clock: &Clock) -> Fault {
        let waited = text::duration(self.total().unwrap_or(clock.charged()));
        let mut text = format!("no answer in {waited}");
        if clock.is_starved() {
            let charged = text::duration(clock.charged());
            text += &format!("; it had a core for only {charged}, and the host waits no longer");
        }
        Fault::new(EventKind::Timeout, text)
    }
}
