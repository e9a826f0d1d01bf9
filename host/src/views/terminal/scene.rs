//! Everything that one frame shows, whether the game is live or saved.

use std::time::Duration;

use super::palette::{self, Ink};
use crate::base::text;
use crate::contracts::{Decision, EventKind, Picture, Profile, SeatTurn, Values};

/// The characters of a note or a message that are kept for showing.
const LONGEST_TEXT: usize = 20_000;

pub const HISTORY: usize = 100;

/// A key as it is labelled, and what it does.
pub type Hint = (String, &'static str);

pub struct Scene {
    pub profile: &'static Profile,
    pub title: String,
    /// Whether it plays or is paused, and how fast.
    pub mode: String,
    pub budget: Option<Duration>,
    pub picture: Picture,
    pub seats: Vec<SeatView>,
    /// The trends of the last [`HISTORY`] positions, oldest first.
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
    pub ink: Option<Ink>,
}

pub struct Timeline {
    pub turn: usize,
    pub turns: usize,
    /// Turns at which something happened. A later mark covers an earlier one.
    pub marks: Vec<(usize, char, Ink)>,
}

pub struct Menu {
    pub title: String,
    pub items: Vec<String>,
    pub chosen: usize,
}

impl Scene {
    pub fn new(
        profile: &'static Profile,
        budget_ms: Option<u64>,
        help: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self {
            profile,
            title: String::new(),
            mode: String::new(),
            budget: budget_ms.map(Duration::from_millis),
            picture: Picture::default(),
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
    pub fn decide(&mut self, decision: Decision) {
        self.seats.resize_with(decision.seats.len(), SeatView::default);
        for (seat, turn) in self.seats.iter_mut().zip(decision.seats) {
            let note = seat.note.take().filter(|_| seat.turn.bot == turn.bot);
            let is_human = turn.build == super::HUMAN;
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
    pub fn new(text: &str, ink: impl Into<Option<Ink>>) -> Self {
        Self { text: text::clip(text.trim_end(), LONGEST_TEXT), ink: ink.into() }
    }

    /// Coloured by what its first line says.
    pub fn notice(text: &str) -> Self {
        let headline = text.lines().next().unwrap_or_default();
        let tells_of = |kind: EventKind| headline.contains(&format!("): {}: ", kind.name()));
        let ink = if headline.starts_with("error") || EventKind::FAULTS.into_iter().any(tells_of) {
            Some(palette::BAD)
        } else if headline.starts_with("warning") {
            Some(palette::WARNING)
        } else {
            tells_of(EventKind::Reload).then_some(palette::GOOD)
        };
        Self::new(text, ink)
    }
}

pub fn hints<const N: usize>(keys: [(&str, &'static str); N]) -> Vec<Hint> {
    keys.into_iter().map(|(key, meaning)| (key.to_owned(), meaning)).collect()
}
