//! A mean with a 95% interval, over samples that may each hold several games.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    /// How far the 95% interval reaches, on its longer side. There is none with fewer than two
    /// samples, nor if all are equal and the scale has no ends to say how they might differ.
    pub margin: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// Scores are taken as if so many more samples had been all wins, and as many all losses, after
/// Agresti and Coull. That keeps an interval honest when samples are few or all alike.
pub const CAUTION: f64 = 2.0;

impl Estimate {
    /// Rounded, so that the order in which games were read leaves no trace.
    pub fn new(value: f64, ends: Option<(f64, f64)>) -> Self {
        let margin = ends.map(|(low, high)| (value - low).max(high - value));
        let decimals = margin.map_or(4.0, |it| (1.0 - it.log10().floor()).clamp(4.0, 15.0));
        let unit = 10f64.powi(decimals as i32);
        let round = |number: f64| (number * unit).round() / unit + 0.0;
        let (low, high) = ends.map(|(low, high)| (round(low), round(high))).unzip();
        Self { value: round(value), margin: margin.map(round), low, high }
    }

    pub fn around(value: f64, margin: Option<f64>) -> Self {
        Self::new(value, margin.map(|margin| (value - margin, value + margin)))
    }

    pub fn subtracted_from(self, whole: f64) -> Self {
        let [low, high] = [self.high, self.low].map(|end| end.map(|end| whole - end));
        Self { value: whole - self.value, margin: self.margin, low, high }
    }

    pub fn at_least(self, least: f64) -> Self {
        Self { low: self.low.map(|low| low.max(least)), ..self }
    }
}

/// The 97.5% point of Student's t distribution: tabulated, then by Fisher's expansion.
pub fn student(freedom: u64) -> f64 {
    let tabulated = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365].get(freedom as usize - 1);
    let (z, n) = (1.959_964_f64, freedom as f64);
    let expanded = z
        + (z.powi(3) + z) / (4.0 * n)
        + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * n * n);
    tabulated.copied().unwrap_or(expanded)
}

/// Sums over samples, each a `total` over some `games`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mean {
    pub samples: u64,
    total: f64,
    games: f64,
    products: [f64; 3],
}

impl Mean {
    pub fn add(&mut self, total: f64, games: f64) {
        self.samples += 1;
        (self.total, self.games) = (self.total + total, self.games + games);
        let [tt, tg, gg] = self.products;
        self.products = [tt + total * total, tg + total * games, gg + games * games];
    }

    /// The sums as if every game's value had been taken from `whole`: the opponent's side.
    pub fn subtracted_from(self, whole: f64) -> Self {
        let [tt, tg, gg] = self.products;
        let products = [whole * whole * gg - 2.0 * whole * tg + tt, whole * gg - tg, gg];
        Self { total: whole * self.games - self.total, products, ..self }
    }

    /// The mean per game, and its standard error from how whole samples scatter around it.
    fn spread(&self) -> (f64, Option<f64>) {
        let (mean, [tt, tg, gg], samples) =
            (self.total / self.games, self.products, self.samples as f64);
        let scatter = tt - 2.0 * mean * tg + mean * mean * gg;
        // Less than this is what rounding leaves of samples that are all equal.
        let varies = self.samples > 1 && scatter > 1e-12 * tt;
        (mean, varies.then(|| (scatter * samples / (samples - 1.0)).sqrt() / self.games))
    }

    /// For values on a scale without ends.
    pub fn estimate(&self) -> Option<Estimate> {
        let (mean, error) = self.spread();
        let margin = error.map(|error| student(self.samples - 1) * error);
        (self.samples > 0).then(|| Estimate::around(mean, margin))
    }

    /// For values from 0 to 1.
    pub fn score(&self) -> Option<Estimate> {
        let (mean, games) = (self.total / self.games, self.games / self.samples as f64);
        let mut cautious = *self;
        for _ in 0..CAUTION as u32 {
            cautious.add(0.0, games);
            cautious.add(games, games);
        }
        let (centre, error) = cautious.spread();
        let margin =
            error.filter(|_| self.samples > 1).map(|it| student(cautious.samples - 1) * it);
        let ends =
            margin.map(|it| ((centre - it).max(0.0).min(mean), (centre + it).min(1.0).max(mean)));
        (self.samples > 0).then(|| Estimate::new(mean, ends))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    #[test]
    fn a_scores_interval_covers_the_truth_however_few_or_alike_the_samples() {
        let mut rng = Rng::new("score", &[]);
        for samples in [2, 3, 5, 10, 30, 100] {
            for (won, drawn) in [(50, 0), (28, 0), (85, 0), (98, 0), (5, 95), (30, 60)] {
                let truth = (won as f64 + drawn as f64 / 2.0) / 100.0;
                let covers = |_: &u32| {
                    let mut mean = Mean::default();
                    for roll in (0..samples).map(|_| rng.below(100)) {
                        mean.add(f64::from(roll < won) + f64::from(roll < won + drawn), 2.0);
                    }
                    let score = mean.score().unwrap();
                    let (low, high) = (score.low.unwrap(), score.high.unwrap());
                    assert!(0.0 <= low && low < high && high <= 1.0, "{score:?}");
                    (low..=high).contains(&truth)
                };
                let covered = (0..1000).filter(covers).count();
                assert!(covered >= 930, "{covered} of 1000 for {samples} samples of {truth}");
            }
        }
    }

    #[test]
    fn equal_samples_on_an_open_scale_have_no_interval() {
        let mut mean = Mean::default();
        (0..50).for_each(|_| mean.add(-0.1, 1.0));
        assert_eq!(mean.estimate(), Some(Estimate::new(-0.1, None)));
    }

    #[test]
    fn repeating_a_sample_within_itself_does_not_narrow_the_interval() {
        let estimate = |copies: f64| {
            let mut mean = Mean::default();
            (1..=10).for_each(|value| mean.add(f64::from(value) * copies, copies));
            mean.estimate().unwrap()
        };
        // The textbook interval for 1 to 10 is 5.5 ± 2.262 × 0.9574.
        assert_eq!(estimate(1.0).value, 5.5);
        assert!((estimate(1.0).margin.unwrap() - 2.166).abs() < 0.005);
        assert_eq!(estimate(1.0), estimate(50.0));
    }
}
