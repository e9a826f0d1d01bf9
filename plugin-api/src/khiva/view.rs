//! What a player knows at one turn, and its two encodings: text, and the ABI's payload.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Board, Facing, MAX_PLAYERS, MAX_SIZE, Player, Square, Squares, map};
use crate::ParseError;
use crate::error::numbered_lines;

/// All that a player knows: the board, which player it is, and how far the game has come.
///
/// A unit test sets one up from text, which `turncoat replay --position` prints. The lines above
/// the map are optional. `players` gives the arrows' numbers in reading order.
///
/// ```
/// use turncoat_plugin_api::khiva::{Square, View};
///
/// let view: View = "
///     turn: 3 of 21
///     me: 0
///     players: 1 0
///     >..#...
///     ...#..<
/// ".parse()?;
/// assert_eq!(view.player().square, Square::new(6, 1));
/// assert_eq!(view.turns_left(), 18);
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct View {
    board: Board,
    me: usize,
    turn: u32,
    max_turns: u32,
}

impl View {
    /// What player `me` sees of `board` after `turn` turns of at most `max_turns`.
    pub fn new(board: Board, me: usize, turn: u32, max_turns: u32) -> Result<Self, ParseError> {
        let players = board.players().len();
        if me >= players {
            let last = players - 1;
            return Err(ParseError::new(format!("there is no player {me}; they are 0 to {last}")));
        }
        Ok(Self { board, me, turn, max_turns })
    }

    /// The position. Copy it to search ahead.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// This player's number.
    pub fn me(&self) -> usize {
        self.me
    }

    /// Where this player stands and looks.
    pub fn player(&self) -> Player {
        self.board.players()[self.me]
    }

    /// The turns played so far.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The turn limit.
    pub fn max_turns(&self) -> u32 {
        self.max_turns
    }

    /// The turns until the limit, this one included.
    pub fn turns_left(&self) -> u32 {
        self.max_turns.saturating_sub(self.turn)
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "turn: {} of {}\nme: {}", self.turn, self.max_turns, self.me)?;
        let order = self.board.floor().iter().filter_map(|square| self.board.player_at(square));
        let order: Vec<usize> = order.collect();
        if !order.is_sorted() {
            let numbers: Vec<String> = order.iter().map(usize::to_string).collect();
            writeln!(f, "players: {}", numbers.join(" "))?;
        }
        self.board.fmt(f)
    }
}

impl FromStr for View {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut board: Board = text.parse()?;
        let (mut me, mut turn, mut max_turns) = (0, 0, board.turn_limit());
        for (number, line) in numbered_lines(text).take_while(|(_, line)| !map::is_row(line)) {
            let refuse = || {
                let forms = "`turn: 3 of 21`, `me: 0` or `players: 1 0` with each player once";
                ParseError::new(format!("expected {forms}, not {line:?}")).on_line(number)
            };
            let (key, value) = line.split_once(':').ok_or_else(refuse)?;
            let words = value.split_whitespace().filter(|&word| word != "of");
            let numbers: Vec<u32> =
                words.map(str::parse).collect::<Result<_, _>>().map_err(|_| refuse())?;
            match (key, numbers.as_slice()) {
                ("me", &[player]) => me = player as usize,
                ("turn", &[played]) => turn = played,
                ("turn", &[played, limit]) => (turn, max_turns) = (played, limit),
                ("players", order) => board = renumbered(&board, order).ok_or_else(refuse)?,
                _ => return Err(refuse()),
            }
        }
        Self::new(board, me, turn, max_turns)
    }
}

fn renumbered(board: &Board, order: &[u32]) -> Option<Board> {
    let old = board.players();
    let find = |new| old.get(order.iter().position(|&number| number == new)?).copied();
    let players: Vec<Player> = (0..old.len() as u32).map(find).collect::<Option<_>>()?;
    let board = Board::new(board.width(), board.height(), board.floor(), &players).ok();
    board.filter(|_| order.len() == old.len())
}

/// The frozen payload.
#[derive(Serialize, Deserialize)]
struct Payload<'a> {
    width: u8,
    height: u8,
    /// Row after row, each in whole bytes, the lowest bit leftmost; 1 is open.
    #[serde(with = "serde_bytes", borrow)]
    floor: &'a [u8],
    /// Three bytes a player: x, y, and the facing clockwise from north.
    #[serde(with = "serde_bytes", borrow)]
    players: &'a [u8],
    me: u8,
    turn: u32,
    max_turns: u32,
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let board = &self.board;
        let stride = board.width().div_ceil(8);
        // Each row is written whole; the next one overwrites its unused bytes.
        let mut floor = [0; MAX_SIZE * 8];
        for y in 0..board.height() {
            floor[y * stride..][..8].copy_from_slice(&board.floor.row(y).to_le_bytes());
        }
        let mut players = [[0; 3]; MAX_PLAYERS];
        for (bytes, player) in players.iter_mut().zip(board.players()) {
            *bytes = [player.square.x, player.square.y, player.facing as u8];
        }
        Payload {
            width: board.width() as u8,
            height: board.height() as u8,
            floor: &floor[..board.height() * stride],
            players: players[..board.players().len()].as_flattened(),
            me: self.me as u8,
            turn: self.turn,
            max_turns: self.max_turns,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for View {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let payload = Payload::deserialize(deserializer)?;
        let stride = usize::from(payload.width).div_ceil(8).max(1);
        let row = |bytes: &[u8]| bytes.iter().rfold(0, |row, &byte| row << 8 | u64::from(byte));
        let floor = Squares::from_rows(payload.floor.chunks(stride).map(row));
        let player = |&[x, y, facing]: &[u8; 3]| Player {
            square: Square::new(x, y),
            facing: Facing::ALL[usize::from(facing % 4)],
        };
        let players: Vec<Player> = payload.players.as_chunks().0.iter().map(player).collect();
        Board::new(payload.width.into(), payload.height.into(), floor, &players)
            .and_then(|board| Self::new(board, payload.me.into(), payload.turn, payload.max_turns))
            .map_err(de::Error::custom)
    }
}
