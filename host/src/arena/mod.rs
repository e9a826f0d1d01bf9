//! Schedules games, plays them in parallel, stores their records and sums them up. Nothing here
//! knows any one game.

pub mod recent;
pub mod stats;
pub mod store;

mod damage;
mod index_set;
mod log;
mod matchup;
mod pass;
mod reader;
mod replay;
mod schedule;
mod seen;
mod sitter;
mod table;

pub use matchup::{Match, Terms};
pub use pass::{Pass, Summary};
pub use reader::read_file;
pub use replay::Replay;
pub use schedule::{Format, Schedule, Shard};
pub use seen::{Seen, Sighting};
