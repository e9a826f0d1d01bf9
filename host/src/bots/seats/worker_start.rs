//! Gets a plugin's worker ready for a game.

use super::strategy_worker::StrategyWorker;
use crate::base::{Result, notice};
use crate::bots::Build;
use crate::contracts::Fault;
use crate::platform::{DEBUGGER, Output};
use crate::worker::Failure;

/// A worker with a new instance of the build's strategy: `idle`, or else another.
pub fn started_worker(
    build: &Build,
    idle: Option<StrategyWorker>,
    seed: u64,
    output: &mut Output,
) -> Result<Result<StrategyWorker, Fault>> {
    let mut worker = match idle.or_else(|| build.take_worker()) {
        Some(worker) => worker,
        None => {
            let mut worker = StrategyWorker::spawn(&build.code, &build.settings, None)?;
            if let Err(failure) = load(build, &mut worker, output) {
                return Ok(Err(failure.while_("loading")));
            }
            worker
        }
    };
    let started = worker.start(&build.start(seed), output);
    Ok(started.map(|_| worker).map_err(|failure| failure.while_("starting")))
}

fn load(build: &Build, worker: &mut StrategyWorker, output: &mut Output) -> Result<(), Failure> {
    worker.load(output)?;
    if build.settings.debug && build.code.library().is_some() {
        let (name, process) = (&build.name, worker.id());
        notice::say(format_args!("{name} is waiting for a debugger: {DEBUGGER} -p {process}"));
        worker.await_debugger(output)?;
    }
    Ok(())
}
