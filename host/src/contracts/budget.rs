//! The clock's rules: how long a bot has, what it is told, and when it is late.

use std::time::Duration;

use super::{EventKind, Fault};
use crate::base::text;
use crate::platform::Timestamp;

/// The wall time for one turn, or for one call off the turn's clock.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Budget {
    /// `None` for no limit.
    pub time: Option<Duration>,
    /// Grace on top, which the bot is not told of.
    pub margin: Duration,
}

/// A budget that has begun to run.
#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    budget: Budget,
    pub started: Timestamp,
    /// An answer after this is late.
    pub cutoff: Timestamp,
}

impl Budget {
    pub const fn exactly(time: Option<Duration>) -> Self {
        Self { time, margin: Duration::ZERO }
    }

    pub fn millis(self) -> Option<u64> {
        self.time.map(|time| time.as_millis() as u64)
    }

    /// The budget and its margin.
    pub fn total(self) -> Option<Duration> {
        self.time.map(|time| time + self.margin)
    }

    /// Shortened to what a game with a clock of its own can spare. No limit stays no limit.
    pub fn at_most(self, allowance: Option<Duration>) -> Self {
        Self { time: self.time.map(|time| time.min(allowance.unwrap_or(time))), ..self }
    }

    pub fn start(self, started: Timestamp) -> Deadline {
        let cutoff = self.total().map_or(Timestamp::NEVER, |total| started + total);
        Deadline { budget: self, started, cutoff }
    }
}

impl Deadline {
    /// The same, but cut off at `latest` if that comes first.
    pub fn at_latest(self, latest: Option<Timestamp>) -> Self {
        Self { cutoff: self.cutoff.min(latest.unwrap_or(self.cutoff)), ..self }
    }

    /// When a plugin is told to answer: earlier, so that one which obeys is never late.
    pub fn advised(self) -> Timestamp {
        let Some(time) = self.budget.time else { return Timestamp::NEVER };
        self.started + turncoat_standalone::advised_time(time)
    }

    /// The time taken by an answer at `answered`, or so far if there is none.
    pub fn elapsed(self, answered: Option<Timestamp>) -> Duration {
        answered.unwrap_or_else(Timestamp::now) - self.started
    }

    /// Refuses an answer that came late, or never.
    pub fn check(self, answered: Option<Timestamp>) -> Result<(), Fault> {
        if answered.is_some_and(|at| at <= self.cutoff) { Ok(()) } else { Err(self.timeout()) }
    }

    pub fn timeout(self) -> Fault {
        let waited = self.budget.total().unwrap_or_else(|| self.elapsed(None));
        Fault::new(EventKind::Timeout, format!("no answer in {}", text::duration(waited)))
    }
}
