//! The games: one folder for each that is built in, `plugin` and `external` for users' own, and
//! `rules` for the referee of them all. Nothing outside this folder knows any one game.

mod boards;
mod commands;
mod external;
mod game;
mod khiva;
mod map_files;
mod plugin;
mod radio_spies;
mod rules;
mod settings;
mod source;

use std::sync::Arc;

use turncoat_plugin_api::export::Export;

pub use self::commands::GameCommand;
use self::external::ExternalGame;
pub use self::external::{Better, TaskSpec};
pub use self::game::{BuiltIn, Game, TestPosition};
use self::plugin::PluginGame;
pub use self::plugin::kept::keep_beside;
pub use self::rules::Reopened;
pub use self::rules::check::check_rules;
pub use self::settings::{
    BoardRequest, EarlierRules, GameSettings, GivenGameSettings, SECRET_KEYS,
};
pub use self::source::{BotTemplate, GameSource, load_code};
#[cfg(any(test, fuzzing))]
pub use self::{
    khiva::fuzzing::{map, map_in},
    radio_spies::fuzzing::{http_reply, http_request},
};
use crate::base::{Result, text};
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
    let built_in = built_in(&record.game).map(|game| game.info.score_name);
    record.score_name().or(built_in).unwrap_or(plugin::SCORE_NAME)
}

/// The kind of board that `record` was played on. Where it does not say, its game's own fields do.
pub fn board_kind(record: &Record) -> BoardKind {
    record.board.clone().unwrap_or_else(|| board_kind_with(record, None))
}

/// The kind of board by the game's own fields, and by its `grid` if they give no size.
pub fn board_kind_with(record: &Record, grid: Option<(usize, usize)>) -> BoardKind {
    let name = record.details.get("map_name").and_then(|name| name.as_str());
    let grid = built_in(&record.game).and_then(|game| (game.grid)(record)).or(grid);
    let numbers = record.case().map(|case| Vec::from_iter(case.numbers.iter().map(f64::to_string)));
    let of_case = numbers.map(|numbers| numbers.join("x")).filter(|size| !size.is_empty());
    BoardKind {
        map: name.unwrap_or("generated").to_owned(),
        size: grid.map(|(width, height)| format!("{width}x{height}")).or(of_case),
    }
}

/// The rules that `record` was played under.
pub fn of_record(record: &Record) -> Result<Arc<dyn Game>> {
    match (built_in(&record.game), ExternalGame::of_record(record)) {
        (Some(game), _) => Ok((game.new)()),
        (None, Some(game)) => Ok(Arc::new(game?)),
        (None, None) => Ok(Arc::new(PluginGame::of_record(record)?)),
    }
}
