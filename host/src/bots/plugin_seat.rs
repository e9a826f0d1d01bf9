//! A plugin in a seat: one worker at a time, replaced after a fault and on a reload.

use std::sync::Arc;

use super::worker::Failure;
use super::{Build, Checkpoint, Worker};
use crate::base::notice;
use crate::contracts::{Budget, Fault, Notes, Reply, Void};
use crate::platform::{Moment, Output};

/// Whether a strategy started, and then why its state was lost, if it was.
pub type Prepared = Result<Option<String>, Fault>;

pub struct PluginSeat {
    build: Arc<Build>,
    seed: u64,
    curfew: Moment,
    worker: Option<Worker>,
    /// Whether the worker has this game's strategy instance.
    started: bool,
    checkpoint: Option<Checkpoint>,
    /// False once the strategy has shown that it keeps no state.
    saves: bool,
    /// What last went wrong with the state. A trouble that repeats is told once.
    trouble: Option<String>,
}

impl PluginSeat {
    pub fn new(build: Arc<Build>, seed: u64) -> Self {
        let curfew = Moment::NEVER;
        Self {
            build,
            seed,
            curfew,
            worker: None,
            started: false,
            checkpoint: None,
            saves: true,
            trouble: None,
        }
    }

    /// A seat that goes on from `checkpoint`, and in which nothing outlasts `curfew`.
    pub fn resume(
        build: Arc<Build>,
        seed: u64,
        checkpoint: Option<Checkpoint>,
        curfew: Moment,
    ) -> Self {
        Self { checkpoint, curfew, ..Self::new(build, seed) }
    }

    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_ref()
    }

    /// Keeps the worker for a new game.
    pub(super) fn begin(&mut self, seed: u64) {
        (self.seed, self.started, self.checkpoint, self.saves) = (seed, false, None, true);
    }

    /// Takes over from `old` in mid-game, if this build starts. Says why its state was lost, if so.
    pub(super) fn succeed(&mut self, old: &Self) -> Result<Prepared, Void> {
        self.checkpoint.clone_from(&old.checkpoint);
        self.prepare(&mut Output::default())
    }

    /// Has a started worker ready, off the clock. Says why the state was lost, if it was.
    pub fn prepare(&mut self, output: &mut Output) -> Result<Prepared, Void> {
        let mut lost = None;
        while !self.started {
            let mut worker = match self.worker.take() {
                Some(worker) => worker,
                None => {
                    let Build { code, conditions, .. } = &*self.build;
                    let mut worker = Worker::spawn(code, conditions, self.curfew)?;
                    if let Err(failure) = self.load(&mut worker, output) {
                        return Ok(Err(failure.while_("loading")));
                    }
                    worker
                }
            };
            if let Err(failure) = worker.start(&self.build.start(self.seed), output) {
                return Ok(Err(failure.while_("starting")));
            }
            match self.checkpoint.as_ref().map_or(Ok(()), |state| worker.restore(state, output)) {
                Ok(()) => (self.worker, self.started) = (Some(worker), true),
                Err(failure) => {
                    // A restore that failed may have done half its work, so start once more.
                    self.worker = (!matches!(failure, Failure::Fault(_))).then_some(worker);
                    self.checkpoint = None;
                    let cause = failure.into_fault().text;
                    lost = Some(format!(
                        "it starts fresh, since its state could not be restored: {cause}"
                    ));
                }
            }
        }
        Ok(Ok(lost))
    }

    fn load(&self, worker: &mut Worker, output: &mut Output) -> Result<(), Failure> {
        let Build { name, code, conditions, .. } = &*self.build;
        worker.load(output)?;
        if conditions.debug && code.library().is_some() {
            notice::say(format_args!("{name} is waiting for a debugger: gdb -p {}", worker.id()));
            worker.await_debugger(output)?;
        }
        Ok(())
    }

    pub fn ask(&mut self, view: &[u8], budget: Budget, notes: &mut Notes) -> Result<Reply, Void> {
        let reply = match self.prepare(&mut notes.output)?.map(|lost| self.tell(lost, notes)) {
            Ok(()) => self.worker.as_mut().map(|worker| worker.act(view, budget, notes)),
            Err(fault) => Some(Reply::fault(fault)),
        };
        let reply = reply.unwrap_or_else(|| Reply::fault(budget.timeout()));
        if reply.action.is_err() {
            self.discard();
        }
        Ok(reply)
    }

    /// See [`Seat::settle`](crate::contracts::Seat::settle).
    pub fn settle(&mut self, legal: bool, notes: &mut Notes) -> Result<(), Fault> {
        let Some(worker) = self.worker.as_mut().filter(|_| legal) else {
            self.discard();
            return Ok(());
        };
        let saved = self.saves.then(|| worker.save(&mut notes.output));
        worker.rest();
        match saved {
            None => {}
            Some(Ok(checkpoint)) => self.checkpoint = Some(checkpoint),
            Some(Err(Failure::Unsupported)) => self.saves = false,
            Some(Err(Failure::Refused(refusal))) => {
                self.tell(Some(format!("its state was not saved: {}", refusal.text)), notes);
            }
            Some(Err(failure)) => {
                self.discard();
                return Err(failure.while_("saving"));
            }
        }
        Ok(())
    }

    pub(super) fn end(&mut self) {
        let memory_mb = self.build.conditions.memory_mb;
        self.worker.take_if(|worker| self.started && !worker.end(memory_mb));
        self.started = false;
    }

    fn discard(&mut self) {
        (self.worker, self.started) = (None, false);
    }

    fn tell(&mut self, trouble: Option<String>, notes: &mut Notes) {
        if let Some(text) = trouble.filter(|text| self.trouble.as_ref() != Some(text)) {
            notice::warn(format_args!("{}: {text}", self.build.name));
            notes.output.push_line(&format!("[{text}]"));
            self.trouble = Some(text);
        }
    }
}
