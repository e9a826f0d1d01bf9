//! Temporary folders, all inside one that belongs to this host.
//!
//! The host holds a lock on that folder. One whose lock is free was left by a host that was killed,
//! and the next host removes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{files, shortage};
use crate::base::lock;

const PREFIX: &str = "turncoat-scratch-";
/// Made once the lock is held, so that a folder still being set up is not taken for a stale one.
const CLAIMED: &str = "claimed";

static ROOT: Mutex<Option<(PathBuf, File)>> = Mutex::new(None);

/// A folder that is removed when dropped.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new() -> io::Result<Self> {
        let mut root = lock(&ROOT);
        let (path, _) = match &mut *root {
            Some(root) if root.0.is_dir() => root,
            root => root.insert(claim()?),
        };
        Ok(Self(tempfile::Builder::new().prefix("seat-").tempdir_in(path)?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = files::remove(&self.0);
    }
}

fn claim() -> io::Result<(PathBuf, File)> {
    let temporary = std::path::absolute(std::env::temp_dir())?;
    let name = |error: io::Error| {
        io::Error::other(format!("{}: {}", temporary.display(), shortage::describe(&error)))
    };
    for entry in fs::read_dir(&temporary).into_iter().flatten().flatten() {
        let path = entry.path();
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && path.join(CLAIMED).exists()
            && files::open(&path).is_ok_and(|folder| folder.try_lock().is_ok())
        {
            let _ = files::remove(&path);
        }
    }
    let path = tempfile::Builder::new().prefix(PREFIX).tempdir_in(&temporary).map_err(name)?.keep();
    let folder = File::open(&path)?;
    folder.lock()?;
    File::create(path.join(CLAIMED))?;
    Ok((path, folder))
}

/// Removes this host's temporary folders, as it exits.
pub fn clear() {
    if let Some((path, _lock)) = lock(&ROOT).take() {
        let _ = files::remove(&path);
    }
}
