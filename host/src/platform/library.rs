//! A private copy of a plugin's library.

use std::env;
use std::io;
use std::path::{Path, PathBuf};

use super::back_end::{self, StoredLibrary};
use super::{cache, files, library_format, shortage};
use crate::base::notice;

/// With either of these set, a profiler is at work. `perf` sets the second for what it runs.
const PROFILING: [&str; 2] = ["TURNCOAT_PROFILE", "PERF_BUILDID_DIR"];
const PROFILED_BUILDS: usize = 30;
const PROFILED_BYTES: u64 = 256 << 20;

/// A library that nothing done to the original file can reach.
pub struct LibraryCopy {
    path: PathBuf,
    _keeper: Box<dyn Send + Sync>,
}

impl LibraryCopy {
    /// Copies the `bytes` that were read from `origin`, and whose hash is `hash`.
    pub fn new(bytes: &[u8], origin: &Path, hash: &str) -> io::Result<Self> {
        library_format::check_whole(bytes).map_err(io::Error::other)?;
        let is_profiled =
            PROFILING.iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()));
        let kept = is_profiled.then(|| keep_for_profiler(bytes, origin, hash)).and_then(|kept| {
            let warn = |error: &io::Error| {
                let (origin, cause) = (origin.display(), shortage::describe(error));
                notice::warn(format_args!(
                    "a profiler will not name the functions of {origin}, since the cache folder \
                     cannot take a copy: {cause}"
                ));
            };
            kept.inspect_err(warn).ok()
        });
        let (path, _keeper) = kept.map_or_else(|| back_end::current().store_library(bytes), Ok)?;
        Ok(Self { path, _keeper })
    }

    /// Where another process can open the copy.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// A profiler reads the names of functions from the file that was loaded, after the host has ended.
fn keep_for_profiler(bytes: &[u8], origin: &Path, hash: &str) -> io::Result<StoredLibrary> {
    let folder = cache::folder()?.join("profiled");
    std::fs::create_dir_all(&folder)?;
    if shortage::forbids_programs(&folder) {
        return Err(io::Error::other("it is mounted `noexec`"));
    }
    let name = origin.file_name().unwrap_or_default().to_string_lossy();
    let path = folder.join(format!("{hash}-{name}"));
    // One that is there stays, since another host may be running it.
    if !std::fs::read(&path).is_ok_and(|kept| kept == bytes) {
        files::write_atomically(&path, bytes)?;
    }
    let file = files::open(&path)?;
    file.lock_shared()?;
    file.set_modified(std::time::SystemTime::now())?;
    let is_whole = |name: &str| !name.starts_with(files::UNFINISHED);
    files::prune_among(&folder, PROFILED_BUILDS, PROFILED_BYTES, is_whole);
    Ok((path, Box::new(file)))
}
