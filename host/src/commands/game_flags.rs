//! The flags that choose boards, for a command that plays games but no match.

use std::sync::Arc;

use clap::Args;

use crate::base::settings::{Origins, Parsed, Table, Whole};
use crate::base::{Error, Result};
use crate::contracts::{Boards, GameInfo, Params};
use crate::games::{BoardRequest, Game, GivenGameSettings, SECRET_KEYS};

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

    /// A bot is tried on the game's own positions, so these flags would do nothing for it.
    pub fn refuse_for_a_bot(&self, game: &GameInfo) -> Result<()> {
        let has_idle_settings = !self.table.is_empty() && !game.is_dialogue();
        let own = [("seats", self.seats.is_some()), ("set", has_idle_settings)];
        let given = own.into_iter().filter_map(|(key, is_given)| is_given.then_some(key));
        let is_secret = |key: &&str| SECRET_KEYS.iter().any(|(secret, _)| secret == key);
        match given.chain(self.settings.keys()).find(|key| !is_secret(key)) {
            Some(key) => Err(Error::usage(format!(
                "--{} is for checking a game, not a bot",
                key.replace('_', "-")
            ))),
            None => Ok(()),
        }
    }
}
