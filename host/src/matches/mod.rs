//! Schedules a match's games and plays them, in parallel.

mod event;
mod game_runner;
mod ladder_entries;
mod live_game;
mod log;
mod matchup;
mod metrics;
mod runner;
mod schedules;
mod seat_state;
mod seating;
mod settings;
mod setup_limit;
mod shard;
mod table_order;
mod tournament;

pub use event::MatchEvent;
pub use matchup::Match;
pub use runner::Runner;
pub use schedules::TuningSchedule;
pub use seating::{ScheduleKind, Seating};
pub use settings::{GivenMatchSettings, MatchSettings};
pub use shard::Shard;
pub use tournament::{Summary, play_match};
