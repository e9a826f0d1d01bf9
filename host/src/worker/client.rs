//! The host's side of a worker: each ABI operation as a call with a deadline.

use std::path::Path;
use std::time::Duration;

use serde::de::DeserializeOwned;
use turncoat_plugin_api::wire::{self, status};

use super::frame::Frame;
use super::server::{self, Serves};
use crate::base::{Error, Result, interrupt, text};
use crate::contracts::{Budget, Deadline, EventKind, Fault};
use crate::platform::{Channel, Exit, Launch, Output, Process, Timestamp, WaitError, cores};

/// How long a worker whose pipes have closed gets to exit.
const EXIT_TIME: Duration = Duration::from_secs(1);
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

#[derive(Clone, Copy)]
pub struct WorkerLimits {
    pub memory_mb: u64,
    /// For each call that brings no deadline of its own.
    pub call_time: Option<Duration>,
    /// No call outlasts this, whatever its own limit.
    pub stop_by: Option<Timestamp>,
}

pub struct Worker {
    pub process: Process,
    pub limits: WorkerLimits,
    channel: Channel,
    buffer: Vec<u8>,
    /// How much of the buffer holds replies that have been handed out.
    taken: usize,
}

impl Worker {
    /// Starts a worker for the library at `path`, or else for the bundled strategies. None of the
    /// library's code runs yet, so no failure is its fault.
    pub fn spawn(serves: Serves, path: Option<&Path>, limits: WorkerLimits) -> Result<Self> {
        let failed = |cause: String| Error::of_the_host(format!("cannot start a worker: {cause}"));
        let arguments = [serves.role().into()].into_iter().chain(path.map(Into::into));
        let memory_mb = Some(limits.memory_mb);
        let launch = Launch { memory_mb, ..Launch::own_binary(arguments) };
        let (mut process, channel) =
            Channel::spawn(launch).map_err(|cause| failed(cause.to_string()))?;
        if limits.stop_by.is_some() {
            process.skip_wait_on_drop();
        }
        let mut worker = Self { process, limits, channel, buffer: Vec::new(), taken: 0 };
        let deadline = Budget::exactly(Some(START_TIME)).start(Timestamp::now());
        let greeted = worker.call_by(deadline, server::GREET, &[], &mut Output::default());
        greeted.map_err(|failure| failed(failure.into_fault().text))?;
        Ok(worker)
    }

    /// Waits for a debugger to attach, and lifts the time limit that would get in its way.
    pub fn await_debugger(&mut self, output: &mut Output) -> Result<(), Failure> {
        self.limits.call_time = None;
        self.call(server::AWAIT_DEBUGGER, &[], output).map(drop)
    }

    /// Performs an operation within the usual time. What the plugin prints goes to `output`.
    pub fn call(
        &mut self,
        operation: u32,
        input: &[u8],
        output: &mut Output,
    ) -> Result<&[u8], Failure> {
        Ok(self.call_by(self.usual_deadline(), operation, input, output)?.0)
    }

    /// The second reply to [`server::ACT_AND_SAVE`], within the usual time.
    pub fn second_reply(&mut self, output: &mut Output) -> Result<&[u8], Failure> {
        let deadline = self.usual_deadline().at_latest(self.limits.stop_by);
        let received = self.receive(false, deadline.cutoff, output);
        Ok(self.take_reply(received, false, deadline, output)?.0)
    }

    fn usual_deadline(&self) -> Deadline {
        Budget::exactly(self.limits.call_time).start(Timestamp::now())
    }

    /// The reply's payload, and when the plugin finished it.
    pub fn call_by(
        &mut self,
        deadline: Deadline,
        operation: u32,
        input: &[u8],
        output: &mut Output,
    ) -> Result<(&[u8], Timestamp), Failure> {
        let deadline = deadline.at_latest(self.limits.stop_by);
        let (is_pinned, is_first_of_two) =
            (cores::pin_for_call(self.process.id()), operation == server::ACT_AND_SAVE);
        Frame { code: operation, time: deadline.advised(), is_pinned, payload: input }
            .write(&mut self.buffer);
        let log = &mut |bytes: &[u8]| output.push(bytes);
        let sent = self.channel.send(&mut self.process, &self.buffer, deadline.cutoff, log);
        self.buffer.clear();
        self.taken = 0;
        let received = sent.and_then(|()| self.receive(is_first_of_two, deadline.cutoff, output));
        cores::note_call(deadline.started, Timestamp::now());
        self.take_reply(received, is_first_of_two, deadline, output)
    }

    /// Fills the buffer until it holds another reply, or something that is none.
    fn receive(
        &mut self,
        may_be_quiet: bool,
        cutoff: Timestamp,
        output: &mut Output,
    ) -> Result<(), WaitError> {
        let Self { process, channel, buffer, taken, .. } = self;
        let is_short = |buffer: &[u8]| Frame::read(&buffer[*taken..]) == Ok(None);
        while is_short(buffer) {
            // A quiet reply ends no wait, so the host looks for one now and then.
            let until = if may_be_quiet {
                cutoff.min(Timestamp::now() + interrupt::POLL_INTERVAL)
            } else {
                cutoff
            };
            match channel
                .receive(process, buffer, may_be_quiet, until, &mut |bytes| output.push(bytes))
            {
                Err(WaitError::Late) if until < cutoff && !interrupt::is_raised() => {}
                Err(error) if is_short(buffer) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    fn take_reply(
        &mut self,
        received: Result<(), WaitError>,
        is_first_of_two: bool,
        deadline: Deadline,
        output: &mut Output,
    ) -> Result<(&[u8], Timestamp), Failure> {
        let late = || Failure::Fault(deadline.timeout());
        match received {
            Ok(()) => {}
            Err(WaitError::Late) => return Err(late()),
            Err(WaitError::Closed) => return Err(Failure::Fault(self.cause_of_death(output))),
        }
        let reply = Frame::read(&self.buffer[self.taken..]).map_err(crash)?.ok_or_else(late)?;
        self.taken += reply.length();
        if self.taken < self.buffer.len() && !is_first_of_two {
            return Err(crash("sent more than it was asked for"));
        }
        if reply.code == status::PANICKED {
            let refusal: wire::Refusal = decode(reply.payload)?;
            return Err(Failure::Fault(Fault::new(EventKind::Panic, refusal.text)));
        }
        deadline.check(Some(reply.time)).map_err(Failure::Fault)?;
        match reply.code {
            status::OK => Ok((reply.payload, reply.time)),
            status::UNSUPPORTED => Err(Failure::Unsupported),
            status::REFUSED => Err(Failure::Refused(decode(reply.payload)?)),
            other => Err(crash(format!("answered with the unknown status {other}"))),
        }
    }

    fn cause_of_death(&mut self, output: &mut Output) -> Fault {
        let deadline = Budget::exactly(Some(EXIT_TIME)).start(Timestamp::now());
        let cutoff = deadline.at_latest(self.limits.stop_by).cutoff;
        let Some(ended) = self.process.wait(cutoff, &mut |bytes| output.push(bytes)) else {
            return Fault::new(EventKind::Crash, "closed its connection to the host");
        };
        let printed = output.text();
        let aborted = matches!(ended.exit, Exit::Signal(_));
        match printed.rsplit_once("panicked: ") {
            _ if aborted && printed.contains("has overflowed its stack") => {
                Fault::new(EventKind::Crash, "stack overflow")
            }
            // A library built with `panic = "abort"` cannot reply.
            Some((_, panic)) if aborted => Fault::new(EventKind::Panic, panic),
            _ => Fault::new(EventKind::Crash, describe_exit(ended.exit, &printed)),
        }
    }
}

/// How a process ended, with the last line that it printed.
pub fn describe_exit(exit: Exit, printed: &str) -> String {
    match printed.lines().next_back() {
        Some(line) => format!("{exit}; its last output was {:?}", text::clip(line.trim(), 200)),
        None => exit.to_string(),
    }
}

fn crash(text: impl AsRef<str>) -> Failure {
    Failure::Fault(Fault::new(EventKind::Crash, text))
}

pub fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T, Failure> {
    wire::decode(payload).map_err(|error| {
        Failure::Fault(Fault::new(EventKind::Illegal, format!("its reply cannot be read: {error}")))
    })
}
