//! Seeded layouts, for games in process and on the practice server.

use turncoat_plugin_api::ParseError;
use turncoat_plugin_api::radio_spies::{Square, View};

use crate::base::rng::Rng;

/// The puzzle's own board.
pub const SIZE: usize = 12;
pub const SPIES: usize = 9;

pub struct Layouts {
    /// The view before the first probe.
    pub start: View,
    seed: u64,
}

impl Layouts {
    pub fn new(size: usize, spies: usize, seed: u64) -> Result<Self, ParseError> {
        Ok(Self { start: View::new(size, spies)?, seed })
    }

    pub fn of_round(&self, round: u64) -> Vec<Square> {
        let mut squares: Vec<Square> = self.start.squares().collect();
        Rng::new("layout", &[self.seed, round]).shuffle(&mut squares);
        squares.truncate(self.start.spies());
        squares.sort();
        squares
    }
}
