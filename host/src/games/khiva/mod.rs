//! Khiva: its maps, its referee, and the file protocol that programs play through.

#[cfg(any(test, fuzzing))]
pub mod fuzzing;

mod command;
mod info;
mod maps;
mod protocol;
mod referee;
mod size;
mod test_positions;
mod turn;

use std::sync::Arc;

pub use self::command::Command;
use super::game::{BuiltIn, Game, Reopened, Starter, TestPosition};
use super::settings::BoardRequest;
use crate::base::Result;
use crate::contracts::{Boards, GameInfo, Record};

pub static GAME: BuiltIn = BuiltIn {
    info: &info::INFO,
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

    fn reopen(&self, record: &Record) -> Result<Reopened> {
        referee::reopen(record)
    }

    fn test_positions(&self) -> Result<Vec<TestPosition>> {
        test_positions::all()
    }
}
