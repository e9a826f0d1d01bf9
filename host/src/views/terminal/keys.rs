//! The bytes that a terminal sends, as keys.
//!
//! Crossterm's reader is not used: it blocks on half an escape sequence, and spins for ever once
//! the terminal has hung up.

use crate::base::interrupt::POLL_INTERVAL;
use crate::platform::console;

const ESCAPE: u8 = 0x1b;
/// No key's sequence is longer.
const LONGEST: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Key {
    Char(char),
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Enter,
    Tab,
    Backspace,
    Escape,
    Interrupt,
    Redraw,
}

impl Key {
    /// The character that stands for the key in a game's controls.
    pub fn symbol(self) -> Option<char> {
        match self {
            Self::Char(character) => Some(character),
            Self::Up => Some('↑'),
            Self::Down => Some('↓'),
            Self::Left => Some('←'),
            Self::Right => Some('→'),
            _ => None,
        }
    }

    /// The key as a command. A capital is the same command, for when a game takes the letter.
    pub fn command(self) -> Self {
        if let Self::Char(letter) = self { Self::Char(letter.to_ascii_lowercase()) } else { self }
    }
}

#[derive(Default)]
pub struct Keyboard {
    /// An escape sequence that has begun.
    sequence: Vec<u8>,
    /// A character of several bytes that has begun.
    character: Vec<u8>,
}

impl Keyboard {
    /// The keys of the next moment, or `None` once the terminal is gone.
    pub fn read(&mut self) -> Option<Vec<Key>> {
        console::read(POLL_INTERVAL).map(|bytes| self.decode(&bytes))
    }

    fn decode(&mut self, bytes: &[u8]) -> Vec<Key> {
        // Only silence tells the Escape key from the start of a sequence.
        if bytes.is_empty() && self.sequence == [ESCAPE] {
            self.sequence.clear();
            return vec![Key::Escape];
        }
        bytes.iter().filter_map(|&byte| self.take(byte)).collect()
    }

    fn take(&mut self, byte: u8) -> Option<Key> {
        if !byte.is_ascii() {
            return self.take_utf8(byte);
        }
        match (self.sequence.len(), byte) {
            (0 | 2.., ESCAPE) => self.sequence = vec![ESCAPE],
            (1, ESCAPE) => return Some(Key::Escape),
            (1, b'[' | b'O') | (2..LONGEST, b' '..=b'?') => self.sequence.push(byte),
            (2.., b'@'..=b'~') => return special(&std::mem::take(&mut self.sequence)[2..], byte),
            _ => {
                self.sequence.clear();
                return ordinary(byte);
            }
        }
        None
    }

    fn take_utf8(&mut self, byte: u8) -> Option<Key> {
        let begins_a_character = byte >= 0xc0;
        if begins_a_character || self.character.len() >= char::MAX.len_utf8() {
            self.character.clear();
        }
        self.sequence.clear();
        self.character.push(byte);
        let character = str::from_utf8(&self.character).ok()?.chars().next()?;
        (!character.is_control()).then_some(Key::Char(character))
    }
}

fn ordinary(byte: u8) -> Option<Key> {
    match byte {
        // Ctrl-C and Ctrl-\, which raw mode keeps from becoming signals.
        0x03 | 0x1c => Some(Key::Interrupt),
        0x0c => Some(Key::Redraw),
        0x08 | 0x7f => Some(Key::Backspace),
        b'\t' => Some(Key::Tab),
        b'\r' | b'\n' => Some(Key::Enter),
        b' '..=b'~' => Some(Key::Char(byte.into())),
        _ => None,
    }
}

fn special(parameters: &[u8], last: u8) -> Option<Key> {
    match (parameters, last) {
        (_, b'A') => Some(Key::Up),
        (_, b'B') => Some(Key::Down),
        (_, b'C') => Some(Key::Right),
        (_, b'D') => Some(Key::Left),
        (_, b'H') | (b"1" | b"7", b'~') => Some(Key::Home),
        (_, b'F') | (b"4" | b"8", b'~') => Some(Key::End),
        (b"5", b'~') => Some(Key::PageUp),
        (b"6", b'~') => Some(Key::PageDown),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(reads: &[&str]) -> Vec<Key> {
        let mut keyboard = Keyboard::default();
        reads.iter().flat_map(|bytes| keyboard.decode(bytes.as_bytes())).collect()
    }

    #[test]
    fn a_sequence_may_arrive_in_pieces() {
        assert_eq!(
            keys(&["\x1b", "[", "", "A\x1bOD\x1b[6", "~"]),
            [Key::Up, Key::Left, Key::PageDown]
        );
    }

    #[test]
    fn escape_is_a_key_when_nothing_follows() {
        assert_eq!(keys(&["\x1b", "", "[é"]), [Key::Escape, Key::Char('['), Key::Char('é')]);
    }

    #[test]
    fn an_unknown_or_broken_sequence_hides_no_interrupt() {
        assert_eq!(keys(&["\x1b[15;2~\x1b[1\x03"]), [Key::Interrupt]);
    }
}
