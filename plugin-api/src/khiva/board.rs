//! The walls and the players.

use super::{Action, Facing, MAX_PLAYERS, MAX_SIZE, Player, Score, Square, Squares, Step, rules};
use crate::ParseError;

/// A position: the walls, and where each player stands and looks.
///
/// It parses from a map's text, and displays as one.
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
        let mut board = Self {
            floor: Squares::EMPTY,
            players: [Player::default(); MAX_PLAYERS],
            count: players.len() as u8,
            width: width as u8,
            height: height as u8,
        };
        for y in 0..height {
            board.floor.rows[y] = floor.rows[y] & u64::MAX >> (MAX_SIZE - width);
        }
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

    /// The open squares joined to `square` through edges; none if it is a wall.
    pub fn area(&self, square: Square) -> Squares {
        let mut area = Squares::EMPTY;
        let mut pending = vec![square];
        while let Some(square) = pending.pop() {
            if self.is_open(square) && !area.contains(square) {
                area.insert(square);
                pending.extend(Facing::ALL.map(|facing| square.towards(facing)));
            }
        }
        area
    }

    /// What `player` would score if the game ended now.
    pub fn score(&self, player: usize) -> Score {
        let area = self.area(self.players()[player].square);
        let players = self.players().iter().filter(|other| area.contains(other.square)).count();
        Score { area: area.len() as u32, players: players as u32 }
    }

    /// Whether every player is in an area of its own, which ends the game.
    pub fn is_separated(&self) -> bool {
        (1..self.players().len()).all(|player| self.score(player).players() == 1)
    }

    /// The squares that `player` is fewer steps from than any other player is.
    pub fn territory(&self, player: usize) -> Squares {
        let mut owner = std::collections::HashMap::new();
        let mut front: Vec<_> =
            self.players().iter().enumerate().map(|(i, p)| (p.square, 1u8 << i)).collect();
        while !front.is_empty() {
            let mut level = std::collections::HashMap::new();
            for (square, who) in front.drain(..) {
                if self.is_open(square) && !owner.contains_key(&square) {
                    *level.entry(square).or_insert(0) |= who;
                }
            }
            for (square, who) in level {
                owner.insert(square, who);
                front.extend(Facing::ALL.map(|facing| (square.towards(facing), who)));
            }
        }
        owner.into_iter().filter(|&(_, who)| who == 1 << player).map(|(square, _)| square).collect()
    }
}
