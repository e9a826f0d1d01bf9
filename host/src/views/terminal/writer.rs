//! Writes text into a part of a frame. All text passes through here, and is made harmless here.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::text;

/// Fills an area from the top, and drops whatever does not fit.
pub struct Writer<'a> {
    frame: &'a mut Buffer,
    /// What is still blank.
    pub area: Rect,
}

impl<'a> Writer<'a> {
    pub fn new(frame: &'a mut Buffer, area: Rect) -> Self {
        let area = area.intersection(frame.area);
        Self { frame, area }
    }

    pub fn width(&self) -> usize {
        self.area.width.into()
    }

    pub fn rows(&self) -> usize {
        self.area.height.into()
    }

    /// Writes at a place in the blank area, without using a row up. Gives the column after it.
    pub fn put(&mut self, column: usize, row: usize, text: &str, style: Style) -> usize {
        if column >= self.width() || row >= self.rows() {
            return column;
        }
        let (x, y) = (self.area.x + column as u16, self.area.y + row as u16);
        let room = self.width() - column;
        let (end, _) = self.frame.set_stringn(x, y, text::one_line(text), room, style);
        usize::from(end - self.area.x)
    }

    pub fn line<'b>(&mut self, line: impl Into<Line<'b>>) {
        self.ends(line, Line::default());
    }

    /// A row with text at both ends. The right one is left out if they would meet.
    pub fn ends<'b>(&mut self, left: impl Into<Line<'b>>, right: impl Into<Line<'b>>) {
        let (left, right) = (left.into(), right.into());
        let end = self.spans(0, &left);
        let start = self.width().saturating_sub(right.width());
        if start > end {
            self.spans(start, &right);
        }
        self.skip(1);
    }

    fn spans(&mut self, column: usize, line: &Line) -> usize {
        line.iter().fold(column, |column, span| self.put(column, 0, &span.content, span.style))
    }

    /// A rule across the area, with a title in it.
    pub fn heading(&mut self, title: &str, style: Style) {
        self.line(Span::styled(format!("── {title} {}", "─".repeat(self.width())), style));
    }

    pub fn skip(&mut self, rows: usize) {
        let rows = rows.min(self.rows()) as u16;
        self.area = Rect { y: self.area.y + rows, height: self.area.height - rows, ..self.area };
    }
}

/// Breaks text into rows of at most `width` columns, at spaces where it can.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut rows = Vec::new();
    for line in text::printable(text).replace('\t', "    ").lines() {
        let (mut row, mut used) = (String::new(), 0);
        for word in line.split_inclusive(' ') {
            let length = word.trim_end().width();
            if used > 0 && used + length > width && length <= width {
                rows.push(std::mem::take(&mut row));
                used = 0;
            }
            for character in word.chars() {
                let columns = character.width().unwrap_or(0);
                if used > 0 && used + columns > width && character != ' ' {
                    rows.push(std::mem::take(&mut row));
                    used = 0;
                }
                row.push(character);
                used += columns;
            }
        }
        rows.push(row);
    }
    rows
}

/// A scene's lines as rows. Only those that are taken are wrapped.
pub fn wrap_lines(lines: &[String], width: usize) -> impl Iterator<Item = String> {
    lines.iter().flat_map(move |line| wrap(if line.is_empty() { " " } else { line }, width))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_words_whole_unless_they_are_too_long() {
        assert_eq!(
            wrap("one two\n  abcdefgh\n日本語だ", 6),
            ["one ", "two", "  abcd", "efgh", "日本語", "だ"]
        );
    }
}
