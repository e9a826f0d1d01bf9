//! The text of `map.in`, through which a program sees the game.

use std::fmt;
use std::str::FromStr;

use super::{Board, Facing, MAX_PLAYERS, MAX_SIZE, Player, Square, Squares, View};
use crate::ParseError;

const FACINGS: [&str; 4] = ["N", "E", "S", "W"];

/// A `map.in` in Turncoat's layout. Parse it from text, and write it with `to_string`.
///
/// ```
/// use turncoat_plugin_api::khiva::MapIn;
///
/// let text = "7 3\n0 21 300\n2 1\n0 0 E\n6 2 W\n...#...\n.......\n...#...\n";
/// let input: MapIn = text.parse()?;
/// assert_eq!(input.view, "me: 1\n>..#...\n.......\n...#..<".parse()?);
/// assert_eq!(input.budget_ms, 300);
/// assert_eq!(input.to_string(), text);
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct MapIn {
    /// The position.
    pub view: View,
    /// The time for the turn.
    pub budget_ms: u64,
}

impl fmt::Display for MapIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { view, budget_ms }, board) = (self, self.view.board());
        writeln!(f, "{} {}", board.width(), board.height())?;
        writeln!(f, "{} {} {budget_ms}", view.turn(), view.max_turns())?;
        writeln!(f, "{} {}", board.players().len(), view.me())?;
        for Player { square, facing } in board.players() {
            writeln!(f, "{} {} {}", square.x, square.y, FACINGS[*facing as usize])?;
        }
        f.write_str(&board.to_string().replace(Facing::ALL.map(Facing::arrow), "."))
    }
}

impl FromStr for MapIn {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let words = (1..)
            .zip(text.trim_start_matches('\u{feff}').lines())
            .flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
        let mut words = Words { words, line: 1 };
        let (side, turns) = (MAX_SIZE as u64, u64::from(u32::MAX));
        let (width, height) =
            (words.number("the width", 1, side)?, words.number("the height", 1, side)?);
        let (turn, limit) = (
            words.number("the turns played", 0, turns)?,
            words.number("the turn limit", 0, turns)?,
        );
        let budget_ms = words.number("the budget", 0, turns)?;
        let count = words.number("the number of players", 2, MAX_PLAYERS as u64)?;
        let me = words.number("this player's number", 0, count - 1)?;
        let first_player = words.line + 1;
        let mut players = Vec::new();
        for _ in 0..count {
            let square = Square::new(
                words.number("x", 0, width - 1)? as u8,
                words.number("y", 0, height - 1)? as u8,
            );
            let facing = words.next("a facing: N, E, S or W", |word| {
                FACINGS.iter().position(|it| it.eq_ignore_ascii_case(word))
            })?;
            players.push(Player { square, facing: Facing::ALL[facing] });
        }
        let mut floor = Squares::EMPTY;
        for y in 0..height as u8 {
            let is_row = |row: &&str| {
                row.len() as u64 == width && row.chars().all(|square| "#.".contains(square))
            };
            let row = words.next(&format!("a row of {width} squares, each # or ."), |word| {
                Some(word).filter(is_row)
            })?;
            (0..)
                .zip(row.chars())
                .filter(|&(_, square)| square == '.')
                .for_each(|(x, _)| floor.insert(Square::new(x, y)));
        }
        if let Some((line, word)) = words.words.next() {
            return Err(unexpected(&format!("the end after {height} rows"), word).on_line(line));
        }
        Board::new(width as usize, height as usize, floor, &players)
            .and_then(|board| View::new(board, me as usize, turn as u32, limit as u32))
            .map(|view| MapIn { view, budget_ms })
            .map_err(|error| ParseError::new(error.cause()).on_line(first_player))
    }
}

fn unexpected(expected: &str, word: &str) -> ParseError {
    ParseError::new(format!("expected {expected}, not {:?}", format!("{word:.70}")))
}

struct Words<I> {
    words: I,
    line: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Words<I> {
    fn next<T>(
        &mut self,
        expected: &str,
        parse: impl Fn(&'a str) -> Option<T>,
    ) -> Result<T, ParseError> {
        let (line, word) = self.words.next().ok_or_else(|| {
            ParseError::new(format!("it ends before {expected}")).on_line(self.line)
        })?;
        self.line = line;
        parse(word).ok_or_else(|| unexpected(expected, word).on_line(line))
    }

    fn number(&mut self, what: &str, least: u64, most: u64) -> Result<u64, ParseError> {
        let parse = |word: &str| word.parse().ok().filter(|number| (least..=most).contains(number));
        self.next(&format!("{what}, from {least} to {most}"), parse)
    }
}
