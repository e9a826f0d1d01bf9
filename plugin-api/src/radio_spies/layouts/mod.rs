//! The layouts that fit the readings.

mod constraints;
mod counted;
mod diagram;
mod limits;
mod rng;
mod sampler;

use std::time::{Duration, Instant};

use constraints::Constraints;
use counted::CountedDiagram;
use diagram::{Diagram, REJECT};
use limits::Budget;
pub use limits::Limits;
use rng::Rng;
use sampler::Sample;

use super::{MAX_SIZE, Square, View};

/// Whether it can be proven, in about `time` and 128 MB, that no layout fits the readings.
///
/// `false` means that a layout fits, or that the position is too large to tell.
///
/// ```
/// use std::time::Duration;
/// use turncoat_plugin_api::radio_spies::contradicts;
///
/// let time = Duration::from_secs(1);
/// assert!(!contradicts(&"size: 4\nspies: 2\na1: 2".parse()?, time));
/// assert!(contradicts(&"size: 4\nspies: 2\na1: 3".parse()?, time));
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
pub fn contradicts(view: &View, time: Duration) -> bool {
    let limits = Limits::default();
    let mut budget = Budget::new(time, u64::MAX);
    Constraints::from_view(view).is_none_or(|constraints| {
        Diagram::of(&constraints, limits.memory, &mut budget)
            .is_ok_and(|diagram| diagram.root == REJECT)
    })
}

/// The layouts that fit a view's readings, all of which are equally likely.
///
/// They are counted exactly where that fits the [`Limits`], and sampled where it does not. A layout
/// is given as the squares of the transmitters still [hidden](View::hidden), in no special order.
///
/// ```
/// use turncoat_plugin_api::radio_spies::{Layouts, Limits, View};
///
/// let view: View = "
///     size: 4
///     spies: 2
///     a1: 1 found
///     b1: 2
/// ".parse()?;
/// let layouts = Layouts::fitting(&view, Limits::default(), 7).expect("the readings agree");
///
/// // The other transmitter is in line with b1 but not with a1: on b3, b4, c2 or d3.
/// assert_eq!(layouts.count(), Some(4.0));
/// assert_eq!(layouts.probability("c2".parse()?), 0.25);
/// assert_eq!(layouts.probability("c1".parse()?), 0.0);
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Layouts {
    /// By row, `MAX_SIZE` to a row.
    probabilities: Vec<f64>,
    /// The hidden transmitters that constraint propagation places, which `representation` leaves
    /// out.
    certain: Vec<Square>,
    representation: Representation,
}

#[derive(Debug, Clone)]
enum Representation {
    Counted(CountedDiagram),
    Sampled(Sample),
}

impl Layouts {
    /// The layouts that fit `view`, or `None` if it is proven that none does. `seed` steers the
    /// sampler, if it is needed.
    pub fn fitting(view: &View, limits: Limits, seed: u64) -> Option<Self> {
        let start = Instant::now();
        let mut budget = Budget::new(limits.time / 2, limits.steps);
        let constraints = Constraints::from_view(view)?;
        let counted = match Diagram::of(&constraints, limits.memory, &mut budget) {
            Ok(diagram) if diagram.root == REJECT => return None,
            diagram => {
                diagram.and_then(|diagram| CountedDiagram::of(&diagram, &constraints, &mut budget))
            }
        };
        let (representation, shares) = if let Ok((counted, shares)) = counted {
            (Representation::Counted(counted), shares)
        } else {
            let mut budget = Budget::new(limits.time.saturating_sub(start.elapsed()), limits.steps);
            let (sample, shares) = Sample::of(&constraints, seed, &mut budget);
            (Representation::Sampled(sample), shares)
        };

        let mut probabilities = vec![0.0; MAX_SIZE * MAX_SIZE];
        let sure =
            view.found().chain(constraints.certain.iter().copied()).map(|square| (square, 1.0));
        for (square, probability) in constraints.open.iter().copied().zip(shares).chain(sure) {
            probabilities[usize::from(square.y) * MAX_SIZE + usize::from(square.x)] = probability;
        }
        Some(Self { probabilities, certain: constraints.certain, representation })
    }

    /// How many layouts fit, or `None` if they were sampled. It is rounded above 2^53.
    pub fn count(&self) -> Option<f64> {
        match &self.representation {
            Representation::Counted(counted) => Some(counted.count),
            Representation::Sampled(_) => None,
        }
    }

    /// The chance that a transmitter is on `square`: 1 where one was found, and 0 off the board.
    ///
    /// It is exact if there is a [`count`](Self::count), and an estimate otherwise. If the sampler
    /// met no layout that fits, the estimate comes from layouts that nearly do.
    pub fn probability(&self, square: Square) -> f64 {
        let (x, y) = (usize::from(square.x), usize::from(square.y));
        if x.max(y) < MAX_SIZE { self.probabilities[y * MAX_SIZE + x] } else { 0.0 }
    }

    /// Visits `count` layouts drawn at random, with replacement, and returns `true`; or visits none
    /// and returns `false` if the sampler met no layout that fits.
    ///
    /// ```
    /// use turncoat_plugin_api::radio_spies::{Layouts, Limits, Probe, View};
    ///
    /// let view: View = "size: 12\nspies: 9\nf6: 4".parse()?;
    /// let layouts = Layouts::fitting(&view, Limits::default(), 7).expect("the readings agree");
    ///
    /// // What might g7 hear? Nothing is found yet, so the hidden transmitters are all there are.
    /// let (g7, mut heard) = ("g7".parse()?, [0; 10]);
    /// layouts.draw(1000, 7, |layout| heard[usize::from(Probe::of(g7, layout).stations)] += 1);
    /// assert!(heard[3] > heard[0]);
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    pub fn draw(&self, count: usize, seed: u64, mut visit: impl FnMut(&[Square])) -> bool {
        let mut rng = Rng(Rng(seed).next_u64());
        match &self.representation {
            Representation::Counted(counted) => {
                counted.draw(count, &self.certain, &mut rng, &mut visit)
            }
            Representation::Sampled(sample) if sample.is_empty() => return false,
            Representation::Sampled(sample) => {
                let mut layout = self.certain.clone();
                for _ in 0..count {
                    layout.truncate(self.certain.len());
                    layout.extend_from_slice(sample.draw(&mut rng));
                    visit(&layout);
                }
            }
        }
        true
    }

    /// Visits every layout once and returns `true`, if they were counted and are at most `max`.
    /// Otherwise it visits none and returns `false`.
    ///
    /// ```
    /// use turncoat_plugin_api::radio_spies::{Layouts, Limits, View};
    ///
    /// let view: View = "size: 3\nspies: 1\na1: 0".parse()?;
    /// let layouts = Layouts::fitting(&view, Limits::default(), 7).expect("the readings agree");
    /// let mut names = Vec::new();
    /// assert!(layouts.list(100, |layout| names.push(layout[0].to_string())));
    /// names.sort();
    /// assert_eq!(names, ["b3", "c2"]);
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    pub fn list(&self, max: usize, mut visit: impl FnMut(&[Square])) -> bool {
        match &self.representation {
            Representation::Counted(counted) if counted.count <= max as f64 => {
                counted.list(&mut self.certain.clone(), &mut visit);
                true
            }
            _ => false,
        }
    }
}
