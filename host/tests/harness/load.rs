//! Other processes that want the cores.

use std::process::{Command, Stdio};

use super::Running;

/// Shell loops that spin until this is dropped, or until the process that started them is gone.
pub struct BusyLoops(Vec<Running>);

impl BusyLoops {
    /// Each has a session of its own, as a bot has, since Linux shares cores among sessions first.
    pub fn start(count: usize, core: Option<usize>) -> Self {
        let start = |_| {
            let mut command = Command::new("setsid");
            if let Some(core) = core {
                command.args(["taskset", "-c", &core.to_string()]);
            }
            command.args(["sh", "-c", "while kill -0 $PPID; do :; done"]);
            Running::new(command.stdin(Stdio::null()))
        };
        Self((0..count).map(start).collect())
    }
}
