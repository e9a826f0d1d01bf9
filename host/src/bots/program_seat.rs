//! A program in a seat: a folder of its own, and one run per turn.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Conditions;
use super::program::Program;
use super::worker::with_last_words;
use crate::contracts::{Budget, EventKind, Fault, FileProtocol, Notes, Reply, Void};
use crate::platform::shortage::{self, FullDisk, Usage};
use crate::platform::{Exit, Launch, Moment, Process, Unstarted, scratch};

pub struct ProgramSeat {
    program: Arc<Program>,
    protocol: &'static dyn FileProtocol,
    /// With what it took of the disk before the program first ran.
    folder: Option<(scratch::Folder, Usage)>,
    /// Whether the folder is known to hold the program. A bot that faulted may have deleted it.
    installed: bool,
}

impl ProgramSeat {
    pub fn new(program: Arc<Program>, protocol: &'static dyn FileProtocol) -> Self {
        Self { program, protocol, folder: None, installed: false }
    }

    /// Takes over the folder of `old`, and with it the state that the program keeps there.
    pub fn succeed(&mut self, old: &mut Self) {
        self.folder = old.folder.take();
    }

    pub fn ask(
        &mut self,
        view: &[u8],
        budget: Budget,
        conditions: &Conditions,
        notes: &mut Notes,
    ) -> Result<Reply, Void> {
        let reply = match self.pose(view, budget)? {
            Ok(folder) => {
                let reply = self.run(&folder, budget, conditions, notes)?;
                self.inspect(&folder, reply)?
            }
            Err(fault) => Reply::fault(fault),
        };
        self.installed = reply.action.is_ok();
        Ok(reply)
    }

    /// Sets the turn up, and gives the folder. What fails in a folder that the program has had, and
    /// works in a new one, is the program's doing.
    fn pose(&mut self, view: &[u8], budget: Budget) -> Result<Result<PathBuf, Fault>, Void> {
        let Some((folder, _)) = &self.folder else {
            return self.pose_anew(view, budget).map(Ok);
        };
        let folder = folder.path().to_owned();
        match self.furnish(&folder, view, budget) {
            Ok(()) => Ok(Ok(folder)),
            Err(error) if shortage::is_shortage(&error) => Err(unwritable(&folder, &error)),
            Err(error) => {
                self.pose_anew(view, budget)?;
                Ok(Err(crash(format!("it left its folder unusable, and gets a new one: {error}"))))
            }
        }
    }

    fn pose_anew(&mut self, view: &[u8], budget: Budget) -> Result<PathBuf, Void> {
        self.end();
        let folder = scratch::Folder::new()
            .map_err(|error| Void::cannot("make a temporary folder", &error))?;
        let path = folder.path().to_owned();
        self.furnish(&path, view, budget).map_err(|error| unwritable(&path, &error))?;
        self.folder = Some((folder, Usage::of(&path)));
        Ok(path)
    }

    fn furnish(&self, folder: &Path, view: &[u8], budget: Budget) -> io::Result<()> {
        // Through a link, the host would write to a disk of the program's choosing.
        if folder.is_symlink() {
            return Err(io::Error::other("it is a link"));
        }
        if !self.installed {
            self.program.install(folder)?;
        }
        self.protocol.pose(folder, &self.program.name, view, budget)
    }

    fn run(
        &self,
        folder: &Path,
        budget: Budget,
        conditions: &Conditions,
        notes: &mut Notes,
    ) -> Result<Reply, Void> {
        let name = &self.program.name;
        let wrap =
            conditions.wrap.iter().map(|word| word.replace("{dir}", &folder.to_string_lossy()));
        let arguments: Vec<String> = wrap.chain(self.program.run.iter().cloned()).collect();
        let memory_mb = Some(conditions.memory_mb);
        let launch = Launch { folder: Some(folder), memory_mb, ..Launch::new(&arguments) };
        let mut process = match Process::spawn(&launch) {
            Ok(process) => process,
            Err(Unstarted::Host(cause)) => {
                return Err(Void::new(format!("cannot start {name}: {cause}")));
            }
            Err(Unstarted::Program(cause)) => {
                let text = format!("could not be started: {}: {cause}", arguments[0]);
                return Ok(Reply::fault(crash(text)));
            }
        };

        let deadline = process.started() + budget.hard();
        let ending = process.wait(deadline, &mut |bytes| notes.output.push(bytes));
        let thought = ending.map_or_else(Moment::now, |ending| ending.at) - process.started();
        drop(process);
        let action = match ending.filter(|ending| ending.at <= deadline).map(|ending| ending.exit) {
            None => Err(budget.timeout()),
            Some(Exit::Status(0)) => self.protocol.collect(folder, name)?,
            Some(exit) => Err(crash(with_last_words(exit, &notes.output.text()))),
        };
        Ok(Reply { action, thought })
    }

    /// Looks whether the disk let the program down, or the program filled the disk. The second is
    /// settled at once, before another seat needs room.
    fn inspect(&mut self, folder: &Path, reply: Reply) -> Result<Reply, Void> {
        let parent = folder.parent().unwrap_or(folder);
        let first = self.folder.as_ref().map(|&(_, usage)| usage).unwrap_or_default();
        let full = FullDisk::at(parent);
        if full.as_ref().is_some_and(|disk| disk.is_filled_by(folder, first)) {
            self.end();
            let fault = crash("it filled the disk, and gets a new folder");
            return Ok(Reply { action: Err(fault), ..reply });
        }
        let runs_from_folder =
            |command: &String| command.contains('/') && !command.starts_with('/');
        let trouble = match &reply.action {
            Ok(_) => return Ok(reply),
            Err(_) if full.is_some() => "is full",
            Err(_)
                if self.program.run.first().is_some_and(runs_from_folder)
                    && shortage::forbids_programs(parent) =>
            {
                "is mounted `noexec`"
            }
            Err(_) => return Ok(reply),
        };
        Err(Void::new(format!(
            "{} cannot run, since the temporary folder {} {trouble}; TMPDIR can name another",
            self.program.name,
            std::env::temp_dir().display()
        )))
    }

    pub fn end(&mut self) {
        (self.folder, self.installed) = (None, false);
    }
}

fn crash(text: impl AsRef<str>) -> Fault {
    Fault::new(EventKind::Crash, text)
}

fn unwritable(folder: &Path, error: &io::Error) -> Void {
    Void::cannot(format_args!("write to {}", folder.display()), error)
}
