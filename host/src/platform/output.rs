//! What a process printed, in bounded memory.

use super::shape_lines::ShapeLines;
use crate::base::limits::LOG_PER_TURN;

/// The end is kept as well as the start, because a crash explains itself last.
const TAIL: usize = LOG_PER_TURN.0 / 4;
const HEAD: usize = LOG_PER_TURN.0 - TAIL;
/// Room for the line that says what is left out.
const MARK: usize = 80;

#[derive(Default)]
pub struct Output {
    bytes: Vec<u8>,
    dropped: usize,
    /// Only a bot's has these.
    shape_lines: Option<ShapeLines>,
}

impl Output {
    /// One that keeps the shapes apart from the text.
    pub fn of_a_bot() -> Self {
        Self { shape_lines: Some(ShapeLines::default()), ..Self::default() }
    }

    pub fn shapes(&self) -> &[String] {
        self.shape_lines.as_ref().map_or(&[], |lines| &lines.shapes)
    }

    pub fn push(&mut self, more: &[u8]) {
        let Some(mut lines) = self.shape_lines.take() else { return self.push_text(more) };
        lines.push(more, &mut |text| self.push_text(text));
        self.shape_lines = Some(lines);
    }

    /// A last line that is held back, since it may yet be a shape.
    fn unfinished(&self) -> &[u8] {
        self.shape_lines.as_ref().map_or(&[], |lines| &lines.unfinished)
    }

    fn push_text(&mut self, more: &[u8]) {
        self.bytes.extend_from_slice(more);
        let excess = self.bytes.len().saturating_sub(HEAD + TAIL);
        if excess > 0 {
            self.bytes.drain(HEAD..HEAD + excess);
            self.dropped += excess;
        }
    }

    /// Adds `text` on lines of its own.
    pub fn push_line(&mut self, text: &str) {
        if !text.is_empty() {
            let last = self.unfinished().last().or(self.bytes.last());
            if last.is_some_and(|&last| last != b'\n') {
                self.push(b"\n");
            }
            self.push(text.as_bytes());
            self.push(b"\n");
        }
    }

    /// Whether it has no text.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty() && self.unfinished().is_empty()
    }

    /// At most a turn's limit, whatever the bytes.
    pub fn text(&self) -> String {
        if !self.unfinished().is_empty() {
            let mut whole = Self { bytes: self.bytes.clone(), shape_lines: None, ..*self };
            whole.push(self.unfinished());
            return whole.text();
        }
        let mut text = if self.dropped > 0 {
            let (head, tail) = (&self.bytes[..HEAD - MARK], &self.bytes[HEAD..]);
            format!(
                "{}\n[{} bytes left out: a turn's log holds {LOG_PER_TURN}]\n{}",
                decode(head, HEAD - MARK),
                self.dropped + MARK,
                decode(tail, TAIL)
            )
        } else {
            decode(&self.bytes, LOG_PER_TURN.0)
        };
        text.truncate(text.trim_end().len());
        text
    }
}

/// What is not UTF-8 becomes U+FFFD, or `?` where three bytes for one would not fit in `room`.
fn decode(bytes: &[u8], room: usize) -> String {
    let text = String::from_utf8_lossy(bytes);
    if text.len() <= room {
        text.into_owned()
    } else {
        text.replace(char::REPLACEMENT_CHARACTER, "?")
    }
}
