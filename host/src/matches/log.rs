//! Turns a seat's notes into `log` events, within the limits for a game.

use serde_json::Number;
use turncoat_plugin_api::wire::MAX_VALUE_NAMES;

use crate::base::limits::{LOG_PER_GAME, SHAPES_PER_GAME, VALUES_PER_GAME};
use crate::base::text;
use crate::contracts::{Event, EventKind, Notes, ValueGrid, Values};

/// What an event, a value and a run of changed values take in a record, roughly.
const EVENT_BYTES: usize = 48;
const VALUE_BYTES: usize = 4;
const RUN_BYTES: usize = 10;
/// So much of a seat's values is written whole, which is the form that every reader knows.
const WHOLE_VALUES_BYTES: usize = 1024 * 1024;
const LONGEST_NAME: usize = 40;
/// A drawing that shows nothing.
const NO_MORE_SHAPES: &str = "circle 0 0 0";

/// Text, values and shapes each have their own room, so that none can crowd out another.
#[derive(Default)]
pub struct Log {
    text_bytes: usize,
    value_bytes: usize,
    shape_bytes: usize,
    values: ValueGrid,
    value_names: Vec<(Number, String)>,
}

impl Log {
    /// The event for `notes`, if there are any.
    pub fn event(notes: &Notes, turn: u32, seat: usize) -> Option<Event> {
        let has_values = !notes.values.is_empty() || !notes.value_names.is_empty();
        if notes.output.is_empty() && notes.output.shapes().is_empty() && !has_values {
            return None;
        }
        let name = |(value, name): &(f32, String)| {
            Some((shorten((*value).into())?, text::clip(name, LONGEST_NAME)))
        };
        Some(Event {
            values: grid(&notes.values),
            shapes: notes.output.shapes().to_vec(),
            value_names: notes.value_names.iter().take(MAX_VALUE_NAMES).filter_map(name).collect(),
            ..Event::new(turn, seat, EventKind::Log, notes.output.text())
        })
    }

    /// As much of `event` as there is room for, in a game of `seats`. The first loss is marked.
    pub fn admit(&mut self, mut event: Event, seats: usize) -> Option<Event> {
        self.admit_text(&mut event.text);
        self.admit_values(&mut event, VALUES_PER_GAME.0 / seats);
        self.admit_shapes(&mut event, SHAPES_PER_GAME.0 / seats);
        let has_values = !event.values.is_empty() || event.value_changes.is_some();
        let has_words = !event.text.is_empty() || !event.value_names.is_empty();
        (has_values || has_words || !event.shapes.is_empty()).then_some(event)
    }

    fn admit_shapes(&mut self, event: &mut Event, room: usize) {
        let had_room = self.shape_bytes <= room;
        self.shape_bytes += event.shapes.iter().map(|shape| shape.len() + 3).sum::<usize>();
        if self.shape_bytes > room {
            // A drawing stays until the next, and the last must not pass for today's.
            event.shapes = Vec::from_iter(had_room.then(|| NO_MORE_SHAPES.to_owned()));
            if had_room {
                add_mark(event, &format!("no more is drawn: a game holds {SHAPES_PER_GAME}"));
            }
        }
    }

    fn admit_text(&mut self, text: &mut String) {
        if self.text_bytes > LOG_PER_GAME.0 {
            text.clear();
        } else if !text.is_empty() {
            self.text_bytes += EVENT_BYTES + text.len();
            if self.text_bytes > LOG_PER_GAME.0 {
                *text = format!("[nothing more is kept: a seat's log holds {LOG_PER_GAME} a game]");
            }
        }
    }

    fn admit_values(&mut self, event: &mut Event, room: usize) {
        let (values, names) =
            (std::mem::take(&mut event.values), std::mem::take(&mut event.value_names));
        if self.value_bytes > room {
            return;
        }
        if !names.is_empty() && names != self.value_names {
            self.value_bytes += names.iter().map(|it| EVENT_BYTES + it.1.len()).sum::<usize>();
            (self.value_names, event.value_names) = (names.clone(), names);
        }
        if !values.is_empty() {
            let whole = values.iter().map(Vec::len).sum::<usize>() * VALUE_BYTES;
            let changes = self.values.replace(&values);
            if self.value_bytes + whole <= WHOLE_VALUES_BYTES.min(room) {
                self.value_bytes += EVENT_BYTES + whole;
                event.values = values;
            } else {
                self.value_bytes += EVENT_BYTES + changes.len() * RUN_BYTES;
                event.value_changes = Some(changes);
                event.wide_values = self.values.is_wide;
            }
        }
        if self.value_bytes > room {
            (event.values, event.value_changes) = Default::default();
            add_mark(event, &format!("no more values are kept: a game holds {VALUES_PER_GAME}"));
        }
    }
}

fn add_mark(event: &mut Event, mark: &str) {
    let gap = if event.text.is_empty() || event.text.ends_with('\n') { "" } else { "\n" };
    event.text += &format!("{gap}[{mark}]");
}

fn grid(values: &[(u8, u8, f32)]) -> Values {
    let side = ValueGrid::WIDE_SIDE;
    let mut rows = Values::new();
    for (x, y, value) in values.iter().map(|&(x, y, value)| (usize::from(x), usize::from(y), value))
    {
        if x < side && y < side {
            rows.resize(rows.len().max(y + 1), Vec::new());
            let row = &mut rows[y];
            row.resize(row.len().max(x + 1), None);
            row[x] = shorten(value.into());
        }
    }
    rows
}

/// To four figures, which is more than a heat map shows.
fn shorten(value: f64) -> Option<Number> {
    if value.abs() < 1e15 && (value.fract() == 0.0 || value.abs() >= 1000.0) {
        return Some((value.round() as i64).into());
    }
    let scale = 10f64.powi(3 - value.abs().log10().floor().clamp(-50.0, 50.0) as i32);
    Number::from_f64((value * scale).round() / scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is kept of `turns` turns, each with a line of text and a value for every square.
    fn kept(turns: u32, seats: usize, value: impl Fn(u32, u8, u8) -> f32) -> Vec<Event> {
        let mut log = Log::default();
        let event = |turn| {
            let mut notes = Notes::default();
            notes.output.push_line("a note");
            notes.values.extend(
                (0..64)
                    .flat_map(|y| (0..64).map(move |x| (x, y)))
                    .map(|(x, y)| (x, y, value(turn, x, y))),
            );
            log.admit(Log::event(&notes, turn, 0).unwrap(), seats).unwrap()
        };
        (0..turns).map(event).collect()
    }

    #[test]
    fn values_go_over_to_changes_and_none_is_lost() {
        let events = kept(100, 2, |turn, x, y| f32::from(u32::from(x) + 64 * u32::from(y) < turn));
        assert_eq!(events.iter().position(|event| event.values.is_empty()), Some(63));
        assert_eq!(events[99].value_changes, Some(vec![(98, 1, Some(1.into()))]));
    }

    #[test]
    fn text_outlasts_values() {
        let events = kept(30, 64, |turn, x, _| (turn + u32::from(x)) as f32);
        assert_eq!(events.iter().filter(|it| it.text.contains("no more values")).count(), 1);
        assert!(events.iter().all(|event| event.text.starts_with("a note")));
        assert!(events[29].values.is_empty() && events[29].value_changes.is_none());
    }
}
