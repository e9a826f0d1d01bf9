//! Remembers what each of cargo's outputs was compiled from.
//!
//! Cargo takes an output as fresh if no source has a later date, and gives packages of one name in
//! different workspaces the same outputs. So it would pass off one crate as another, or miss a file
//! that was replaced by an older one. The history tells when its judgement can be trusted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::inputs::{self, Inputs};
use crate::base::{Error, Result};
use crate::platform::files;

/// A package that cargo builds from a path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub folder: PathBuf,
}

/// Whoever opens one must hold the lock on its folder.
pub struct CompileHistory {
    path: PathBuf,
    /// By output file.
    entries: BTreeMap<PathBuf, Entry>,
    /// Each source is read once between two runs of cargo.
    seen: BTreeMap<PathBuf, Option<Version>>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    package: Package,
    /// The output's length and date, which tell if another cargo has written it since.
    written: (u64, SystemTime),
    /// Those of the whole build, since a package may include any other's files.
    inputs: Inputs,
    /// `None` for a file that changed while cargo ran.
    versions: BTreeMap<PathBuf, Option<Version>>,
    /// When cargo last finished with the package. It notices any source with a later date.
    checked: SystemTime,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Version {
    hash: String,
    /// Tells of a file that changed and changed back, with a build that failed in between.
    stamp: [i64; 4],
}

impl CompileHistory {
    /// A history that is missing or damaged vouches for nothing.
    pub fn open(path: PathBuf) -> Self {
        let entries = fs::read(&path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let mut entries: BTreeMap<PathBuf, Entry> = entries.unwrap_or_default();
        entries.retain(|_, entry| entry.package.folder.exists());
        Self { path, entries, seen: BTreeMap::new() }
    }

    /// Whether cargo can be left to decide if `package` needs compiling.
    pub fn trusts(&mut self, package: &Package) -> bool {
        let Self { entries, seen, .. } = self;
        let mut own = entries.iter().filter(|(_, entry)| entry.package == *package).peekable();
        own.peek().is_some()
            && own.all(|(output, entry)| {
                let files = entry.inputs.files();
                written(output) == Some(entry.written)
                    && entry.versions.keys().all(|file| files.contains(file))
                    && files.iter().all(|file| {
                        written(file).is_some_and(|(_, date)| date > entry.checked)
                            || version(seen, file)
                                .is_some_and(|now| entry.versions.get(file) == Some(&Some(now)))
                    })
            })
    }

    /// Whether `output` is still the file that was compiled from `package`.
    pub fn knows(&self, output: &Path, package: &Package) -> bool {
        let entry = self.entries.get(output).filter(|entry| entry.package == *package);
        entry.is_some_and(|entry| written(output) == Some(entry.written))
    }

    /// Drops every package with one of `names`, since they may share their outputs.
    pub fn forget(&mut self, names: &BTreeSet<String>) {
        self.entries.retain(|_, entry| !names.contains(&entry.package.name));
    }

    /// Notes that cargo has run on `packages`, whether or not it succeeded.
    pub fn mark_compiled(&mut self, packages: &[Package]) {
        let entries = self.entries.values_mut().filter(|entry| packages.contains(&entry.package));
        entries.for_each(|entry| entry.checked = SystemTime::now());
        self.seen.clear();
    }

    /// Notes that a run of cargo that `began` then made `output` from `inputs`.
    pub fn record(&mut self, output: &Path, package: &Package, inputs: &Inputs, began: SystemTime) {
        let Some(written) = written(output) else { return };
        let began = began.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let held_still = |version: &Version| {
            let [.., seconds, nanoseconds] = version.stamp;
            (seconds, nanoseconds) < (began.as_secs() as i64, began.subsec_nanos().into())
        };
        let versions = inputs.files().into_iter().map(|file| {
            // Cargo writes the lock file, and goes by its content.
            let is_lock = file.ends_with("Cargo.lock");
            let version = version(&mut self.seen, &file).filter(|it| is_lock || held_still(it));
            (file, version)
        });
        let (package, inputs, checked) = (package.clone(), inputs.clone(), SystemTime::now());
        let entry = Entry { package, written, inputs, versions: versions.collect(), checked };
        self.entries.insert(output.to_owned(), entry);
    }

    /// Gives the time by the clock that dates files, which lags behind the system's.
    pub fn save(&self) -> Result<SystemTime> {
        let json = serde_json::to_vec(&self.entries).map_err(std::io::Error::other);
        json.and_then(|json| files::write_atomically(&self.path, &json))
            .and_then(|()| fs::metadata(&self.path)?.modified())
            .map_err(|error| Error::file("write", &self.path, error))
    }
}

fn written(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn version(seen: &mut BTreeMap<PathBuf, Option<Version>>, file: &Path) -> Option<Version> {
    let read = || {
        let hash = inputs::hash(file).ok()?.to_string();
        Some(Version { hash, stamp: files::stamp(&fs::metadata(file).ok()?) })
    };
    seen.entry(file.to_owned()).or_insert_with(read).clone()
}
