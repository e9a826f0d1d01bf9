//! What every other part needs: errors, messages, limits, and text as people save it.

pub mod interrupt;
pub mod limits;
pub mod members;
pub mod msgpack;
pub mod notice;
pub mod rng;
pub mod settings;
pub mod shape;
pub mod text;

mod error;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::{Error, ErrorKind, Location, Result};

/// Source files carried in the binary, as `(path, text)`.
pub mod embedded {
    include!(concat!(env!("OUT_DIR"), "/embedded.rs"));
}

/// Locks a mutex whose data stays usable even if a holder panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The eight hexadecimal digits that name a build or a match.
pub fn short_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..8].to_owned()
}

/// A hash for telling values apart within one run. It is never stored.
pub fn quick_hash(value: impl std::hash::Hash) -> u64 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
