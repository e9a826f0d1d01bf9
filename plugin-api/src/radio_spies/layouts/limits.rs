//! The caps on counting and sampling.

use std::time::{Duration, Instant};

/// What [`Layouts::fitting`](super::Layouts::fitting) may spend.
///
/// The default has no time limit, 128 MB and 50 million steps. Memory and steps are counted, not
/// measured, so a result that did not run into the time limit is the same on every machine.
///
/// ```
/// use std::time::Duration;
/// use turncoat_plugin_api::Turn;
/// use turncoat_plugin_api::radio_spies::Limits;
///
/// let turn = Turn::new(Duration::from_millis(100));
/// let limits = Limits::default().time(turn.time_left() / 2).memory(32 << 20);
/// assert_ne!(limits, Limits::default());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(super) time: Duration,
    pub(super) memory: usize,
    pub(super) steps: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::MAX, memory: 128 << 20, steps: 50_000_000 }
    }
}

impl Limits {
    /// Caps the wall time. The count gets half of it, and the sampler what the count leaves.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Caps the count's memory, in bytes; 0 goes straight to the sampler, which needs up to 8 MB
    /// whatever this says.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Caps the work of the count, and again that of the sampler. A step takes in the order of
    /// 10 ns.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }
}

/// A limit was reached.
#[derive(Debug)]
pub(super) struct OutOfBudget;

/// Counts work against a cap, and reads the clock only now and then.
#[derive(Debug)]
pub(super) struct Budget {
    start: Instant,
    time: Duration,
    steps: u64,
    used: u64,
    next_clock_check: u64,
}

impl Budget {
    const STEPS_PER_CLOCK_CHECK: u64 = 4096;

    pub(super) fn new(time: Duration, steps: u64) -> Self {
        Self {
            start: Instant::now(),
            time,
            steps,
            used: 0,
            next_clock_check: Self::STEPS_PER_CLOCK_CHECK,
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), OutOfBudget> {
        self.used += steps as u64;
        if self.used >= self.next_clock_check {
            if self.start.elapsed() >= self.time {
                return Err(OutOfBudget);
            }
            self.next_clock_check = self.used + Self::STEPS_PER_CLOCK_CHECK;
        }
        if self.used > self.steps { Err(OutOfBudget) } else { Ok(()) }
    }

    /// Whether `1 / parts` of the steps or of the time is gone.
    pub(super) fn has_used(&self, parts: u32) -> bool {
        self.used >= self.steps / u64::from(parts) || self.start.elapsed() >= self.time / parts
    }
}
