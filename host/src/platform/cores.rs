//! Keeps a thread and its workers on one core while their calls are quick.
//!
//! Left alone, the kernel wakes each on whichever core is idle, which costs more than a quick call
//! itself. A worker is pinned only to be woken: it takes all cores back before any of a plugin's
//! code runs, so a bot's own threads can use the machine.

use std::cell::RefCell;
use std::time::Duration;

use rustix::process::Pid;

use super::system::Cores;
use super::{Timestamp, back_end};

/// Beside a longer call, a wake-up on another core hardly counts.
const QUICK_CALL: Duration = Duration::from_micros(400);
/// So many quick calls in a row show that no bot of the game thinks for long.
const QUICK_CALLS: u32 = 12;
/// After this the kernel chooses again, in case another job or host is on the same core.
const LONGEST_STAY: Duration = Duration::from_millis(50);

thread_local!(static SHARING: RefCell<Option<Sharing>> = const { RefCell::new(None) });

struct Sharing {
    allowed: AllowedCores,
    quick_calls: u32,
    /// The core, and until when.
    pinned: Option<(Cores, Timestamp)>,
}

impl Sharing {
    fn unpin(&mut self) {
        self.quick_calls = 0;
        if self.pinned.take().is_some() {
            self.allowed.restore();
        }
    }
}

/// The cores that this thread was given.
pub struct AllowedCores(Option<Cores>);

impl AllowedCores {
    pub fn of_this_thread() -> Self {
        Self(Cores::allowed())
    }

    pub fn restore(&self) {
        if let Some(cores) = &self.0 {
            cores.confine(None);
        }
    }
}

/// Runs `job`, during which this thread may be pinned.
pub fn share_with_workers(job: impl FnOnce()) {
    let allowed = AllowedCores::of_this_thread();
    if allowed.0.is_some() && back_end::current().pins_to_cores() {
        SHARING.set(Some(Sharing { allowed, quick_calls: 0, pinned: None }));
    }
    job();
    unpin();
    SHARING.set(None);
}

/// Called before starting a process, which would inherit the pin.
pub(super) fn unpin() {
    SHARING.with_borrow_mut(|sharing| sharing.as_mut().map(Sharing::unpin));
}

/// If this thread is pinned, has the process `worker` wake on its core. Tells whether it did.
pub fn pin_for_call(worker: Option<i32>) -> bool {
    SHARING.with_borrow(|sharing| {
        let core = sharing.as_ref().and_then(|sharing| sharing.pinned.as_ref());
        core.zip(worker.and_then(Pid::from_raw))
            .is_some_and(|((core, _), worker)| core.confine(Some(worker)))
    })
}

/// Takes note of how long a call took.
pub fn note_call(began: Timestamp, ended: Timestamp) {
    SHARING.with_borrow_mut(|sharing| {
        let Some(sharing) = sharing else { return };
        sharing.quick_calls += 1;
        if ended - began > QUICK_CALL || sharing.pinned.is_some_and(|(_, until)| ended > until) {
            sharing.unpin();
        } else if sharing.quick_calls == QUICK_CALLS {
            let core = Cores::current().filter(|core| core.confine(None));
            sharing.pinned = core.map(|core| (core, ended + LONGEST_STAY));
        }
    });
}
