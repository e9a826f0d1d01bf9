//! Shares the window out among the parts of a scene.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::look::{self, Look, Page};
use super::palette::{self, Ink, Palette};
use super::pen::{self, Pen};
use super::scene::{self, Hint, Menu, Scene, Timeline};
use super::{board, panel};

/// The panel's usual and greatest width beside the board.
const PANEL: (u16, u16) = (38, 100);
const NARROWEST_PANEL: u16 = 32;
/// In a narrower window the panel goes under the board.
const SIDE_BY_SIDE: u16 = 64;
const GAP: u16 = 2;
const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);

pub fn draw(frame: &mut Buffer, scene: &Scene, look: &mut Look) {
    let (mut rest, palette) = (frame.area, look.palette);
    look.seat = look.seat.min(scene.seats.len().saturating_sub(1));
    let top = take_top(&mut rest, 1);
    header(&mut Pen::new(frame, top), scene, palette);
    let hints = match (&scene.menu, look.page) {
        (Some(_), _) => {
            &scene::hints([("↑↓", "bot"), ("tab", "seat"), ("enter", "swap"), ("esc", "back")])
        }
        (None, Some(_)) => &scene::hints([("↑↓", "scroll"), ("esc", "back")]),
        (None, None) => &scene.hints,
    };
    footer(&mut Pen::new(frame, take_bottom(&mut rest, 1)), hints, palette);
    if let Some(line) = &scene.timeline {
        timeline(&mut Pen::new(frame, take_bottom(&mut rest, 1)), line, palette);
    }
    for message in [&scene.prompt, &scene.banner].into_iter().flatten() {
        let rows = panel::rows(message, rest.width.into(), palette);
        let height = rows.len().min(usize::from(rest.height).div_ceil(3));
        let mut pen = Pen::new(frame, take_bottom(&mut rest, height as u16));
        rows.into_iter().for_each(|row| pen.line(row.patch_style(BOLD)));
    }
    match (&scene.menu, look.page) {
        (Some(open), _) => menu(&mut Pen::new(frame, rest), open, palette),
        (None, Some(open)) => page(&mut Pen::new(frame, rest), open, scene, look),
        (None, None) => game(frame, rest, scene, look),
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

fn game(frame: &mut Buffer, mut area: Rect, scene: &Scene, look: &mut Look) {
    let size = |columns: u16, rows: u16| {
        let (columns, rows) = board::size(&scene.picture, columns.into(), rows.into());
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
        let below = (scene.seats.len() as u16).saturating_add(1).min(area.height / 3);
        let (_, height) = size(area.width, area.height - below);
        (take_top(&mut area, height), area)
    };
    board::draw(&mut Pen::new(frame, left), scene, look);
    panel::draw(&mut Pen::new(frame, right), scene, look);
}

fn header(pen: &mut Pen, scene: &Scene, palette: Palette) {
    let (title, status, mode) = (
        format!(" {} ", scene.title),
        format!(" {} ", scene.picture.status),
        format!("{} ", scene.mode),
    );
    let mut left = vec![Span::styled(status, BOLD)];
    if title.width() + left[0].width() + mode.width() < pen.width() {
        left.insert(0, Span::styled(title, palette.badge(palette::FAINT)));
    }
    pen.ends(left, Span::raw(mode));
}

/// The hints that fit, and always the one for help.
fn footer(pen: &mut Pen, hints: &[Hint], palette: Palette) {
    let spans = |key: &str, meaning: &str| {
        [
            Span::styled(format!(" {key}"), BOLD),
            Span::styled(format!(" {meaning} "), palette.text(palette::FAINT)),
        ]
    };
    let width = |spans: &[Span]| spans.iter().map(Span::width).sum::<usize>();
    let (help, mut row) = (spans("?", "keys"), Vec::new());
    for hint in hints.iter().map(|(key, meaning)| spans(key, meaning)) {
        if width(&row) + width(&hint) + width(&help) < pen.width() {
            row.extend(hint);
        }
    }
    pen.ends(row, help.to_vec());
}

fn timeline(pen: &mut Pen, Timeline { turn, turns, marks }: &Timeline, palette: Palette) {
    let label = format!(" {turn:>digits$}/{turns} ", digits = turns.to_string().len());
    let start = pen.put(0, 0, &label, BOLD);
    let length = pen.width().saturating_sub(start + 2);
    let column = |turn: usize| start + turn.min(*turns) * length / turns.max(&1);
    pen.put(start, 0, &"─".repeat(length + 1), palette.text(palette::FAINT));
    pen.put(start, 0, &"━".repeat(column(*turn) - start), palette.text(Ink::seat(0)));
    for &(turn, mark, ink) in marks {
        pen.put(column(turn), 0, mark.encode_utf8(&mut [0; 4]), palette.text(ink));
    }
    pen.put(column(*turn), 0, "●", BOLD.fg(ratatui::style::Color::Reset));
}

fn menu(pen: &mut Pen, Menu { title, items, chosen }: &Menu, palette: Palette) {
    pen.heading(title, BOLD);
    for (index, item) in items.iter().enumerate().skip((chosen + 1).saturating_sub(pen.rows())) {
        pen.line(match index == *chosen {
            true => Span::styled(format!(" › {item} "), palette.badge(Ink::seat(0))),
            false => Span::raw(format!("   {item}")),
        });
    }
}

fn page(pen: &mut Pen, page: Page, scene: &Scene, look: &mut Look) {
    let (width, palette) = (pen.width(), look.palette);
    let plain = |text: &str| pen::wrap(text, width).into_iter().map(Span::raw).collect::<Vec<_>>();
    let (title, rows) = match page {
        Page::Help => {
            let keys = scene.help.iter().chain(look::HELP);
            (
                "keys".into(),
                keys.flat_map(|(key, meaning)| plain(&format!(" {key:<11}{meaning}"))).collect(),
            )
        }
        Page::Notes => match scene
            .seats
            .get(look.seat)
            .and_then(|seat| Some((&seat.turn.bot, seat.note.as_ref()?)))
        {
            Some((bot, (turn, note))) => (format!("notes of {bot}, turn {turn}"), plain(note)),
            None => (
                "notes".into(),
                plain(&format!("Seat {} has noted nothing. Tab chooses another.", look.seat)),
            ),
        },
        Page::Events => (
            "events".into(),
            scene.messages.iter().flat_map(|it| panel::rows(it, width, palette)).collect(),
        ),
    };
    pen.heading(&title, BOLD);
    look.scroll = look.scroll.min(rows.len().saturating_sub(pen.rows()));
    rows.into_iter().skip(look.scroll).take(pen.rows()).for_each(|row| pen.line(row));
}
