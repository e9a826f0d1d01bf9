//! Radio-spies: its records, the HTTP client, and the practice server.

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
mod record;
mod remote;
mod reply;
mod request;
mod rules;
mod server;

use std::sync::Arc;

use turncoat_plugin_api::radio_spies as api;

pub use self::command::Command;
use self::layouts::{Layouts, SIZE, SPIES};
use self::record::Fields;
use self::remote::RemoteReferee;
use self::rules::{INFO, RULES};
use super::game::{BuiltIn, Game, Starter, TestPosition};
use super::rules::{Reopened, Rules};
use super::settings::BoardRequest;
use crate::base::{Error, Result};
use crate::contracts::{Boards, GameInfo, Record};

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

struct RadioSpies;

impl Game for RadioSpies {
    fn info(&self) -> &GameInfo {
        &INFO
    }

    fn boards(&self, request: &BoardRequest) -> Result<Arc<dyn Boards>> {
        boards::new(request)
    }

    fn reopen(&self, record: &Record) -> Result<Reopened> {
        match record.details::<Fields>()? {
            fields if record.is_solo() && fields.is_from_a_server() => {
                RemoteReferee::reopen(fields)
            }
            _ => RULES.reopen(record),
        }
    }

    fn rules(&self) -> &Arc<Rules> {
        &RULES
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
            let layouts = Layouts::new(size, spies, 0).map_err(Error::new)?;
            Ok(TestPosition { name: name.into(), seats: 1, referee: rules::start(&layouts, 0)? })
        };
        boards.into_iter().map(position).collect()
    }
}
