//! The weakest strategy.

use turncoat_plugin_api::radio_spies::{RadioSpies, Square, View};
use turncoat_plugin_api::{Error, Setup, Strategy, Turn};

use crate::rng;

/// Probes any square not yet probed, with equal chance.
#[derive(Debug, Default)]
pub struct Random {
    seed: u64,
}

impl Strategy<RadioSpies> for Random {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.seed = setup.seed();
        Ok(())
    }

    fn act(&mut self, view: &View, _turn: &mut Turn) -> Square {
        let left = view.size().pow(2) - view.probes().len();
        let chosen = rng::for_turn(self.seed, view.turn()).usize(..left.max(1));
        view.unprobed().nth(chosen).unwrap_or(Square::new(0, 0))
    }
}
