//! The request to stop, from Ctrl-C, a signal or a key. Every long wait looks at it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The longest that any wait goes without looking.
pub const POLL_INTERVAL: Duration = Duration::from_millis(25);

static RAISED: AtomicBool = AtomicBool::new(false);

pub fn raise() {
    RAISED.store(true, Ordering::SeqCst);
}

pub fn is_raised() -> bool {
    RAISED.load(Ordering::SeqCst)
}

/// Sleeps for `time`, or until interrupted.
pub fn sleep(time: Duration) {
    sleep_unless(time, is_raised);
}

fn sleep_unless(time: Duration, is_over: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_over() && start.elapsed() < time {
        std::thread::sleep(time.saturating_sub(start.elapsed()).min(POLL_INTERVAL));
    }
}

/// The next message, or `None` once interrupted or the senders are gone.
pub fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    loop {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) if !is_raised() => {}
            received => return received.ok(),
        }
    }
}

/// A request to stop one match, while the command goes on. Its clones share it.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn raise(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether this match, or the whole command, is to stop.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::SeqCst) || is_raised()
    }

    /// Sleeps for `time`, or until stopped.
    pub fn sleep(&self, time: Duration) {
        sleep_unless(time, || self.is_raised());
    }
}
