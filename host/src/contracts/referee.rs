//! A game with its types erased: views and actions are the ABI's payloads.

use std::path::Path;
use std::time::Duration;

use serde_json::{Map, Value};
use turncoat_plugin_api::Scene;

use super::{Ask, Heard};
use crate::base::Result;

/// A game's action, encoded.
pub type Action = Vec<u8>;

/// The starting positions of one match, one for each round.
pub trait Boards: Send + Sync {
    fn seats(&self) -> usize;
    /// All of the game's settings that affect play, for the match's hash.
    fn identity(&self) -> Value;
    /// The rounds that it takes to meet each given board, and each kind of generated one, once.
    fn count(&self) -> u64 {
        1
    }
    /// Whether they are a task's cases, which a sequential test plays once each.
    fn are_cases(&self) -> bool {
        false
    }
    /// Whether the board of `round` is generated for that round, and not given.
    fn is_generated(&self, _round: u64) -> bool {
        true
    }
    /// The width and height of the board of `round`, where the game's own fields do not tell them.
    fn grid(&self, _round: u64) -> Option<(usize, usize)> {
        None
    }
    /// The most turns that a game can take, if that is known.
    fn max_turns(&self) -> Option<u64>;
    /// Whether games are played against a server, and so cannot be repeated.
    fn is_remote(&self) -> bool {
        false
    }
    /// Tells how the rules in a bot's library differ on these boards from those in play.
    fn other_rules_in(&self, _library: &Path) -> Result<Option<String>> {
        Ok(None)
    }
    fn open(&self, round: u64) -> Result<Box<dyn Referee>>;
}

/// One game in progress. It owns no loop, so matches, replays and checks all drive the same rules.
pub trait Referee {
    /// The turns played.
    fn turn(&self) -> u32;
    /// The seats to ask now, in order. None means that the game is over.
    fn to_act(&self) -> Vec<usize>;
    /// How many turns in a row the game goes on while it waits only for seats that are out.
    fn max_unplayed_turns(&self) -> u32;
    /// Whether what one seat does may be hidden from the others.
    fn may_have_secrets(&self) -> bool {
        false
    }
    /// The view of a seat that is to act.
    fn view(&self, seat: usize) -> Vec<u8>;
    /// The terms on which a seat is to act.
    fn ask(&self, seat: usize) -> Ask;
    /// Learns how a seat's ask went, before the turn is played.
    fn hear(&mut self, _seat: usize, _heard: Heard) {}
    /// Says why an action is illegal, if it is.
    fn check(&mut self, seat: usize, action: &[u8]) -> Result<Result<(), String>>;
    /// Fails if the view of `seat` or its `action`, once written, is not read as it was.
    fn check_protocol(&mut self, _seat: usize, _action: &[u8]) -> Result<()> {
        Ok(())
    }
    /// Why the rules cannot decode `action`, if they cannot.
    fn undecodable(&mut self, _action: &[u8]) -> Result<Option<String>> {
        Ok(None)
    }
    /// Plays one turn with those of `actions` that are legal, and lists the others.
    fn advance(&mut self, actions: &[Option<Action>]) -> Result<Vec<Illegal>>;
    fn outcome(&mut self) -> Result<Outcome>;

    /// The position as the person in seat `viewer` may see it, or else as a spectator does.
    fn scene(&mut self, viewer: Option<usize>) -> Result<Scene>;
    /// If the game draws no scene, and so has the seats' views in its place: its words on what
    /// has just happened, which may be none.
    fn narration(&mut self) -> Result<Option<String>> {
        Ok(None)
    }
    /// A seat's view as the text that a unit test parses.
    fn position(&mut self, seat: usize) -> Result<String>;
    /// An action as a person reads it.
    fn action_text(&mut self, action: &[u8]) -> Result<String>;
    /// The action that a person means by `text`, or why there is none.
    fn parse_action(&mut self, text: &str) -> Result<Result<Action, String>>;
    /// What a person may choose from, as [`parse_action`](Self::parse_action) reads it. A game need
    /// list nothing.
    fn legal_actions(&mut self, _seat: usize) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
    /// A legal action that follows from `seed`, if the game can find one.
    fn random_action(&mut self, _seat: usize, _seed: u64) -> Result<Option<Action>> {
        Ok(None)
    }
    /// A seat's view in the game's text protocol, for a program.
    fn program_input(&mut self, seat: usize) -> Result<String> {
        self.position(seat)
    }
    /// What comes before the first input of each new process.
    fn program_opening(&mut self, _seat: usize) -> Result<String> {
        Ok(String::new())
    }
    /// The action that a program means by `answer`, or why there is none.
    fn parse_program_answer(&mut self, answer: &str) -> Result<Result<Action, String>> {
        self.parse_action(answer)
    }
    /// An action as a program spells it, without its last line break.
    fn program_answer(&mut self, action: &[u8]) -> Result<String> {
        self.action_text(action)
    }
}

/// An action that was left out of a turn. It is the last that the seat gave, which a referee may
/// judge only once other seats have acted.
pub struct Illegal {
    pub seat: usize,
    pub cause: String,
}

/// What a game adds to its record.
pub struct Outcome {
    pub scores: Vec<f64>,
    /// The seats that the game itself has put out.
    pub forfeits: Vec<usize>,
    pub lower_is_better: bool,
    /// In a game for one seat: what standings count instead of the score, if they differ.
    pub counted: Option<f64>,
    /// In a game for one seat that has a goal: whether it was reached.
    pub won: Option<bool>,
    /// The game's own fields.
    pub details: Map<String, Value>,
    /// Of a game against a server: the line that the user played for, or why there is none.
    pub server_answer: Option<Result<String>>,
}

impl Outcome {
    /// Each seat's rank, from 1. Equal scores share a rank, and seats that are `out` share the last.
    pub fn ranks(&self, out: &[bool]) -> Vec<u32> {
        let sign = if self.lower_is_better { -1.0 } else { 1.0 };
        let merit = |(score, &out): (&f64, &bool)| (!out).then_some(sign * score);
        let merits: Vec<Option<f64>> = self.scores.iter().zip(out).map(merit).collect();
        merits.iter().map(|own| 1 + merits.iter().filter(|&it| it > own).count() as u32).collect()
    }
}

/// The struct `details` as a game's own fields of a record.
pub fn fields_of(details: &impl serde::Serialize) -> Map<String, Value> {
    let Ok(Value::Object(fields)) = serde_json::to_value(details) else {
        unreachable!("a game's details are a struct of plain data")
    };
    fields
}

/// What one of so many `turns` is allowed of the time that is `left` for the game. It is never
/// nothing, so that the game can be finished.
pub fn share_of_game(left: Duration, turns: u32) -> Duration {
    (left / turns.max(1)).max(Duration::from_millis(250))
}
