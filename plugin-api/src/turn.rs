//! A strategy's clock and notebook for one turn.

use std::fmt::{self, Write};
use std::time::{Duration, Instant};

use crate::wire::{MAX_METRICS, MAX_NOTE_BYTES, MAX_NOTE_VALUES, MAX_SHAPE_BYTES, MAX_VALUE_NAMES};

/// The time left in this turn, and the notes that replays show beside it.
///
/// ```
/// use std::time::Duration;
/// use turncoat_plugin_api::Turn;
/// use turncoat_plugin_api::khiva::Square;
///
/// let mut turn = Turn::new(Duration::from_millis(20));
/// let mut depth = 0;
/// while depth < 5 && !turn.is_over() {
///     depth += 1;
/// }
/// turn.note(format_args!("searched to depth {depth}"));
/// turn.value(Square::new(3, 4), 0.5);
/// turn.metric("depth", depth as f64);
/// assert!(turn.notes().starts_with("searched"));
/// ```
#[derive(Debug)]
pub struct Turn {
    deadline: Option<Instant>,
    pub(crate) text: String,
    pub(crate) values: Vec<(u8, u8, f32)>,
    pub(crate) metrics: Vec<(String, f64)>,
    pub(crate) value_names: Vec<(f32, String)>,
    pub(crate) shapes: String,
}

impl Turn {
    /// A turn that ends `time` from now, for a unit test.
    pub fn new(time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..Self::unlimited() }
    }

    /// A turn with no time limit, for a unit test.
    pub fn unlimited() -> Self {
        let (text, values, metrics, value_names, shapes) = Default::default();
        Self { deadline: None, text, values, metrics, value_names, shapes }
    }

    /// When to answer by, or `None` with no time limit. It is a little before the host's own
    /// deadline, so a strategy that stops at it is in time.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// The time until the [`deadline`](Self::deadline); `Duration::MAX` with no time limit.
    pub fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    /// Whether the [`deadline`](Self::deadline) has passed.
    pub fn is_over(&self) -> bool {
        self.time_left().is_zero()
    }

    /// Adds a line to this turn's notes.
    pub fn note(&mut self, text: impl fmt::Display) {
        if self.text.len() > MAX_NOTE_BYTES {
            return;
        }
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        let _ = write!(self.text, "{text}");
        // One byte over the limit tells the host that something was cut.
        self.text.truncate(self.text.ceil_char_boundary(MAX_NOTE_BYTES + 1));
    }

    /// Gives a square a value, which replays draw as a heat map. The last one given counts.
    pub fn value(&mut self, square: impl Into<(u8, u8)>, value: f64) {
        let (x, y) = square.into();
        if self.values.len() >= 2 * MAX_NOTE_VALUES {
            self.values.reverse();
            self.values.sort_by_key(|&(x, y, _)| (y, x));
            self.values.dedup_by_key(|&mut (x, y, _)| (y, x));
            self.values.truncate(MAX_NOTE_VALUES);
        }
        self.values.push((x, y, value as f32));
    }

    /// Says what a [`value`](Self::value) stands for, in the key of a replay page's heat map. A turn
    /// may name 8 values, and its names hold until a later turn gives others.
    pub fn name_value(&mut self, value: f64, name: &str) {
        self.value_names.retain(|&(known, _)| known != value as f32);
        if self.value_names.len() < MAX_VALUE_NAMES {
            self.value_names.push((value as f32, name.into()));
        }
    }

    /// Gives a figure of this turn, such as the depth searched. A replay page plots it over the
    /// game, and standings show its mean. The last one given counts, and a game keeps 16 names.
    pub fn metric(&mut self, name: &str, number: f64) {
        match self.metrics.iter().position(|(known, _)| known == name) {
            Some(place) => self.metrics[place].1 = number,
            // One name over the limit tells the host that some were left out.
            None if self.metrics.len() <= MAX_METRICS => self.metrics.push((name.into(), number)),
            None => {}
        }
    }

    /// Draws a shape on this turn's replay page, such as `circle 3 4 0.5 seat=1 layer=plan`. The
    /// manual's page on drawing has them all. One that is malformed stays in the log.
    pub fn draw(&mut self, shape: impl fmt::Display) {
        // Well over the limit, so that the host can tell that some were left out.
        if self.shapes.len() <= 2 * MAX_SHAPE_BYTES {
            let _ = writeln!(self.shapes, "draw {shape}");
        }
    }

    /// The lines noted so far.
    pub fn notes(&self) -> &str {
        &self.text
    }

    /// The value last given to a square.
    pub fn value_at(&self, square: impl Into<(u8, u8)>) -> Option<f64> {
        let wanted = square.into();
        self.values.iter().rfind(|&&(x, y, _)| (x, y) == wanted).map(|&(_, _, value)| value.into())
    }
}
