//! Turns flags and TOML into checked matches.

mod bot_name;
mod entry;
mod file;
mod game_table;
mod naming;
mod pattern;
mod plan;
mod program_table;
mod ranges;
mod request;
#[cfg(test)]
mod tests;
mod typed_params;

pub use bot_name::resolve;
pub use file::Config;
pub use plan::{MatchPlan, shown_as};
pub use ranges::Ranges;
pub use request::{GivenSettings, MatchRequest};
pub use typed_params::without_params;
