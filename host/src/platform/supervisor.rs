//! The supervisor: a small process between the host and each bot or compiler.
//!
//! It adopts every descendant that loses its parent, watches their memory, and kills them all when
//! its child ends or its socket to the host closes. A socket closes however the host ends, so not
//! even `kill -9` leaves anything behind.
//!
//! Its standard input is that socket, its standard output the child's [`SocketStream`], and its standard
//! error the child's log. Pipes for the child come over the socket.

#![allow(unsafe_code, reason = "the death signal can be set only between fork and exec")]

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::{SendFlags, send};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitOptions};
use serde::{Deserialize, Serialize};

use super::tree::Tree;
use super::{Exit, SocketStream, SpawnError, Termination, Timestamp, descriptors, shortage};

/// The first argument that makes the host's binary a supervisor.
pub const ROLE: &str = "--supervisor";

/// A bot can touch about 50 MB of new memory between two looks.
const MEMORY_WATCH: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

#[derive(Serialize, Deserialize)]
pub(super) struct Options {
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

/// Runs `ORDERS PROGRAM ARGUMENT...` to its end.
pub fn main(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let options: Options =
        serde_json::from_slice(arguments.next().unwrap_or_default().as_encoded_bytes())?;
    let mut command = Command::new(arguments.next().unwrap_or_default());
    command.args(arguments);
    let report = supervise(&mut command, &options).unwrap_or_else(Report::Failed);
    kill_descendants();
    send_report(&report);
    Ok(())
}

fn send_report(report: &Report) {
    // A host that is gone needs no report.
    let _ = send(io::stdin(), &serde_json::to_vec(report).unwrap_or_default(), SendFlags::NOSIGNAL);
}

fn supervise(command: &mut Command, options: &Options) -> Result<Report, SpawnError> {
    // With a session of its own, no bot gets the terminal's Ctrl-C or can open the terminal.
    process::setsid()?;
    process::set_child_subreaper(Some(process::getpid()))?;
    if options.memory_mb.is_some() {
        // Inherited: if memory runs out between two looks, the kernel takes a bot first.
        let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    }
    check_kernel()?;
    send_report(&Report::Ready);
    let (child, at) = start(command, options)?;
    let ended = process::pidfd_open(child, PidfdFlags::empty())?;
    send_report(&Report::Started { pid: child.as_raw_pid(), at });

    let exit = loop {
        let host = io::stdin();
        let mut events = [PollFd::new(&ended, PollFlags::IN), PollFd::new(&host, PollFlags::IN)];
        let _ = poll(&mut events, Some(&MEMORY_WATCH));
        if let Some(exit) = reap(child) {
            break exit;
        }
        if !events[1].revents().is_empty() {
            break Exit::Signal(Signal::KILL.as_raw());
        }
        if let Some(limit) = options.memory_mb
            && Tree::below(process::getpid()).holds(limit.saturating_mul(1 << 20))
        {
            break Exit::Memory(limit);
        }
    };
    let at = Timestamp::now();
    let _ = process::kill_process_group(child, Signal::KILL);
    Ok(Report::Ended(Termination { exit, at }))
}

/// Without these, limits would be off and nobody would know.
fn check_kernel() -> Result<(), SpawnError> {
    let lacks = |what: &str| Err(SpawnError::Host(format!("this system lacks {what}")));
    if !Tree::is_visible() {
        return lacks(
            "/proc/PID/task/TID/children, which needs a kernel with CONFIG_PROC_CHILDREN",
        );
    }
    match process::pidfd_open(process::getpid(), PidfdFlags::empty()) {
        Err(Errno::NOSYS | Errno::PERM) => {
            lacks("pidfd_open, which needs Linux 5.3 or later and a sandbox that allows it")
        }
        opened => Ok(opened.map(drop)?),
    }
}

fn start(command: &mut Command, options: &Options) -> Result<(Pid, Timestamp), SpawnError> {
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
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe {
        command.pre_exec(|| Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?));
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
            child => return Ok((Pid::from_child(&child?), Timestamp::now())),
        }
    }
    Err(Errno::TXTBSY.into())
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

fn kill_descendants() {
    // Each death hands its orphans to the supervisor, so this ends only when there is nobody left.
    while let Ok(ended) = process::wait(WaitOptions::NOHANG) {
        if ended.is_none() {
            Tree::below(process::getpid()).signal(Signal::KILL);
            std::thread::sleep(Duration::from_micros(100));
        }
    }
}
