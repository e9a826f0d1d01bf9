//! The processes under one supervisor.

use rustix::process::{Pid, Signal, kill_process};

use super::system::{memory, share_of_memory};

/// Those that the back end can find, as seen at one moment.
#[derive(Default)]
pub struct Tree {
    pub processes: Vec<Pid>,
    pub threads: usize,
}

impl Tree {
    /// Whether the processes hold `bytes` of memory or more. A page that they share counts once.
    pub fn holds(&self, bytes: u64) -> bool {
        let sum =
            |of: fn(Pid) -> Option<u64>| self.processes.iter().copied().filter_map(of).sum::<u64>();
        // Shares take a walk through the page tables, so they are asked for only when they matter.
        // A process can hide its share, and then all that it has counts.
        sum(memory) >= bytes
            && (self.processes.len() == 1
                || sum(|pid| share_of_memory(pid).or_else(|| memory(pid))) >= bytes)
    }

    pub fn signal(&self, signal: Signal) {
        for &pid in &self.processes {
            // A process may have ended since it was seen.
            let _ = kill_process(pid, signal);
        }
    }
}
