//! Tells apart the records that repeat a key: match, index and builds, or in a ladder the lineup.

use std::collections::HashMap;

use super::Entrant;
use crate::bots::current_build;
use crate::contracts::Record;

/// Neighbouring games share an entry, which keeps a game to about ten bytes.
const BLOCK: usize = 16;
/// The bits of a digest that stand for how the game went. The rest stand for its times.
const COURSE: u64 = !0 << 24;

/// For each key, the least digest among its records. So which of them counts depends neither on
/// their order nor on who won.
#[derive(Default)]
pub struct Seen {
    blocks: HashMap<u128, Block>,
    /// Whether a game is the same in any match with the same conditions, given its round, its
    /// lineup and its seats' seeds.
    across_matches: bool,
}

#[derive(Default)]
struct Block {
    /// 0 for a game that was not met.
    digests: [u64; BLOCK],
    disputed: u16,
    claimed: u16,
}

#[derive(PartialEq)]
pub enum Occurrence {
    New,
    /// The key was met before. `preferred` is whether this record should count in its place, and
    /// `conflict` whether it is the first to show that the key's records disagree.
    Again {
        preferred: bool,
        conflict: bool,
    },
}

impl Seen {
    pub fn new(across_matches: bool) -> Self {
        Self { across_matches, ..Self::default() }
    }

    pub fn insert(&mut self, record: &Record) -> Occurrence {
        let (digest, (block, place)) = (self.digest(record), self.locate(record));
        let known = block.digests[place];
        if known == 0 {
            block.digests[place] = digest;
            return Occurrence::New;
        }
        let conflict = (known ^ digest) & COURSE != 0 && block.disputed >> place & 1 == 0;
        block.disputed |= u16::from(conflict) << place;
        block.digests[place] = known.min(digest);
        Occurrence::Again { preferred: digest < known, conflict }
    }

    /// Once all records are inserted, this is true for one record of each key.
    pub fn claim(&mut self, record: &Record) -> bool {
        let (digest, (block, place)) = (self.digest(record), self.locate(record));
        let counts = block.digests[place] == digest && block.claimed >> place & 1 == 0;
        block.claimed |= u16::from(counts) << place;
        counts
    }

    fn locate(&mut self, record: &Record) -> (&mut Block, usize) {
        let (mut block, mut place) = (record.index / BLOCK as u64, record.index % BLOCK as u64);
        let players = match record.conditions.as_ref().filter(|_| self.across_matches) {
            Some(conditions) => {
                (block, place) = (record.round().index, 0);
                let seeds: Vec<u64> = record.seats.iter().map(|seat| seat.seed).collect();
                format!("{:?}", (conditions, Entrant::lineup(record), seeds))
            }
            None if record.is_of_a_ladder() => {
                format!("{:?}", (&record.match_id, Entrant::lineup(record)))
            }
            None => {
                // Sorted, so that a map's rotations share a block; the index fixes who sits where.
                let build = |seat| current_build(&record.game, seat);
                let mut builds: Vec<_> =
                    record.seats.iter().map(|seat| (seat.entry, build(seat))).collect();
                builds.sort();
                format!("{:?}", (&record.match_id, builds))
            }
        };
        let reloads: Vec<_> =
            record.reloads().map(|event| (event.turn, event.seat, &event.build)).collect();
        let key = format!("{players}{:?}", (reloads, &record.unique_id, block));
        let hash = blake3::hash(key.as_bytes());
        let key = u128::from_le_bytes(std::array::from_fn(|byte| hash.as_bytes()[byte]));
        (self.blocks.entry(key).or_default(), place as usize)
    }

    fn digest(&self, record: &Record) -> u64 {
        let times = record.seats.iter().flat_map(|seat| seat.think_us.iter().flatten());
        let times = times.fold(0u64, |sum, &time| sum.wrapping_mul(31).wrapping_add(time.into()));
        (record.fingerprint() & COURSE | times & !COURSE).max(1)
    }
}

/// Finds games that went the same way between the same bots in the same round of two matches. The
/// seats' seeds may differ, and then they made no difference.
#[derive(Default)]
pub struct Twins(HashMap<blake3::Hash, String>);

impl Twins {
    /// Tells whether no other match has had the game.
    pub fn insert(&mut self, record: &Record) -> bool {
        let place = (&record.conditions, record.round().index, &record.unique_id);
        let key = format!("{:?}", (place, Entrant::lineup(record), record.fingerprint()));
        let first = self.0.entry(blake3::hash(key.as_bytes()));
        *first.or_insert_with(|| record.match_id.clone()) == record.match_id
    }
}
