//! Schedules a match's games and plays them, in parallel.

mod event;
mod game_runner;
mod jobs;
mod ladder;
mod log;
mod match_runner;
mod matchup;
mod metrics;
mod schedule;
mod seat_state;
mod settings;
mod setup_limit;
mod table_order;
mod tuning_runner;

pub use event::MatchEvent;
pub use match_runner::{MatchRunner, Summary};
pub use matchup::Match;
pub use schedule::{Schedule, ScheduleKind, Shard};
pub use settings::{GivenMatchSettings, MatchSettings};
pub use tuning_runner::TuningRunner;
