//! A plugin in a worker, for one turn under someone else's judge.

use std::time::Duration;

use turncoat_standalone::Plugin;

use super::seats::strategy_worker::StrategyWorker;
use super::{Build, list_strategies};
use crate::base::notice;
use crate::contracts::{Budget, Notes};
use crate::platform::{Output, Timestamp};
use crate::worker::Failure;

pub struct ContestPlugin {
    build: Build,
    /// `None` after a fault.
    worker: Option<StrategyWorker>,
    stop_by: Timestamp,
}

impl ContestPlugin {
    /// `worker` has loaded `build`, and no call outlasts `stop_by`.
    pub fn new(build: Build, worker: StrategyWorker, stop_by: Timestamp) -> Self {
        Self { build, worker: Some(worker), stop_by }
    }

    fn worker(&mut self) -> Result<&mut StrategyWorker, String> {
        let Build { code, name, settings, .. } = &self.build;
        let load = || list_strategies(code, name, settings, Some(self.stop_by)).map(|it| it.0);
        let worker = self.worker.take().map_or_else(load, Ok).map_err(|error| error.to_string())?;
        Ok(self.worker.insert(worker))
    }
}

impl Plugin for ContestPlugin {
    fn call(&mut self, operation: u32, input: &[u8]) -> Result<Option<Vec<u8>>, String> {
        let mut output = Output::default();
        let reply = self.worker()?.call(operation, input, &mut output);
        show(&output);
        match reply {
            Ok(payload) => Ok(Some(payload)),
            Err(Failure::Unsupported) => Ok(None),
            Err(Failure::Refused(refusal)) => Err(refusal.text),
            Err(Failure::Fault(fault)) => {
                self.worker = None;
                Err(fault.to_string())
            }
        }
    }

    fn act(&mut self, view: &[u8], time: Option<Duration>) -> Result<Vec<u8>, String> {
        let mut notes = Notes::default();
        let answer = self.worker()?.act(view, Budget::exactly(time), &mut notes);
        show(&notes.output);
        answer?.action.map_err(|fault| fault.to_string())
    }
}

fn show(output: &Output) {
    if !output.is_empty() {
        notice::say(output.text());
    }
}
