//! A program in a seat: a folder of its own, and one run per turn.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::Conditions;
use super::program::Program;
use super::worker::with_last_words;
use crate::contracts::{Budget, EventKind, Fault, FileProtocol, Notes, Reply};
use crate::platform::{Exit, Launch, Moment, Process, scratch};

pub struct ProgramSeat {
    program: Arc<Program>,
    protocol: &'static dyn FileProtocol,
    folder: Option<scratch::Folder>,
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
    ) -> Reply {
        let reply = self.run(view, budget, conditions, notes).unwrap_or_else(|error| {
            let fault = Fault::new(EventKind::Crash, format!("could not be started: {error}"));
            Reply { action: Err(fault), thought: Duration::ZERO }
        });
        self.installed = reply.action.is_ok();
        reply
    }

    fn run(
        &mut self,
        view: &[u8],
        budget: Budget,
        conditions: &Conditions,
        notes: &mut Notes,
    ) -> io::Result<Reply> {
        let folder = match &mut self.folder {
            Some(folder) => folder.path(),
            empty => empty.insert(scratch::Folder::new()?).path(),
        };
        if !self.installed {
            self.program.install(folder)?;
        }
        let name = &self.program.name;
        self.protocol.pose(folder, name, view, budget)?;
        let wrap =
            conditions.wrap.iter().map(|word| word.replace("{dir}", &folder.to_string_lossy()));
        let arguments: Vec<String> = wrap.chain(self.program.run.iter().cloned()).collect();
        let memory_mb = Some(conditions.memory_mb);
        let mut process =
            Process::spawn(&Launch { folder: Some(folder), memory_mb, ..Launch::new(&arguments) })
                .map_err(|error| io::Error::other(format!("{}: {error}", arguments[0])))?;

        let deadline = process.started() + budget.hard();
        let ending = process.wait(deadline, &mut |bytes| notes.output.push(bytes));
        let thought = ending.map_or_else(Moment::now, |ending| ending.at) - process.started();
        let action = match ending.filter(|ending| ending.at <= deadline).map(|ending| ending.exit) {
            None => Err(budget.timeout()),
            Some(Exit::Status(0)) => self.protocol.collect(folder, name),
            Some(exit) => {
                Err(Fault::new(EventKind::Crash, with_last_words(exit, &notes.output.text())))
            }
        };
        Ok(Reply { action, thought })
    }

    pub fn end(&mut self) {
        (self.folder, self.installed) = (None, false);
    }
}
