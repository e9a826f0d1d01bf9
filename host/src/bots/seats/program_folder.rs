//! The folder that a program has for one seat and game, and how the program is started in it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::program_params;
use crate::base::{Error, Result};
use crate::bots::Build;
use crate::builds::program::Program;
use crate::contracts::{Answer, EventKind, Fault};
use crate::platform::shortage::{self, FullDisk, Usage};
use crate::platform::{Launch, SpawnError, scratch};

/// Puts a turn's files into a folder.
type WriteInput<'a> = &'a dyn Fn(&Path) -> io::Result<()>;

pub struct ProgramFolder {
    pub build: Arc<Build>,
    pub program: Arc<Program>,
    /// The seat's, in this game.
    pub seed: u64,
    /// With what it took of the disk before the program first ran.
    folder: Option<(scratch::Folder, Usage)>,
    /// Whether the folder is known to hold the program.
    installed: bool,
}

impl ProgramFolder {
    pub fn new(build: Arc<Build>, program: Arc<Program>) -> Self {
        Self { build, program, seed: 0, folder: None, installed: false }
    }

    /// Takes over the folder of `old`, and with it the state that the program keeps there.
    pub fn take_from(&mut self, old: &mut Self) {
        self.folder = old.folder.take();
    }

    /// Sets the folder up for a run, and gives its path. What fails in a folder that the program
    /// has had, and works in a new one, is the program's doing.
    pub fn prepare(&mut self, write_input: WriteInput) -> Result<Result<PathBuf, Fault>> {
        let Some((folder, _)) = &self.folder else {
            return self.prepare_new(write_input).map(Ok);
        };
        let folder = folder.path().to_owned();
        match self.write_files(&folder, write_input) {
            Ok(()) => Ok(Ok(folder)),
            Err(error) if shortage::is_shortage(&error) => Err(unwritable(&folder, &error)),
            Err(error) => {
                self.prepare_new(write_input)?;
                Ok(Err(crash(format!("it left its folder unusable, and gets a new one: {error}"))))
            }
        }
    }

    fn prepare_new(&mut self, write_input: WriteInput) -> Result<PathBuf> {
        self.remove();
        let folder = scratch::Folder::new()
            .map_err(|error| shortage::cannot("make a temporary folder", &error))?;
        let path = folder.path().to_owned();
        self.write_files(&path, write_input).map_err(|error| unwritable(&path, &error))?;
        self.folder = Some((folder, Usage::of(&path)));
        Ok(path)
    }

    fn write_files(&self, folder: &Path, write_input: WriteInput) -> io::Result<()> {
        // Through a link, the host would write to a disk of the program's choosing.
        if folder.is_symlink() {
            return Err(io::Error::other("it is a link"));
        }
        if !self.installed {
            self.program.install(folder)?;
        }
        write_input(folder)
    }

    /// Starts `command` in the prepared `folder`, with the `wrap` and the memory limit.
    pub fn launch<P>(
        &self,
        folder: &Path,
        command: &[String],
        spawn: fn(&Launch) -> Result<P, SpawnError>,
    ) -> Result<Result<P, Fault>> {
        let (name, settings) = (&self.program.name, &self.build.settings);
        let wrap =
            settings.wrap.iter().map(|word| word.replace("{dir}", &folder.to_string_lossy()));
        let arguments: Vec<String> = wrap.chain(command.iter().cloned()).collect();
        let memory_mb = Some(settings.memory_mb);
        let mut params = program_params::variables(&self.build.version.params);
        params.push((turncoat_standalone::SEED_VARIABLE.into(), self.seed.to_string().into()));
        let variables: &Vec<_> = &params.iter().map(|(name, value)| (&**name, &**value)).collect();
        match spawn(&Launch {
            folder: Some(folder),
            memory_mb,
            variables,
            ..Launch::new(&arguments)
        }) {
            Ok(process) => Ok(Ok(process)),
            Err(SpawnError::Host(cause)) => {
                Err(Error::of_the_host(format!("cannot start {name}: {cause}")))
            }
            Err(SpawnError::Program(cause)) => {
                Ok(Err(crash(format!("could not be started: {}: {cause}", arguments[0]))))
            }
        }
    }

    /// The turn's answer, after a look at whether the disk let the program down, or the program
    /// filled the disk. The second is settled at once, before another seat needs room.
    pub fn check_disk(&mut self, answer: Answer) -> Result<Answer> {
        // A program that faulted may have deleted itself.
        self.installed = answer.action.is_ok();
        let Some((folder, first)) = &self.folder else { return Ok(answer) };
        let parent = folder.path().parent().unwrap_or(folder.path());
        let full = FullDisk::at(parent);
        if full.as_ref().is_some_and(|disk| disk.is_filled_by(folder.path(), *first)) {
            self.remove();
            let fault = crash("it filled the disk, and gets a new folder");
            return Ok(Answer { action: Err(fault), ..answer });
        }
        let runs_from_folder =
            |command: &String| command.contains('/') && !command.starts_with('/');
        let trouble = match &answer.action {
            Ok(_) => return Ok(answer),
            Err(_) if full.is_some() => "is full",
            Err(_)
                if self.program.run.first().is_some_and(runs_from_folder)
                    && shortage::forbids_programs(parent) =>
            {
                "is mounted `noexec`"
            }
            Err(_) => return Ok(answer),
        };
        Err(Error::of_the_host(format!(
            "{} cannot run, since the temporary folder {} {trouble}; TMPDIR can name another",
            self.program.name,
            std::env::temp_dir().display()
        )))
    }

    /// Has the program's files put back before its next run.
    pub fn reinstall(&mut self) {
        self.installed = false;
    }

    pub fn remove(&mut self) {
        (self.folder, self.installed) = (None, false);
    }
}

fn crash(text: impl AsRef<str>) -> Fault {
    Fault::new(EventKind::Crash, text)
}

fn unwritable(folder: &Path, error: &io::Error) -> Error {
    shortage::cannot(format_args!("write to {}", folder.display()), error)
}
