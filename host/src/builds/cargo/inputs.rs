//! The files and variables that go into a build of a crate.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::platform::files;

/// Variables that differ from one shell or terminal to the next and that no build reads, by their
/// whole names and by their starts.
const SESSION_VARIABLES: &[&str] =
    &["_", "COLUMNS", "DISPLAY", "LINES", "OLDPWD", "PWD", "SHLVL", "STY", "TMPDIR", "WINDOWID"];
const SESSION_VARIABLE_STARTS: &[&str] =
    &["GIT_", "GNOME_", "ITERM_", "KITTY_", "SSH_", "TERM", "TMUX", "TURNCOAT_", "VSCODE_", "XDG_"];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// Files, and folders of which every file counts. They need not exist.
    pub paths: BTreeSet<PathBuf>,
    /// Packages with a build script, which may read any of their files.
    pub packages: BTreeSet<PathBuf>,
    /// Manifests and configs, which need not exist either.
    pub settings: BTreeSet<PathBuf>,
}

impl Inputs {
    /// Reads the list that cargo writes beside `library`. It alone knows what `include_str!`,
    /// `#[path]` and `rerun-if-changed` bring in. What lies in `build_folder` is no source.
    pub fn listed_beside(library: &Path, build_folder: &Path) -> io::Result<Self> {
        let rule = fs::read_to_string(library.with_extension("d"))?;
        let list = rule.lines().next().and_then(|line| line.split_once(": "));
        let words = list.map_or("", |(_, list)| list).replace("\\ ", "\0");
        let paths = words.split(' ').filter(|word| !word.is_empty());
        let paths = paths.map(|word| Path::new("/").join(word.replace('\0', " ")));
        let paths = paths.filter(|path| !path.starts_with(build_folder)).collect();
        Ok(Self { paths, ..Self::default() })
    }

    pub fn extend(&mut self, more: &Self) {
        self.paths.extend(more.paths.iter().cloned());
        self.packages.extend(more.packages.iter().cloned());
        self.settings.extend(more.settings.iter().cloned());
    }

    /// The files as they are now.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        let named = self.paths.iter().chain(&self.settings).flat_map(|path| {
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
    let is_result =
        [".jsonl", ".turncoat-rules", ".turncoat-runs"].iter().any(|end| name.ends_with(end));
    !(name.starts_with('.') || is_result || is_package || is_written_by_tools(entry))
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

/// One hash of the content of `files`, and of their names from `root`.
pub fn digest(files: BTreeSet<PathBuf>, root: &Path) -> String {
    let mut hasher = blake3::Hasher::new();
    for file in files {
        let name = file.strip_prefix(root).unwrap_or(&file);
        hasher.update(format!("{:?}", (name, hash(&file).ok())).as_bytes());
    }
    hasher.finalize().to_string()
}

/// Whether `file` has been neither written nor replaced since `time`, whatever its date says.
pub fn is_untouched_since(file: &Path, time: SystemTime) -> bool {
    let time = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    fs::metadata(file).map_or(true, |metadata| {
        let [.., seconds, nanoseconds] = files::stamp(&metadata);
        (seconds, nanoseconds) < (time.as_secs() as i64, time.subsec_nanos().into())
    })
}

/// All that a build may read, since `env!` and build scripts can name any variable.
pub fn environment() -> BTreeMap<String, OsString> {
    let variables = std::env::vars_os().map(|(name, value)| (name.display().to_string(), value));
    let is_of_the_session = |name: &str| {
        SESSION_VARIABLES.contains(&name)
            || SESSION_VARIABLE_STARTS.iter().any(|start| name.starts_with(start))
    };
    variables.filter(|(name, _)| !is_of_the_session(name)).collect()
}
