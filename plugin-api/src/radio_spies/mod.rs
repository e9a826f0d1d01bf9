//! Radio-spies: find every hidden transmitter with as few misses as possible.
//!
//! A probe tells whether a transmitter is on the square, and how many share its row, column or a
//! diagonal. Found transmitters stay, and are still counted. Only misses count as attempts.
//!
//! ```
//! use turncoat_plugin_api::radio_spies::{Probe, Square};
//!
//! let layout = ["a1", "c5", "d3", "f7", "g2"].map(|name| name.parse::<Square>().unwrap());
//! let probe = Probe::of("d5".parse()?, &layout);
//! assert_eq!((probe.here, probe.stations), (false, 4));
//! # Ok::<(), turncoat_plugin_api::ParseError>(())
//! ```
//!
//! [`Layouts`] works out what the readings so far leave possible: how many layouts fit, each
//! square's chance, and the layouts themselves.

mod layouts;
mod position;
mod probe;
mod scene;
mod square;
mod view;

pub use layouts::{Layouts, Limits, contradicts};
pub use position::Position;
pub use probe::Probe;
pub use square::Square;
pub use view::View;

use crate::Error;

/// The longest side of a board. The shortest is 2.
pub const MAX_SIZE: usize = 26;
/// The most misses with which a game is still won.
pub const MAX_ATTEMPTS: u32 = 24;

/// The game, as the parameter of [`Strategy`](crate::Strategy). Its action is the square to probe.
#[derive(Debug, Clone, Copy)]
pub struct RadioSpies;

impl crate::Game for RadioSpies {
    const ID: &'static str = "radio-spies";
    type View = View;
    type Action = Square;

    fn write_action(square: &Square) -> Result<String, Error> {
        Ok(square.to_string())
    }

    fn read_action(line: &str) -> Result<Square, Error> {
        Ok(line.parse()?)
    }

    fn show_view(view: &View) -> Result<String, Error> {
        Ok(view.to_string())
    }

    #[inline(never)]
    fn codec() -> crate::wire::Codec<View, Self::Action> {
        Default::default()
    }
}
