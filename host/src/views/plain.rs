//! A game as plain lines, for pipes and logs.

use std::time::{Duration, Instant};

use turncoat_plugin_api::Scene;
use turncoat_plugin_api::scene::{Fill, Piece, Shape};
use unicode_width::UnicodeWidthStr;

use super::squares;
use crate::base::interrupt::Stop;
use crate::base::{notice, text};
use crate::contracts::{Decision, Direction, EventKind, Spectator};

/// A scene's grid, then its text, then its status.
pub fn board(scene: &Scene) -> String {
    let mut lines = if squares::has_grid(scene) { grid(scene) } else { Vec::new() };
    lines.extend(scene.lines.iter().cloned());
    lines.extend((!scene.status.is_empty()).then(|| scene.status.clone()));
    lines.join("\n")
}

fn grid(scene: &Scene) -> Vec<String> {
    let pieces = squares::top_pieces(scene);
    let cells: Vec<String> =
        scene.fills.iter().zip(pieces).map(|(&fill, piece)| square(fill, piece)).collect();
    let columns: Vec<String> = (0..scene.width).map(|x| squares::column(scene, x)).collect();
    let width = 1 + cells.iter().chain(&columns).map(|cell| cell.width()).fold(2, usize::max);
    let line = |label: String, cells: &[String]| {
        let label = format!("{label:>0$}", squares::row_name_width(scene));
        cells.iter().fold(label, |line, cell| line + &" ".repeat(width - cell.width()) + cell)
    };
    let rows = (0..scene.height).map(|line| squares::flip(scene, line));
    let rows = rows.map(|y| line(squares::row(scene, y), &cells[y * scene.width..][..scene.width]));
    [line(String::new(), &columns)].into_iter().chain(rows).collect()
}

fn square(fill: Fill, piece: Option<&Piece>) -> String {
    let Some(piece) = piece.filter(|piece| fill != Fill::Solid || !piece.label.is_empty()) else {
        return match fill {
            Fill::Solid => "##".into(),
            Fill::Seat(seat) => format!(".{seat}"),
            _ => ".".into(),
        };
    };
    let label = match piece.seat {
        Some(seat) if piece.label.is_empty() => seat.to_string(),
        _ => text::one_line(&text::clip(&piece.label, 3)),
    };
    match (piece.shape, piece.hollow) {
        (Shape::Arrow(turns), _) => {
            format!("{label}{}", ['^', '>', 'v', '<'][usize::from(turns % 4)])
        }
        (Shape::Diamond, true) => format!("<{label}>"),
        (Shape::Diamond, false) => format!("*{label}"),
        (Shape::Square, true) => format!("[{label}]"),
        (Shape::Square, false) => format!("#{label}"),
        (_, true) => format!("({label})"),
        (_, false) if piece.label.is_empty() => format!("o{label}"),
        (_, false) => label,
    }
}

/// What each seat that was asked did in one turn, and then what it noted.
pub fn decision(decision: &Decision) -> String {
    let mut text = String::new();
    for seat in
        decision.seats.iter().filter(|it| it.action.is_some() || it.think_us.is_some() || it.out)
    {
        let time = seat
            .think_us
            .filter(|_| seat.action.is_some())
            .map(|time| format!(" in {}", micros(time)));
        let action = seat.action.as_deref().unwrap_or(if seat.out { "out" } else { "nothing" });
        let comma = if text.is_empty() { "" } else { ", " };
        text +=
            &format!("{comma}{}: {action}{}", text::one_line(&seat.bot), time.unwrap_or_default());
    }
    for seat in decision.seats.iter().filter(|seat| !seat.metrics.is_empty()) {
        let figures = seat.metrics.iter().map(|(name, it)| format!("{name} {}", text::figure(*it)));
        text += &format!(
            "\n  {} | {}",
            text::one_line(&seat.bot),
            figures.collect::<Vec<_>>().join(", ")
        );
    }
    for event in decision.events.iter().filter(|event| event.kind == EventKind::Log) {
        let bot = text::one_line(&decision.seats[event.seat].bot);
        event.text.lines().for_each(|line| text += &format!("\n  {bot} | {line}"));
    }
    text
}

pub fn micros(time: u32) -> String {
    text::duration(Duration::from_micros(time.into()))
}

/// Follows a game with a line per turn on standard error.
pub struct Lines {
    pub pace: Duration,
    /// Whether a person is playing, and needs to see the board.
    pub boards: bool,
    pub stop: Stop,
}

impl Spectator for Lines {
    fn show(&self, _index: u64, turn: u32, scene: Scene, played: Decision) {
        if played.seats.iter().any(|seat| seat.action.is_some()) {
            notice::say(format_args!("turn {}: {}", turn.saturating_sub(1), decision(&played)));
        }
        if self.boards {
            notice::say(board(&scene));
        }
    }

    fn direct(&self, since: Instant) -> Direction {
        self.stop.sleep(self.pace.saturating_sub(since.elapsed()));
        Direction::Play
    }
}
