//! What a worker does to its own process.

use std::time::Duration;

use super::system;

/// Blocks until a debugger has attached.
pub fn await_debugger() {
    system::allow_debugger();
    while system::lacks_debugger() {
        std::thread::sleep(Duration::from_millis(20));
    }
}
