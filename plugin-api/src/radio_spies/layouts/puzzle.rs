//! What is left of a position once the plain deductions are made.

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

    fn within(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] & other.0[y]))
    }

    fn without(&self, other: &Self) -> Self {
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
pub(super) struct Clue {
    pub(super) region: Region,
    pub(super) spies: usize,
}

/// Place `spies` transmitters on the `open` squares so that every clue holds.
///
/// Unless no square is open, `spies` is above 0 and below the number of open squares.
#[derive(Debug)]
pub(super) struct Puzzle {
    /// The squares not yet probed on which a transmitter must be.
    pub(super) certain: Vec<Square>,
    /// The undecided squares, those of the first clue first, and so on.
    pub(super) open: Vec<Square>,
    pub(super) spies: usize,
    pub(super) clues: Vec<Clue>,
}

impl Puzzle {
    /// The puzzle that `view` poses, or `None` if the deductions end in a contradiction.
    pub(super) fn of(view: &View) -> Option<Self> {
        let found = Region::of(view.found());
        let mut open = Region::of(view.unprobed());
        let mut taken = found;
        let readings = view.probes().iter().map(|probe| Clue {
            region: Region::heard_from(probe.square),
            spies: probe.stations.into(),
        });
        let board = Clue { region: Region::of(view.squares()), spies: view.spies() };
        let mut clues: Vec<Clue> = readings.chain([board]).collect();
        loop {
            let before = open;
            let mut undecided = Vec::with_capacity(clues.len());
            for clue in clues {
                let inside = clue.spies.checked_sub(clue.region.within(&taken).len())?;
                let outside = view.spies().checked_sub(taken.len() + inside)?;
                let sides =
                    [(open.within(&clue.region), inside), (open.without(&clue.region), outside)];
                for (side, spies) in sides {
                    let empty = side.len().checked_sub(spies)?;
                    if empty == 0 {
                        taken = Region(std::array::from_fn(|y| taken.0[y] | side.0[y]));
                    }
                    if empty == 0 || spies == 0 {
                        open = open.without(&side);
                    }
                }
                // A clue with a settled side says no more than the total does.
                if clue.spies == view.spies()
                    || sides.iter().all(|(s, _)| s.within(&open).len() > 0)
                {
                    undecided.push(clue);
                }
            }
            clues = undecided;
            if open == before {
                break;
            }
        }
        clues.retain(|clue| clue.spies != view.spies());
        for clue in &mut clues {
            clue.spies -= clue.region.within(&taken).len();
            clue.region = clue.region.within(&open);
        }
        let open = arrange(open, &mut clues);
        let certain = taken.without(&found).squares().collect();
        Some(Self { certain, open, spies: view.spies() - taken.len(), clues })
    }
}

/// Orders the clues and the squares so that few clues are half decided at any one square, which
/// is what the size of the count depends on.
fn arrange(open: Region, clues: &mut [Clue]) -> Vec<Square> {
    // Later clues hardly affect the order, and a position can have hundreds.
    let leading = clues.len().min(32);
    let mut rest = open;
    for next in 0..leading {
        let cost = |clue: &Clue| clue.region.within(&rest).len() * 1024 / (clue.spies + 1);
        let best = (next..clues.len()).min_by_key(|&index| cost(&clues[index])).unwrap_or(next);
        clues.swap(next, best);
        rest = rest.without(&clues[next].region);
    }
    let mut squares: Vec<Square> = open.squares().collect();
    squares.sort_by_cached_key(|&square| {
        let outside = clues[..leading].iter().map(|clue| !clue.region.contains(square));
        outside.fold(0u32, |key, bit| key << 1 | u32::from(bit))
    });
    squares
}
