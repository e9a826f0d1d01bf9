//! A mean with a 95% interval, over samples that may each hold several games.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    /// Half the width of the 95% interval; `None` with fewer than two samples.
    pub margin: Option<f64>,
}

impl Estimate {
    /// Rounded, so that the order in which games were read leaves no trace.
    pub fn new(value: f64, variance: f64, samples: u64) -> Self {
        let round = |number: f64| (number * 1e4).round() / 1e4 + 0.0;
        let margin = (samples > 1).then(|| round(student(samples - 1) * variance.max(0.0).sqrt()));
        Self { value: round(value), margin }
    }
}

/// The 97.5% point of Student's t distribution: tabulated, then by Fisher's expansion.
fn student(freedom: u64) -> f64 {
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

    /// The mean per game. Its variance comes from how whole samples scatter around it.
    pub fn estimate(&self) -> Option<Estimate> {
        let (mean, [tt, tg, gg], samples) =
            (self.total / self.games, self.products, self.samples as f64);
        let scatter = tt - 2.0 * mean * tg + mean * mean * gg;
        let variance = scatter * samples / (samples - 1.0) / (self.games * self.games);
        (self.samples > 0).then(|| Estimate::new(mean, variance, self.samples))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
