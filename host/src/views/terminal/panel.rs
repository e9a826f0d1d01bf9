//! What stands beside the board: the seats, the game's text, the seats' notes, and the events.

use std::time::Duration;

use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use super::options::ViewOptions;
use super::palette::{self, Colour, Palette};
use super::view_state::{Message, SeatView, ViewState};
use super::writer::{self, Writer};
use crate::base::text;
use crate::contracts::Controls;
use crate::views::squares;

const GAUGE: usize = 10;
const BARS: [char; 7] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇'];
/// The rows that notes and events keep before a seat gets more than one.
const TEXT_ROWS: usize = 6;

pub fn draw(writer: &mut Writer, view: &ViewState, options: &ViewOptions) {
    let palette = options.palette;
    let rows_each = writer.rows().saturating_sub(TEXT_ROWS) / view.seats.len().max(1);
    // Seats that do not all fit scroll with the chosen one.
    let shown = writer.rows().saturating_sub(TEXT_ROWS).max(writer.rows().min(4));
    let first = (options.seat + 1).saturating_sub(shown);
    let has_charts = !view.scene.charts.is_empty();
    for (number, seat) in view.seats.iter().enumerate().skip(first).take(shown) {
        name(writer, view, number, options, rows_each >= 3);
        if rows_each >= 2 {
            writer.ends(action(view, number, palette), clock(view, seat, palette, writer.width()));
        }
        if rows_each >= 3 && (has_charts || !seat.turn.metrics.is_empty()) {
            writer.ends(figures(view, number, palette), "");
        }
        if rows_each >= 6 && has_charts {
            writer.line(vec![
                Span::raw("     "),
                Span::styled(
                    trend(view, number, writer.width().saturating_sub(6)),
                    palette.text(Colour::seat(number)),
                ),
            ]);
        }
        writer.skip(usize::from(rows_each >= 5));
    }
    if view.seats.len() > shown {
        let more = text::count(view.seats.len() - shown, "more seat");
        writer.line(Span::styled(format!(" tab: {more}"), palette.text(palette::FAINT)));
    }
    heat_scale(writer, view, options);
    if squares::has_grid(&view.scene) {
        lines(writer, view, palette);
    }

    let wanted = events(&view.messages, writer.width(), writer.rows(), palette).len();
    let room = writer.rows().saturating_sub(if wanted == 0 {
        0
    } else {
        (wanted + 1).min(writer.rows() * 2 / 3)
    });
    notes(writer, view, options, room);
    if wanted > 0 && writer.rows() > 1 {
        writer.heading("events (e)", palette.text(palette::FAINT));
    }
    for row in events(&view.messages, writer.width(), writer.rows(), palette) {
        writer.line(row);
    }
}

/// Without a row of its own for the charts' figures, the first of them follows the build.
fn name(
    writer: &mut Writer,
    view: &ViewState,
    number: usize,
    options: &ViewOptions,
    is_roomy: bool,
) {
    let (seat, palette, colour) = (&view.seats[number], options.palette, Colour::seat(number));
    let chosen = if number == options.seat && view.seats.len() > 1 { "›" } else { " " };
    let bot = text::clip(&seat.turn.bot, writer.width().saturating_sub(24).max(8));
    let mut left = vec![
        Span::raw(chosen),
        Span::styled(format!(" {number} "), palette.badge(colour)),
        Span::styled(format!(" {bot} "), palette.text(colour).add_modifier(Modifier::BOLD)),
    ];
    let build = if seat.is_human { "" } else { &seat.turn.build };
    let build = Span::styled(build, palette.text(palette::FAINT));
    if is_roomy {
        writer.ends(left, build);
    } else {
        left.push(build);
        writer.ends(
            left,
            view.scene.charts.first().map(|(_, values)| figure(values, number)).unwrap_or_default(),
        );
    }
}

fn figure(values: &[f64], seat: usize) -> String {
    values.get(seat).map(|&value| text::score(value, 2)).unwrap_or_default()
}

fn figures(view: &ViewState, number: usize, palette: Palette) -> Vec<Span<'static>> {
    let charts = view.scene.charts.iter().map(|(name, values)| (name, figure(values, number)));
    let metrics =
        view.seats[number].turn.metrics.iter().map(|(name, it)| (name, text::figure(*it)));
    let pairs = charts.chain(metrics).flat_map(|(name, figure)| {
        [Span::styled(name.clone(), palette.text(palette::FAINT)), format!(" {figure}  ").into()]
    });
    [Span::raw("     ")].into_iter().chain(pairs).collect()
}

/// The seat's trend over the last `turns`, on a scale that all seats share.
fn trend(view: &ViewState, number: usize, turns: usize) -> String {
    let recent = &view.history[view.history.len().saturating_sub(turns)..];
    let values = || recent.iter().flatten().copied();
    let lowest = values().fold(f64::INFINITY, f64::min);
    let span = values().map(|value| value - lowest).fold(f64::MIN_POSITIVE, f64::max);
    let bar =
        |value: &f64| BARS[((value - lowest) / span * (BARS.len() - 1) as f64).round() as usize];
    recent.iter().filter_map(|trends| trends.get(number)).map(bar).collect()
}

fn action(view: &ViewState, number: usize, palette: Palette) -> Vec<Span<'static>> {
    let seat = &view.seats[number];
    let is_own = |seat: Option<u8>| seat.map(usize::from) == Some(number);
    let crossed = view.scene.pieces.iter().find(|piece| piece.crossed && is_own(piece.seat));
    let what = match (seat.fault, &seat.turn.action) {
        _ if seat.turn.out => Span::styled("out", palette.text(palette::BAD)),
        (Some(fault), _) => Span::styled(fault.name(), palette.text(palette::BAD)),
        (None, Some(action)) => Span::raw(label(&view.controls, action)),
        (None, None) => Span::raw("-"),
    };
    // A replay shows the action to come, and the scene's mark is of the one before.
    let remark = crossed.filter(|_| view.timeline.is_none() && seat.turn.action.is_some());
    let meaning = remark.map(|piece| &piece.meaning).filter(|meaning| !meaning.is_empty());
    let remark = meaning.map(|meaning| format!(" ({meaning})")).unwrap_or_default();
    vec![Span::raw("     "), what, Span::styled(remark, palette.text(palette::WARNING))]
}

/// The think time, against the budget if there is one.
fn clock(view: &ViewState, seat: &SeatView, palette: Palette, width: usize) -> Vec<Span<'static>> {
    let Some(micros) = seat.turn.think_us.filter(|_| !seat.is_human && !seat.turn.out) else {
        return Vec::new();
    };
    let time = Duration::from_micros(micros.into());
    let Some(budget) = view.budget.filter(|budget| !budget.is_zero()) else {
        return vec![text::duration(time).into()];
    };
    let share = time.div_duration_f64(budget);
    let colour = match share {
        ..0.8 => palette::GOOD,
        ..1.0 => palette::WARNING,
        _ => palette::BAD,
    };
    let length = GAUGE.min(width.saturating_sub(38));
    let used = ((share * length as f64).round() as usize).min(length);
    vec![
        Span::raw(text::duration(time)),
        Span::styled(format!(" of {} ", text::duration(budget)), palette.text(palette::FAINT)),
        Span::styled("━".repeat(used), palette.text(colour)),
        Span::styled("─".repeat(length - used), palette.text(palette::FAINT)),
    ]
}

/// The heat map's scale, or how to get one.
fn heat_scale(writer: &mut Writer, view: &ViewState, options: &ViewOptions) {
    let (palette, faint) = (options.palette, options.palette.text(palette::FAINT));
    match view
        .seats
        .get(options.seat)
        .and_then(SeatView::range)
        .filter(|_| options.shows_heat(view))
    {
        Some((low, high)) => {
            let step = |(step, shade): (usize, char)| match palette {
                Palette::Monochrome => Span::raw(shade.to_string()),
                _ => {
                    Span::styled(" ", palette.on(palette::WHITE, Colour::heat(step as f64 / 11.0)))
                }
            };
            let mut row = vec![Span::styled(" values ", faint), format!("{low} ").into()];
            row.extend(
                "...░░░▒▒▒▓▓▓".chars().enumerate().map(step).chain([format!(" {high}").into()]),
            );
            writer.line(row);
        }
        None if view.seats.iter().any(|seat| !seat.values.is_empty()) => {
            let key =
                if options.shows_heat(view) { "tab: another seat has" } else { "v: show the" };
            writer.line(Span::styled(format!(" {key} values"), faint));
        }
        None => return,
    }
    writer.skip(usize::from(writer.rows() > 2 * TEXT_ROWS));
}

/// The scene's text. It leaves half of the rows to notes and events, if there are any.
fn lines(writer: &mut Writer, view: &ViewState, palette: Palette) {
    let is_alone = view.messages.is_empty() && view.seats.iter().all(|seat| seat.note.is_none());
    let room = if is_alone { writer.rows() } else { writer.rows().div_ceil(2) };
    let rows: Vec<String> =
        writer::wrap_lines(&view.scene.lines, writer.width()).take(room).collect();
    if !rows.is_empty() {
        let title = if rows.len() == room { "text (t)" } else { "text" };
        writer.heading(title, palette.text(palette::FAINT));
        rows.into_iter().take(room - 1).for_each(|row| writer.line(row));
    }
}

/// Shares `room` rows among the seats that have notes, the chosen one first.
fn notes(writer: &mut Writer, view: &ViewState, options: &ViewOptions, mut room: usize) {
    let mut seats: Vec<_> = view
        .seats
        .iter()
        .enumerate()
        .filter_map(|(number, seat)| Some((number, seat, seat.note.as_ref()?)))
        .collect();
    seats.sort_by_key(|&(number, ..)| number != options.seat);
    seats.truncate(room / 2);
    for (done, &(number, seat, (turn, note))) in seats.iter().enumerate() {
        let share = room / (seats.len() - done);
        let rows = writer::wrap(&text::clip(note, share * writer.width()), writer.width());
        let more = if rows.len() >= share { " (o)" } else { "" };
        writer.heading(
            &format!("{}, turn {turn}{more}", seat.turn.bot),
            options.palette.text(Colour::seat(number)),
        );
        room -= share.min(rows.len() + 1);
        rows.into_iter().take(share - 1).for_each(|row| writer.line(row));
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
    let style = message.colour.map_or(Style::new(), |colour| palette.text(colour));
    let (headline, rest) = message.text.split_once('\n').unwrap_or((&message.text, ""));
    let headline = writer::wrap(headline, width).into_iter().map(|row| Span::styled(row, style));
    headline.chain(writer::wrap(rest, width).into_iter().map(Span::raw)).collect()
}

/// An action in the words of the game's keys.
fn label(controls: &Controls, action: &str) -> String {
    let keys = if let Controls::Keys(keys) = controls { *keys } else { &[] };
    keys.iter().find(|(text, ..)| *text == action).map_or(action, |(.., label)| label).to_owned()
}
