//! What a process printed, in bounded memory.

use crate::base::limits::LOG_PER_TURN;

/// The end is kept as well as the start, because a crash explains itself last.
const TAIL: usize = LOG_PER_TURN.0 / 4;
const HEAD: usize = LOG_PER_TURN.0 - TAIL;

#[derive(Default)]
pub struct Output {
    bytes: Vec<u8>,
    dropped: usize,
}

impl Output {
    pub fn push(&mut self, more: &[u8]) {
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
            if self.bytes.last().is_some_and(|&last| last != b'\n') {
                self.push(b"\n");
            }
            self.push(text.as_bytes());
            self.push(b"\n");
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn text(&self) -> String {
        let (head, tail) =
            self.bytes.split_at(if self.dropped > 0 { HEAD } else { self.bytes.len() });
        let mut text = String::from_utf8_lossy(head).into_owned();
        if self.dropped > 0 {
            let (dropped, tail) = (self.dropped, String::from_utf8_lossy(tail));
            text +=
                &format!("\n[{dropped} bytes left out: a turn's log holds {LOG_PER_TURN}]\n{tail}");
        }
        text.truncate(text.trim_end().len());
        text
    }
}
