//! Each bot's result on each map, at each size, or from each seat.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::mean::{Estimate, Mean, Sum};
use super::relative::{Attempt, Bests};
use super::repetition::{Play, Repetition};
use super::scale::Scale;
use crate::contracts::{Record, Scoring};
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
    /// Under relative scoring, its mean percentage of the best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative: Option<f64>,
}

pub struct Parts {
    by: By,
    scoring: Scoring,
    /// By the numbers in a size or a seat, so that 9 comes before 13, and then by name.
    parts: BTreeMap<(Vec<u64>, String), Part>,
}

/// By the bot's number.
type Part = BTreeMap<usize, Totals>;

#[derive(Default)]
struct Totals {
    games: u64,
    /// Losses, draws and wins.
    results: [u64; 3],
    rounds: BTreeMap<u64, Sum>,
    /// By board, the games that are no copies. They are the samples if no game ever varies.
    originals: BTreeMap<u64, Sum>,
    repetition: Repetition,
    /// Under relative scoring.
    attempts: Vec<Attempt>,
}

impl By {
    pub fn name(self) -> &'static str {
        ["map", "size", "seat"][self as usize]
    }
}

impl Parts {
    pub fn new(by: By, scoring: Scoring) -> Self {
        Self { by, scoring, parts: BTreeMap::new() }
    }

    /// `numbers` has the bot of each seat.
    pub fn add(&mut self, record: &Record, numbers: &[usize], play: Play) {
        let (board, seats) = (games::board_kind(record), 0..numbers.len());
        let parts = match self.by {
            By::Map => vec![(board.map, seats)],
            By::Size => vec![(board.size.unwrap_or_else(|| "unknown".into()), seats)],
            By::Seat => seats.map(|seat| (seat.to_string(), seat..seat + 1)).collect(),
        };
        for (name, seats) in parts {
            let figures = name.split('x').map_while(|figure| figure.parse().ok()).collect();
            let part = self.parts.entry((figures, name)).or_default();
            for number in BTreeSet::from_iter(&numbers[seats.clone()]) {
                let own = seats.clone().filter(|&seat| numbers[seat] == *number);
                let totals = part.entry(*number).or_default();
                totals.add(record, numbers, own, play);
                totals.attempts.extend(self.scoring.is_relative().then(|| Attempt::of(record)));
            }
        }
    }

    /// `bots` has each bot's number and label. Only a solo game has a `scale`, and only relative
    /// scoring has `bests`.
    pub fn into_breakdown(
        self,
        bots: &[(usize, &str)],
        scale: Option<Scale>,
        bests: Option<&Bests>,
    ) -> Breakdown {
        let mut rows = Vec::new();
        for &(number, label) in bots {
            for ((_, name), part) in &self.parts {
                let Some(totals) = part.get(&number) else { continue };
                let mean = totals.mean();
                let [losses, draws, wins] = totals.results;
                rows.push(PartRow {
                    bot: label.to_owned(),
                    part: name.clone(),
                    games: totals.games,
                    samples: mean.samples(),
                    wins,
                    draws,
                    losses,
                    score: if scale.is_some() { None } else { mean.score() },
                    mean: scale.and_then(|scale| scale.estimate(&mean)),
                    relative: bests.and_then(|bests| totals.relative(bests)),
                });
            }
        }
        Breakdown { by: self.by, rows }
    }
}

impl Totals {
    /// Adds a game in which the bot had these `seats`.
    fn add(
        &mut self,
        record: &Record,
        numbers: &[usize],
        seats: impl Iterator<Item = usize>,
        play: Play,
    ) {
        let mut sum = if record.is_solo() { Sum::of_solo(record) } else { Sum::default() };
        if let Some(won) = record.won.filter(|_| record.is_solo()) {
            self.results[2 * usize::from(won)] += 1;
        }
        for seat in seats {
            self.games += 1;
            for (other, _) in record.seats.iter().zip(numbers).filter(|it| *it.1 != numbers[seat]) {
                let Some(half_points) = record.half_points(&record.seats[seat], other) else {
                    continue;
                };
                self.results[usize::from(half_points)] += 1;
                sum.add(Sum::of(f64::from(half_points) / 2.0));
            }
        }
        if sum.games == 0.0 {
            return;
        }
        self.rounds.entry(record.round().index).or_default().add(sum);
        if self.repetition.add(play) {
            self.originals.entry(play.board).or_default().add(sum);
        }
    }

    fn relative(&self, bests: &Bests) -> Option<f64> {
        let mut mean = Mean::default();
        self.attempts.iter().for_each(|&attempt| mean.add(Sum::of(bests.percent(attempt))));
        mean.value()
    }

    fn mean(&self) -> Mean {
        let (sums, share) = self.repetition.without_copies(&self.rounds, &self.originals);
        let mut mean = Mean::default();
        sums.values().for_each(|&sum| mean.add(sum));
        mean.thinned(share)
    }
}
