//! The walls and the players.

use super::squares::Tile;
use super::{Action, MAX_PLAYERS, MAX_SIZE, Player, Square, Squares, Step, rules};
use crate::ParseError;

/// A position: the walls, and where each player stands and looks.
///
/// It parses from a map's text, and displays as one. It is plain data, and none of the methods that
/// play or measure it allocates, so a search copies it for each line that it tries:
///
/// ```
/// use turncoat_plugin_api::khiva::{Action, Board};
///
/// let board: Board = ">....<".parse()?;
/// let best = Action::ALL.into_iter().max_by_key(|&action| {
///     let mut next = board;
///     next.step(&[Some(action), Some(Action::Move)]);
///     next.territory(0).len()
/// });
/// assert_eq!(best, Some(Action::Move));
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) floor: Squares,
    players: [Player; MAX_PLAYERS],
    count: u8,
    width: u8,
    height: u8,
}

impl Board {
    /// A board on which the squares of `floor` are open and all others are walls.
    pub fn new(
        width: usize,
        height: usize,
        floor: Squares,
        players: &[Player],
    ) -> Result<Self, ParseError> {
        let refuse = |cause| Err(ParseError::new(cause));
        if !(1..=MAX_SIZE).contains(&width) || !(1..=MAX_SIZE).contains(&height) {
            return refuse(format!(
                "the map is {width} by {height}; width and height go from 1 to {MAX_SIZE}"
            ));
        }
        if !(2..=MAX_PLAYERS).contains(&players.len()) {
            return refuse(format!(
                "the map has {} player(s); mark 2 to {MAX_PLAYERS} starts with ^ > v or <",
                players.len()
            ));
        }
        let columns = u64::MAX >> (MAX_SIZE - width);
        let mut board = Self {
            floor: Squares::from_rows((0..height).map(|y| floor.row(y) & columns)),
            players: [Player::default(); MAX_PLAYERS],
            count: players.len() as u8,
            width: width as u8,
            height: height as u8,
        };
        for (i, player) in players.iter().enumerate() {
            let square = player.square;
            if !board.is_open(square) {
                return refuse(format!("player {i} at {square} is on a wall or off the grid"));
            }
            if let Some(j) = players[..i].iter().position(|other| other.square == square) {
                return refuse(format!("players {j} and {i} are both at {square}"));
            }
            board.players[i] = *player;
        }
        Ok(board)
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// The players, by number.
    #[inline]
    pub fn players(&self) -> &[Player] {
        &self.players[..self.count.into()]
    }

    /// The squares that are not walls, those under players included.
    #[inline]
    pub fn floor(&self) -> Squares {
        self.floor
    }

    /// Whether `square` is on the grid and not a wall. A player may be standing on it.
    #[inline]
    pub fn is_open(&self, square: Square) -> bool {
        self.floor.contains(square)
    }

    /// The player on `square`.
    #[inline]
    pub fn player_at(&self, square: Square) -> Option<usize> {
        self.players().iter().position(|player| player.square == square)
    }

    /// The turn limit of a game on this board, unless the match sets its own.
    pub fn turn_limit(&self) -> u32 {
        (self.width() * self.height() * self.players().len()).div_ceil(2) as u32
    }

    /// Plays one turn. A player whose action is `None`, or missing, does nothing.
    #[inline]
    pub fn step(&mut self, actions: &[Option<Action>]) -> Step {
        let players = &mut self.players[..self.count.into()];
        let step = rules::resolve(players, actions, |square| self.floor.contains(square));
        for (_, player) in players.iter().enumerate().filter(|&(i, _)| step.built(i)) {
            self.floor.remove(player.ahead());
        }
        step
    }

    /// The actions of `player` that can change the position: both rotations, after a move and a
    /// build if the square ahead is open. Facing a wall, a move or a build only waits a turn.
    ///
    /// ```
    /// use turncoat_plugin_api::khiva::{Action, Board};
    ///
    /// let board: Board = ">.#<".parse()?;
    /// assert!(board.effective_actions(0).eq(Action::ALL));
    /// assert!(board.effective_actions(1).eq([Action::Clockwise, Action::AntiClockwise]));
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    #[inline]
    pub fn effective_actions(&self, player: usize) -> impl Iterator<Item = Action> + use<> {
        let is_open = self.is_open(self.players()[player].ahead());
        let claims = |action: &Action| matches!(action, Action::Move | Action::Build);
        Action::ALL.into_iter().filter(move |action| is_open || !claims(action))
    }

    /// A hash of the walls and the players, for a transposition table. All its bits are well mixed,
    /// so any of them can be an index. It is the same in every run, but may change with a release.
    ///
    /// ```
    /// use turncoat_plugin_api::khiva::{Action, Board};
    ///
    /// let board: Board = ">..<".parse()?;
    /// let mut next = board;
    /// next.step(&[Some(Action::Clockwise)]);
    /// assert_ne!(next.key(), board.key());
    /// next.step(&[Some(Action::AntiClockwise)]);
    /// assert_eq!(next.key(), board.key());
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    #[inline]
    pub fn key(&self) -> u64 {
        let mix = |key: u64, word: u64| {
            let product = u128::from(key ^ word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        let pack = |word: u64, &Player { square, facing }: &Player| {
            word << 16 | u64::from(square.x) << 8 | u64::from(square.y) << 2 | facing as u64
        };
        let floor = self.tile().map_or(self.floor.words(), |tile| tile).iter().copied();
        let players = self.players().chunks(4).map(|four| four.iter().fold(0, pack));
        mix(floor.chain(players).fold(mix(0, self.count.into()), mix), 0)
    }

    /// The floor, if the board is no larger than a tile.
    #[inline]
    pub(super) fn tile(&self) -> Option<&Tile> {
        (self.width <= 16 && self.height <= 16).then_some(self.floor.first_tile())
    }

    /// The squares of all players but one.
    #[inline]
    pub(super) fn others(&self, player: usize) -> impl Iterator<Item = Square> {
        let players = self.players().iter().enumerate();
        players.filter(move |&(i, _)| i != player).map(|(_, other)| other.square)
    }
}
