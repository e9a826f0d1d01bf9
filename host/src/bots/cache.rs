//! What is kept between runs in the user's cache folder: recent builds, and checked-out revisions.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::platform::cache::place;
use crate::platform::files;

const BUILDS_PER_BOT: usize = 30;
const BYTES_PER_BOT: u64 = 256 << 20;
const BOTS: usize = 64;
/// Each holds a target folder of some hundred megabytes.
const REPOSITORIES: usize = 4;

/// Makes the folder for `owner`, and leaves only the `most` of its kind that were used last.
fn shelf(kind: &str, owner: &Path, most: usize) -> io::Result<PathBuf> {
    let shelf = place(kind, owner)?;
    fs::create_dir_all(&shelf)?;
    touch(&shelf)?;
    files::prune(shelf.parent().unwrap_or(&shelf), most, u64::MAX);
    Ok(shelf)
}

fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

/// Keeps a library built from `source`. A cache that cannot be written stops no match.
pub fn keep_build(source: &Path, hash: &str, library: &[u8]) {
    if let Ok(shelf) = shelf("builds", source, BOTS) {
        let path = shelf.join(hash).with_extension("so");
        let _ = touch(&path).or_else(|_| files::write_atomically(&path, library));
        files::prune(&shelf, BUILDS_PER_BOT, BYTES_PER_BOT);
    }
}

/// The hashes and files of the builds kept of `source`, newest first.
pub fn kept_builds(source: &Path) -> Vec<(String, PathBuf)> {
    let entries = place("builds", source).and_then(fs::read_dir).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|entry| {
        std::cmp::Reverse(entry.metadata().and_then(|data| data.modified()).ok())
    });
    let build = |entry: fs::DirEntry| {
        Some((entry.file_name().to_str()?.strip_suffix(".so")?.to_owned(), entry.path()))
    };
    entries.into_iter().filter_map(build).collect()
}

/// The folder in which revisions of `repository` are checked out and built.
pub fn revisions(repository: &Path) -> io::Result<PathBuf> {
    shelf("revisions", repository, REPOSITORIES)
}
