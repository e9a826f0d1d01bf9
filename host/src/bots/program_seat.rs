//! A program in a seat: a folder of its own, and one run per turn.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Build;
use super::program::Program;
use crate::base::{Error, Result};
use crate::contracts::{
    Answer, Budget, EventKind, Fault, FileProtocol, Notes, Referee, Seat, Version,
};
use crate::platform::shortage::{self, FullDisk, Usage};
use crate::platform::{Exit, Launch, Process, SpawnError, scratch};
use crate::worker::describe_exit;

pub struct ProgramSeat {
    build: Arc<Build>,
    program: Arc<Program>,
    protocol: &'static dyn FileProtocol,
    /// With what it took of the disk before the program first ran.
    folder: Option<(scratch::Folder, Usage)>,
    /// Whether the folder is known to hold the program. A bot that faulted may have deleted it.
    installed: bool,
}

impl ProgramSeat {
    pub fn new(
        build: Arc<Build>,
        program: Arc<Program>,
        protocol: &'static dyn FileProtocol,
    ) -> Self {
        Self { build, program, protocol, folder: None, installed: false }
    }

    /// Takes over the folder of `old`, and with it the state that the program keeps there.
    pub fn take_folder_of(&mut self, old: &mut Self) {
        self.folder = old.folder.take();
    }

    /// Sets the turn up, and gives the folder. What fails in a folder that the program has had, and
    /// works in a new one, is the program's doing.
    fn prepare_folder(&mut self, view: &[u8], budget: Budget) -> Result<Result<PathBuf, Fault>> {
        let Some((folder, _)) = &self.folder else {
            return self.prepare_new_folder(view, budget).map(Ok);
        };
        let folder = folder.path().to_owned();
        match self.write_files(&folder, view, budget) {
            Ok(()) => Ok(Ok(folder)),
            Err(error) if shortage::is_shortage(&error) => Err(unwritable(&folder, &error)),
            Err(error) => {
                self.prepare_new_folder(view, budget)?;
                Ok(Err(crash(format!("it left its folder unusable, and gets a new one: {error}"))))
            }
        }
    }

    fn prepare_new_folder(&mut self, view: &[u8], budget: Budget) -> Result<PathBuf> {
        self.end();
        let folder = scratch::Folder::new()
            .map_err(|error| shortage::cannot("make a temporary folder", &error))?;
        let path = folder.path().to_owned();
        self.write_files(&path, view, budget).map_err(|error| unwritable(&path, &error))?;
        self.folder = Some((folder, Usage::of(&path)));
        Ok(path)
    }

    fn write_files(&self, folder: &Path, view: &[u8], budget: Budget) -> io::Result<()> {
        // Through a link, the host would write to a disk of the program's choosing.
        if folder.is_symlink() {
            return Err(io::Error::other("it is a link"));
        }
        if !self.installed {
            self.program.install(folder)?;
        }
        self.protocol.write_input(folder, &self.program.name, view, budget)
    }

    fn run(&self, folder: &Path, budget: Budget, notes: &mut Notes) -> Result<Answer> {
        let (name, settings) = (&self.program.name, &self.build.settings);
        let wrap =
            settings.wrap.iter().map(|word| word.replace("{dir}", &folder.to_string_lossy()));
        let arguments: Vec<String> = wrap.chain(self.program.run.iter().cloned()).collect();
        let memory_mb = Some(settings.memory_mb);
        let launch = Launch { folder: Some(folder), memory_mb, ..Launch::new(&arguments) };
        let mut process = match Process::spawn(&launch) {
            Ok(process) => process,
            Err(SpawnError::Host(cause)) => {
                return Err(Error::of_the_host(format!("cannot start {name}: {cause}")));
            }
            Err(SpawnError::Program(cause)) => {
                let text = format!("could not be started: {}: {cause}", arguments[0]);
                return Ok(Answer::fault(crash(text)));
            }
        };

        let deadline = budget.start(process.started());
        let ended = process.wait(deadline.cutoff, &mut |bytes| notes.output.push(bytes));
        let (at, exit) = ended.map(|ended| (ended.at, ended.exit)).unzip();
        let thought = deadline.elapsed(at);
        drop(process);
        let action = match (deadline.check(at), exit) {
            (Err(late), _) => Err(late),
            (_, Some(exit)) if exit != Exit::Status(0) => {
                Err(crash(describe_exit(exit, &notes.output.text())))
            }
            _ => self.protocol.read_output(folder, name)?,
        };
        Ok(Answer { action, thought })
    }

    /// Looks whether the disk let the program down, or the program filled the disk. The second is
    /// settled at once, before another seat needs room.
    fn check_disk(&mut self, folder: &Path, answer: Answer) -> Result<Answer> {
        let parent = folder.parent().unwrap_or(folder);
        let first = self.folder.as_ref().map(|&(_, usage)| usage).unwrap_or_default();
        let full = FullDisk::at(parent);
        if full.as_ref().is_some_and(|disk| disk.is_filled_by(folder, first)) {
            self.end();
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
}

impl Seat for ProgramSeat {
    fn begin(&mut self, _seed: u64) -> Version {
        self.build.version.clone()
    }

    fn act(
        &mut self,
        referee: &mut dyn Referee,
        seat: usize,
        budget: Budget,
        notes: &mut Notes,
    ) -> Result<Answer> {
        let answer = match self.prepare_folder(&referee.view(seat), budget)? {
            Ok(folder) => {
                let answer = self.run(&folder, budget, notes)?;
                self.check_disk(&folder, answer)?
            }
            Err(fault) => Answer::fault(fault),
        };
        self.installed = answer.action.is_ok();
        Ok(answer)
    }

    fn end(&mut self) {
        (self.folder, self.installed) = (None, false);
    }
}

fn crash(text: impl AsRef<str>) -> Fault {
    Fault::new(EventKind::Crash, text)
}

fn unwritable(folder: &Path, error: &io::Error) -> Error {
    shortage::cannot(format_args!("write to {}", folder.display()), error)
}
