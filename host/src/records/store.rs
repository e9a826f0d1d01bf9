//! Where records are written: the file that `out` names, or a new one among the recent runs.

use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::reader::{self, Tail};
use super::recent;
use crate::base::limits::RECORD_LINE;
use crate::base::{Error, Result, notice, text};
use crate::builds::Library;
use crate::contracts::Record;
use crate::games::{self, Game};
use crate::platform::own_files;

pub struct Store {
    path: PathBuf,
    /// `None` for a recent run that has no record yet.
    file: Option<File>,
    length: u64,
    kind: Kind,
    /// Rules that are still to be put beside the file, with its next record.
    rules: Option<Library>,
}

#[derive(PartialEq)]
enum Kind {
    Named,
    Recent,
}

impl Store {
    /// Opens `path` for this process alone. Nothing in it changes before a [`scan`](Self::scan) has
    /// found it to be a record file.
    pub fn named(path: &Path) -> Result<Self> {
        let refuse = |error| Error::file("write", path, error);
        own_files::declare(path);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).map_err(refuse)?;
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(refuse)?;
        if path.is_file() && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::new(format!("another process is writing {}", path.display()))
                .hint("wait for it to end, or give each process a file of its own"));
        }
        Ok(Self {
            path: path.to_owned(),
            file: Some(file),
            length: 0,
            kind: Kind::Named,
            rules: None,
        })
    }

    /// A new run under `home`. Its file is made with its first record.
    pub fn recent(home: &Path) -> Self {
        let path = recent::new_run(home);
        Self { path, file: None, length: 0, kind: Kind::Recent, rules: None }
    }

    /// Lets [`recent::latest`] find a named file. A match is no worse off if that fails.
    pub fn mark_as_latest(&self, home: &Path) {
        if self.kind == Kind::Named && self.path.is_file() {
            let _ = recent::mark_as_latest(home, &self.path);
        }
    }

    /// The records that follow are of `game`, and need its rules to be replayed.
    pub fn keep_rules_of(&mut self, game: &dyn Game) {
        self.rules = game.library().cloned();
    }

    pub fn is_named(&self) -> bool {
        self.kind == Kind::Named
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives `visit` each record of a named file, and then mends the file's end if it is torn.
    pub fn scan(&mut self, mut visit: impl FnMut(&Self, Record)) -> Result<()> {
        let Some(mut file) =
            self.file.as_ref().filter(|_| self.kind == Kind::Named && self.path.is_file())
        else {
            return Ok(());
        };
        let refuse = |error| Error::file("write", &self.path, error);
        file.rewind().map_err(refuse)?;
        let tail = reader::read(file, &self.path, |record| visit(self, record))
            .map_err(|error| error.under(format!("{} is left untouched", self.path.display())))?;
        match tail {
            Tail::Clean => {}
            Tail::Unterminated => file.write_all(b"\n").map_err(refuse)?,
            Tail::Torn { offset, unterminated } => {
                notice::say(format_args!(
                    "{} ended with an unfinished record, now dropped",
                    self.path.display()
                ));
                file.set_len(offset).map_err(refuse)?;
                if unterminated {
                    file.write_all(b"\n").map_err(refuse)?;
                }
            }
        }
        self.length = file.metadata().map_err(refuse)?.len();
        Ok(())
    }

    /// Adds one record's line.
    pub fn append(&mut self, line: &str) -> Result<()> {
        let before = self.length;
        let written = match line.len() > RECORD_LINE.0 {
            true => Err(io::Error::other(format!("a record is over the limit of {RECORD_LINE}"))),
            false => self.write(line),
        };
        if self.kind == Kind::Recent {
            recent::make_room_to_grow(&self.path, before, self.length);
        }
        let Err(error) = written else { return Ok(()) };
        let hint = match self.kind {
            Kind::Named => "make room, and run the same command to resume".into(),
            Kind::Recent if before == 0 => "--out FILE, or --out /dev/null to keep nothing".into(),
            Kind::Recent => {
                format!("make room, and resume with --out {}", text::shell_word(&self.path))
            }
        };
        let error = Error::file("write", &self.path, error);
        Err(error.detail("the games before this one are kept").hint(hint))
    }

    fn write(&mut self, line: &str) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(create_run(&self.path)?),
        };
        let has_a_folder = self.path.is_file() && !own_files::is_standard_stream(&self.path);
        if let Some(rules) = self.rules.take().filter(|_| has_a_folder) {
            games::keep_beside(&self.path, &rules).map_err(|error| {
                io::Error::other(format!("its rules cannot be kept beside it: {error}"))
            })?;
        }
        // One write, so that a kill leaves at most a torn last line; a failure leaves not even that.
        file.write_all(line.as_bytes()).inspect_err(|_| drop(file.set_len(self.length)))?;
        self.length += line.len() as u64;
        Ok(())
    }
}

fn create_run(path: &Path) -> io::Result<File> {
    recent::make_room(path.parent().unwrap_or(path))?;
    let file = File::options().append(true).create(true).open(path)?;
    // Keeps another host from pruning it.
    let _ = file.try_lock();
    Ok(file)
}
