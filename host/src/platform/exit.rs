//! How and when a process ended.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Timestamp;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    /// Killed for holding more than this many megabytes.
    Memory(u64),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Status(status) => write!(f, "exited with status {status}"),
            Self::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some("SIGSEGV") => f.write_str("was killed by SIGSEGV (segmentation fault)"),
                Some(name) => write!(f, "was killed by {name}"),
                None => write!(f, "was killed by signal {number}"),
            },
            Self::Memory(limit) => write!(f, "used more than {limit} MB of memory (`memory_mb`)"),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Termination {
    pub exit: Exit,
    pub at: Timestamp,
}
