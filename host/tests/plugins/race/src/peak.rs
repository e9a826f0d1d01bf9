//! Where the runner is strongest. The tests that tune it read this file too.

/// For `a` to `e`: the best value, and the Elo lost at a distance of 1 from it.
const PEAK: [(f64, f64); 5] =
    [(0.8, 100.0), (0.25, 160.0), (0.7, 250.0), (0.1, 75.0), (0.6, 900.0)];

/// The Elo by which `values` fall short of the best. It is 50 if all are 0.5.
pub fn shortfall(values: [f64; 5]) -> f64 {
    values.iter().zip(PEAK).map(|(value, (best, cost))| cost * (value - best).powi(2)).sum()
}
