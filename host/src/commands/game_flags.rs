//! The flags that choose boards, for a command that plays games but no match.

use std::path::Path;
use std::sync::Arc;

use clap::Args;

use crate::base::settings::{Origins, Parsed, Table, Whole};
use crate::base::{Error, Result};
use crate::contracts::{Boards, GameInfo, Params};
use crate::games::{BoardRequest, Game, GameSettings, GivenGameSettings, SECRET_KEYS};

#[derive(Args)]
pub struct GameFlags {
    /// Play only with this number of seats
    #[arg(long, value_name = "N")]
    seats: Option<Parsed<Whole<1, 64>>>,
    #[command(flatten)]
    settings: GivenGameSettings,
    /// A setting of the game's rules; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", help_heading = "Game settings")]
    table: Vec<Parsed<Table>>,
}

impl GameFlags {
    pub fn seats(&self) -> Option<usize> {
        self.seats.as_ref().map(|seats| seats.0 as usize)
    }

    /// The game's own settings.
    pub fn table(&self) -> Params {
        self.table.iter().flat_map(|values| values.0.clone()).collect()
    }

    /// Without `seats`, they are for as many as a match of two bots has.
    pub fn boards(&self, game: &dyn Game, seats: Option<usize>) -> Result<Arc<dyn Boards>> {
        game.boards(&BoardRequest {
            settings: &self.settings.clone().with_defaults(),
            table: &self.table(),
            origins: &Origins::default(),
            earlier_rules: &[],
            seed: 0,
            seats,
            bots: seats.unwrap_or(2),
        })
    }

    /// Those that are given, as they are typed. A secret may come from the environment.
    fn keys(&self) -> impl Iterator<Item = String> {
        let own = [("seats", self.seats.is_some()), ("set", !self.table.is_empty())];
        let given = own.into_iter().filter_map(|(key, is_given)| is_given.then_some(key));
        let is_secret = |key: &&str| SECRET_KEYS.iter().any(|(secret, _)| secret == key);
        let keys = given.chain(self.settings.keys()).filter(move |key| !is_secret(key));
        keys.map(|key| key.replace('_', "-"))
    }

    pub fn first_key(&self) -> Option<String> {
        self.keys().next()
    }

    /// A bot is tried on the game's own positions, so these flags would do nothing for it.
    pub fn refuse_for_a_bot(&self, game: &GameInfo) -> Result<()> {
        match self.keys().find(|key| key != "set" || !game.is_dialogue()) {
            Some(key) => Err(Error::usage(format!("--{key} is for checking a game, not a bot"))),
            None => Ok(()),
        }
    }

    /// The lines of a match that say the same. `way` gives a path as the config has it.
    pub fn config_keys(&self, way: &dyn Fn(&Path) -> String) -> String {
        let GameSettings { map, max_turns, .. } = self.settings.clone().with_defaults();
        let maps =
            map.map(|maps| Vec::from_iter(maps.iter().map(|map| way(Path::new(map)))).into());
        let table = toml::Value::try_from(self.table()).ok().filter(|_| !self.table.is_empty());
        let number = |number: u64| toml::Value::from(number as i64);
        let seats = self.seats.as_ref().map(|seats| number(seats.0));
        let keys = [
            ("seats", seats),
            ("map", maps),
            ("max_turns", max_turns.map(number)),
            ("settings", table),
        ];
        keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
    }
}
