//! Takes the lines that are shapes out of what a bot prints, so that they use none of its log's room.

use crate::base::limits::{SHAPE_BYTES_PER_TURN, SHAPES_PER_TURN};
use crate::base::shape::{LONGEST_LINE, MARK, Shape};

#[derive(Default)]
pub struct ShapeLines {
    /// Without their mark.
    pub shapes: Vec<String>,
    bytes: usize,
    /// The start of a line that may yet be a shape.
    pub unfinished: Vec<u8>,
    is_within_text: bool,
    has_overflowed: bool,
}

impl ShapeLines {
    /// Keeps the shapes among `bytes`, and passes all else on to `text`.
    pub fn push(&mut self, bytes: &[u8], text: &mut dyn FnMut(&[u8])) {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            let ends_line = part.ends_with(b"\n");
            if self.is_within_text {
                text(part);
            } else {
                self.unfinished.extend(part);
                let could_be_shape = self.unfinished.len() <= MARK.len() + LONGEST_LINE
                    && self.unfinished.iter().zip(MARK.as_bytes()).all(|(one, other)| one == other);
                if could_be_shape && !ends_line {
                    continue;
                }
                let line = std::mem::take(&mut self.unfinished);
                if !(could_be_shape && self.keep(&line, text)) {
                    text(&line);
                }
            }
            self.is_within_text = !ends_line;
        }
    }

    /// Tells whether `line` is a shape.
    fn keep(&mut self, line: &[u8], text: &mut dyn FnMut(&[u8])) -> bool {
        let line = String::from_utf8_lossy(line);
        let Some(shape) = line.strip_prefix(MARK).filter(|it| Shape::parse(it).is_ok()) else {
            return false;
        };
        self.bytes += shape.len();
        if self.shapes.len() < SHAPES_PER_TURN && self.bytes <= SHAPE_BYTES_PER_TURN.0 {
            self.shapes.push(shape.trim().to_owned());
        } else if !std::mem::replace(&mut self.has_overflowed, true) {
            let limit = format!("{SHAPES_PER_TURN} shapes or {SHAPE_BYTES_PER_TURN}");
            text(format!("[no more is drawn: a turn holds {limit}]\n").as_bytes());
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_are_found_however_the_bytes_arrive() {
        let printed = "a draw circle 1 1 1\ndraw circle 1 2 3\r\ndraw by repetition\n\ndraw line 0 0 1 1\nd\n";
        for size in 1..20 {
            let (mut lines, mut text) = (ShapeLines::default(), Vec::<u8>::new());
            printed
                .as_bytes()
                .chunks(size)
                .for_each(|it| lines.push(it, &mut |it| text.extend(it)));
            assert_eq!(lines.shapes, ["circle 1 2 3", "line 0 0 1 1"]);
            assert_eq!(text, b"a draw circle 1 1 1\ndraw by repetition\n\nd\n");
        }
    }
}
