//! Schedules. Each yields the games that a run lacks, and hears their results.

mod contest;
mod ladder;
mod play_order;
mod round_robin;
mod schedule;
mod scoreboard;
mod tuning;

pub use contest::ContestSchedule;
pub use ladder::Ladder;
pub use play_order::IDLE_SEATS;
pub use round_robin::RoundRobin;
pub use schedule::{Next, PlannedGame, PlannedSeat, Schedule};
pub use scoreboard::Scoreboard;
pub use tuning::TuningSchedule;
