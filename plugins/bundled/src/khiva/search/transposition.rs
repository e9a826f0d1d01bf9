//! The transposition table: what this turn's search has found out about each position.

const ENTRIES: usize = 1 << 15;

/// Bounds on a position's value at one depth, and the action to try first.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entry {
    key: u64,
    pub(super) lower: i16,
    pub(super) upper: i16,
    pub(super) depth: u8,
    pub(super) action: u8,
    generation: u16,
}

#[derive(Debug)]
pub(super) struct TranspositionTable {
    entries: Vec<Entry>,
    generation: u16,
}

impl Default for TranspositionTable {
    fn default() -> Self {
        Self { entries: vec![Entry::default(); ENTRIES], generation: 0 }
    }
}

impl TranspositionTable {
    /// Forgets everything, since values depend on the plans of the turn.
    pub(super) fn clear(&mut self) {
        if self.generation == u16::MAX {
            *self = Self::default();
        }
        self.generation += 1;
    }

    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let entry = self.entries[key as usize % ENTRIES];
        (entry.key == key && entry.generation == self.generation).then_some(entry)
    }

    pub(super) fn put(&mut self, key: u64, bounds: [i32; 2], depth: u8, action: u8) {
        let [lower, upper] = bounds.map(|bound| bound as i16);
        let entry = Entry { key, lower, upper, depth, action, generation: self.generation };
        self.entries[key as usize % ENTRIES] = entry;
    }
}
