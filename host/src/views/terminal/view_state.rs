//! Everything that one frame shows, whether the game is live or saved.

use std::time::Duration;

use turncoat_plugin_api::Scene;

use super::palette::{self, Colour};
use crate::base::notice::Level;
use crate::base::text;
use crate::contracts::{Controls, Decision, EventKind, HUMAN, SeatTurn, Values};

/// The characters of a note or a message that are kept for showing.
const LONGEST_TEXT: usize = 20_000;

pub const HISTORY: usize = 100;

/// A key as it is labelled, and what it does.
pub type Hint = (String, &'static str);

pub struct ViewState {
    pub controls: Controls,
    pub title: String,
    /// Whether it plays or is paused, and how fast.
    pub mode: String,
    pub budget: Option<Duration>,
    pub scene: Scene,
    pub seats: Vec<SeatView>,
    /// The [`trend`] of each of the last [`HISTORY`] positions, oldest first.
    pub history: Vec<Vec<f64>>,
    /// Oldest first.
    pub messages: Vec<Message>,
    /// A result or a warning, under the board.
    pub banner: Option<Message>,
    /// What a person is asked for.
    pub prompt: Option<Message>,
    pub cursor: Option<(usize, usize)>,
    pub timeline: Option<Timeline>,
    pub menu: Option<Menu>,
    /// The keys for the bottom row, the most needed first.
    pub hints: Vec<Hint>,
    /// The keys that only this kind of view has, for the help page.
    pub help: &'static [(&'static str, &'static str)],
}

#[derive(Default)]
pub struct SeatView {
    pub turn: SeatTurn,
    pub is_human: bool,
    pub fault: Option<EventKind>,
    /// The latest text that the bot noted, with its turn.
    pub note: Option<(u32, String)>,
    pub values: Values,
}

pub struct Message {
    pub text: String,
    pub colour: Option<Colour>,
}

pub struct Timeline {
    pub turn: usize,
    pub turns: usize,
    /// Turns at which something happened. A later mark covers an earlier one.
    pub marks: Vec<(usize, char, Colour)>,
}

pub struct Menu {
    pub title: String,
    pub items: Vec<String>,
    pub chosen: usize,
}

impl ViewState {
    pub fn new(
        controls: Controls,
        budget_ms: Option<u64>,
        help: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self {
            controls,
            title: String::new(),
            mode: String::new(),
            budget: budget_ms.map(Duration::from_millis),
            scene: Scene::default(),
            seats: Vec::new(),
            history: Vec::new(),
            messages: Vec::new(),
            banner: None,
            prompt: None,
            cursor: None,
            timeline: None,
            menu: None,
            hints: Vec::new(),
            help,
        }
    }

    /// Shows a turn's decision. A seat that noted no text keeps what it noted before.
    pub fn show_decision(&mut self, decision: Decision) {
        self.seats.resize_with(decision.seats.len(), SeatView::default);
        for (seat, turn) in self.seats.iter_mut().zip(decision.seats) {
            let note = seat.note.take().filter(|_| seat.turn.bot == turn.bot);
            let is_human = turn.build == HUMAN;
            *seat = SeatView { turn, is_human, note, ..SeatView::default() };
        }
        for event in decision.events {
            let Some(seat) = self.seats.get_mut(event.seat) else { continue };
            if event.kind.is_fault() {
                seat.fault = Some(event.kind);
            }
            if event.kind == EventKind::Log && !event.text.trim().is_empty() {
                seat.note = Some((event.turn, text::clip(event.text.trim_end(), LONGEST_TEXT)));
            }
            if !event.values.is_empty() {
                seat.values = event.values;
            }
        }
    }

    pub fn has_human(&self) -> bool {
        self.seats.iter().any(|seat| seat.is_human)
    }
}

impl SeatView {
    pub fn value(&self, x: usize, y: usize) -> Option<f64> {
        self.values.get(y)?.get(x)?.as_ref()?.as_f64()
    }

    /// The lowest and the highest of its values, if it has any.
    pub fn range(&self) -> Option<(f64, f64)> {
        let values = self.values.iter().flatten().flatten().filter_map(|value| value.as_f64());
        values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}

impl Message {
    pub fn new(text: &str, colour: impl Into<Option<Colour>>) -> Self {
        Self { text: text::clip(text.trim_end(), LONGEST_TEXT), colour: colour.into() }
    }

    pub fn notice(level: Level, text: &str) -> Self {
        let colour = match level {
            Level::Info => None,
            Level::Good => Some(palette::GOOD),
            Level::Warning => Some(palette::WARNING),
            Level::Bad => Some(palette::BAD),
        };
        Self::new(text, colour)
    }
}

/// Each seat's value in the one chart that the terminal has room to draw: the scene's last.
pub fn trend(scene: &Scene) -> Vec<f64> {
    scene.charts.last().map(|(_, values)| values.clone()).unwrap_or_default()
}

pub fn hints<const N: usize>(keys: [(&str, &'static str); N]) -> Vec<Hint> {
    keys.into_iter().map(|(key, meaning)| (key.to_owned(), meaning)).collect()
}
