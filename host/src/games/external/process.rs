//! The process of an external referee, and its lines.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use crate::base::limits::{REFEREE_LINE, RULES_MEMORY_MB, RULES_TIME};
use crate::base::{Error, Result, text};
use crate::games::rules::{PrintedLines, Source, with_last_lines};
use crate::platform::{Clock, Exit, Launch, Output, PipedProcess, SpawnError, scratch};
use crate::worker::describe_exit;

/// For its first reply, before which it may load large libraries.
const START_TIME: Duration = Duration::from_secs(30);

/// What all processes of one referee share.
pub struct Command {
    pub source: Source,
    pub arguments: Vec<String>,
    pub shown: PrintedLines,
    /// Whether a reply may take any time, for a debugger's sake.
    pub is_untimed: bool,
}

pub struct RefereeProcess {
    /// Before the folder, so that it is dropped first.
    process: PipedProcess,
    _folder: Arc<scratch::Folder>,
    command: Arc<Command>,
    clock: Clock,
    /// For the reply that is awaited.
    time: Duration,
    has_replied: bool,
    printed: Vec<u8>,
    /// How much of that has been handed out as lines.
    taken: usize,
    /// Its standard error since the last reply.
    log: Output,
}

impl RefereeProcess {
    pub fn spawn(command: &Arc<Command>, folder: Arc<scratch::Folder>) -> Result<Self, SpawnError> {
        let process = PipedProcess::spawn(&Launch {
            folder: Some(folder.path()),
            memory_mb: Some(RULES_MEMORY_MB),
            ..Launch::new(&command.arguments)
        })?;
        Ok(Self {
            clock: process.clock(None),
            process,
            _folder: folder,
            command: Arc::clone(command),
            time: START_TIME,
            has_replied: false,
            printed: Vec::new(),
            taken: 0,
            log: Output::default(),
        })
    }

    /// Sends `message`, and starts the clock for the whole reply.
    pub fn send(&mut self, message: &str) {
        self.time = if self.has_replied { RULES_TIME } else { START_TIME };
        self.clock.restart((!self.command.is_untimed).then_some(self.time));
        self.process.send(message.as_bytes());
    }

    /// The next line, without its line break. An error says why there is none.
    pub fn read_line(&mut self) -> Result<String, String> {
        let mut searched = self.taken;
        loop {
            if let Some(length) = self.printed[searched..].iter().position(|&byte| byte == b'\n') {
                let line = String::from_utf8_lossy(&self.printed[self.taken..searched + length]);
                self.taken = searched + length + 1;
                return Ok(line.into_owned());
            }
            self.printed.drain(..std::mem::take(&mut self.taken));
            searched = self.printed.len();
            if searched > REFEREE_LINE.0 {
                return Err(format!("it printed more than {REFEREE_LINE} without a line break"));
            } else if let Some(ended) = self.process.termination() {
                let exit = describe_exit(ended.exit, &self.log.text());
                return Err(format!("it {exit}{}", self.unfinished_line()));
            }
            let Some(time) = self.clock.next_wait() else {
                let waited = text::duration(self.time);
                return Err(format!("it gave no reply in {waited}{}", self.unfinished_line()));
            };
            self.process.transfer(time, &mut self.printed, &mut |bytes| self.log.push(bytes));
        }
    }

    /// How it ended, if it has.
    pub fn exit(&self) -> Option<Exit> {
        self.process.termination().map(|ended| ended.exit)
    }

    /// What has arrived beyond the lines that were read.
    pub fn unread(&self) -> String {
        let unread = &self.printed[self.taken..];
        String::from_utf8_lossy(&unread[..unread.len().min(1000)]).trim().to_owned()
    }

    fn unfinished_line(&self) -> String {
        match self.unread().as_str() {
            "" => String::new(),
            line => format!(", after {:?} with no line break", text::clip(line, 200)),
        }
    }

    /// The reply is whole and sound.
    pub fn end_reply(&mut self) {
        self.has_replied = true;
        self.command.shown.show(&std::mem::take(&mut self.log));
    }

    /// The error for `cause`, with the end of the referee's log.
    pub fn failure(&self, cause: impl Display) -> Error {
        with_last_lines(self.command.source.failure(cause), &self.log)
    }
}
