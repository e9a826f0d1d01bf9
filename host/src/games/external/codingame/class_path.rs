//! The jars and folders that a CodinGame referee is in.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::{Error, Result, limits, quick_hash, short_hash, text};
use crate::platform::files;

/// Folders that a build tool names, and that say nothing of the game.
const BUILD_FOLDERS: [&str; 8] =
    ["bin", "build", "classes", "java", "lib", "main", "out", "target"];
const MOST_FILES: usize = 100_000;

pub struct ClassPath {
    /// Absolute.
    pub entries: Vec<PathBuf>,
    /// Of the files' content.
    pub hash: String,
    stamp: u64,
}

impl ClassPath {
    /// Reads entries that `:` separates. They start at `base`, and `FOLDER/*` is the jars in FOLDER.
    pub fn read(text: &str, base: &Path) -> Result<Self> {
        let mut entries = Vec::new();
        for entry in text.split(':').filter(|entry| !entry.is_empty()) {
            let path = base.join(entry);
            let unreadable = |error| Error::file("read", &path, error);
            match entry.strip_suffix('*') {
                Some(folder) => entries.extend(jars_in(&base.join(folder)).map_err(unreadable)?),
                None => entries.push(path.canonicalize().map_err(unreadable)?),
            }
        }
        if entries.is_empty() {
            return Err(Error::new(format!("the class path {text:?} has no jar or folder")));
        }
        let files = list(&entries);
        if files.len() > MOST_FILES {
            return Err(Error::new(format!("the class path has over {MOST_FILES} files")));
        }
        let stamp = stamp(&files);
        let mut hasher = blake3::Hasher::new();
        for file in &files {
            let bytes = files::read_regular(file, limits::LIBRARY_FILE);
            hasher.update(&bytes.map_err(|error| Error::file("read", file, error))?);
        }
        Ok(Self { entries, hash: short_hash(hasher.finalize().as_bytes()), stamp })
    }

    /// Each game loads its classes anew, and so would be another game than the hash names.
    pub fn has_changed(&self) -> bool {
        stamp(&list(&self.entries)) != self.stamp
    }

    /// A name for the game: that of the first jar, or of the project that the first folder is in.
    pub fn name(&self) -> String {
        let first = &self.entries[0];
        let first = if first.is_file() { first.with_extension("") } else { first.clone() };
        let names = first.iter().rev().map(|name| text::canonical(&name.to_string_lossy()));
        let mut names = names.filter(|name| !BUILD_FOLDERS.contains(&name.as_str()));
        let mut name = text::one_line(&names.next().unwrap_or_default());
        name.truncate(name.floor_char_boundary(64));
        name
    }
}

fn jars_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder.join(".").canonicalize()?)?.flatten();
    let mut jars: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    jars.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar")));
    jars.sort();
    Ok(jars)
}

/// The jars, and the classes in the folders. A folder may also hold bots and records.
fn list(entries: &[PathBuf]) -> Vec<PathBuf> {
    let walk = |entry| WalkDir::new(entry).sort_by_file_name().into_iter().flatten();
    let is_code = |entry: &walkdir::DirEntry| {
        let is_class = entry.path().extension().is_some_and(|it| it == "class");
        entry.file_type().is_file() && (entry.depth() == 0 || is_class)
    };
    let files = entries.iter().flat_map(walk).filter(is_code);
    files.map(walkdir::DirEntry::into_path).take(MOST_FILES + 1).collect()
}

fn stamp(files: &[PathBuf]) -> u64 {
    let of_file = |file: &PathBuf| file.metadata().ok().map(|metadata| files::stamp(&metadata));
    quick_hash(Vec::from_iter(files.iter().map(of_file)))
}
