//! A game's library, and the workers that run its rules.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::{Result, lock, notice};
use crate::builds::Library;
use crate::games::rules::{self, Operations, RecordLayout, Reply, Rules};
use crate::platform::Output;
use crate::worker::{Failure, Serves, Worker, WorkerLimits};

/// The rules have limits of their own, since a match's limits are for its bots.
const MEMORY_MB: u64 = 2048;
const CALL_TIME: Duration = Duration::from_secs(10);
/// Of what one build of the rules prints, this many lines are shown.
const LINES_SHOWN: usize = 100;

/// Who follows the games of some rules.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    User,
    /// A call may take any time.
    Debugger,
    /// What the rules print is not shown.
    Nobody,
}

struct Workers {
    library: Library,
    source: PathBuf,
    limits: WorkerLimits,
    /// Workers between games.
    idle: Mutex<Vec<Worker>>,
    lines_printed: AtomicUsize,
}

/// A worker that is lent to one game.
struct RulesWorker {
    workers: Arc<Workers>,
    /// `None` once it has failed.
    worker: Option<Worker>,
}

/// The rules in `library`, which was made from the crate or the library `source`.
pub fn load(library: &Library, source: &Path, audience: Audience) -> Result<Arc<Rules>> {
    let call_time = (audience != Audience::Debugger).then_some(CALL_TIME);
    let workers = Arc::new(Workers {
        library: library.clone(),
        source: source.to_owned(),
        limits: WorkerLimits { memory_mb: MEMORY_MB, call_time, stop_by: None },
        idle: Mutex::default(),
        lines_printed: if audience == Audience::Nobody { LINES_SHOWN + 1 } else { 0 }.into(),
    });
    Rules::new(source, RecordLayout::PLAIN, Box::new(move || workers.lend()))
}

impl Workers {
    fn lend(self: &Arc<Self>) -> Result<Box<dyn Operations>> {
        let idle = lock(&self.idle).pop();
        let spawn = || Worker::spawn(Serves::Rules, Some(self.library.path()), self.limits);
        let worker = Some(idle.map_or_else(spawn, Ok)?);
        Ok(Box::new(RulesWorker { workers: Arc::clone(self), worker }))
    }

    fn show(&self, printed: &Output) {
        for line in printed.text().lines() {
            match self.lines_printed.fetch_add(1, Ordering::Relaxed) {
                ..LINES_SHOWN => notice::say(format_args!("rules | {line}")),
                LINES_SHOWN => notice::say("what else the rules print is shown only if they fail"),
                _ => return,
            }
        }
    }
}

impl Operations for RulesWorker {
    fn perform(&mut self, operation: u32, input: &[u8]) -> Result<Option<Reply>> {
        let source = &self.workers.source;
        let worker =
            self.worker.as_mut().ok_or_else(|| rules::failure(source, "they failed earlier"))?;
        let mut printed = Output::default();
        let reply = match worker.call(operation, input, &mut printed) {
            Ok(output) => Some(Ok(output.to_vec())),
            Err(Failure::Refused(refusal)) => Some(Err(refusal)),
            Err(Failure::Unsupported) => None,
            Err(failure) => {
                self.worker = None;
                let mut error = rules::failure(source, failure.into_fault());
                let text = printed.text();
                for line in text.lines().skip(text.lines().count().saturating_sub(20)) {
                    error = error.detail(format!("| {line}"));
                }
                return Err(error);
            }
        };
        if !printed.is_empty() {
            self.workers.show(&printed);
        }
        Ok(reply)
    }
}

impl Drop for RulesWorker {
    fn drop(&mut self) {
        lock(&self.workers.idle).extend(self.worker.take());
    }
}
