//! The contest's text for a position, which is both a map file and what a program is sent.

use std::fmt::Display;
use std::io::BufRead;

use turncoat_plugin_api::Error;

use crate::{Grid, Square, View};

/// The contest's starter packages take nothing else: one space in the first line, every row at its
/// full width and ended by a line feed, and no blank line.
pub fn write(view: &View) -> String {
    let grid = view.grid();
    let mut text = format!("{} {}\n", grid.width(), grid.height());
    for y in 0..grid.height() {
        text.extend((0..grid.width()).map(|x| match (Square { x, y }) {
            square if square == view.me() => '1',
            square if square == view.opponent() => '2',
            square if grid.is_wall(square) => '#',
            _ => ' ',
        }));
        text.push('\n');
    }
    text
}

/// Reads one position, and nothing after its last row.
pub fn read(input: &mut dyn BufRead) -> Result<View, Error> {
    read_lines(&mut (1..).zip(input.lines()))
}

/// Reads a whole file, where only blank lines may follow the position.
pub fn parse(text: &str) -> Result<View, Error> {
    let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').as_bytes().lines());
    let view = read_lines(&mut lines)?;
    for (number, line) in lines {
        if !line?.trim().is_empty() {
            let height = view.grid().height();
            return Err(on_line(number, format!("there are more rows than the height, {height}")));
        }
    }
    Ok(view)
}

fn read_lines(
    lines: &mut impl Iterator<Item = (usize, std::io::Result<String>)>,
) -> Result<View, Error> {
    let (first, header) = lines
        .find(|(_, line)| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
        .ok_or_else(|| Error::new("the map is empty; it must begin with `WIDTH HEIGHT`"))?;
    let mut grid = read_size(&header?).map_err(|cause| on_line(first, cause))?;
    let (mut heads, height) = ([None; 2], grid.height());
    for y in 0..height {
        let Some((number, row)) = lines.next() else {
            let cause = format!(
                "the map ends after {y} of its {height} rows; a row of floor alone needs its line too"
            );
            return Err(on_line(first + usize::from(y), cause));
        };
        read_row(&row?, y, &mut grid, &mut heads).map_err(|cause| on_line(number, cause))?;
    }
    match heads {
        [Some(me), Some(opponent)] => Ok(View::new(grid, [me, opponent])),
        [None, _] => Err(Error::new("the map has no start `1`")),
        [_, None] => Err(Error::new("the map has no start `2`")),
    }
}

fn read_size(line: &str) -> Result<Grid, String> {
    match line.split_whitespace().map(str::parse).collect::<Vec<_>>()[..] {
        [Ok(width @ 1..), Ok(height @ 1..)] => Ok(Grid::new(width, height)),
        _ => {
            let found: String = line.chars().take(40).collect();
            Err(format!("expected `WIDTH HEIGHT`, each from 1 to {}, and found {found:?}", u8::MAX))
        }
    }
}

/// What a short row lacks is floor, which editors trim.
fn read_row(
    row: &str,
    y: u8,
    grid: &mut Grid,
    heads: &mut [Option<Square>; 2],
) -> Result<(), String> {
    let mut characters = row.trim_end().chars();
    for (x, character) in (0..grid.width()).zip(&mut characters) {
        let (square, column) = (Square { x, y }, usize::from(x) + 1);
        match character {
            ' ' => {}
            '#' => grid.set_wall(square, true),
            '1' | '2' => {
                if heads[usize::from(character == '2')].replace(square).is_some() {
                    return Err(format!("column {column} has a second start `{character}`"));
                }
            }
            _ => {
                return Err(format!(
                    "column {column} has {character:?}; a square is `#`, a space, `1` or `2`"
                ));
            }
        }
    }
    match characters.count() {
        0 => Ok(()),
        extra => {
            let width = usize::from(grid.width());
            Err(format!("the row has {} squares, and the width is {width}", width + extra))
        }
    }
}

fn on_line(number: usize, cause: impl Display) -> Error {
    Error::new(format_args!("line {number}: {cause}"))
}
