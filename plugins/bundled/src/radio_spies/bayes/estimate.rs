//! The evaluation function: an estimate of the misses still to come where the search stops.

use super::table::LANES;

/// What a bit of information is worth, in misses, on average over a game.
pub(super) const MISSES_PER_BIT: f32 = 0.25;

const POWERS: usize = 5;
const FEATURES: usize = 9;

/// A row per feature of [`PositionSummary`], and a column per curve of
/// [`PositionSummary::expected_misses`]. They are a least-squares fit to the misses that followed
/// the positions of the strategy's own games.
#[rustfmt::skip]
const WEIGHTS: [[f32; 3]; FEATURES] = [
    [0.5820, 0.0803, 10.8456],
    [0.1098, -0.5257, -0.0072],
    [-0.3660, 0.5501, -2.1672],
    [0.5466, 0.3796, 3.6024],
    [-0.3433, -0.9877, 1.4228],
    [0.4422, -0.6626, 0.2506],
    [-0.3274, -1.5348, -1.5398],
    [-0.3345, -0.1595, 0.1601],
    [-0.2871, -0.0464, -0.0577],
];

/// What the estimate knows of a position.
#[derive(Debug, Clone, Copy)]
pub(super) struct PositionSummary {
    /// The base 2 logarithm of the number of layouts.
    pub(super) bits: f32,
    /// In order: a constant, the sums of the uncertain squares' chances to the powers 1 to 5, the
    /// square root of the sum of fourth powers, and whether at least one and at least two squares
    /// are certain.
    ///
    /// The sums measure how concentrated the chances are. That matters because a hit gives a
    /// reading for free, so at equal `bits` more concentrated chances mean fewer misses.
    pub(super) features: [f32; FEATURES],
}

impl PositionSummary {
    /// `counts` tells how many of `len` layouts have a transmitter on each square. A square that
    /// has one in all of them is certain. `more_certain` adjusts the number of such squares.
    #[inline(always)]
    pub(super) fn new(
        bits: f32,
        counts: &[u64],
        len: usize,
        sampled: bool,
        more_certain: i32,
    ) -> Self {
        // A sample's shares raised to a power are too high on average, which would favour probes
        // with many small replies. Taking one layout off for each further factor removes that bias.
        let len = len as f32;
        let off: [f32; POWERS] = std::array::from_fn(|k| if sampled { k as f32 } else { 0.0 });
        let shares = off.map(|off| 1.0 / (len - off).max(1.0));
        // A sum per lane fixes the order of the additions, whatever the width of the vectors.
        let mut sums = [[0.0f32; LANES]; POWERS];
        let mut certain = more_certain;
        for counts in counts.as_chunks::<LANES>().0 {
            let counts = counts.map(|count| count as i32 as f32);
            certain += counts.iter().map(|&count| i32::from(count == len)).sum::<i32>();
            let mut powers = counts.map(|count| if count == len { 0.0 } else { 1.0 });
            for k in 0..POWERS {
                for lane in 0..LANES {
                    powers[lane] *= (counts[lane] - off[k]) * shares[k];
                    sums[k][lane] += powers[lane];
                }
            }
        }
        let [p1, p2, p3, p4, p5] = sums.map(|lanes| lanes.iter().sum::<f32>());
        let [one, two] = [1, 2].map(|least| f32::from(certain >= least));
        Self { bits: bits.max(0.0), features: [1.0, p1, p2, p3, p4, p5, p4.sqrt(), one, two] }
    }

    /// The misses to expect. Each feature's weight varies with `bits` along three curves that start
    /// at 0, where one layout is left.
    #[inline(always)]
    pub(super) fn expected_misses(&self) -> f32 {
        let bits = self.bits;
        let curves = [bits / (bits + 1.5), bits / (bits + 8.0), bits / 32.0];
        let mut sums = [0.0; 3];
        for (feature, weights) in self.features.iter().zip(WEIGHTS) {
            (0..3).for_each(|curve| sums[curve] += feature * weights[curve]);
        }
        (0..3).map(|curve| sums[curve] * curves[curve]).sum::<f32>().max(0.0)
    }
}
