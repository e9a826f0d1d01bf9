//! The games that pages link to. They are known by their addresses, and read again when needed.

use std::collections::BTreeMap;

use crate::contracts::Record;

/// Which of its games a table remembers, for pages to link to.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum LinkedGames {
    #[default]
    Nothing,
    /// One game for each bot against each other.
    Examples,
    EveryGame,
}

/// A counted game.
#[derive(Clone)]
pub struct GameEntry {
    pub address: String,
    pub index: u64,
    pub seats: Vec<SeatEntry>,
    pub won: Option<bool>,
}

#[derive(Clone)]
pub struct SeatEntry {
    /// The place of its bot among the rows.
    pub row: usize,
    pub score: f64,
    pub rank: u32,
    pub faults: u32,
    /// The turn of its first.
    pub first_fault: Option<u32>,
    pub out: bool,
}

#[derive(Default)]
pub struct Examples {
    /// By bot and opponent, a game that the bot won, or failing that drew. A bot that plays alone
    /// is its own opponent, and has its best game.
    best: BTreeMap<(usize, usize), (Demerit, GameEntry)>,
    /// In the order of their indices.
    pub all: Vec<GameEntry>,
    /// The address and index of each game that counts for no one, because a build changed in it.
    pub uncounted: Vec<(String, u64)>,
}

/// What speaks against a game as an example, the weightiest first.
type Demerit = (bool, bool, f64, u64);

impl Examples {
    /// `numbers` has the bot of each seat.
    pub(super) fn add(&mut self, record: &Record, numbers: &[usize], linked: LinkedGames) {
        if linked == LinkedGames::Nothing {
            return;
        }
        let faulted = record.seats.iter().any(|seat| seat.faults > 0);
        let seats = || numbers.iter().copied().zip(&record.seats);
        for ((i, one), (j, other)) in seats().flat_map(|one| seats().map(move |it| (one, it))) {
            let demerit = match record.is_solo() {
                true => (record.won == Some(false), faulted, -record.merit(one), record.index),
                false if i == j || record.half_points(one, other) < Some(1) => continue,
                false => (one.rank == other.rank, faulted, f64::from(one.rank), record.index),
            };
            if self.best.get(&(i, j)).is_none_or(|(known, _)| demerit < *known) {
                self.best.insert((i, j), (demerit, GameEntry::new(record, numbers)));
            }
        }
        self.all
            .extend((linked == LinkedGames::EveryGame).then(|| GameEntry::new(record, numbers)));
    }

    /// Goes over from bots' numbers to their `rows`.
    pub(super) fn renumber(mut self, rows: &[usize]) -> Self {
        let games = self.best.values_mut().map(|(_, game)| game).chain(&mut self.all);
        games.flat_map(|game| &mut game.seats).for_each(|seat| seat.row = rows[seat.row]);
        self.all
            .sort_by(|one, other| (one.index, &one.address).cmp(&(other.index, &other.address)));
        let best = self.best.into_iter().map(|((i, j), game)| ((rows[i], rows[j]), game));
        Self { best: best.collect(), ..self }
    }

    /// A game that shows `row` at its best against `opponent`, and whether it won that game.
    pub fn best(&self, row: usize, opponent: usize) -> Option<(&GameEntry, bool)> {
        self.best.get(&(row, opponent)).map(|((not_won, ..), game)| (game, !not_won))
    }
}

impl GameEntry {
    pub(super) fn new(record: &Record, rows: &[usize]) -> Self {
        let seats =
            rows.iter().zip(&record.seats).enumerate().map(|(place, (&row, seat))| SeatEntry {
                row,
                score: seat.score,
                rank: seat.rank,
                faults: seat.faults,
                first_fault: record.faults(place).map(|fault| fault.turn).min(),
                out: seat.out,
            });
        Self {
            address: record.address(),
            index: record.index,
            seats: seats.collect(),
            won: record.won,
        }
    }
}
