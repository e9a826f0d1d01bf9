//! A position as data, so that views can draw any game without knowing its rules.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub axes: Axes,
    /// Row after row, from `y` = 0.
    pub cells: Vec<Cell>,
    pub tokens: Vec<Token>,
    /// For each seat, its score if the game ended now.
    pub scores: Vec<f64>,
    /// For each seat, a second measure that shows how the game is going.
    pub trends: Vec<f64>,
    pub status: String,
    /// What the last turn changed for good, for a timeline: `wall`, say.
    pub milestone: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Axes {
    /// Numbers from 0, with `y` growing downwards.
    #[default]
    Screen,
    /// Letters, and numbers from 1 growing upwards.
    Chess,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell {
    Open,
    Wall,
    /// Open, but of no more interest.
    Spent,
    /// This seat's for good.
    Held(u8),
    /// Nearer to this seat than to any other.
    Near(u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Token {
    pub x: u8,
    pub y: u8,
    #[serde(flatten)]
    pub kind: TokenKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum TokenKind {
    /// `facing` counts quarter turns clockwise from up. `cancelled` is of its last action.
    Player {
        seat: u8,
        facing: u8,
        cancelled: bool,
    },
    /// A wall that this seat has just built.
    Built {
        seat: u8,
    },
    Reading {
        count: u8,
        found: bool,
        latest: bool,
    },
    /// Something that the players cannot see.
    Hidden,
}

impl Axes {
    pub fn column(self, x: usize) -> String {
        match self {
            Self::Screen => x.to_string(),
            Self::Chess => char::from(b'a' + (x % 26) as u8).to_string(),
        }
    }

    pub fn row(self, y: usize) -> String {
        (y + usize::from(self == Self::Chess)).to_string()
    }
}

impl Picture {
    /// The `y` that is drawn `line` rows from the top, and the other way round.
    pub fn flip(&self, line: usize) -> usize {
        if self.axes == Axes::Chess { self.height - 1 - line } else { line }
    }

    pub fn cell(&self, x: usize, y: usize) -> Cell {
        self.cells[y * self.width + x]
    }

    pub fn token(&self, x: usize, y: usize) -> Option<TokenKind> {
        let here = |token: &&Token| (usize::from(token.x), usize::from(token.y)) == (x, y);
        self.tokens.iter().find(here).map(|token| token.kind)
    }
}
