//! The means of the figures that a bot gave for its turns.

use std::collections::BTreeMap;

use crate::contracts::Metrics;

/// A bot that makes up new names in every game must not fill the memory.
const MOST_NAMES: usize = 64;

/// By name: the mean so far, and the number of figures.
#[derive(Default)]
pub struct MetricMeans(BTreeMap<String, (f64, f64)>);

impl MetricMeans {
    pub fn add(&mut self, metrics: &Metrics) {
        for (name, series) in metrics {
            for number in series.iter().flatten().filter_map(|number| number.as_f64()) {
                let (mean, count) = self.0.entry(name.clone()).or_default();
                *count += 1.0;
                // In this form it cannot overflow.
                *mean += number / *count - *mean / *count;
            }
        }
        // The last by name go, so that the games' order does not decide which stay.
        while self.0.len() > MOST_NAMES {
            self.0.pop_last();
        }
    }

    /// Over all turns that have the figure. Six digits, or one decimal of a large mean, hide the
    /// rounding that the games' order causes.
    pub fn into_means(self) -> BTreeMap<String, f64> {
        let rounded = |mean: f64| {
            let decimals = (mean.abs().log10().floor() + 1.0).clamp(5.0, 12.0) as usize;
            format!("{mean:.decimals$e}").parse().unwrap_or(mean)
        };
        self.0.into_iter().map(|(name, (mean, _))| (name, rounded(mean))).collect()
    }
}
