//! What a worker does to its own process.

use std::fs;
use std::time::Duration;

use rustix::process::{PTracer, set_ptracer};

/// Blocks until a debugger has attached.
pub fn await_debugger() {
    // Where Yama is on, only an ancestor could attach otherwise.
    let _ = set_ptracer(PTracer::Any);
    while fs::read_to_string("/proc/self/status")
        .is_ok_and(|status| status.contains("TracerPid:\t0\n"))
    {
        std::thread::sleep(Duration::from_millis(20));
    }
}
