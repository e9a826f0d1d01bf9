//! A position as neutral things to draw: a grid of fills, pieces on it, free shapes, and lines of text.
//!
//! ```
//! use turncoat_plugin_api::scene::{Fill, Piece, Scene, Shape};
//!
//! let mut scene = Scene::grid(3, 3);
//! scene.fill(0, 0, Fill::Solid);
//! scene.pieces.push(Piece::new(1, 1, Shape::Circle).seat(0).label("X"));
//! scene.status = "O to move".into();
//! assert_eq!(scene.fill_at(0, 0), Fill::Solid);
//! ```

use serde::{Deserialize, Serialize};

/// The greatest width and height of a grid.
pub const MAX_SIZE: usize = 255;

/// What the terminal and the pages show of one position.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Scene {
    /// The grid's columns; 0 for a scene of text alone.
    pub width: usize,
    /// The grid's rows.
    pub height: usize,
    /// How the rows and columns are named.
    pub axes: Axes,
    /// One for each square, row after row from `y` = 0.
    pub fills: Vec<Fill>,
    /// Later pieces are drawn over earlier ones.
    pub pieces: Vec<Piece>,
    /// What fills mean in this game, for the legend. One seat's entry stands for every seat's.
    pub legend: Vec<(Fill, String)>,
    /// One line on how the game stands.
    pub status: String,
    /// Text to show beside the grid, or in its place.
    pub lines: Vec<String>,
    /// Named figures with a value for each seat, which are charted over the game.
    pub charts: Vec<(String, Vec<f64>)>,
    /// A word for what the last turn changed for good, which marks that turn on the timeline.
    pub mark: Option<String>,
    /// The seat in whose colour that mark is, if any.
    pub mark_seat: Option<u8>,
    /// What [`draw`](Self::draw) has drawn. Only the pages show these.
    pub shapes: Vec<String>,
}

/// How a grid's rows and columns are named.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Axes {
    /// Numbers from 0, with `y` growing downwards.
    #[default]
    Screen,
    /// Letters, and numbers from 1 growing upwards.
    Chess,
}

/// The background of a square.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fill {
    /// Plain ground.
    #[default]
    Empty,
    /// Filled in, as an obstacle is.
    Solid,
    /// Greyed out.
    Dim,
    /// This seat's colour.
    Seat(u8),
    /// A pale shade of this seat's colour.
    Tint(u8),
}

/// The outline of a piece.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// A disc.
    #[default]
    Circle,
    /// A block.
    Square,
    /// A block on its corner.
    Diamond,
    /// A pointer, turned this many quarter turns clockwise from up.
    Arrow(u8),
}

/// Something that stands on a square.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Piece {
    /// Its column.
    pub x: usize,
    /// Its row.
    pub y: usize,
    /// Its outline.
    pub shape: Shape,
    /// The seat whose colour it has, if any.
    pub seat: Option<u8>,
    /// One to three characters written on it.
    pub label: String,
    /// What it is, for the legend. Pieces without one are not listed there.
    pub meaning: String,
    /// Whether only its outline is drawn.
    pub hollow: bool,
    /// Whether it is crossed out.
    pub crossed: bool,
    /// Whether it is framed, as the latest move often is.
    pub highlighted: bool,
}

impl Scene {
    /// An empty grid. The host refuses one with a side over [`MAX_SIZE`].
    pub fn grid(width: usize, height: usize) -> Self {
        Self { width, height, fills: vec![Fill::Empty; width * height], ..Self::default() }
    }

    /// A scene with no grid.
    pub fn text(text: &str) -> Self {
        Self { lines: text.lines().map(str::to_owned).collect(), ..Self::default() }
    }

    /// Sets a square's background. A square off the grid is ignored.
    pub fn fill(&mut self, x: usize, y: usize, fill: Fill) {
        if x < self.width && y < self.height {
            self.fills[y * self.width + x] = fill;
        }
    }

    /// Draws a shape over the grid, or in its place, such as `circle 3 4 0.5 seat=1 id=king`. The
    /// manual's page on drawing has them all.
    pub fn draw(&mut self, shape: impl ToString) {
        self.shapes.push(shape.to_string());
    }

    /// The background of a square on the grid.
    pub fn fill_at(&self, x: usize, y: usize) -> Fill {
        self.fills[y * self.width + x]
    }
}

impl Piece {
    /// A piece in no seat's colour, with no label.
    pub fn new(x: usize, y: usize, shape: Shape) -> Self {
        Self { x, y, shape, ..Self::default() }
    }

    /// The same piece in this seat's colour.
    pub fn seat(self, seat: usize) -> Self {
        Self { seat: u8::try_from(seat).ok(), ..self }
    }

    /// The same piece with `label` written on it.
    pub fn label(self, label: impl ToString) -> Self {
        Self { label: label.to_string(), ..self }
    }

    /// The same piece, explained in the legend.
    pub fn meaning(self, meaning: &str) -> Self {
        Self { meaning: meaning.to_owned(), ..self }
    }
}
