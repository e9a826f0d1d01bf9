//! A match as the user asked for it, in the config or on the command line.

use std::path::PathBuf;

use clap::Args;

use crate::base::Location;
use crate::base::settings::{Origins, Parsed, Table};
use crate::builds::GivenBotSettings;
use crate::contracts::{Params, Range};
use crate::games::{GameSource, GivenGameSettings};
use crate::matches::GivenMatchSettings;

#[derive(Clone)]
pub struct MatchRequest {
    pub name: Option<String>,
    pub game: GameSource,
    /// The GAME that stands for it.
    pub game_text: String,
    /// Each as it was written, and where if in a file.
    pub bots: Vec<(String, Option<Location>)>,
    /// Where the bots' paths start.
    pub base: PathBuf,
    pub settings: GivenSettings,
    pub origins: Origins,
}

#[derive(Clone, Default, Args)]
pub struct GivenSettings {
    #[command(flatten)]
    pub matchup: GivenMatchSettings,
    #[command(flatten)]
    pub bot: GivenBotSettings,
    #[command(flatten)]
    pub game: GivenGameSettings,
    /// A setting of your own game's rules; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", help_heading = "Game settings")]
    pub table: Vec<Parsed<Table>>,
    /// What `tune` searches.
    #[arg(skip)]
    pub ranges: Vec<Range>,
}

impl MatchRequest {
    /// The same match, in which `flags` win over its own settings.
    pub fn with_flags(mut self, flags: &GivenSettings) -> Self {
        for key in flags.matchup.keys().chain(flags.bot.keys()).chain(flags.game_keys()) {
            self.origins.0.remove(key);
        }
        let (flags, own) = (flags.clone(), self.settings);
        self.settings = GivenSettings {
            matchup: flags.matchup.over(own.matchup),
            bot: flags.bot.or(own.bot),
            game: flags.game.or(own.game),
            table: [own.table, flags.table].concat(),
            ranges: own.ranges,
        };
        self
    }
}

impl GivenSettings {
    /// The game's own settings, with later values over earlier ones.
    pub fn joined_table(&self) -> Params {
        self.table.iter().flat_map(|values| values.0.clone()).collect()
    }

    /// The keys of the game settings that have a value.
    pub fn game_keys(&self) -> impl Iterator<Item = &'static str> {
        self.game.keys().chain((!self.table.is_empty()).then_some("settings"))
    }
}
