//! The host's side of a worker: each ABI operation as a call with a deadline.

use std::path::Path;
use std::time::Duration;

use serde::de::DeserializeOwned;
use turncoat_plugin_api::wire::{self, status};

use super::frame::Frame;
use super::server::{self, Serves};
use crate::base::{Error, Result, text};
use crate::contracts::{Budget, Deadline, EventKind, Fault};
use crate::platform::{Exit, Launch, Output, Process, SocketStream, Timestamp, WaitError};

/// How long a worker whose socket has closed gets to exit.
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
    buffer: Vec<u8>,
}

impl Worker {
    /// Starts a worker for the library at `path`, or else for the bundled strategies. None of the
    /// library's code runs yet, so no failure is its fault.
    pub fn spawn(serves: Serves, path: Option<&Path>, limits: WorkerLimits) -> Result<Self> {
        let failed = |cause: String| Error::of_the_host(format!("cannot start a worker: {cause}"));
        let arguments = [serves.role().into()].into_iter().chain(path.map(Into::into));
        let memory_mb = Some(limits.memory_mb);
        let launch = Launch {
            memory_mb,
            socket_stream: SocketStream::Input,
            ..Launch::own_binary(arguments)
        };
        let mut process = Process::spawn(&launch).map_err(|cause| failed(cause.to_string()))?;
        if limits.stop_by.is_some() {
            process.skip_wait_on_drop();
        }
        let mut worker = Self { process, limits, buffer: Vec::new() };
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
        let deadline = Budget::exactly(self.limits.call_time).start(Timestamp::now());
        Ok(self.call_by(deadline, operation, input, output)?.0)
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
        let request = Frame { code: operation, time: deadline.advised(), payload: input };
        let late = || Failure::Fault(deadline.timeout());
        match self.exchange(&request, deadline.cutoff, output) {
            Ok(()) => {}
            Err(WaitError::Late) => return Err(late()),
            Err(WaitError::Closed) => return Err(Failure::Fault(self.cause_of_death(output))),
        }
        let reply = Frame::read(&self.buffer).map_err(crash)?.ok_or_else(late)?;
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

    /// Sends a request, and fills the buffer until it holds a reply or something that is none.
    fn exchange(
        &mut self,
        request: &Frame,
        cutoff: Timestamp,
        output: &mut Output,
    ) -> Result<(), WaitError> {
        let log = &mut |bytes: &[u8]| output.push(bytes);
        request.write(&mut self.buffer);
        self.process.send(&self.buffer, cutoff, log)?;
        self.buffer.clear();
        while Frame::read(&self.buffer) == Ok(None) {
            self.process.receive(&mut self.buffer, cutoff, log)?;
        }
        Ok(())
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
