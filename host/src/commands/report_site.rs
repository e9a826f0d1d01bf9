//! Writes the folder that `--site` asks for, without costing the user another file.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result, interrupt, notice, text};
use crate::platform::{files, own_files};
use crate::records::{self, Published};
use crate::views::html::{FOLDERS, GamePage, Report, SCRIPT, Site};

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

/// The `report` is of what is `published` of the records.
pub fn write_site(
    folder: &Path,
    files: &[PathBuf],
    published: Published,
    report: &Report,
) -> Result<()> {
    let mut writer = Writer { folder, current: HashSet::new(), failures: Vec::new(), kept: 0 };
    let mut site = Site::new(report.matches, published.with_logs);
    let games = text::count(site.missing(), "game");
    Site::shared_files().into_iter().try_for_each(|file| writer.write(file))?;
    let mut outcome = Ok(());
    for file in files {
        records::read_file(file, |record| {
            if outcome.is_ok()
                && let Some(page) = site.game_page(published.part_of(record))
            {
                outcome = writer.write_game(page);
            }
        })?;
    }
    outcome?;
    if site.missing() > 0 {
        return Err(Error::new("the records changed while the site was being written"));
    }
    // Pages come after those that they link to, so a site that is being served has no dead link.
    site.entrant_pages().try_for_each(|file| writer.write(file))?;
    writer.write(site.first_page(report))?;
    writer.remove_outdated()?;
    notice::say(format_args!("wrote {}, with {games}", folder.join("index.html").display()));
    writer.check_replays()
}

struct Writer<'a> {
    folder: &'a Path,
    /// The files that belong to the site as it is now.
    current: HashSet<PathBuf>,
    /// Why games have no true replay.
    failures: Vec<Error>,
    /// How many of those games keep an earlier page.
    kept: usize,
}

impl Writer<'_> {
    /// A full disk leaves the earlier file whole.
    fn write(&mut self, (path, content): (String, String)) -> Result<()> {
        let path = self.folder.join(path);
        if interrupt::is_raised() {
            return Err(Error::new("interrupted"));
        }
        fs::create_dir_all(path.parent().unwrap_or(self.folder))
            .and_then(|()| files::write_atomically(&path, content.as_bytes()))
            .map_err(|error| Error::file("write", &path, error))?;
        self.current.insert(path);
        Ok(())
    }

    /// A page without a true replay never takes the place of an earlier one.
    fn write_game(&mut self, GamePage { file, failure }: GamePage) -> Result<()> {
        let path = self.folder.join(&file.0);
        let keeps_earlier = failure.is_some() && path.is_file();
        self.failures.extend(failure);
        if !keeps_earlier {
            return self.write(file);
        }
        self.kept += 1;
        self.current.insert(path);
        Ok(())
    }

    /// The pages of games and entrants that are no longer in the records must not stay published.
    fn remove_outdated(&self) -> Result<()> {
        let folders = FOLDERS.iter().flat_map(|name| fs::read_dir(self.folder.join(name)));
        for path in folders.flatten().flatten().map(|entry| entry.path()) {
            if !self.current.contains(&path) && own_files::is_page(&path) {
                fs::remove_file(&path).map_err(|error| Error::file("remove", &path, error))?;
            }
        }
        Ok(())
    }

    fn check_replays(&self) -> Result<()> {
        let Some(first) = self.failures.first() else { return Ok(()) };
        let games = text::count(self.failures.len(), "game");
        let error = first.clone().under(format!("no replay of {games} could be made for the site"));
        if self.kept == 0 {
            return Err(error);
        }
        let pages = text::count(self.kept, "earlier page");
        Err(error
            .detail(format!("the site keeps {pages} unchanged, logs included if they had any")))
    }
}
