//! Keeps a thread and its workers on one core while their calls are quick.
//!
//! Left alone, the kernel wakes each on whichever core is idle, which costs more than a quick call
//! itself. A worker is pinned only to be woken: it takes all cores back before any of a plugin's
//! code runs, so a bot's own threads can use the machine.

use std::cell::RefCell;
use std::time::Duration;

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::{Process, Timestamp};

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
    pinned: Option<(CpuSet, Timestamp)>,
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
pub struct AllowedCores(Option<CpuSet>);

impl AllowedCores {
    pub fn of_this_thread() -> Self {
        Self(sched_getaffinity(None).ok())
    }

    pub fn restore(&self) {
        let _ = self.0.map(|cores| sched_setaffinity(None, &cores));
    }
}

/// Runs `job`, during which this thread may be pinned.
pub fn share_with_workers(job: impl FnOnce()) {
    let allowed = AllowedCores::of_this_thread();
    if allowed.0.is_some_and(|cores| cores.count() > 1) {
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

/// If this thread is pinned, has `worker` wake on its core. Tells whether it did.
pub fn pin_for_call(worker: &Process) -> bool {
    SHARING.with_borrow(|sharing| {
        let core = sharing.as_ref().and_then(|sharing| sharing.pinned.as_ref());
        core.zip(worker.id().and_then(Pid::from_raw))
            .is_some_and(|((core, _), worker)| sched_setaffinity(Some(worker), core).is_ok())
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
            let mut core = CpuSet::new();
            core.set(sched_getcpu());
            sharing.pinned =
                sched_setaffinity(None, &core).ok().map(|()| (core, ended + LONGEST_STAY));
        }
    });
}
