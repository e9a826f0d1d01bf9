//! Bradley-Terry ratings on the Elo scale, with intervals that take each round as one sample.
//!
//! The intervals are the sandwich estimate. It needs each sample's residuals under the final
//! ratings; those are linear in the sample's points, so samples with the same pairings need only
//! their sums and sums of products kept.
//!
//! Imagined draws keep a perfect score finite. Where all bots have met, or each has met only the
//! same one, every bot gets a draw against the middle of the field. Along a chain of versions the
//! pulls of those draws would add up. So in any other table the draws go to the pairs that met,
//! each by how much the ratings depend on that pair alone, which is Firth's correction.

use std::collections::BTreeMap;

use super::matrix::Matrix;
use super::mean::{CAUTION, Estimate, Mean, student};

const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// Games fix only the differences between ratings. This much more information makes the equations
/// solvable, and moves no rating.
const RIDGE: f64 = 1e-6;

/// Two bots, and the points of the first in their games of one sample.
#[derive(Clone, Copy)]
pub struct PairResult {
    pub bots: (usize, usize),
    pub points: f64,
    pub games: u64,
}

type Pairings = Vec<((usize, usize), u64)>;

#[derive(Default)]
pub struct Ratings(BTreeMap<Pairings, Moments>);

#[derive(Default)]
struct Moments {
    samples: u64,
    points: BTreeMap<usize, f64>,
    products: BTreeMap<(usize, usize), f64>,
}

/// All games of two bots.
#[derive(Clone, Copy)]
struct Pair {
    bots: (usize, usize),
    /// The first bot's.
    points: f64,
    games: f64,
    games_per_sample: f64,
}

/// Who met whom.
struct Field {
    bots: usize,
    pairs: Vec<Pair>,
    /// Whether all bots have met, or each has met only the same one.
    is_compact: bool,
}

pub struct Fit {
    /// With a mean of 0.
    strengths: Vec<f64>,
    /// The same with the imagined samples of [`CAUTION`]. Intervals lie around these.
    centres: Vec<f64>,
    covariances: Matrix,
    /// Outside a compact field: the squares of how far those samples move each pair, added up as
    /// independent errors are.
    shifts: Option<Matrix>,
    /// Student's factor, if there are samples enough for one.
    reach: Option<f64>,
}

impl Ratings {
    pub fn add(&mut self, sample: &[PairResult]) {
        if sample.is_empty() {
            return;
        }
        let mut points = BTreeMap::<usize, f64>::new();
        for result in sample {
            *points.entry(result.bots.0).or_default() += result.points;
            *points.entry(result.bots.1).or_default() += result.games as f64 - result.points;
        }
        let pairings = sample.iter().map(|result| (result.bots, result.games)).collect();
        let moments = self.0.entry(pairings).or_default();
        moments.samples += 1;
        for (&i, &own) in &points {
            *moments.points.entry(i).or_default() += own;
            for (&j, &other) in &points {
                *moments.products.entry((i, j)).or_default() += own * other;
            }
        }
    }

    /// Rates so many `bots` by each pair's `points`, unless none have met. Only a `share` of the
    /// samples is evidence.
    pub fn fit(
        &self,
        bots: usize,
        points: &BTreeMap<(usize, usize), Mean>,
        share: f64,
    ) -> Option<Fit> {
        if self.0.is_empty() {
            return None;
        }
        let field = Field::new(bots, points);
        let strengths = field.solve(vec![0.0; bots]);
        let imagined: Vec<f64> = field.shares(&strengths).iter().map(|it| CAUTION * it).collect();
        let cautious = field.with_samples(&imagined);
        let centres = cautious.solve(strengths.clone());
        let samples = self.0.values().map(|moments| moments.samples as f64 * share).sum::<f64>();

        let mut scatter = self.scatter(&centres, samples, share);
        let mut shifts = Matrix::diagonal(&vec![0.0; bots]);
        for (pair, imagined) in cautious.pairs.iter().zip(imagined) {
            let chance = chance(pair.gap(&centres));
            let squares = chance.powi(2) + (1.0 - chance).powi(2);
            scatter.link(pair.bots, imagined * pair.games_per_sample.powi(2) * squares);
            let shift = pair.gap(&strengths) - pair.gap(&centres);
            shifts.link(pair.bots, (shift * pair.information(&centres)).powi(2));
        }
        for bot in (0..bots).filter(|_| field.is_compact) {
            scatter.0[bot][bot] += 0.25;
        }
        let weights = cautious.information(&centres).inverse().centred();
        let samples = samples.round() as u64;
        let imagined = 2.0 * CAUTION / field.most_opponents() as f64;
        Some(Fit {
            covariances: weights.around(&scatter),
            shifts: (!field.is_compact).then(|| weights.around(&shifts)),
            reach: (samples > 1).then(|| student(samples - 1 + imagined as u64)),
            strengths: centred(strengths),
            centres: centred(centres),
        })
    }

    /// The summed products of the residuals of so many `samples`.
    fn scatter(&self, strengths: &[f64], samples: f64, share: f64) -> Matrix {
        let mut scatter = Matrix::diagonal(&vec![0.0; strengths.len()]);
        let weight = share * samples / (samples - 1.0).max(1.0);
        for (pairings, Moments { samples, points, products }) in &self.0 {
            let expected = expected(pairings, strengths);
            for (&(i, j), product) in products {
                let cross = points[&i] * expected[j] + expected[i] * points[&j];
                let residuals = product - cross + *samples as f64 * expected[i] * expected[j];
                scatter.0[i][j] += weight * residuals;
            }
        }
        scatter
    }
}

impl Pair {
    fn gap(&self, strengths: &[f64]) -> f64 {
        strengths[self.bots.0] - strengths[self.bots.1]
    }

    fn information(&self, strengths: &[f64]) -> f64 {
        self.games * chance(self.gap(strengths)) * chance(-self.gap(strengths))
    }

    fn with_draws(self, games: f64) -> Self {
        Self { points: self.points + games / 2.0, games: self.games + games, ..self }
    }
}

impl Field {
    fn new(bots: usize, points: &BTreeMap<(usize, usize), Mean>) -> Self {
        let pair = |(&bots, mean): (&(usize, usize), &Mean)| {
            let games = mean.games();
            let games_per_sample = games / mean.samples() as f64;
            Some(Pair { bots, points: mean.value()? * games, games, games_per_sample })
        };
        let pairs = points.iter().filter(|((i, j), _)| i != j).filter_map(pair).collect();
        let mut field = Self { bots, pairs, is_compact: false };
        let is_star = field.pairs.len() + 1 == bots && field.most_opponents() + 1 == bots;
        field.is_compact = is_star || 2 * field.pairs.len() == bots * (bots - 1);
        field
    }

    fn most_opponents(&self) -> usize {
        let mut opponents = vec![0; self.bots];
        for &Pair { bots: (i, j), .. } in &self.pairs {
            opponents[i] += 1;
            opponents[j] += 1;
        }
        opponents.into_iter().fold(1, usize::max)
    }

    /// How much of an imagined game goes to each pair: all of it if nothing else links the two.
    fn shares(&self, strengths: &[f64]) -> Vec<f64> {
        if self.is_compact {
            let is_star = self.pairs.len() < self.bots;
            let opponents = if is_star { 1 } else { self.bots - 1 };
            return vec![1.0 / opponents as f64; self.pairs.len()];
        }
        let inverse = self.information(strengths).inverse();
        let leverage = |pair: &Pair| pair.information(strengths) * inverse.between(pair.bots);
        self.pairs.iter().map(leverage).collect()
    }

    /// With so many more `samples` for each pair won outright by either bot.
    fn with_samples(&self, samples: &[f64]) -> Self {
        let pairs = self.pairs.iter().zip(samples);
        let pairs =
            pairs.map(|(pair, samples)| pair.with_draws(2.0 * samples * pair.games_per_sample));
        Self { pairs: pairs.collect(), ..*self }
    }

    /// The likeliest strengths, by Newton's method.
    fn solve(&self, mut strengths: Vec<f64>) -> Vec<f64> {
        for _ in 0..200 {
            let drawn = self.with_imagined_draws(&strengths);
            let step = drawn.information(&strengths).inverse().times(&drawn.gradient(&strengths));
            let longest = step.iter().fold(0.0, |longest: f64, it| longest.max(it.abs()));
            for (strength, step) in strengths.iter_mut().zip(step) {
                *strength += step / longest.max(1.0);
            }
            if longest < 1e-6 {
                break;
            }
        }
        strengths
    }

    /// In a compact field, the draws are against the middle, and belong to no pair.
    fn with_imagined_draws(&self, strengths: &[f64]) -> Self {
        let draws = if self.is_compact { 0.0 } else { 1.0 };
        let pairs = self.pairs.iter().zip(self.shares(strengths));
        Self { pairs: pairs.map(|(pair, share)| pair.with_draws(draws * share)).collect(), ..*self }
    }

    /// Of the log-likelihood.
    fn gradient(&self, strengths: &[f64]) -> Vec<f64> {
        let own = |&strength: &f64| if self.is_compact { 0.5 - chance(strength) } else { 0.0 };
        let mut gradient: Vec<f64> = strengths.iter().map(own).collect();
        for pair in &self.pairs {
            let surplus = pair.points - pair.games * chance(pair.gap(strengths));
            gradient[pair.bots.0] += surplus;
            gradient[pair.bots.1] -= surplus;
        }
        gradient
    }

    /// The log-likelihood's negated second derivatives.
    fn information(&self, strengths: &[f64]) -> Matrix {
        let own = |&it: &f64| if self.is_compact { chance(it) * chance(-it) } else { RIDGE };
        let mut information = Matrix::diagonal(&strengths.iter().map(own).collect::<Vec<_>>());
        for pair in &self.pairs {
            information.link(pair.bots, pair.information(strengths));
        }
        information
    }
}

impl Fit {
    pub fn rating(&self, bot: usize) -> Estimate {
        self.estimate(|values| values[bot], |covariances| covariances.0[bot][bot])
    }

    /// The first bot's rating less the second's.
    pub fn difference(&self, (i, j): (usize, usize)) -> Estimate {
        self.estimate(|values| values[i] - values[j], |covariances| covariances.between((i, j)))
    }

    fn estimate(
        &self,
        value: impl Fn(&[f64]) -> f64,
        variance: impl Fn(&Matrix) -> f64,
    ) -> Estimate {
        let error = |covariances: &Matrix| variance(covariances).max(0.0).sqrt();
        // The interval lies around the cautious fit, and the margin must reach all of it.
        let shift = (value(&self.strengths) - value(&self.centres)).abs();
        let shift = self.shifts.as_ref().map_or(shift, |shifts| shift.min(error(shifts)));
        let margin = self.reach.map(|reach| ELO * (reach * error(&self.covariances) + shift));
        Estimate::around(ELO * value(&self.strengths), margin)
    }
}

fn centred(values: Vec<f64>) -> Vec<f64> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.into_iter().map(|value| value - mean).collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;
    use crate::stats::mean::Sum;

    fn fit(bots: usize, samples: impl IntoIterator<Item = Vec<PairResult>>) -> Fit {
        let mut ratings = Ratings::default();
        let mut means = BTreeMap::<_, Mean>::new();
        for sample in samples {
            ratings.add(&sample);
            for PairResult { bots, points, games } in sample {
                let sum = Sum { total: points, forfeits: 0.0, games: games as f64 };
                means.entry(bots).or_default().add(sum);
            }
        }
        ratings.fit(bots, &means, 1.0).unwrap()
    }

    fn duel(points: f64, games: u64) -> Vec<PairResult> {
        vec![PairResult { bots: (0, 1), points, games }]
    }

    fn wins(rng: &mut Rng, lead: f64) -> f64 {
        f64::from((rng.below(1_000_000) as f64) < 1e6 * chance(lead / ELO))
    }

    fn covers(estimate: Estimate, truth: f64) -> bool {
        (estimate.value - truth).abs() < estimate.margin.unwrap()
    }

    #[test]
    fn three_wins_in_four_are_191_elo() {
        let fit = fit(2, (0..4000).map(|map| duel(f64::from(map % 4 > 0), 1)));
        assert!((fit.difference((0, 1)).value - 190.85).abs() < 0.3);
    }

    #[test]
    fn a_perfect_score_is_finite() {
        let link = |bots| PairResult { bots, points: 2.0, games: 2 };
        let chain = fit(4, vec![[(0, 1), (1, 2), (2, 3)].map(link).to_vec(); 1000]);
        for lead in [fit(2, vec![duel(2.0, 2); 1000]), chain].map(|fit| fit.difference((0, 1))) {
            assert!((800.0..4000.0).contains(&lead.value) && lead.low > Some(400.0), "{lead:?}");
        }
    }

    #[test]
    fn intervals_cover_the_truth_however_few_or_alike_the_samples() {
        let mut rng = Rng::new("few", &[]);
        for samples in [2, 5, 20, 50] {
            for (won, drawn) in [(50, 0), (75, 0), (97, 0), (4, 96)] {
                let score = (won as f64 + drawn as f64 / 2.0) / 100.0;
                let truth = ELO * (score / (1.0 - score)).ln() / 2.0;
                let is_covered = |_: &u32| {
                    let rolls = (0..samples).map(|_| rng.below(100));
                    let points = |roll| f64::from(roll < won) + f64::from(roll < won + drawn);
                    covers(fit(2, rolls.map(|roll| duel(points(roll), 2))).rating(0), truth)
                };
                let covered = (0..200).filter(is_covered).count();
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
        let is_covered = |_: &u32| {
            let mut result = |(i, j): (usize, usize)| {
                let points = 4.0 * wins(&mut rng, truth[i] - truth[j]);
                PairResult { bots: (i, j), points, games: 4 }
            };
            let samples = (0..60).map(|_| [(0, 1), (0, 2), (1, 2)].map(&mut result).to_vec());
            covers(fit(3, samples).rating(0), truth[0])
        };
        let covered = (0..400).filter(is_covered).count();
        assert!((368..=392).contains(&covered), "{covered} of 400");
    }

    /// Each version is 70 Elo above the last, and plays it 40 times. With `baseline`, each also
    /// plays the first, which soon loses every game.
    #[test]
    fn intervals_cover_the_truth_along_a_chain() {
        const BOTS: usize = 21;
        const RUNS: usize = 60;
        let mut rng = Rng::new("chain", &[]);
        for baseline in [false, true] {
            let chain = (1..BOTS).map(|bot| (bot - 1, bot));
            let pairs =
                Vec::from_iter(chain.chain((2..BOTS).filter(|_| baseline).map(|it| (0, it))));
            let mut covered = 0;
            let mut span = 0.0;
            for _ in 0..RUNS {
                let mut result = |&(i, j): &(usize, usize)| {
                    let points = (0..2).map(|_| wins(&mut rng, -70.0 * (j - i) as f64)).sum();
                    PairResult { bots: (i, j), points, games: 2 }
                };
                let fit = fit(BOTS, (0..20).map(|_| pairs.iter().map(&mut result).collect()));
                let truth = |bot: usize| 70.0 * (bot as f64 - 10.0);
                covered += (0..BOTS).filter(|&bot| covers(fit.rating(bot), truth(bot))).count();
                span += fit.difference((BOTS - 1, 0)).value / RUNS as f64;
            }
            let covered = covered as f64 / (BOTS * RUNS) as f64;
            println!("baseline {baseline}: {covered:.3} covered, and a span of {span:.0}");
            assert!((0.92..0.995).contains(&covered) && (span - 1400.0).abs() < 100.0);
        }
    }
}
