//! A quick look, on Linux, at whether a program can do nothing until it gets more input.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};

use rustix::process::Pid;

/// How `/proc` shows a `read` of standard input.
const READS_INPUT: &[u8] = if cfg!(target_arch = "x86_64") { b"0 0x0 " } else { b"63 0x0 " };
/// A folder of threads has two links, and one more for each.
const LINKS_WITH_ONE_THREAD: u64 = 3;

/// Its files stay open, since opening them costs several times as much as reading them.
pub struct LoneReader {
    system_call: File,
    threads: File,
    children: File,
    supervisors_children: File,
}

impl LoneReader {
    pub fn open(supervisor: Pid, child: Pid) -> Option<Self> {
        let open = |pid: Pid, name: &str| {
            File::open(format!("/proc/{0}/task/{0}/{name}", pid.as_raw_pid())).ok()
        };
        Some(Self {
            system_call: open(child, "syscall")?,
            threads: open(child, "..")?,
            children: open(child, "children")?,
            supervisors_children: open(supervisor, "children")?,
        })
    }

    /// Whether the child is blocked in reading its input, and is the only thread of its tree.
    pub fn holds(&self) -> bool {
        let mut bytes = [0; 256];
        let mut test = |file: &File, is_right: fn(&[u8]) -> bool| {
            file.read_at(&mut bytes, 0).is_ok_and(|length| is_right(&bytes[..length]))
        };
        test(&self.system_call, |call| call.starts_with(READS_INPUT))
            && test(&self.children, <[u8]>::is_empty)
            && test(&self.supervisors_children, |pids| !pids.trim_ascii().contains(&b' '))
            && self.threads.metadata().is_ok_and(|it| it.nlink() == LINKS_WITH_ONE_THREAD)
    }
}
