//! What a player sees, and what one turn does to it.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use turncoat_plugin_api::Error;

use crate::{Direction, Grid, Square, map};

/// The position from one player's side. `parse` reads one from the text of a map.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct View {
    grid: Grid,
    heads: [Square; 2],
}

/// Why a player's game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Crash {
    /// It entered a wall or a trail, or left the grid.
    Wall,
    /// Both players entered one square, or traded places.
    HeadOn,
    /// It gave no move.
    NoMove,
}

impl View {
    pub(crate) fn new(mut grid: Grid, heads: [Square; 2]) -> Self {
        heads.iter().for_each(|&head| grid.set_wall(head, true));
        Self { grid, heads }
    }

    /// The walls and the trails. The players' own squares count among them.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Where this player is.
    pub fn me(&self) -> Square {
        self.heads[0]
    }

    /// Where the other player is.
    pub fn opponent(&self) -> Square {
        self.heads[1]
    }

    pub(crate) fn heads(&self) -> [Square; 2] {
        self.heads
    }

    /// The same position from the opponent's side.
    pub fn swapped(&self) -> Self {
        Self { grid: self.grid.clone(), heads: [self.opponent(), self.me()] }
    }

    /// Plays one turn as the referee does, and says who crashed. This player comes first in both
    /// arrays. A player that crashes stays where it was, and the game is then over.
    pub fn play(&mut self, moves: [Option<Direction>; 2]) -> [Option<Crash>; 2] {
        let targets = [0, 1].map(|player| moves[player].map(|way| self.heads[player].step(way)));
        let have_traded = targets == [Some(self.opponent()), Some(self.me())];
        let crashes = targets.map(|target| match target {
            None => Some(Crash::NoMove),
            Some(_) if have_traded => Some(Crash::HeadOn),
            Some(square) if self.grid.is_wall(square) => Some(Crash::Wall),
            Some(_) if targets[0] == targets[1] => Some(Crash::HeadOn),
            Some(_) => None,
        });
        for player in 0..2 {
            if let (Some(square), None) = (targets[player], crashes[player]) {
                self.grid.set_wall(square, true);
                self.heads[player] = square;
            }
        }
        crashes
    }
}

impl FromStr for View {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        map::parse(text)
    }
}

/// JSON is for people, and holds the map's text. Plugins are sent the bits as they are.
impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            map::write(self).serialize(serializer)
        } else {
            (&self.grid, self.heads).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for View {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
        } else {
            Deserialize::deserialize(deserializer).map(|(grid, heads)| Self { grid, heads })
        }
    }
}
