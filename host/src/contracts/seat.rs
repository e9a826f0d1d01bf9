//! A place at a game, whoever fills it: a plugin, a program or a person.

use std::time::Duration;

use super::{EventKind, Params, Referee, Void};
use crate::base::text;
use crate::platform::Output;

/// The wall time for one turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Budget {
    /// `Duration::MAX` for no limit.
    pub time: Duration,
    /// Grace on top, which the bot is not told of.
    pub margin: Duration,
}

impl Budget {
    /// 0 milliseconds mean no limit.
    pub fn from_millis(time: u64, margin: u64) -> Self {
        let time = if time == 0 { Duration::MAX } else { Duration::from_millis(time) };
        Self { time, margin: Duration::from_millis(margin) }
    }

    pub fn millis(self) -> Option<u64> {
        (self.time != Duration::MAX).then_some(self.time.as_millis() as u64)
    }

    /// The time after which an answer is late.
    pub fn hard(self) -> Duration {
        self.time.saturating_add(self.margin)
    }

    /// The time that a plugin is told: less, so that one which obeys is never late.
    pub fn told(self) -> Duration {
        let safety = (self.time / 10).clamp(Duration::from_millis(1), Duration::from_millis(50));
        self.time - safety.min(self.time / 2)
    }

    pub fn timeout(self) -> Fault {
        Fault::new(EventKind::Timeout, format!("no answer in {}", text::duration(self.hard())))
    }
}

#[derive(Debug, Clone)]
pub struct Fault {
    pub kind: EventKind,
    pub text: String,
}

impl Fault {
    pub fn new(kind: EventKind, text: impl AsRef<str>) -> Self {
        Self { kind, text: text::clip(text.as_ref(), 1000) }
    }
}

/// What a bot printed and noted during one turn.
#[derive(Default)]
pub struct Notes {
    pub output: Output,
    pub values: Vec<(u8, u8, f32)>,
}

pub struct Reply {
    /// The game's action, encoded.
    pub action: Result<Vec<u8>, Fault>,
    pub thought: Duration,
}

impl Reply {
    /// A fault that came before the bot could think.
    pub fn fault(fault: Fault) -> Self {
        Self { action: Err(fault), thought: Duration::ZERO }
    }
}

/// Exactly what plays under a bot's name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edition {
    pub build: String,
    pub strategy: Option<String>,
    pub params: Params,
}

pub struct Reload {
    pub edition: Edition,
    /// Why the new build started without the old one's state.
    pub state_lost: Option<String>,
}

pub trait Seat {
    /// Gets ready for a new game with the bot's newest build.
    fn begin(&mut self, seed: u64) -> Edition;

    /// Swaps in a newer build, if there is one that works. Called between turns.
    fn refresh(&mut self) -> Option<Reload> {
        None
    }

    /// Asks for an action in the position `view`, the game's view encoded.
    fn ask(&mut self, view: &[u8], budget: Budget, notes: &mut Notes) -> Result<Reply, Void>;

    /// Follows an answer: a legal one is worth a checkpoint, and after an illegal one the bot goes
    /// back to the last. A fault here costs the turn too.
    fn settle(&mut self, _legal: bool, _notes: &mut Notes) -> Result<(), Fault> {
        Ok(())
    }

    /// One whole turn as seat `number`: a reply whose action is legal and checkpointed, or a fault.
    fn play(
        &mut self,
        referee: &dyn Referee,
        number: usize,
        budget: Budget,
        notes: &mut Notes,
    ) -> Result<Reply, Void> {
        let Reply { action, thought } = self.ask(&referee.view(number), budget, notes)?;
        let action = action.and_then(|action| {
            let legal = referee.check(&action);
            self.settle(legal.is_ok(), notes)?;
            legal.map(|()| action).map_err(|cause| Fault::new(EventKind::Illegal, cause))
        });
        Ok(Reply { action, thought })
    }

    /// Ends the game, and everything that the bot started in it.
    fn end(&mut self) {}
}

/// One who can take seats.
pub trait Entrant: Send + Sync {
    fn name(&self) -> &str;
    /// What would play if a game began now.
    fn edition(&self) -> Edition;
    fn seat(&self) -> Box<dyn Seat>;
}
