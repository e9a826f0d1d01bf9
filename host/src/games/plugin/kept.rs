//! Keeps the builds of rules that records need: beside the records, and in the cache for those that
//! went to standard output.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::{Error, Result, short_hash};
use crate::builds::Library;
use crate::platform::own_files::RULES_EXTENSION;
use crate::platform::{cache, files};

const CACHED_GAMES: usize = 64;
const CACHED_BUILDS_PER_GAME: usize = 30;
const CACHED_BYTES_PER_GAME: u64 = 256 << 20;

pub fn file_name(build: &str) -> String {
    format!("{build}.{RULES_EXTENSION}")
}

/// Puts `rules` into the folder of the file `records`, or marks their copy there as used now.
pub fn keep_beside(records: &Path, rules: &Library) -> io::Result<()> {
    keep(&records.with_file_name(file_name(&rules.hash)), rules)
}

/// A cache that cannot be written stops no match.
pub fn keep_in_cache(game: &str, rules: &Library) {
    let Ok(games) = cache::folder().map(|cache| cache.join("rules")) else { return };
    let folder = games.join(short_hash(game.as_bytes()));
    let path = folder.join(&rules.hash).with_extension("so");
    let _ = fs::create_dir_all(&folder).and_then(|()| keep(&path, rules));
    files::prune(&folder, CACHED_BUILDS_PER_GAME, CACHED_BYTES_PER_GAME);
    files::prune(&games, CACHED_GAMES, u64::MAX);
}

fn keep(path: &Path, rules: &Library) -> io::Result<()> {
    let bytes = fs::read(rules.path())?;
    let is_there = path.is_file() && fs::read(path).is_ok_and(|kept| kept == bytes);
    if is_there && File::open(path)?.set_modified(SystemTime::now()).is_ok() {
        return Ok(());
    }
    files::write_atomically(path, &bytes)
}

/// The kept copy of `build`, for a record that was read from the file `records`. A damaged copy is
/// an error only if there is no whole one.
pub fn find(build: &str, records: Option<&Path>) -> Option<Result<Library>> {
    // It comes from a record, and becomes part of a path.
    if !build.chars().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    let linked = records.and_then(|records| records.canonicalize().ok());
    let files = records.map(PathBuf::from).into_iter().chain(linked);
    let beside = files.map(|records| records.with_file_name(file_name(build)));
    let games = cache::folder().and_then(|cache| fs::read_dir(cache.join("rules")));
    let cached = games.into_iter().flatten().flatten();
    let cached = cached.map(|game| game.path().join(build).with_extension("so"));
    let mut damage = None;
    for path in beside.chain(cached).filter(|path| path.is_file()) {
        match Library::copy(&path) {
            Ok(library) if library.hash == build => return Some(Ok(library)),
            Ok(_) => damage.get_or_insert(Error::file("load", &path, "it has been changed")),
            Err(error) => damage.get_or_insert(error),
        };
    }
    damage.map(Err)
}
