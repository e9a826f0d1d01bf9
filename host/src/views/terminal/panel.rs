//! What stands beside the board: the seats, their notes, and the events.

use std::time::Duration;

use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use super::look::Look;
use super::palette::{self, Ink, Palette};
use super::pen::{self, Pen};
use super::scene::{Message, Scene, SeatView};
use crate::base::text;
use crate::contracts::{Controls, TokenKind};

const GAUGE: usize = 10;
const BARS: [char; 7] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇'];
/// The rows that notes and events keep before a seat gets more than one.
const TEXT_ROWS: usize = 6;

pub fn draw(pen: &mut Pen, scene: &Scene, look: &Look) {
    let palette = look.palette;
    let rows_each = pen.rows().saturating_sub(TEXT_ROWS) / scene.seats.len().max(1);
    for (number, seat) in scene.seats.iter().enumerate() {
        name(pen, scene, number, look, rows_each >= 3);
        if rows_each >= 2 {
            pen.ends(action(scene, number, palette), clock(scene, seat, palette, pen.width()));
        }
        if rows_each >= 3 {
            pen.ends(measures(scene, number, palette), "");
        }
        if rows_each >= 6 {
            pen.line(vec![
                Span::raw("     "),
                Span::styled(
                    trend(scene, number, pen.width().saturating_sub(6)),
                    palette.text(Ink::seat(number)),
                ),
            ]);
        }
        pen.skip(usize::from(rows_each >= 5));
    }
    legend(pen, scene, look);

    let wanted = events(&scene.messages, pen.width(), pen.rows(), palette).len();
    let room = pen.rows().saturating_sub(if wanted == 0 {
        0
    } else {
        (wanted + 1).min(pen.rows() * 2 / 3)
    });
    notes(pen, scene, look, room);
    if wanted > 0 && pen.rows() > 1 {
        pen.heading("events (e)", palette.text(palette::FAINT));
    }
    for row in events(&scene.messages, pen.width(), pen.rows(), palette) {
        pen.line(row);
    }
}

/// Without a row of its own for the measures, the score takes the build's place.
fn name(pen: &mut Pen, scene: &Scene, number: usize, look: &Look, is_roomy: bool) {
    let (seat, palette, ink) = (&scene.seats[number], look.palette, Ink::seat(number));
    let chosen = if number == look.seat && scene.seats.len() > 1 { "›" } else { " " };
    let bot = text::clip(&seat.turn.bot, pen.width().saturating_sub(24).max(8));
    let mut left = vec![
        Span::raw(chosen),
        Span::styled(format!(" {number} "), palette.badge(ink)),
        Span::styled(format!(" {bot} "), palette.text(ink).add_modifier(Modifier::BOLD)),
    ];
    let build = if seat.is_human { "" } else { &seat.turn.build };
    let build = Span::styled(build, palette.text(palette::FAINT));
    if is_roomy {
        pen.ends(left, build);
    } else {
        left.push(build);
        pen.ends(left, measure(&scene.picture.scores, number));
    }
}

fn measure(measures: &[f64], seat: usize) -> String {
    measures.get(seat).map(|&value| text::number(value, 2)).unwrap_or_default()
}

fn measures(scene: &Scene, number: usize, palette: Palette) -> Vec<Span<'static>> {
    let values = [&scene.picture.scores, &scene.picture.trends];
    let pairs = scene.profile.measures.into_iter().zip(values).flat_map(|(name, values)| {
        [
            Span::styled(name, palette.text(palette::FAINT)),
            format!(" {}  ", measure(values, number)).into(),
        ]
    });
    [Span::raw("     ")].into_iter().chain(pairs).collect()
}

/// The seat's trend over the last `turns`, on a scale that all seats share.
fn trend(scene: &Scene, number: usize, turns: usize) -> String {
    let recent = &scene.history[scene.history.len().saturating_sub(turns)..];
    let values = || recent.iter().flatten().copied();
    let lowest = values().fold(f64::INFINITY, f64::min);
    let span = values().map(|value| value - lowest).fold(1.0, f64::max);
    let bar =
        |value: &f64| BARS[((value - lowest) / span * (BARS.len() - 1) as f64).round() as usize];
    recent.iter().filter_map(|trends| trends.get(number)).map(bar).collect()
}

fn action(scene: &Scene, number: usize, palette: Palette) -> Vec<Span<'static>> {
    let seat = &scene.seats[number];
    let was_cancelled = scene.picture.tokens.iter().any(|token| match token.kind {
        TokenKind::Player { seat, cancelled, .. } => cancelled && usize::from(seat) == number,
        _ => false,
    });
    let what = match (seat.fault, &seat.turn.action) {
        _ if seat.turn.out => Span::styled("out", palette.text(palette::BAD)),
        (Some(fault), _) => Span::styled(fault.name(), palette.text(palette::BAD)),
        (None, Some(action)) => Span::raw(label(&scene.profile.controls, action)),
        (None, None) => Span::raw("-"),
    };
    // A replay shows the action to come, and the picture's mark is of the one before.
    let remark = if was_cancelled && scene.timeline.is_none() { " cancelled" } else { "" };
    vec![Span::raw("     "), what, Span::styled(remark, palette.text(palette::WARNING))]
}

/// The think time, against the budget if there is one.
fn clock(scene: &Scene, seat: &SeatView, palette: Palette, width: usize) -> Vec<Span<'static>> {
    let Some(micros) = seat.turn.think_us.filter(|_| !seat.is_human && !seat.turn.out) else {
        return Vec::new();
    };
    let time = Duration::from_micros(micros.into());
    let Some(budget) = scene.budget.filter(|budget| !budget.is_zero()) else {
        return vec![text::duration(time).into()];
    };
    let share = time.div_duration_f64(budget);
    let ink = match share {
        ..0.8 => palette::GOOD,
        ..1.0 => palette::WARNING,
        _ => palette::BAD,
    };
    let length = GAUGE.min(width.saturating_sub(38));
    let used = ((share * length as f64).round() as usize).min(length);
    vec![
        Span::raw(text::duration(time)),
        Span::styled(format!(" of {} ", text::duration(budget)), palette.text(palette::FAINT)),
        Span::styled("━".repeat(used), palette.text(ink)),
        Span::styled("─".repeat(length - used), palette.text(palette::FAINT)),
    ]
}

/// The heat map's scale, or how to get one.
fn legend(pen: &mut Pen, scene: &Scene, look: &Look) {
    let (palette, faint) = (look.palette, look.palette.text(palette::FAINT));
    match scene.seats.get(look.seat).and_then(SeatView::range).filter(|_| look.shows_heat(scene)) {
        Some((low, high)) => {
            let step = |(step, shade): (usize, char)| match palette {
                Palette::Monochrome => Span::raw(shade.to_string()),
                _ => Span::styled(" ", palette.on(palette::WHITE, Ink::heat(step as f64 / 11.0))),
            };
            let mut row = vec![Span::styled(" values ", faint), format!("{low} ").into()];
            row.extend(
                "...░░░▒▒▒▓▓▓".chars().enumerate().map(step).chain([format!(" {high}").into()]),
            );
            pen.line(row);
        }
        None if scene.seats.iter().any(|seat| !seat.values.is_empty()) => {
            let key = if look.shows_heat(scene) { "tab: another seat has" } else { "v: show the" };
            pen.line(Span::styled(format!(" {key} values"), faint));
        }
        None => return,
    }
    pen.skip(usize::from(pen.rows() > 2 * TEXT_ROWS));
}

/// Shares `room` rows among the seats that have notes, the chosen one first.
fn notes(pen: &mut Pen, scene: &Scene, look: &Look, mut room: usize) {
    let mut seats: Vec<_> = scene
        .seats
        .iter()
        .enumerate()
        .filter_map(|(number, seat)| Some((number, seat, seat.note.as_ref()?)))
        .collect();
    seats.sort_by_key(|&(number, ..)| number != look.seat);
    seats.truncate(room / 2);
    for (done, &(number, seat, (turn, note))) in seats.iter().enumerate() {
        let share = room / (seats.len() - done);
        let rows = pen::wrap(&text::clip(note, share * pen.width()), pen.width());
        let more = if rows.len() >= share { " (o)" } else { "" };
        pen.heading(
            &format!("{}, turn {turn}{more}", seat.turn.bot),
            look.palette.text(Ink::seat(number)),
        );
        room -= share.min(rows.len() + 1);
        rows.into_iter().take(share - 1).for_each(|row| pen.line(row));
    }
}

/// The newest messages that fit whole. Of one that is too long alone, the beginning, where a
/// compiler puts its first error.
fn events(messages: &[Message], width: usize, room: usize, palette: Palette) -> Vec<Span<'static>> {
    let mut shown = Vec::new();
    for message in messages.iter().rev() {
        let rows = rows(message, width, palette);
        if !shown.is_empty() && shown.len() + rows.len() > room {
            break;
        }
        shown.splice(0..0, rows);
    }
    shown.truncate(room);
    shown
}

/// A message, wrapped, with its first line in its colour.
pub fn rows(message: &Message, width: usize, palette: Palette) -> Vec<Span<'static>> {
    let style = message.ink.map_or(Style::new(), |ink| palette.text(ink));
    let (headline, rest) = message.text.split_once('\n').unwrap_or((&message.text, ""));
    let headline = pen::wrap(headline, width).into_iter().map(|row| Span::styled(row, style));
    headline.chain(pen::wrap(rest, width).into_iter().map(Span::raw)).collect()
}

/// An action in the words of the game's keys.
fn label(controls: &Controls, action: &str) -> String {
    let keys = if let Controls::Keys(keys) = controls { *keys } else { &[] };
    keys.iter().find(|(text, ..)| *text == action).map_or(action, |(.., label)| label).to_owned()
}
