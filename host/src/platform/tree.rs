//! A process's descendants, from `/proc`.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};

/// Every process below one, as seen at one moment.
#[derive(Default)]
pub struct Tree {
    pub processes: Vec<Pid>,
    pub threads: usize,
}

impl Tree {
    /// The descendants of a process that has one thread.
    pub fn below(root: Pid) -> Self {
        let mut tree = Self::default();
        tree.add_children(&format!("/proc/{0}/task/{0}", root.as_raw_pid()));
        let mut visited = 0;
        while let Some(pid) = tree.processes.get(visited) {
            let tasks = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid()));
            for task in tasks.into_iter().flatten().flatten() {
                tree.threads += 1;
                tree.add_children(&task.path().to_string_lossy());
            }
            visited += 1;
        }
        tree
    }

    fn add_children(&mut self, task: &str) {
        let children = fs::read_to_string(format!("{task}/children")).unwrap_or_default();
        let pids = children.split_whitespace().filter_map(|word| Pid::from_raw(word.parse().ok()?));
        self.processes.extend(pids);
    }

    /// The bytes of memory that the processes hold.
    pub fn resident(&self) -> u64 {
        let pages = |pid: &Pid| {
            let statm = fs::read_to_string(format!("/proc/{}/statm", pid.as_raw_pid())).ok()?;
            statm.split_whitespace().nth(1)?.parse::<u64>().ok()
        };
        self.processes.iter().filter_map(pages).sum::<u64>() * rustix::param::page_size() as u64
    }

    pub fn signal(&self, signal: Signal) {
        for &pid in &self.processes {
            // A process may have ended since it was seen.
            let _ = kill_process(pid, signal);
        }
    }
}
