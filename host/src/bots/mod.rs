//! Bots in play: their seats, and the watcher that gives them new builds.
//!
//! Code that has accepted a strategy and parameters is a [`Build`], and a [`Bot`] plays its newest one.

mod bot;
mod build;
mod contest_plugin;
mod seats;
mod signal;
mod solo;
mod state_check;
mod watch;

pub use bot::Bot;
pub use build::{Build, list_strategies};
pub use contest_plugin::ContestPlugin;
pub use seats::line_seat::IGNORED_OUTPUT;
pub use seats::random_seat::bundled_names;
pub use signal::BuildSignal;
pub use solo::play_one_seat;
pub use state_check::check_state;
pub use watch::{RulesBuild, WaitOn, Watcher};
