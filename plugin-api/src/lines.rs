//! How long a program's answer is.

use serde::{Deserialize, Serialize};

/// The lines that a program owes for one input. See [`Game::answer_lines`](crate::Game::answer_lines).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lines {
    /// This many. With 0 the input is only sent.
    Exactly(u32),
    /// The input is closed, and the answer is all that the program prints until it exits.
    All,
}

impl Lines {
    /// The input is only sent.
    pub const NONE: Self = Self::Exactly(0);
    /// The usual answer.
    pub const ONE: Self = Self::Exactly(1);
}

impl Default for Lines {
    fn default() -> Self {
        Self::ONE
    }
}
