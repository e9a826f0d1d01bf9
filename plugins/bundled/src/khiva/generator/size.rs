//! The squares of a map that is being generated.

use turncoat_plugin_api::khiva::Square;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Size {
    pub(super) fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| at(x, y)))
    }

    pub(super) fn holds(self, square: Square) -> bool {
        usize::from(square.x) < self.width && usize::from(square.y) < self.height
    }

    pub(super) fn index(self, square: Square) -> usize {
        usize::from(square.y) * self.width + usize::from(square.x)
    }
}

pub(super) fn at(x: usize, y: usize) -> Square {
    Square::new(x as u8, y as u8)
}
