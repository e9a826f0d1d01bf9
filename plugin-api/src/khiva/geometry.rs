//! Squares, facings, and a player as one of each.

use std::fmt;

/// A square of the grid. `x` grows rightwards and `y` downwards, from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Square {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Square {
    /// The square in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The next square in a direction. It may be off the grid, where no board has it open.
    #[inline]
    pub const fn towards(self, facing: Facing) -> Self {
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][facing as usize];
        Self { x: self.x.wrapping_add_signed(dx), y: self.y.wrapping_add_signed(dy) }
    }
}

impl From<Square> for (u8, u8) {
    fn from(square: Square) -> Self {
        (square.x, square.y)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// The way that a player looks. North is up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Facing {
    /// Towards smaller `y`.
    #[default]
    North,
    /// Towards greater `x`.
    East,
    /// Towards greater `y`.
    South,
    /// Towards smaller `x`.
    West,
}

impl Facing {
    /// Every facing, clockwise from north. `facing as usize` indexes it.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The facing after a quarter turn clockwise.
    #[inline]
    pub const fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// The facing after a quarter turn anti-clockwise.
    #[inline]
    pub const fn anti_clockwise(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    /// The facing after half a turn.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// How a map shows a player with this facing: one of `^ > v <`.
    pub const fn arrow(self) -> char {
        ['^', '>', 'v', '<'][self as usize]
    }
}

/// Where a player stands and looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Player {
    /// The square that it stands on.
    pub square: Square,
    /// The way that it looks.
    pub facing: Facing,
}

impl Player {
    /// The square that a move or a build would claim.
    #[inline]
    pub const fn ahead(self) -> Square {
        self.square.towards(self.facing)
    }
}
