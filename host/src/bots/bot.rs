//! A bot in a match: its newest good build, and seats that follow it.

use std::sync::{Arc, Mutex};

use super::line_seat::LineSeat;
use super::plugin_seat::{PluginSeat, Prepared};
use super::program_folder::ProgramFolder;
use super::program_seat::ProgramSeat;
use super::random_seat::RandomSeat;
use super::{BotSource, Build, Code, git};
use crate::base::{Result, lock, notice};
use crate::contracts::{
    Answer, Budget, Notes, Origin, Params, Player, ProgramProtocol, Referee, Reload, Seat, Version,
};
use crate::platform::Output;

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

impl Player for Bot {
    fn name(&self) -> &str {
        &self.name
    }

    fn version(&self) -> Version {
        self.newest().version.clone()
    }

    fn origin(&self) -> Origin {
        let spec = &self.newest().spec;
        let suffix = spec.revision.as_ref().map(|revision| format!("@{}", revision.name));
        let halves = suffix.and_then(|suffix| self.name.rsplit_once(&suffix));
        let name = halves.map_or_else(|| self.name.clone(), |(left, right)| [left, right].concat());
        let commit = match (&spec.revision, spec.source.path()) {
            (Some(revision), Some(_)) => revision.commit().map(|commit| (commit.id.clone(), false)),
            (None, Some(path)) => git::state_of(path, matches!(spec.source, BotSource::Crate(_))),
            (_, None) => None,
        };
        let (revision, dirty) = commit.unzip();
        Origin { name, revision, dirty: dirty == Some(true) }
    }

    fn seat(&self) -> Box<dyn Seat> {
        let build = self.newest();
        let (inner, offered) = (BuildSeat::new(&build), Arc::clone(&build));
        Box::new(BotSeat { bot: self.clone(), offered, build, inner, seed: 0 })
    }
}

/// The seat of one build.
enum BuildSeat {
    Plugin(Box<PluginSeat>),
    Program(ProgramSeat),
    Lines(Box<LineSeat>),
    Random(RandomSeat),
}

impl BuildSeat {
    fn new(build: &Arc<Build>) -> Self {
        match &build.code {
            Code::Program(program, protocol) => {
                let folder = ProgramFolder::new(Arc::clone(build), Arc::clone(program));
                match *protocol {
                    ProgramProtocol::Files(files) => Self::Program(ProgramSeat::new(folder, files)),
                    ProgramProtocol::Lines => Self::Lines(Box::new(LineSeat::new(folder))),
                }
            }
            Code::Random => Self::Random(RandomSeat { version: build.version.clone(), seed: 0 }),
            _ => Self::Plugin(Box::new(PluginSeat::new(Arc::clone(build), 0, None))),
        }
    }

    fn as_seat(&mut self) -> &mut dyn Seat {
        match self {
            Self::Plugin(seat) => &mut **seat,
            Self::Program(seat) => seat,
            Self::Lines(seat) => &mut **seat,
            Self::Random(seat) => seat,
        }
    }

    /// A seat for `build` that goes on from this one in mid-game, and whether it is ready to.
    fn successor(&mut self, build: &Arc<Build>, seed: u64) -> Result<(Self, Prepared)> {
        let mut next = Self::new(build);
        next.as_seat().begin(seed);
        let prepared = match (&mut next, self) {
            (Self::Plugin(next), Self::Plugin(old)) => {
                **next = PluginSeat::new(Arc::clone(build), seed, old.checkpoint().cloned());
                next.prepare(&mut Output::default())?
            }
            (Self::Program(next), Self::Program(old)) => {
                next.take_folder_of(old);
                Ok(None)
            }
            (Self::Lines(next), Self::Lines(old)) => {
                next.take_folder_of(old);
                Ok(None)
            }
            _ => Ok(None),
        };
        Ok((next, prepared))
    }
}

/// A seat that follows its bot from build to build.
struct BotSeat {
    bot: Bot,
    build: Arc<Build>,
    /// The last build that was tried, which is not tried again if it failed.
    offered: Arc<Build>,
    inner: BuildSeat,
    seed: u64,
}

impl Seat for BotSeat {
    fn begin(&mut self, seed: u64) -> Version {
        let newest = self.bot.newest();
        let is_kept = Arc::ptr_eq(&newest, &self.build)
            || match &mut self.inner {
                BuildSeat::Plugin(seat) => seat.adopt(&newest),
                _ => false,
            };
        if !is_kept {
            self.inner = BuildSeat::new(&newest);
        }
        (self.build, self.offered, self.seed) = (Arc::clone(&newest), newest, seed);
        self.inner.as_seat().begin(seed)
    }

    /// The seat then has a bot of its own, since other seats may be given other values.
    fn set_params(&mut self, values: Params) {
        let mut build = Build::clone(&self.bot.newest());
        build.version.params.extend(values);
        self.bot = Bot::new(build);
    }

    /// A transaction: the old seat goes only once the new one is ready.
    fn refresh(&mut self) -> Option<Reload> {
        let newest = self.bot.newest();
        if Arc::ptr_eq(&newest, &self.offered) {
            return None;
        }
        self.offered = Arc::clone(&newest);
        let why = match self.inner.successor(&newest, self.seed) {
            Ok((next, Ok(state_lost))) => {
                (self.inner, self.build) = (next, newest);
                return Some(Reload { version: self.build.version.clone(), state_lost });
            }
            Ok((_, Err(fault))) => format!("the new one failed {}", fault.text),
            Err(error) => error.to_string(),
        };
        notice::warn(format_args!("{}: the old build plays on; {why}", self.bot.name));
        None
    }

    fn act(
        &mut self,
        referee: &mut dyn Referee,
        seat: usize,
        budget: Budget,
        notes: &mut Notes,
    ) -> Result<Answer> {
        self.inner.as_seat().act(referee, seat, budget, notes)
    }

    fn check_rules(&mut self, referee: &mut dyn Referee, action: &[u8]) -> Result<()> {
        self.inner.as_seat().check_rules(referee, action)
    }

    fn undo(&mut self) {
        self.inner.as_seat().undo();
    }

    fn end(&mut self) {
        self.inner.as_seat().end();
    }
}
