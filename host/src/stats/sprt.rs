//! The generalised sequential probability ratio test, with both error rates at 5%.

use std::collections::BTreeMap;

use crate::contracts::Bounds;

/// The log-likelihood ratio at which the test stops: ln(0.95 / 0.05).
pub const THRESHOLD: f64 = 2.944_438_979_166_44;
/// Evidence this strong against both bounds ends a test that the ratio never would.
const REFUTED: f64 = 4.0 * THRESHOLD;
/// Evidence this strong that the gain is below some figure is plain, though it is looked for
/// after every sample.
const PLAIN: f64 = 2.0 * THRESHOLD;
/// A sum of squares that unbounded samples start with, so that a few equal ones prove nothing. Its
/// unit is 1 for whole scores, and for others the gap between the bounds.
const PRIOR_SCATTER: f64 = 16.0;
const LEAST_SAMPLES: f64 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Finding {
    High,
    Low,
    /// The gain is clearly above the low bound and clearly below the high one.
    Between,
}

#[derive(Clone)]
pub struct Sprt {
    bounds: Bounds,
    /// Whether samples are scores from 0 to 1 and bounds are in Elo. If not, both are plain gains.
    elo: bool,
    /// How often each score came, by its bits. Plain gains need only the sums below.
    samples: BTreeMap<u64, u64>,
    count: f64,
    total: f64,
    squares: f64,
    whole: bool,
}

impl Sprt {
    pub fn new(bounds: Bounds, elo: bool) -> Self {
        Self {
            bounds,
            elo,
            samples: BTreeMap::new(),
            count: 0.0,
            total: 0.0,
            squares: 0.0,
            whole: true,
        }
    }

    pub fn add(&mut self, value: f64, times: u64) {
        if self.elo {
            *self.samples.entry(value.to_bits()).or_default() += times;
        }
        self.count += times as f64;
        self.total += times as f64 * value;
        self.squares += times as f64 * value * value;
        self.whole &= value.fract() == 0.0;
    }

    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.samples.iter().map(|(&bits, &times)| times as f64 * term(f64::from_bits(bits))).sum()
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0.0).then(|| self.total / self.count)
    }

    pub fn llr(&self) -> f64 {
        self.log_likelihood_loss(self.bounds.low) - self.log_likelihood_loss(self.bounds.high)
    }

    pub fn finding(&self) -> Option<Finding> {
        let (low, high) =
            (self.log_likelihood_loss(self.bounds.low), self.log_likelihood_loss(self.bounds.high));
        match low - high {
            _ if self.count < LEAST_SAMPLES => None,
            THRESHOLD.. => Some(Finding::High),
            llr if llr <= -THRESHOLD => Some(Finding::Low),
            _ if self.is_below(self.bounds.low.min(0.0)) => Some(Finding::Low),
            _ => (low.min(high) > REFUTED && self.is_between()).then_some(Finding::Between),
        }
    }

    pub fn is_worse(&self) -> bool {
        self.count >= LEAST_SAMPLES && self.is_below(0.0)
    }

    fn is_below(&self, gain: f64) -> bool {
        self.mean().is_some_and(|mean| mean < self.expected(gain))
            && self.log_likelihood_loss(gain) > PLAIN
    }

    /// The samples' mean if the true gain is `bound`.
    fn expected(&self, bound: f64) -> f64 {
        if self.elo { 1.0 / (1.0 + 10f64.powf(-bound / 400.0)) } else { bound }
    }

    fn is_between(&self) -> bool {
        let between = self.expected(self.bounds.low)..self.expected(self.bounds.high);
        self.mean().is_some_and(|mean| between.contains(&mean))
    }

    /// How much less likely the samples are if the true gain is `bound`, as a logarithm.
    fn log_likelihood_loss(&self, bound: f64) -> f64 {
        let Some(mean) = self.mean() else { return 0.0 };
        if !self.elo {
            // A normal distribution of unknown variance.
            let unit = if self.whole { 1.0 } else { self.bounds.high - self.bounds.low };
            let scatter = PRIOR_SCATTER * unit * unit + (self.squares - mean * self.total).max(0.0);
            return self.count / 2.0 * (self.count * (mean - bound).powi(2) / scatter).ln_1p();
        }
        // The likeliest distribution on 0 to 1 with this mean weights each value by
        // 1 / (1 + tilt × (value − mean)). The tilt's range leaves room for results not yet seen.
        let expected = self.expected(bound);
        let (mut least, mut most) = (-1.0 / (1.0 - expected), 1.0 / expected);
        for _ in 0..48 {
            let tilt = (least + most) / 2.0;
            let slope = self.sum(|value| (value - expected) / (1.0 + tilt * (value - expected)));
            if slope > 0.0 { least = tilt } else { most = tilt }
        }
        self.sum(|value| ((least + most) / 2.0 * (value - expected)).ln_1p())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    fn run(bounds: Bounds, elo: bool, mut sample: impl FnMut() -> f64) -> Finding {
        let mut test = Sprt::new(bounds, elo);
        for _ in 0..20_000 {
            test.add(sample(), 1);
            if let Some(finding) = test.finding() {
                assert!(test.llr().is_finite());
                return finding;
            }
        }
        panic!("the test did not end");
    }

    #[test]
    fn the_reference_pairs_give_the_reference_ratio() {
        let mut test = Sprt::new(Bounds { low: 0.0, high: 2.0 }, true);
        for (points, pairs) in (0..).zip([871, 26175, 55983, 26678, 821]) {
            test.add(f64::from(points) / 4.0, pairs);
        }
        assert_eq!(format!("{:.2}", test.llr()), "-4.98");
    }

    #[test]
    fn results_that_never_vary_still_end() {
        let (gain, even) = (Bounds { low: 0.0, high: 20.0 }, Bounds { low: -20.0, high: 20.0 });
        assert_eq!(run(gain, true, || 1.0), Finding::High);
        assert_eq!(run(gain, true, || 0.5), Finding::Low);
        assert_eq!(run(gain, true, || 0.0), Finding::Low);
        assert_eq!(run(even, true, || 0.5), Finding::Between);
        assert_eq!(run(Bounds { low: 0.0, high: 0.5 }, false, || 0.0), Finding::Low);
        assert_eq!(run(Bounds { low: 0.0, high: 0.5 }, false, || 100.0), Finding::High);
        assert_eq!(run(Bounds { low: -1.0, high: 1.0 }, false, || 0.0), Finding::Between);
    }

    #[test]
    fn tiny_samples_are_finite_and_decide_nothing() {
        for elo in [true, false] {
            let mut test = Sprt::new(Bounds { low: 0.0, high: 5.0 }, elo);
            assert_eq!((test.llr(), test.finding()), (0.0, None));
            test.add(1.0, 1);
            assert!(test.llr().is_finite() && test.finding().is_none());
        }
    }

    #[test]
    fn both_error_rates_are_near_five_percent() {
        const RUNS: usize = 600;
        let mut rng = Rng::new("sprt", &[]);
        let mut uniform = move || rng.below(1 << 30) as f64 / f64::from(1 << 30);
        for (elo, bounds) in
            [(true, Bounds { low: 0.0, high: 60.0 }), (false, Bounds { low: 0.0, high: 0.75 })]
        {
            for (truth, wrong) in [(bounds.low, Finding::High), (bounds.high, Finding::Low)] {
                let score = 1.0 / (1.0 + 10f64.powf(-truth / 400.0));
                let mut sample = || match elo {
                    // A pair of games, of which three in ten are drawn.
                    true => (0..2)
                        .map(|_| uniform())
                        .map(|u| if u < 0.3 { 0.25 } else { f64::from(u < score + 0.15) / 2.0 })
                        .sum(),
                    // Whole attempts, scattered by about 2.5.
                    false => ((0..3).map(|_| uniform() - 0.5).sum::<f64>() * 5.0 + truth).round(),
                };
                let errors = (0..RUNS).filter(|_| run(bounds, elo, &mut sample) == wrong).count();
                let rate = errors as f64 / RUNS as f64;
                println!("elo {elo}, truth {truth}: wrong in {rate:.3}");
                assert!((0.02..0.075).contains(&rate), "elo {elo}, truth {truth}: {rate}");
            }
        }
    }
}
