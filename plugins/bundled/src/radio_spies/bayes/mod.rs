//! A strategy that reasons from all the layouts that fit the readings.

mod estimate;
mod search;
mod simd;
mod table;

use std::time::{Duration, Instant};

use fastrand::Rng;
use search::Expectimax;
use serde::Deserialize;
use table::{LayoutTable, MAX_HIDDEN};
use turncoat_plugin_api::radio_spies::{Layouts, Limits, RadioSpies, Square, View};
use turncoat_plugin_api::{Error, Setup, Strategy, Turn};

use crate::rng;

/// The most that `samples` may be, which keeps the search within some tens of megabytes.
const MAX_SAMPLES: usize = 100_000;
/// The layouts drawn between two checks of the clock.
const BATCH: usize = 256;

/// Counts the layouts that fit the readings, or samples them where they are too many to count, and
/// looks ahead for the probe that leaves the fewest misses to expect.
///
/// It keeps nothing between turns. Its effort is capped by work, so with time to spare its play
/// depends on the seed alone.
#[derive(Debug, Default)]
pub struct Bayes {
    seed: u64,
    params: Params,
}

#[derive(Debug, Deserialize)]
#[serde(default)]
struct Params {
    /// The cap on counting, and again on sampling.
    count_steps: u64,
    /// The layouts drawn to judge probes by. Up to twice as many are listed in full instead.
    samples: usize,
    /// The cap on looking more than one probe ahead.
    search_steps: u64,
}

impl Default for Params {
    fn default() -> Self {
        Self { count_steps: 10_000_000, samples: 3072, search_steps: 200_000 }
    }
}

impl Strategy<RadioSpies> for Bayes {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        let params: Params = setup.params()?;
        if params.samples > MAX_SAMPLES {
            return Err(Error::new(format_args!(
                "parameter `samples` is {}; it goes from 0 to {MAX_SAMPLES}",
                params.samples
            )));
        }
        *self = Self { seed: setup.seed(), params };
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Square {
        let mut rng = rng::for_turn(self.seed, view.turn());
        let mut unprobed: Vec<Square> = view.unprobed().collect();
        rng.shuffle(&mut unprobed);
        let any = unprobed.first().copied().unwrap_or(Square::new(0, 0));

        // A game with many transmitters has many turns. Each gets less work, so that the whole game
        // still ends in time.
        let steps = self.params.count_steps / view.hidden().div_ceil(MAX_HIDDEN).max(1) as u64;
        let limits = Limits::default().time(turn.time_left() / 3).steps(steps);
        let Some(layouts) = Layouts::fitting(view, limits, rng.u64(..)) else {
            turn.note("the readings contradict each other: no layout fits, so this is a guess");
            return any;
        };
        view.unprobed().for_each(|square| turn.value(square, layouts.probability(square)));

        let by_chance =
            |a: &Square, b: &Square| layouts.probability(*a).total_cmp(&layouts.probability(*b));
        let likeliest = unprobed.into_iter().max_by(by_chance).unwrap_or(any);
        // A certain hit costs nothing and must be made some time, so it is best made at once.
        let in_doubt = layouts.probability(likeliest) < 1.0 - 1e-9;
        let (square, reason) = (in_doubt && view.hidden() <= MAX_HIDDEN)
            .then(|| self.look_ahead(view, &layouts, turn.time_left(), &mut rng))
            .flatten()
            .unwrap_or((likeliest, "the likeliest".to_owned()));
        let percent = 100.0 * layouts.probability(square);
        turn.note(format_args!("{}; {square} at {percent:.0}%, {reason}", describe(&layouts)));
        square
    }
}

impl Bayes {
    /// The best probe and why, if there are the layouts and the time to judge by.
    fn look_ahead(
        &self,
        view: &View,
        layouts: &Layouts,
        time: Duration,
        rng: &mut Rng,
    ) -> Option<(Square, String)> {
        let start = Instant::now();
        // Listing cannot be stopped midway, so it gets a generous 2 µs a layout.
        let listable = (2 * self.params.samples as u128).min(time.as_micros() / 2) as usize;
        let table = LayoutTable::new(view, layouts, |add| {
            if layouts.list(listable, &mut *add) {
                return;
            }
            let mut left = listable / 2;
            while left > 0 && start.elapsed() < time / 6 {
                layouts.draw(left.min(BATCH), rng.u64(..), &mut *add);
                left = left.saturating_sub(BATCH);
            }
        })?;

        let mut search = Expectimax::new(start.checked_add(time / 2));
        if layouts.count().is_none() {
            // Estimating the misses needs the number of layouts, which is unknown here.
            return Some((search.most_informative(&table)?, "the most telling".to_owned()));
        }
        let (choice, depth) = search.iterative_deepening(&table, self.params.search_steps)?;
        Some((choice.square, format!("{:.1} misses to come at depth {depth}", choice.misses)))
    }
}

fn describe(layouts: &Layouts) -> String {
    match layouts.count() {
        Some(1.0) => "1 layout fits".to_owned(),
        Some(count) if count < 1e6 => format!("{count} layouts fit"),
        Some(count) => format!("{count:.1e} layouts fit"),
        None if layouts.draw(0, 0, |_| ()) => "layouts sampled".to_owned(),
        None => "no layout found that fits, so near misses sampled".to_owned(),
    }
}
