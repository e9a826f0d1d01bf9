//! A game as the user named it, before anything is built.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use turncoat_plugin_api::export::Export;

use super::game::{BuiltIn, Game};
use super::plugin::{self, PluginGame};
use crate::base::{Error, Result, notice, text};
use crate::builds::{BotSettings, Library};
use crate::contracts::Record;

#[derive(Clone)]
pub struct GameSource(Kind);

#[derive(Clone)]
enum Kind {
    BuiltIn(&'static BuiltIn),
    Plugin(PathBuf),
}

/// What a new bot for a game is made from.
pub enum BotTemplate<'a> {
    Starter(&'static BuiltIn),
    /// The types in this crate.
    Rules(&'a Path),
}

impl From<&'static BuiltIn> for GameSource {
    fn from(game: &'static BuiltIn) -> Self {
        Self(Kind::BuiltIn(game))
    }
}

impl GameSource {
    /// The game whose rules are this crate or library.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(Kind::Plugin(path.into()))
    }

    /// What is built to give its rules, and so can be watched.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Kind::BuiltIn(_) => None,
            Kind::Plugin(path) => Some(path),
        }
    }

    pub fn bot_template(&self) -> BotTemplate<'_> {
        match &self.0 {
            Kind::BuiltIn(game) => BotTemplate::Starter(game),
            Kind::Plugin(path) => BotTemplate::Rules(path),
        }
    }

    /// The keys of the game settings that it reads.
    pub fn keys(&self) -> &'static [&'static str] {
        match &self.0 {
            Kind::BuiltIn(game) => game.keys,
            Kind::Plugin(_) => plugin::KEYS,
        }
    }

    pub fn bundled(&self) -> &'static [Export] {
        match &self.0 {
            Kind::BuiltIn(game) => game.info.bundled,
            Kind::Plugin(_) => &[],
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
        match &self.0 {
            Kind::BuiltIn(game) => Ok((game.new)()),
            Kind::Plugin(path) => Ok(Arc::new(PluginGame::build(path, settings)?)),
        }
    }

    /// The game whose rules are `library`, which has been built from this source already.
    pub fn of_library(&self, library: &Library, settings: &BotSettings) -> Result<Arc<dyn Game>> {
        match &self.0 {
            Kind::BuiltIn(game) => Ok((game.new)()),
            Kind::Plugin(path) => Ok(Arc::new(PluginGame::of_library(library, path, settings)?)),
        }
    }
}

impl fmt::Display for GameSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::BuiltIn(game) => f.write_str(&game.info.id),
            Kind::Plugin(path) => f.write_str(&text::shell_word(path)),
        }
    }
}
