//! Turns a bot's description into seats: builds it, runs it under a deadline, restarts it and
//! reloads it. Nothing here knows any game.

pub mod relay;

mod bot;
mod build;
mod bundled;
mod cache;
mod cargo;
mod checkpoint;
mod frame;
mod freshness;
mod inputs;
mod layout;
mod lock;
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
pub use bundled::current_build;
pub use cache::kept_builds;
pub use checkpoint::Checkpoint;
pub use plugin_seat::PluginSeat;
pub use program::is_clutter;
pub use spec::{Conditions, ProgramSpec, Source, Spec, spelling};
pub use state_check::check_state;
pub use tool::Tool;
pub use watch::{Respec, watch};
pub use worker::Worker;
