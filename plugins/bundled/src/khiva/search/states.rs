//! Sets of squares and of states on a board of up to 16 × 16. A state is a square and a facing.
//!
//! These are a sixteenth of the size of the API's `Squares`, so that a whole set of states takes
//! one turn in a few dozen vector instructions.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

use turncoat_plugin_api::khiva::{Facing, Player, Square, Squares};

const SIDE: usize = 16;
/// The number of states, and the bound of [`index`].
pub(super) const STATES: usize = SIDE * SIDE * 4;

/// A set of squares, with one number for each row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Rows([u16; SIDE]);

/// A set of states: for each facing, the squares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct States([Rows; 4]);

fn fits(square: Square) -> bool {
    usize::from(square.x | square.y) < SIDE
}

/// The number of a state whose square fits.
#[inline]
pub(super) fn index(Player { square, facing }: Player) -> usize {
    (facing as usize * SIDE + usize::from(square.y)) * SIDE + usize::from(square.x)
}

/// The state with this [`index`].
pub(super) fn state(index: usize) -> Player {
    let square = Square::new((index % SIDE) as u8, (index / SIDE % SIDE) as u8);
    Player { square, facing: Facing::ALL[index / (SIDE * SIDE)] }
}

impl Rows {
    /// The same squares, if all fit.
    pub(super) fn of(squares: &Squares) -> Option<Self> {
        let add = |rows, square| fits(square).then(|| rows | Self::single(square));
        squares.iter().try_fold(Self::default(), add)
    }

    /// `square`, or nothing if it does not fit.
    #[inline]
    pub(super) fn single(square: Square) -> Self {
        let bit = u16::from(fits(square)) << (square.x % SIDE as u8);
        Self(from_fn(|y| if y as u16 == u16::from(square.y) { bit } else { 0 }))
    }

    #[inline]
    pub(super) fn contains(&self, square: Square) -> bool {
        fits(square) && self.0[usize::from(square.y)] >> square.x & 1 == 1
    }

    pub(super) fn len(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Square> {
        (0..).zip(self.0).flat_map(|(y, mut row)| {
            std::iter::from_fn(move || {
                let x = (row != 0).then(|| row.trailing_zeros() as u8)?;
                row &= row - 1;
                Some(Square::new(x, y))
            })
        })
    }

    /// The areas that the set falls into, the largest first, each after its size.
    pub(super) fn parts(mut self) -> Vec<(u32, Self)> {
        let mut parts = Vec::new();
        while let Some(first) = self.iter().next() {
            let (mut part, mut before) = (Self::single(first), Self::default());
            while part != before {
                before = part;
                part =
                    Facing::ALL.into_iter().fold(part, |all, way| all | before.behind(way)) & self;
            }
            parts.push((part.len(), part));
            self = self - part;
        }
        parts.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
        parts
    }

    /// The squares from which a step towards `facing` leads into the set.
    #[inline(always)]
    fn behind(&self, facing: Facing) -> Self {
        let mut rows = [0; SIDE];
        match facing {
            Facing::North => rows[1..].copy_from_slice(&self.0[..SIDE - 1]),
            Facing::South => rows[..SIDE - 1].copy_from_slice(&self.0[1..]),
            Facing::East => rows = from_fn(|y| self.0[y] >> 1),
            Facing::West => rows = from_fn(|y| self.0[y] << 1),
        }
        Self(rows)
    }
}

impl States {
    /// Every facing on each of `squares`.
    #[inline]
    pub(super) fn on(squares: Rows) -> Self {
        Self([squares; 4])
    }

    #[inline]
    pub(super) fn single(player: Player) -> Self {
        let mut states = Self::default();
        states.0[player.facing as usize] = Rows::single(player.square);
        states
    }

    /// The states on `floor` that can cancel a claim of `square`: those on it or facing it.
    #[inline]
    pub(super) fn contesting(square: Square, floor: &Rows) -> Self {
        let square = Rows::single(square);
        Self(from_fn(|i| (square | square.behind(Facing::ALL[i])) & *floor))
    }

    #[inline]
    pub(super) fn contains(&self, player: Player) -> bool {
        self.0[player.facing as usize].contains(player.square)
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Player> {
        let with =
            |(rows, facing): (Rows, _)| rows.iter().map(move |square| Player { square, facing });
        self.0.into_iter().zip(Facing::ALL).flat_map(with)
    }

    /// Visits the [`index`] of each state.
    #[inline]
    pub(super) fn for_each_index(&self, mut visit: impl FnMut(usize)) {
        let fours = self.0.iter().flat_map(|rows| rows.0.as_chunks::<4>().0);
        for (i, four) in fours.enumerate() {
            let mut word = four.iter().rfold(0, |word, &row| word << SIDE | u64::from(row));
            while word != 0 {
                visit(i * 4 * SIDE + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// The states on `floor` that are in the set, or can be after one turn.
    #[inline(always)]
    pub(super) fn a_turn_earlier(&self, floor: &Rows) -> Self {
        let [north, east, south, west] = self.0;
        let (upright, level) = (north | south, east | west);
        Self([
            north | level | north.behind(Facing::North) & *floor,
            east | upright | east.behind(Facing::East) & *floor,
            south | level | south.behind(Facing::South) & *floor,
            west | upright | west.behind(Facing::West) & *floor,
        ])
    }
}

macro_rules! set_operator {
    ($name:ident, $method:ident, $on_rows:expr) => {
        impl $name for Rows {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|y| $on_rows(self.0[y], other.0[y])))
            }
        }

        impl $name for States {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|facing| self.0[facing].$method(other.0[facing])))
            }
        }
    };
}

set_operator!(BitOr, bitor, u16::bitor);
set_operator!(BitAnd, bitand, u16::bitand);
set_operator!(Sub, sub, |a: u16, b: u16| a & !b);
