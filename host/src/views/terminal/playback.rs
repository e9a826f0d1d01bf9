//! A saved game, forwards and backwards.

use std::time::{Duration, Instant};

use super::keys::Key;
use super::look::Look;
use super::pace::Pace;
use super::palette::{self, Palette};
use super::scene::{self, HISTORY, Message, Scene, Timeline};
use super::screen::Screen;
use super::{board, layout};
use crate::arena::Replay;
use crate::base::{Result, interrupt};
use crate::contracts::{Event, EventKind};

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
            playback.compose();
            layout::draw(&mut frame, &playback.scene, &mut playback.look);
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
    scene: Scene,
    look: Look,
    turn: usize,
    motion: Motion,
    pace: Pace,
    moved_at: Instant,
    /// The turn whose number is being typed.
    typed: Option<usize>,
}

impl<'a> Playback<'a> {
    fn new(replay: &'a Replay, turn: usize, palette: Palette) -> Self {
        let (record, profile) = (&replay.record, replay.game.profile());
        let mut scene = Scene::new(profile, record.budget_ms, HELP);
        scene.title = format!("{} · replay of game {}", profile.id, record.index);
        scene.timeline = Some(timeline(replay));
        scene.banner = replay.mismatch.as_ref().map(|mismatch| {
            Message::new(
                &format!("played again, the game differs from its record: {mismatch}"),
                palette::BAD,
            )
        });
        Self {
            replay,
            scene,
            look: Look::new(palette),
            turn: turn.min(replay.turns()),
            motion: Motion::Paused,
            pace: Pace(Duration::from_millis(profile.pace_ms)),
            moved_at: Instant::now(),
            typed: None,
        }
    }

    fn press(&mut self, key: Key) {
        let (turn, last, typed) = (self.turn, self.replay.turns(), self.typed.take());
        let marks =
            || self.scene.timeline.iter().flat_map(|line| &line.marks).map(|&(turn, ..)| turn);
        let (before, after) =
            (marks().filter(|&at| at < turn).max(), marks().filter(|&at| at > turn).min());
        match key {
            key if self.look.press(key, &self.scene) => {}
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

    fn compose(&mut self) {
        let (replay, scene, turn) = (self.replay, &mut self.scene, self.turn);
        scene.picture = replay.picture(turn);
        scene.seats.clear();
        scene.decide(replay.decision(turn));
        let recent = &replay.steps()[(turn + 1).saturating_sub(HISTORY)..=turn];
        scene.history = recent.iter().map(|step| step.picture.trends.clone()).collect();
        let action = scene.seats.get(self.look.seat).and_then(|seat| seat.turn.action.as_deref());
        scene.cursor = action.and_then(|action| board::find(&scene.picture, action));
        scene.messages = messages(replay, turn);
        scene.timeline.iter_mut().for_each(|line| line.turn = turn);
        scene.prompt = self.typed.map(|turn| Message::new(&format!(" go to turn {turn}_"), None));
        let (mode, space) = match self.motion {
            Motion::Paused => ("paused", "play"),
            Motion::Forwards => ("playing", "pause"),
            Motion::Backwards => ("backwards", "pause"),
        };
        scene.mode = format!("{mode} · {}", self.pace.label());
        scene.hints = scene::hints([
            ("space", space),
            ("←→", "step"),
            ("q", "quit"),
            ("[]", "marks"),
            ("+-", "speed"),
            ("v", "values"),
            ("b", "backwards"),
        ]);
        scene.hints.extend((scene.seats.len() > 1).then(|| ("tab".into(), "seat")));
    }
}

fn incidents(replay: &Replay) -> impl DoubleEndedIterator<Item = &Event> {
    replay.record.events.iter().filter(|event| event.kind != EventKind::Log)
}

fn timeline(replay: &Replay) -> Timeline {
    let steps = replay.steps().iter().enumerate();
    let milestones = steps
        .filter_map(|(turn, step)| step.picture.milestone.map(|_| (turn, '╷', palette::FAINT)));
    let incidents = incidents(replay).map(|event| match event.kind {
        EventKind::Reload => (event.turn as usize, '↻', palette::GOOD),
        _ => (event.turn as usize, '!', palette::BAD),
    });
    Timeline { turn: 0, turns: replay.turns(), marks: milestones.chain(incidents).collect() }
}

/// The faults and reloads up to `turn`, and at the end what the server said.
fn messages(replay: &Replay, turn: usize) -> Vec<Message> {
    let (record, is_last) = (&replay.record, turn == replay.turns());
    let describe = |event: &Event| {
        let seats = replay.decision(event.turn as usize).seats;
        Message::notice(&event.describe(seats.get(event.seat).map_or("", |seat| &seat.bot)))
    };
    let past = incidents(replay).rev().filter(|event| is_last || event.turn as usize <= turn);
    let mut messages: Vec<Message> = past.take(EVENTS_SHOWN).map(describe).collect();
    messages.reverse();
    if is_last {
        messages.extend(
            record
                .answer
                .iter()
                .map(|answer| Message::new(&format!("answer: {answer}"), palette::GOOD)),
        );
        messages
            .extend(record.error.iter().map(|error| Message::notice(&format!("error: {error}"))));
    }
    messages
}
