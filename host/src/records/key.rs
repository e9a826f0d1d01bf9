//! Says when two records are of the same game, and so must count once.

use crate::base::quick_hash;
use crate::contracts::{Record, Version};

/// The game that was to be played, however it went.
#[derive(Clone, Copy)]
pub struct GameKey {
    /// A hash of what it shares with the games that differ from it only by their number.
    pub(super) series: u64,
    pub(super) number: u64,
}

impl GameKey {
    /// Within a match, the index says who sits where. A ladder's groups have indices of their own,
    /// whatever the order in which their bots were listed.
    pub fn of(record: &Record) -> Self {
        let key = if record.is_of_a_ladder() {
            Self::in_ladder(&record.match_id, &record.group(), record.index)
        } else {
            let mut builds = Vec::from_iter(record.seats.iter().map(|it| (it.entry, it.code())));
            builds.sort();
            Self { series: quick_hash((&record.match_id, builds)), number: record.index }
        };
        key.unless_unique(record)
    }

    /// `group` is sorted.
    pub fn in_ladder(id: &str, group: &[Version], index: u64) -> Self {
        Self { series: quick_hash((id, group)), number: index }
    }

    /// Among the matches with the record's conditions: by its round, and who sat where.
    pub(super) fn across_matches(record: &Record) -> Self {
        let series = quick_hash((&record.conditions, record.versions()));
        Self { series, number: record.round().index }.unless_unique(record)
    }

    /// The key of those games among its own that also have `more` in common.
    pub(super) fn narrowed(self, more: impl std::hash::Hash) -> Self {
        Self { series: quick_hash((self.series, more)), ..self }
    }

    /// A game with a reload, with a person or against a server is not the one that was planned.
    fn unless_unique(self, record: &Record) -> Self {
        let reloads = Vec::from_iter(record.reloads().map(|it| (it.turn, it.seat, &it.build)));
        match reloads.is_empty() && record.unique_id.is_none() {
            true => self,
            false => self.narrowed((reloads, &record.unique_id)),
        }
    }
}
