//! Bradley-Terry ratings on the Elo scale, with intervals that take each round as one sample.
//!
//! The intervals are the sandwich estimate. It needs each sample's residuals under the final
//! ratings; those are linear in the sample's points, so samples with the same pairings need only
//! their sums and sums of products kept.

use std::collections::BTreeMap;

use super::mean::{CAUTION, Estimate, student};

const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// Two bots, and the points of the first in their games of one sample.
#[derive(Clone, Copy)]
pub struct PairResult {
    pub bots: (usize, usize),
    pub points: f64,
    pub games: u64,
}

type Pairings = Vec<((usize, usize), u64)>;
type Matrix = Vec<Vec<f64>>;

#[derive(Default)]
struct Moments {
    samples: u64,
    points: BTreeMap<usize, f64>,
    products: BTreeMap<(usize, usize), f64>,
}

/// Imagined samples of a pair, as many won outright by one as by the other. See [`CAUTION`].
struct PriorGames {
    bots: (usize, usize),
    /// Of each kind.
    samples: f64,
    games: f64,
}

#[derive(Default)]
pub struct Ratings(BTreeMap<Pairings, Moments>);

impl Ratings {
    pub fn add(&mut self, sample: &[PairResult]) {
        let mut points = BTreeMap::<usize, f64>::new();
        for result in sample {
            *points.entry(result.bots.0).or_default() += result.points;
            *points.entry(result.bots.1).or_default() += result.games as f64 - result.points;
        }
        let moments = self
            .0
            .entry(sample.iter().map(|result| (result.bots, result.games)).collect())
            .or_default();
        moments.samples += 1;
        for (&i, &own) in &points {
            *moments.points.entry(i).or_default() += own;
            for (&j, &other) in &points {
                *moments.products.entry((i, j)).or_default() += own * other;
            }
        }
    }

    /// Each bot's rating, with a mean of 0. Every bot is given one draw against a bot rated 0,
    /// which keeps a perfect score finite.
    pub fn fit(&self, bots: usize) -> Vec<Estimate> {
        let (priors, most_opponents) = self.priors(bots);
        let ((strengths, _), (centres, inverse)) =
            (self.solve(bots, &[]), self.solve(bots, &priors));
        let samples: u64 = self.0.values().map(|moments| moments.samples).sum();
        let freedom = samples.saturating_sub(1) + (2.0 * CAUTION / most_opponents) as u64;
        let scatter = self.scatter(&centres, samples, &priors);
        let mean = |values: &[f64]| values.iter().sum::<f64>() / bots as f64;
        let average: Vec<f64> = inverse.iter().map(|row| mean(row)).collect();
        let rating = |bot: usize| {
            let weights: Vec<f64> =
                inverse[bot].iter().zip(&average).map(|(own, average)| own - average).collect();
            let variance =
                dot(&weights, &scatter.iter().map(|row| dot(row, &weights)).collect::<Vec<_>>());
            let (value, centre) =
                (strengths[bot] - mean(&strengths), centres[bot] - mean(&centres));
            // The interval lies around the cautious fit, and the margin must reach all of it.
            let margin = || student(freedom) * variance.max(0.0).sqrt() + (value - centre).abs();
            Estimate::around(ELO * value, (samples > 1).then(|| ELO * margin()))
        };
        (0..bots).map(rating).collect()
    }

    /// Each bot's imagined samples are shared out among its opponents. Gives the most of those too.
    fn priors(&self, bots: usize) -> (Vec<PriorGames>, f64) {
        let mut pairs = BTreeMap::<(usize, usize), (f64, f64)>::new();
        for (pairings, moments) in &self.0 {
            for &(bots, games) in pairings {
                let (all_games, samples) = pairs.entry(bots).or_default();
                *all_games += games as f64 * moments.samples as f64;
                *samples += moments.samples as f64;
            }
        }
        let mut opponents = vec![0.0_f64; bots];
        pairs.keys().flat_map(|&(i, j)| [i, j]).for_each(|bot| opponents[bot] += 1.0);
        let prior = |((i, j), (games, samples)): ((usize, usize), (f64, f64))| PriorGames {
            bots: (i, j),
            samples: CAUTION / opponents[i].min(opponents[j]),
            games: games / samples,
        };
        (pairs.into_iter().map(prior).collect(), opponents.iter().copied().fold(1.0, f64::max))
    }

    /// The likeliest strengths, by Newton's method, and the inverse of the information there.
    fn solve(&self, bots: usize, priors: &[PriorGames]) -> (Vec<f64>, Matrix) {
        let mut strengths = vec![0.0; bots];
        let mut inverse = Matrix::new();
        for _ in 0..200 {
            let (gradient, information) = self.slope(&strengths, priors);
            inverse = invert(information);
            let step: Vec<f64> = inverse.iter().map(|row| dot(row, &gradient)).collect();
            let longest = step.iter().fold(0.0, |longest: f64, it| longest.max(it.abs()));
            strengths
                .iter_mut()
                .zip(&step)
                .for_each(|(strength, step)| *strength += step / longest.max(1.0));
            if longest < 1e-10 {
                break;
            }
        }
        (strengths, inverse)
    }

    /// The log-likelihood's gradient, and its negated second derivatives.
    fn slope(&self, strengths: &[f64], priors: &[PriorGames]) -> (Vec<f64>, Matrix) {
        let mut gradient: Vec<f64> =
            strengths.iter().map(|&strength| 0.5 - chance(strength)).collect();
        let mut information = diagonal(strengths.iter().map(|&it| chance(it) * chance(-it)));
        for (pairings, moments) in &self.0 {
            let (samples, expected) = (moments.samples as f64, expected(pairings, strengths));
            moments
                .points
                .iter()
                .for_each(|(&bot, points)| gradient[bot] += points - samples * expected[bot]);
            for &((i, j), games) in pairings {
                let gap = strengths[i] - strengths[j];
                let weight = samples * games as f64 * chance(gap) * chance(-gap);
                link(&mut information, (i, j), weight);
            }
        }
        for &PriorGames { bots: (i, j), samples, games } in priors {
            let (chance, games) = (chance(strengths[i] - strengths[j]), 2.0 * samples * games);
            gradient[i] += games * (0.5 - chance);
            gradient[j] -= games * (0.5 - chance);
            link(&mut information, (i, j), games * chance * (1.0 - chance));
        }
        (gradient, information)
    }

    /// The summed products of the samples' residuals, and the variance of the given draws.
    fn scatter(&self, strengths: &[f64], samples: u64, priors: &[PriorGames]) -> Matrix {
        let mut scatter = diagonal(strengths.iter().map(|_| 0.25));
        let correction = samples as f64 / (samples as f64 - 1.0).max(1.0);
        for (pairings, Moments { samples, points, products }) in &self.0 {
            let expected = expected(pairings, strengths);
            for (&(i, j), product) in products {
                let cross = points[&i] * expected[j] + expected[i] * points[&j];
                scatter[i][j] +=
                    correction * (product - cross + *samples as f64 * expected[i] * expected[j]);
            }
        }
        for &PriorGames { bots: (i, j), samples, games } in priors {
            let chance = chance(strengths[i] - strengths[j]);
            let squares = chance.powi(2) + (1.0 - chance).powi(2);
            link(&mut scatter, (i, j), samples * games * games * squares);
        }
        scatter
    }
}

/// Adds the variance of something that one bot gains and the other loses.
fn link(matrix: &mut Matrix, (i, j): (usize, usize), weight: f64) {
    for (row, column, sign) in [(i, i, 1.0), (j, j, 1.0), (i, j, -1.0), (j, i, -1.0)] {
        matrix[row][column] += sign * weight;
    }
}

fn chance(gap: f64) -> f64 {
    1.0 / (1.0 + (-gap).exp())
}

/// Each bot's expected points in one sample.
fn expected(pairings: &Pairings, strengths: &[f64]) -> Vec<f64> {
    let mut points = vec![0.0; strengths.len()];
    for &((i, j), games) in pairings {
        points[i] += games as f64 * chance(strengths[i] - strengths[j]);
        points[j] += games as f64 * chance(strengths[j] - strengths[i]);
    }
    points
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn diagonal(entries: impl ExactSizeIterator<Item = f64>) -> Matrix {
    let size = entries.len();
    entries
        .enumerate()
        .map(|(i, entry)| (0..size).map(|j| if i == j { entry } else { 0.0 }).collect())
        .collect()
}

/// Gauss-Jordan in place. The matrix is positive definite, so it needs no pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for k in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[k]);
        let pivot = std::mem::replace(&mut pivot_row[k], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[k]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[k] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    #[test]
    fn three_wins_in_four_are_191_elo() {
        let mut ratings = Ratings::default();
        (0..4000).for_each(|map| {
            ratings.add(&[PairResult { bots: (0, 1), points: f64::from(map % 4 > 0), games: 1 }])
        });
        let fit = ratings.fit(2);
        assert!((fit[0].value - fit[1].value - 190.85).abs() < 0.3, "{fit:?}");
    }

    #[test]
    fn a_perfect_score_is_finite() {
        let mut ratings = Ratings::default();
        (0..1000).for_each(|_| ratings.add(&[PairResult { bots: (0, 1), points: 2.0, games: 2 }]));
        let [winner, _] = ratings.fit(2)[..] else { panic!() };
        assert!(
            (400.0..2000.0).contains(&winner.value) && winner.margin.unwrap() > 0.0,
            "{winner:?}"
        );
    }

    #[test]
    fn intervals_cover_the_truth_however_few_or_alike_the_samples() {
        let mut rng = Rng::new("few", &[]);
        for samples in [2, 5, 20, 50] {
            for (won, drawn) in [(50, 0), (75, 0), (97, 0), (4, 96)] {
                let score = (won as f64 + drawn as f64 / 2.0) / 100.0;
                let truth = ELO * (score / (1.0 - score)).ln() / 2.0;
                let covers = |_: &u32| {
                    let mut ratings = Ratings::default();
                    for roll in (0..samples).map(|_| rng.below(100)) {
                        let points = f64::from(roll < won) + f64::from(roll < won + drawn);
                        ratings.add(&[PairResult { bots: (0, 1), points, games: 2 }]);
                    }
                    let first = ratings.fit(2)[0];
                    (first.value - truth).abs() < first.margin.unwrap()
                };
                let covered = (0..200).filter(covers).count();
                assert!(covered >= 186, "{covered} of 200 for {samples} samples of {score}");
            }
        }
    }

    /// Each map's four games of a pair go the same way, so counting games as samples would halve
    /// the intervals and cover the truth in two runs of three.
    #[test]
    fn intervals_cover_the_truth_when_a_maps_games_agree() {
        let truth = [80.0, 0.0, -80.0];
        let mut rng = Rng::new("coverage", &[]);
        let covers = |_: &u32| {
            let mut ratings = Ratings::default();
            for _ in 0..60 {
                ratings.add(&[(0, 1), (0, 2), (1, 2)].map(|(i, j): (usize, usize)| {
                    let won =
                        (rng.below(10_000) as f64) < 1e4 * chance((truth[i] - truth[j]) / ELO);
                    PairResult { bots: (i, j), points: 4.0 * f64::from(won), games: 4 }
                }));
            }
            let best = ratings.fit(3)[0];
            (best.value - truth[0]).abs() < best.margin.unwrap()
        };
        let covered = (0..400).filter(covers).count();
        assert!((368..=392).contains(&covered), "{covered} of 400");
    }
}
