//! Writes to several files that are kept together or not at all.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::base::{Error, Result, notice};
use crate::platform::files;

/// Undone when dropped, unless kept.
#[derive(Default)]
pub struct Changes {
    created: Vec<PathBuf>,
    /// Each file with what it held at first.
    replaced: Vec<(PathBuf, Vec<u8>)>,
}

impl Changes {
    /// Makes a folder, and those above it.
    pub fn make_folder(&mut self, path: &Path) -> Result<()> {
        let folders: Vec<_> = path.ancestors().filter(|it| !it.as_os_str().is_empty()).collect();
        for folder in folders.into_iter().rev().filter(|folder| !folder.is_dir()) {
            fs::create_dir(folder).map_err(|error| Error::file("create", folder, error))?;
            self.created.push(folder.to_owned());
        }
        Ok(())
    }

    /// Writes a file, and the folders above it.
    pub fn write(&mut self, path: &Path, text: &str) -> Result<()> {
        let refuse = |error| Error::file("write", path, error);
        self.make_folder(path.parent().unwrap_or(path))?;
        if !path.exists() {
            files::write_atomically(path, text.as_bytes()).map_err(refuse)?;
            self.created.push(path.to_owned());
            return Ok(());
        }
        let old = fs::read(path).map_err(refuse)?;
        replace(path, text.as_bytes()).map_err(refuse)?;
        if !self.created.iter().chain(self.replaced.iter().map(|it| &it.0)).any(|it| it == path) {
            self.replaced.push((path.to_owned(), old));
        }
        Ok(())
    }

    /// The folders that have been made, each before those in it.
    pub fn new_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.created.iter().filter(|path| path.is_dir())
    }

    pub fn keep(mut self) {
        self.created.clear();
        self.replaced.clear();
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        // Removals come first, since they make room on a full disk.
        let removed = self.created.iter().rev().map(|path| (path, files::remove(path)));
        let restored = self.replaced.iter().map(|(path, old)| (path, replace(path, old)));
        for (path, outcome) in removed.chain(restored) {
            if let Err(error) = outcome {
                notice::warn(Error::file("undo the change to", path, error));
            }
        }
    }
}

/// Keeps the file's permissions, and any link that leads to it.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (path, permissions) = (path.canonicalize()?, fs::metadata(path)?.permissions());
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    files::write_atomically(&path, bytes)?;
    fs::set_permissions(path, permissions)
}
