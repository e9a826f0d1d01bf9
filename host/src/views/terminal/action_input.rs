//! Turns a person's keys into the text of actions.

use std::collections::VecDeque;

use turncoat_plugin_api::Scene;

use super::keys::Key;
use super::palette::{self, Colour};
use super::view_state::{self, Hint, Message};
use crate::base::text;
use crate::contracts::Controls;
use crate::views::squares;

/// The actions that may wait for their turn. A held key must not run far ahead of a slow
/// opponent, but a list of actions may be pasted.
const KEYS_AHEAD: usize = 2;
const LINES_AHEAD: usize = 1000;
const LONGEST_NAME: usize = 4;
/// In bytes.
pub const LONGEST_LINE: usize = 4096;
/// The characters at the end of a typed line that the prompt shows.
const LINE_SHOWN: usize = 120;
/// The characters of the list of legal actions that the prompt shows.
const MENU_SHOWN: usize = 60;

pub struct ActionInput {
    controls: Controls,
    /// The seat that waits for an action.
    pub asked: Option<usize>,
    /// The legal actions, where the game lists them.
    pub choices: Vec<String>,
    /// Why the last action was refused.
    pub refusal: Option<String>,
    pub entered: VecDeque<String>,
    typed: String,
    /// Whether Escape has made the next key a command.
    escaped: bool,
    cursor: (usize, usize),
}

impl ActionInput {
    pub fn new(controls: Controls, scene: &Scene) -> Self {
        let cursor = (scene.width / 2, scene.height / 2);
        Self {
            controls,
            asked: None,
            choices: Vec::new(),
            refusal: None,
            entered: VecDeque::new(),
            typed: String::new(),
            escaped: false,
            cursor,
        }
    }

    /// Tells whether `key` belongs to the game.
    pub fn press(&mut self, key: Key, scene: &Scene) -> bool {
        let keys = match self.controls {
            Controls::Keys(keys) => keys,
            Controls::Cursor => return self.point(key, scene),
            Controls::Line => return self.edit_line(key),
        };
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

    fn edit_line(&mut self, key: Key) -> bool {
        match key {
            _ if std::mem::take(&mut self.escaped) => return false,
            Key::Char('?') if self.typed.is_empty() => return false,
            Key::Escape if self.typed.is_empty() => self.escaped = true,
            Key::Escape => self.typed.clear(),
            Key::Char(character) => {
                self.typed.extend((self.typed.len() < LONGEST_LINE).then_some(character))
            }
            Key::Backspace => drop(self.typed.pop()),
            Key::Enter if !self.typed.is_empty() => {
                let typed = std::mem::take(&mut self.typed);
                self.enter(typed, LINES_AHEAD);
            }
            Key::Up => self.choose(self.choices.len().saturating_sub(1)),
            Key::Down => self.choose(1),
            Key::Tab => return false,
            _ => {}
        }
        true
    }

    /// Types the legal action that comes `step` places after the typed one.
    fn choose(&mut self, step: usize) {
        let typed = self.choices.iter().position(|choice| *choice == self.typed);
        let next = typed.map_or(0, |at| (at + step) % self.choices.len());
        if let Some(choice) = self.choices.get(next).filter(|_| self.asked.is_some()) {
            self.typed = choice.clone();
        }
    }

    fn point(&mut self, key: Key, scene: &Scene) -> bool {
        let (x, line) = (self.cursor.0, squares::flip(scene, self.cursor.1));
        match key {
            Key::Left => self.step(x.saturating_sub(1), line, scene),
            Key::Right => self.step(x + 1, line, scene),
            Key::Up => self.step(x, line.saturating_sub(1), scene),
            Key::Down => self.step(x, line + 1, scene),
            Key::Enter | Key::Char(' ') => {
                let typed = std::mem::take(&mut self.typed);
                self.enter(
                    if typed.is_empty() { squares::name(scene, self.cursor) } else { typed },
                    LINES_AHEAD,
                );
            }
            Key::Backspace => drop(self.typed.pop()),
            Key::Escape => self.typed.clear(),
            Key::Char(letter) if is_column(letter, scene) => self.typed = letter.into(),
            Key::Char(digit @ '0'..='9') => {
                self.typed.extend((self.typed.len() < LONGEST_NAME).then_some(digit))
            }
            _ => return false,
        }
        self.cursor = squares::find(scene, &self.typed).unwrap_or(self.cursor);
        true
    }

    fn step(&mut self, x: usize, line: usize, scene: &Scene) {
        self.typed.clear();
        if x < scene.width && line < scene.height {
            self.cursor = (x, squares::flip(scene, line));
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

    pub fn prompt(&self, scene: &Scene) -> Message {
        let question = match (self.controls, self.asked) {
            (Controls::Keys(_), Some(seat)) => format!(" your turn, seat {seat}"),
            (Controls::Keys(_), None) => " …".into(),
            (Controls::Line, _) if self.escaped => " press a command's key".into(),
            (Controls::Line, Some(seat)) => {
                format!(" your turn, seat {seat}{}: {}_", menu(&self.choices), self.line_end())
            }
            (Controls::Line, None) => format!(" … {}_", self.line_end()),
            (Controls::Cursor, _) if self.typed.is_empty() => {
                format!(" your square: {}", squares::name(scene, self.cursor))
            }
            (Controls::Cursor, _) => format!(" your square: {}_", self.typed),
        };
        match &self.refusal {
            Some(refusal) => Message::new(&format!("{question}   {refusal}"), palette::WARNING),
            None => Message::new(&question, self.asked.map(Colour::seat)),
        }
    }

    fn line_end(&self) -> &str {
        &self.typed[self.typed.char_indices().nth_back(LINE_SHOWN).map_or(0, |(at, _)| at)..]
    }

    pub fn hints(&self) -> Vec<Hint> {
        let hint = |&(text, other, label): &(&str, char, &'static str)| {
            let other = if other == ' ' { "space".into() } else { other.to_string() };
            (format!("{other}/{}", text.to_lowercase()), label)
        };
        match self.controls {
            Controls::Keys(keys) => keys.iter().map(hint).collect(),
            Controls::Cursor => {
                view_state::hints([("←↑↓→", "or type a square"), ("enter", "play it")])
            }
            Controls::Line if self.choices.is_empty() => {
                view_state::hints([("enter", "play the typed action")])
            }
            Controls::Line => {
                view_state::hints([("↑↓", "or type an action"), ("enter", "play it")])
            }
        }
    }

    /// The keys for the command `letter`, which the game may have taken for itself.
    pub fn command_key(&self, letter: char, scene: &Scene) -> String {
        match self.controls {
            Controls::Cursor if is_column(letter, scene) => letter.to_ascii_uppercase().into(),
            Controls::Line => format!("esc {letter}"),
            _ => letter.into(),
        }
    }
}

/// The legal actions for a prompt, in brackets after a space; nothing if none are listed.
pub fn menu(choices: &[String]) -> String {
    match choices {
        [] => String::new(),
        _ => format!(" ({})", text::clip(&text::one_line(&choices.join(", ")), MENU_SHOWN)),
    }
}

fn is_column(letter: char, scene: &Scene) -> bool {
    letter.is_ascii_lowercase()
        && (0..scene.width).any(|x| squares::column(scene, x).starts_with(letter))
}
