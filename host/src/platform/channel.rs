//! The pipes between the host and a worker, which cost less per message than a socket.
//!
//! One carries requests and one replies. A third carries *quiet* replies, which do not wake the
//! host: it finds them with the next reply, or when its wait ends. So a worker can put an answer
//! on record and go on to save its state, all in one round trip.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;

use rustix::buffer::spare_capacity;
use rustix::event::PollFlags;
use rustix::io::{Errno, ioctl_fionbio};

use super::process::Log;
use super::{Clock, Launch, Process, SocketStream, SpawnError, WaitError, descriptors};

/// What POSIX promises that a pipe takes whole, with nobody reading.
const LONGEST_QUIET_REPLY: usize = 512;

/// The host's end.
pub struct Channel {
    requests: PipeWriter,
    replies: PipeReader,
    quiet_replies: PipeReader,
}

impl Channel {
    /// Starts a process that will [`connect`](WorkerChannel::connect).
    pub fn spawn(launch: Launch) -> Result<(Process, Self), SpawnError> {
        let ((its_requests, requests), (replies, its_replies)) =
            (descriptors::pipe()?, descriptors::pipe()?);
        let (quiet_replies, its_quiet_replies) = descriptors::pipe()?;
        ioctl_fionbio(&requests, true)?;
        ioctl_fionbio(&quiet_replies, true)?;
        let process = Process::spawn(&Launch { socket_stream: SocketStream::Input, ..launch })?;
        let its = [its_requests.as_fd(), its_replies.as_fd(), its_quiet_replies.as_fd()];
        descriptors::send(process.socket(), &its)?;
        Ok((process, Self { requests, replies, quiet_replies }))
    }

    /// Writes all of `bytes`.
    pub fn send(
        &self,
        process: &mut Process,
        mut bytes: &[u8],
        clock: &mut Clock,
        log: Log,
    ) -> Result<(), WaitError> {
        process.resume();
        while !bytes.is_empty() {
            match rustix::io::write(&self.requests, bytes) {
                Ok(sent) => bytes = &bytes[sent..],
                Err(Errno::AGAIN | Errno::INTR) => {
                    let time = clock.next_wait().ok_or(WaitError::Late)?;
                    process.wait_once(self.requests.as_fd(), PollFlags::OUT, time, log);
                }
                Err(_) => return Err(WaitError::Closed),
            }
        }
        Ok(())
    }

    /// Adds to `buffer` what arrives in one wait, which may be nothing. If a quiet reply is
    /// `expected`, it comes first.
    pub fn receive(
        &self,
        process: &mut Process,
        buffer: &mut Vec<u8>,
        expected: bool,
        clock: &mut Clock,
        log: Log,
    ) -> Result<(), WaitError> {
        let time = clock.next_wait().ok_or(WaitError::Late)?;
        let is_ready = process.wait_once(self.replies.as_fd(), PollFlags::IN, time, log);
        buffer.reserve(4096);
        if expected {
            let _ = rustix::io::read(&self.quiet_replies, spare_capacity(buffer));
        }
        if !is_ready {
            return Ok(());
        }
        match rustix::io::read(&self.replies, spare_capacity(buffer)) {
            Ok(1..) | Err(Errno::INTR) => Ok(()),
            _ => Err(WaitError::Closed),
        }
    }
}

/// The worker's end.
pub struct WorkerChannel {
    requests: File,
    replies: File,
    quiet_replies: File,
}

impl WorkerChannel {
    /// Takes the pipes from the socket on standard input, which then reads as empty.
    pub fn connect() -> io::Result<Self> {
        let [requests, replies, quiet_replies] = descriptors::receive(io::stdin())?.map(File::from);
        rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
        Ok(Self { requests, replies, quiet_replies })
    }

    /// Waits for more of a request. It gives no bytes once the host has hung up.
    pub fn receive(&mut self, chunk: &mut [u8]) -> io::Result<usize> {
        self.requests.read(chunk)
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.replies.write_all(bytes)
    }

    /// Sends the first of two replies, without waking the host if it is short.
    pub fn send_quietly(&mut self, bytes: &[u8]) -> io::Result<()> {
        match bytes.len() {
            ..=LONGEST_QUIET_REPLY => self.quiet_replies.write_all(bytes),
            _ => self.send(bytes),
        }
    }
}
