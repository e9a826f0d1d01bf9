//! The live view's state, as the game's thread and the drawing thread share it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::live_state::LiveState;
use crate::base::interrupt::POLL_INTERVAL;
use crate::base::lock;

/// Nobody writes to the terminal under the lock.
pub struct SharedState {
    pub state: Mutex<LiveState>,
    woken: Condvar,
    /// Whether the state has changed since the last frame.
    pub changed: AtomicBool,
    pub closing: AtomicBool,
}

impl SharedState {
    pub fn new(state: LiveState) -> Self {
        let (woken, changed, closing) = Default::default();
        Self { state: Mutex::new(state), woken, changed, closing }
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut LiveState) -> T) -> T {
        let outcome = change(&mut lock(&self.state));
        self.changed.store(true, Ordering::SeqCst);
        self.woken.notify_all();
        outcome
    }

    /// Waits until `ready` has an outcome. Its `Err` is the longest to go without asking again.
    pub fn wait<T>(&self, mut ready: impl FnMut(&mut LiveState) -> Result<T, Duration>) -> T {
        let mut state = lock(&self.state);
        loop {
            match ready(&mut state) {
                Ok(outcome) => return outcome,
                Err(time) => {
                    state = self
                        .woken
                        .wait_timeout(state, time)
                        .unwrap_or_else(PoisonError::into_inner)
                        .0
                }
            }
        }
    }

    /// The text of a person's action for `seat`, or `None` if the game is given up.
    pub fn ask(&self, seat: usize, choices: &[String], refusal: Option<String>) -> Option<String> {
        self.change(|state| {
            state.input.choices = choices.to_vec();
            (state.input.asked, state.input.refusal, state.options.seat) =
                (Some(seat), refusal, seat)
        });
        let text = self.wait(|state| match state.is_given_up() {
            true => Ok(None),
            false => state.input.entered.pop_front().map(Some).ok_or(POLL_INTERVAL),
        });
        self.change(|state| state.input.asked = None);
        text
    }
}
