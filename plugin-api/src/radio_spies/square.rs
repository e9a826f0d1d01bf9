//! Squares and their chess names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::MAX_SIZE;
use crate::ParseError;

/// A square. `x` is the column and `y` the row, from 0 at `a1`, the bottom left.
///
/// It parses from its name in chess, such as `d4`, and displays as that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Square {
    /// The column: 0 is `a`.
    pub x: u8,
    /// The row: 0 is `1`.
    pub y: u8,
}

impl Square {
    /// The square in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// Whether a probe here counts a transmitter on `other`: in the same row, column or diagonal,
    /// or on this very square.
    #[inline]
    pub const fn hears(self, other: Self) -> bool {
        let (dx, dy) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        dx == 0 || dy == 0 || dx == dy
    }
}

impl From<Square> for (u8, u8) {
    fn from(square: Square) -> Self {
        (square.x, square.y)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if usize::from(self.x) < MAX_SIZE {
            write!(f, "{}{}", char::from(b'a' + self.x), u32::from(self.y) + 1)
        } else {
            write!(f, "({}, {})", self.x, self.y)
        }
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        let parse = || {
            let (column, row) = name.trim().split_at_checked(1)?;
            let x = column.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
            let y = row.parse::<u8>().ok().filter(|_| !row.starts_with('+'))?.checked_sub(1)?;
            (usize::from(x.max(y)) < MAX_SIZE).then_some(Self { x, y })
        };
        parse().ok_or_else(|| {
            ParseError::new(format!(
                "{name:?} is not a square; write a letter and a number, as in d4"
            ))
        })
    }
}
