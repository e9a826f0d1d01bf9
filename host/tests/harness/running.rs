//! A process whose output a test follows line by line.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::{Finished, PATIENCE};

pub struct Running {
    child: Child,
    /// Each line, with whether it is standard output's.
    lines: Receiver<(bool, String)>,
    /// Standard error and standard output so far, and how much of each has been waited past.
    streams: [(String, usize); 2],
}

fn forward(stream: impl Read + Send + 'static, is_stdout: bool, sender: Sender<(bool, String)>) {
    std::thread::spawn(move || {
        for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
            let _ = sender.send((is_stdout, String::from_utf8_lossy(&line).into_owned()));
        }
    });
}

impl Running {
    pub fn new(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        forward(child.stdout.take().unwrap(), true, sender.clone());
        forward(child.stderr.take().unwrap(), false, sender);
        Self { child, lines, streams: Default::default() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Takes in one line; false once the output has ended.
    #[track_caller]
    fn receive(&mut self) -> bool {
        match self.lines.recv_timeout(PATIENCE) {
            Ok((is_stdout, line)) => self.streams[usize::from(is_stdout)].0 += &(line + "\n"),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => {
                panic!("it hangs after:\n{}{}", self.streams[1].0, self.streams[0].0)
            }
        }
        true
    }

    #[track_caller]
    fn next_line(&mut self, stream: usize, phrase: &str) -> String {
        loop {
            let (text, passed) = &mut self.streams[stream];
            while let Some(line) = text[*passed..].split_inclusive('\n').next() {
                *passed += line.len();
                if line.contains(phrase) {
                    return line.trim_end().to_owned();
                }
            }
            assert!(
                self.receive(),
                "it ended without {phrase:?}:\n{}{}",
                self.streams[1].0,
                self.streams[0].0
            );
        }
    }

    /// The next line of standard error that has `phrase`.
    #[track_caller]
    pub fn says(&mut self, phrase: &str) -> String {
        self.next_line(0, phrase)
    }

    /// The next line of standard output that has `phrase`.
    #[track_caller]
    pub fn prints(&mut self, phrase: &str) -> String {
        self.next_line(1, phrase)
    }

    #[track_caller]
    pub fn record(&mut self) -> Value {
        serde_json::from_str(&self.prints("{")).unwrap()
    }

    /// A number from the process's `/proc` status, such as `VmHWM`.
    pub fn status(&self, field: &str) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    pub fn signal(self, signal: Signal) -> Finished {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.finish()
    }

    pub fn interrupt(self) -> Finished {
        self.signal(Signal::INT)
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        while self.receive() {}
        let [(stderr, _), (stdout, _)] = std::mem::take(&mut self.streams);
        Finished { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
