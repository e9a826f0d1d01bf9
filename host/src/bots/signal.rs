//! Tells whoever waits for a new build that one is ready.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::base::{interrupt, lock};

/// Shared by all the watchers of one command.
#[derive(Clone, Default)]
pub struct BuildSignal(Arc<(Mutex<()>, Condvar)>);

impl BuildSignal {
    /// Called once a build has been published.
    pub fn notify(&self) {
        let _waiters_have_looked = lock(&self.0.0);
        self.0.1.notify_all();
    }

    /// Waits until `ready` gives something; `None` when interrupted. It is asked after each new
    /// build, and now and then besides.
    pub fn wait_for<T>(&self, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
        let mut guard = lock(&self.0.0);
        while !interrupt::is_raised() {
            if let Some(found) = ready() {
                return Some(found);
            }
            let waited = self.0.1.wait_timeout(guard, interrupt::POLL_INTERVAL);
            guard = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }
}
