//! A saved game, forwards and backwards.

use std::time::{Duration, Instant};

use super::keys::Key;
use super::layout;
use super::options::ViewOptions;
use super::pace::Pace;
use super::palette::{self, Palette};
use super::screen::Screen;
use super::view_state::{self, HISTORY, Message, Timeline, ViewState};
use crate::base::notice::Level;
use crate::base::{Result, interrupt};
use crate::contracts::{Controls, Event, EventKind};
use crate::records::Replay;
use crate::views::squares;

const HELP: &[(&str, &str)] = &[
    ("space p", "play, and pause"),
    ("b", "play backwards"),
    ("← →", "one turn back, on"),
    ("↑ ↓", "ten turns back, on"),
    ("home end", "the first position, the last"),
    ("[ ]", "the mark before, after: ╷ a lasting change, ! a fault, ↻ a reload"),
    ("12 enter", "go to turn 12"),
];
const LEAP: usize = 10;
const EVENTS_SHOWN: usize = 200;

/// Shows `replay` from the position after `turn` turns, until the person quits.
pub fn replay(replay: &Replay, turn: usize) -> Result<()> {
    let mut playback = Playback::new(replay, turn, Palette::from_environment());
    let mut screen = Screen::open()?;
    let mut changed = true;
    while !interrupt::is_raised() {
        if let Some(mut frame) = screen.next_frame(changed) {
            playback.update_view();
            layout::draw(&mut frame, &playback.view, &mut playback.options);
            screen.show(frame);
            changed = false;
        }
        for key in screen.keys() {
            playback.press(key.command());
            changed = true;
        }
        changed |= playback.advance();
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Paused,
    Forwards,
    Backwards,
}

struct Playback<'a> {
    replay: &'a Replay,
    view: ViewState,
    options: ViewOptions,
    turn: usize,
    motion: Motion,
    pace: Pace,
    moved_at: Instant,
    /// The turn whose number is being typed.
    typed: Option<usize>,
}

impl<'a> Playback<'a> {
    fn new(replay: &'a Replay, turn: usize, palette: Palette) -> Self {
        let (record, game) = (&replay.record, replay.game());
        let mut view = ViewState::new(game.controls, record.budget_ms, HELP);
        view.title = format!("{} · replay of game {}", game.id, record.index);
        view.timeline = Some(timeline(replay));
        view.banner = replay.mismatch.as_ref().map(|mismatch| {
            Message::new(
                &format!("played again, the game differs from its record: {mismatch}"),
                palette::BAD,
            )
        });
        Self {
            replay,
            view,
            options: ViewOptions::new(palette),
            turn: turn.min(replay.turns()),
            motion: Motion::Paused,
            pace: Pace(game.pace),
            moved_at: Instant::now(),
            typed: None,
        }
    }

    fn press(&mut self, key: Key) {
        let (turn, last, typed) = (self.turn, self.replay.turns(), self.typed.take());
        let marks =
            || self.view.timeline.iter().flat_map(|line| &line.marks).map(|&(turn, ..)| turn);
        let (before, after) =
            (marks().filter(|&at| at < turn).max(), marks().filter(|&at| at > turn).min());
        match key {
            key if self.options.press(key, &self.view) => {}
            Key::Char('q') => interrupt::raise(),
            Key::Char(' ' | 'p') if self.motion != Motion::Paused => self.motion = Motion::Paused,
            Key::Char(' ' | 'p') => {
                self.play(if turn == last { 0 } else { turn }, Motion::Forwards)
            }
            Key::Char('b') => self.play(turn, Motion::Backwards),
            Key::Left => self.go_to(turn.saturating_sub(1)),
            Key::Right | Key::Char('n') => self.go_to(turn + 1),
            Key::Up | Key::PageUp => self.go_to(turn.saturating_sub(LEAP)),
            Key::Down | Key::PageDown => self.go_to(turn + LEAP),
            Key::Home => self.go_to(0),
            Key::End => self.go_to(last),
            Key::Char('[') => self.go_to(before.unwrap_or(0)),
            Key::Char(']') => self.go_to(after.unwrap_or(last)),
            Key::Char(digit @ '0'..='9') => {
                self.typed =
                    Some((typed.unwrap_or(0) * 10 + usize::from(digit as u8 - b'0')).min(last));
            }
            Key::Backspace => {
                self.typed = typed.map(|number| number / 10).filter(|&number| number > 0)
            }
            Key::Enter => self.go_to(typed.unwrap_or(turn)),
            key => self.pace.press(key),
        }
    }

    fn go_to(&mut self, turn: usize) {
        self.play(turn.min(self.replay.turns()), Motion::Paused);
    }

    fn play(&mut self, turn: usize, motion: Motion) {
        (self.turn, self.motion, self.moved_at) = (turn, motion, Instant::now());
    }

    /// Plays the turns that are due, and tells whether there were any.
    fn advance(&mut self) -> bool {
        let pace = self.pace.0.max(Duration::from_millis(2));
        let due = self.moved_at.elapsed().div_duration_f64(pace) as u32;
        let (turn, end) = match self.motion {
            Motion::Forwards if due > 0 => {
                ((self.turn + due as usize).min(self.replay.turns()), self.replay.turns())
            }
            Motion::Backwards if due > 0 => (self.turn.saturating_sub(due as usize), 0),
            _ => return false,
        };
        (self.turn, self.moved_at) = (turn, self.moved_at + pace * due);
        if turn == end {
            self.motion = Motion::Paused;
        }
        true
    }

    fn update_view(&mut self) {
        let (replay, view, turn) = (self.replay, &mut self.view, self.turn);
        view.scene = replay.scenes.get(turn);
        view.seats.clear();
        view.show_decision(replay.decision(turn));
        let recent = &replay.scenes.steps()[(turn + 1).saturating_sub(HISTORY)..=turn];
        view.history = recent.iter().map(|step| view_state::trend(&step.scene)).collect();
        let action = view.seats.get(self.options.seat).and_then(|seat| seat.turn.action.as_deref());
        let square = action.filter(|_| matches!(view.controls, Controls::Cursor));
        view.cursor = square.and_then(|action| squares::find(&view.scene, action));
        view.messages = messages(replay, turn);
        view.timeline.iter_mut().for_each(|line| line.turn = turn);
        view.prompt = self.typed.map(|turn| Message::new(&format!(" go to turn {turn}_"), None));
        let (mode, space) = match self.motion {
            Motion::Paused => ("paused", "play"),
            Motion::Forwards => ("playing", "pause"),
            Motion::Backwards => ("backwards", "pause"),
        };
        view.mode = format!("{mode} · {}", self.pace.label());
        view.hints = view_state::hints([
            ("space", space),
            ("←→", "step"),
            ("q", "quit"),
            ("[]", "marks"),
            ("+-", "speed"),
            ("v", "values"),
            ("b", "backwards"),
        ]);
        view.hints.extend((view.seats.len() > 1).then(|| ("tab".into(), "seat")));
    }
}

fn incidents(replay: &Replay) -> impl DoubleEndedIterator<Item = &Event> {
    replay.record.events.iter().filter(|event| event.kind != EventKind::Log)
}

fn timeline(replay: &Replay) -> Timeline {
    let steps = replay.scenes.steps().iter().enumerate();
    let changes = steps
        .filter_map(|(turn, step)| step.scene.mark.as_ref().map(|_| (turn, '╷', palette::FAINT)));
    let incidents = incidents(replay).map(|event| match event.kind {
        EventKind::Reload => (event.turn as usize, '↻', palette::GOOD),
        _ => (event.turn as usize, '!', palette::BAD),
    });
    Timeline { turn: 0, turns: replay.turns(), marks: changes.chain(incidents).collect() }
}

/// The faults and reloads up to `turn`.
fn messages(replay: &Replay, turn: usize) -> Vec<Message> {
    let is_last = turn == replay.turns();
    let describe = |event: &Event| {
        let seats = replay.decision(event.turn as usize).seats;
        let level = if event.kind.is_fault() { Level::Bad } else { Level::Good };
        Message::notice(level, &event.describe(seats.get(event.seat).map_or("", |seat| &seat.bot)))
    };
    let past = incidents(replay).rev().filter(|event| is_last || event.turn as usize <= turn);
    let mut messages: Vec<Message> = past.take(EVENTS_SHOWN).map(describe).collect();
    messages.reverse();
    messages
}
