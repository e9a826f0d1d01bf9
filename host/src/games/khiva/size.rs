//! The size of a generated map.

use turncoat_plugin_api::khiva::{MAX_SIZE, Square};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Default for Size {
    fn default() -> Self {
        Self::square(13)
    }
}

impl Size {
    pub const fn square(side: usize) -> Self {
        Self { width: side, height: side }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let side =
            |text: &str| text.trim().parse().ok().filter(|side| (4..=MAX_SIZE).contains(side));
        let (width, height) = text.split_once(['x', 'X', '×', ',']).unwrap_or((text, text));
        let size = side(width).zip(side(height)).map(|(width, height)| Self { width, height });
        size.ok_or_else(|| {
            format!(
                "must be a side such as 13, or a width and height such as 20x12, each from 4 to 64, not {text:?}"
            )
        })
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| at(x, y)))
    }

    pub fn holds(self, square: Square) -> bool {
        usize::from(square.x) < self.width && usize::from(square.y) < self.height
    }

    pub fn index(self, square: Square) -> usize {
        usize::from(square.y) * self.width + usize::from(square.x)
    }
}

pub fn at(x: usize, y: usize) -> Square {
    Square::new(x as u8, y as u8)
}
