//! Which system calls a process's threads are waiting in, on Linux.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::platform::activity::Activity;
use crate::platform::tree::Tree;

/// The numbers of `read` and `readv`, and of the kinds of `poll`, `select` and `epoll_wait`.
/// Architectures younger than x86-64 share one table.
const READS: &[u32] = if cfg!(target_arch = "x86_64") { &[0, 19] } else { &[63, 65] };
const POLLS: &[u32] = if cfg!(target_arch = "x86_64") {
    &[7, 23, 232, 270, 271, 281, 441]
} else {
    &[22, 72, 73, 441]
};

/// That of `tree`, whose input is the pipe with this inode. A thread that the kernel does not
/// show counts for nothing.
pub fn activity(tree: &Tree, input_inode: u64) -> Activity {
    let mut activity = Activity::default();
    for pid in tree.processes.iter().map(|pid| pid.as_raw_pid().to_string()) {
        for task in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            let call = fs::read_to_string(task.path().join("syscall")).unwrap_or_default();
            let mut words = call.split_whitespace();
            let number = words.next().and_then(|word| word.parse().ok());
            let is_among = |calls: &[u32]| number.is_some_and(|it| calls.contains(&it));
            activity.runs |= call.starts_with("running");
            activity.polls |= is_among(POLLS) && task.file_name() == *pid;
            activity.reads_input |= is_among(READS)
                && words.next().and_then(|it| inode(&task.path(), it)) == Some(input_inode);
        }
    }
    activity
}

/// The inode behind a thread's file descriptor, which is given in hexadecimal.
fn inode(task: &Path, descriptor: &str) -> Option<u64> {
    let number = u32::from_str_radix(descriptor.strip_prefix("0x")?, 16).ok()?;
    Some(fs::metadata(task.join(format!("fd/{number}"))).ok()?.ino())
}
