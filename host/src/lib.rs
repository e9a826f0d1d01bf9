//! The Turncoat host. Its interface is the `turncoat` command; see the manual in `docs/`.

// Each part imports only from the parts below it here; a test checks that.
mod commands;

mod config;

mod views;

mod matches;

mod stats;

mod records;

mod games;

mod bots;

mod builds;

mod worker;

mod contracts;

mod platform;

mod base;

#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, not(fuzzing)))]
mod fuzzing;

pub use commands::main;

/// Compiles the manual's Rust examples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/reference/plugins.md")]
struct Manual;
