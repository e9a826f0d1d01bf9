//! A game whose rules are a plugin. They run in a worker, and never in the host.

pub mod kept;
mod library;
pub mod same_game;

use std::path::Path;
use std::sync::Arc;

use turncoat_plugin_api::wire::game::Description;

use self::library::Audience;
use super::boards::{RulesCode, SeededBoards};
use super::game::{Game, TestPosition};
use super::rules::{self, Rules};
use super::settings::BoardRequest;
use crate::base::{Error, Result};
use crate::builds::{BotSettings, Library};
use crate::contracts::{Boards, GameInfo, Record};

pub const KEYS: &[&str] = &["map", "max_turns", "settings"];
pub const SCORE_NAME: &str = "score";

pub struct PluginGame {
    info: GameInfo,
    rules: Arc<Rules>,
    library: Library,
}

impl PluginGame {
    /// The game in `library`, which has been made from `path`.
    pub fn of_library(library: &Library, path: &Path, settings: &BotSettings) -> Result<Self> {
        let game = Self::load(library.clone(), path, settings.debug)?;
        kept::keep_in_cache(&game.info.id, library);
        Ok(game)
    }

    /// The kept build of the rules that `record` was played under.
    pub fn of_record(record: &Record) -> Result<Self> {
        let (id, Some(hash)) = (&record.game, record.rules()) else {
            return Err(Error::new(format!("there is no game named {:?}", record.game)));
        };
        let library = kept::find(hash, record.file.as_deref()).ok_or_else(|| {
            Error::new(format!("the rules of {id} are gone: build {hash} is not in the cache"))
                .detail(format!("nor does {} lie beside the records", kept::file_name(hash)))
                .hint("turncoat replay --game PATH, with the crate or library of those rules")
        })??;
        let path = library.origin.clone();
        Self::load(library, &path, false)
    }

    fn load(library: Library, source: &Path, debug: bool) -> Result<Self> {
        let audience = if debug { Audience::Debugger } else { Audience::User };
        let rules = library::load(&library, source, audience)?;
        rules.refuse_built_in_id()?;
        Ok(Self { info: rules::game_info(&rules.description), rules, library })
    }
}

impl Game for PluginGame {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn library(&self) -> Option<&Library> {
        Some(&self.library)
    }

    fn boards(&self, request: &BoardRequest) -> Result<Arc<dyn Boards>> {
        let code = RulesCode::Plugin(self.library.clone());
        Ok(Arc::new(SeededBoards::new(&self.rules, code, request)?))
    }

    fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    fn test_positions(&self) -> Result<Vec<TestPosition>> {
        let Description { min_seats, max_seats, .. } = self.rules.description;
        let mut seats = vec![min_seats, max_seats];
        seats.dedup();
        SeededBoards::test_positions(&self.rules, &RulesCode::Plugin(self.library.clone()), &seats)
    }
}
