//! macOS's answers, mostly from `libproc`.

#![allow(unsafe_code, reason = "rustix lacks the clock that stops in sleep")]

use std::path::Path;

use libproc::bsd_info::BSDInfo;
use libproc::pid_rusage::{RUsageInfoV0, pidrusage};
use libproc::proc_pid::pidinfo;
use libproc::processes::{ProcFilter, pids_by_type};
use libproc::task_info::TaskInfo;
use rustix::process::{Pid, getpid};

use crate::platform::charge::ThreadTimes;

/// The usual debugger's command.
pub const DEBUGGER: &str = "lldb";

/// Whether [`thread_times`] can give anything.
pub fn shows_thread_times() -> bool {
    false
}

/// The time on a clock that stands still while the machine sleeps, as `CLOCK_MONOTONIC` does not.
pub fn nanoseconds_awake() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only fills `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_UPTIME_RAW, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Whether anything can be learnt about processes.
pub fn shows_processes() -> bool {
    processes().contains(&getpid()) && memory(getpid()).is_some()
}

pub fn processes() -> Vec<Pid> {
    let pids = pids_by_type(ProcFilter::All).unwrap_or_default();
    pids.into_iter().filter_map(|pid| Pid::from_raw(pid.try_into().ok()?)).collect()
}

/// A process that has ended has none.
fn task(pid: Pid) -> Option<TaskInfo> {
    pidinfo(pid.as_raw_pid(), 0).ok()
}

/// `None` once the process has ended.
pub fn threads(pid: Pid) -> Option<usize> {
    task(pid)?.pti_threadnum.try_into().ok()
}

/// Whether a thread computes, or waits only for a core.
pub fn runs(pid: Pid) -> bool {
    task(pid).is_some_and(|task| task.pti_numrunning > 0)
}

/// The system does not tell how long each thread has waited for a core.
pub fn thread_times(_: Pid) -> Vec<(i32, ThreadTimes)> {
    Vec::new()
}

/// Whether the system still keeps a new process from its first instruction, as it does while it
/// scans an executable that is new to it. Such a process holds about 100 KB, and no library yet.
pub fn is_being_scanned(pid: Pid) -> bool {
    const LEAST_MEMORY: u64 = 192 << 10;
    task(pid).is_some() && memory(pid).is_some_and(|bytes| bytes < LEAST_MEMORY)
}

/// The bytes of memory that a process holds. Its resident size would leave out compressed pages.
pub fn memory(pid: Pid) -> Option<u64> {
    Some(pidrusage::<RUsageInfoV0>(pid.as_raw_pid()).ok()?.ri_phys_footprint)
}

/// The system does not divide shared pages among processes.
pub fn share_of_memory(_: Pid) -> Option<u64> {
    None
}

/// The system asks the user instead.
pub fn allow_debugger() {}

/// Whether this process is known to have no debugger.
pub fn lacks_debugger() -> bool {
    const PROC_FLAG_TRACED: u32 = 2;
    let about = pidinfo::<BSDInfo>(getpid().as_raw_pid(), 0);
    about.is_ok_and(|about| about.pbi_flags & PROC_FLAG_TRACED == 0)
}

/// Whether `folder` is on a file system that is mounted `noexec`.
pub fn forbids_programs(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|disk| disk.f_flags & libc::MNT_NOEXEC as u32 != 0)
}

/// A set of cores. There is none, since the system lets nobody choose.
#[derive(Clone, Copy)]
pub enum Cores {}

impl Cores {
    pub fn allowed() -> Option<Self> {
        None
    }

    pub fn current() -> Option<Self> {
        None
    }

    pub fn confine(&self, _: Option<Pid>) -> bool {
        match *self {}
    }
}
