//! Feeds the sequential test with the first two bots' results, one round at a time and in order,
//! so that its verdict depends neither on `jobs` nor on a resume.

use std::collections::BTreeMap;

use super::sprt::{Bounds, Finding, Sprt, THRESHOLD};
use crate::contracts::Record;

pub struct Sequence {
    test: Sprt,
    waiting: BTreeMap<u64, Partial>,
    next: u64,
    verdict: Verdict,
}

#[derive(Default)]
struct Partial {
    games: u64,
    total: f64,
    results: u32,
    /// Whether a build changed in one of its games.
    spoilt: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Verdict {
    pub bounds: Bounds,
    /// Whether gains are in Elo, and not in a solo game's score.
    pub elo: bool,
    pub finding: Option<Finding>,
    pub llr: f64,
    /// The first bot's mean score against the second, or its mean gain in a solo game.
    pub mean: Option<f64>,
    pub games: u64,
}

impl Verdict {
    pub const THRESHOLD: f64 = THRESHOLD;
}

impl Sequence {
    pub fn new(bounds: Bounds, solo: bool) -> Self {
        let verdict = Verdict { bounds, elo: !solo, finding: None, llr: 0.0, mean: None, games: 0 };
        Self { test: Sprt::new(bounds, !solo), waiting: BTreeMap::new(), next: 0, verdict }
    }

    pub fn add(&mut self, record: &Record) {
        if self.is_decided() {
            return;
        }
        let round = record.round();
        let partial = self.waiting.entry(round.index).or_default();
        partial.games += 1;
        partial.spoilt |= record.reloads().next().is_some();
        let seats = |entry| record.seats.iter().filter(move |seat| seat.entry == entry);
        if record.is_solo() {
            let cost = |entry| seats(entry).map(|seat| seat.standing_score()).sum::<f64>();
            (partial.total, partial.results) = (partial.total + cost(1) - cost(0), 1);
        }
        for half_points in
            seats(0).flat_map(|first| seats(1).map(|second| first.half_points_against(second)))
        {
            partial.total += f64::from(half_points) / 2.0;
            partial.results += 1;
        }

        while !self.is_decided()
            && self.waiting.get(&self.next).is_some_and(|next| next.games >= round.games)
        {
            if let Some(sample) =
                self.waiting.remove(&self.next).filter(|it| it.results > 0 && !it.spoilt)
            {
                self.test.add(sample.total / f64::from(sample.results), 1);
                let (finding, llr, mean) = (self.test.finding(), self.test.llr(), self.test.mean());
                self.verdict = Verdict {
                    finding,
                    llr,
                    mean,
                    games: self.verdict.games + sample.games,
                    ..self.verdict
                };
            }
            self.next += 1;
        }
    }

    pub fn is_decided(&self) -> bool {
        self.verdict.finding.is_some()
    }

    pub fn llr(&self) -> f64 {
        self.verdict.llr
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }
}
