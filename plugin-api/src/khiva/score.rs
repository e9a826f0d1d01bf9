//! Exact scores.

use std::cmp::Ordering;

/// The size of a player's area divided by the number of players in it. Scores compare exactly.
#[derive(Debug, Clone, Copy)]
pub struct Score {
    pub(super) area: u32,
    pub(super) players: u32,
}

impl Score {
    /// The squares in the player's area.
    pub const fn area(self) -> usize {
        self.area as usize
    }

    /// The players in that area, this one included.
    pub const fn players(self) -> usize {
        self.players as usize
    }

    /// The score as a number.
    pub fn value(self) -> f64 {
        f64::from(self.area) / f64::from(self.players)
    }
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.area * other.players).cmp(&(other.area * self.players))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Score {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Score {}
