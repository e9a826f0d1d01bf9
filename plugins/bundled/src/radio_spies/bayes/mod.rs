//! A hunter that reasons from all the layouts that fit the readings.

use turncoat_plugin_api::radio_spies::{Layouts, Limits, RadioSpies, Square, View};
use turncoat_plugin_api::{Error, Setup, Strategy, Turn};

use crate::dice;

/// Probes the square that most of the layouts that fit the readings have a transmitter on.
#[derive(Debug, Default)]
pub struct Bayes {
    seed: u64,
}

impl Strategy<RadioSpies> for Bayes {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.seed = setup.seed();
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Square {
        let mut dice = dice::for_turn(self.seed, view.turn());
        let limits = Limits::default().time(turn.time_left() / 2).steps(10_000_000);
        let Some(layouts) = Layouts::fitting(view, limits, dice.u64(..)) else {
            turn.note("the readings contradict each other: no layout fits them");
            return view.unprobed().next().unwrap_or(Square::new(0, 0));
        };
        view.unprobed().for_each(|square| turn.value(square, layouts.probability(square)));
        match layouts.count() {
            Some(count) => turn.note(format_args!("{count} layouts fit")),
            None => turn.note("layouts sampled"),
        }
        (view.unprobed())
            .max_by(|&a, &b| layouts.probability(a).total_cmp(&layouts.probability(b)))
            .unwrap_or(Square::new(0, 0))
    }
}
