//! The games: one folder for each that is built in, `plugin` for all others, and `rules` for the
//! referee of them all. Nothing outside this folder knows any one game.

mod commands;
mod game;
mod khiva;
mod map_files;
mod plugin;
mod radio_spies;
mod rules;
mod settings;

use std::path::PathBuf;
use std::sync::Arc;

use turncoat_plugin_api::export::Export;

pub use self::commands::GameCommand;
pub use self::game::{BuiltIn, Game, TestPosition};
use self::plugin::PluginGame;
pub use self::plugin::kept::keep_beside;
pub use self::rules::Reopened;
pub use self::rules::check::check_rules;
pub use self::settings::{
    BoardRequest, EarlierRules, GameSettings, GivenGameSettings, SECRET_KEYS,
};
#[cfg(any(test, fuzzing))]
pub use self::{
    khiva::fuzzing::{map, map_in},
    radio_spies::fuzzing::{http_reply, http_request},
};
use crate::base::{Error, Result, notice, text};
use crate::bots::{BotSettings, Library};
use crate::contracts::{BoardKind, Record};

pub const BUILT_IN: &[&BuiltIn] = &[&khiva::GAME, &radio_spies::GAME];

/// What a bare `turncoat run` plays where there is no config.
pub const BUILT_IN_CONFIG: &str = include_str!("built_in.toml");

pub fn built_in(name: &str) -> Option<&'static BuiltIn> {
    BUILT_IN.iter().copied().find(|game| game.info.id == text::canonical(name))
}

/// Every built-in game's bundled strategies.
pub fn bundled() -> impl Iterator<Item = &'static Export> {
    BUILT_IN.iter().flat_map(|game| game.info.bundled)
}

/// What tables call a score in the game of `record`. Standings need no more of a game than this.
pub fn score_name(record: &Record) -> &str {
    let declared = record.details.get("score_name").and_then(|name| name.as_str());
    let built_in = built_in(&record.game).map(|game| game.info.score_name);
    declared.or(built_in).unwrap_or(plugin::SCORE_NAME)
}

/// The kind of board that `record` was played on. Where it does not say, its game's own fields do.
pub fn board_kind(record: &Record) -> BoardKind {
    record.board.clone().unwrap_or_else(|| board_kind_with(record, None))
}

/// The kind of board by the game's own fields, and by its `grid` if they give no size.
pub fn board_kind_with(record: &Record, grid: Option<(usize, usize)>) -> BoardKind {
    let name = record.details.get("map_name").and_then(|name| name.as_str());
    let grid = built_in(&record.game).and_then(|game| (game.grid)(record)).or(grid);
    BoardKind {
        map: name.unwrap_or("generated").to_owned(),
        size: grid.map(|(width, height)| format!("{width}x{height}")),
    }
}

/// The rules that `record` was played under.
pub fn of_record(record: &Record) -> Result<Arc<dyn Game>> {
    match built_in(&record.game) {
        Some(game) => Ok((game.new)()),
        None => Ok(Arc::new(PluginGame::of_record(record)?)),
    }
}

/// A game as the user named it, before anything is built.
#[derive(Clone)]
pub enum GameSource {
    BuiltIn(&'static BuiltIn),
    /// A crate or a library.
    Plugin(PathBuf),
}

impl GameSource {
    /// The keys of the game settings that it reads.
    pub fn keys(&self) -> &'static [&'static str] {
        match self {
            Self::BuiltIn(game) => game.keys,
            Self::Plugin(_) => plugin::KEYS,
        }
    }

    pub fn bundled(&self) -> &'static [Export] {
        match self {
            Self::BuiltIn(game) => game.info.bundled,
            Self::Plugin(_) => &[],
        }
    }

    /// Builds the rules, to play `record` again under them in place of its own.
    pub fn load_for(&self, record: &Record, settings: &BotSettings) -> Result<Arc<dyn Game>> {
        let game = self.load(settings)?;
        let (id, recorded) = (&game.info().id, &record.game);
        if text::canonical(id) != text::canonical(recorded) {
            return Err(Error::usage(format!(
                "{self} is the game {id}, but the record is of {recorded}"
            )));
        }
        let build = game.library().map(|library| library.hash.as_str());
        if let Some((old, new)) = record.rules().zip(build).filter(|(old, new)| old != new) {
            notice::warn(format_args!(
                "the game was played under build {old} of the rules, and this is build {new}"
            ));
        }
        Ok(game)
    }

    /// Builds the rules, if they need it.
    pub fn load(&self, settings: &BotSettings) -> Result<Arc<dyn Game>> {
        match self {
            Self::BuiltIn(game) => Ok((game.new)()),
            Self::Plugin(path) => Ok(Arc::new(PluginGame::build(path, settings)?)),
        }
    }

    /// The game whose rules are `library`, which has been built from this source already.
    pub fn of_library(&self, library: &Library, settings: &BotSettings) -> Result<Arc<dyn Game>> {
        match self {
            Self::BuiltIn(game) => Ok((game.new)()),
            Self::Plugin(path) => Ok(Arc::new(PluginGame::of_library(library, path, settings)?)),
        }
    }
}

impl std::fmt::Display for GameSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::BuiltIn(game) => game.info.id.fmt(f),
            Self::Plugin(path) => text::shell_word(path).fmt(f),
        }
    }
}
