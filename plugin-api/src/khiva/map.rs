//! A board as text: the map format.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Board, Facing, MAX_SIZE, Player, Square, Squares};
use crate::ParseError;
use crate::error::numbered_lines;

fn is_map_character(character: char) -> bool {
    "#.^>v<".contains(character)
}

pub(super) fn is_row(line: &str) -> bool {
    line.chars().all(is_map_character)
}

/// Whether a line above the map is more likely a row with a typing error than a title. Skipping
/// such a line would silently play another map.
fn is_damaged_row(line: &str) -> bool {
    let known = line.chars().filter(|&c| is_map_character(c) && c != 'v').count();
    let ruler = line.starts_with('#') && line.contains(' ') && !line.contains('.');
    !ruler && known * 2 > line.chars().count()
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let rows =
            numbered_lines(text).skip_while(|(_, line)| !is_row(line) && !is_damaged_row(line));
        let (mut floor, mut players) = (Squares::EMPTY, Vec::new());
        let (mut width, mut height, mut first_line) = (0, 0, 0);
        for (number, row) in rows {
            let refuse = |cause: String| Err(ParseError::new(cause).on_line(number));
            if let Some((x, odd)) = row.chars().enumerate().find(|&(_, c)| !is_map_character(c)) {
                let hint = if odd == 'V' { "write a lower-case v" } else { "use # . ^ > v or <" };
                return refuse(format!(
                    "{odd:?} in column {} is not a map character; {hint}",
                    x + 1
                ));
            }
            if height == 0 {
                (width, first_line) = (row.len(), number);
            }
            if row.len() != width {
                return refuse(format!(
                    "this row has {} squares, but the one on line {first_line} has {width}; \
                     make all rows equally long",
                    row.len()
                ));
            }
            if width > MAX_SIZE || height == MAX_SIZE {
                return refuse(format!(
                    "the map is larger than the limit of {MAX_SIZE} by {MAX_SIZE}"
                ));
            }
            for (x, character) in (0..).zip(row.chars()).filter(|&(_, c)| c != '#') {
                let square = Square::new(x, height as u8);
                floor.insert(square);
                let facing = Facing::ALL.into_iter().find(|facing| facing.arrow() == character);
                players.extend(facing.map(|facing| Player { square, facing }));
            }
            height += 1;
        }
        if height == 0 {
            return Err(ParseError::new(
                "there is no map here: no line consists of # . ^ > v and <",
            ));
        }
        Self::new(width, height, floor, &players).map_err(|error| error.on_line(first_line))
    }
}

/// Players' numbers are lost unless they are in reading order; a [`View`](super::View) keeps them.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in 0..self.height() as u8 {
            for square in (0..self.width() as u8).map(|x| Square::new(x, y)) {
                f.write_char(match self.player_at(square) {
                    Some(player) => self.players()[player].facing.arrow(),
                    None if self.is_open(square) => '.',
                    None => '#',
                })?;
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}
