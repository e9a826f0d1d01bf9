//! A set of squares, one bit each.

use super::{MAX_SIZE, Square};

/// A set of squares on a grid of up to 64 × 64.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Squares {
    pub(super) rows: [u64; MAX_SIZE],
}

impl Squares {
    /// The set with no squares.
    pub const EMPTY: Self = Self { rows: [0; MAX_SIZE] };

    /// Whether `square` is in the set.
    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        usize::from(square.x | square.y) < MAX_SIZE
            && self.rows[usize::from(square.y)] >> square.x & 1 == 1
    }

    /// Adds `square`, unless it is off the largest grid.
    #[inline]
    pub fn insert(&mut self, square: Square) {
        if usize::from(square.x | square.y) < MAX_SIZE {
            self.rows[usize::from(square.y)] |= 1 << square.x;
        }
    }

    /// Takes `square` out.
    #[inline]
    pub fn remove(&mut self, square: Square) {
        if usize::from(square.x | square.y) < MAX_SIZE {
            self.rows[usize::from(square.y)] &= !(1 << square.x);
        }
    }

    /// The number of squares.
    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Whether the set has no squares.
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// The squares in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Square> + use<> {
        (0..).zip(self.rows).flat_map(|(y, mut row)| {
            std::iter::from_fn(move || {
                let x = (row != 0).then(|| row.trailing_zeros() as u8)?;
                row &= row - 1;
                Some(Square::new(x, y))
            })
        })
    }
}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut set = Self::EMPTY;
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }
}
