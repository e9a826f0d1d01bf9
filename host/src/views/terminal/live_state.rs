//! The state of a live view, and what each key does to it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use turncoat_plugin_api::Scene;

use super::action_input::ActionInput;
use super::keys::Key;
use super::options::ViewOptions;
use super::pace::Pace;
use super::palette::Palette;
use super::view_state::{self, HISTORY, Hint, Menu, Message, ViewState};
use crate::base::interrupt::{self, Stop};
use crate::base::notice::Level;
use crate::base::text;
use crate::contracts::{Budget, Controls, Decision, Direction, Player};

const HELP: &[(&str, &str)] = &[
    ("space p", "pause, and go on"),
    ("→ n", "play one turn"),
    ("r", "start the match again"),
    ("s", "swap the chosen seat to another bot"),
    ("capitals", "the same commands, where a person's moves take the letter"),
    ("esc", "make the next key a command, where a person types whole lines"),
];
const MESSAGES_KEPT: usize = 200;

/// A seat, and the name of the bot that is to take it.
pub type SwapRequest = (usize, String);

pub struct LiveState {
    pub view: ViewState,
    pub options: ViewOptions,
    pub input: ActionInput,
    pub restart: bool,
    /// That of the match on show.
    pub stop: Stop,
    /// Whether a finished game stays on show until a person has seen it.
    pub awaits_enter: bool,
    /// Bots that are built and wait for the next turn, each with its seat.
    pub swaps: VecDeque<(usize, Arc<dyn Player>)>,
    title: String,
    substitutes: Vec<String>,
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

impl LiveState {
    pub fn new(
        controls: Controls,
        title: String,
        budget: Budget,
        pace: Duration,
        substitutes: Vec<String>,
        can_restart: bool,
    ) -> Self {
        let view = ViewState::new(controls, budget.millis(), HELP);
        Self {
            input: ActionInput::new(controls, &view.scene),
            view,
            options: ViewOptions::new(Palette::from_environment()),
            restart: false,
            stop: Stop::default(),
            awaits_enter: false,
            swaps: VecDeque::new(),
            title,
            substitutes,
            can_restart,
            index: None,
            pace: Pace(pace),
            paused: false,
            steps: 0,
            choice: None,
        }
    }

    /// Goes over to the match under other rules. The pace, the pause and the notices stay.
    pub fn renew(&mut self, title: String, budget: Budget, stop: Stop) {
        (self.title, self.stop) = (title, stop);
        self.view.budget = budget.millis().map(Duration::from_millis);
        // Even games that are stored are shown, or the board would stay that of the old rules.
        (self.restart, self.index) = (true, None);
        self.swaps.clear();
    }

    pub fn tell(&mut self, level: Level, text: &str) {
        let messages = &mut self.view.messages;
        messages.push(Message::notice(level, text));
        messages.drain(..messages.len().saturating_sub(MESSAGES_KEPT));
    }

    pub fn show(&mut self, index: u64, turn: u32, scene: Scene, decision: Decision) {
        // A turn that is asked again after a fault keeps its number.
        if turn == 0 && decision.events.is_empty() {
            self.note_result(index);
            self.view.seats.clear();
            self.view.history.clear();
            self.input = ActionInput::new(self.view.controls, &scene);
        }
        self.view.show_decision(decision);
        let history = &mut self.view.history;
        history.push(view_state::trend(&scene));
        history.drain(..history.len().saturating_sub(HISTORY));
        (self.view.scene, self.index) = (scene, Some(index));
    }

    /// Keeps how the game on show ended, if the one that replaces it is the `next` of its run.
    fn note_result(&mut self, next: u64) {
        let Some(index) = self.index.filter(|&index| index < next) else { return };
        let ViewState { scene, seats, .. } = &self.view;
        let result = scene.charts.first().map_or(scene.status.clone(), |(name, values)| {
            let figures: Vec<String> = (seats.iter().zip(values))
                .map(|(seat, &value)| format!("{} {}", seat.turn.bot, text::score(value, 2)))
                .collect();
            format!("{} ({name})", figures.join(", "))
        });
        if !result.is_empty() {
            self.tell(Level::Info, &format!("game {index}: {result}"));
        }
    }

    /// Whether game `index` would replace one that a person has just finished.
    pub fn follows_a_person(&self, index: u64) -> bool {
        self.view.has_human() && self.index.is_some_and(|shown| shown < index)
    }

    pub fn is_given_up(&self) -> bool {
        self.restart || self.stop.is_raised()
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
                .map_or(Direction::Play, |(seat, player)| Direction::Swap { seat, player }),
        )
    }

    /// What is left of the time for the turn that started at `since`.
    pub fn time_left(&self, since: Instant) -> Option<Duration> {
        self.pace.0.checked_sub(since.elapsed())
    }

    /// A person who has just been swapped in is asked before the view names them.
    fn person_plays(&self) -> bool {
        (self.view.has_human() || self.input.asked.is_some())
            && self.view.banner.is_none()
            && !self.awaits_enter
    }

    pub fn press(&mut self, key: Key) -> Option<SwapRequest> {
        if let Some(choice) = self.choice {
            return self.choose(choice, key.command());
        }
        if self.person_plays()
            && self.options.page.is_none()
            && self.input.press(key, &self.view.scene)
        {
            self.options.follows = true;
            return None;
        }
        match key.command() {
            key if self.options.press(key, &self.view) => {}
            Key::Char('q') => interrupt::raise(),
            Key::Enter => self.awaits_enter = false,
            Key::Char(' ' | 'p') => (self.paused, self.steps) = (!self.paused, 0),
            Key::Right | Key::Char('n') => {
                (self.paused, self.steps) = (true, self.steps.saturating_add(1))
            }
            Key::Char('r') if self.can_restart => self.restart = true,
            Key::Char('r') => self.tell(Level::Info, "a game against a server cannot be restarted"),
            Key::Char('s') if !self.view.seats.is_empty() => self.choice = Some(0),
            key => self.pace.press(key),
        }
        None
    }

    fn choose(&mut self, choice: usize, key: Key) -> Option<SwapRequest> {
        let count = self.substitutes.len().max(1);
        match key {
            Key::Up | Key::Char('k') => self.choice = Some((choice + count - 1) % count),
            Key::Down | Key::Char('j') => self.choice = Some((choice + 1) % count),
            Key::Tab => drop(self.options.press(key, &self.view)),
            Key::Escape | Key::Char('s' | 'q') => self.choice = None,
            Key::Enter => {
                self.choice = None;
                return self.substitutes.get(choice).map(|name| (self.options.seat, name.clone()));
            }
            _ => {}
        }
        None
    }

    /// Brings the parts of the view that depend on keys up to date.
    pub fn update_view(&mut self) {
        let (plays, hints) = (self.person_plays(), self.hints());
        let view = &mut self.view;
        view.hints = hints;
        view.title = self
            .index
            .map_or_else(|| self.title.clone(), |index| format!("{} · game {index}", self.title));
        view.mode = match (&view.banner, self.paused) {
            (Some(_), _) => "finished".into(),
            (None, true) => format!("paused · {}", self.pace.label()),
            (None, false) if plays && self.pace.0.is_zero() => String::new(),
            (None, false) => self.pace.label(),
        };
        let over = self
            .awaits_enter
            .then(|| Message::new(" the game is over; enter starts the next", None));
        view.prompt = plays.then(|| self.input.prompt(&view.scene)).or(over);
        view.cursor = plays.then(|| self.input.cursor()).flatten();
        view.menu = self.choice.zip(view.seats.get(self.options.seat)).map(|(chosen, seat)| Menu {
            title: format!("who takes seat {} from {}?", self.options.seat, seat.turn.bot),
            items: self.substitutes.clone(),
            chosen,
        });
    }

    fn hints(&self) -> Vec<Hint> {
        let plays = self.person_plays();
        let command = |letter: char, meaning| {
            (
                if plays {
                    self.input.command_key(letter, &self.view.scene)
                } else {
                    letter.into()
                },
                meaning,
            )
        };
        let pause = if self.paused { "go on" } else { "pause" };
        let mut hints = match plays {
            true => self
                .input
                .hints()
                .into_iter()
                .chain(self.paused.then(|| command('p', pause)))
                .collect(),
            false => view_state::hints([("space", pause), ("→", "step"), ("+-", "speed")]),
        };
        hints.push(command('q', "quit"));
        hints.extend(self.can_restart.then(|| command('r', "restart")));
        hints.extend([command('s', "swap"), command('v', "values")]);
        hints.extend((self.view.seats.len() > 1).then(|| ("tab".into(), "seat")));
        hints
    }
}
