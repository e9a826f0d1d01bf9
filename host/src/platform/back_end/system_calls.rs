//! Which system calls a process's threads are waiting in, on Linux.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use crate::platform::activity::Activity;
use crate::platform::system;
use crate::platform::tree::Tree;

/// The numbers of `read` and `readv`, and of the kinds of `poll`, `select` and `epoll_wait`.
/// Architectures younger than x86-64 share one table.
const READS: &[u32] = if cfg!(target_arch = "x86_64") { &[0, 19] } else { &[63, 65] };
const POLLS: &[u32] = if cfg!(target_arch = "x86_64") {
    &[7, 23, 232, 270, 271, 281, 441]
} else {
    &[22, 72, 73, 441]
};
/// The calls among those whose time is an argument, in milliseconds, and which argument that is.
const TIMED_POLLS: &[(u32, usize)] =
    if cfg!(target_arch = "x86_64") { &[(7, 2), (232, 3), (281, 3)] } else { &[(22, 3)] };

/// That of `tree`, whose input is the pipe with this inode. Where the kernel shows no
/// thread's call, it is only known whether one runs.
pub fn activity(tree: &Tree, input_inode: u64) -> Activity {
    let mut activity = Activity { threads: tree.threads, ..Activity::default() };
    let mut is_shown = false;
    for pid in tree.processes.iter().map(|pid| pid.as_raw_pid().to_string()) {
        for task in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            let call = fs::read_to_string(task.path().join("syscall")).unwrap_or_default();
            let mut words = call.split_whitespace();
            let number = words.next().and_then(|word| word.parse().ok());
            let is_among = |calls: &[u32]| number.is_some_and(|it| calls.contains(&it));
            activity.runs |= call.starts_with("running");
            is_shown |= !call.is_empty();
            let arguments: Vec<i32> = words.map_while(argument).collect();
            if is_among(POLLS) && task.file_name() == *pid {
                activity.polls = true;
                activity.timer = activity.timer.or(timer(number, &arguments));
            }
            activity.reads_input |= is_among(READS)
                && arguments.first().and_then(|&it| inode(&task.path(), it)) == Some(input_inode);
        }
    }
    if !is_shown {
        activity.runs = tree.processes.iter().copied().any(system::runs);
        activity.sleeps = !activity.runs && tree.threads > 0;
    }
    activity
}

/// An argument in hexadecimal, as an `int`.
fn argument(word: &str) -> Option<i32> {
    Some(u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()? as i32)
}

/// A negative time means that there is no timer.
fn timer(call: Option<u32>, arguments: &[i32]) -> Option<Duration> {
    let &(_, place) = TIMED_POLLS.iter().find(|&&(number, _)| Some(number) == call)?;
    Some(Duration::from_millis((*arguments.get(place)?).try_into().ok()?))
}

/// The inode behind a thread's file descriptor.
fn inode(task: &Path, descriptor: i32) -> Option<u64> {
    Some(fs::metadata(task.join(format!("fd/{descriptor}"))).ok()?.ino())
}
