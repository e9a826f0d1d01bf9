//! What a process printed, in bounded memory.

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

    /// At most a turn's limit, whatever the bytes.
    pub fn text(&self) -> String {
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
