//! Random numbers that follow from a seed, identically on every machine and in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// Seeds go up to this, so that JSON readers that use doubles keep them exact.
pub const MAX_SEED: u64 = (1 << 53) - 1;

/// A stream of random numbers.
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// A stream of its own for each `purpose` and each list of `numbers`.
    pub fn new(purpose: &str, numbers: &[u64]) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(purpose.as_bytes());
        for number in numbers {
            hasher.update(&number.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(hasher.finalize().into()))
    }

    /// A number up to [`MAX_SEED`].
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64() & MAX_SEED
    }

    /// A number in `0..bound`. Written out because `rand`'s own may change between versions.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
