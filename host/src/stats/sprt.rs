//! The generalised sequential probability ratio test, with both error rates at 5%.

use std::collections::BTreeMap;

use super::mean::{Mean, Sum};
use crate::contracts::Bounds;

/// The log-likelihood ratio at which the test stops: ln(0.95 / 0.05).
pub const THRESHOLD: f64 = 2.944_438_979_166_44;
/// Evidence this strong against both bounds ends a test that the ratio never would.
const REFUTED: f64 = 4.0 * THRESHOLD;
/// Evidence this strong that the gain is beyond some figure is plain, though it is looked for
/// after every sample.
const PLAIN: f64 = 2.0 * THRESHOLD;
/// A sum of squares that gains start with, so that a few equal ones prove nothing. Its unit is the
/// gap between the bounds.
const PRIOR_SCATTER: f64 = 16.0;
const LEAST_SAMPLES: u64 = 5;
/// Scores have no ends, so one game can outweigh any number of others. A disaster that comes once
/// in 20 games stays away from so many rounds less than once in 100 tests.
pub const LEAST_SOLO_ROUNDS: u64 = 100;
/// Gains with rare disasters are far from normal. So a finding must stand even if the most extreme
/// round had come so many more times.
const EXTREMES_TO_WITHSTAND: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Finding {
    High,
    Low,
    /// The gain is clearly above the low bound and clearly below the high one.
    Between,
}

/// How often each share of the points came, by its bits.
pub type Points = BTreeMap<u64, u64>;

/// The test as it stands after some rounds.
pub struct Sprt<'a> {
    bounds: Bounds,
    rounds: u64,
    /// Whether the rounds are all the cases that there are, so that none is waited for.
    has_every_case: bool,
    /// The rounds that are evidence.
    samples: Mean,
    /// If there are opponents, and so the bounds are in Elo. If not, they are gains in score.
    points: Option<&'a Points>,
    /// For the low bound and the high one: how much less likely the samples are if the true gain is
    /// that, as a logarithm.
    losses: [f64; 2],
}

impl<'a> Sprt<'a> {
    /// Only a `share` of the `rounds` is evidence.
    pub fn new(bounds: Bounds, rounds: &Mean, share: f64, points: Option<&'a Points>) -> Self {
        let samples = rounds.thinned(share);
        let rounds = rounds.samples();
        Self { bounds, rounds, has_every_case: false, samples, points, losses: [0.0; 2] }.weighed()
    }

    pub fn with_every_case(self, has_every_case: bool) -> Self {
        Self { has_every_case, ..self }
    }

    fn weighed(self) -> Self {
        Self { losses: [self.bounds.low, self.bounds.high].map(|it| self.loss(it)), ..self }
    }

    pub fn mean(&self) -> Option<f64> {
        self.samples.value()
    }

    pub fn llr(&self) -> f64 {
        self.losses[0] - self.losses[1]
    }

    pub fn finding(&self) -> Option<Finding> {
        let finding = self.bare_finding().filter(|_| self.has_enough())?;
        let withstands = |extreme: f64| {
            let mut samples = self.samples.clone();
            (0..EXTREMES_TO_WITHSTAND).for_each(|_| samples.add(Sum::of(extreme)));
            Self { samples, ..*self }.weighed().bare_finding() == Some(finding)
        };
        let stands = self.points.is_some() || self.samples.extremes().into_iter().all(withstands);
        stands.then_some(finding)
    }

    fn bare_finding(&self) -> Option<Finding> {
        let Bounds { low, high } = self.bounds;
        let mean = self.mean()?;
        let is_between = (self.expected(low)..self.expected(high)).contains(&mean);
        let refutes_both = self.losses.iter().all(|&loss| loss > REFUTED);
        // Against a gain that dwarfs both bounds, they are about equally unlikely.
        let is_far_above = self.points.is_none() && mean > high && self.losses[1] > PLAIN;
        match self.llr() {
            llr if llr >= THRESHOLD || is_far_above => Some(Finding::High),
            llr if llr <= -THRESHOLD || self.is_below(low.min(0.0)) => Some(Finding::Low),
            _ => (refutes_both && is_between).then_some(Finding::Between),
        }
    }

    pub fn is_worse(&self) -> bool {
        self.has_enough() && self.is_below(0.0)
    }

    fn has_enough(&self) -> bool {
        let could_miss_a_disaster =
            self.points.is_none() && !self.has_every_case && self.rounds < LEAST_SOLO_ROUNDS;
        self.samples.samples() >= LEAST_SAMPLES && !could_miss_a_disaster
    }

    fn is_below(&self, gain: f64) -> bool {
        self.mean().is_some_and(|mean| mean < self.expected(gain)) && self.loss(gain) > PLAIN
    }

    /// The samples' mean if the true gain is `bound`.
    pub fn expected(&self, bound: f64) -> f64 {
        if self.points.is_some() { 1.0 / (1.0 + 10f64.powf(-bound / 400.0)) } else { bound }
    }

    fn loss(&self, bound: f64) -> f64 {
        let Some(mean) = self.mean() else { return 0.0 };
        let samples = self.samples.games();
        if let Some(points) = self.points {
            return loss_of_points(points, self.expected(bound)) * samples / self.rounds as f64;
        }
        // A normal distribution of unknown variance.
        let gap = self.bounds.high - self.bounds.low;
        let scatter = PRIOR_SCATTER * gap * gap + self.samples.scatter();
        samples / 2.0 * (samples * (mean - bound).powi(2) / scatter).ln_1p()
    }
}

/// The likeliest distribution on 0 to 1 with the `expected` mean weights each value by
/// 1 / (1 + tilt × (value − mean)). The tilt's range leaves room for results not yet seen.
fn loss_of_points(points: &Points, expected: f64) -> f64 {
    let surpluses: Vec<(f64, f64)> = points
        .iter()
        .map(|(&bits, &times)| (f64::from_bits(bits) - expected, times as f64))
        .collect();
    let (mut least, mut most) = (-1.0 / (1.0 - expected), 1.0 / expected);
    for _ in 0..48 {
        let tilt = (least + most) / 2.0;
        let slope: f64 = surpluses.iter().map(|(it, times)| times * it / (1.0 + tilt * it)).sum();
        if slope > 0.0 { least = tilt } else { most = tilt }
    }
    let tilt = (least + most) / 2.0;
    surpluses.iter().map(|(surplus, times)| times * (tilt * surplus).ln_1p()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    fn run(bounds: Bounds, elo: bool, mut sample: impl FnMut() -> f64) -> Finding {
        let mut rounds = Mean::default();
        let mut points = Points::new();
        for _ in 0..20_000 {
            let value = sample();
            rounds.add(Sum::of(value));
            if elo {
                *points.entry(value.to_bits()).or_default() += 1;
            }
            let test = Sprt::new(bounds, &rounds, 1.0, elo.then_some(&points));
            assert!(test.llr().is_finite());
            if let Some(finding) = test.finding() {
                assert!(rounds.samples() >= if elo { LEAST_SAMPLES } else { LEAST_SOLO_ROUNDS });
                return finding;
            }
        }
        panic!("the test did not end");
    }

    fn uniform(rng: &mut Rng) -> f64 {
        rng.below(1 << 30) as f64 / f64::from(1 << 30)
    }

    #[test]
    fn the_reference_pairs_give_the_reference_ratio() {
        let shares = [0.0, 0.25, 0.5, 0.75, 1.0].map(f64::to_bits);
        let points = Points::from_iter(shares.into_iter().zip([871, 26175, 55983, 26678, 821]));
        let mut rounds = Mean::default();
        for (&share, &times) in &points {
            (0..times).for_each(|_| rounds.add(Sum::of(f64::from_bits(share))));
        }
        let test = Sprt::new(Bounds { low: 0.0, high: 2.0 }, &rounds, 1.0, Some(&points));
        assert_eq!(format!("{:.2}", test.llr()), "-4.98");
    }

    #[test]
    fn results_that_never_vary_still_end() {
        let (gain, even) = (Bounds { low: 0.0, high: 20.0 }, Bounds { low: -20.0, high: 20.0 });
        assert_eq!(run(gain, true, || 1.0), Finding::High);
        assert_eq!(run(gain, true, || 0.5), Finding::Low);
        assert_eq!(run(gain, true, || 0.0), Finding::Low);
        assert_eq!(run(even, true, || 0.5), Finding::Between);
        for unit in [1.0, 1e-9, 1e9] {
            let gain = Bounds { low: 0.0, high: 0.5 * unit };
            assert_eq!(run(gain, false, || 0.0), Finding::Low);
            assert_eq!(run(gain, false, || 100.0 * unit), Finding::High);
            assert_eq!(run(gain, false, || 1e9 * unit), Finding::High);
            assert_eq!(run(Bounds { low: -unit, high: unit }, false, || 0.0), Finding::Between);
        }
    }

    #[test]
    fn no_samples_decide_nothing() {
        for points in [None, Some(&Points::new())] {
            let test = Sprt::new(Bounds { low: 0.0, high: 5.0 }, &Mean::default(), 1.0, points);
            assert_eq!((test.llr(), test.finding()), (0.0, None));
        }
    }

    #[test]
    fn both_error_rates_are_near_five_percent() {
        const RUNS: usize = 600;
        let mut rng = Rng::new("sprt", &[]);
        for (elo, bounds) in
            [(true, Bounds { low: 0.0, high: 60.0 }), (false, Bounds { low: 0.0, high: 0.35 })]
        {
            for (truth, wrong) in [(bounds.low, Finding::High), (bounds.high, Finding::Low)] {
                let score = 1.0 / (1.0 + 10f64.powf(-truth / 400.0));
                let mut sample = || match elo {
                    // A pair of games, of which three in ten are drawn.
                    true => (0..2)
                        .map(|_| uniform(&mut rng))
                        .map(|u| if u < 0.3 { 0.25 } else { f64::from(u < score + 0.15) / 2.0 })
                        .sum(),
                    // Whole attempts, scattered by about 2.5.
                    false => {
                        let noise: f64 = (0..3).map(|_| uniform(&mut rng) - 0.5).sum();
                        (5.0 * noise + truth).round()
                    }
                };
                let errors = (0..RUNS).filter(|_| run(bounds, elo, &mut sample) == wrong).count();
                let rate = errors as f64 / RUNS as f64;
                println!("elo {elo}, truth {truth}: wrong in {rate:.3}");
                let expected = if elo { 0.02..0.075 } else { 0.005..0.05 };
                assert!(expected.contains(&rate), "elo {elo}, truth {truth}: {rate}");
            }
        }
    }

    /// The disasters take exactly what the other games gain, which is the hardest case.
    #[test]
    fn a_disaster_in_one_game_of_twenty_is_not_overlooked() {
        const RUNS: usize = 400;
        let mut rng = Rng::new("disaster", &[]);
        for (loss, high) in [(40.0, 5.0), (40.0, 2.0), (40.0, 1.2), (3.0, 0.15)] {
            let mut sample = || {
                let disaster = if rng.below(20) == 0 { loss } else { 0.0 };
                loss / 20.0 - disaster + uniform(&mut rng) - 0.5
            };
            let bounds = Bounds { low: 0.0, high };
            let better = (0..RUNS).filter(|_| run(bounds, false, &mut sample) == Finding::High);
            let rate = better.count() as f64 / RUNS as f64;
            println!("a loss of {loss}, bounds 0 and {high}: better in {rate:.3}");
            assert!(rate <= 0.05, "a loss of {loss}, bounds 0 and {high}: {rate}");
        }
    }
}
