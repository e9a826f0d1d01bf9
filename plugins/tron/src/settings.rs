//! From a match's settings and map to the first position.

use serde::Deserialize;
use turncoat_plugin_api::{Error, Start};

use crate::generate::{Generator, MIN_SIZE, generate};
use crate::{Grid, Square, View};

const DEFAULT_SIZE: u8 = 15;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    size: Option<Size>,
    generator: Option<Generator>,
    border: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number, or WIDTHxHEIGHT as in 25x15")]
enum Size {
    Side(i64),
    Text(String),
}

impl Size {
    fn sides(&self) -> Result<(u8, u8), Error> {
        let text = match self {
            Self::Side(side) => side.to_string(),
            Self::Text(text) => text.clone(),
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((&text, &text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width @ MIN_SIZE..), Ok(height @ MIN_SIZE..)) => Ok((width, height)),
            _ => Err(Error::new(format_args!(
                "setting `size`: expected a number or WIDTHxHEIGHT, from {MIN_SIZE} to {} a side, \
                 and found {text}",
                u8::MAX
            ))),
        }
    }
}

pub fn first_view(start: &Start) -> Result<View, Error> {
    let Settings { size, generator, border } = start.settings()?;
    let Some(map) = start.map() else {
        let (width, height) = size.map_or(Ok((DEFAULT_SIZE, DEFAULT_SIZE)), |size| size.sides())?;
        return Ok(generate(generator.unwrap_or_default(), width, height, start.seed()));
    };
    if size.is_some() || generator.is_some() {
        return Err(Error::new(
            "`size` and `generator` are for generated maps; drop them or `map`",
        ));
    }
    let view = map.parse()?;
    if border { with_border(view) } else { Ok(view) }
}

/// The same game inside a ring of walls, unless it has one.
fn with_border(view: View) -> Result<View, Error> {
    let old = view.grid();
    let is_open = |square| !old.is_wall(square) || view.heads().contains(&square);
    if !old.squares().any(|square| old.is_edge(square) && is_open(square)) {
        return Ok(view);
    }
    let (Some(width), Some(height)) = (old.width().checked_add(2), old.height().checked_add(2))
    else {
        return Err(Error::new(format_args!("`border` makes a side longer than {}", u8::MAX)));
    };
    let shifted = |Square { x, y }| Square { x: x + 1, y: y + 1 };
    let mut grid = Grid::walled(width, height);
    old.squares().for_each(|square| grid.set_wall(shifted(square), old.is_wall(square)));
    Ok(View::new(grid, view.heads().map(shifted)))
}
