//! Each bot's result on each map, at each size, or from each seat.

use std::collections::BTreeMap;

use serde::Serialize;

use super::mean::{Estimate, Mean};
use super::repetition::Repetition;
use crate::contracts::Record;
use crate::games;

#[derive(Clone, Copy, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Map,
    Size,
    Seat,
}

#[derive(Serialize)]
pub struct Breakdown {
    pub by: By,
    /// In the order of the standings, and for each bot in the order of the parts.
    pub rows: Vec<PartRow>,
}

/// How `bot`, by its label, did in the games of one `part`, against all of its opponents.
#[derive(Default, Serialize)]
pub struct PartRow {
    pub bot: String,
    pub part: String,
    pub games: u64,
    /// The rounds behind the interval.
    pub samples: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Points per result, a draw counting half.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Estimate>,
    /// In a solo game, its mean score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<Estimate>,
}

pub struct Parts {
    by: By,
    /// By the numbers in a size or a seat, so that 9 comes before 13, and then by name.
    parts: BTreeMap<(Vec<u64>, String), Part>,
}

#[derive(Default)]
struct Part {
    repetition: Repetition,
    /// By the bot's number.
    bots: BTreeMap<usize, Totals>,
}

/// For each sample, the sum of its results and how many they are.
type Sums = BTreeMap<u64, (f64, u64)>;

#[derive(Default)]
struct Totals {
    games: u64,
    /// Losses, draws and wins.
    results: [u64; 3],
    rounds: Sums,
    /// The first round on each board, which are the samples if all others only repeat them.
    originals: Sums,
}

impl By {
    pub fn name(self) -> &'static str {
        ["map", "size", "seat"][self as usize]
    }
}

impl Parts {
    pub fn new(by: By) -> Self {
        Self { by, parts: BTreeMap::new() }
    }

    /// `numbers` has the bot of each seat. `open` is as in [`Repetition::add`].
    pub fn add(&mut self, record: &Record, numbers: &[usize], open: bool) {
        let (board, seats) = (games::board_kind(record), 0..numbers.len());
        let parts = match self.by {
            By::Map => vec![(board.map, seats)],
            By::Size => vec![(board.size.unwrap_or_else(|| "unknown".into()), seats)],
            By::Seat => seats.map(|seat| (seat.to_string(), seat..seat + 1)).collect(),
        };
        for (name, seats) in parts {
            let figures = name.split('x').map_while(|figure| figure.parse().ok()).collect();
            let part = self.parts.entry((figures, name)).or_default();
            let is_original = part.repetition.add(record, open);
            for seat in seats {
                part.bots.entry(numbers[seat]).or_default().add(record, numbers, seat, is_original);
            }
        }
    }

    /// `bots` has each bot's number and label. No mean score can be below `least`.
    pub fn into_breakdown(self, bots: &[(usize, &str)], solo: bool, least: f64) -> Breakdown {
        let mut rows = Vec::new();
        for &(number, label) in bots {
            for ((_, name), part) in &self.parts {
                let Some(totals) = part.bots.get(&number) else { continue };
                let sums =
                    if part.repetition.is_total() { &totals.originals } else { &totals.rounds };
                let mut mean = Mean::default();
                sums.values().for_each(|&(total, results)| mean.add(total, results as f64));
                let [losses, draws, wins] = totals.results;
                rows.push(PartRow {
                    bot: label.to_owned(),
                    part: name.clone(),
                    games: totals.games,
                    samples: mean.samples,
                    wins,
                    draws,
                    losses,
                    score: if solo { None } else { mean.score() },
                    mean: if solo { mean.estimate().map(|it| it.at_least(least)) } else { None },
                });
            }
        }
        Breakdown { by: self.by, rows }
    }
}

impl Totals {
    fn add(&mut self, record: &Record, numbers: &[usize], seat: usize, is_original: bool) {
        let (own, round) = (&record.seats[seat], record.round());
        let mut values = Vec::from_iter(record.is_solo().then(|| own.standing_score()));
        if let Some(won) = record.won.filter(|_| record.is_solo()) {
            self.results[2 * usize::from(won)] += 1;
        }
        for (other, _) in record.seats.iter().zip(numbers).filter(|it| *it.1 != numbers[seat]) {
            let half_points = own.half_points_against(other);
            self.results[usize::from(half_points)] += 1;
            values.push(f64::from(half_points) / 2.0);
        }
        self.games += 1;
        let original = is_original.then(|| (&mut self.originals, round.board.unwrap_or(0)));
        for (sums, key) in original.into_iter().chain([(&mut self.rounds, round.index)]) {
            for value in &values {
                let (total, results) = sums.entry(key).or_default();
                (*total, *results) = (*total + value, *results + 1);
            }
        }
    }
}
