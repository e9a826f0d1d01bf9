//! What this turn's search has learnt about positions: a transposition table.

use turncoat_plugin_api::khiva::Player;

const ENTRIES: usize = 1 << 15;

/// Bounds on a position's value at one depth, and the action to try first.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entry {
    key: u64,
    pub(super) least: i16,
    pub(super) most: i16,
    pub(super) depth: u8,
    pub(super) action: u8,
    epoch: u16,
}

#[derive(Debug)]
pub(super) struct Memory {
    entries: Vec<Entry>,
    epoch: u16,
}

impl Default for Memory {
    fn default() -> Self {
        Self { entries: vec![Entry::default(); ENTRIES], epoch: 0 }
    }
}

impl Memory {
    /// Forgets everything, since values depend on the plans of the turn.
    pub(super) fn clear(&mut self) {
        if self.epoch == u16::MAX {
            *self = Self::default();
        }
        self.epoch += 1;
    }

    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let entry = self.entries[key as usize % ENTRIES];
        (entry.key == key && entry.epoch == self.epoch).then_some(entry)
    }

    pub(super) fn put(&mut self, key: u64, bounds: [i32; 2], depth: u8, action: u8) {
        let [least, most] = bounds.map(|bound| bound as i16);
        let entry = Entry { key, least, most, depth, action, epoch: self.epoch };
        self.entries[key as usize % ENTRIES] = entry;
    }
}

/// Spreads the bits of `value` over a whole key.
pub(super) fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A player's square and facing, in 14 bits.
#[inline]
pub(super) fn stance(Player { square, facing }: Player) -> u64 {
    u64::from(square.x) | u64::from(square.y) << 6 | (facing as u64) << 12
}
