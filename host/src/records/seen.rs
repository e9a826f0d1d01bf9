//! Tells apart the records that repeat a key: match, index and builds.

use std::collections::HashMap;

use crate::bots::current_build;
use crate::contracts::Record;

/// Neighbouring games share an entry, which keeps a game to about ten bytes.
const BLOCK: usize = 16;
/// The bits of a digest that stand for how the game went. The rest stand for its times.
const COURSE: u64 = !0 << 24;

/// For each key, the least digest among its records. So which of them counts depends neither on
/// their order nor on who won.
#[derive(Default)]
pub struct Seen(HashMap<u128, Block>);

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
    pub fn insert(&mut self, record: &Record) -> Occurrence {
        let ((block, place), digest) = (self.locate(record), digest(record));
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
        let (block, place) = self.locate(record);
        let counts = block.digests[place] == digest(record) && block.claimed >> place & 1 == 0;
        block.claimed |= u16::from(counts) << place;
        counts
    }

    fn locate(&mut self, record: &Record) -> (&mut Block, usize) {
        // Sorted, so that a map's rotations share a block; the index fixes who sits where.
        let mut builds: Vec<_> = record
            .seats
            .iter()
            .map(|seat| (seat.entry, current_build(&record.game, seat)))
            .collect();
        builds.sort();
        let reloads: Vec<_> =
            record.reloads().map(|event| (event.turn, event.seat, &event.build)).collect();
        let block = record.index / BLOCK as u64;
        let key = format!("{:?}", (&record.match_id, builds, reloads, &record.ticket, block));
        let hash = blake3::hash(key.as_bytes());
        let key = u128::from_le_bytes(std::array::from_fn(|byte| hash.as_bytes()[byte]));
        (self.0.entry(key).or_default(), (record.index % BLOCK as u64) as usize)
    }
}

fn digest(record: &Record) -> u64 {
    let times = record.seats.iter().flat_map(|seat| seat.think_us.iter().flatten());
    let times = times.fold(0u64, |sum, &time| sum.wrapping_mul(31).wrapping_add(time.into()));
    (record.course() & COURSE | times & !COURSE).max(1)
}
