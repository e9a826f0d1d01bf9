//! Finds the kind of fault that cost a bot most, and keeps a game that shows it.

use std::collections::BTreeMap;
use std::path::Path;

use super::notable::Notable;
use crate::contracts::{EventKind, Record};

#[derive(Default)]
pub struct FaultCosts(BTreeMap<EventKind, Cost>);

struct Cost {
    /// The games in which it put the bot out.
    games: u64,
    turns: u64,
    first_game: Notable,
}

impl FaultCosts {
    pub fn add(&mut self, record: &Record, seat: usize, file: &Path) {
        let mut faults = record.faults(seat).peekable();
        while let Some(fault) = faults.next() {
            let game = || Notable::faulted(record, file);
            let new = || Cost { games: 0, turns: 0, first_game: game() };
            let cost = self.0.entry(fault.kind).or_insert_with(new);
            cost.turns += 1;
            cost.games += u64::from(record.seats[seat].out && faults.peek().is_none());
            if (record.index, &*record.match_id, &record.lineup) < cost.first_game.place() {
                cost.first_game = game();
            }
        }
    }

    /// How often each kind came, by its name.
    pub fn counts(&self) -> BTreeMap<&'static str, u64> {
        let count = |kind: EventKind| (kind.name(), self.0.get(&kind).map_or(0, |it| it.turns));
        EventKind::FAULTS.map(count).into()
    }

    /// The kind that cost the most games, and then the most turns.
    pub fn costliest(self) -> Option<(EventKind, Notable)> {
        let (kind, cost) = self.0.into_iter().max_by_key(|(_, cost)| (cost.games, cost.turns))?;
        Some((kind, cost.first_game))
    }
}
