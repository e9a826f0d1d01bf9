//! The file protocol, from both sides: `map.in`, `NAME.out` and `NAME.private`.

use std::fmt::Write;
use std::io::{self, ErrorKind};
use std::path::Path;

use turncoat_plugin_api::khiva::{
    Action, Board, Facing, Khiva, MAX_PLAYERS, MAX_SIZE, Player, Position, Square, Squares, View,
};
use turncoat_plugin_api::{Rules, wire};

use crate::base::{Result, limits, text};
use crate::contracts::{Budget, EventKind, Fault, FileProtocol};
use crate::platform::{files, shortage};

pub const MAP_IN: &str = "map.in";
/// A turn's usual budget, which `map.in` also gives when there is none.
pub const BUDGET_MS: u64 = <Position as Rules<Khiva>>::BUDGET_MS;
const FACINGS: [&str; 4] = ["N", "E", "S", "W"];

pub fn out_file(name: &str) -> String {
    format!("{name}.out")
}

pub fn private_file(name: &str) -> String {
    format!("{name}.private")
}

/// The judge's side.
pub struct Files;

impl FileProtocol for Files {
    fn input_file(&self) -> Option<&str> {
        Some(MAP_IN)
    }

    fn check_file_name(&self, file_name: &str) -> Result<(), String> {
        if file_name.ends_with(".out") || file_name.ends_with(".private") || file_name == MAP_IN {
            return Err(format!(
                "a program named {file_name} would be overwritten by the game's own files; rename it"
            ));
        }
        Ok(())
    }

    fn is_leftover(&self, file_name: &str, name: &str) -> bool {
        [MAP_IN, &out_file(name), &private_file(name)].contains(&file_name)
    }

    fn write_input(
        &self,
        folder: &Path,
        name: &str,
        view: &[u8],
        budget: Budget,
    ) -> io::Result<()> {
        let view = wire::decode(view).map_err(io::Error::other)?;
        files::remove(&folder.join(out_file(name)))?;
        // The bot may have left a pipe or a link in its place.
        files::remove(&folder.join(MAP_IN))?;
        std::fs::write(
            folder.join(MAP_IN),
            write_map_in(&view, budget.millis().unwrap_or(BUDGET_MS)),
        )
    }

    fn read_output(&self, folder: &Path, name: &str) -> Result<Result<Vec<u8>, Fault>> {
        let file = out_file(name);
        let action = match files::read_regular(&folder.join(&file), limits::ACTION_FILE) {
            Ok(bytes) => {
                parse_action(&text::decode(&bytes)).map_err(|cause| format!("{file}: {cause}"))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Err(format!("it wrote no {file}")),
            Err(error) if shortage::is_shortage(&error) => {
                return Err(shortage::cannot(format_args!("read {file}"), &error));
            }
            Err(error) => Err(format!("{file} cannot be read: {error}")),
        };
        Ok(action
            .map(|action| wire::encode(&action))
            .map_err(|text| Fault::new(EventKind::Illegal, text)))
    }
}

/// A NUL beside the letter is passed over: C programs and UTF-16 both leave one.
pub fn parse_action(text: &str) -> Result<Action, String> {
    let action = text
        .trim_matches(|c: char| c.is_whitespace() || c == '\0')
        .parse()
        .ok()
        .and_then(Action::from_letter);
    action.ok_or_else(|| {
        format!("{:?} is not one of the letters M, B, C and A", text::clip(text, 60))
    })
}

pub fn write_map_in(view: &View, budget_ms: u64) -> String {
    let board = view.board();
    let mut text = format!(
        "{} {}\n{} {} {budget_ms}\n",
        board.width(),
        board.height(),
        view.turn(),
        view.max_turns()
    );
    let _ = writeln!(text, "{} {}", board.players().len(), view.me());
    for Player { square, facing } in board.players() {
        let _ = writeln!(text, "{} {} {}", square.x, square.y, FACINGS[*facing as usize]);
    }
    text + &board.to_string().replace(Facing::ALL.map(Facing::arrow), ".")
}

/// What is wrong with a `map.in`, and on which line.
pub type MapInError = (usize, String);

/// The view in a `map.in`, and its budget in milliseconds.
pub fn parse_map_in(text: &str) -> Result<(View, u64), MapInError> {
    let words = (1..)
        .zip(text.lines())
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)));
    let mut words = Words { words, line: 1 };
    let (side, turns) = (MAX_SIZE as u64, u64::from(u32::MAX));
    let (width, height) =
        (words.number("the width", 1, side)?, words.number("the height", 1, side)?);
    let (turn, limit) =
        (words.number("the turns played", 0, turns)?, words.number("the turn limit", 0, turns)?);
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
        return Err((
            line,
            format!("expected the end after {height} rows, not {:?}", text::clip(word, 70)),
        ));
    }
    Board::new(width as usize, height as usize, floor, &players)
        .and_then(|board| View::new(board, me as usize, turn as u32, limit as u32))
        .map(|view| (view, budget_ms))
        .map_err(|error| (first_player, error.to_string()))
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
    ) -> Result<T, MapInError> {
        let (line, word) =
            self.words.next().ok_or_else(|| (self.line, format!("it ends before {expected}")))?;
        self.line = line;
        parse(word)
            .ok_or_else(|| (line, format!("expected {expected}, not {:?}", text::clip(word, 70))))
    }

    fn number(&mut self, what: &str, least: u64, most: u64) -> Result<u64, MapInError> {
        let parse = |word: &str| word.parse().ok().filter(|number| (least..=most).contains(number));
        self.next(&format!("{what}, from {least} to {most}"), parse)
    }
}

#[cfg(test)]
mod tests {
    use turncoat_bundled::khiva::Generator;

    use super::super::size::Size;
    use super::*;

    #[test]
    fn map_in_has_the_documented_layout() {
        let view: View = "me: 1\n>..#...\n.......\n...#..<".parse().unwrap();
        let expected = "7 3\n0 21 300\n2 1\n0 0 E\n6 2 W\n...#...\n.......\n...#...\n";
        assert_eq!(write_map_in(&view, 300), expected);
    }

    #[test]
    fn map_in_round_trips() {
        for (round, generator) in (0..28).zip(Generator::ALL.into_iter().cycle()) {
            let players = 2 + round % 7;
            let board =
                generator.map(Size { width: 4 + round, height: 17 }, players, 3, round as u64);
            let view = View::new(board, round % players, round as u32, 99).unwrap();
            assert_eq!(parse_map_in(&write_map_in(&view, 7)), Ok((view, 7)));
        }
    }
}
