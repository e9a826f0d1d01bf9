//! A set of game indices, at about a bit each when they are dense.

use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct IndexSet(BTreeMap<u64, u64>);

impl IndexSet {
    /// Tells whether `index` is new.
    pub fn insert(&mut self, index: u64) -> bool {
        let is_new = !self.contains(index);
        *self.0.entry(index / 64).or_default() |= 1 << (index % 64);
        is_new
    }

    pub fn contains(&self, index: u64) -> bool {
        self.0.get(&(index / 64)).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }
}
