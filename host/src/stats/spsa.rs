//! Simultaneous perturbation stochastic approximation (SPSA). A step moves all values up or down at
//! random, compares that with the opposite move, and goes a little towards the better of the two.
//!
//! A step starts from the values as they were a fixed number of steps earlier. So many steps can be
//! played at once, and the order in which their games end changes nothing.

use std::collections::BTreeMap;

use super::mean::Sum;
use crate::base::rng::{MAX_SEED, Rng};
use crate::contracts::{Params, Range, Record, Scoring, Tuning};

/// The last step's move to either side, as a share of the range.
const LAST_REACH: f64 = 1.0 / 6.0;
/// The last step's gain, in reaches per game won, in a run of `USUAL_STEPS` without draws.
const LAST_RATE: f64 = 0.01;
const USUAL_STEPS: f64 = 2000.0;
/// How fast the gain and the reach fall.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
/// The result of a step whose two games were both won. Others are scaled to compare with it.
const CLEAR_WIN: f64 = 2.0;

pub struct Spsa {
    pub tuning: Tuning,
    seed: u64,
    /// The values at the start and after each step that has been taken.
    history: Vec<Vec<f64>>,
    /// By index, how far each game of the steps not yet taken favours the first set of values.
    waiting: BTreeMap<u64, Sum>,
    /// The sum of the squares of the steps' results.
    squares: f64,
    /// Whether the two sets of any step did not do equally well.
    pub has_differed: bool,
}

impl Spsa {
    pub fn new(tuning: Tuning, seed: u64) -> Self {
        let history = vec![tuning.start.clone()];
        Self { tuning, seed, history, waiting: BTreeMap::new(), squares: 0.0, has_differed: false }
    }

    pub fn history(&self) -> &[Vec<f64>] {
        &self.history
    }

    pub fn steps_taken(&self) -> u64 {
        self.history.len() as u64 - 1
    }

    pub fn is_complete(&self) -> bool {
        self.steps_taken() == self.tuning.steps
    }

    pub fn games(&self) -> u64 {
        self.steps_taken() * self.tuning.games_per_step + self.waiting.len() as u64
    }

    pub fn has(&self, index: u64) -> bool {
        index / self.tuning.games_per_step < self.steps_taken() || self.waiting.contains_key(&index)
    }

    /// How many steps can be in play at once.
    pub fn steps_at_once(&self) -> u64 {
        (self.tuning.steps.isqrt() / 2).max(1) + 1
    }

    /// The two sets of values that `step` compares, once the steps that it rests on are taken.
    pub fn trial(&self, step: u64) -> Option<[Params; 2]> {
        let centre = self.history.get((step + 1).saturating_sub(self.steps_at_once()) as usize)?;
        let mut sets = [Params::new(), Params::new()];
        for ((range, &value), (sign, dither)) in
            self.tuning.ranges.iter().zip(centre).zip(self.draws(step))
        {
            // A move that an edge cuts short is lopsided, and would draw the value to that edge.
            let full = self.reach(step) * range.width();
            let reach = (value - range.low).min(range.high - value).clamp(full / 2.0, full);
            for (set, sign) in sets.iter_mut().zip([sign, -sign]) {
                // Whole numbers are rounded at random, which keeps their mean where it belongs.
                // They start half a unit inside the range, or both could round to its end.
                let number = match range.whole {
                    true => {
                        let centre = value.max(range.low + 0.5).min(range.high - 0.5);
                        (centre + sign * reach.max(0.5) + dither).floor()
                    }
                    false => value + sign * reach,
                };
                set.insert(range.name.clone(), range.value(number));
            }
        }
        Some(sets)
    }

    /// Counts a game of this run, unless it has been counted.
    pub fn add(&mut self, record: &Record) {
        if record.index >= self.tuning.games() || self.has(record.index) {
            return;
        }
        self.waiting.insert(record.index, self.lead(record));
        let games = self.tuning.games_per_step;
        loop {
            let next = self.steps_taken() * games..(self.steps_taken() + 1) * games;
            if self.waiting.range(next.clone()).count() < games as usize {
                return;
            }
            let mut lead = Sum::default();
            next.filter_map(|index| self.waiting.remove(&index)).for_each(|game| lead.add(game));
            let result = self.scaled(lead);
            self.take_step(result);
        }
    }

    /// The mean over the last tenth of the steps taken, which is steadier than the last step.
    pub fn values(&self) -> Params {
        let last = &self.history[self.history.len() - self.history.len().div_ceil(10)..];
        let mean = |(place, range): (usize, &Range)| {
            let mean = last.iter().map(|values| values[place]).sum::<f64>() / last.len() as f64;
            (range.name.clone(), range.value(mean))
        };
        self.tuning.ranges.iter().enumerate().map(mean).collect()
    }

    /// The root mean square of the steps' results.
    pub fn spread(&self) -> f64 {
        (self.squares / self.steps_taken().max(1) as f64).sqrt()
    }

    fn lead(&self, record: &Record) -> Sum {
        let sign = if self.tuning.self_play || record.index.is_multiple_of(2) { 1.0 } else { -1.0 };
        let mut points = Sum::default();
        for half_points in record.half_points_of_first(|entry| entry > 0) {
            points.add(Sum::of(f64::from(half_points) - 1.0));
        }
        match record.seats.as_slice() {
            _ if record.is_forfeit() => Sum { forfeits: sign, ..Sum::of(0.0) },
            [only] if self.tuning.scoring.is_relative() => {
                let merit = record.merit(only);
                Sum::of(sign * merit.signum() * merit.abs().max(f64::MIN_POSITIVE).ln())
            }
            [only] => Sum::of(sign * record.merit(only)),
            _ => Sum::of(sign * points.total / points.games.max(1.0)),
        }
    }

    /// A step's result as if it were of a pair of games without draws, so that one rate fits every
    /// game's scores. Values that forfeit lose, whatever the others scored.
    fn scaled(&mut self, lead: Sum) -> f64 {
        if lead.forfeits != 0.0 {
            return -lead.forfeits.signum() * CLEAR_WIN;
        }
        let result = match self.tuning.scoring {
            // The lead is the logarithm of the scores' ratio, and the better one counts as 100.
            Scoring::Relative => 100.0 * lead.total.signum() * (1.0 - (-lead.total.abs()).exp()),
            Scoring::Absolute => lead.total.clamp(-1e100, 1e100),
        };
        self.squares += result * result;
        let spread = (self.squares / (self.steps_taken() + 1) as f64).sqrt();
        if spread > 0.0 { result / spread * CLEAR_WIN.sqrt() } else { 0.0 }
    }

    fn take_step(&mut self, result: f64) {
        let (step, steps) = (self.steps_taken(), self.tuning.steps as f64);
        self.has_differed |= result != 0.0;
        // Chance alone carries a value as far in a short run as in a long one.
        let rate = LAST_RATE * (USUAL_STEPS / steps.max(20.0)).sqrt();
        let decay = (1.1 * steps / (0.1 * steps + (step + 1) as f64)).powf(ALPHA);
        let gain = rate * decay * LAST_REACH * LAST_REACH / self.reach(step);
        let moves = self.tuning.ranges.iter().zip(self.draws(step));
        let values = moves.zip(&self.history[step as usize]).map(|((range, (sign, _)), value)| {
            (value + gain * result * sign * range.width()).clamp(range.low, range.high)
        });
        self.history.push(values.collect());
    }

    fn reach(&self, step: u64) -> f64 {
        LAST_REACH * (self.tuning.steps as f64 / (step + 1) as f64).powf(GAMMA)
    }

    /// For each range, the direction of the first set's move, and a number from 0 to 1.
    fn draws(&self, step: u64) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut rng = Rng::new("tuning step", &[self.seed, step]);
        std::iter::repeat_with(move || {
            ([1.0, -1.0][rng.below(2)], rng.seed() as f64 / (MAX_SEED + 1) as f64)
        })
    }
}
