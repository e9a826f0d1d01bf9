//! The files that went into a build of a crate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::platform::files;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// Files, and folders of which every file counts. They need not exist.
    pub paths: BTreeSet<PathBuf>,
    /// Packages whose build script does not say what it reads, and so may read any of their files.
    pub packages: BTreeSet<PathBuf>,
}

impl Inputs {
    /// Reads the list that cargo writes beside `library`. It alone knows what `include_str!`,
    /// `#[path]` and `rerun-if-changed` bring in. What lies in `outputs` the build itself wrote.
    pub fn listed_beside(library: &Path, outputs: &[PathBuf]) -> io::Result<Self> {
        let rule = fs::read_to_string(library.with_extension("d"))?;
        let list = rule.lines().next().and_then(|line| line.split_once(": "));
        let words = list.map_or("", |(_, list)| list).replace("\\ ", "\0");
        let paths = words.split(' ').filter(|word| !word.is_empty());
        let paths = paths.map(|word| Path::new("/").join(word.replace('\0', " ")));
        let is_source = |path: &PathBuf| !outputs.iter().any(|folder| path.starts_with(folder));
        Ok(Self { paths: paths.filter(is_source).collect(), packages: BTreeSet::new() })
    }

    /// The files as they are now.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let named = self.paths.iter().flat_map(|path| {
            walk(path, |entry| entry.file_name() != ".git" && !is_written_by_tools(entry))
        });
        let packaged = self.packages.iter().flat_map(|folder| walk(folder, is_in_package));
        named.chain(packaged).collect()
    }
}

/// The files at or under `path`, where `wanted` decides on everything below it.
pub fn walk(path: &Path, wanted: fn(&DirEntry) -> bool) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).follow_links(true).into_iter();
    let entries = entries.filter_entry(move |entry| entry.depth() == 0 || wanted(entry));
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}

/// Whether an entry under a package's folder is its own: not hidden, not another package, and not
/// written by building or playing it.
pub fn is_in_package(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_package = entry.file_type().is_dir() && entry.path().join("Cargo.toml").exists();
    !(name.starts_with('.') || name.ends_with(".jsonl") || is_package || is_written_by_tools(entry))
}

/// Target folders, whatever they are called, and the folder of runs.
fn is_written_by_tools(entry: &DirEntry) -> bool {
    let has = |mark: &&str| entry.path().join(mark).exists();
    entry.file_type().is_dir()
        && (entry.file_name() == ".turncoat"
            || ["CACHEDIR.TAG", ".rustc_info.json"].iter().any(has))
}

pub fn hash(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(files::open(path)?)?.finalize())
}
