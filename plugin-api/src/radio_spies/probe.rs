//! What a probe tells.

use serde::{Deserialize, Serialize};

use super::Square;

/// A probed square and its reading.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    /// The square probed.
    pub square: Square,
    /// Whether a transmitter is on it.
    pub here: bool,
    /// The transmitters that it [hears](Square::hears), found or not.
    pub stations: u8,
}

impl Probe {
    /// What probing `square` tells when the transmitters are on the squares of `layout`.
    pub fn of(square: Square, layout: &[Square]) -> Self {
        let stations = layout.iter().filter(|&&spy| square.hears(spy)).count();
        Self { square, here: layout.contains(&square), stations: stations as u8 }
    }
}
