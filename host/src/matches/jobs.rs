//! Runs a match's jobs side by side.

use crate::platform::cores;

/// Runs `job` on `count` threads, this one among them, until all have ended.
pub fn run(count: u64, job: impl Fn() + Sync) {
    let job = || cores::share_with_workers(&job);
    std::thread::scope(|scope| {
        for _ in 1..count {
            // With a thread fewer the match only takes longer.
            let _ = std::thread::Builder::new().spawn_scoped(scope, job);
        }
        job();
    });
}
