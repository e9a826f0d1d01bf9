//! One run of a program that answers each turn's input with a line.
//!
//! A line counts as the answer only if the program wrote it after reading the input. No system tells
//! that order, so the input is held back until the program has nothing more to say.

use std::time::Duration;

use crate::base::limits::{PROGRAM_LINE, UNREAD_INPUT};
use crate::base::text;
use crate::contracts::{Budget, EventKind, Fault};
use crate::platform::{Activity, Answered, Clock, Exit, Output, PipedProcess};
use crate::worker::describe_exit;

/// The first and the longest time between two looks at something that no event tells of.
const FIRST_LOOK: Duration = Duration::from_micros(60);
const LONGEST_LOOK: Duration = Duration::from_millis(1);
/// What a program has, off the clock, to get from its answer back to its input: once before it is
/// paused, and once after.
const RETURN_TIME: Duration = Duration::from_millis(5);
/// The longest that input is held back from a program that may still print for its last turn.
const LONGEST_HOLD: Duration = Duration::from_millis(250);
/// The same, from one that is starting.
const LONGEST_FIRST_HOLD: Duration = Duration::from_millis(500);
/// What a program has to exit, once its input has closed.
const EXIT_TIME: Duration = Duration::from_millis(250);

pub struct LineProcess {
    process: PipedProcess,
    clock: Clock,
    setup: Budget,
    how_to_flush: &'static str,
    /// What it did as it was paused; `None` before its first turn.
    paused_in: Option<Activity>,
    /// False once it has shown that it looks for input without waiting, or not at all.
    waits_visibly: bool,
    /// False once it has shown that it always has a timer about to fire.
    timers_end: bool,
    /// Its standard output that is not yet taken for an answer, or for something extra.
    printed: Vec<u8>,
    extra: Output,
}

pub struct Reply {
    /// Without the blanks around it.
    pub line: Result<String, Fault>,
    pub thought: Duration,
    /// What it printed on standard output beside the answer.
    pub extra: String,
}

/// A turn whose input has been sent.
struct Turn {
    budget: Budget,
    /// What it is charged for the time after its last answer.
    debt: Duration,
    /// Until it has read more input than this, what it prints is no answer.
    read_before: Option<u64>,
}

impl LineProcess {
    pub fn new(process: PipedProcess, setup: Option<Duration>, how_to_flush: &'static str) -> Self {
        Self {
            clock: process.clock(setup),
            process,
            setup: Budget::exactly(setup),
            how_to_flush,
            paused_in: None,
            waits_visibly: true,
            timers_end: true,
            printed: Vec::new(),
            extra: Output::default(),
        }
    }

    /// Plays one turn, and leaves the program paused. After a fault it is of no more use.
    pub fn ask(&mut self, input: &str, budget: Budget, log: &mut Output) -> Reply {
        let turn = match self.paused_in.take() {
            None => self.start(input, budget, log),
            Some(activity) => self.wake(&activity, input, budget, log),
        };
        let (line, thought) = match turn {
            Ok(turn) => self.answer(&turn, log),
            Err(fault) => (Err(fault), Duration::ZERO),
        };
        if line.is_ok() {
            self.paused_in = Some(self.process.activity());
            if self.waits_visibly && !self.paused_in.as_ref().is_some_and(Activity::waits) {
                self.paused_in = Some(self.hold(RETURN_TIME, Activity::waits, log));
            }
            self.process.pause();
            self.discard_output(log);
        }
        Reply { line, thought, extra: std::mem::take(&mut self.extra).text() }
    }

    pub fn finish(self) {
        self.process.finish(EXIT_TIME);
    }

    /// Sends the first input. Start-up ends once the program reads, answers unasked, or exits.
    fn start(&mut self, input: &str, budget: Budget, log: &mut Output) -> Result<Turn, Fault> {
        let hold = LONGEST_FIRST_HOLD.min(self.setup.time.unwrap_or(Duration::MAX) / 2);
        let mut activity = Activity::default();
        self.watch(log, |program| {
            activity = program.process.activity();
            activity.waits() || program.clock.charged() > hold
        });
        if activity.reads_input {
            return Ok(self.send(input, budget, Duration::ZERO, log));
        }
        // An event loop may be waiting for something else, so its start-up goes on.
        if activity.polls {
            self.discard_output(log);
        }
        self.process.send(input.as_bytes());
        let has_started = self.watch(log, |program| {
            program.process.bytes_read() > 0 || end_of_answer(&program.printed).is_some()
        });
        if !has_started {
            let waited = text::duration(self.setup.time.unwrap_or(self.clock.charged()));
            let cause = self.missing_line_break().unwrap_or_default();
            let text = format!("while starting: it read no input in {waited} (`setup_ms`){cause}");
            return Err(Fault::new(EventKind::Timeout, text));
        }
        self.clock.restart(budget.total());
        Ok(Turn { budget, debt: Duration::ZERO, read_before: None })
    }

    /// Sends `input` once nothing more is to come of the last turn.
    fn wake(
        &mut self,
        paused_in: &Activity,
        input: &str,
        budget: Budget,
        log: &mut Output,
    ) -> Result<Turn, Fault> {
        let unread = self.process.bytes_unread();
        if unread > UNREAD_INPUT.0 as u64 {
            let text = format!("it answers, but has left more than {UNREAD_INPUT} of input unread");
            return Err(Fault::new(EventKind::Illegal, text));
        }
        self.process.resume();
        let debt = self.settle(paused_in, budget, log).saturating_sub(RETURN_TIME);
        Ok(self.send(input, budget, debt, log))
    }

    /// Begins a turn.
    fn send(&mut self, input: &str, budget: Budget, debt: Duration, log: &mut Output) -> Turn {
        self.discard_output(log);
        // One that leaves its input unread may never read, and is taken at its word.
        let read_before = (self.process.bytes_unread() == 0).then(|| self.process.bytes_read());
        self.clock.restart(budget.total().map(|total| total.saturating_sub(debt)));
        self.process.send(input.as_bytes());
        Turn { budget, debt, read_before }
    }

    /// Lets a program finish what it began after its last answer, and gives the charge for that.
    fn settle(&mut self, paused_in: &Activity, budget: Budget, log: &mut Output) -> Duration {
        let mut charged = Duration::ZERO;
        let mut has_timer = paused_in.timer.is_some();
        if self.waits_visibly && !paused_in.waits() {
            let longest = LONGEST_HOLD.min(budget.time.unwrap_or(Duration::MAX) / 4);
            let activity = self.hold(longest, Activity::waits, log);
            self.waits_visibly = activity.waits();
            has_timer = activity.timer.is_some();
            // Only a program that has come to wait is known to have needed the time.
            if self.waits_visibly {
                charged = self.clock.stop(Answered::ByNow);
            }
        } else if self.waits_visibly && paused_in.threads > 1 {
            // Another thread's sleep may have ended during the pause.
            self.hold(RETURN_TIME, |activity| !activity.runs, log);
        }
        if self.waits_visibly && self.timers_end && has_timer {
            self.timers_end = is_quiet(&self.hold(2 * LONGEST_HOLD, is_quiet, log));
            if self.timers_end {
                self.clock.stop(Answered::ByNow);
                charged += self.clock.worked();
            }
        }
        charged
    }

    /// Lets the program run for at most `time`, until `is_done`. Gives what it did last.
    fn hold(
        &mut self,
        time: Duration,
        is_done: fn(&Activity) -> bool,
        log: &mut Output,
    ) -> Activity {
        let mut activity = Activity::default();
        self.clock.restart(Some(time));
        self.watch(log, |program| {
            program.discard_printed();
            activity = program.process.activity();
            is_done(&activity)
        });
        activity
    }

    /// Looks at the program again and again, until `is_done`, or it can give no answer any more.
    /// Tells whether that was before the clock ran out.
    fn watch(&mut self, log: &mut Output, mut is_done: impl FnMut(&mut Self) -> bool) -> bool {
        let mut interval = FIRST_LOOK;
        while !is_done(self)
            && self.process.termination().is_none()
            && self.printed.len() <= PROGRAM_LINE.0
        {
            let Some(time) = self.clock.next_wait() else { return false };
            self.transfer(time.min(interval), log);
            interval = (interval * 2).min(LONGEST_LOOK);
        }
        true
    }

    fn transfer(&mut self, time: Duration, log: &mut Output) {
        self.process.transfer(time, &mut self.printed, &mut |bytes| log.push(bytes));
    }

    /// Takes all that it has written so far for something extra.
    fn discard_output(&mut self, log: &mut Output) {
        self.transfer(Duration::ZERO, log);
        self.discard_printed();
    }

    fn discard_printed(&mut self) {
        self.extra.push(&self.printed);
        self.printed.clear();
    }

    /// Waits for the turn's answer, and gives it with the time that is charged.
    fn answer(&mut self, turn: &Turn, log: &mut Output) -> (Result<String, Fault>, Duration) {
        let (line, answered) = loop {
            if turn.read_before.is_some_and(|before| self.process.bytes_read() == before) {
                self.discard_printed();
            }
            if let Some(found) = self.take_line(log) {
                break found;
            }
            match self.clock.next_wait() {
                Some(time) => self.transfer(time, log),
                None => return (Err(self.timeout(turn.budget)), turn.debt + self.clock.charged()),
            }
        };
        let thought = turn.debt + self.clock.stop(answered);
        if turn.budget.is_exceeded_by(thought) {
            return (Err(turn.budget.timeout(&self.clock)), thought);
        }
        (line, thought)
    }

    /// The first line that is not blank, or the fault for which there will be none.
    fn take_line(&mut self, log: &Output) -> Option<(Result<String, Fault>, Answered)> {
        let within_limit = &self.printed[..self.printed.len().min(PROGRAM_LINE.0 + 1)];
        if let Some(end) = end_of_answer(within_limit) {
            let line = decode(self.printed.drain(..end).as_slice());
            return Some((Ok(line), Answered::ByNow));
        }
        if within_limit.len() > PROGRAM_LINE.0 {
            let text = format!("it printed more than {PROGRAM_LINE} without ending an answer");
            return Some((Err(Fault::new(EventKind::Illegal, text)), Answered::ByNow));
        }
        let ended = self.process.termination()?;
        Some((self.last_line(ended.exit, log), Answered::At(ended.at)))
    }

    /// A clean exit ends a line as well as a line break does.
    fn last_line(&mut self, exit: Exit, log: &Output) -> Result<String, Fault> {
        let mut text = describe_exit(exit, &log.text());
        if exit == Exit::Status(0) {
            let unfinished = decode(&std::mem::take(&mut self.printed));
            if !unfinished.is_empty() {
                return Ok(unfinished);
            }
            text += "; a program lives for the whole game, and reads turn after turn in a loop";
        }
        Err(Fault::new(EventKind::Crash, text))
    }

    /// The fault of a program that is silent as its time runs out, with the likely cause.
    fn timeout(&self, budget: Budget) -> Fault {
        let Fault { kind, text } = budget.timeout(&self.clock);
        let cause = self.missing_line_break().or_else(|| self.missing_flush());
        Fault::new(kind, text + &cause.unwrap_or_default())
    }

    fn missing_line_break(&self) -> Option<String> {
        let unfinished = text::clip(&decode(&self.printed), 80);
        let cause = format!("; it printed {unfinished:?}, but no line break, which ends an answer");
        (!unfinished.is_empty()).then_some(cause)
    }

    /// What a program that waits, and has read all of its input, may have done wrong.
    fn missing_flush(&self) -> Option<String> {
        let activity = self.process.activity();
        let how = self.how_to_flush;
        let early = text::clip(self.extra.text().trim(), 80);
        if self.process.bytes_unread() > 0 || activity.runs || !is_quiet(&activity) {
            None
        } else if !early.is_empty() {
            Some(format!(
                "; it printed {early:?} before it read its input, but an answer comes after that, \
                 ends with a line break, and is flushed ({how})"
            ))
        } else if activity.sleeps {
            Some(format!(
                "; it is waiting for something: if for input, it may have forgotten to flush its \
                 answer ({how})"
            ))
        } else {
            Some(format!(
                "; it is waiting for more input, so it may have forgotten to flush its answer \
                 ({how}), or may be reading past the end of the turn"
            ))
        }
    }
}

/// Whether it waits, and no timer of its own is about to wake it.
fn is_quiet(activity: &Activity) -> bool {
    activity.waits() && activity.timer.is_none_or(|timer| timer > LONGEST_HOLD)
}

fn decode(line: &[u8]) -> String {
    let is_blank = |letter: char| letter.is_whitespace() || letter == '\u{feff}';
    String::from_utf8_lossy(line).trim_matches(is_blank).to_owned()
}

/// The place after the first whole line that is not blank.
fn end_of_answer(printed: &[u8]) -> Option<usize> {
    let mut end = 0;
    for line in printed.split_inclusive(|&byte| byte == b'\n') {
        end += line.len();
        if line.ends_with(b"\n") && !decode(line).is_empty() {
            return Some(end);
        }
    }
    None
}
