//! A plugin's library, safe from whatever happens to its file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use turncoat_plugin_api::wire;

use super::cargo::inputs::Inputs;
use crate::base::{Error, Result, limits, short_hash};
use crate::platform::{LibraryCopy, files};

#[derive(Clone)]
pub struct Library {
    copy: Arc<LibraryCopy>,
    pub hash: String,
    /// The file that it was copied from, or the name that cargo gave it.
    pub origin: PathBuf,
    /// What cargo built it from, if it did.
    pub(super) inputs: Arc<Inputs>,
}

impl Library {
    pub fn copy(path: &Path) -> Result<Self> {
        Self::of_crate(path, path, Inputs::default())
    }

    /// Copies the file at `path`, which cargo has built from `inputs` under the name `origin`.
    pub(super) fn of_crate(path: &Path, origin: &Path, inputs: Inputs) -> Result<Self> {
        let bytes = files::read_regular(path, limits::LIBRARY_FILE)
            .map_err(|error| Error::file("read", path, error))?;
        let hash = short_hash(&bytes);
        let copy = LibraryCopy::new(&bytes, origin, &hash)
            .map_err(|error| Error::file("load", path, error))?;
        Ok(Self { copy: Arc::new(copy), hash, origin: origin.to_owned(), inputs: Arc::new(inputs) })
    }

    /// Whether the file has the name of the symbol that `export_game!` exports.
    pub fn has_rules(&self) -> bool {
        let name = [wire::game::SYMBOL.as_bytes(), b"\0"].concat();
        std::fs::read(self.path()).is_ok_and(|bytes| bytes.windows(name.len()).any(|it| it == name))
    }

    /// The folders of the crates that it was built from and that make a library for the host.
    pub fn plugin_crates(&self) -> BTreeSet<PathBuf> {
        let manifest = |folder: &Path| std::fs::read_to_string(folder.join("Cargo.toml")).ok();
        let crate_of = |file: &PathBuf| {
            let (folder, text) = file.ancestors().find_map(|it| Some((it, manifest(it)?)))?;
            text.contains("cdylib").then(|| folder.to_owned())
        };
        self.inputs.paths.iter().filter_map(crate_of).collect()
    }

    /// Where another process can open the copy.
    pub fn path(&self) -> &Path {
        self.copy.path()
    }

    /// Writes the library to `path`, whole or not at all.
    pub(super) fn save_as(&self, path: &Path) -> std::io::Result<()> {
        files::write_atomically(path, &std::fs::read(self.path())?)
    }
}
