//! Tron, as the Google AI Challenge of 2010 played it.
//!
//! Two players move at once and leave walls behind them, and the first to crash loses. A bot
//! depends on this crate and implements `Strategy<Tron>`:
//!
//! ```
//! use tron::{Direction, Tron, View};
//! use turncoat_plugin_api::{Strategy, Turn};
//!
//! #[derive(Default)]
//! struct FirstExit;
//!
//! impl Strategy<Tron> for FirstExit {
//!     fn act(&mut self, view: &View, _turn: &mut Turn) -> Direction {
//!         view.grid().exits(view.me()).next().map_or(Direction::North, |(way, _)| way)
//!     }
//! }
//!
//! let view: View = "4 2\n1#2#\n   #\n".parse()?;
//! assert_eq!(FirstExit.act(&view, &mut Turn::unlimited()), Direction::South);
//! # Ok::<(), turncoat_plugin_api::Error>(())
//! ```

mod generate;
mod grid;
mod map;
mod rules;
mod scene;
mod settings;
mod territory;
mod view;

use std::io::BufRead;

use turncoat_plugin_api::{Error, Game, export_game};

pub use grid::{Direction, Grid, Square};
pub use rules::Position;
pub use territory::Territory;
pub use view::{Crash, View};

/// The game, with the contest's text protocol.
pub struct Tron;

impl Game for Tron {
    const ID: &'static str = "tron";
    const NEEDS_LINE_BREAK: bool = false;
    type View = View;
    type Action = Direction;

    fn write_view(view: &View) -> Result<String, Error> {
        Ok(map::write(view))
    }

    fn read_view(input: &mut dyn BufRead) -> Result<View, Error> {
        map::read(input)
    }

    fn write_action(action: &Direction) -> Result<String, Error> {
        Ok((*action as u8).to_string())
    }

    fn read_action(line: &str) -> Result<Direction, Error> {
        let mut ways = Direction::ALL.into_iter();
        ways.find(|&way| line.parse() == Ok(way as u8))
            .ok_or_else(|| Error::new("a move is 1 (north), 2 (east), 3 (south) or 4 (west)"))
    }
}

export_game!(Tron => Position);
