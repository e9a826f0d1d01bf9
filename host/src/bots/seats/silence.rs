//! Why a program that is silent as its time runs out may be so.

use super::answer_form::{AnswerForm, trimmed};
use crate::base::text;
use crate::contracts::Lines;
use crate::platform::Activity;

/// What is known of such a program.
pub struct Silence<'a> {
    pub form: AnswerForm,
    /// Its standard output in this turn.
    pub printed: &'a [u8],
    /// What it printed there before it read its input.
    pub early: &'a str,
    /// What it is doing, if it has read all of its input and only waits.
    pub waiting: Option<Activity>,
    pub how_to_flush: &'a str,
}

impl Silence<'_> {
    /// Words to follow the fault's own, or none.
    pub fn likely_cause(&self) -> String {
        let cause = self.unfinished_answer().or_else(|| self.missing_flush());
        cause.map(|cause| format!("; {cause}")).unwrap_or_default()
    }

    fn unfinished_answer(&self) -> Option<String> {
        let shown = text::clip(&trimmed(self.printed), 80);
        match self.form.lines {
            _ if shown.is_empty() => None,
            Lines::All => Some("it has printed, but its answer ends only when it exits".into()),
            Lines::Exactly(owed) if self.form.count(self.printed) < owed => Some(format!(
                "it printed {shown:?}, which is {} of the {owed} lines that it owes",
                self.form.count(self.printed)
            )),
            _ => Some(format!("it printed {shown:?}, but no line break, which ends an answer")),
        }
    }

    fn missing_flush(&self) -> Option<String> {
        let (activity, how) = (self.waiting.as_ref()?, self.how_to_flush);
        let early = text::clip(self.early.trim(), 80);
        Some(if !early.is_empty() {
            format!(
                "it printed {early:?} before it read its input, but an answer comes after that, \
                 ends with a line break, and is flushed ({how})"
            )
        } else if activity.sleeps {
            format!(
                "it is waiting for something: if for input, it may have forgotten to flush its \
                 answer ({how})"
            )
        } else {
            format!(
                "it is waiting for more input, so it may have forgotten to flush its answer \
                 ({how}), or may be reading past the end of the turn"
            )
        })
    }
}
