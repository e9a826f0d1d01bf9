//! Writes the folder that `--site` asks for, without costing the user another file.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result, interrupt, notice, text};
use crate::platform::own_files;
use crate::records;
use crate::stats::{Standings, TuningRun};
use crate::views::html::{FOLDERS, SCRIPT, Site};

/// Refuses records that cannot be read twice, and a folder that is neither empty nor a site.
pub fn check(folder: &Path, files: &[PathBuf]) -> Result<()> {
    if let Some(stream) = files.iter().find(|file| file.exists() && !file.is_file()) {
        let error = format!("--site reads its records twice, and {} is no file", stream.display());
        return Err(Error::new(error).hint("save the records in a file first"));
    }
    let mut entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(()),
        entries => {
            entries.map_err(|error| Error::file("write a site in", folder, error))?.flatten()
        }
    };
    let is_used = entries.any(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    if is_used && !folder.join(SCRIPT).is_file() {
        return Err(Error::file("write a site in", folder, "it holds other files")
            .hint("a new or empty folder, or one that --site wrote before"));
    }
    Ok(())
}

pub fn write_site(
    folder: &Path,
    files: &[PathBuf],
    matches: &[Standings],
    tunings: &[TuningRun],
) -> Result<()> {
    let mut written = HashSet::new();
    let mut write = |(path, content): (String, String)| {
        let path = folder.join(path);
        if interrupt::is_raised() {
            return Err(Error::new("interrupted"));
        }
        let made = fs::create_dir_all(path.parent().unwrap_or(folder));
        made.and_then(|()| fs::write(&path, content))
            .map_err(|error| Error::file("write", &path, error))?;
        written.insert(path);
        Ok(())
    };
    let mut site = Site::new(matches);
    let games = site.missing();
    Site::shared_files().into_iter().try_for_each(&mut write)?;
    let mut outcome = Ok(());
    for file in files {
        records::read_file(file, |record| {
            if outcome.is_ok() {
                outcome = site.game_page(record).map_or(Ok(()), &mut write);
            }
        })?;
    }
    outcome?;
    if site.missing() > 0 {
        return Err(Error::new("the records changed while the site was being written"));
    }
    // Pages come after those that they link to, so a site that is being served has no dead link.
    site.entrant_pages().chain([site.first_page(tunings)]).try_for_each(&mut write)?;
    remove_outdated(folder, &written)?;
    if let Some(first) = site.failures.first() {
        let games = text::count(site.failures.len(), "game");
        notice::warn(first.clone().under(format!("the site has no replay of {games}")));
    }
    let first_page = folder.join("index.html");
    notice::say(format_args!(
        "wrote {}, with {}",
        first_page.display(),
        text::count(games, "game")
    ));
    Ok(())
}

/// The pages of games and entrants that are no longer in the records must not stay published.
fn remove_outdated(folder: &Path, written: &HashSet<PathBuf>) -> Result<()> {
    let entries = FOLDERS.iter().flat_map(|name| fs::read_dir(folder.join(name))).flatten();
    for path in entries.flatten().map(|entry| entry.path()) {
        if !written.contains(&path) && own_files::is_page(&path) {
            fs::remove_file(&path).map_err(|error| Error::file("remove", &path, error))?;
        }
    }
    Ok(())
}
