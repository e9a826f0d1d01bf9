//! How often a bot had each score.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

/// By the scores' bits. Fractions keep three figures, which bounds how many there are.
#[derive(Default)]
pub struct Distribution(BTreeMap<u64, u64>);

impl Distribution {
    pub fn add(&mut self, score: f64) {
        let rounded = || format!("{score:.2e}").parse().unwrap_or(score);
        let score = if score.fract() == 0.0 { score + 0.0 } else { rounded() };
        *self.0.entry(score.to_bits()).or_default() += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each score with its games, the lowest first.
    pub fn counts(&self) -> Vec<(f64, u64)> {
        let mut counts: Vec<_> =
            self.0.iter().map(|(&bits, &games)| (f64::from_bits(bits), games)).collect();
        counts.sort_by(|a, b| a.0.total_cmp(&b.0));
        counts
    }
}

impl Serialize for Distribution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counts = self.counts().into_iter();
        serializer.collect_map(counts.map(|(score, games)| (score.to_string(), games)))
    }
}
