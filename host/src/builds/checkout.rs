//! A commit's files outside the work tree, to be built as the work tree is.
//!
//! What git tracks is part of the revision. What it does not track says how this machine builds,
//! and so applies to every revision alike.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::git::Commit;
use super::{cache, lock};
use crate::base::{Error, Result};
use crate::platform::files;

/// Files that choose versions of dependencies and tools, for the folder that they are in.
const VERSION_FILES: [&str; 6] = [
    "Cargo.lock",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".python-version",
    ".ruby-version",
    ".tool-versions",
];

/// A repository has one checkout, which stays as it is while this lives.
pub struct Checkout {
    pub(super) commit: Commit,
    /// Its root.
    pub(super) tree: PathBuf,
    /// The bot's file or folder, from the root.
    pub(super) within: PathBuf,
    _lock: File,
}

impl Checkout {
    /// Checks out `commit`, for the bot that is or was at `path` in the work tree.
    pub fn new(commit: &Commit, path: &Path) -> Result<Self> {
        let is_missing = || {
            Error::new(format!("{} is not in revision {}", path.display(), commit.name))
                .hint("commit it first")
        };
        let within = commit.within(path).ok_or_else(is_missing)?;
        let folder = cache::revisions(&commit.repository)
            .map_err(|error| Error::new(format!("cannot use the cache: {error}")))?;
        let _lock = lock::hold(&folder)?;
        let tree = folder.join("tree");
        fs::create_dir_all(&tree).map_err(|error| Error::file("create", &tree, error))?;
        // Only a git that was killed can have left it, since this host holds the folder.
        let _ = files::remove(&folder.join("index.lock"));
        commit.write_files(&tree, &folder.join("index"))?;
        if !tree.join(&within).exists() {
            return Err(is_missing());
        }
        for above in within.ancestors().filter(|above| tree.join(above).is_dir()) {
            for name in VERSION_FILES {
                copy_if_untracked(commit, &above.join(name), &tree)?;
            }
        }
        Ok(Self { commit: commit.clone(), tree, within, _lock })
    }

    pub fn path(&self) -> PathBuf {
        self.tree.join(&self.within)
    }
}

/// Gives `tree` today's untracked `file`, and none that an earlier build left.
fn copy_if_untracked(commit: &Commit, file: &Path, tree: &Path) -> Result<()> {
    let today = commit.repository.join(file);
    let copy = tree.join(file);
    if !today.exists() && !copy.exists() || commit.has(file) {
        return Ok(());
    }
    match commit.is_untracked_today(file) {
        true if fs::read(&today).ok() == fs::read(&copy).ok() => Ok(()),
        true => files::copy(&today, &copy),
        false => files::remove(&copy),
    }
    .map_err(|error| Error::file("write", &copy, error))
}
