//! Notices when more rounds add nothing, because the bots play each board the same way each time.

use std::collections::{BTreeSet, HashMap};

use crate::contracts::Record;
use crate::records::Entrant;

#[derive(Default)]
pub struct Repetition {
    /// How each game of a round first went, by its board, its place in the round and its lineup.
    courses: HashMap<(Option<u64>, u64, Vec<Entrant>), u64>,
    varied: bool,
    pub repeats: u64,
}

impl Repetition {
    /// Tells whether the game is the first of its kind, while none has varied. In an `open` table,
    /// the games may be from runs that listed other bots, or in another order.
    pub fn add(&mut self, record: &Record, open: bool) -> bool {
        if self.varied {
            return false;
        }
        let round = record.round();
        let (games, course) = match open {
            true => (record.seats.len() as u64, record.course_by_seat()),
            false => (round.games.max(1), record.course()),
        };
        let key = (round.board, record.index % games, Entrant::lineup(record));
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
