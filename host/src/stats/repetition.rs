//! Notices games that could not have gone otherwise. They are copies, and no evidence.

use std::collections::HashMap;

use crate::base::quick_hash;
use crate::contracts::Record;

/// A game, as far as it takes to tell whether it is a copy.
#[derive(Clone, Copy)]
pub struct Play {
    pub board: u64,
    /// The same for all rounds that differ in nothing but their seeds.
    setup: u64,
    /// Its place in the round, and who sat where.
    seating: u64,
    fingerprint: u64,
}

/// Follows one set of games, such as those of two bots.
#[derive(Default)]
pub struct Repetition {
    setups: HashMap<u64, Setup>,
    games: u64,
    /// The games that repeat an earlier one, in setups where none has ever differed.
    pub copies: u64,
    has_varied: bool,
}

#[derive(Default)]
struct Setup {
    /// The first fingerprint of each seating, until some game differs from it.
    firsts: HashMap<u64, u64>,
    copies: u64,
    has_varied: bool,
}

impl Play {
    /// In an `open` table, the games may be from runs that listed other bots, or in another order.
    pub fn new(record: &Record, open: bool) -> Self {
        let round = record.round();
        // Two files with the same text are one map.
        let given = record.map_identity().filter(|_| round.board.is_some() && !round.generated);
        let board = quick_hash(given.ok_or(round.board));
        let games = if open { record.seats.len() as u64 } else { round.games.max(1) };
        Self {
            board,
            setup: quick_hash((board, round.order)),
            seating: quick_hash((record.index % games, record.versions())),
            fingerprint: record.fingerprint(),
        }
    }
}

impl Repetition {
    /// Tells whether the game is the first of its kind, while none in its setup has varied.
    pub fn add(&mut self, play: Play) -> bool {
        self.games += 1;
        let setup = self.setups.entry(play.setup).or_default();
        if setup.has_varied {
            return false;
        }
        match setup.firsts.insert(play.seating, play.fingerprint) {
            None => return true,
            Some(first) if first == play.fingerprint => {
                setup.copies += 1;
                self.copies += 1;
            }
            // So chance has a part here, and the earlier games were alike by chance.
            Some(_) => {
                self.copies -= setup.copies;
                self.has_varied = true;
                *setup = Setup { has_varied: true, ..Setup::default() };
            }
        }
        false
    }

    /// Whether games were played again, and every one went as it had before.
    pub fn is_total(&self) -> bool {
        self.copies > 0 && !self.has_varied
    }

    /// The share of the games that are no copies.
    pub fn evidence(&self) -> f64 {
        1.0 - self.copies as f64 / self.games.max(1) as f64
    }

    /// Which of two sums to go by, and the share of it that is evidence.
    pub fn without_copies<T>(&self, rounds: T, originals: T) -> (T, f64) {
        if self.is_total() { (originals, 1.0) } else { (rounds, self.evidence()) }
    }
}
