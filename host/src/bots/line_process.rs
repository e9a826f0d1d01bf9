//! One run of a program that answers each turn's input with a line, and the clock of its turns.

use std::time::Duration;

use crate::base::limits::{PROGRAM_LINE, UNREAD_INPUT};
use crate::base::{interrupt, text};
use crate::contracts::{Budget, Deadline, EventKind, Fault};
use crate::platform::{Exit, Output, PipedProcess, Termination, Timestamp};
use crate::worker::describe_exit;

/// The time between two looks at something that no event tells of.
const LOOK_INTERVAL: Duration = Duration::from_micros(500);
/// What a program has, off the clock, to get from its answer back to its input: once before it is
/// paused, and once after.
const RETURN_TIME: Duration = Duration::from_millis(5);
/// The longest that input is held back from a program that is still busy with its last turn.
const LONGEST_HOLD: Duration = Duration::from_millis(250);
/// What a program has to exit, once its input has closed.
const EXIT_TIME: Duration = Duration::from_millis(250);

pub struct LineProcess {
    process: PipedProcess,
    setup: Budget,
    how_to_flush: &'static str,
    state: State,
    /// False once it has shown that it looks for input without waiting, or not at all.
    waits_visibly: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Starting,
    /// Paused while waiting for input.
    Idle,
    /// Paused before it had come back to its input.
    Busy,
}

pub struct Reply {
    /// Without the blanks around it.
    pub line: Result<String, Fault>,
    pub thought: Duration,
    /// What it printed on standard output beside the answer.
    pub extra: String,
}

impl LineProcess {
    pub fn new(process: PipedProcess, setup: Option<Duration>, how_to_flush: &'static str) -> Self {
        let setup = Budget::exactly(setup);
        Self { process, setup, how_to_flush, state: State::Starting, waits_visibly: true }
    }

    /// Plays one turn, and leaves the program paused. After a fault it is of no more use.
    pub fn ask(&mut self, input: &str, budget: Budget, log: &mut Output) -> Reply {
        let (mut printed, mut extra) = (Vec::new(), Output::default());
        let started = match self.state {
            State::Starting => self.start(input, &mut printed, log),
            _ => self.wake(input, budget, &mut extra, log),
        };
        let (line, thought) = match started.map(|at| budget.start(at)) {
            Ok(deadline) => (self.read_line(deadline, &mut printed, log), deadline.elapsed(None)),
            Err(fault) => (Err(fault), Duration::ZERO),
        };
        if line.is_ok() {
            extra.push(&printed);
            let is_idle = self.await_idle(RETURN_TIME, &mut extra, log);
            self.state = if is_idle { State::Idle } else { State::Busy };
            self.process.pause();
        }
        Reply { line, thought, extra: extra.text() }
    }

    pub fn finish(self) {
        self.process.finish(EXIT_TIME);
    }

    /// Gives the time at which start-up ended: it first read, printed a line, or exited.
    fn start(
        &mut self,
        input: &str,
        printed: &mut Vec<u8>,
        log: &mut Output,
    ) -> Result<Timestamp, Fault> {
        let deadline = self.setup.start(self.process.started());
        self.process.send(input.as_bytes());
        loop {
            let (now, seen) = (Timestamp::now(), printed.len());
            self.process.transfer(now + LOOK_INTERVAL, printed, &mut |bytes| log.push(bytes));
            let has_answered = printed[seen..].contains(&b'\n') && !is_blank(printed);
            if self.process.bytes_read() > 0
                || has_answered
                || printed.len() > PROGRAM_LINE.0
                || self.process.termination().is_some()
            {
                return Ok(Timestamp::now());
            }
            if now > deadline.cutoff || interrupt::is_raised() {
                let waited = text::duration(self.setup.time.unwrap_or(deadline.elapsed(None)));
                let text = format!("while starting: it read no input in {waited} (`setup_ms`)");
                return Err(Fault::new(EventKind::Timeout, text));
            }
        }
    }

    /// Sends `input` once nothing more is to come of the last turn, and gives the time from which
    /// this one counts.
    fn wake(
        &mut self,
        input: &str,
        budget: Budget,
        extra: &mut Output,
        log: &mut Output,
    ) -> Result<Timestamp, Fault> {
        if self.process.bytes_unread() > UNREAD_INPUT.0 as u64 {
            let text = format!("it answers, but has left more than {UNREAD_INPUT} of input unread");
            return Err(Fault::new(EventKind::Illegal, text));
        }
        self.collect_extra(Timestamp::now(), extra, log);
        self.process.resume();
        let mut latest = Timestamp::NEVER;
        if self.state == State::Busy && self.waits_visibly {
            let (woken, hold) = (Timestamp::now(), budget.time.map_or(LONGEST_HOLD, |it| it / 4));
            self.waits_visibly = self.await_idle(hold.min(LONGEST_HOLD), extra, log);
            // Only a program that has come to wait is known to have needed the time.
            if self.waits_visibly {
                latest = woken + RETURN_TIME;
            }
        }
        self.process.send(input.as_bytes());
        Ok(Timestamp::now().min(latest))
    }

    /// Tells whether it came to wait for input, or ended, within `time`.
    fn await_idle(&mut self, time: Duration, extra: &mut Output, log: &mut Output) -> bool {
        let (deadline, mut interval) = (Timestamp::now() + time, LOOK_INTERVAL / 8);
        while self.waits_visibly {
            let (now, activity) = (Timestamp::now(), self.process.activity());
            let is_idle = activity.reads_input
                || activity.polls
                || activity.sleeps
                || self.process.termination().is_some();
            self.collect_extra(if is_idle { now } else { now + interval }, extra, log);
            if is_idle || now > deadline {
                return is_idle;
            }
            interval = (interval * 2).min(LOOK_INTERVAL);
        }
        false
    }

    fn collect_extra(&mut self, until: Timestamp, extra: &mut Output, log: &mut Output) {
        let mut printed = Vec::new();
        self.process.transfer(until, &mut printed, &mut |bytes| log.push(bytes));
        extra.push(&printed);
    }

    /// Takes the first line that is not blank out of `printed`, which it fills as far as needed.
    fn read_line(
        &mut self,
        deadline: Deadline,
        printed: &mut Vec<u8>,
        log: &mut Output,
    ) -> Result<String, Fault> {
        let (mut start, mut searched) = (0, 0);
        loop {
            let now = Timestamp::now();
            let within_limit = &printed[..printed.len().min(PROGRAM_LINE.0 + 1)];
            while let Some(at) = within_limit[searched..].iter().position(|&byte| byte == b'\n') {
                searched += at + 1;
                let line = &printed[std::mem::replace(&mut start, searched)..searched];
                if !is_blank(line) {
                    let line = decode(line);
                    printed.drain(..searched);
                    return deadline.check(Some(now)).map(|()| line);
                }
            }
            searched = within_limit.len();
            if searched > PROGRAM_LINE.0 {
                let text = format!("it printed more than {PROGRAM_LINE} without ending an answer");
                return Err(Fault::new(EventKind::Illegal, text));
            }
            if let Some(ended) = self.process.termination() {
                return self.last_line(ended, decode(&printed.split_off(start)), deadline, log);
            }
            if now > deadline.cutoff || interrupt::is_raised() {
                return Err(self.timeout(deadline, &decode(&printed[start..])));
            }
            self.process.transfer(deadline.cutoff, printed, &mut |bytes| log.push(bytes));
        }
    }

    /// A clean exit ends a line as well as a line break does.
    fn last_line(
        &self,
        Termination { exit, at }: Termination,
        unfinished: String,
        deadline: Deadline,
        log: &Output,
    ) -> Result<String, Fault> {
        deadline.check(Some(at))?;
        let mut text = describe_exit(exit, &log.text());
        if exit == Exit::Status(0) {
            if !unfinished.is_empty() {
                return Ok(unfinished);
            }
            text += "; a program lives for the whole game, and reads turn after turn in a loop";
        }
        Err(Fault::new(EventKind::Crash, text))
    }

    /// The fault of a program that is silent at its deadline, with the likely cause.
    fn timeout(&self, deadline: Deadline, unfinished: &str) -> Fault {
        let (Fault { kind, text }, activity) = (deadline.timeout(), self.process.activity());
        let cause = if !unfinished.is_empty() {
            format!("; it printed {:?}, but no line break", text::clip(unfinished, 80))
        } else if activity.reads_input && !activity.runs && self.process.bytes_unread() == 0 {
            format!(
                "; it is waiting for more input, so it may have forgotten to flush its answer \
                 ({}), or may be reading past the end of the turn",
                self.how_to_flush
            )
        } else if activity.sleeps && self.process.bytes_unread() == 0 {
            format!(
                "; it is waiting for something: if for input, it may have forgotten to flush its \
                 answer ({})",
                self.how_to_flush
            )
        } else {
            String::new()
        };
        Fault::new(kind, text + &cause)
    }
}

fn decode(line: &[u8]) -> String {
    String::from_utf8_lossy(line).trim_start_matches('\u{feff}').trim().to_owned()
}

fn is_blank(line: &[u8]) -> bool {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii().is_empty()
}
