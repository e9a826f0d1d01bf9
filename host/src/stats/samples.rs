//! Gathers games into samples, a round each, and keeps the sums that intervals need.

use std::collections::BTreeMap;

use super::mean::{Mean, Sum};
use super::rating::{Fit, PairResult, Ratings};
use super::repetition::{Play, Repetition};
use crate::contracts::Record;

/// Samples stay open for games that come late, until they hold this many sums between them.
const OPEN_SUMS: usize = 20_000;

/// Two bots by their numbers, the lower first. A bot that plays alone is a pair with itself.
pub type Bots = (usize, usize);

#[derive(Default)]
pub struct Samples {
    rounds: Sums,
    /// The games that are no copies, a sample for each board. They count for bots that never vary.
    originals: Sums,
    repetition: Repetition,
    repetition_of_pairs: BTreeMap<Bots, Repetition>,
}

/// What the samples come to, once copies are accounted for.
pub struct Evidence {
    pub rounds: u64,
    pub samples: u64,
    /// The most games of any pair of bots that are copies.
    pub copies: u64,
    /// Whether games were played again, and every one went as it had before.
    pub is_repeated: bool,
    /// The first bot's points, or in a solo game its score less the second's. A solo bot's own
    /// scores are those of the pair with itself.
    pub means: BTreeMap<Bots, Mean>,
    /// In a solo game, the rounds in which the first did worse, as well and better.
    pub comparisons: BTreeMap<Bots, [u64; 3]>,
    pub fit: Option<Fit>,
}

#[derive(Default)]
struct Sums {
    count: u64,
    means: BTreeMap<Bots, Mean>,
    comparisons: BTreeMap<Bots, [u64; 3]>,
    ratings: Ratings,
    higher_is_better: bool,
    open: BTreeMap<u64, Sample>,
    open_sums: usize,
    crowded_at: usize,
}

#[derive(Default)]
struct Sample {
    missing: u64,
    /// Sorted. A ladder keeps every round open, and a map would take ten times the room.
    sums: Vec<(Bots, Sum)>,
}

impl Samples {
    /// `numbers` has the bot of each seat. In an `open` table, no round is complete before the end.
    pub fn add(&mut self, record: &Record, numbers: &[usize], play: Play, open: bool) {
        let round = record.round();
        let games = if open { u64::MAX } else { round.games };
        let results = results(record, numbers);
        self.add_results(&results, round.index, games, play, record.higher_is_better);
    }

    /// Adds one game of the `round` that has so many `games`.
    pub fn add_results(
        &mut self,
        results: &BTreeMap<Bots, Sum>,
        round: u64,
        games: u64,
        play: Play,
        higher_is_better: bool,
    ) {
        let mut is_original = self.repetition.add(play);
        for &bots in results.keys() {
            is_original |= self.repetition_of_pairs.entry(bots).or_default().add(play);
        }
        self.rounds.higher_is_better = higher_is_better;
        self.originals.higher_is_better = higher_is_better;
        self.rounds.add(round, games, results);
        if is_original {
            self.originals.add(play.board, u64::MAX, results);
        }
    }

    pub fn into_evidence(mut self, bots: usize) -> Evidence {
        self.rounds.close(|_| true);
        self.originals.close(|_| true);
        let mut means = BTreeMap::new();
        let mut comparisons = BTreeMap::new();
        let mut copies = self.repetition.copies;
        for &pair in self.rounds.means.keys() {
            let repetition = self.repetition_of(pair);
            let (sums, share) = repetition.without_copies(&self.rounds, &self.originals);
            let Some(mean) = sums.means.get(&pair) else { continue };
            means.insert(pair, mean.thinned(share));
            comparisons.extend(sums.comparisons.get(&pair).map(|&results| (pair, results)));
            if pair.0 != pair.1 && repetition.is_total() {
                copies = copies.max(repetition.copies);
            }
        }
        let (sums, share) = self.repetition.without_copies(&self.rounds, &self.originals);
        Evidence {
            rounds: self.rounds.count,
            samples: (sums.count as f64 * share).round() as u64,
            copies,
            is_repeated: self.repetition.is_total(),
            fit: sums.ratings.fit(bots, &means, share),
            means,
            comparisons,
        }
    }

    /// Two bots that play alone are compared in new ways for as long as either of them varies.
    fn repetition_of(&self, (one, other): Bots) -> &Repetition {
        let repetitions = [(one, other), (one, one), (other, other)];
        let repetitions = repetitions.iter().filter_map(|it| self.repetition_of_pairs.get(it));
        let variety = |it: &Repetition| (!it.is_total(), it.evidence().to_bits());
        repetitions.max_by_key(|it| variety(it)).unwrap_or(&self.repetition)
    }
}

/// What one game gives each pair of bots in it.
fn results(record: &Record, numbers: &[usize]) -> BTreeMap<Bots, Sum> {
    if record.is_solo() {
        return [((numbers[0], numbers[0]), Sum::of_solo(record))].into();
    }
    let mut results = BTreeMap::<Bots, Sum>::new();
    for (&i, one) in numbers.iter().zip(&record.seats) {
        for (&j, other) in numbers.iter().zip(&record.seats).filter(|&(&j, _)| i < j) {
            let Some(half_points) = record.half_points(one, other) else { continue };
            results.entry((i, j)).or_default().add(Sum::of(f64::from(half_points) / 2.0));
        }
    }
    results
}

impl Sums {
    /// Adds a game's `results` to the sample `key`, which has so many `games`.
    fn add(&mut self, key: u64, games: u64, results: &BTreeMap<Bots, Sum>) {
        let new = || Sample { missing: games, sums: Vec::with_capacity(results.len()) };
        let sample = self.open.entry(key).or_insert_with(new);
        sample.missing = sample.missing.saturating_sub(1);
        self.open_sums -= sample.sums.len();
        for (&bots, &result) in results {
            let found = sample.sums.binary_search_by_key(&bots, |&(bots, _)| bots);
            match found {
                Ok(place) => sample.sums[place].1.add(result),
                Err(place) => sample.sums.insert(place, (bots, result)),
            }
        }
        self.open_sums += sample.sums.len();
        if self.open_sums + self.open.len() > self.crowded_at.max(OPEN_SUMS) {
            self.close(|sample| sample.missing == 0);
            self.crowded_at = 2 * (self.open_sums + self.open.len());
        }
    }

    fn close(&mut self, is_ripe: impl Fn(&Sample) -> bool) {
        let ripe: Vec<_> = self.open.extract_if(.., |_, sample| is_ripe(sample)).collect();
        for (_, Sample { sums, .. }) in ripe {
            self.open_sums -= sums.len();
            self.count += 1;
            for &(bots, sum) in &sums {
                self.means.entry(bots).or_default().add(sum);
            }
            let (alone, met): (Vec<_>, Vec<_>) = sums.into_iter().partition(|((i, j), _)| i == j);
            let result = |(bots, sum): (Bots, Sum)| PairResult {
                bots,
                points: sum.total,
                games: sum.games as u64,
            };
            self.ratings.add(&met.into_iter().map(result).collect::<Vec<_>>());
            for (place, &((i, _), one)) in alone.iter().enumerate() {
                for &((j, _), other) in &alone[place + 1..] {
                    self.compare((i, j), one.less(other));
                }
            }
        }
    }

    /// A forfeit loses to any score.
    fn compare(&mut self, bots: Bots, difference: Sum) {
        let lead = match difference.forfeits {
            0.0 if self.higher_is_better => difference.total,
            0.0 => -difference.total,
            forfeits => -forfeits,
        };
        let result = usize::from(lead >= 0.0) + usize::from(lead > 0.0);
        self.comparisons.entry(bots).or_default()[result] += 1;
        self.means.entry(bots).or_default().add(difference);
    }
}
