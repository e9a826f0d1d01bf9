//! Squares, directions, and which squares are walls.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A move. Its number is the one that programs answer with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards the first row.
    North = 1,
    /// Towards the last column.
    East,
    /// Towards the last row.
    South,
    /// Towards the first column.
    West,
}

impl Direction {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["north", "east", "south", "west"][*self as usize - 1])
    }
}

/// A place on the grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Square {
    /// Its column, from 0 at the left.
    pub x: u8,
    /// Its row, from 0 at the top.
    pub y: u8,
}

impl Square {
    /// The next square that way. It may be off the grid, where [`Grid::is_wall`] holds.
    pub fn step(self, way: Direction) -> Self {
        // No grid has a row or a column 255, so a step back from 0 leaves every grid.
        let Self { x, y } = self;
        match way {
            Direction::North => Self { x, y: y.wrapping_sub(1) },
            Direction::East => Self { x: x.wrapping_add(1), y },
            Direction::South => Self { x, y: y.wrapping_add(1) },
            Direction::West => Self { x: x.wrapping_sub(1), y },
        }
    }
}

impl From<Square> for (u8, u8) {
    fn from(square: Square) -> Self {
        (square.x, square.y)
    }
}

/// The walls and the trails, which the rules do not tell apart.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Grid {
    width: u8,
    height: u8,
    /// One bit for each square, so that a view of 50 by 50 crosses to a bot in 313 bytes.
    #[serde(with = "serde_bytes")]
    walls: Vec<u8>,
}

impl Grid {
    /// A grid that is all floor.
    pub(crate) fn new(width: u8, height: u8) -> Self {
        let area = usize::from(width) * usize::from(height);
        Self { width, height, walls: vec![0; area.div_ceil(8)] }
    }

    /// A grid that is floor inside a ring of walls.
    pub(crate) fn walled(width: u8, height: u8) -> Self {
        let mut grid = Self::new(width, height);
        grid.squares().for_each(|square| grid.set_wall(square, grid.is_edge(square)));
        grid
    }

    pub(crate) fn is_edge(&self, Square { x, y }: Square) -> bool {
        x == 0 || y == 0 || x == self.width - 1 || y == self.height - 1
    }

    /// The number of columns.
    pub fn width(&self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u8 {
        self.height
    }

    /// Every square, row after row.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Square { x, y }))
    }

    /// The square's place among [`squares`](Self::squares), or `None` off the grid.
    pub fn index(&self, Square { x, y }: Square) -> Option<usize> {
        let index = usize::from(y) * usize::from(self.width) + usize::from(x);
        (x < self.width && y < self.height).then_some(index)
    }

    /// Whether the square is a wall, a trail, or off the grid.
    pub fn is_wall(&self, square: Square) -> bool {
        self.index(square).is_none_or(|index| self.walls[index / 8] >> (index % 8) & 1 == 1)
    }

    /// Makes the square a wall or floor. A square off the grid stays a wall.
    pub fn set_wall(&mut self, square: Square, is_wall: bool) {
        if let Some(index) = self.index(square) {
            let (byte, bit) = (&mut self.walls[index / 8], 1 << (index % 8));
            *byte = if is_wall { *byte | bit } else { *byte & !bit };
        }
    }

    /// The moves from `square` that lead to floor, clockwise from north, each with where it leads.
    pub fn exits(&self, square: Square) -> impl Iterator<Item = (Direction, Square)> {
        let steps = Direction::ALL.into_iter().map(move |way| (way, square.step(way)));
        steps.filter(|&(_, next)| !self.is_wall(next))
    }

    /// The fewest moves from `from` to each square of floor, by [`index`](Self::index). It is `None`
    /// for a wall and for floor that is out of reach.
    pub fn distances(&self, from: Square) -> Vec<Option<u16>> {
        let mut distances = vec![None; usize::from(self.width) * usize::from(self.height)];
        if let Some(index) = self.index(from).filter(|_| !self.is_wall(from)) {
            distances[index] = Some(0);
        }
        let (mut queue, mut done) = (vec![(from, 0)], 0);
        while let Some(&(square, distance)) = queue.get(done) {
            done += 1;
            for (_, next) in self.exits(square) {
                if let Some(index) = self.index(next).filter(|&index| distances[index].is_none()) {
                    distances[index] = Some(distance + 1);
                    queue.push((next, distance + 1));
                }
            }
        }
        distances
    }

    /// The number of squares of floor that can be reached from `from`.
    pub fn reach(&self, from: Square) -> usize {
        self.distances(from).iter().flatten().count()
    }
}
