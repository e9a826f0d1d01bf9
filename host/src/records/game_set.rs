//! The games that some records hold, each once.

use std::collections::HashMap;

use super::key::GameKey;
use crate::base::quick_hash;
use crate::contracts::Record;

/// Neighbouring games share an entry, which keeps a game to about ten bytes.
const BLOCK: u64 = 16;
/// The bits of a digest that stand for how the game went. The rest stand for its times.
const FINGERPRINT: u64 = !0 << 24;

/// Of the records of one game, that with the least digest should count. So the choice depends
/// neither on their order nor on who won.
#[derive(Default)]
pub struct GameSet {
    blocks: HashMap<(u64, u64), [Game; BLOCK as usize]>,
    /// When matches are merged: by a game's key and fingerprint, the match that had it first.
    first_matches: HashMap<(u64, u64), u64>,
    /// Whether a record has counted, and a later one should have in its place.
    pub is_outdated: bool,
}

/// Packed, so that a block takes no room for padding.
#[derive(Clone, Copy, Default)]
#[repr(Rust, packed)]
struct Game {
    /// 0 for a game that was not met.
    least_digest: u64,
    is_counted: bool,
    is_disputed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Occurrence {
    /// This record stands for its game.
    Counts,
    Duplicate,
    /// The first record to show that those of its game disagree. It does not count.
    Conflict,
}

impl GameSet {
    pub fn insert(&mut self, record: &Record) -> Occurrence {
        self.insert_as(GameKey::of(record), record)
    }

    /// For merged matches. Two of them have the same game if its seats had the same seeds, or if
    /// other seeds made no difference.
    pub fn insert_across_matches(&mut self, record: &Record) -> Occurrence {
        let key = GameKey::across_matches(record);
        let seeds: Vec<u64> = record.seats.iter().map(|seat| seat.seed).collect();
        let occurrence = self.insert_as(key.narrowed(seeds), record);
        if occurrence != Occurrence::Counts {
            return occurrence;
        }
        let GameKey { series, number } = key.narrowed(record.fingerprint());
        let own = quick_hash(&record.match_id);
        let first = *self.first_matches.entry((series, number)).or_insert(own);
        if first == own { Occurrence::Counts } else { Occurrence::Duplicate }
    }

    fn insert_as(&mut self, key: GameKey, record: &Record) -> Occurrence {
        let times = Vec::from_iter(record.seats.iter().map(|seat| &seat.think_us));
        let digest = (record.fingerprint() & FINGERPRINT | quick_hash(times) & !FINGERPRINT).max(1);
        let block = self.blocks.entry((key.series, key.number / BLOCK)).or_default();
        let game = &mut block[(key.number % BLOCK) as usize];
        let known = if game.least_digest == 0 { digest } else { game.least_digest };
        game.least_digest = known.min(digest);
        if digest <= known && !game.is_counted {
            game.is_counted = true;
            return Occurrence::Counts;
        }
        self.is_outdated |= digest < known;
        let is_conflict = (known ^ digest) & FINGERPRINT != 0 && !game.is_disputed;
        game.is_disputed |= is_conflict;
        if is_conflict { Occurrence::Conflict } else { Occurrence::Duplicate }
    }

    pub fn contains(&self, key: GameKey) -> bool {
        let block = self.blocks.get(&(key.series, key.number / BLOCK));
        block.is_some_and(|block| block[(key.number % BLOCK) as usize].is_counted)
    }

    /// For reading the same records again. Each game then counts by the record that should.
    pub fn rewind(&mut self) {
        for game in self.blocks.values_mut().flatten() {
            *game = Game { least_digest: game.least_digest, ..Game::default() };
        }
        self.first_matches.clear();
        self.is_outdated = false;
    }
}
