//! What is kept between runs in the user's cache folder: recent builds, and checked-out revisions.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Library, lock};
use crate::base::{Error, Result, short_hash};
use crate::platform::cache::place;
use crate::platform::files;

const BUILDS_PER_BOT: usize = 30;
const BYTES_PER_BOT: u64 = 256 << 20;
const BOTS: usize = 64;
const REPOSITORIES: usize = 4;
/// Of each purpose. One holds some hundred megabytes.
const BUILD_FOLDERS: usize = 3;

/// Makes the folder for `owner`, and leaves only the `most` of its kind that were used last.
fn make_folder(kind: &str, owner: &Path, most: usize) -> io::Result<PathBuf> {
    let folder = place(kind, owner)?;
    fs::create_dir_all(&folder)?;
    touch(&folder)?;
    files::prune(folder.parent().unwrap_or(&folder), most, u64::MAX);
    Ok(folder)
}

fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

/// Keeps a library built from `source`. A cache that cannot be written stops no match.
pub fn keep_build(source: &Path, library: &Library) {
    keep("builds", source, library);
}

fn keep(kind: &str, owner: &Path, library: &Library) {
    if let Ok(folder) = make_folder(kind, owner, BOTS) {
        let path = folder.join(&library.hash).with_extension("so");
        if touch(&path).is_err() {
            // Room is made first, so that the newest stays whatever its size.
            files::prune(&folder, BUILDS_PER_BOT - 1, BYTES_PER_BOT);
            let _ = library.save_as(&path);
        }
    }
}

/// The hashes and files of the builds kept of `source`, newest first.
pub fn kept_builds(source: &Path) -> Vec<(String, PathBuf)> {
    list("builds", source)
}

fn list(kind: &str, owner: &Path) -> Vec<(String, PathBuf)> {
    let entries = place(kind, owner).and_then(fs::read_dir).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(|entry| {
        std::cmp::Reverse(entry.metadata().and_then(|data| data.modified()).ok())
    });
    let build = |entry: fs::DirEntry| {
        Some((entry.file_name().to_str()?.strip_suffix(".so")?.to_owned(), entry.path()))
    };
    entries.into_iter().filter_map(build).collect()
}

/// The folder in which revisions of `repository` are checked out.
pub fn revisions(repository: &Path) -> io::Result<PathBuf> {
    make_folder("revisions", repository, REPOSITORIES)
}

/// The folder for the last library that the crate in `source` gave under the conditions `key`.
pub fn finished(source: &Path, key: &str) -> io::Result<PathBuf> {
    let all = make_folder("finished", source, BOTS)?;
    let folder = all.join(key);
    fs::create_dir_all(&folder)?;
    touch(&folder)?;
    files::prune(&all, BUILDS_PER_BOT, u64::MAX);
    Ok(folder)
}

/// A folder for cargo to work in, held for this host alone. Each `key` has one of its own. Where
/// the cache cannot be used, it lies under `.turncoat` in the working folder.
pub fn build_folder(purpose: &str, key: &str) -> Result<(PathBuf, File)> {
    let kind = format!("cargo/{purpose}");
    let key = short_hash(key.as_bytes());
    let nearby = Path::new(".turncoat").join(&kind).join(&key);
    let folder = make_folder(&kind, &Path::new("/").join(&key), BUILD_FOLDERS)
        .or_else(|error| fs::create_dir_all(&nearby).map(|()| nearby).or(Err(error)))
        .and_then(|folder| folder.canonicalize())
        .map_err(|error| {
            Error::of_the_host(format!("cannot build in the cache folder: {error}"))
                .hint("XDG_CACHE_HOME can name another")
        })?;
    lock::hold(&folder).map(|lock| (folder, lock))
}
