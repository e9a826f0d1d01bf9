//! Turns a seat's notes into `log` events, within the limit for a game.

use serde_json::Number;
use turncoat_plugin_api::wire::MAX_NOTE_VALUES;

use crate::base::limits::LOG_PER_GAME;
use crate::contracts::{Event, EventKind, Notes, Values};

/// What an event and a value take in a record, roughly.
const EVENT_BYTES: usize = 48;
const VALUE_BYTES: usize = 4;

#[derive(Default)]
pub struct Log {
    bytes: usize,
}

impl Log {
    /// The event for `notes`, if there are any.
    pub fn event(notes: &Notes, turn: u32, seat: usize) -> Option<Event> {
        if notes.output.is_empty() && notes.values.is_empty() {
            return None;
        }
        Some(Event {
            values: grid(&notes.values),
            ..Event::new(turn, seat, EventKind::Log, notes.output.text())
        })
    }

    /// `event` while there is room for it; then, once, an event that says so.
    pub fn admit(&mut self, event: Event) -> Option<Event> {
        let was_full = self.bytes > LOG_PER_GAME.0;
        self.bytes += EVENT_BYTES
            + event.text.len()
            + event.values.iter().map(Vec::len).sum::<usize>() * VALUE_BYTES;
        if self.bytes <= LOG_PER_GAME.0 {
            return Some(event);
        }
        let text = format!("[nothing more is kept: a seat's log holds {LOG_PER_GAME} a game]");
        (!was_full).then(|| Event::new(event.turn, event.seat, EventKind::Log, text))
    }
}

fn grid(values: &[(u8, u8, f32)]) -> Values {
    let side = MAX_NOTE_VALUES.isqrt();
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
