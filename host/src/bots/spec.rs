//! A bot as the user described it, and the conditions that it runs under.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::Place;
use crate::contracts::Params;

#[derive(Debug, Clone)]
pub struct Spec {
    pub name: String,
    pub source: Source,
    pub strategy: Option<String>,
    /// A git revision, or the hash of an earlier build.
    pub revision: Option<String>,
    pub params: Params,
    /// Where each parameter was written.
    pub places: BTreeMap<String, Place>,
    /// Whether the parameters were written for other code, so that unknown ones are passed over.
    pub borrowed_params: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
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

impl Spec {
    pub fn new(name: String, source: Source) -> Self {
        let (params, places) = Default::default();
        Self {
            name,
            source,
            strategy: None,
            revision: None,
            params,
            places,
            borrowed_params: false,
        }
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

impl Source {
    /// What is at `path`, going by its name and, for a folder, its manifest.
    pub fn at(path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.join("Cargo.toml").is_file() {
            Self::Crate(path)
        } else if name == "Cargo.toml" {
            Self::Crate(path.with_file_name("."))
        } else if (name.ends_with(".so") || name.contains(".so.")) && !path.is_dir() {
            Self::Library(path)
        } else {
            Self::Program(ProgramSpec { path, ..ProgramSpec::default() })
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Bundled => None,
            Self::Library(path) | Self::Crate(path) | Self::Program(ProgramSpec { path, .. }) => {
                Some(path)
            }
        }
    }

    /// The same kind of source at another path.
    pub(super) fn moved_to(&self, path: PathBuf) -> Self {
        match self {
            Self::Bundled => Self::Bundled,
            Self::Library(_) => Self::Library(path),
            Self::Crate(_) => Self::Crate(path),
            Self::Program(program) => Self::Program(ProgramSpec { path, ..program.clone() }),
        }
    }
}

/// The limits and surroundings of every bot in a match, apart from the turn's budget.
#[derive(Debug, Clone, PartialEq)]
pub struct Conditions {
    pub memory_mb: u64,
    /// For each of loading, starting, saving and restoring.
    pub setup_time: Duration,
    pub build_time: Duration,
    /// A command put in front of every program.
    pub wrap: Vec<String>,
    /// Whether crates are built with symbols, and their workers wait for a debugger.
    pub debug: bool,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            memory_mb: 1024,
            setup_time: Duration::from_secs(5),
            build_time: Duration::from_secs(600),
            wrap: Vec::new(),
            debug: false,
        }
    }
}
