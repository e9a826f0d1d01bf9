//! Khiva: its maps, its records, and the file protocol that programs play through.

#[cfg(any(test, fuzzing))]
pub mod fuzzing;

mod command;
mod maps;
mod protocol;
mod record;
mod rules;
mod size;
mod test_positions;
mod turn;

use std::sync::Arc;

pub use self::command::Command;
use super::game::{BuiltIn, Game, Starter, TestPosition};
use super::rules::Rules;
use super::settings::BoardRequest;
use crate::base::Result;
use crate::contracts::{Boards, GameInfo};

pub static GAME: BuiltIn = BuiltIn {
    info: &rules::INFO,
    keys: &["map", "size", "max_turns"],
    starter: Starter {
        strategy: include_str!("starter/lib.rs.in"),
        whole_games: include_str!("starter/whole_games.rs.in"),
        config: include_str!("starter/config.toml.in"),
    },
    grid: |record| {
        let rows = record.details.get("map")?.as_array()?;
        Some((rows.first()?.as_str()?.chars().count(), rows.len()))
    },
    new: || Arc::new(Khiva),
};

struct Khiva;

impl Game for Khiva {
    fn info(&self) -> &GameInfo {
        GAME.info
    }

    fn boards(&self, request: &BoardRequest) -> Result<Arc<dyn Boards>> {
        Ok(Arc::new(maps::Maps::new(request)?))
    }

    fn rules(&self) -> &Arc<Rules> {
        &rules::RULES
    }

    fn test_positions(&self) -> Result<Vec<TestPosition>> {
        test_positions::all()
    }
}
