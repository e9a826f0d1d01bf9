//! The range of the scores in a game for one seat, and what a forfeit counts as there.

use super::mean::{Estimate, Mean};
use crate::contracts::Record;

#[derive(Clone, Copy)]
pub struct Scale {
    higher_is_better: bool,
    lowest: f64,
    highest: f64,
}

impl Scale {
    /// The `known` scale, widened to hold the score of `record`.
    pub fn with(known: Option<Self>, record: &Record) -> Self {
        let score = record.seats[0].standing_score();
        Self {
            higher_is_better: record.higher_is_better,
            lowest: known.map_or(score, |known| known.lowest.min(score)),
            highest: known.map_or(score, |known| known.highest.max(score)),
        }
    }

    /// A forfeit counts as this, so that it is no better than any game, its own included.
    pub fn worst(self) -> f64 {
        if self.higher_is_better { self.lowest } else { self.highest }
    }

    /// A bot's mean score.
    pub fn estimate(self, scores: &Mean) -> Option<Estimate> {
        let estimate = scores.with_forfeits_as(self.worst()).estimate()?;
        // A score to be kept low is a count of something.
        let is_count = !self.higher_is_better && self.lowest >= 0.0;
        Some(if is_count { estimate.at_least(0.0) } else { estimate })
    }

    /// A bot's mean score in full, turned so that more is better.
    pub fn merit(self, scores: &Mean) -> Option<f64> {
        let mean = scores.with_forfeits_as(self.worst()).value()?;
        Some(if self.higher_is_better { mean } else { -mean })
    }
}
