//! The squares on which one wall splits an area.

use super::Squares;
use super::grid::Grid;

const CLOSED: u16 = u16::MAX;
const UNSEEN: u16 = 0;

/// A square on the path of the depth-first search.
struct Visit {
    cell: usize,
    /// The directions tried so far.
    tried: usize,
    /// The earliest visit that this square or one below it in the search is beside.
    low_link: u16,
    /// The parts that its area falls into without it, as far as is known.
    parts: u8,
}

impl Squares {
    /// The squares whose removal splits their area in two or more: the articulation points.
    ///
    /// ```
    /// use turncoat_plugin_api::khiva::{Board, Square};
    ///
    /// let board: Board = "
    ///     >.#..
    ///     .....
    ///     ..#.<
    /// ".parse()?;
    /// let door: Vec<Square> = board.floor().cut_squares().iter().collect();
    /// assert_eq!(door, [Square::new(1, 1), Square::new(2, 1), Square::new(3, 1)]);
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    pub fn cut_squares(&self) -> Self {
        let (grid, mut visited) = Grid::of(self, [CLOSED, UNSEEN]);
        let steps = grid.steps();
        let (mut cuts, mut visit_number) = (Self::EMPTY, UNSEEN);
        // A path can be 4,096 squares long, which is too deep to recurse on a small stack.
        let mut path: Vec<Visit> = Vec::new();
        for root in 0..visited.len() {
            if visited[root] == UNSEEN {
                visit_number += 1;
                visited[root] = visit_number;
                path.push(Visit { cell: root, tried: 0, low_link: visit_number, parts: 0 });
            }
            while let Some(visit) = path.last_mut() {
                if let Some(&step) = steps.get(visit.tried) {
                    visit.tried += 1;
                    let cell = visit.cell.wrapping_add_signed(step);
                    if visited[cell] == UNSEEN {
                        visit_number += 1;
                        visited[cell] = visit_number;
                        path.push(Visit { cell, tried: 0, low_link: visit_number, parts: 1 });
                    } else {
                        visit.low_link = visit.low_link.min(visited[cell]);
                    }
                    continue;
                }
                if visit.parts >= 2 {
                    cuts.insert(grid.square(visit.cell));
                }
                let low_link = visit.low_link;
                path.pop();
                if let Some(parent) = path.last_mut() {
                    parent.low_link = parent.low_link.min(low_link);
                    parent.parts += u8::from(low_link >= visited[parent.cell]);
                }
            }
        }
        cuts
    }
}
