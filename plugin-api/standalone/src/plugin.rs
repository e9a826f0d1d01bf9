//! A strategy's library, wherever it runs.

use std::time::Duration;

/// The ABI's operations. An error is the text of a refusal or a fault.
pub trait Plugin {
    /// The operation's payload, or `None` if the library does not have the operation.
    fn call(&mut self, operation: u32, input: &[u8]) -> Result<Option<Vec<u8>>, String>;

    /// The action in `view`, found within `time` if there is a limit. Notes go to standard error.
    fn act(&mut self, view: &[u8], time: Option<Duration>) -> Result<Vec<u8>, String>;
}

/// How much of `time` a strategy is told that it has: less, so that one which obeys is never late.
pub fn advised_time(time: Duration) -> Duration {
    let safety = (time / 10).clamp(Duration::from_millis(1), Duration::from_millis(50));
    time - safety.min(time / 2)
}
