//! A bot's code: built or copied, and safe from whatever then happens to its sources.

use std::sync::Arc;

use super::program::Program;
use super::revision::{self, Revision};
use super::{BotSettings, BotSource, BotSpec, Library, cache};
use crate::base::{Error, Result};
use crate::contracts::{GameInfo, ProgramProtocol};

#[derive(Clone)]
pub enum Code {
    Bundled,
    /// The one bundled bot of a game that is a plugin.
    Random,
    Library(Library),
    Program(Arc<Program>, ProgramProtocol),
}

impl Code {
    /// Builds or copies what `spec` names. A crate or a library need not know its `game`.
    pub fn obtain(spec: &BotSpec, game: Option<&GameInfo>, settings: &BotSettings) -> Result<Self> {
        let obtain =
            || match spec.revision.as_ref().map(|it| revision::find(&spec.source, it, settings)) {
                None => Self::from_source(&spec.source, game, settings),
                Some(revision) => match revision? {
                    Revision::Library(library) => Ok(Self::Library(library)),
                    Revision::CheckedOut { source, _lock } => {
                        Self::from_source(&source, game, settings)
                    }
                },
            };
        let code =
            obtain().map_err(|it| it.under(format!("bot {:?} cannot be built", spec.name)))?;
        if let (Some(path), Some(library)) = (spec.source.path(), code.library()) {
            cache::keep_build(path, library);
        }
        Ok(code)
    }

    fn from_source(
        source: &BotSource,
        game: Option<&GameInfo>,
        settings: &BotSettings,
    ) -> Result<Self> {
        Ok(match source {
            BotSource::Bundled if game.is_some_and(|game| game.bundled.is_empty()) => Self::Random,
            BotSource::Bundled => Self::Bundled,
            BotSource::Library(path) => Self::Library(Library::copy(path)?),
            BotSource::Crate(folder) => Self::Library(Library::build(folder, None, settings)?),
            BotSource::Program(program) => {
                let protocol = game.and_then(|game| game.programs).ok_or_else(|| {
                    let path = program.path.display();
                    Error::new(format!("{path} is a program, and this game takes only plugins"))
                        .hint("a crate's folder, or a library whose name ends in .so or .dylib")
                })?;
                Self::Program(Arc::new(Program::compile(program, protocol, settings)?), protocol)
            }
        })
    }

    pub fn library(&self) -> Option<&Library> {
        match self {
            Self::Library(library) => Some(library),
            _ => None,
        }
    }

    /// `None` for bundled code, in which each strategy has a hash of its own.
    pub(super) fn hash(&self) -> Option<&str> {
        match self {
            Self::Bundled | Self::Random => None,
            Self::Library(library) => Some(&library.hash),
            Self::Program(program, _) => Some(&program.hash),
        }
    }

    /// What an error calls a plugin's code.
    pub(super) fn origin(&self) -> String {
        let path = self.library().map(|library| library.origin.display().to_string());
        path.unwrap_or_else(|| "the built-in plugin".into())
    }
}
