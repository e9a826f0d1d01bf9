//! A game's library, and the workers that run its rules.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use turncoat_plugin_api::wire::{self, Refusal};

use crate::base::{Error, Result, lock, notice};
use crate::bots::Library;
use crate::platform::Output;
use crate::worker::{Failure, Serves, Worker, WorkerLimits};

/// The rules have limits of their own, since a match's limits are for its bots.
const MEMORY_MB: u64 = 2048;
const CALL_TIME: Duration = Duration::from_secs(10);
/// Of what one build of the rules prints, this many lines are shown.
const LINES_SHOWN: usize = 100;

type Reply = Result<Vec<u8>, Refusal>;

pub struct RulesLibrary {
    pub library: Library,
    /// The crate or the library that the user named.
    pub source: PathBuf,
    limits: WorkerLimits,
    /// Workers between games.
    idle: Mutex<Vec<Worker>>,
    lines_printed: AtomicUsize,
}

/// A worker that is lent to one game.
pub struct RulesWorker {
    pub library: Arc<RulesLibrary>,
    /// `None` once it has failed.
    worker: Option<Worker>,
}

impl RulesLibrary {
    /// With `debug`, a call may take any time.
    pub fn new(library: Library, source: &Path, debug: bool) -> Arc<Self> {
        let call_time = (!debug).then_some(CALL_TIME);
        let limits = WorkerLimits { memory_mb: MEMORY_MB, call_time, stop_by: None };
        let (source, (idle, lines_printed)) = (source.to_owned(), Default::default());
        Arc::new(Self { library, source, limits, idle, lines_printed })
    }

    /// The same for rules whose games nobody follows, so that what they print is not shown.
    pub fn silent(library: Library, source: &Path) -> Arc<Self> {
        let rules = Self::new(library, source, false);
        rules.lines_printed.store(LINES_SHOWN + 1, Ordering::Relaxed);
        rules
    }

    pub fn hash(&self) -> &str {
        &self.library.hash
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("the rules in {} failed", self.source.display()))
            .detail(cause)
            .into_mendable()
    }

    pub fn worker(self: &Arc<Self>) -> Result<RulesWorker> {
        let idle = lock(&self.idle).pop();
        let spawn = || Worker::spawn(Serves::Rules, Some(self.library.path()), self.limits);
        Ok(RulesWorker { worker: Some(idle.map_or_else(spawn, Ok)?), library: Arc::clone(self) })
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

impl RulesWorker {
    /// Calls the rules, which must not refuse.
    pub fn call<T: DeserializeOwned>(
        &mut self,
        operation: u32,
        input: &impl Serialize,
    ) -> Result<T> {
        let output = self.try_call(operation, &wire::encode(input))?;
        self.decode(&output.map_err(|refusal| self.library.failure(refusal.text))?)
    }

    pub fn decode<T: DeserializeOwned>(&self, output: &[u8]) -> Result<T> {
        let garbled = |error| self.library.failure(format!("their reply is garbled: {error}"));
        wire::decode(output).map_err(garbled)
    }

    /// Calls an operation that rules of an earlier release lack. They must not refuse.
    pub fn call_if_supported(&mut self, operation: u32, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let reply = self.perform(operation, input)?.transpose();
        reply.map_err(|refusal| self.library.failure(refusal.text))
    }

    /// Calls the rules, and gives their reply or their refusal.
    pub fn try_call(&mut self, operation: u32, input: &[u8]) -> Result<Reply> {
        let reply = self.perform(operation, input)?;
        reply.ok_or_else(|| self.library.failure(Failure::Unsupported.into_fault()))
    }

    /// `None` if the rules do not have the operation.
    fn perform(&mut self, operation: u32, input: &[u8]) -> Result<Option<Reply>> {
        let worker =
            self.worker.as_mut().ok_or_else(|| self.library.failure("they failed earlier"))?;
        let mut printed = Output::default();
        let reply = match worker.call(operation, input, &mut printed) {
            Ok(output) => Some(Ok(output.to_vec())),
            Err(Failure::Refused(refusal)) => Some(Err(refusal)),
            Err(Failure::Unsupported) => None,
            Err(failure) => {
                self.worker = None;
                let mut error = self.library.failure(failure.into_fault());
                let text = printed.text();
                for line in text.lines().skip(text.lines().count().saturating_sub(20)) {
                    error = error.detail(format!("| {line}"));
                }
                return Err(error);
            }
        };
        if !printed.is_empty() {
            self.library.show(&printed);
        }
        Ok(reply)
    }
}

impl Drop for RulesWorker {
    fn drop(&mut self) {
        lock(&self.library.idle).extend(self.worker.take());
    }
}
