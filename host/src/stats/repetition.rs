//! Notices when more rounds add nothing, because the bots play each board the same way each time.

use std::collections::{BTreeSet, HashMap};

use crate::bots::current_build;
use crate::contracts::Record;

#[derive(Default)]
pub struct Repetition {
    /// How each game of a round first went, by its board, its place in the round and its builds.
    courses: HashMap<(Option<u64>, u64, Vec<String>), u64>,
    varied: bool,
    pub repeats: u64,
}

impl Repetition {
    /// Tells whether the game is the first of its kind, while none has varied.
    pub fn add(&mut self, record: &Record) -> bool {
        if self.varied {
            return false;
        }
        let (round, course) = (record.round(), record.course());
        let builds =
            record.seats.iter().map(|seat| current_build(&record.game, seat).to_owned()).collect();
        let key = (round.board, record.index % round.games.max(1), builds);
        match self.courses.insert(key, course) {
            None => return true,
            Some(first) if first == course => self.repeats += 1,
            Some(_) => *self = Self { varied: true, ..Self::default() },
        }
        false
    }

    /// Whether games were played again, and every one went as it had before.
    pub fn is_total(&self) -> bool {
        self.repeats > 0
    }

    pub fn boards(&self) -> u64 {
        self.courses.keys().map(|(board, ..)| board).collect::<BTreeSet<_>>().len() as u64
    }
}
