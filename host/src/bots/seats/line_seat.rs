//! A program that lives for the whole game, and is started again after a fault.

use std::any::Any;

use super::build_seat::{BuildSeat, Prepared};
use super::line_process::{LineProcess, Reply};
use super::program_folder::ProgramFolder;
use crate::base::{Result, notice, text};
use crate::contracts::{Action, Answer, Budget, EventKind, Fault, Notes, Referee, Seat, Version};
use crate::platform::PipedProcess;

const STANDARD_OUTPUT: &str =
    "standard output is for one answer a turn, and standard error for the log";

pub struct LineSeat {
    /// Before the folder, so that it is dropped first.
    process: Option<LineProcess>,
    folder: ProgramFolder,
    has_warned: bool,
}

impl LineSeat {
    pub fn new(folder: ProgramFolder) -> Self {
        Self { process: None, folder, has_warned: false }
    }

    fn finish(&mut self) {
        if let Some(process) = self.process.take() {
            process.finish();
        }
    }

    fn start(&mut self) -> Result<Result<LineProcess, Fault>> {
        self.folder.reinstall();
        let process = match self.folder.prepare(&|_| Ok(()))? {
            Ok(folder) => {
                self.folder.launch(&folder, &self.folder.program.run, PipedProcess::spawn)?
            }
            Err(fault) => Err(fault),
        };
        let ProgramFolder { build, program, .. } = &self.folder;
        Ok(process
            .map(|it| LineProcess::new(it, build.settings.setup_time(), program.how_to_flush)))
    }

    /// Extra lines cost nothing, but the line that was played may not be the one that was meant.
    fn report_extra(&mut self, extra: &str, notes: &mut Notes) {
        let Some(first) = extra.lines().find(|line| !line.trim().is_empty()) else { return };
        notes.output.push_line(&format!("[ignored on standard output]\n{}", extra.trim()));
        if !std::mem::replace(&mut self.has_warned, true) {
            notice::warn(format_args!(
                "{}: it printed {:?} beside its answer, which is ignored; {STANDARD_OUTPUT}",
                self.folder.build.name,
                text::clip(first, 80)
            ));
        }
    }
}

fn parse(referee: &mut dyn Referee, line: &str) -> Result<Result<Action, Fault>> {
    Ok(referee.parse_program_line(line)?.map_err(|cause| {
        let (line, cause) = (text::clip(line, 80), text::clip(&cause, 600));
        Fault::new(EventKind::Illegal, format!("{line:?} is no action: {cause}; {STANDARD_OUTPUT}"))
    }))
}

impl Seat for LineSeat {
    fn begin(&mut self, seed: u64) -> Version {
        self.folder.seed = seed;
        self.end();
        self.folder.build.version.clone()
    }

    fn act(
        &mut self,
        referee: &mut dyn Referee,
        seat: usize,
        budget: Budget,
        notes: &mut Notes,
    ) -> Result<Answer> {
        let mut input = referee.program_input(seat)?;
        if !input.ends_with('\n') {
            input.push('\n');
        }
        let mut process = match self.process.take().map_or_else(|| self.start(), |it| Ok(Ok(it)))? {
            Ok(process) => process,
            Err(fault) => return self.folder.check_disk(Answer::fault(fault)),
        };
        let Reply { line, thought, extra } = process.ask(&input, budget, &mut notes.output);
        let action = match line {
            Ok(line) => parse(referee, &line)?,
            Err(fault) => Err(fault),
        };
        if action.is_ok() {
            self.report_extra(&extra, notes);
        }
        // No process outlives its fault, so a late answer cannot be taken for the next turn's.
        let process = action.is_ok().then_some(process);
        let answer = self.folder.check_disk(Answer { action, thought })?;
        self.process = process.filter(|_| answer.action.is_ok());
        Ok(answer)
    }

    fn undo(&mut self) {
        self.process = None;
    }

    fn end(&mut self) {
        self.finish();
        self.folder.remove();
    }
}

impl BuildSeat for LineSeat {
    /// Lets `old` exit first, so that it can leave its state in the folder.
    fn take_over(&mut self, old: &mut dyn Any) -> Result<Prepared> {
        if let Some(old) = old.downcast_mut::<Self>() {
            old.finish();
            self.folder.take_from(&mut old.folder);
        }
        Ok(Ok(None))
    }
}
