//! The state of a live view, and what each key does to it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::desk::Desk;
use super::keys::Key;
use super::live::LiveSetup;
use super::look::Look;
use super::pace::Pace;
use super::palette::Palette;
use super::scene::{self, HISTORY, Hint, Menu, Message, Scene};
use crate::base::{interrupt, text};
use crate::contracts::{Decision, Direction, Entrant, Picture, TokenKind};

const HELP: &[(&str, &str)] = &[
    ("space p", "pause, and go on"),
    ("→ n", "play one turn"),
    ("r", "start the match again"),
    ("s", "swap the chosen seat to another bot"),
    ("capitals", "the same commands, where a person's moves take the letter"),
];
const MESSAGES_KEPT: usize = 200;

/// A seat, and the name of the bot that is to take it.
pub type Order = (usize, String);

pub struct Booth {
    pub scene: Scene,
    pub look: Look,
    pub desk: Desk,
    pub restart: bool,
    /// Whether a finished game stays on show until a person has seen it.
    pub lingers: bool,
    /// Bots that are built and wait for the next turn, each with its seat.
    pub swaps: VecDeque<(usize, Arc<dyn Entrant>)>,
    title: String,
    bench: Vec<String>,
    can_restart: bool,
    /// The game on show.
    index: Option<u64>,
    pace: Pace,
    paused: bool,
    /// The turns that may be played although paused.
    steps: u32,
    /// The chosen row of the swap menu, while that is open.
    choice: Option<usize>,
}

impl Booth {
    pub fn new(setup: &LiveSetup) -> Self {
        let profile = setup.game.profile();
        let scene = Scene::new(profile, setup.budget.millis(), HELP);
        Self {
            desk: Desk::new(&profile.controls, &scene.picture),
            scene,
            look: Look::new(Palette::from_environment()),
            restart: false,
            lingers: false,
            swaps: VecDeque::new(),
            title: setup.title.clone(),
            bench: setup.bench.clone(),
            can_restart: setup.can_restart,
            index: None,
            pace: Pace(setup.pace),
            paused: false,
            steps: 0,
            choice: None,
        }
    }

    pub fn tell(&mut self, text: &str) {
        let messages = &mut self.scene.messages;
        messages.push(Message::notice(text));
        messages.drain(..messages.len().saturating_sub(MESSAGES_KEPT));
    }

    pub fn show(&mut self, index: u64, turn: u32, mut picture: Picture, decision: Decision) {
        // A turn that is asked again after a fault keeps its number.
        if turn == 0 && decision.events.is_empty() {
            self.sum_up(index);
            self.scene.seats.clear();
            self.scene.history.clear();
            self.desk = Desk::new(&self.scene.profile.controls, &picture);
        }
        self.scene.decide(decision);
        let history = &mut self.scene.history;
        history.push(picture.trends.clone());
        history.drain(..history.len().saturating_sub(HISTORY));
        if self.scene.has_human() {
            picture.tokens.retain(|token| token.kind != TokenKind::Hidden);
        }
        (self.scene.picture, self.index) = (picture, Some(index));
    }

    /// Keeps the scores of the game on show, if the one that replaces it is the `next` of its pass.
    fn sum_up(&mut self, next: u64) {
        let Some(index) = self.index.filter(|&index| index < next) else { return };
        let seats = self.scene.seats.iter().zip(&self.scene.picture.scores);
        let scores: Vec<String> = seats
            .map(|(seat, &score)| format!("{} {}", seat.turn.bot, text::number(score, 2)))
            .collect();
        self.tell(&format!("game {index}: {}", scores.join(", ")));
    }

    /// Whether game `index` would replace one that a person has just finished.
    pub fn follows_a_person(&self, index: u64) -> bool {
        self.scene.has_human() && self.index.is_some_and(|shown| shown < index)
    }

    pub fn is_given_up(&self) -> bool {
        self.restart || interrupt::is_raised()
    }

    /// How the game goes on, if it may. The last turn started at `since`.
    pub fn direction(&mut self, since: Instant) -> Option<Direction> {
        if self.is_given_up() {
            return Some(Direction::Abandon);
        }
        let is_due = if self.paused { self.steps > 0 } else { since.elapsed() >= self.pace.0 };
        if !is_due || self.choice.is_some() {
            return None;
        }
        self.steps = self.steps.saturating_sub(1);
        Some(
            self.swaps
                .pop_front()
                .map_or(Direction::Play, |(seat, entrant)| Direction::Swap { seat, entrant }),
        )
    }

    /// What is left of the time for the turn that started at `since`.
    pub fn time_left(&self, since: Instant) -> Option<Duration> {
        self.pace.0.checked_sub(since.elapsed())
    }

    /// A person who has just been swapped in is asked before the scene names them.
    fn person_plays(&self) -> bool {
        (self.scene.has_human() || self.desk.asked.is_some())
            && self.scene.banner.is_none()
            && !self.lingers
    }

    pub fn press(&mut self, key: Key) -> Option<Order> {
        if let Some(choice) = self.choice {
            return self.choose(choice, key.command());
        }
        if self.person_plays()
            && self.look.page.is_none()
            && self.desk.press(key, &self.scene.picture)
        {
            self.look.follows = true;
            return None;
        }
        match key.command() {
            key if self.look.press(key, &self.scene) => {}
            Key::Char('q') => interrupt::raise(),
            Key::Enter => self.lingers = false,
            Key::Char(' ' | 'p') => (self.paused, self.steps) = (!self.paused, 0),
            Key::Right | Key::Char('n') => {
                (self.paused, self.steps) = (true, self.steps.saturating_add(1))
            }
            Key::Char('r') if self.can_restart => self.restart = true,
            Key::Char('r') => self.tell("a game against a server cannot be restarted"),
            Key::Char('s') if !self.scene.seats.is_empty() => self.choice = Some(0),
            key => self.pace.press(key),
        }
        None
    }

    fn choose(&mut self, choice: usize, key: Key) -> Option<Order> {
        let count = self.bench.len().max(1);
        match key {
            Key::Up | Key::Char('k') => self.choice = Some((choice + count - 1) % count),
            Key::Down | Key::Char('j') => self.choice = Some((choice + 1) % count),
            Key::Tab => drop(self.look.press(key, &self.scene)),
            Key::Escape | Key::Char('s' | 'q') => self.choice = None,
            Key::Enter => {
                self.choice = None;
                return self.bench.get(choice).map(|name| (self.look.seat, name.clone()));
            }
            _ => {}
        }
        None
    }

    /// Brings the parts of the scene that depend on keys up to date.
    pub fn compose(&mut self) {
        let (plays, hints) = (self.person_plays(), self.hints());
        let scene = &mut self.scene;
        scene.hints = hints;
        scene.title = self
            .index
            .map_or_else(|| self.title.clone(), |index| format!("{} · game {index}", self.title));
        scene.mode = match (&scene.banner, self.paused) {
            (Some(_), _) => "finished".into(),
            (None, true) => format!("paused · {}", self.pace.label()),
            (None, false) if plays && self.pace.0.is_zero() => String::new(),
            (None, false) => self.pace.label(),
        };
        let over =
            self.lingers.then(|| Message::new(" the game is over; enter starts the next", None));
        scene.prompt = plays.then(|| self.desk.prompt(&scene.picture)).or(over);
        scene.cursor = plays.then(|| self.desk.cursor()).flatten();
        scene.menu = self.choice.zip(scene.seats.get(self.look.seat)).map(|(chosen, seat)| Menu {
            title: format!("who takes seat {} from {}?", self.look.seat, seat.turn.bot),
            items: self.bench.clone(),
            chosen,
        });
    }

    fn hints(&self) -> Vec<Hint> {
        let plays = self.person_plays();
        let command = |letter: char, meaning| {
            (
                if plays {
                    self.desk.command_key(letter, &self.scene.picture)
                } else {
                    letter.into()
                },
                meaning,
            )
        };
        let pause = if self.paused { "go on" } else { "pause" };
        let mut hints = match plays {
            true => self
                .desk
                .hints()
                .into_iter()
                .chain(self.paused.then(|| command('p', pause)))
                .collect(),
            false => scene::hints([("space", pause), ("→", "step"), ("+-", "speed")]),
        };
        hints.push(command('q', "quit"));
        hints.extend(self.can_restart.then(|| command('r', "restart")));
        hints.extend([command('s', "swap"), command('v', "values")]);
        hints.extend((self.scene.seats.len() > 1).then(|| ("tab".into(), "seat")));
        hints
    }
}
