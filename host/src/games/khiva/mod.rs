//! Khiva: its maps, its judge, and the file protocol that programs play through.

pub mod generate;
pub mod protocol;

mod judge;
mod maps;
mod starts;
mod trials;

use turncoat_plugin_api::khiva::{self as api, Action};
use turncoat_plugin_api::{Game as _, wire};

use crate::base::Result;
use crate::contracts::{
    Controls, Game, Kind, Profile, Record, Reopened, Setting, Settings, Stage, Starter, Trial,
};

pub struct Khiva;

pub static PROFILE: Profile = Profile {
    id: api::Khiva::ID,
    budget_ms: 300,
    pace_ms: 100,
    settings: &[
        Setting::new(
            "map",
            Kind::Text,
            "MAP",
            "a map file, a folder of them, or rooms, caves, maze or open [default: rooms]",
        ),
        Setting::new(
            "size",
            Kind::Figures,
            "SIZE",
            "the size of generated maps, as 13 or 20x12 [default: 13]",
        ),
        Setting::new(
            "max_turns",
            Kind::Number,
            "N",
            "the turn limit [default: width × height × players / 2]",
        ),
    ],
    bundled: turncoat_bundled::khiva::EXPORTS,
    measures: ["score", "territory"],
    controls: Controls::Keys(&[
        ("M", '↑', "move"),
        ("B", ' ', "build"),
        ("A", '←', "left"),
        ("C", '→', "right"),
    ]),
    programs: Some(&protocol::Files),
    starter: Starter {
        strategy: include_str!("starter/lib.rs.in"),
        config: include_str!("starter/config.toml.in"),
    },
};

impl Game for Khiva {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn stage(
        &self,
        settings: &Settings,
        seed: u64,
        seats: Option<usize>,
        bots: usize,
    ) -> Result<Box<dyn Stage>> {
        Ok(Box::new(maps::Maps::new(settings, seed, seats, bots)?))
    }

    fn reopen(&self, record: &Record) -> Result<Reopened, String> {
        judge::reopen(record)
    }

    fn trials(&self) -> Result<Vec<Trial>> {
        trials::all()
    }

    fn describe(&self, action: &[u8]) -> String {
        wire::decode(action).map_or('?', Action::letter).into()
    }

    fn interpret(&self, _view: &[u8], text: &str) -> Result<Vec<u8>, String> {
        protocol::parse_action(text).map(|action| wire::encode(&action))
    }
}
