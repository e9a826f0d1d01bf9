//! Radio-spies: its referee, the HTTP client, and the practice server.

pub mod server;

mod client;
mod fields;
mod hunt;
mod layouts;
mod practice;
mod proxy;
mod reply;
mod request;
mod stage;

use std::time::Duration;

use turncoat_plugin_api::radio_spies::{self as api, Square, View};
use turncoat_plugin_api::{Game as _, wire};

use crate::base::{Problem, Result};
use crate::contracts::{
    Controls, Game, Kind, Profile, Record, Reopened, Setting, Settings, Stage, Starter, Trial,
};

pub use layouts::{Layouts, SIZE, SPIES};
pub use practice::Practice;

/// A game is lost if it takes longer than this from the opening request.
pub const TIME_LIMIT: Duration = Duration::from_secs(240);
/// The last part of a server's address.
const PAGE: &str = "/radio-spies.php";

pub struct RadioSpies;

static PROFILE: Profile = Profile {
    id: api::RadioSpies::ID,
    budget_ms: 5000,
    pace_ms: 300,
    settings: &[
        Setting::new("size", Kind::Figures, "SIZE", "the board's side, from 2 to 26 [default: 12]"),
        Setting::new("spies", Kind::Number, "N", "the number of transmitters [default: 9]"),
        Setting::new("url", Kind::Text, "URL", "play against the server at this address"),
        Setting::new(
            "token",
            Kind::Secret("TURNCOAT_TOKEN"),
            "TOKEN",
            "your token for that server",
        ),
    ],
    bundled: turncoat_bundled::radio_spies::EXPORTS,
    measures: ["attempts", "found"],
    controls: Controls::Cursor,
    programs: None,
    starter: Starter {
        strategy: include_str!("starter/lib.rs.in"),
        config: include_str!("starter/config.toml.in"),
    },
};

impl Game for RadioSpies {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn stage(
        &self,
        settings: &Settings,
        seed: u64,
        seats: Option<usize>,
        _bots: usize,
    ) -> Result<Box<dyn Stage>> {
        if seats.is_some_and(|seats| seats != 1) {
            return Err(
                settings.refuse("seats", "must be 1 in radio-spies, where each bot hunts alone")
            );
        }
        stage::new(settings, seed)
    }

    fn reopen(&self, record: &Record) -> Result<Reopened, String> {
        hunt::reopen(record)
    }

    fn trials(&self) -> Result<Vec<Trial>> {
        let boards = [
            ("usual board", SIZE, SPIES),
            ("smallest board", 2, 1),
            ("full board", 3, 9),
            ("one square empty", 3, 8),
            ("12 transmitters", SIZE, 12),
            ("largest board", api::MAX_SIZE, 20),
            ("largest board, half full", api::MAX_SIZE, 338),
        ];
        let trial = |(name, size, spies)| {
            let layouts = Layouts::new(size, spies, 0).map_err(Problem::new)?;
            Ok(Trial { name, referee: layouts.open(0)? })
        };
        boards.into_iter().map(trial).collect()
    }

    fn describe(&self, action: &[u8]) -> String {
        wire::decode::<Square>(action).map_or_else(|_| "?".into(), |square| square.to_string())
    }

    fn interpret(&self, view: &[u8], text: &str) -> Result<Vec<u8>, String> {
        let view: View = wire::decode(view).map_err(|error| error.to_string())?;
        let square = text.parse().and_then(|square| view.check(square).map(|()| square));
        square.map(|square| wire::encode(&square)).map_err(|error| error.to_string())
    }
}
