//! What a tuning run searches. Each of its records holds this, so the games alone give its course.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Scoring;
use crate::base::limits;

/// Whole numbers up to this are exact as doubles.
const LARGEST: f64 = 1e15;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The name of the bot as it was given.
    pub bot: String,
    pub ranges: Vec<Range>,
    /// The first value in each range.
    pub start: Vec<f64>,
    /// A step compares two sets of values.
    pub steps: u64,
    pub games_per_step: u64,
    /// Whether the two sets play each other. If not, they play the same games in turn.
    pub self_play: bool,
    #[serde(default, skip_serializing_if = "Scoring::is_absolute")]
    pub scoring: Scoring,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub name: String,
    pub low: f64,
    pub high: f64,
    pub whole: bool,
}

impl Tuning {
    pub fn games(&self) -> u64 {
        self.steps.saturating_mul(self.games_per_step)
    }

    /// Those of `params` that are tuned, as they are typed with a BOT.
    pub fn describe(&self, params: &Map<String, Value>) -> String {
        let pair = |range: &Range| Some(format!("{}={}", range.name, params.get(&range.name)?));
        self.ranges.iter().filter_map(pair).collect::<Vec<_>>().join(",")
    }

    /// Whether a host could have written this.
    pub fn is_sound(&self) -> bool {
        (1..=limits::RANGES).contains(&self.ranges.len())
            && self.start.len() == self.ranges.len()
            && self.ranges.iter().all(|range| range.check().is_ok())
            && self.steps > 0
            && (1..=2 * limits::SEATS as u64).contains(&self.games_per_step)
    }
}

impl Range {
    /// An error completes the sentence that begins with the range.
    pub fn check(&self) -> Result<(), String> {
        let size = self.low.abs().max(self.high.abs());
        if !(self.low.abs() <= LARGEST && self.high.abs() <= LARGEST) {
            Err(format!("must lie between -{LARGEST:e} and {LARGEST:e}"))
        } else if self.low >= self.high {
            Err("is empty: its low end must be below its high end".into())
        } else if !self.whole && self.width() < (size * 1e-9).max(1.0 / LARGEST) {
            Err("is too narrow to tell its values apart".into())
        } else {
            Ok(())
        }
    }

    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// `number` as a parameter: within the range, and to a thousandth of its width or finer.
    pub fn value(&self, number: f64) -> Value {
        if self.whole {
            return (number.round().clamp(self.low, self.high) as i64).into();
        }
        let decimals = (3.0 - self.width().log10().floor()).max(0.0) as usize;
        let rounded: f64 = format!("{number:.decimals$}").parse().unwrap_or(number);
        // Adding 0 turns -0 into 0.
        (rounded.clamp(self.low, self.high) + 0.0).into()
    }
}

impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { low, high, whole, .. } = self;
        if *whole { write!(f, "{low}..{high}") } else { write!(f, "{low:?}..{high:?}") }
    }
}
