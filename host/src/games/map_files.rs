//! Finds and reads the map files that a match's `map` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result, limits};
use crate::platform::files;

pub struct MapFile {
    pub path: PathBuf,
    pub text: String,
    /// What records call it.
    pub name: String,
}

/// Names by their paths those files whose own names do not tell them from one another, or from
/// something that is `reserved`.
pub fn tell_apart<'a>(
    files: impl IntoIterator<Item = &'a mut MapFile>,
    reserved: impl Fn(&str) -> bool,
) {
    let mut by_name: BTreeMap<String, Vec<&mut MapFile>> = BTreeMap::new();
    for file in files {
        by_name.entry(file.name.clone()).or_default().push(file);
    }
    for (name, files) in by_name {
        if reserved(&name) || files.iter().any(|file| file.text != files[0].text) {
            files.into_iter().for_each(|file| file.name = file.path.display().to_string());
        }
    }
}

/// A file, or those in a folder by name. If any there ends in `.map`, only those count.
pub fn list(path: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = vec![path.to_owned()];
    if path.is_dir() {
        let entries = std::fs::read_dir(path).map_err(|error| Error::file("read", path, error))?;
        let visible =
            entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        paths = visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        let is_map =
            |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("map"));
        if paths.iter().any(is_map) {
            paths.retain(is_map);
        }
        paths.sort();
    }
    if paths.is_empty() {
        return Err(Error::new(format!("the folder {} holds no maps", path.display())));
    }
    Ok(paths)
}

/// The maps that [`list`] finds.
pub fn read_all(path: &Path) -> Result<Vec<MapFile>> {
    let read = |path: PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(MapFile { text: files::read_text(&path, limits::MAP_FILE)?, name, path })
    };
    list(path)?.into_iter().map(read).collect()
}
