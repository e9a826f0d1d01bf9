//! The size of a generated map.

use turncoat_plugin_api::khiva::MAX_SIZE;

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
}

impl From<Size> for (usize, usize) {
    fn from(size: Size) -> Self {
        (size.width, size.height)
    }
}
