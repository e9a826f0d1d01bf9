//! Following one game as it is played.

use std::sync::Arc;
use std::time::Instant;

use turncoat_plugin_api::Scene;

use super::{Event, EventKind, Player};

/// What the seats did in one turn.
#[derive(Debug, Clone, Default)]
pub struct Decision {
    pub seats: Vec<SeatTurn>,
    pub events: Vec<Event>,
}

impl Decision {
    /// Takes out what the other seats played and noted, which the rules may keep from `viewer`.
    pub fn hide_from(&mut self, viewer: usize) {
        for (_, seat) in self.seats.iter_mut().enumerate().filter(|&(number, _)| number != viewer) {
            seat.action = seat.action.take().map(|_| "(hidden)".into());
            seat.metrics.clear();
        }
        self.events.retain(|event| event.seat == viewer || event.kind != EventKind::Log);
    }
}

#[derive(Debug, Clone, Default)]
pub struct SeatTurn {
    pub bot: String,
    pub build: String,
    pub action: Option<String>,
    pub think_us: Option<u32>,
    pub metrics: Vec<(String, f64)>,
    pub out: bool,
}

/// How a game goes on.
pub enum Direction {
    Play,
    /// Give the game up, unrecorded.
    Abandon,
    Swap {
        seat: usize,
        player: Arc<dyn Player>,
    },
}

/// Both methods are called between turns, when no bot's clock runs.
pub trait Spectator: Send + Sync {
    /// Shows the position after `turn` turns of game `index`, and the decision that led to it.
    fn show(&self, index: u64, turn: u32, scene: Scene, decision: Decision);

    /// Returns when the next turn may start. The last one started at `since`.
    fn direct(&self, since: Instant) -> Direction;
}
