//! The weakest opponent.

use turncoat_plugin_api::khiva::{Action, Khiva, View};
use turncoat_plugin_api::{Error, Setup, Strategy, Turn};

use crate::rng;

/// Plays each of the four actions with equal chance.
#[derive(Debug, Default)]
pub struct Random {
    seed: u64,
}

impl Strategy<Khiva> for Random {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.seed = setup.seed();
        Ok(())
    }

    fn act(&mut self, view: &View, _turn: &mut Turn) -> Action {
        Action::ALL[rng::for_turn(self.seed, view.turn()).usize(..Action::ALL.len())]
    }
}
