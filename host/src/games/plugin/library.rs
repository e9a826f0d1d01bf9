//! A game's library, and the workers that run its rules.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use turncoat_plugin_api::wire::{self, Refusal};

use crate::base::{Error, Result, lock};
use crate::bots::Library;
use crate::platform::Output;
use crate::worker::{Failure, Serves, Worker, WorkerLimits};

/// The rules' own limits. A match's limits are for its bots.
const LIMITS: WorkerLimits =
    WorkerLimits { memory_mb: 2048, call_time: Some(Duration::from_secs(10)), stop_by: None };

pub struct RulesLibrary {
    library: Library,
    /// The crate or the library that the user named.
    source: PathBuf,
    /// Workers between games.
    idle: Mutex<Vec<Worker>>,
}

/// A worker that is lent to one game.
pub struct RulesWorker {
    library: Arc<RulesLibrary>,
    /// `None` once it has failed.
    worker: Option<Worker>,
}

impl RulesLibrary {
    pub fn new(library: Library, source: &Path) -> Arc<Self> {
        Arc::new(Self { library, source: source.to_owned(), idle: Mutex::default() })
    }

    pub fn hash(&self) -> &str {
        &self.library.hash
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(format!("the rules in {} failed", self.source.display())).detail(cause)
    }

    pub fn worker(self: &Arc<Self>) -> Result<RulesWorker> {
        let idle = lock(&self.idle).pop();
        let spawn = || Worker::spawn(Serves::Rules, Some(self.library.path()), LIMITS);
        Ok(RulesWorker { worker: Some(idle.map_or_else(spawn, Ok)?), library: Arc::clone(self) })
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
        let output = output.map_err(|refusal| self.error(refusal.text))?;
        wire::decode(&output)
            .map_err(|error| self.error(format!("their reply is garbled: {error}")))
    }

    /// Calls the rules, and gives their reply or their refusal.
    pub fn try_call(&mut self, operation: u32, input: &[u8]) -> Result<Result<Vec<u8>, Refusal>> {
        let Some(worker) = &mut self.worker else { return Err(self.error("they failed earlier")) };
        let failure = match worker.call(operation, input, &mut Output::default()) {
            Ok(output) => return Ok(Ok(output.to_vec())),
            Err(Failure::Refused(refusal)) => return Ok(Err(refusal)),
            Err(failure) => failure,
        };
        self.worker = None;
        Err(self.error(failure.into_fault()))
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        self.library.failure(cause)
    }
}

impl Drop for RulesWorker {
    fn drop(&mut self) {
        lock(&self.library.idle).extend(self.worker.take());
    }
}
