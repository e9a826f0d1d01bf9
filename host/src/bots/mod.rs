//! Turns a bot's description into seats: builds it, runs it under a deadline, restarts it and
//! reloads it. Nothing here knows any game.

pub mod relay;

mod bot;
mod build;
mod cache;
mod cargo;
mod checkpoint;
mod frame;
mod language;
mod plugin_seat;
mod program;
mod program_seat;
mod revision;
mod sources;
mod spec;
mod state_check;
mod tool;
mod watch;
mod worker;

pub use bot::Bot;
pub use build::{Build, Code};
pub use cache::kept_builds;
pub use checkpoint::Checkpoint;
pub use plugin_seat::PluginSeat;
pub use spec::{Conditions, ProgramSpec, Source, Spec};
pub use state_check::check_state;
pub use tool::Tool;
pub use watch::{Respec, watch};
pub use worker::Worker;
