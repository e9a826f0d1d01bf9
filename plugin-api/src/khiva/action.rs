//! What a player can do in a turn.

use serde::{Deserialize, Serialize};

/// One player's choice for one turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    /// Move one square forward.
    #[serde(rename = "M")]
    Move,
    /// Build a wall on the square ahead.
    #[serde(rename = "B")]
    Build,
    /// Rotate clockwise.
    #[serde(rename = "C")]
    Clockwise,
    /// Rotate anti-clockwise.
    #[serde(rename = "A")]
    AntiClockwise,
}

impl Action {
    /// Every action.
    pub const ALL: [Self; 4] = [Self::Move, Self::Build, Self::Clockwise, Self::AntiClockwise];

    /// The action's letter in records and in the file protocol.
    pub const fn letter(self) -> char {
        match self {
            Self::Move => 'M',
            Self::Build => 'B',
            Self::Clockwise => 'C',
            Self::AntiClockwise => 'A',
        }
    }

    /// The action with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|action| action.letter() == letter.to_ascii_uppercase())
    }
}
