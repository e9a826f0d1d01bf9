//! The host's side of a worker: each ABI operation as a call with a deadline.

use std::time::Duration;

use serde::de::DeserializeOwned;
use turncoat_plugin_api::wire::{self, operation, status};

use super::frame::Frame;
use super::{Checkpoint, Code, Conditions, relay};
use crate::base::text;
use crate::contracts::{Budget, EventKind, Fault, Notes, Reply, Void};
use crate::platform::{Exit, Launch, Moment, Output, Process, Stalled, Wire};

/// How often a worker with one thread is looked at again. A look costs several moves' worth.
const THREAD_WATCH: Duration = Duration::from_millis(10);
/// How long a worker whose socket has closed gets to finish dying.
const LAST_GASP: Duration = Duration::from_secs(1);
/// How long a worker may take to come up, before any of a plugin's code has run.
const START_TIME: Duration = Duration::from_secs(30);

/// Why a call gave no result.
pub enum Failure {
    /// The plugin said no, and the worker is sound.
    Refused(wire::Refusal),
    /// The plugin does not have the operation, and the worker is sound.
    Unsupported,
    /// The worker is of no more use.
    Fault(Fault),
}

impl Failure {
    /// The failure of the step that is `doing`, as the fault of a turn.
    pub fn while_(self, doing: &str) -> Fault {
        let Fault { kind, text } = self.into_fault();
        Fault::new(kind, format!("while {doing}: {text}"))
    }

    pub fn into_fault(self) -> Fault {
        match self {
            Self::Refused(refusal) => Fault::new(EventKind::Crash, refusal.text),
            Self::Unsupported => Fault::new(EventKind::Crash, "the plugin does not support this"),
            Self::Fault(fault) => fault,
        }
    }
}

pub struct Worker {
    process: Process,
    buffer: Vec<u8>,
    setup_time: Duration,
    /// No call outlasts this, whatever its own limit.
    curfew: Moment,
    next_look: Moment,
}

impl Worker {
    /// Starts a worker for a plugin. None of the plugin's code runs yet, so no failure is its fault.
    pub fn spawn(code: &Code, conditions: &Conditions, curfew: Moment) -> Result<Self, Void> {
        let void = |cause: String| Void::new(format!("cannot start a worker: {cause}"));
        let arguments = [relay::ROLE.into()].into_iter().chain(code.library().map(Into::into));
        let memory_mb = Some(conditions.memory_mb);
        let launch = Launch { memory_mb, wire: Wire::Input, ..Launch::own_binary(arguments) };
        let mut process =
            Process::spawn(&launch).map_err(|unstarted| void(unstarted.to_string()))?;
        if curfew != Moment::NEVER {
            process.hurry();
        }
        let (setup_time, next_look) = (START_TIME, Moment(0));
        let mut worker = Self { process, buffer: Vec::new(), setup_time, curfew, next_look };
        let greeted = worker.set_up(relay::GREET, &[], &mut Output::default());
        greeted.map_err(|failure| void(failure.into_fault().text))?;
        worker.setup_time = conditions.setup_time;
        Ok(worker)
    }

    /// Loads the plugin, and asks what it offers.
    pub fn load(&mut self, output: &mut Output) -> Result<wire::Catalog, Failure> {
        decode(self.set_up(operation::DESCRIBE, &[], output)?)
    }

    pub fn id(&self) -> i32 {
        self.process.id().unwrap_or_default()
    }

    /// Waits for a debugger to attach, and lifts the limits that would get in its way.
    pub fn await_debugger(&mut self, output: &mut Output) -> Result<(), Failure> {
        (self.setup_time, self.next_look) = (Duration::MAX, Moment::NEVER);
        self.set_up(relay::AWAIT_DEBUGGER, &[], output).map(drop)
    }

    pub fn start(
        &mut self,
        start: &wire::Start,
        output: &mut Output,
    ) -> Result<wire::Started, Failure> {
        decode(self.set_up(operation::START, &wire::encode(start), output)?)
    }

    pub fn save(&mut self, output: &mut Output) -> Result<Checkpoint, Failure> {
        Ok(Checkpoint(self.set_up(operation::SAVE, &[], output)?.to_vec()))
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint, output: &mut Output) -> Result<(), Failure> {
        self.set_up(operation::RESTORE, &checkpoint.0, output).map(drop)
    }

    /// Drops the strategy. Tells whether the worker is clean enough for another game.
    pub fn end(&mut self, memory_mb: u64) -> bool {
        self.set_up(operation::END, &[], &mut Output::default()).is_ok()
            && self.process.is_plain((memory_mb << 20) / 2)
    }

    pub fn act(&mut self, view: &[u8], budget: Budget, notes: &mut Notes) -> Reply {
        let asked = Moment::now();
        let request = Frame { code: operation::ACT, moment: asked + budget.told(), payload: view };
        let answered = self.call(&request, asked, budget, &mut notes.output);
        let answer = answered.and_then(|(bytes, at)| Ok((decode::<wire::Answer>(bytes)?, at)));
        match answer {
            Ok((answer, at)) => {
                notes.output.push_line(&answer.text);
                notes.values = answer.values;
                Reply { action: Ok(answer.action), thought: at - asked }
            }
            Err(failure) => {
                Reply { action: Err(failure.into_fault()), thought: Moment::now() - asked }
            }
        }
    }

    /// Keeps any threads or children of the plugin from running on other bots' time.
    pub fn rest(&mut self) {
        let now = Moment::now();
        if now >= self.next_look && !self.process.pause_if_threaded() {
            self.next_look = now + THREAD_WATCH;
        }
    }

    fn set_up(
        &mut self,
        operation: u32,
        input: &[u8],
        output: &mut Output,
    ) -> Result<&[u8], Failure> {
        let request = Frame { code: operation, moment: Moment::NEVER, payload: input };
        let limit = Budget { time: self.setup_time, margin: Duration::ZERO };
        Ok(self.call(&request, Moment::now(), limit, output)?.0)
    }

    /// The reply's payload, and when the plugin finished it.
    fn call(
        &mut self,
        request: &Frame,
        asked: Moment,
        budget: Budget,
        output: &mut Output,
    ) -> Result<(&[u8], Moment), Failure> {
        let deadline = self.curfew.min(asked + budget.hard());
        let late = || Failure::Fault(budget.timeout());
        match self.exchange(request, deadline, output) {
            Ok(()) => {}
            Err(Stalled::Late) => return Err(late()),
            Err(Stalled::Closed) => return Err(Failure::Fault(self.post_mortem(output))),
        }
        let reply = Frame::read(&self.buffer).map_err(crash)?.ok_or_else(late)?;
        match reply.code {
            status::PANICKED => {
                let refusal: wire::Refusal = decode(reply.payload)?;
                Err(Failure::Fault(Fault::new(EventKind::Panic, refusal.text)))
            }
            _ if reply.moment > deadline => Err(late()),
            status::OK => Ok((reply.payload, reply.moment)),
            status::UNSUPPORTED => Err(Failure::Unsupported),
            status::REFUSED => Err(Failure::Refused(decode(reply.payload)?)),
            other => Err(crash(format!("answered with the unknown status {other}"))),
        }
    }

    /// Sends a request, and fills the buffer until it holds a reply or something that is none.
    fn exchange(
        &mut self,
        request: &Frame,
        deadline: Moment,
        output: &mut Output,
    ) -> Result<(), Stalled> {
        let log = &mut |bytes: &[u8]| output.push(bytes);
        request.write(&mut self.buffer);
        self.process.send(&self.buffer, deadline, log)?;
        self.buffer.clear();
        while Frame::read(&self.buffer) == Ok(None) {
            self.process.receive(&mut self.buffer, deadline, log)?;
        }
        Ok(())
    }

    fn post_mortem(&mut self, output: &mut Output) -> Fault {
        let deadline = self.curfew.min(Moment::now() + LAST_GASP);
        let Some(ending) = self.process.wait(deadline, &mut |bytes| output.push(bytes)) else {
            return Fault::new(EventKind::Crash, "closed its connection to the host");
        };
        let printed = output.text();
        let aborted = matches!(ending.exit, Exit::Signal(_));
        match printed.rsplit_once("panicked: ") {
            _ if aborted && printed.contains("has overflowed its stack") => {
                Fault::new(EventKind::Crash, "stack overflow")
            }
            // A library built with `panic = "abort"` cannot reply.
            Some((_, panic)) if aborted => Fault::new(EventKind::Panic, panic),
            _ => Fault::new(EventKind::Crash, with_last_words(ending.exit, &printed)),
        }
    }
}

/// How a process ended, with the last line that it printed.
pub fn with_last_words(exit: Exit, printed: &str) -> String {
    match printed.lines().next_back() {
        Some(line) => format!("{exit}; its last output was {:?}", text::clip(line.trim(), 200)),
        None => exit.to_string(),
    }
}

fn crash(text: impl AsRef<str>) -> Failure {
    Failure::Fault(Fault::new(EventKind::Crash, text))
}

fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T, Failure> {
    wire::decode(payload).map_err(|error| {
        Failure::Fault(Fault::new(EventKind::Illegal, format!("its reply cannot be read: {error}")))
    })
}
