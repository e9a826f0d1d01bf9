//! The few games of a match that are most worth looking at.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::text;
use crate::contracts::{Record, SeatResult, Version};

const PER_REASON: usize = 3;

#[derive(Clone, Serialize)]
pub struct Notable {
    /// `lost`, `lopsided`, `longest`, `lowest` or `faulted`.
    pub reason: &'static str,
    pub index: u64,
    pub summary: String,
    /// Whether the first bot lost on this board against these opponents from every seat.
    pub every_seat: bool,
    #[serde(rename = "match")]
    pub match_id: String,
    pub lineup: Option<String>,
    #[serde(skip)]
    pub file: PathBuf,
    #[serde(skip)]
    pub record: Record,
    /// For each seat, the place of its bot among the rows.
    #[serde(skip)]
    pub rows: Vec<usize>,
    #[serde(skip)]
    weight: f64,
}

#[derive(Default)]
pub struct Notables {
    list: Vec<Notable>,
    /// Each group's games of a round, until all of its rotations are in.
    rotations: BTreeMap<GroupInRound, Rotations>,
    /// The least margin by which a game was decided.
    narrowest: Option<f64>,
    /// Whether no bot matters more than another.
    is_contest: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct GroupInRound {
    match_id: String,
    round: u64,
    bots: Vec<Version>,
    /// A bot that is entered twice is in two groups. A ladder's entries differ from run to run.
    entries: Option<BTreeSet<usize>>,
}

impl GroupInRound {
    fn of(record: &Record) -> Self {
        let entries = record.seats.iter().map(|seat| seat.entry);
        Self {
            match_id: record.match_id.clone(),
            round: record.round().index,
            bots: record.group(),
            entries: (!record.is_of_a_ladder()).then(|| entries.collect()),
        }
    }
}

/// The games of one group of bots on one board.
#[derive(Default)]
struct Rotations {
    games: usize,
    losses: usize,
    /// Those of the losses that no fault explains.
    lost: Vec<Notable>,
}

impl Notables {
    pub fn new(is_contest: bool) -> Self {
        Self { is_contest, ..Self::default() }
    }

    pub fn consider(&mut self, record: &Record, file: &Path) {
        let margin = margin(record);
        if margin > 0.0 {
            self.narrowest = Some(self.narrowest.map_or(margin, |least| least.min(margin)));
        }
        let mut game = assess(record, self.is_contest)
            .map(|(reason, weight)| Notable::new(record, file, reason, weight));
        if !record.is_solo() && !self.is_contest {
            let key = GroupInRound::of(record);
            let rotations = self.rotations.entry(key.clone()).or_default();
            rotations.games += 1;
            rotations.losses += usize::from(first_bot_lost(record));
            rotations.lost.extend(game.take_if(|game| game.reason == "lost"));
            if rotations.games == record.seats.len() {
                let rotations = self.rotations.remove(&key).unwrap_or_default();
                self.offer_losses(rotations);
            }
        }
        game.into_iter().for_each(|game| self.offer(game));
    }

    /// A board that was lost from every seat is shown by one game.
    fn offer_losses(&mut self, Rotations { losses, mut lost, .. }: Rotations) {
        lost.sort_by(Notable::order);
        if let Some(worst) = lost.first_mut().filter(|it| it.record.seats.len() == losses) {
            worst.every_seat = true;
            lost.truncate(1);
        }
        lost.into_iter().for_each(|game| self.offer(game));
    }

    /// Keeps the first few games for each reason, and the first with a fault of each bot. In a
    /// contest, no bot is shown losing twice.
    fn offer(&mut self, game: Notable) {
        let place = self.list.partition_point(|it| it.order(&game).is_le());
        self.list.insert(place, game);
        if self.is_contest {
            let mut losers = BTreeSet::new();
            self.list.retain(|game| {
                let loser = game.record.seats.iter().max_by_key(|seat| seat.rank);
                game.reason == "faulted" || losers.insert(loser.map(|seat| seat.bot.clone()))
            });
        }
        let most = |reason| if self.is_contest && reason == "faulted" { 0 } else { PER_REASON };
        let (mut kept, mut shown) = (BTreeMap::<_, usize>::new(), BTreeSet::new());
        self.list.retain(|Notable { reason, record, .. }| {
            let faulted = record.seats.iter().filter(|seat| seat.faults > 0);
            let new = faulted.filter(|&it| shown.insert((it.bot.clone(), it.version())));
            let (new, count) = (new.count(), kept.entry(*reason).or_default());
            *count += 1;
            *count <= most(*reason) || new > 0
        });
    }

    pub fn into_list(mut self) -> Vec<Notable> {
        std::mem::take(&mut self.rotations).into_values().for_each(|it| self.offer_losses(it));
        // Where a loser gets nothing, the scores may only say who won, as 3:0 does in every game.
        let is_ordinary = |record: &Record| {
            record.seats.iter().any(|seat| seat.score <= 0.0)
                && Some(margin(record)) <= self.narrowest
        };
        self.list.retain(|game| game.reason != "lopsided" || !is_ordinary(&game.record));
        self.list
    }
}

impl Notable {
    fn new(record: &Record, file: &Path, reason: &'static str, weight: f64) -> Self {
        let seat = |seat: &SeatResult| {
            let out = if seat.out { " (out)" } else { "" };
            format!("{} {}{out}", seat.bot, text::score(seat.score, 1))
        };
        Self {
            reason,
            index: record.index,
            summary: record.seats.iter().map(seat).collect::<Vec<_>>().join(", "),
            every_seat: false,
            match_id: record.match_id.clone(),
            lineup: record.lineup.clone(),
            file: file.to_owned(),
            record: record.clone(),
            rows: Vec::new(),
            weight,
        }
    }

    pub(super) fn faulted(record: &Record, file: &Path) -> Self {
        Self::new(record, file, "faulted", 0.0)
    }

    pub(super) fn with_rows(self, rows: Vec<usize>) -> Self {
        Self { rows, ..self }
    }

    /// Whether it is `lopsided` only beside closer games: in a duel, by less than two to one.
    pub fn is_narrow(&self) -> bool {
        self.reason == "lopsided" && self.weight * (self.record.seats.len() as f64) < 2.0 / 3.0
    }

    /// Within a reason, the game to look at first is the least. In a ladder, the latest run leads.
    fn order(&self, other: &Self) -> Ordering {
        (other.reason, other.date(), other.every_seat)
            .cmp(&(self.reason, self.date(), self.every_seat))
            .then(other.weight.total_cmp(&self.weight))
            .then_with(|| margin(&other.record).total_cmp(&margin(&self.record)))
            .then_with(|| self.place().cmp(&other.place()))
    }

    fn date(&self) -> Option<&str> {
        let first = self.record.seats.iter().find(|seat| seat.entry == 0)?;
        Some(&first.entered.as_ref()?.date)
    }

    pub(super) fn place(&self) -> (u64, &str, &Option<String>) {
        (self.index, &self.match_id, &self.lineup)
    }
}

fn margin(record: &Record) -> f64 {
    let scores = || record.seats.iter().map(SeatResult::standing_score);
    scores().fold(f64::MIN, f64::max) - scores().fold(f64::MAX, f64::min)
}

/// Whole scores that are one apart are as close as a decided game can be.
fn least_margin(record: &Record) -> f64 {
    f64::from(record.seats.iter().all(|seat| seat.score.fract() == 0.0))
}

fn first_bot_lost(record: &Record) -> bool {
    record.seats.iter().filter(|seat| seat.entry == 0).map(|seat| seat.rank).min() > Some(1)
}

/// Why a game stands out, and how far.
fn assess(record: &Record, is_contest: bool) -> Option<(&'static str, f64)> {
    let faults: f64 = record.seats.iter().map(|seat| f64::from(seat.faults)).sum();
    let all: f64 = record.seats.iter().map(|seat| seat.standing_score().abs()).sum();
    let gap = margin(record) / all.max(f64::MIN_POSITIVE);
    let cost = -record.merit(&record.seats[0]);
    match record.won {
        _ if faults > 0.0 => Some(("faulted", faults)),
        Some(false) => Some(("lost", cost)),
        Some(true) if !record.higher_is_better => Some(("longest", cost)),
        Some(true) => Some(("lowest", cost)),
        None if record.is_of_a_task() => None,
        None if record.is_solo() => Some(("lowest", cost)),
        None if first_bot_lost(record) && !is_contest => Some(("lost", gap)),
        None => (margin(record) > least_margin(record)).then_some(("lopsided", gap)),
    }
}
