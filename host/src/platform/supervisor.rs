//! The supervisor: a small process between the host and each bot or compiler.
//!
//! It watches the memory of all that its child starts, and kills them all when its child ends or
//! its socket to the host closes. A socket closes however the host ends, so not even `kill -9`
//! leaves anything behind.
//!
//! Its standard input is that socket, its standard output the child's [`SocketStream`], and its standard
//! error the child's log. Pipes for the child come over the socket.

#![allow(unsafe_code, reason = "the death signal can be set only between fork and exec")]

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::net::{SendFlags, send};
use rustix::process::{self, Pid, Signal, WaitOptions};
use serde::{Deserialize, Serialize};

use super::back_end::{self, BackEnd};
use super::{
    Exit, SocketStream, SpawnError, Termination, Timestamp, descriptors, shortage, system,
};

/// The first argument that makes the host's binary a supervisor.
pub const ROLE: &str = "--supervisor";

/// A bot can touch about 50 MB of new memory between two looks.
const MEMORY_WATCH: Duration = Duration::from_millis(20);
/// The longest that the clock waits for the system to scan a new executable.
const LONGEST_SCAN: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub(super) struct Options {
    pub back_end: String,
    pub socket_stream: SocketStream,
    /// Whether the host has sent the child's standard input and output.
    pub has_streams: bool,
    pub memory_mb: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// From here on, a supervisor that falls silent may have been killed by its child.
    Ready,
    Started {
        pid: i32,
        at: Timestamp,
    },
    Failed(SpawnError),
    Ended(Termination),
}

impl Report {
    /// Its length and then its JSON, in one piece. A host that is gone needs no report.
    fn send(&self) {
        let json = serde_json::to_vec(self).unwrap_or_default();
        let message = [&(json.len() as u16).to_le_bytes()[..], &json].concat();
        let _ = send(io::stdin(), &message, SendFlags::empty());
    }

    /// Reads no further than its end, so that the socket stays readable if another follows.
    pub fn read(mut socket: impl Read) -> io::Result<Self> {
        let mut length = [0; 2];
        socket.read_exact(&mut length)?;
        let mut json = vec![0; u16::from_le_bytes(length).into()];
        socket.read_exact(&mut json)?;
        Ok(serde_json::from_slice(&json)?)
    }
}

/// Runs `OPTIONS PROGRAM ARGUMENT...` to its end.
pub fn main(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let options: Options =
        serde_json::from_slice(arguments.next().unwrap_or_default().as_encoded_bytes())?;
    let mut command = Command::new(arguments.next().unwrap_or_default());
    command.args(arguments);
    let back_end = back_end::named(&options.back_end).ok_or(ErrorKind::InvalidInput)?;
    let ended = supervise(&mut command, &options, back_end);
    back_end.kill_tree();
    match ended {
        Ok(Some(termination)) => Report::Ended(termination).send(),
        Ok(None) => {}
        Err(error) => Report::Failed(error).send(),
    }
    Ok(())
}

/// Gives `None` if the host hangs up first.
fn supervise(
    command: &mut Command,
    options: &Options,
    back_end: &'static dyn BackEnd,
) -> Result<Option<Termination>, SpawnError> {
    // With a session of its own, no bot gets the terminal's Ctrl-C or can open the terminal.
    process::setsid()?;
    back_end.become_supervisor(options.memory_mb.is_some())?;
    Report::Ready.send();
    let child = start(command, options, back_end)?;
    let at = await_scan(child);
    let exit = back_end.watch(child).map(|ended| {
        Report::Started { pid: child.as_raw_pid(), at }.send();
        await_exit(child, &ended, options.memory_mb, back_end)
    });
    let at = Timestamp::now();
    let _ = process::kill_process_group(child, Signal::KILL);
    Ok(exit?.map(|exit| Termination { exit, at }))
}

fn await_exit(
    child: Pid,
    ended: &OwnedFd,
    memory_mb: Option<u64>,
    back_end: &dyn BackEnd,
) -> Option<Exit> {
    let (host, mut next_look) = (io::stdin(), Timestamp::now() + MEMORY_WATCH);
    loop {
        // Before the first wait too: the child may have ended before it was watched.
        if let Some(exit) = reap(child) {
            return Some(exit);
        }
        if Timestamp::now() >= next_look {
            if let Some(limit) = memory_mb
                && back_end.tree(process::getpid()).holds(limit.saturating_mul(1 << 20))
            {
                return Some(Exit::Memory(limit));
            }
            next_look = Timestamp::now() + MEMORY_WATCH;
        }
        let mut events = [PollFd::new(ended, PollFlags::IN), PollFd::new(&host, PollFlags::IN)];
        let _ = poll(&mut events, (next_look - Timestamp::now()).try_into().ok().as_ref());
        let [has_news, has_hung_up] = events.map(|event| !event.revents().is_empty());
        if has_hung_up {
            return reap(child);
        }
        if has_news {
            let _ = rustix::io::read(ended, &mut [0; 64]);
        }
    }
}

fn start(
    command: &mut Command,
    options: &Options,
    back_end: &'static dyn BackEnd,
) -> Result<Pid, SpawnError> {
    let socket = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    match options.socket_stream {
        SocketStream::None => command.stdin(Stdio::null()),
        SocketStream::Input => command.stdin(socket),
        SocketStream::Output => command.stdin(Stdio::null()).stdout(socket),
    };
    if options.has_streams {
        // `command` keeps them open, so that the host hears of an end from the report alone.
        let [input, output] = descriptors::receive(io::stdin())?;
        command.stdin(input).stdout(output);
    }
    command.process_group(0);
    // SAFETY: a back end neither allocates nor locks there.
    unsafe {
        command.pre_exec(|| back_end.before_exec());
    }
    // A program just copied can still be open in a child that another host thread is spawning.
    for _ in 0..500 {
        match command.spawn() {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(2));
            }
            Err(error) if !shortage::is_shortage(&error) => {
                return Err(SpawnError::Program(error.to_string()));
            }
            child => return Ok(Pid::from_child(&child?)),
        }
    }
    Err(Errno::TXTBSY.into())
}

/// Gives the time at which `child` began to run.
fn await_scan(child: Pid) -> Timestamp {
    let latest = Timestamp::now() + LONGEST_SCAN;
    while system::is_being_scanned(child) && Timestamp::now() < latest {
        std::thread::sleep(Duration::from_millis(1));
    }
    Timestamp::now()
}

/// Collects all who have ended, and tells how `child` did if it is among them.
fn reap(child: Pid) -> Option<Exit> {
    while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
        if pid == child {
            let signal = || Exit::Signal(status.terminating_signal().unwrap_or_default());
            return Some(status.exit_status().map_or_else(signal, Exit::Status));
        }
    }
    None
}
