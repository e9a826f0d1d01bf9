//! Shares the window out among the parts of a view.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::options::{self, Page, ViewOptions};
use super::palette::{self, Colour, Palette};
use super::view_state::{self, Hint, Menu, Timeline, ViewState};
use super::writer::{self, Writer};
use super::{board, panel, square_style};

/// The panel's usual and greatest width beside the board.
const PANEL: (u16, u16) = (38, 100);
const NARROWEST_PANEL: u16 = 32;
/// In a narrower window the panel goes under the board.
const SIDE_BY_SIDE: u16 = 64;
const GAP: u16 = 2;
const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);

pub fn draw(frame: &mut Buffer, view: &ViewState, options: &mut ViewOptions) {
    let (mut rest, palette) = (frame.area, options.palette);
    options.seat = options.seat.min(view.seats.len().saturating_sub(1));
    let top = take_top(&mut rest, 1);
    header(&mut Writer::new(frame, top), view, palette);
    let hints = match (&view.menu, options.page) {
        (Some(_), _) => {
            &view_state::hints([("↑↓", "bot"), ("tab", "seat"), ("enter", "swap"), ("esc", "back")])
        }
        (None, Some(_)) => &view_state::hints([("↑↓", "scroll"), ("esc", "back")]),
        (None, None) => &view.hints,
    };
    footer(&mut Writer::new(frame, take_bottom(&mut rest, 1)), hints, palette);
    if let Some(line) = &view.timeline {
        timeline(&mut Writer::new(frame, take_bottom(&mut rest, 1)), line, palette);
    }
    for message in [&view.prompt, &view.banner].into_iter().flatten() {
        let rows = panel::rows(message, rest.width.into(), palette);
        let height = rows.len().min(usize::from(rest.height).div_ceil(3));
        let mut writer = Writer::new(frame, take_bottom(&mut rest, height as u16));
        rows.into_iter().for_each(|row| writer.line(row.patch_style(BOLD)));
    }
    match (&view.menu, options.page) {
        (Some(open), _) => menu(&mut Writer::new(frame, rest), open, palette),
        (None, Some(open)) => page(&mut Writer::new(frame, rest), open, view, options),
        (None, None) => game(frame, rest, view, options),
    }
}

fn take_top(area: &mut Rect, rows: u16) -> Rect {
    let taken = Rect { height: rows.min(area.height), ..*area };
    (area.y, area.height) = (taken.bottom(), area.height - taken.height);
    taken
}

fn take_bottom(area: &mut Rect, rows: u16) -> Rect {
    let height = rows.min(area.height);
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}

fn game(frame: &mut Buffer, mut area: Rect, view: &ViewState, options: &mut ViewOptions) {
    let size = |columns: u16, rows: u16| {
        let (columns, rows) = board::size(&view.scene, columns.into(), rows.into());
        (columns as u16, rows as u16)
    };
    let (left, right) = if area.width >= SIDE_BY_SIDE {
        // The panel gives way to a board that would scroll, but not to one that would grow.
        let smallest = size(area.width - NARROWEST_PANEL - GAP, 1).0;
        let (width, height) = size(smallest.max(area.width - PANEL.0 - GAP), area.height);
        let air = u16::from(height < area.height);
        take_top(&mut area, air);
        let beside = (area.width - width - GAP - 1).min(PANEL.1);
        (Rect { width, ..area }, Rect { x: width + GAP, width: beside, ..area })
    } else {
        let below = (view.seats.len() as u16).saturating_add(1).min(area.height / 3);
        let (_, height) = size(area.width, area.height - below);
        (take_top(&mut area, height), area)
    };
    board::draw(&mut Writer::new(frame, left), view, options);
    panel::draw(&mut Writer::new(frame, right), view, options);
}

fn header(writer: &mut Writer, view: &ViewState, palette: Palette) {
    let (title, status, mode) = (
        format!(" {} ", view.title),
        format!(" {} ", view.scene.status),
        format!("{} ", view.mode),
    );
    let mut left = vec![Span::styled(status, BOLD)];
    if title.width() + left[0].width() + mode.width() < writer.width() {
        left.insert(0, Span::styled(title, palette.badge(palette::FAINT)));
    }
    writer.ends(left, Span::raw(mode));
}

/// The hints that fit, and always the one for help.
fn footer(writer: &mut Writer, hints: &[Hint], palette: Palette) {
    let spans = |key: &str, meaning: &str| {
        [
            Span::styled(format!(" {key}"), BOLD),
            Span::styled(format!(" {meaning} "), palette.text(palette::FAINT)),
        ]
    };
    let width = |spans: &[Span]| spans.iter().map(Span::width).sum::<usize>();
    let (help, mut row) = (spans("?", "keys"), Vec::new());
    for hint in hints.iter().map(|(key, meaning)| spans(key, meaning)) {
        if width(&row) + width(&hint) + width(&help) < writer.width() {
            row.extend(hint);
        }
    }
    writer.ends(row, help.to_vec());
}

fn timeline(writer: &mut Writer, Timeline { turn, turns, marks }: &Timeline, palette: Palette) {
    let label = format!(" {turn:>digits$}/{turns} ", digits = turns.to_string().len());
    let start = writer.put(0, 0, &label, BOLD);
    let length = writer.width().saturating_sub(start + 2);
    let column = |turn: usize| start + turn.min(*turns) * length / turns.max(&1);
    writer.put(start, 0, &"─".repeat(length + 1), palette.text(palette::FAINT));
    writer.put(start, 0, &"━".repeat(column(*turn) - start), palette.text(Colour::seat(0)));
    for &(turn, mark, colour) in marks {
        writer.put(column(turn), 0, mark.encode_utf8(&mut [0; 4]), palette.text(colour));
    }
    writer.put(column(*turn), 0, "●", BOLD.fg(ratatui::style::Color::Reset));
}

fn menu(writer: &mut Writer, Menu { title, items, chosen }: &Menu, palette: Palette) {
    writer.heading(title, BOLD);
    for (index, item) in items.iter().enumerate().skip((chosen + 1).saturating_sub(writer.rows())) {
        writer.line(match index == *chosen {
            true => Span::styled(format!(" › {item} "), palette.badge(Colour::seat(0))),
            false => Span::raw(format!("   {item}")),
        });
    }
}

fn page(writer: &mut Writer, page: Page, view: &ViewState, options: &mut ViewOptions) {
    let (width, palette) = (writer.width(), options.palette);
    let plain =
        |text: &str| writer::wrap(text, width).into_iter().map(Line::raw).collect::<Vec<_>>();
    let (title, rows): (String, Vec<Line>) = match page {
        Page::Help => {
            let keys = view.help.iter().chain(options::HELP);
            let keys = keys.flat_map(|(key, meaning)| plain(&format!(" {key:<11}{meaning}")));
            ("keys".into(), keys.chain(square_style::legend(view, palette)).collect())
        }
        Page::Notes => match view
            .seats
            .get(options.seat)
            .and_then(|seat| Some((&seat.turn.bot, seat.note.as_ref()?)))
        {
            Some((bot, (turn, note))) => (format!("notes of {bot}, turn {turn}"), plain(note)),
            None => (
                "notes".into(),
                plain(&format!("Seat {} has noted nothing. Tab chooses another.", options.seat)),
            ),
        },
        Page::Text => {
            ("text".into(), writer::wrap_lines(&view.scene.lines, width).map(Line::raw).collect())
        }
        Page::Events => {
            let rows = view.messages.iter().flat_map(|it| panel::rows(it, width, palette));
            ("events".into(), rows.map(Line::from).collect())
        }
    };
    writer.heading(&title, BOLD);
    options.scroll = options.scroll.min(rows.len().saturating_sub(writer.rows()));
    rows.into_iter().skip(options.scroll).take(writer.rows()).for_each(|row| writer.line(row));
}

#[cfg(test)]
mod tests {
    use turncoat_plugin_api::Scene;
    use turncoat_plugin_api::scene::{Piece, Shape};

    use super::*;
    use crate::contracts::Controls;

    /// The text of a window that follows the last of `seats`.
    fn drawn(scene: &Scene, seats: usize, page: Option<Page>, size: (u16, u16)) -> String {
        let mut view = ViewState::new(Controls::Line, None, &[]);
        view.scene = scene.clone();
        view.seats.resize_with(seats, Default::default);
        let mut options = ViewOptions::new(Palette::Monochrome);
        (options.seat, options.page) = (seats - 1, page);
        let mut frame = Buffer::empty(Rect::new(0, 0, size.0, size.1));
        draw(&mut frame, &view, &mut options);
        frame.content.iter().map(|cell| cell.symbol()).collect()
    }

    #[test]
    fn scenes_at_the_limits_are_drawn_in_windows_of_any_size() {
        let text = Scene::text(&format!("first\n\n{}", "日本語 ".repeat(2000)));
        let mut large = Scene::grid(255, 255);
        large.pieces.push(Piece::new(254, 254, Shape::Circle).seat(63).label("王").meaning("king"));
        large.pieces.push(Piece::new(253, 254, Shape::Diamond).label("128"));
        large.charts = vec![("gold".into(), vec![7.0; 64]); 5];
        large.lines.clone_from(&text.lines);
        for (scene, seats) in [(&text, 1), (&large, 64), (&Scene::default(), 2)] {
            for size in [(0, 0), (1, 1), (5, 4), (63, 9), (64, 3), (200, 60)] {
                for page in [None, Some(Page::Text), Some(Page::Help)] {
                    drawn(scene, seats, page, size);
                }
            }
        }
        let window = drawn(&large, 64, None, (100, 30));
        for wanted in ["王", "128", "254", "› 63", "more seats", "first", "text (t)"] {
            assert!(window.contains(wanted), "no {wanted} in {window}");
        }
        assert!(drawn(&large, 64, Some(Page::Help), (100, 30)).contains("king"));
        let window = drawn(&text, 1, None, (80, 24));
        assert!(window.contains("first") && window.contains("↓ (t)"), "{window}");
    }
}
