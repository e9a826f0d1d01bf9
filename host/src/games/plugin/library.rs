//! A game's library, and the workers that run its rules.

use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::base::limits::{RULES_MEMORY_MB, RULES_TIME};
use crate::base::{Result, lock};
use crate::builds::Library;
use crate::games::rules::{
    Operations, PrintedLines, RecordLayout, Reply, Rules, Source, with_last_lines,
};
use crate::platform::Output;
use crate::worker::{Failure, Serves, Worker, WorkerLimits};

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
    source: Source,
    limits: WorkerLimits,
    /// Workers between games.
    idle: Mutex<Vec<Worker>>,
    printed: PrintedLines,
}

/// A worker that is lent to one game.
struct RulesWorker {
    workers: Arc<Workers>,
    /// `None` once it has failed.
    worker: Option<Worker>,
}

/// The rules in `library`, which was made from the crate or the library `source`.
pub fn load(library: &Library, source: &Path, audience: Audience) -> Result<Arc<Rules>> {
    let call_time = (audience != Audience::Debugger).then_some(RULES_TIME);
    let source = Source::of_rules(source);
    let workers = Arc::new(Workers {
        library: library.clone(),
        source: source.clone(),
        limits: WorkerLimits { memory_mb: RULES_MEMORY_MB, call_time, stop_by: None },
        idle: Mutex::default(),
        printed: match audience {
            Audience::Nobody => PrintedLines::hidden(),
            _ => PrintedLines::new("rules"),
        },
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
}

impl Operations for RulesWorker {
    fn perform(&mut self, operation: u32, input: &[u8]) -> Result<Option<Reply>> {
        let source = &self.workers.source;
        let worker = self.worker.as_mut().ok_or_else(|| source.failure("they failed earlier"))?;
        let mut printed = Output::default();
        let reply = match worker.call(operation, input, &mut printed) {
            Ok(output) => Some(Ok(output.to_vec())),
            Err(Failure::Refused(refusal)) => Some(Err(refusal)),
            Err(Failure::Unsupported) => None,
            Err(failure) => {
                self.worker = None;
                return Err(with_last_lines(source.failure(failure.into_fault()), &printed));
            }
        };
        self.workers.printed.show(&printed);
        Ok(reply)
    }
}

impl Drop for RulesWorker {
    fn drop(&mut self) {
        lock(&self.workers.idle).extend(self.worker.take());
    }
}
