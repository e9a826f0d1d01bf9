//! Keeps a crate's last library with all that went into it, for as long as none of that changes.
//!
//! Cargo alone would compile it again whenever another crate of its name, such as one of its own
//! revisions, has been built in between.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Cargo;
use super::inputs::{self, Inputs};
use crate::base::short_hash;
use crate::builds::{Library, cache};
use crate::platform::files;

/// What is kept beside the library.
#[derive(Serialize, Deserialize)]
struct Note {
    compiler: String,
    inputs: Inputs,
    /// Of the inputs' content.
    digest: String,
    /// The library's file name and its hash.
    name: PathBuf,
    hash: String,
}

/// The place for one crate's library, in one profile and one environment.
pub struct Finished {
    library: PathBuf,
    note: PathBuf,
}

impl Finished {
    /// `None` if cargo must always be asked, since a config leads to what the host does not follow.
    pub fn of(cargo: &Cargo, profile: &str) -> Option<Self> {
        if !cargo.configured(&["include", "build.rustc"]).is_empty() {
            return None;
        }
        let key = format!("{:?}", (&cargo.commit, profile, inputs::environment()));
        let folder = cache::finished(&cargo.folder, &short_hash(key.as_bytes())).ok()?;
        Some(Self { library: folder.join("library"), note: folder.join("note.json") })
    }

    /// The library, if building the crate would only give it again.
    pub fn library(&self, cargo: &Cargo) -> Option<Library> {
        let note: Note = serde_json::from_slice(&fs::read(&self.note).ok()?).ok()?;
        if digest(&note.inputs) != note.digest || cargo.compiler().ok()? != note.compiler {
            return None;
        }
        let library = Library::of_crate(&self.library, &note.name, note.inputs).ok()?;
        (library.hash == note.hash).then_some(library)
    }

    /// Keeps what a build that `began` then has made. A failure only costs time.
    pub fn keep(&self, library: &Library, compiler: String, began: SystemTime) {
        let note = Note {
            compiler,
            inputs: Inputs::clone(&library.inputs),
            digest: digest(&library.inputs),
            name: library.origin.clone(),
            hash: library.hash.clone(),
        };
        if note.inputs.files().iter().all(|file| inputs::is_untouched_since(file, began))
            && let Ok(json) = serde_json::to_vec(&note)
        {
            let saved = library.save_as(&self.library);
            let _ = saved.and_then(|()| files::write_atomically(&self.note, &json));
        }
    }
}

fn digest(inputs: &Inputs) -> String {
    inputs::digest(inputs.files(), Path::new("/"))
}
