//! What a process's threads are doing, as far as the back end can see.

use std::time::Duration;

#[derive(Default)]
pub struct Activity {
    /// A thread is blocked in reading the input.
    pub reads_input: bool,
    /// A main thread waits for several things at once, as an event loop does.
    pub polls: bool,
    /// The time for which that wait was set, if a timer ends it.
    pub timer: Option<Duration>,
    /// Every thread waits, and the back end cannot see for what.
    pub sleeps: bool,
    /// A thread is computing.
    pub runs: bool,
    pub threads: usize,
}

impl Activity {
    /// Whether it may be waiting for input.
    pub fn waits(&self) -> bool {
        self.reads_input || self.polls || self.sleeps
    }
}
