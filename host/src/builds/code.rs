//! A bot's code: built or copied, and safe from whatever then happens to its sources.

use std::path::Path;
use std::sync::Arc;

use super::cargo::{Cargo, build_plugin};
use super::program::{Program, Sources};
use super::revision::{Content, Revision};
use super::{BotSettings, BotSource, BotSpec, Checkout, Library, cache};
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
        let code = match &spec.revision {
            Some(revision) => Self::at_revision(&spec.source, revision, game, settings),
            None => Self::from_source(&spec.source, game, settings),
        };
        let code = code.map_err(|it| it.under(format!("bot {:?} cannot be built", spec.name)))?;
        if let (Some(path), Some(library)) = (spec.source.path(), code.library()) {
            cache::keep_build(path, library);
        }
        Ok(code)
    }

    fn at_revision(
        source: &BotSource,
        revision: &Revision,
        game: Option<&GameInfo>,
        settings: &BotSettings,
    ) -> Result<Self> {
        match (&revision.content, source.path()) {
            (_, None) => Self::from_source(source, game, settings),
            (Content::KeptBuild(library), _) => Library::copy(library).map(Self::Library),
            (Content::Commit(commit), Some(path)) => {
                let checkout = Checkout::new(commit, path)?;
                match source.moved_to(checkout.path()) {
                    BotSource::Crate(_) => {
                        let mut library = build_plugin(&Cargo::of_checkout(&checkout)?, settings)?;
                        // The checkout will hold other revisions, so nobody may follow its files.
                        library.inputs = Arc::default();
                        Ok(Self::Library(library))
                    }
                    old => Self::from_source(&old, game, settings),
                }
            }
        }
    }

    fn from_source(
        source: &BotSource,
        game: Option<&GameInfo>,
        settings: &BotSettings,
    ) -> Result<Self> {
        Ok(match source {
            BotSource::Human => return Err(Error::new("a person has no code")),
            BotSource::Bundled if game.is_some_and(|game| game.bundled.is_empty()) => Self::Random,
            BotSource::Bundled => Self::Bundled,
            BotSource::Library(path) => Self::Library(Library::copy(path)?),
            BotSource::Crate(folder) => Self::Library(build_plugin(&Cargo::of(folder)?, settings)?),
            BotSource::Program(program) => {
                let protocol = game.and_then(|game| game.programs).ok_or_else(|| {
                    let path = program.path.display();
                    Error::new(format!("{path} is a program, and this game takes only plugins"))
                        .hint("a crate's folder, or a library whose name ends in .so or .dylib")
                })?;
                let sources = Sources::find(program, protocol.files())?;
                Self::Program(Arc::new(Program::compile(&sources, program, settings)?), protocol)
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
    pub fn hash(&self) -> Option<&str> {
        match self {
            Self::Bundled | Self::Random => None,
            Self::Library(library) => Some(&library.hash),
            Self::Program(program, _) => Some(&program.hash),
        }
    }

    /// What an error calls a plugin's code.
    pub fn origin(&self) -> String {
        let path = self.library().map(|library| library.origin.display().to_string());
        path.unwrap_or_else(|| "the built-in plugin".into())
    }
}

/// Builds the game's crate at `path`, or copies its library there.
pub fn build_rules(path: &Path, settings: &BotSettings) -> Result<Library> {
    let built = match BotSource::plugin_at(path.to_owned()) {
        BotSource::Crate(folder) => Cargo::of(&folder).and_then(|it| build_plugin(&it, settings)),
        _ => Library::copy(path),
    };
    built.map_err(|error| error.under(format!("the game {} cannot be built", path.display())))
}
