//! A bot as the user described it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::revision::Revision;
use crate::base::Location;
use crate::contracts::{HUMAN, Params};

#[derive(Debug, Clone)]
pub struct BotSpec {
    pub name: String,
    /// The BOT that stands for it, unless a pattern does. It is looked up again when the config
    /// changes.
    pub text: Option<String>,
    pub source: BotSource,
    pub strategy: Option<String>,
    pub revision: Option<Revision>,
    pub params: Params,
    /// Where each parameter was written.
    pub locations: BTreeMap<String, Location>,
    /// Whether the parameters were written for other code, so that unknown ones are passed over.
    pub borrowed_params: bool,
    /// The parameters that were written with the BOT itself, which are never passed over.
    pub typed: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum BotSource {
    Human,
    Bundled,
    Library(PathBuf),
    Crate(PathBuf),
    Program(ProgramSpec),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ProgramSpec {
    /// A file, or a folder that is copied whole.
    pub path: PathBuf,
    /// The main file, within a folder.
    pub main: Option<PathBuf>,
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
}

impl BotSpec {
    pub fn new(name: String, source: BotSource) -> Self {
        Self {
            name,
            text: None,
            source,
            strategy: None,
            revision: None,
            params: Params::new(),
            locations: BTreeMap::new(),
            borrowed_params: false,
            typed: BTreeSet::new(),
        }
    }

    pub fn human() -> Self {
        Self::new(HUMAN.to_owned(), BotSource::Human)
    }

    /// Takes `params` that may have been written for another bot. Only typed ones win over them.
    pub fn borrow_params(&mut self, params: &Params) {
        let untyped = params.clone().into_iter().filter(|(name, _)| !self.typed.contains(name));
        self.params.extend(untyped);
        self.borrowed_params = true;
        self.text = None;
    }

    /// Whether both describe the same bot, wherever they were written.
    pub fn plays_like(&self, other: &Self) -> bool {
        (&self.source, &self.strategy, &self.revision, &self.params)
            == (&other.source, &other.strategy, &other.revision, &other.params)
    }
}

/// The one of `names` that `typed` means: itself, or else the only one that differs in letter case.
pub fn spelling<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = typed.to_lowercase();
    let alike: BTreeSet<&str> =
        names.into_iter().filter(|name| name.to_lowercase() == lower).collect();
    alike.get(typed).or(alike.first().filter(|_| alike.len() == 1)).copied()
}

impl BotSource {
    /// What is at `path`, going by its name and, for a folder, its manifest.
    pub fn at(path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.join("Cargo.toml").is_file() {
            Self::Crate(path)
        } else if name == "Cargo.toml" {
            Self::Crate(path.with_file_name("."))
        } else if (name.ends_with(".so") || name.ends_with(".dylib") || name.contains(".so."))
            && !path.is_dir()
        {
            Self::Library(path)
        } else {
            Self::Program(ProgramSpec { path, ..ProgramSpec::default() })
        }
    }

    /// The crate or library at `path`, whatever its name.
    pub fn plugin_at(path: PathBuf) -> Self {
        match Self::at(path) {
            Self::Program(ProgramSpec { path, .. }) if path.is_dir() => Self::Crate(path),
            Self::Program(ProgramSpec { path, .. }) => Self::Library(path),
            plugin => plugin,
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Human | Self::Bundled => None,
            Self::Library(path) | Self::Crate(path) | Self::Program(ProgramSpec { path, .. }) => {
                Some(path)
            }
        }
    }

    /// The same source in a checkout, where a crate's folder may hold a program instead.
    pub(super) fn moved_to(&self, path: PathBuf) -> Self {
        match self {
            Self::Human | Self::Bundled => self.clone(),
            Self::Library(_) => Self::plugin_at(path),
            Self::Crate(_) => Self::at(path),
            Self::Program(program) => Self::Program(ProgramSpec { path, ..program.clone() }),
        }
    }
}
