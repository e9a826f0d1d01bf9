//! A set of squares as an array with a closed border, for searches that visit one at a time.

use super::{Facing, Square, Squares};

/// Numbers the squares of a set's bounding rectangle, and of a border around it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grid {
    width: usize,
    height: usize,
}

impl Grid {
    /// The grid that holds `squares`, and an array with a value for each of its cells: `inside` for
    /// the squares of the set, and `outside` for the rest.
    pub(super) fn of<T: Copy>(squares: &Squares, [outside, inside]: [T; 2]) -> (Self, Vec<T>) {
        let rows = squares.rows();
        let height = rows.iter().rposition(|&row| row != 0).map_or(0, |y| y + 1);
        let columns = rows.iter().fold(0, |any, row| any | row);
        let grid = Self { width: (u64::BITS - columns.leading_zeros()) as usize, height };
        let mut cells = vec![outside; (height + 2) * grid.stride() + 1];
        for (y, mut row) in rows.into_iter().enumerate().take(height) {
            let line = &mut cells[(y + 1) * grid.stride() + 1..];
            while row != 0 {
                line[row.trailing_zeros() as usize] = inside;
                row &= row - 1;
            }
        }
        (grid, cells)
    }

    /// One border cell serves as the end of a row and the start of the next.
    #[inline]
    fn stride(self) -> usize {
        self.width + 1
    }

    /// The cell of a square within the rectangle.
    #[inline]
    pub(super) fn cell(self, square: Square) -> Option<usize> {
        let (x, y) = (usize::from(square.x), usize::from(square.y));
        (x < self.width && y < self.height).then(|| (y + 1) * self.stride() + x + 1)
    }

    /// The square of a cell within the rectangle.
    pub(super) fn square(self, cell: usize) -> Square {
        Square::new((cell % self.stride() - 1) as u8, (cell / self.stride() - 1) as u8)
    }

    /// What a step adds to a cell's number, for each of [`Facing::ALL`].
    pub(super) fn steps(self) -> [isize; Facing::ALL.len()] {
        let stride = self.stride() as isize;
        [-stride, 1, stride, -1]
    }
}
