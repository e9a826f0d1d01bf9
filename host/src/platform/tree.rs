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

    /// Whether the kernel lists a process's children.
    pub fn is_visible() -> bool {
        fs::exists("/proc/thread-self/children").unwrap_or(false)
    }

    fn add_children(&mut self, task: &str) {
        let children = fs::read_to_string(format!("{task}/children")).unwrap_or_default();
        let pids = children.split_whitespace().filter_map(|word| Pid::from_raw(word.parse().ok()?));
        self.processes.extend(pids);
    }

    /// Whether the processes hold `bytes` of memory or more. A page that they share counts once.
    pub fn holds(&self, bytes: u64) -> bool {
        let sum =
            |of: fn(Pid) -> Option<u64>| self.processes.iter().copied().filter_map(of).sum::<u64>();
        // Shares take a walk through the page tables, so they are asked for only when they matter.
        // A process can hide its share, and then all that it has counts.
        sum(resident) >= bytes
            && (self.processes.len() == 1
                || sum(|pid| share(pid).or_else(|| resident(pid))) >= bytes)
    }

    pub fn signal(&self, signal: Signal) {
        for &pid in &self.processes {
            // A process may have ended since it was seen.
            let _ = kill_process(pid, signal);
        }
    }
}

fn resident(pid: Pid) -> Option<u64> {
    let statm = fs::read_to_string(format!("/proc/{}/statm", pid.as_raw_pid())).ok()?;
    let pages: u64 = statm.split_whitespace().nth(1)?.parse().ok()?;
    Some(pages * rustix::param::page_size() as u64)
}

/// The resident bytes, with each page divided among the processes that map it.
fn share(pid: Pid) -> Option<u64> {
    let sums = fs::read_to_string(format!("/proc/{}/smaps_rollup", pid.as_raw_pid())).ok()?;
    let line = sums.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
