//! A game whose rules are a plugin. They run in a worker, and never in the host.

mod boards;
pub mod kept;
mod library;
mod same_game;

use std::path::Path;
use std::sync::Arc;

use turncoat_plugin_api::Game as _;
use turncoat_plugin_api::khiva::Khiva;
use turncoat_plugin_api::radio_spies::RadioSpies;
use turncoat_plugin_api::wire::game::Description;

use self::boards::PluginBoards;
use self::library::Audience;
use super::game::{Game, TestPosition};
use super::rules::{self, Rules};
use super::settings::BoardRequest;
use crate::base::{Error, Result, text};
use crate::builds::{BotSettings, Library, build_rules};
use crate::contracts::{Boards, GameInfo, Record};

pub const KEYS: &[&str] = &["map", "max_turns", "settings"];
pub const SCORE_NAME: &str = "score";

pub struct PluginGame {
    info: GameInfo,
    rules: Arc<Rules>,
    library: Library,
}

impl PluginGame {
    /// Builds the crate at `path`, or copies the library there.
    pub fn build(path: &Path, settings: &BotSettings) -> Result<Self> {
        Self::of_library(&build_rules(path, settings)?, path, settings)
    }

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
        let id = &rules.description.id;
        if [Khiva::ID, RadioSpies::ID].contains(&&*text::canonical(id)) {
            return Err(rules::failure(
                source,
                format!("`ID` is {id:?}, the name of a built-in game"),
            ));
        }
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
        Ok(Arc::new(PluginBoards::new(&self.rules, &self.library, request)?))
    }

    fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    fn test_positions(&self) -> Result<Vec<TestPosition>> {
        let Description { min_seats, max_seats, .. } = self.rules.description;
        let mut counts = vec![min_seats, max_seats];
        counts.dedup();
        let position = |(seats, seed)| {
            let boards = PluginBoards::plain(&self.rules, &self.library, seats, seed);
            let name = format!("{}, seed {seed}", text::count(seats, "seat"));
            Ok(TestPosition { name, seats, referee: boards.open(0)? })
        };
        counts
            .into_iter()
            .flat_map(|seats| (0..3).map(move |seed| (seats, seed)))
            .map(position)
            .collect()
    }
}
