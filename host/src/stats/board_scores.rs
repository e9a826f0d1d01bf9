//! What a table of games for one seat keeps board by board: under relative scoring, and in a task.

use super::cases::{CaseTable, Cases};
use super::relative::{Attempt, Bests, RelativeGames};
use super::repetition::Play;
use super::samples::Evidence;
use super::subject::Subject;
use crate::contracts::{Record, Scoring, Version};

#[derive(Default)]
pub struct BoardScores {
    pub bests: Bests,
    scoring: Scoring,
    /// Whether each case links to its game.
    is_linked: bool,
    relative: RelativeGames,
    cases: Cases,
    subject: Subject,
}

impl BoardScores {
    /// `running` is the first bot of a run that is in progress.
    pub fn new(scoring: Scoring, running: Option<Version>, is_linked: bool) -> Self {
        Self { scoring, is_linked, subject: Subject::new(running), ..Self::default() }
    }

    /// Adds a game that `bot` played alone.
    pub fn add(&mut self, record: &Record, bot: usize, play: Play) {
        let attempt = Attempt::of(record);
        if self.scoring.is_relative() || record.is_of_a_task() {
            self.bests.add(record, attempt);
        }
        if self.scoring.is_relative() {
            self.relative.add(bot, attempt, record.round(), play);
        }
        if let Some(case) = record.case() {
            self.cases.add(record, case, bot, self.is_linked);
            self.subject.add(bot, &record.seats[0]);
        }
    }

    pub fn is_of_a_task(&self) -> bool {
        !self.cases.is_empty()
    }

    /// The sums of percentages for so many `bots`, if those are what counts.
    pub fn take_relative(&mut self, bots: usize) -> Option<Evidence> {
        let counts = self.scoring.is_relative() && !self.bests.has_negative;
        counts.then(|| std::mem::take(&mut self.relative).into_evidence(&self.bests, bots))
    }

    /// `labels` has each bot's number and label.
    pub fn take_task(&mut self, labels: &[(usize, &str)]) -> Option<CaseTable> {
        let cases = Some(std::mem::take(&mut self.cases)).filter(|cases| !cases.is_empty())?;
        Some(cases.into_table(&self.bests, labels, self.subject.and_previous()))
    }
}
