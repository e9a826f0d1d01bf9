//! Turns a bot's description into seats: builds it, runs it under a deadline, restarts it and
//! reloads it.
//!
//! A [`BotSpec`] is what the user named. Its source gives [`Code`], which has a hash. Code that has
//! accepted a strategy and parameters is a [`Build`], and a [`Bot`] plays its newest one.

pub mod cache;

mod bot;
mod build;
mod build_seat;
mod bundled;
mod cargo;
mod checkout;
mod code;
mod compile_errors;
mod contest_plugin;
mod file_seat;
mod file_watcher;
mod git;
mod library;
mod line_process;
mod line_seat;
mod lock;
mod plugin_seat;
mod program;
mod program_folder;
mod program_params;
mod random_seat;
mod revision;
mod settings;
mod signal;
mod solo;
mod spec;
mod state_check;
mod strategy_worker;
mod tool;
mod watch;
mod watched_source;

pub use bot::Bot;
pub use build::{Build, list_strategies};
pub use bundled::current_build;
pub use cargo::{Cargo, Linker};
pub use checkout::Checkout;
pub use code::{Code, build_rules};
pub use contest_plugin::ContestPlugin;
pub use library::Library;

pub use program::is_clutter;
pub use random_seat::bundled_names;
pub use revision::Revision;
pub use settings::{BotSettings, GivenBotSettings};
pub use signal::BuildSignal;
pub use solo::play_one_seat;
pub use spec::{BotSource, BotSpec, ProgramSpec, spelling};
pub use state_check::check_state;
use strategy_worker::Checkpoint;
pub use tool::Tool;
pub use watch::{RulesBuild, WaitOn, Watcher};
pub use watched_source::ReadSpec;
