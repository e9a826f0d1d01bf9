//! A program that is run once per turn, and plays through files.

use std::path::Path;

use super::program_folder::ProgramFolder;
use crate::base::Result;
use crate::contracts::{
    Answer, Budget, EventKind, Fault, FileProtocol, Notes, Referee, Seat, Version,
};
use crate::platform::{Exit, Process};
use crate::worker::describe_exit;

pub struct ProgramSeat {
    folder: ProgramFolder,
    protocol: &'static dyn FileProtocol,
}

impl ProgramSeat {
    pub fn new(folder: ProgramFolder, protocol: &'static dyn FileProtocol) -> Self {
        Self { folder, protocol }
    }

    pub fn take_folder_of(&mut self, old: &mut Self) {
        self.folder.take_from(&mut old.folder);
    }

    fn run(&self, folder: &Path, budget: Budget, notes: &mut Notes) -> Result<Answer> {
        let mut process = match self.folder.launch(folder, Process::spawn)? {
            Ok(process) => process,
            Err(fault) => return Ok(Answer::fault(fault)),
        };
        let deadline = budget.start(process.started());
        let ended = process.wait(deadline.cutoff, &mut |bytes| notes.output.push(bytes));
        let (at, exit) = ended.map(|ended| (ended.at, ended.exit)).unzip();
        let thought = deadline.elapsed(at);
        drop(process);
        let action = match (deadline.check(at), exit) {
            (Err(late), _) => Err(late),
            (_, Some(exit)) if exit != Exit::Status(0) => {
                Err(Fault::new(EventKind::Crash, describe_exit(exit, &notes.output.text())))
            }
            _ => self.protocol.read_output(folder, &self.folder.program.name)?,
        };
        Ok(Answer { action, thought })
    }
}

impl Seat for ProgramSeat {
    fn begin(&mut self, seed: u64) -> Version {
        self.folder.seed = seed;
        self.folder.build.version.clone()
    }

    fn act(
        &mut self,
        referee: &mut dyn Referee,
        seat: usize,
        budget: Budget,
        notes: &mut Notes,
    ) -> Result<Answer> {
        let (view, name) = (referee.view(seat), self.folder.program.name.clone());
        let write_input = |folder: &Path| self.protocol.write_input(folder, &name, &view, budget);
        match self.folder.prepare(&write_input)? {
            Ok(folder) => {
                let answer = self.run(&folder, budget, notes)?;
                self.folder.check_disk(answer)
            }
            Err(fault) => Ok(Answer::fault(fault)),
        }
    }

    fn end(&mut self) {
        self.folder.remove();
    }
}
