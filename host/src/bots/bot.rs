//! A bot in a match: its newest good build, and seats that follow it.

use std::sync::{Arc, Mutex};

use super::program_seat::ProgramSeat;
use super::{Build, Code, PluginSeat};
use crate::base::{lock, notice};
use crate::contracts::{Budget, Edition, Entrant, Fault, Notes, Reload, Reply, Seat, Void};

#[derive(Clone)]
pub struct Bot {
    name: String,
    newest: Arc<Mutex<Arc<Build>>>,
}

impl Bot {
    pub fn new(build: Build) -> Self {
        Self { name: build.name.clone(), newest: Arc::new(Mutex::new(Arc::new(build))) }
    }

    pub fn newest(&self) -> Arc<Build> {
        Arc::clone(&lock(&self.newest))
    }

    /// Offers a build to every seat, for its next turn.
    pub(super) fn publish(&self, build: Build) {
        *lock(&self.newest) = Arc::new(build);
    }
}

impl Entrant for Bot {
    fn name(&self) -> &str {
        &self.name
    }

    fn edition(&self) -> Edition {
        self.newest().edition.clone()
    }

    fn seat(&self) -> Box<dyn Seat> {
        let build = self.newest();
        let runner = Runner::new(&build, 0);
        Box::new(BotSeat { bot: self.clone(), offered: Arc::clone(&build), build, runner, seed: 0 })
    }
}

enum Runner {
    Plugin(Box<PluginSeat>),
    Program(ProgramSeat),
}

impl Runner {
    fn new(build: &Arc<Build>, seed: u64) -> Self {
        match &build.code {
            Code::Program(program, protocol) => {
                Self::Program(ProgramSeat::new(Arc::clone(program), *protocol))
            }
            _ => Self::Plugin(Box::new(PluginSeat::new(Arc::clone(build), seed))),
        }
    }
}

struct BotSeat {
    bot: Bot,
    build: Arc<Build>,
    /// The last build that was tried, which is not tried again if it failed.
    offered: Arc<Build>,
    runner: Runner,
    seed: u64,
}

impl Seat for BotSeat {
    fn begin(&mut self, seed: u64) -> Edition {
        let newest = self.bot.newest();
        if !Arc::ptr_eq(&newest, &self.build) {
            self.runner = Runner::new(&newest, seed);
        } else if let Runner::Plugin(seat) = &mut self.runner {
            seat.begin(seed);
        }
        (self.build, self.offered, self.seed) = (Arc::clone(&newest), newest, seed);
        self.build.edition.clone()
    }

    /// A transaction: the old runner goes only once the new one is ready.
    fn refresh(&mut self) -> Option<Reload> {
        let newest = self.bot.newest();
        if Arc::ptr_eq(&newest, &self.offered) {
            return None;
        }
        self.offered = Arc::clone(&newest);
        let mut runner = Runner::new(&newest, self.seed);
        let taken_over = match (&mut runner, &mut self.runner) {
            (Runner::Plugin(new), Runner::Plugin(old)) => match new.succeed(old) {
                Ok(started) => started.map_err(|fault| fault.text),
                Err(void) => Err(format!("through no fault of its own: {void}")),
            },
            (Runner::Program(new), Runner::Program(old)) => {
                new.succeed(old);
                Ok(None)
            }
            _ => Ok(None),
        };
        match taken_over {
            Ok(state_lost) => {
                (self.runner, self.build) = (runner, newest);
                Some(Reload { edition: self.build.edition.clone(), state_lost })
            }
            Err(text) => {
                notice::warn(format_args!(
                    "{}: the old build plays on; the new one failed {text}",
                    self.bot.name
                ));
                None
            }
        }
    }

    fn ask(&mut self, view: &[u8], budget: Budget, notes: &mut Notes) -> Result<Reply, Void> {
        match &mut self.runner {
            Runner::Plugin(seat) => seat.ask(view, budget, notes),
            Runner::Program(seat) => seat.ask(view, budget, &self.build.conditions, notes),
        }
    }

    fn settle(&mut self, legal: bool, notes: &mut Notes) -> Result<(), Fault> {
        match &mut self.runner {
            Runner::Plugin(seat) => seat.settle(legal, notes),
            Runner::Program(_) => Ok(()),
        }
    }

    fn end(&mut self) {
        match &mut self.runner {
            Runner::Plugin(seat) => seat.end(),
            Runner::Program(seat) => seat.end(),
        }
    }
}
