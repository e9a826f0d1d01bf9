//! The host's side of a process that runs under a supervisor.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io::{self, PipeReader, Read};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType};
use rustix::process::{Pid, Signal, kill_process_group};
use serde::{Deserialize, Serialize};

use super::supervisor::{self, Options, Report};
use super::tree::Tree;
use super::{Timestamp, shortage};
use crate::base::interrupt;

/// The host's own binary, also after the file has been rebuilt or deleted.
const OWN_BINARY: &str = "/proc/self/exe";
/// Variables of ours may hold the user's secrets, and no child gets them.
const PRIVATE_VARIABLES: &[u8] = b"TURNCOAT_";
/// How long a supervisor may take to start or to clear up, before the host goes on without it.
const SUPERVISOR_TIME: Duration = Duration::from_secs(10);

/// Which standard stream of the process, if any, is a socket to the host. The log gets the rest.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Wire {
    None,
    Input,
    Output,
}

pub struct Launch<'a> {
    pub arguments: Vec<OsString>,
    pub folder: Option<&'a Path>,
    pub variables: &'a [(&'a str, &'a OsStr)],
    pub memory_mb: Option<u64>,
    pub wire: Wire,
}

impl Launch<'_> {
    pub fn new<S: Into<OsString>>(arguments: impl IntoIterator<Item = S>) -> Self {
        let arguments = arguments.into_iter().map(Into::into).collect();
        Self { arguments, folder: None, variables: &[], memory_mb: None, wire: Wire::None }
    }

    /// The host's own binary with these arguments.
    pub fn own_binary(arguments: impl IntoIterator<Item = OsString>) -> Self {
        Self::new([OWN_BINARY.into()].into_iter().chain(arguments))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    /// Killed for holding more than this many megabytes.
    Memory(u64),
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Status(status) => write!(f, "exited with status {status}"),
            Self::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some("SIGSEGV") => f.write_str("was killed by SIGSEGV (segmentation fault)"),
                Some(name) => write!(f, "was killed by {name}"),
                None => write!(f, "was killed by signal {number}"),
            },
            Self::Memory(limit) => write!(f, "used more than {limit} MB of memory (`memory_mb`)"),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Termination {
    pub exit: Exit,
    pub at: Timestamp,
}

/// Why a process did not start.
#[derive(Debug, Serialize, Deserialize)]
pub enum Unstarted {
    /// No program could have: the system lacks something.
    Host(String),
    /// This one is missing or cannot be run, or it killed its supervisor at once.
    Program(String),
}

impl From<io::Error> for Unstarted {
    fn from(error: io::Error) -> Self {
        Self::Host(shortage::describe(&error))
    }
}

impl From<Errno> for Unstarted {
    fn from(errno: Errno) -> Self {
        io::Error::from(errno).into()
    }
}

impl fmt::Display for Unstarted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Host(cause) | Self::Program(cause)) = self;
        f.write_str(cause)
    }
}

/// Why a wait gave nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stalled {
    /// The deadline passed, or the user interrupted.
    Late,
    /// The other side has closed.
    Closed,
}

/// Takes what the process prints while the host waits for it.
type Log<'a> = &'a mut dyn FnMut(&[u8]);

/// A running process. Dropping it kills it and everything that it started.
pub struct Process {
    supervisor: Option<Child>,
    control: OwnedFd,
    wire: UnixStream,
    log: Option<PipeReader>,
    /// `None` once the process is known to have ended, since its number may be reused.
    pid: Option<Pid>,
    started: Timestamp,
    paused: Option<Tree>,
    patience: Duration,
}

impl Process {
    pub fn spawn(launch: &Launch) -> Result<Self, Unstarted> {
        let (control, supervisors_control) = net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        let (wire, supervisors_wire) = UnixStream::pair()?;
        let (log, supervisors_log) = io::pipe()?;
        let options =
            serde_json::to_string(&Options { wire: launch.wire, memory_mb: launch.memory_mb })
                .map_err(io::Error::from)?;
        let mut command = Command::new(OWN_BINARY);
        command.arg0("turncoat").args([supervisor::ROLE, &options]).args(&launch.arguments);
        command
            .stdin(supervisors_control)
            .stdout(OwnedFd::from(supervisors_wire))
            .stderr(supervisors_log);
        command.envs(launch.variables.iter().copied());
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(PRIVATE_VARIABLES) {
                command.env_remove(name);
            }
        }
        if let Some(folder) = launch.folder {
            command.current_dir(folder);
        }
        let supervisor = Some(command.spawn().map_err(|error| match launch.folder {
            Some(folder) if !shortage::is_shortage(&error) && !folder.join(".").is_dir() => {
                Unstarted::Program(format!("{}: {error}", folder.display()))
            }
            _ => error.into(),
        })?);
        drop(command);

        let (started, patience) = (Timestamp::now(), SUPERVISOR_TIME);
        let mut process = Self {
            supervisor,
            control,
            wire,
            log: None,
            pid: None,
            started,
            paused: None,
            patience,
        };
        match process.report(started + patience, &mut |_| {}) {
            Ok(Report::Ready) => {}
            Ok(Report::Failed(unstarted)) => return Err(unstarted),
            _ => return Err(Unstarted::Host("the host's own binary did not come up".into())),
        }
        match process.report(Timestamp::now() + patience, &mut |_| {}) {
            Ok(Report::Started { pid, at }) => {
                (process.pid, process.started, process.log) = (Pid::from_raw(pid), at, Some(log));
                Ok(process)
            }
            Ok(Report::Failed(unstarted)) => Err(unstarted),
            _ => Err(Unstarted::Program("it was stopped as it started".into())),
        }
    }

    pub fn id(&self) -> Option<i32> {
        self.pid.map(Pid::as_raw_pid)
    }

    pub fn started(&self) -> Timestamp {
        self.started
    }

    /// Waits for the process to end. All that it started is dead by then too.
    pub fn wait(&mut self, deadline: Timestamp, log: Log) -> Option<Termination> {
        let ended = match self.report(deadline, log) {
            Err(Stalled::Late) => return None,
            Ok(Report::Ended(ended)) => ended,
            // The supervisor itself was killed, which kills its child.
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

    fn report(&mut self, deadline: Timestamp, log: Log) -> Result<Report, Stalled> {
        wait_for(self.control.as_fd(), PollFlags::IN, &mut self.log, deadline, log)?;
        let mut bytes = [0; 1024];
        let (length, _) =
            net::recv(&self.control, &mut bytes, RecvFlags::DONTWAIT).or(Err(Stalled::Closed))?;
        serde_json::from_slice(&bytes[..length]).or(Err(Stalled::Closed))
    }

    /// Writes all of `bytes` to the wire.
    pub fn send(&mut self, mut bytes: &[u8], deadline: Timestamp, log: Log) -> Result<(), Stalled> {
        if let Some(tree) = self.paused.take() {
            self.signal(&tree, Signal::CONT);
        }
        while !bytes.is_empty() {
            match net::send(&self.wire, bytes, SendFlags::DONTWAIT | SendFlags::NOSIGNAL) {
                Ok(sent) => bytes = &bytes[sent..],
                Err(Errno::AGAIN | Errno::INTR) => {
                    wait_for(self.wire.as_fd(), PollFlags::OUT, &mut self.log, deadline, log)?;
                }
                Err(_) => return Err(Stalled::Closed),
            }
        }
        Ok(())
    }

    /// Adds to `buffer` what next arrives on the wire.
    pub fn receive(
        &mut self,
        buffer: &mut Vec<u8>,
        deadline: Timestamp,
        log: Log,
    ) -> Result<(), Stalled> {
        wait_for(self.wire.as_fd(), PollFlags::IN, &mut self.log, deadline, log)?;
        buffer.reserve(4096);
        match net::recv(&self.wire, rustix::buffer::spare_capacity(buffer), RecvFlags::DONTWAIT) {
            Ok((1.., _)) | Err(Errno::AGAIN | Errno::INTR) => Ok(()),
            _ => Err(Stalled::Closed),
        }
    }

    fn tree(&self) -> Tree {
        self.supervisor
            .as_ref()
            .map(|supervisor| Tree::below(Pid::from_child(supervisor)))
            .unwrap_or_default()
    }

    /// Whether the process has one thread and no children, and holds less than `bytes`.
    pub fn is_plain(&self, bytes: u64) -> bool {
        let tree = self.tree();
        tree.threads == 1 && !tree.holds(bytes)
    }

    /// If the process has other threads or children, stops them all until the next `send`.
    pub fn pause_if_threaded(&mut self) -> bool {
        let tree = self.tree();
        if tree.threads > 1 {
            self.signal(&tree, Signal::STOP);
            self.paused = Some(tree);
        }
        self.paused.is_some()
    }

    fn signal(&self, tree: &Tree, signal: Signal) {
        if let Some(group) = self.pid {
            let _ = kill_process_group(group, signal);
        }
        tree.signal(signal);
    }

    /// Lets the drop return at once, with the supervisor still clearing up.
    pub fn hurry(&mut self) {
        self.patience = Duration::ZERO;
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(&Tree::default(), Signal::KILL);
        let _ = self.wire.shutdown(Shutdown::Both);
        let _ = net::shutdown(&self.control, net::Shutdown::Write);
        // With no events asked for, the poll ends when the supervisor's end of the socket closes.
        let mut gone = [PollFd::new(&self.control, PollFlags::empty())];
        let patience = self.patience.try_into().ok();
        while poll(&mut gone, patience.as_ref()) == Err(Errno::INTR) {}
        let Some(mut supervisor) = self.supervisor.take() else { return };
        if gone[0].revents().is_empty() {
            let _ = std::thread::Builder::new().spawn(move || supervisor.wait());
        } else {
            let _ = supervisor.wait();
        }
    }
}

/// Waits until `socket` is ready, and keeps the process's log pipe from filling meanwhile.
fn wait_for(
    socket: BorrowedFd,
    wanted: PollFlags,
    pipe: &mut Option<PipeReader>,
    deadline: Timestamp,
    log: Log,
) -> Result<(), Stalled> {
    loop {
        let left = deadline - Timestamp::now();
        // The socket comes first: what was printed before an answer is then seen with it.
        let printing = pipe.as_ref().map_or(socket, AsFd::as_fd);
        let mut events = [
            PollFd::from_borrowed_fd(socket, wanted),
            PollFd::from_borrowed_fd(printing, PollFlags::IN),
        ];
        let watched = 1 + usize::from(pipe.is_some());
        let _ = poll(
            &mut events[..watched],
            left.min(interrupt::POLL_INTERVAL).try_into().ok().as_ref(),
        );
        let [ready, printed] = events.map(|event| !event.revents().is_empty());
        if printed {
            drain(pipe, log);
        }
        if ready {
            return Ok(());
        }
        if left.is_zero() || interrupt::is_raised() {
            return Err(Stalled::Late);
        }
    }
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
