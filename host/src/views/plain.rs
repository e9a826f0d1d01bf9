//! A game as plain lines, for pipes and logs.

use std::time::{Duration, Instant};

use crate::base::{interrupt, notice, text};
use crate::contracts::{Cell, Decision, Direction, EventKind, Picture, Spectator, TokenKind};

/// The board, with what the players cannot see left out.
pub fn board(picture: &Picture) -> String {
    let mut lines = Vec::new();
    let mut line = |label: String, cell: &dyn Fn(usize) -> String| {
        lines.push(
            (0..picture.width)
                .fold(format!("{label:>2}"), |line, x| format!("{line}{:>3}", cell(x))),
        );
    };
    line(String::new(), &|x| picture.axes.column(x));
    for y in (0..picture.height).map(|line| picture.flip(line)) {
        line(picture.axes.row(y), &|x| match (picture.token(x, y), picture.cell(x, y)) {
            (Some(TokenKind::Player { seat, facing, .. }), _) => {
                format!("{seat}{}", ['^', '>', 'v', '<'][usize::from(facing % 4)])
            }
            (Some(TokenKind::Reading { count, found, .. }), _) => {
                format!("{}{count}", if found { "*" } else { "" })
            }
            (_, Cell::Wall) => "##".into(),
            _ => ".".into(),
        });
    }
    format!("{}\n{}", lines.join("\n"), picture.status)
}

/// What each seat did in one turn, and then what it noted.
pub fn decision(decision: &Decision) -> String {
    let mut text = String::new();
    for (number, seat) in decision.seats.iter().enumerate() {
        let time = seat
            .think_us
            .filter(|_| seat.action.is_some())
            .map(|time| format!(" in {}", micros(time)));
        let action = seat.action.as_deref().unwrap_or(if seat.out { "out" } else { "nothing" });
        let comma = if number > 0 { ", " } else { "" };
        text +=
            &format!("{comma}{}: {action}{}", text::one_line(&seat.bot), time.unwrap_or_default());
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
}

impl Spectator for Lines {
    fn show(&self, _index: u64, turn: u32, picture: Picture, played: Decision) {
        if played.seats.iter().any(|seat| seat.action.is_some()) {
            notice::say(format_args!("turn {}: {}", turn.saturating_sub(1), decision(&played)));
        }
        if self.boards {
            notice::say(board(&picture));
        }
    }

    fn direct(&self, since: Instant) -> Direction {
        interrupt::sleep(self.pace.saturating_sub(since.elapsed()));
        Direction::Play
    }
}
