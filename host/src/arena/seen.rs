//! Tells apart the records that repeat a key.

use std::collections::HashMap;

use super::index_set::IndexSet;
use crate::bots::current_build;
use crate::contracts::Record;

/// The games met so far, by their keys: match, index and builds.
#[derive(Default)]
pub struct Seen(HashMap<[u8; 16], IndexSet>);

impl Seen {
    /// Tells whether the game is new.
    pub fn insert(&mut self, record: &Record) -> bool {
        // Sorted, so that a map's rotations share a set; the index fixes who sits where.
        let mut builds: Vec<_> = record
            .seats
            .iter()
            .map(|seat| (seat.entry, current_build(&record.game, seat)))
            .collect();
        builds.sort();
        let reloads: Vec<_> =
            record.reloads().map(|event| (event.turn, event.seat, &event.build)).collect();
        let hash = blake3::hash(
            format!("{:?}", (&record.match_id, builds, reloads, &record.ticket)).as_bytes(),
        );
        self.0
            .entry(std::array::from_fn(|byte| hash.as_bytes()[byte]))
            .or_default()
            .insert(record.index)
    }
}
