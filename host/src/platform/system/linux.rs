//! Linux's answers, mostly from `/proc`.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::{PTracer, Pid, set_ptracer};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use rustix::time::{ClockId, clock_gettime};

use crate::platform::charge::ThreadTimes;

/// The usual debugger's command.
pub const DEBUGGER: &str = "gdb";

/// Whether [`thread_times`] can be trusted. A kernel that keeps no such figures may give zeros.
pub fn shows_thread_times() -> bool {
    static SHOWS: LazyLock<bool> = LazyLock::new(|| {
        read_short(Path::new("/proc/self/schedstat")).is_some_and(|it| it.trim() != "0 0 0")
    });
    *SHOWS
}

/// The cores that the host may use, within a container's quota.
static HOST_CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// The time on a clock that stands still while the machine sleeps.
pub fn nanoseconds_awake() -> u64 {
    let time = clock_gettime(ClockId::Monotonic);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Whether anything can be learnt about processes.
pub fn shows_processes() -> bool {
    Path::new("/proc/self/stat").exists()
}

pub fn processes() -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)).collect()
}

/// A process's or a thread's state, and its process's number of threads.
fn status(folder: &Path) -> Option<(char, usize)> {
    let bytes = fs::read(folder.join("stat")).ok()?;
    // Its name comes first, and may hold anything.
    let text = String::from_utf8_lossy(&bytes);
    let mut fields = text.rsplit_once(')')?.1.split_whitespace();
    Some((fields.next()?.parse().ok()?, fields.nth(16)?.parse().ok()?))
}

/// `None` once the process has ended.
pub fn threads(pid: Pid) -> Option<usize> {
    let (state, threads) = status(Path::new(&format!("/proc/{}", pid.as_raw_pid())))?;
    (threads > 1 || !matches!(state, 'Z' | 'X')).then_some(threads)
}

/// Whether a thread computes, or waits only for a core or the disk.
pub fn runs(pid: Pid) -> bool {
    let tasks = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid()));
    let mut tasks = tasks.into_iter().flatten().flatten();
    tasks.any(|task| matches!(status(&task.path()), Some(('R' | 'D', _))))
}

/// The times of a process's threads, by their ids.
pub fn thread_times(pid: Pid) -> Vec<(i32, ThreadTimes)> {
    let tasks = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid()));
    let of_task = |task: fs::DirEntry| {
        let id = task.file_name().to_str()?.parse().ok()?;
        Some((id, task_times(&task.path(), Pid::from_raw(id)?, pid)?))
    };
    tasks.into_iter().flatten().flatten().filter_map(of_task).collect()
}

fn task_times(folder: &Path, thread: Pid, process: Pid) -> Option<ThreadTimes> {
    let status = read_short(&folder.join("status"))?;
    let field = |name| status.split_once(name)?.1.split_whitespace().next();
    let is_awake = field("\nState:")? == "R";
    let schedstat = read_short(&folder.join("schedstat"))?;
    let mut times = schedstat.split_whitespace().flat_map(str::parse).map(Duration::from_nanos);
    let allowed = sched_getaffinity(Some(thread)).map_or(1, |cores| cores.count() as usize);
    Some(ThreadTimes {
        ran: times.next()?,
        waited: times.next()?,
        sleeps: field("\nvoluntary_ctxt_switches:")?.parse().ok()?,
        is_awake,
        is_in_timed_sleep: thread == process && !is_awake && is_in_timed_sleep(folder),
        cores: allowed.min(*HOST_CORES),
    })
}

fn is_in_timed_sleep(task: &Path) -> bool {
    let call = read_short(&task.join("syscall")).unwrap_or_default();
    let number = call.split(' ').next().and_then(|word| word.parse().ok());
    matches!(number, Some(libc::SYS_nanosleep | libc::SYS_clock_nanosleep))
}

/// A file of `/proc` in one read, which halves its cost.
fn read_short(path: &Path) -> Option<String> {
    let mut bytes = [0; 8192];
    let length = rustix::io::read(fs::File::open(path).ok()?, &mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}

/// Whether the system still keeps a new process from its first instruction.
pub fn is_being_scanned(_: Pid) -> bool {
    false
}

/// The bytes of memory that a process holds.
pub fn memory(pid: Pid) -> Option<u64> {
    let statm = fs::read_to_string(format!("/proc/{}/statm", pid.as_raw_pid())).ok()?;
    let pages: u64 = statm.split_whitespace().nth(1)?.parse().ok()?;
    Some(pages * rustix::param::page_size() as u64)
}

/// The same, with each page divided among the processes that map it.
pub fn share_of_memory(pid: Pid) -> Option<u64> {
    let sums = fs::read_to_string(format!("/proc/{}/smaps_rollup", pid.as_raw_pid())).ok()?;
    let line = sums.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}

/// Where Yama is on, only an ancestor could attach to this process otherwise.
pub fn allow_debugger() {
    let _ = set_ptracer(PTracer::Any);
}

/// Whether this process is known to have no debugger.
pub fn lacks_debugger() -> bool {
    fs::read_to_string("/proc/self/status").is_ok_and(|status| status.contains("TracerPid:\t0\n"))
}

/// Whether `folder` is on a file system that is mounted `noexec`.
pub fn forbids_programs(folder: &Path) -> bool {
    statvfs(folder).is_ok_and(|disk| disk.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

/// A set of cores.
#[derive(Clone, Copy)]
pub struct Cores(CpuSet);

impl Cores {
    /// Those on which this thread may run, if there is a choice.
    pub fn allowed() -> Option<Self> {
        // Asked later, by a thread that is pinned, it would be one.
        LazyLock::force(&HOST_CORES);
        sched_getaffinity(None).ok().filter(|cores| cores.count() > 1).map(Self)
    }

    /// The one on which this thread runs.
    pub fn current() -> Option<Self> {
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        Some(Self(core))
    }

    /// Keeps a process's main thread, or else this thread, to these. Tells whether that worked.
    pub fn confine(&self, pid: Option<Pid>) -> bool {
        sched_setaffinity(pid, &self.0).is_ok()
    }
}
