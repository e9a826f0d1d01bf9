//! A strategy that weighs each reading on its own.

use turncoat_plugin_api::radio_spies::{Probe, RadioSpies, Square, View};
use turncoat_plugin_api::{Error, Setup, Strategy, Turn};

use crate::rng;

/// Rules out the squares in line with a reading that the finds already explain, and probes the
/// remaining square that the other readings point to most strongly. Ties are broken by the seed.
#[derive(Debug, Default)]
pub struct Greedy {
    seed: u64,
}

impl Strategy<RadioSpies> for Greedy {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.seed = setup.seed();
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Square {
        let unexplained = |probe: &Probe| {
            let explained = view.found().filter(|&spy| probe.square.hears(spy)).count();
            (probe.square, usize::from(probe.stations).saturating_sub(explained))
        };
        let readings: Vec<(Square, usize)> = view.probes().iter().map(unexplained).collect();
        let possible =
            |&square: &Square| !readings.iter().any(|&(at, n)| n == 0 && at.hears(square));
        let mut candidates: Vec<Square> = view.unprobed().filter(possible).collect();
        turn.note(format_args!("{} squares not ruled out", candidates.len()));
        rng::for_turn(self.seed, view.turn()).shuffle(&mut candidates);

        // Each reading splits the candidates in two, and says how many transmitters each part has.
        let mut weights = vec![0.0; candidates.len()];
        for &(at, heard) in &readings {
            let in_line = candidates.iter().filter(|&&square| at.hears(square)).count();
            let density =
                |spies: usize, squares: usize| (spies as f64 / squares.max(1) as f64).ln();
            let inside = density(heard, in_line);
            let outside = density(view.hidden().saturating_sub(heard), candidates.len() - in_line);
            for (weight, &square) in weights.iter_mut().zip(&candidates) {
                *weight += if at.hears(square) { inside } else { outside };
            }
        }
        let best = candidates.into_iter().zip(weights).max_by(|a, b| a.1.total_cmp(&b.1));
        // Only readings that contradict each other leave no candidate.
        best.map(|(square, _)| square)
            .or_else(|| view.unprobed().next())
            .unwrap_or(Square::new(0, 0))
    }
}
