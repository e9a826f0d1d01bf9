//! The host's side of a process that runs under a supervisor.

use std::io::{self, PipeReader, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::{self, RecvFlags};
use rustix::process::{Pid, Signal, kill_process_group};

use super::launch::GIT_HOOK_VARIABLES;
use super::supervisor::{self, Options, Report};
use super::tree::Tree;
use super::{
    Clock, Exit, Launch, SpawnError, Termination, Timestamp, back_end, cores, descriptors, shortage,
};

/// Variables of ours may hold the user's secrets, and no child inherits them.
const PRIVATE_VARIABLES: &[u8] = b"TURNCOAT_";
/// How long a supervisor may take to start or to clear up, before the host goes on without it.
const SUPERVISOR_TIME: Duration = Duration::from_secs(10);

/// Why a wait gave nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum WaitError {
    /// The clock ran out, or the user interrupted.
    Late,
    /// The other side has closed.
    Closed,
}

/// Takes what the process prints while the host waits for it.
pub(super) type Log<'a> = &'a mut dyn FnMut(&[u8]);

/// A running process. Dropping it kills it and everything that it started.
pub struct Process {
    supervisor: Option<Child>,
    control: UnixStream,
    socket: UnixStream,
    log: Option<PipeReader>,
    /// `None` once the process is known to have ended, since its number may be reused.
    pid: Option<Pid>,
    started: Timestamp,
    paused: Option<Tree>,
    supervisor_time: Duration,
}

impl Process {
    pub fn spawn(launch: &Launch) -> Result<Self, SpawnError> {
        Self::spawn_with(launch, &[])
    }

    /// `streams` are none, or else its standard input and output.
    pub(super) fn spawn_with(launch: &Launch, streams: &[BorrowedFd]) -> Result<Self, SpawnError> {
        cores::unpin();
        let (control, supervisors_control) = descriptors::socket_pair()?;
        let has_streams = !streams.is_empty();
        if has_streams {
            descriptors::send(&control, streams)?;
        }
        let (socket, supervisors_socket) = descriptors::socket_pair()?;
        let (log, supervisors_log) = descriptors::pipe()?;
        let back_end = back_end::current();
        let options = serde_json::to_string(&Options {
            back_end: back_end.name().into(),
            socket_stream: launch.socket_stream,
            has_streams,
            memory_mb: launch.memory_mb,
        })
        .map_err(io::Error::from)?;
        let mut command = Command::new(back_end.own_binary()?);
        command.arg0("turncoat").args([supervisor::ROLE, &options]).args(&launch.arguments);
        command
            .stdin(OwnedFd::from(supervisors_control))
            .stdout(OwnedFd::from(supervisors_socket))
            .stderr(supervisors_log);

        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(PRIVATE_VARIABLES) {
                command.env_remove(name);
            }
        }
        for name in GIT_HOOK_VARIABLES {
            command.env_remove(name);
        }
        command.envs(launch.variables.iter().copied());
        if let Some(folder) = launch.folder {
            command.current_dir(folder);
        }
        let supervisor =
            Some(descriptors::spawn(&mut command).map_err(|error| match launch.folder {
                Some(folder) if !shortage::is_shortage(&error) && !folder.join(".").is_dir() => {
                    SpawnError::Program(format!("{}: {error}", folder.display()))
                }
                _ => error.into(),
            })?);
        drop(command);

        let mut process = Self {
            supervisor,
            control,
            socket,
            log: None,
            pid: None,
            started: Timestamp::now(),
            paused: None,
            supervisor_time: SUPERVISOR_TIME,
        };
        match process.report(&mut Clock::start(Some(SUPERVISOR_TIME)), &mut |_| {}) {
            Ok(Report::Ready) => {}
            Ok(Report::Failed(error)) => return Err(error),
            _ => return Err(SpawnError::Host("the host's own binary did not come up".into())),
        }
        match process.report(&mut Clock::start(Some(SUPERVISOR_TIME)), &mut |_| {}) {
            Ok(Report::Started { pid, at }) => {
                (process.pid, process.started, process.log) = (Pid::from_raw(pid), at, Some(log));
                Ok(process)
            }
            Ok(Report::Failed(error)) => Err(error),
            _ => Err(SpawnError::Program("it was stopped as it started".into())),
        }
    }

    pub fn id(&self) -> Option<i32> {
        self.pid.map(Pid::as_raw_pid)
    }

    /// A clock for the process and all that it starts, which has run since it began.
    pub fn clock(&self, limit: Option<Duration>) -> Clock {
        Clock::of_new_process(self.supervisor.as_ref().map(Pid::from_child), self.started, limit)
    }

    /// Waits for the process to end. All that it started is dead by then too.
    pub fn wait(&mut self, clock: &mut Clock, log: Log) -> Option<Termination> {
        let ended = match self.report(clock, log) {
            Err(WaitError::Late) => return None,
            Ok(Report::Ended(ended)) => ended,
            // The supervisor itself was killed.
            _ => {
                return Some(Termination {
                    exit: Exit::Signal(Signal::KILL.as_raw()),
                    at: Timestamp::now(),
                });
            }
        };
        self.pid = None;
        Some(ended)
    }

    fn report(&mut self, clock: &mut Clock, log: Log) -> Result<Report, WaitError> {
        wait_for(self.control.as_fd(), PollFlags::IN, &mut self.log, clock, log)?;
        Report::read(&self.control).map_err(|_| {
            // A supervisor that was killed has left this undone.
            self.signal(&self.tree(), Signal::KILL);
            WaitError::Closed
        })
    }

    pub(super) fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    /// Waits at most `time` for `file` or for more of the log. Tells whether `file` is ready.
    pub(super) fn wait_once(
        &mut self,
        file: BorrowedFd,
        wanted: PollFlags,
        time: Duration,
        log: Log,
    ) -> bool {
        wait_once(file, wanted, &mut self.log, time, log)
    }

    /// Adds to `buffer` what next arrives on the socket.
    pub fn receive(
        &mut self,
        buffer: &mut Vec<u8>,
        clock: &mut Clock,
        log: Log,
    ) -> Result<(), WaitError> {
        wait_for(self.socket.as_fd(), PollFlags::IN, &mut self.log, clock, log)?;
        buffer.reserve(4096);
        match net::recv(&self.socket, rustix::buffer::spare_capacity(buffer), RecvFlags::DONTWAIT) {
            Ok((1.., _)) | Err(Errno::AGAIN | Errno::INTR) => Ok(()),
            _ => Err(WaitError::Closed),
        }
    }

    /// What becomes readable when the process ends, and when it adds to its log.
    pub(super) fn descriptors(&self) -> (BorrowedFd<'_>, Option<BorrowedFd<'_>>) {
        (self.control.as_fd(), self.log.as_ref().map(AsFd::as_fd))
    }

    /// Passes on what it has added to its log, without waiting.
    pub(super) fn read_log(&mut self, log: Log) {
        let Some(pipe) = &self.log else { return };
        if poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&Timespec::default())) == Ok(1) {
            drain(&mut self.log, log);
        }
    }

    pub(super) fn tree(&self) -> Tree {
        self.supervisor
            .as_ref()
            .map(|supervisor| back_end::current().tree(Pid::from_child(supervisor)))
            .unwrap_or_default()
    }

    pub(super) fn blocked_test(&self) -> Option<back_end::BlockedTest> {
        back_end::current().blocked_test(Pid::from_child(self.supervisor.as_ref()?), self.pid?)
    }

    /// Whether the process has one thread and no children, and holds less than `bytes`.
    pub fn is_plain(&self, bytes: u64) -> bool {
        let tree = self.tree();
        tree.threads == 1 && !tree.holds(bytes)
    }

    /// If the process has other threads or children, stops them all until its next request.
    pub fn pause_if_threaded(&mut self) -> bool {
        let tree = self.tree();
        // Where none can be seen, there may be any number.
        if tree.threads != 1 {
            self.signal(&tree, Signal::STOP);
            self.paused = Some(tree);
        }
        self.paused.is_some()
    }

    pub(super) fn pause(&mut self) {
        // Once its group has stopped, the tree hardly changes while it is listed.
        self.signal(&Tree::default(), Signal::STOP);
        let tree = self.tree();
        tree.signal(Signal::STOP);
        self.paused = Some(tree);
    }

    pub(super) fn resume(&mut self) {
        if let Some(tree) = self.paused.take() {
            self.signal(&tree, Signal::CONT);
        }
    }

    fn signal(&self, tree: &Tree, signal: Signal) {
        if let Some(group) = self.pid {
            let _ = kill_process_group(group, signal);
        }
        tree.signal(signal);
    }

    /// Lets the drop return at once, with the supervisor still clearing up.
    pub fn skip_wait_on_drop(&mut self) {
        self.supervisor_time = Duration::ZERO;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(&Tree::default(), Signal::KILL);
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.control.shutdown(Shutdown::Write);
        let has_ended = await_close(&self.control, Timestamp::now() + self.supervisor_time);
        let Some(mut supervisor) = self.supervisor.take() else { return };
        if has_ended {
            let _ = supervisor.wait();
        } else {
            let _ = std::thread::Builder::new().spawn(move || supervisor.wait());
        }
    }
}

/// Tells whether the other end of `socket` closes by `deadline`. An interrupt does not end the wait.
fn await_close(mut socket: &UnixStream, deadline: Timestamp) -> bool {
    loop {
        let left = (deadline - Timestamp::now()).try_into().ok();
        match poll(&mut [PollFd::new(socket, PollFlags::IN)], left.as_ref()) {
            Ok(1..) if matches!(socket.read(&mut [0; 256]), Ok(0) | Err(_)) => return true,
            Ok(1..) | Err(Errno::INTR) => {}
            _ => return false,
        }
    }
}

/// Waits until `socket` is ready, and keeps the process's log pipe from filling meanwhile.
fn wait_for(
    socket: BorrowedFd,
    wanted: PollFlags,
    pipe: &mut Option<PipeReader>,
    clock: &mut Clock,
    log: Log,
) -> Result<(), WaitError> {
    while !wait_once(socket, wanted, pipe, clock.next_wait().ok_or(WaitError::Late)?, log) {}
    Ok(())
}

fn wait_once(
    socket: BorrowedFd,
    wanted: PollFlags,
    pipe: &mut Option<PipeReader>,
    time: Duration,
    log: Log,
) -> bool {
    // The socket comes first: what was printed before an answer is then seen with it.
    let printing = pipe.as_ref().map_or(socket, AsFd::as_fd);
    let mut events = [
        PollFd::from_borrowed_fd(socket, wanted),
        PollFd::from_borrowed_fd(printing, PollFlags::IN),
    ];
    let watched = 1 + usize::from(pipe.is_some());
    let _ = poll(&mut events[..watched], time.try_into().ok().as_ref());
    let [is_ready, has_printed] = events.map(|event| !event.revents().is_empty());
    if has_printed {
        drain(pipe, log);
    }
    is_ready
}

/// Reads one pipeful. Not inlined, so that a quiet turn does not pay for the buffer.
#[inline(never)]
fn drain(pipe: &mut Option<PipeReader>, log: Log) {
    let mut bytes = [0; 64 * 1024];
    match pipe.as_mut().map(|pipe| pipe.read(&mut bytes)) {
        Some(Ok(length @ 1..)) => log(&bytes[..length]),
        _ => *pipe = None,
    }
}
