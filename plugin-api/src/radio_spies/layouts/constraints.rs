//! The readings as constraints on the undecided squares, after constraint propagation.

use crate::radio_spies::{MAX_SIZE, Square, View};

/// A set of squares, a word per row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Region([u32; MAX_SIZE]);

impl Region {
    fn of(squares: impl Iterator<Item = Square>) -> Self {
        let mut rows = [0; MAX_SIZE];
        squares.for_each(|square| rows[usize::from(square.y)] |= 1 << square.x);
        Self(rows)
    }

    /// The squares that `at` hears, with some beyond the board's edge.
    fn heard_from(at: Square) -> Self {
        let column = 1u32 << at.x;
        Self(std::array::from_fn(|y| match y.abs_diff(at.y.into()) {
            0 => u32::MAX,
            distance => column | column << distance | column >> distance,
        }))
    }

    fn intersection(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }

    fn difference(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & !other.0[y]))
    }

    fn len(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    fn squares(self) -> impl Iterator<Item = Square> {
        (0..).zip(self.0).flat_map(|(y, mut row)| {
            std::iter::from_fn(move || {
                let x = row.trailing_zeros() as u8;
                row &= row.checked_sub(1)?;
                Some(Square::new(x, y))
            })
        })
    }

    pub(super) fn contains(&self, square: Square) -> bool {
        self.0[usize::from(square.y)] >> square.x & 1 == 1
    }
}

/// A region that holds exactly `spies` transmitters.
#[derive(Debug, Clone, Copy)]
pub(super) struct RegionSum {
    pub(super) region: Region,
    pub(super) spies: usize,
}

/// A layout fits if it has `spies` transmitters on the `open` squares and meets all of `sums`.
///
/// Unless no square is open, `spies` is above 0 and below the number of open squares.
#[derive(Debug)]
pub(super) struct Constraints {
    /// The squares not yet probed on which a transmitter must be.
    pub(super) certain: Vec<Square>,
    /// The undecided squares, in the order of [`variable_order`].
    pub(super) open: Vec<Square>,
    pub(super) spies: usize,
    pub(super) sums: Vec<RegionSum>,
}

impl Constraints {
    /// The constraints of `view`, or `None` if propagating them ends in a contradiction.
    pub(super) fn from_view(view: &View) -> Option<Self> {
        let found = Region::of(view.found());
        let mut open = Region::of(view.unprobed());
        let mut taken = found;
        let readings = view.probes().iter().map(|probe| RegionSum {
            region: Region::heard_from(probe.square),
            spies: probe.stations.into(),
        });
        let board = RegionSum { region: Region::of(view.squares()), spies: view.spies() };
        let mut sums: Vec<RegionSum> = readings.chain([board]).collect();
        loop {
            let before = open;
            let mut undecided = Vec::with_capacity(sums.len());
            for sum in sums {
                let inside = sum.spies.checked_sub(sum.region.intersection(&taken).len())?;
                let outside = view.spies().checked_sub(taken.len() + inside)?;
                let sides = [
                    (open.intersection(&sum.region), inside),
                    (open.difference(&sum.region), outside),
                ];
                for (side, spies) in sides {
                    let empty = side.len().checked_sub(spies)?;
                    if empty == 0 {
                        taken = Region(std::array::from_fn(|y| taken.0[y] | side.0[y]));
                    }
                    if empty == 0 || spies == 0 {
                        open = open.difference(&side);
                    }
                }
                // Once all squares inside or outside a region are decided, its sum adds nothing to
                // the total for the board.
                if sum.spies == view.spies()
                    || sides.iter().all(|(s, _)| s.intersection(&open).len() > 0)
                {
                    undecided.push(sum);
                }
            }
            sums = undecided;
            if open == before {
                break;
            }
        }
        sums.retain(|sum| sum.spies != view.spies());
        for sum in &mut sums {
            sum.spies -= sum.region.intersection(&taken).len();
            sum.region = sum.region.intersection(&open);
        }
        let open = variable_order(open, &mut sums);
        let certain = taken.difference(&found).squares().collect();
        Some(Self { certain, open, spies: view.spies() - taken.len(), sums })
    }
}

/// Orders the sums and the squares so that, at any one square, few regions are only partly decided.
/// The size of the decision diagram depends on that number.
fn variable_order(open: Region, sums: &mut [RegionSum]) -> Vec<Square> {
    // Later constraints hardly affect the order, and a position can have hundreds.
    let leading = sums.len().min(32);
    let mut rest = open;
    for next in 0..leading {
        let cost = |sum: &RegionSum| sum.region.intersection(&rest).len() * 1024 / (sum.spies + 1);
        let best = (next..sums.len()).min_by_key(|&index| cost(&sums[index])).unwrap_or(next);
        sums.swap(next, best);
        rest = rest.difference(&sums[next].region);
    }
    let mut squares: Vec<Square> = open.squares().collect();
    squares.sort_by_cached_key(|&square| {
        let outside = sums[..leading].iter().map(|sum| !sum.region.contains(square));
        outside.fold(0u32, |key, bit| key << 1 | u32::from(bit))
    });
    squares
}
