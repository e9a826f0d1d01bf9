//! How often a bot had each score.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

/// With more different scores than this, all of them lose their last digits.
const MOST_SCORES: usize = 1000;
/// The digits of a double that rounding leaves alone.
const EXACT_DIGITS: usize = 14;

#[derive(Default)]
pub struct Distribution {
    /// By the scores' bits.
    games: BTreeMap<u64, u64>,
    lost_digits: usize,
}

impl Distribution {
    pub fn add(&mut self, score: f64, games: u64) {
        *self.games.entry(self.shortened(score).to_bits()).or_default() += games;
        while self.games.len() > MOST_SCORES && self.lost_digits + 1 < EXACT_DIGITS {
            self.lost_digits += 1;
            for (score, games) in std::mem::take(&mut self.games) {
                let score = self.shortened(f64::from_bits(score));
                *self.games.entry(score.to_bits()).or_default() += games;
            }
        }
    }

    /// Digits are cut off. Rounding in steps would make the result depend on the games' order.
    fn shortened(&self, score: f64) -> f64 {
        let text = format!("{score:.0$e}", EXACT_DIGITS - 1);
        let Some((digits, exponent)) = text.split_once('e') else { return score };
        let digits = &digits[..digits.len() - self.lost_digits];
        format!("{digits}e{exponent}").parse().unwrap_or(score) + 0.0
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// Each score with its games, the lowest first.
    pub fn counts(&self) -> Vec<(f64, u64)> {
        let mut counts: Vec<_> =
            self.games.iter().map(|(&bits, &games)| (f64::from_bits(bits), games)).collect();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_scores_keep_their_spread_in_any_order() {
        let counts = |games: Vec<u32>| {
            let mut distribution = Distribution::default();
            games.into_iter().for_each(|game| distribution.add(1e9 + f64::from(game) / 7.0, 1));
            distribution.counts()
        };
        let forwards = counts((0..5000).collect());
        assert_eq!(forwards, counts((0..5000).rev().collect()));
        assert_eq!((forwards.len(), forwards[0]), (715, (1e9, 7)));
    }
}
