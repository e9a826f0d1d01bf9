//! The seat that a person fills: through the live view if one is open, or else line by line.

use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::live::Shared;
use crate::base::{interrupt, lock, notice};
use crate::contracts::{
    Budget, Controls, Edition, Entrant, EventKind, Fault, Game, Notes, Referee, Reply, Seat, Void,
};
use crate::platform::console;

/// A person's name as a bot, and build.
pub const HUMAN: &str = "human";
/// Input without line breaks is cut into lines of this many bytes.
const LONGEST_LINE: usize = 4096;

/// Standard input that is read but not yet played. It outlives a seat, as the input does.
static UNPLAYED: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub struct Human {
    game: &'static dyn Game,
    live: Arc<Mutex<Weak<Shared>>>,
}

impl Human {
    pub fn new(game: &'static dyn Game) -> Self {
        Self { game, live: Arc::default() }
    }

    /// Plays through this live view for as long as it is open.
    pub(super) fn attach(&self, live: &Arc<Shared>) {
        *lock(&self.live) = Arc::downgrade(live);
    }

    fn reply(&self, seat: usize, view: &[u8]) -> Reply {
        let live = lock(&self.live).upgrade();
        let mut refusal = None;
        let action = loop {
            let text = match &live {
                Some(live) => live.ask(seat, refusal),
                None => self.ask_for_line(seat, refusal),
            };
            match text.map(|text| self.game.interpret(view, text.trim())) {
                Some(Ok(action)) => break Ok(action),
                Some(Err(cause)) => refusal = Some(cause),
                None => break Err(Fault::new(EventKind::Timeout, "the game was given up")),
            }
        };
        // A person's time counts against no clock, not even one for the whole game.
        Reply { action, thought: Duration::ZERO }
    }

    fn ask_for_line(&self, seat: usize, refusal: Option<String>) -> Option<String> {
        refusal.into_iter().for_each(notice::say);
        let Controls::Keys(keys) = self.game.profile().controls else {
            notice::say("your square:");
            return read_line();
        };
        let choices: Vec<String> =
            keys.iter().map(|(text, _, label)| format!("{text} {label}")).collect();
        notice::say(format_args!("your turn, seat {seat} ({}):", choices.join(", ")));
        let line = read_line()?;
        let means = |word: &str| word.eq_ignore_ascii_case(line.trim());
        let key = keys.iter().find(|(text, _, label)| means(text) || means(label));
        Some(key.map_or(line, |(text, ..)| (*text).to_owned()))
    }
}

/// The next line of standard input. Its end is an interrupt.
fn read_line() -> Option<String> {
    let mut unplayed = lock(&UNPLAYED);
    while !interrupt::is_raised() {
        let end = unplayed.iter().position(|&byte| byte == b'\n');
        if let Some(end) = end.or((unplayed.len() > LONGEST_LINE).then_some(LONGEST_LINE)) {
            return Some(String::from_utf8_lossy(unplayed.drain(..=end).as_slice()).into_owned());
        }
        match console::read(interrupt::GLANCE) {
            Some(bytes) => unplayed.extend(bytes),
            None if !unplayed.is_empty() => unplayed.push(b'\n'),
            None => {
                notice::say("the input has ended, so the game is given up");
                interrupt::raise();
            }
        }
    }
    None
}

impl Entrant for Human {
    fn name(&self) -> &str {
        HUMAN
    }

    fn edition(&self) -> Edition {
        Edition { build: HUMAN.into(), ..Edition::default() }
    }

    fn seat(&self) -> Box<dyn Seat> {
        Box::new(self.clone())
    }
}

impl Seat for Human {
    fn begin(&mut self, _seed: u64) -> Edition {
        self.edition()
    }

    fn ask(&mut self, view: &[u8], _budget: Budget, _notes: &mut Notes) -> Result<Reply, Void> {
        Ok(self.reply(0, view))
    }

    /// Unlike a bot, a person must be told which seat is asked; and an interpreted action is legal.
    fn play(
        &mut self,
        referee: &dyn Referee,
        number: usize,
        _budget: Budget,
        _notes: &mut Notes,
    ) -> Result<Reply, Void> {
        Ok(self.reply(number, &referee.view(number)))
    }
}
