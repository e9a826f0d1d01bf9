//! The few games of a match that are most worth looking at.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::text;
use crate::contracts::{Record, SeatResult};

const PER_REASON: usize = 3;

#[derive(Clone, Serialize)]
pub struct Notable {
    /// `lost`, `lopsided`, `longest`, `lowest` or `faulted`.
    pub reason: &'static str,
    pub index: u64,
    pub summary: String,
    #[serde(skip)]
    pub file: PathBuf,
    #[serde(skip)]
    pub record: Record,
    #[serde(skip)]
    weight: f64,
}

#[derive(Default)]
pub struct Notables(Vec<Notable>);

impl Notables {
    pub fn consider(&mut self, record: &Record, file: &Path) {
        let Some((reason, weight)) = assess(record) else { return };
        let before = |it: &Notable| {
            let order = it
                .reason
                .cmp(reason)
                .reverse()
                .then(weight.total_cmp(&it.weight))
                .then(it.index.cmp(&record.index));
            order.is_le()
        };
        let place = self.0.partition_point(before);
        if self.0[..place].iter().filter(|it| it.reason == reason).count() >= PER_REASON {
            return;
        }
        let seat = |seat: &SeatResult| {
            format!(
                "{} {}{}",
                seat.bot,
                text::number(seat.score, 1),
                if seat.out { " (out)" } else { "" }
            )
        };
        let summary = record.seats.iter().map(seat).collect::<Vec<_>>().join(", ");
        let (index, file, record) = (record.index, file.to_owned(), record.clone());
        self.0.insert(place, Notable { reason, index, summary, file, record, weight });
        if let Some((extra, _)) =
            self.0.iter().enumerate().filter(|(_, it)| it.reason == reason).nth(PER_REASON)
        {
            self.0.remove(extra);
        }
    }

    pub fn into_list(self) -> Vec<Notable> {
        self.0
    }
}

/// Why a game stands out, and how far. A game counts as lost if the match's first bot lost it.
fn assess(record: &Record) -> Option<(&'static str, f64)> {
    let faults: f64 = record.seats.iter().map(|seat| f64::from(seat.faults)).sum();
    let scores = || record.seats.iter().map(SeatResult::standing_score);
    let (least, most) = (scores().fold(f64::MAX, f64::min), scores().fold(f64::MIN, f64::max));
    let gap = (most - least) / scores().map(f64::abs).sum::<f64>().max(f64::MIN_POSITIVE);
    let cost = -record.merit(&record.seats[0]);
    let first = record.seats.iter().filter(|seat| seat.entry == 0).map(|seat| seat.rank).min();
    match record.won {
        _ if faults > 0.0 => Some(("faulted", faults)),
        Some(false) => Some(("lost", cost)),
        Some(true) if !record.higher_is_better => Some(("longest", cost)),
        Some(true) => Some(("lowest", cost)),
        None if record.is_solo() => Some(("lowest", cost)),
        None if first.is_some_and(|rank| rank > 1) => Some(("lost", gap)),
        None => (gap > 0.0).then_some(("lopsided", gap)),
    }
}
