//! Runs `turncoat` in a pseudo-terminal, and emulates the screen.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{Action, LocalModes, Winsize, tcflow, tcgetattr, tcsetwinsize};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const HOME: &str = "\x1b[H";
pub const END: &str = "\x1b[F";

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

const FLAGS: OpenptFlags = OpenptFlags::RDWR.union(OpenptFlags::NOCTTY).union(OpenptFlags::CLOEXEC);

/// A process that does not outlive its test.
pub struct Process(pub Child);

impl Process {
    /// Waits for the exit status.
    pub fn status(&mut self) -> Option<i32> {
        let process = rustix::process::pidfd_open(
            Pid::from_child(&self.0),
            rustix::process::PidfdFlags::empty(),
        )
        .unwrap();
        assert!(is_readable(&process, PATIENCE), "the process goes on");
        self.0.wait().unwrap().code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn is_readable(file: &impl std::os::fd::AsFd, patience: Duration) -> bool {
    let patience = Timespec::try_from(patience).unwrap();
    rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&patience)))
        .unwrap()
        > 0
}

pub struct Terminal {
    pub process: Process,
    master: File,
    emulator: vt100::Parser,
    /// All that the process has written.
    pub bytes: Vec<u8>,
}

impl Terminal {
    /// Runs `command` in a window of 100 by 30.
    pub fn open(mut command: Command) -> Self {
        let master = pty::openpt(FLAGS).unwrap();
        pty::unlockpt(&master).unwrap();
        tcsetwinsize(&master, Winsize { ws_col: 100, ws_row: 30, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        let slave = || pty::ioctl_tiocgptpeer(&master, FLAGS).unwrap();
        let process =
            Process(command.stdin(slave()).stdout(slave()).stderr(slave()).spawn().unwrap());
        Self {
            process,
            master: master.into(),
            emulator: vt100::Parser::new(30.try_into().unwrap(), 100.try_into().unwrap(), 0),
            bytes: Vec::new(),
        }
    }

    /// Waits until the frame is begun anew. The emulator keeps its size, so that drawing outside the
    /// window shows.
    pub fn resize(&mut self, columns: u16, rows: u16) {
        tcsetwinsize(
            &self.master,
            Winsize { ws_col: columns, ws_row: rows, ws_xpixel: 0, ws_ypixel: 0 },
        )
        .unwrap();
        let (since, seen) = (Instant::now(), self.bytes.len());
        while !self.bytes[seen..].windows(4).any(|bytes| bytes == b"\x1b[2J") {
            assert!(self.read(since), "the process ended at:\n{}", self.text());
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.master.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Stops or resumes output, as a terminal's flow control does.
    pub fn set_flowing(&mut self, flowing: bool) {
        let slave = pty::ioctl_tiocgptpeer(&self.master, FLAGS).unwrap();
        tcflow(slave, if flowing { Action::OOn } else { Action::OOff }).unwrap();
    }

    pub fn signal(&mut self, signal: Signal) {
        kill_process(Pid::from_child(&self.process.0), signal).unwrap();
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.emulator.screen()
    }

    pub fn text(&self) -> String {
        self.screen().rows(0, 100).collect::<Vec<_>>().join("\n")
    }

    /// Takes in more output, and tells whether the terminal is still in use.
    fn read(&mut self, since: Instant) -> bool {
        let left = PATIENCE.saturating_sub(since.elapsed());
        assert!(
            !left.is_zero() && is_readable(&self.master, left),
            "waited in vain at:\n{}",
            self.text()
        );
        let mut bytes = [0; 65536];
        let count = self.master.read(&mut bytes).unwrap_or(0);
        self.emulator.process(&bytes[..count]);
        self.bytes.extend(&bytes[..count]);
        count > 0
    }

    /// Waits for a screen that `fits`, and is not half drawn: a frame ends by resetting the style.
    pub fn until(&mut self, fits: impl Fn(&str) -> bool) -> &mut Self {
        let since = Instant::now();
        while !(fits(&self.text())
            && (self.bytes.ends_with(b"\x1b[0m") || !self.screen().alternate_screen()))
        {
            assert!(self.read(since), "the process ended at:\n{}", self.text());
        }
        self
    }

    pub fn see(&mut self, wanted: &str) -> &mut Self {
        self.until(|text| text.contains(wanted))
    }

    /// The background of the first character of `text` on the screen.
    pub fn ground(&self, text: &str) -> vt100::Color {
        let rows = (0..).zip(self.screen().rows(0, 100));
        let mut places = rows
            .filter_map(|(row, line)| Some((row, line[..line.find(text)?].chars().count() as u16)));
        let (row, column) =
            places.next().unwrap_or_else(|| panic!("no {text} in:\n{}", self.text()));
        self.screen().cell(row, column).unwrap().bgcolor()
    }

    pub fn has_written(&self, bytes: &str) -> bool {
        String::from_utf8_lossy(&self.bytes).contains(bytes)
    }

    /// Waits for the exit status, and checks that the terminal is as it was found.
    pub fn finish(&mut self) -> Option<i32> {
        let since = Instant::now();
        while self.read(since) {}
        let modes = tcgetattr(&self.master).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG));
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor());
        self.process.status()
    }

    /// Closes the window.
    pub fn hang_up(self) -> Process {
        self.process
    }
}
