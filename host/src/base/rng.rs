//! Random numbers that follow from a seed. The bundled map generators draw from the same streams.

pub use turncoat_bundled::stable_rng::{MAX_SEED, Rng};
