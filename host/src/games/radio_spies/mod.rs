//! Radio-spies: its referee, the HTTP client, and the practice server.

#[cfg(any(test, fuzzing))]
pub mod fuzzing;

mod boards;
mod client;
mod command;
mod fields;
mod layouts;
mod practice;
mod proxy;
mod puzzle;
mod referee;
mod reply;
mod request;
mod scene;
mod server;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use turncoat_plugin_api::Game as _;
use turncoat_plugin_api::radio_spies as api;

pub use self::command::Command;
use self::layouts::{Layouts, SIZE, SPIES};
use super::game::{BuiltIn, Game, Reopened, Starter, TestPosition};
use super::settings::BoardRequest;
use crate::base::{Error, Result};
use crate::contracts::{Boards, Controls, GameInfo, Record};

pub static GAME: BuiltIn = BuiltIn {
    info: &INFO,
    keys: &["size", "spies", "url", "token"],
    starter: Starter {
        strategy: include_str!("starter/lib.rs.in"),
        whole_games: "",
        config: include_str!("starter/config.toml.in"),
    },
    grid: |record| record.details.get("size")?.as_u64().map(|side| (side as usize, side as usize)),
    new: || Arc::new(RadioSpies),
};

static INFO: GameInfo = GameInfo {
    id: Cow::Borrowed(api::RadioSpies::ID),
    budget: Some(Duration::from_secs(5)),
    pace: Duration::from_millis(300),
    score_name: "attempts",
    higher_is_better: false,
    bundled: turncoat_bundled::radio_spies::EXPORTS,
    controls: Controls::Cursor,
    programs: None,
    rules_check: None,
};

struct RadioSpies;

impl Game for RadioSpies {
    fn info(&self) -> &GameInfo {
        &INFO
    }

    fn boards(&self, request: &BoardRequest) -> Result<Arc<dyn Boards>> {
        boards::new(request)
    }

    fn reopen(&self, record: &Record) -> Result<Reopened> {
        referee::reopen(record)
    }

    fn test_positions(&self) -> Result<Vec<TestPosition>> {
        let boards = [
            ("usual board", SIZE, SPIES),
            ("smallest board", 2, 1),
            ("full board", 3, 9),
            ("one square empty", 3, 8),
            ("12 transmitters", SIZE, 12),
            ("largest board", api::MAX_SIZE, 20),
            ("largest board, half full", api::MAX_SIZE, 338),
        ];
        let position = |(name, size, spies): (&str, _, _)| {
            let layouts = boards::Local(vec![Layouts::new(size, spies, 0).map_err(Error::new)?]);
            Ok(TestPosition { name: name.into(), seats: 1, referee: layouts.open(0)? })
        };
        boards.into_iter().map(position).collect()
    }
}
