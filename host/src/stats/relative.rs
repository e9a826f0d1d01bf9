//! Relative scores: each game for one seat as a percentage of the best score on its board. A later
//! game can raise that best, so they are worked out only once all games are in.

use std::collections::HashMap;

use super::mean::Sum;
use super::repetition::Play;
use super::samples::{Evidence, Samples};
use crate::base::quick_hash;
use crate::contracts::{Record, Round};

/// A game for one seat.
#[derive(Clone, Copy)]
pub struct Attempt {
    board: u64,
    /// `None` if it failed.
    pub score: Option<f64>,
}

/// The best score on each board.
#[derive(Default)]
pub struct Bests {
    higher_is_better: bool,
    scores: HashMap<u64, f64>,
    /// Whether a score was below 0, which leaves percentages without a meaning.
    pub has_negative: bool,
}

/// All games of a table, for as long as their percentages are open.
#[derive(Default)]
pub struct RelativeGames(Vec<(usize, Attempt, Round, Play)>);

impl Attempt {
    pub fn of(record: &Record) -> Self {
        let (seat, round) = (&record.seats[0], record.round());
        let board = match record.map_identity() {
            Some(map) => quick_hash(map),
            None => round.index,
        };
        let has_failed = seat.out || record.is_forfeit();
        Self { board, score: (!has_failed).then(|| seat.standing_score()) }
    }
}

impl Bests {
    pub fn add(&mut self, record: &Record, attempt: Attempt) {
        self.higher_is_better = record.higher_is_better;
        let Some(score) = attempt.score else { return };
        self.has_negative |= score < 0.0;
        let best = self.scores.entry(attempt.board).or_insert(score);
        *best = if self.higher_is_better { best.max(score) } else { best.min(score) };
    }

    pub fn on_board_of(&self, attempt: Attempt) -> Option<f64> {
        self.scores.get(&attempt.board).copied()
    }

    pub fn percent(&self, attempt: Attempt) -> f64 {
        let Some((score, best)) = attempt.score.zip(self.on_board_of(attempt)) else { return 0.0 };
        match self.higher_is_better {
            true if score == 0.0 => 0.0,
            _ if score == best => 100.0,
            true => 100.0 * score / best,
            false => 100.0 * best / score,
        }
    }
}

impl RelativeGames {
    pub fn add(&mut self, bot: usize, attempt: Attempt, round: Round, play: Play) {
        self.0.push((bot, attempt, round, play));
    }

    /// The same sums as of scores, but of percentages.
    pub fn into_evidence(mut self, bests: &Bests, bots: usize) -> Evidence {
        self.0.sort_by_key(|&(_, _, round, _)| round.index);
        let mut samples = Samples::default();
        for (bot, attempt, round, play) in self.0 {
            let results = [((bot, bot), Sum::of(bests.percent(attempt)))].into();
            samples.add_results(&results, round.index, u64::MAX, play, true);
        }
        samples.into_evidence(bots)
    }
}
