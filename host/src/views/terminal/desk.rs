//! Turns a person's keys into the text of actions.

use std::collections::VecDeque;

use super::board;
use super::keys::Key;
use super::palette::{self, Ink};
use super::scene::{self, Hint, Message};
use crate::contracts::{Controls, Picture};

/// The actions that may wait for their turn. A held key must not run far ahead of a slow
/// opponent, but a list of squares may be pasted.
const KEYS_AHEAD: usize = 2;
const SQUARES_AHEAD: usize = 1000;
const LONGEST_NAME: usize = 4;

pub struct Desk {
    controls: &'static Controls,
    /// The seat that waits for an action.
    pub asked: Option<usize>,
    /// Why the last action was refused.
    pub refusal: Option<String>,
    pub entered: VecDeque<String>,
    typed: String,
    cursor: (usize, usize),
}

impl Desk {
    pub fn new(controls: &'static Controls, picture: &Picture) -> Self {
        let cursor = (picture.width / 2, picture.height / 2);
        Self {
            controls,
            asked: None,
            refusal: None,
            entered: VecDeque::new(),
            typed: String::new(),
            cursor,
        }
    }

    /// Tells whether `key` belongs to the game.
    pub fn press(&mut self, key: Key, picture: &Picture) -> bool {
        let Controls::Keys(keys) = self.controls else { return self.point(key, picture) };
        let is_pressed = |text: &str, other: char| {
            key.symbol().is_some_and(|symbol| {
                symbol == other || text.eq_ignore_ascii_case(&symbol.to_string())
            })
        };
        let Some((text, ..)) = keys.iter().find(|(text, other, _)| is_pressed(text, *other)) else {
            return false;
        };
        self.enter((*text).to_owned(), KEYS_AHEAD);
        true
    }

    fn point(&mut self, key: Key, picture: &Picture) -> bool {
        let (x, line) = (self.cursor.0, picture.flip(self.cursor.1));
        match key {
            Key::Left => self.step(x.saturating_sub(1), line, picture),
            Key::Right => self.step(x + 1, line, picture),
            Key::Up => self.step(x, line.saturating_sub(1), picture),
            Key::Down => self.step(x, line + 1, picture),
            Key::Enter | Key::Char(' ') => {
                let typed = std::mem::take(&mut self.typed);
                self.enter(
                    if typed.is_empty() { board::name(picture, self.cursor) } else { typed },
                    SQUARES_AHEAD,
                );
            }
            Key::Backspace => drop(self.typed.pop()),
            Key::Escape => self.typed.clear(),
            Key::Char(letter) if is_column(letter, picture) => self.typed = letter.into(),
            Key::Char(digit @ '0'..='9') => {
                self.typed.extend((self.typed.len() < LONGEST_NAME).then_some(digit))
            }
            _ => return false,
        }
        self.cursor = board::find(picture, &self.typed).unwrap_or(self.cursor);
        true
    }

    fn step(&mut self, x: usize, line: usize, picture: &Picture) {
        self.typed.clear();
        if x < picture.width && line < picture.height {
            self.cursor = (x, picture.flip(line));
        }
    }

    fn enter(&mut self, text: String, most: usize) {
        self.refusal = None;
        self.entered.extend((self.entered.len() < most).then_some(text));
    }

    /// The square under the cursor, in a game that has one.
    pub fn cursor(&self) -> Option<(usize, usize)> {
        matches!(self.controls, Controls::Cursor).then_some(self.cursor)
    }

    pub fn prompt(&self, picture: &Picture) -> Message {
        let question = match (self.controls, self.asked) {
            (Controls::Keys(_), Some(seat)) => format!(" your turn, seat {seat}"),
            (Controls::Keys(_), None) => " …".into(),
            (Controls::Cursor, _) if self.typed.is_empty() => {
                format!(" your square: {}", board::name(picture, self.cursor))
            }
            (Controls::Cursor, _) => format!(" your square: {}_", self.typed),
        };
        match &self.refusal {
            Some(refusal) => Message::new(&format!("{question}   {refusal}"), palette::WARNING),
            None => Message::new(&question, self.asked.map(Ink::seat)),
        }
    }

    pub fn hints(&self) -> Vec<Hint> {
        let hint = |&(text, other, label): &(&str, char, &'static str)| {
            let other = if other == ' ' { "space".into() } else { other.to_string() };
            (format!("{other}/{}", text.to_lowercase()), label)
        };
        match self.controls {
            Controls::Keys(keys) => keys.iter().map(hint).collect(),
            Controls::Cursor => scene::hints([("←↑↓→", "or type a square"), ("enter", "play it")]),
        }
    }

    /// The key for the command `letter`: its capital, if the letter starts a square's name.
    pub fn command_key(&self, letter: char, picture: &Picture) -> String {
        let is_taken = matches!(self.controls, Controls::Cursor) && is_column(letter, picture);
        if is_taken { letter.to_ascii_uppercase() } else { letter }.into()
    }
}

fn is_column(letter: char, picture: &Picture) -> bool {
    letter.is_ascii_lowercase()
        && (0..picture.width).any(|x| picture.axes.column(x).starts_with(letter))
}
