//! What the rest of the host needs from a game. Views and actions cross as the ABI's payloads.

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value};
use turncoat_plugin_api::export::Export;

use super::{Budget, Fault, Picture, Record, Setting, Settings, Void};
use crate::base::Result;

/// The facts about a game that never change.
pub struct Profile {
    pub id: &'static str,
    pub budget_ms: u64,
    /// The time per turn at which a person can follow a game.
    pub pace_ms: u64,
    /// The game's own match settings.
    pub settings: &'static [Setting],
    pub bundled: &'static [Export],
    /// The names of a [`Picture`]'s `scores` and `trends`.
    pub measures: [&'static str; 2],
    pub controls: Controls,
    /// How programs in other languages play, if they can.
    pub programs: Option<&'static dyn FileProtocol>,
    pub starter: Starter,
}

/// How a person chooses an action.
pub enum Controls {
    /// Each action's text, with its letter as the key, an arrow or `' '` as another, and a label.
    Keys(&'static [(&'static str, char, &'static str)]),
    /// The action's text is a square's name.
    Cursor,
}

/// The files that `turncoat new` fills in.
pub struct Starter {
    pub strategy: &'static str,
    pub config: &'static str,
}

pub trait Game: Sync {
    fn profile(&self) -> &'static Profile;

    /// Checks the game's settings and prepares its boards. `seats` is the match's setting, and
    /// `bots` the number entered.
    fn stage(
        &self,
        settings: &Settings,
        seed: u64,
        seats: Option<usize>,
        bots: usize,
    ) -> Result<Box<dyn Stage>>;

    /// A recorded game at its start, with the actions that were played.
    fn reopen(&self, record: &Record) -> Result<Reopened, String>;

    /// Awkward positions, in which `turncoat check` gives seat 0 to a bot.
    fn trials(&self) -> Result<Vec<Trial>>;

    /// An action as a person reads it.
    fn describe(&self, action: &[u8]) -> String;

    /// The action that a person means by `text`, if it is legal in `view`.
    fn interpret(&self, view: &[u8], text: &str) -> Result<Vec<u8>, String>;
}

pub struct Reopened {
    pub referee: Box<dyn Referee>,
    /// For each turn, each seat's action.
    pub actions: Vec<Vec<Option<Vec<u8>>>>,
}

pub struct Trial {
    pub name: &'static str,
    pub referee: Box<dyn Referee>,
}

/// The boards of one match.
pub trait Stage: Send + Sync {
    fn seats(&self) -> usize;
    /// All of the game's settings that affect play, for the match's hash.
    fn identity(&self) -> Value;
    /// The rounds that it takes to meet each given board once; 1 if boards are generated.
    fn boards(&self) -> u64 {
        1
    }
    /// The most turns that a game can take.
    fn longest(&self) -> u64;
    /// Whether games are played against a server, and so cannot be repeated.
    fn is_remote(&self) -> bool {
        false
    }
    fn open(&self, round: u64) -> Result<Box<dyn Referee>>;
}

/// One game in progress.
pub trait Referee {
    /// The turns played.
    fn turn(&self) -> u32;
    fn is_over(&self) -> bool;
    /// Whether the game goes on when a seat is out.
    fn plays_on_without_a_seat(&self) -> bool;
    fn view(&self, seat: usize) -> Vec<u8>;
    /// The view as the text that a unit test parses.
    fn position(&self, seat: usize) -> String;
    /// The time that a turn can be spared, where the whole game has a clock.
    fn allowance(&self) -> Duration {
        Duration::MAX
    }
    /// Says why an action is illegal, if it is.
    fn check(&self, action: &[u8]) -> Result<(), String>;
    /// Plays the checked actions, which took `thought` to find. A seat that faulted has none.
    fn advance(&mut self, actions: &[Option<Vec<u8>>], thought: Duration) -> Result<(), Void>;
    fn picture(&self) -> Picture;
    /// The result, given which seats ended out.
    fn outcome(&self, out: &[bool]) -> Outcome;
}

/// The fields of a [`Record`] that the game decides.
#[derive(Default)]
pub struct Outcome {
    pub scores: Vec<f64>,
    pub ranks: Vec<u32>,
    pub counted: Option<f64>,
    pub won: Option<bool>,
    pub answer: Option<String>,
    pub error: Option<String>,
    pub details: Map<String, Value>,
}

/// The files through which a program, run once per turn, sees the game and acts.
pub trait FileProtocol: Sync {
    /// The file that programs read the game from, if they read one.
    fn input_file(&self) -> Option<&str>;
    /// Says why a program cannot have this file name, if it cannot.
    fn check_file_name(&self, file_name: &str) -> Result<(), String>;
    /// Whether a file beside a program was left there by playing, and is no part of it.
    fn is_leftover(&self, file_name: &str, name: &str) -> bool;
    /// Sets `folder` up for the program `name` to play one turn.
    fn pose(&self, folder: &Path, name: &str, view: &[u8], budget: Budget) -> std::io::Result<()>;
    /// The action that the program left, or its fault.
    fn collect(&self, folder: &Path, name: &str) -> Result<Result<Vec<u8>, Fault>, Void>;
}

impl Outcome {
    /// An outcome with the fields of the struct `details`, and nothing else yet.
    pub fn with_details(details: &impl serde::Serialize) -> Self {
        match serde_json::to_value(details) {
            Ok(Value::Object(details)) => Self { details, ..Self::default() },
            _ => Self::default(),
        }
    }
}
