//! A set of squares, one bit each.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

use super::{Facing, MAX_SIZE, Square};

/// The width and height of a tile.
const SIDE: usize = 16;
/// The tiles in a row of the largest grid.
const ACROSS: usize = MAX_SIZE / SIDE;

/// 16 × 16 squares, the size of one AVX2 register. Word `k` holds rows `k`, `k + 4`, `k + 8` and
/// `k + 12`, so the squares above and below most bits are the same bits of the next words.
pub(super) type Tile = [u64; 4];

/// The outermost columns in a word of a tile.
pub(super) const LEFT_COLUMN: u64 = 0x0001_0001_0001_0001;
pub(super) const RIGHT_COLUMN: u64 = LEFT_COLUMN << (SIDE - 1);

/// A set of squares on a grid of up to 64 × 64.
///
/// `a | b` is the union, `a & b` the intersection and `a - b` the difference. Sets within the top
/// left 16 × 16 squares are the fastest.
///
/// ```
/// use turncoat_plugin_api::khiva::Board;
///
/// let board: Board = ">...<".parse()?;
/// let contested = board.floor() - (board.territory(0) | board.territory(1));
/// assert_eq!(contested.iter().map(|square| square.x).collect::<Vec<_>>(), [2]);
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Squares {
    tiles: [Tile; ACROSS * ACROSS],
}

/// The tile, the word and the bit of a square that is on the largest grid.
#[inline]
pub(super) fn locate(square: Square) -> (usize, usize, usize) {
    let (x, y) = (usize::from(square.x) % MAX_SIZE, usize::from(square.y) % MAX_SIZE);
    (y / SIDE * ACROSS + x / SIDE, y % 4, y % SIDE / 4 * SIDE + x % SIDE)
}

#[inline]
fn is_on_grid(square: Square) -> bool {
    usize::from(square.x | square.y) < MAX_SIZE
}

impl Squares {
    /// The set with no squares.
    pub const EMPTY: Self = Self { tiles: [[0; 4]; ACROSS * ACROSS] };

    /// Whether `square` is in the set.
    #[inline]
    pub fn contains(&self, square: Square) -> bool {
        let (tile, word, bit) = locate(square);
        is_on_grid(square) & (self.tiles[tile][word] >> bit & 1 == 1)
    }

    /// Adds `square`, unless it is off the largest grid.
    #[inline]
    pub fn insert(&mut self, square: Square) {
        let (tile, word, bit) = locate(square);
        self.tiles[tile][word] |= u64::from(is_on_grid(square)) << bit;
    }

    /// Takes `square` out.
    #[inline]
    pub fn remove(&mut self, square: Square) {
        let (tile, word, bit) = locate(square);
        self.tiles[tile][word] &= !(u64::from(is_on_grid(square)) << bit);
    }

    /// The number of squares.
    #[inline]
    pub fn len(&self) -> usize {
        let count = |words: &[u64]| words.iter().map(|word| word.count_ones() as usize).sum();
        match self.only_tile() {
            Some(tile) => count(tile),
            None => count(self.tiles.as_flattened()),
        }
    }

    /// Whether the set has no squares.
    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    /// The squares in reading order.
    pub fn iter(&self) -> impl Iterator<Item = Square> + use<> {
        (0..).zip(self.rows()).flat_map(|(y, mut row)| {
            std::iter::from_fn(move || {
                let x = (row != 0).then(|| row.trailing_zeros() as u8)?;
                row &= row - 1;
                Some(Square::new(x, y))
            })
        })
    }

    /// Each square moved one step towards `facing`. Those that leave the largest grid are lost.
    ///
    /// ```
    /// use turncoat_plugin_api::khiva::{Board, Facing, Square};
    ///
    /// let floor = ">.#<".parse::<Board>()?.floor();
    /// let wall_to_the_east = floor - floor.shifted(Facing::West);
    /// assert!(wall_to_the_east.iter().eq([Square::new(1, 0), Square::new(3, 0)]));
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    #[inline]
    pub fn shifted(&self, facing: Facing) -> Self {
        self.map_tiles(|index| self.shifted_tile(index, facing))
    }

    /// The set, and every square that shares an edge with it. Walls are no obstacle, so intersect
    /// the result with the floor.
    ///
    /// ```
    /// use turncoat_plugin_api::khiva::Board;
    ///
    /// let board: Board = ">....<".parse()?;
    /// let front = board.territory(0) & board.territory(1).grown();
    /// assert_eq!(front.iter().map(|square| square.x).collect::<Vec<_>>(), [2]);
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    #[inline]
    pub fn grown(&self) -> Self {
        self.map_tiles(|index| {
            let shifts = Facing::ALL.map(|facing| self.shifted_tile(index, facing));
            from_fn(|k| shifts.iter().fold(self.tiles[index][k], |word, shift| word | shift[k]))
        })
    }

    /// A set made tile by tile, none of whose squares is more than a step from this one's.
    #[inline]
    fn map_tiles(&self, tile: impl Fn(usize) -> Tile) -> Self {
        if self.only_tile().is_none() {
            return Self { tiles: from_fn(tile) };
        }
        let mut set = Self::EMPTY;
        (set.tiles[0], set.tiles[1], set.tiles[ACROSS]) = (tile(0), tile(1), tile(ACROSS));
        set
    }

    #[inline(always)]
    fn shifted_tile(&self, index: usize, facing: Facing) -> Tile {
        let place = Square::new((index % ACROSS) as u8, (index / ACROSS) as u8);
        let Square { x, y } = place.towards(facing.opposite());
        let (x, y) = (usize::from(x), usize::from(y));
        let behind = if x < ACROSS && y < ACROSS { self.tiles[y * ACROSS + x] } else { [0; 4] };
        let tile = self.tiles[index];
        match facing {
            Facing::North => [tile[1], tile[2], tile[3], tile[0] >> SIDE | behind[0] << (3 * SIDE)],
            Facing::South => [tile[3] << SIDE | behind[3] >> (3 * SIDE), tile[0], tile[1], tile[2]],
            Facing::East => {
                from_fn(|k| tile[k] << 1 & !LEFT_COLUMN | behind[k] >> (SIDE - 1) & LEFT_COLUMN)
            }
            Facing::West => {
                from_fn(|k| tile[k] >> 1 & !RIGHT_COLUMN | behind[k] << (SIDE - 1) & RIGHT_COLUMN)
            }
        }
    }

    /// All the words, tile after tile.
    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        self.tiles.as_flattened()
    }

    /// The top left tile, which is all of a small board.
    #[inline]
    pub(super) fn first_tile(&self) -> &Tile {
        &self.tiles[0]
    }

    /// The top left tile, if the others are empty.
    #[inline]
    pub(super) fn only_tile(&self) -> Option<&Tile> {
        let others = self.tiles[1..].as_flattened().iter().fold(0, |any, word| any | word);
        (others == 0).then_some(self.first_tile())
    }

    #[inline]
    pub(super) fn from_tile(tile: Tile) -> Self {
        let mut set = Self::EMPTY;
        set.tiles[0] = tile;
        set
    }

    /// Row `y`, with the lowest bit leftmost.
    #[inline]
    pub(super) fn row(&self, y: usize) -> u64 {
        let (first, word, bit) = locate(Square::new(0, y as u8));
        let tiles = self.tiles[first..][..ACROSS].iter();
        tiles.rfold(0, |row, tile| row << SIDE | tile[word] >> bit & 0xffff)
    }

    pub(super) fn rows(&self) -> [u64; MAX_SIZE] {
        let height = if self.only_tile().is_some() { SIDE } else { MAX_SIZE };
        from_fn(|y| if y < height { self.row(y) } else { 0 })
    }

    pub(super) fn from_rows(rows: impl IntoIterator<Item = u64>) -> Self {
        let mut set = Self::EMPTY;
        for (y, row) in (0..MAX_SIZE as u8).zip(rows) {
            let (first, word, bit) = locate(Square::new(0, y));
            for (i, tile) in set.tiles[first..][..ACROSS].iter_mut().enumerate() {
                tile[word] |= (row >> (i * SIDE) & 0xffff) << bit;
            }
        }
        set
    }

    #[inline]
    fn combine(mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        let words = self.tiles.as_flattened_mut().iter_mut();
        words.zip(other.tiles.as_flattened()).for_each(|(a, &b)| *a = operation(*a, b));
        self
    }
}

impl BitOr for Squares {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(&other, |a, b| a | b)
    }
}

impl BitAnd for Squares {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(&other, |a, b| a & b)
    }
}

impl Sub for Squares {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(&other, |a, b| a & !b)
    }
}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        let mut set = Self::EMPTY;
        squares.into_iter().for_each(|square| set.insert(square));
        set
    }
}
