//! Gathers games into samples, a round each, and keeps the sums that intervals need.

use std::collections::BTreeMap;

use super::mean::Mean;
use super::rating::{PairResult, Ratings};
use crate::contracts::Record;

/// Samples stay open for games that come late, until they hold this many sums between them.
const OPEN_SUMS: usize = 20_000;

/// Bots are known by their numbers, and pairs have the lower first.
#[derive(Default)]
pub struct Samples {
    pub count: u64,
    /// The first bot's points, or in a solo game its score less the second's. A solo bot's own
    /// scores are those of a pair with itself.
    pub means: BTreeMap<(usize, usize), Mean>,
    /// In a solo game, the rounds in which the first scored more, the same and less.
    pub comparisons: BTreeMap<(usize, usize), [u64; 3]>,
    pub ratings: Ratings,
    open: BTreeMap<u64, Sample>,
    open_sums: usize,
    crowded_at: usize,
}

#[derive(Default)]
struct Sample {
    missing: u64,
    sums: BTreeMap<(usize, usize), (f64, u64)>,
}

impl Samples {
    /// Adds a game to the sample `key`. `numbers` has the bot of each seat. In an `open` table,
    /// no round is complete before the end.
    pub fn add(&mut self, key: u64, record: &Record, numbers: &[usize], open: bool) {
        let missing = if open { u64::MAX } else { record.round().games };
        let new = || Sample { missing, ..Sample::default() };
        let sample = self.open.entry(key).or_insert_with(new);
        sample.missing = sample.missing.saturating_sub(1);
        self.open_sums -= sample.sums.len();
        let mut sum = |bots, value: f64| {
            let (total, games) = sample.sums.entry(bots).or_default();
            (*total, *games) = (*total + value, *games + 1);
        };
        let seats = || numbers.iter().copied().zip(&record.seats);
        for ((i, one), (j, other)) in seats().flat_map(|one| seats().map(move |other| (one, other)))
        {
            if record.is_solo() {
                sum((i, i), one.standing_score());
            } else if i < j {
                sum((i, j), f64::from(one.half_points_against(other)) / 2.0);
            }
        }
        self.open_sums += sample.sums.len();
        if self.open_sums + self.open.len() > self.crowded_at.max(OPEN_SUMS) {
            self.close(|sample| sample.missing == 0);
            self.crowded_at = 2 * (self.open_sums + self.open.len());
        }
    }

    pub fn closed(mut self) -> Self {
        self.close(|_| true);
        self
    }

    fn close(&mut self, ripe: impl Fn(&Sample) -> bool) {
        for (_, sample) in self.open.extract_if(.., |_, sample| ripe(sample)) {
            self.open_sums -= sample.sums.len();
            self.count += 1;
            let result = |(&bots, &(points, games)): (&_, &_)| PairResult { bots, points, games };
            let (alone, met): (Vec<_>, Vec<_>) =
                sample.sums.iter().map(result).partition(|it| it.bots.0 == it.bots.1);
            for result in met.iter().chain(&alone) {
                let mean = self.means.entry(result.bots).or_default();
                mean.add(result.points, result.games as f64);
            }
            if !met.is_empty() {
                self.ratings.add(&met);
            }
            for (place, one) in alone.iter().enumerate() {
                for other in &alone[place + 1..] {
                    let bots = (one.bots.0, other.bots.0);
                    let difference =
                        one.points / one.games as f64 - other.points / other.games as f64;
                    self.comparisons.entry(bots).or_default()
                        [usize::from(difference <= 0.0) + usize::from(difference < 0.0)] += 1;
                    self.means.entry(bots).or_default().add(difference, 1.0);
                }
            }
        }
    }
}
