//! The terminal view.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::arena::Replay;
use crate::base::{Problem, Result};
use crate::contracts::{
    Budget, Decision, Direction, Edition, Entrant, Game, Picture, Seat, Spectator,
};

pub fn is_available() -> bool {
    false
}
pub fn restore() {}
pub fn replay(_: &Replay, _: usize) -> Result<()> {
    Err(Problem::new("there is no terminal view"))
}

#[derive(Clone)]
pub struct Human;
impl Human {
    pub fn new(_: &'static dyn Game) -> Self {
        Self
    }
}
impl Entrant for Human {
    fn name(&self) -> &str {
        "human"
    }
    fn edition(&self) -> Edition {
        Edition::default()
    }
    fn seat(&self) -> Box<dyn Seat> {
        unimplemented!()
    }
}

pub struct LiveSetup {
    pub game: &'static dyn Game,
    pub title: String,
    pub budget: Budget,
    pub pace: Duration,
    pub human: Human,
    pub bench: Vec<String>,
    pub summon: Box<dyn Fn(&str) -> Result<Arc<dyn Entrant>> + Send + Sync>,
    pub can_restart: bool,
}
pub struct Live;
impl Live {
    pub fn open(_: LiveSetup) -> Result<Self> {
        Err(Problem::new("there is no terminal view"))
    }
    pub fn restart_wanted(&self) -> bool {
        false
    }
    pub fn take_restart(&self) -> bool {
        false
    }
    pub fn set_result(&self, _: &str) {}
}
impl Spectator for Live {
    fn show(&self, _: u64, _: u32, _: Picture, _: Decision) {}
    fn direct(&self, _: Instant) -> Direction {
        Direction::Play
    }
}
