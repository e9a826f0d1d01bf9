//! The operations and payloads of a game's rules.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Lines;

/// The name of the header that a game's library exports. It has the shape of a strategy library's.
pub const SYMBOL: &str = "turncoat_game_v1";

/// Operation numbers.
pub mod operation {
    /// Nothing in, a [`Description`](super::Description) out.
    pub const DESCRIBE: u32 = 1;
    /// [`New`](super::New) in, a [`Position`](super::Position) out. Replaces the game in progress.
    pub const NEW: u32 = 2;
    /// [`Advance`](super::Advance) in, a [`Position`](super::Position) out.
    pub const ADVANCE: u32 = 3;
    /// Nothing in, each seat's score out.
    pub const SCORES: u32 = 4;
    /// The viewer's seat or nil in, a [`Scene`](crate::Scene) or nil out.
    pub const SCENE: u32 = 5;
    /// A seat in, its view out. It is refused if the rules have none for that seat now.
    pub const VIEW: u32 = 6;
    /// [`WriteView`](super::WriteView) in, text out.
    pub const WRITE_VIEW: u32 = 7;
    /// [`ReadAction`](super::ReadAction) in, the action out. It is refused if there is none.
    pub const READ_ACTION: u32 = 8;
    /// An action in, its JSON out as text.
    pub const WRITE_ACTION: u32 = 9;
    /// A seat in, the JSON of each listed action out.
    pub const LEGAL_ACTIONS: u32 = 10;
    /// [`Check`](super::Check) in, nothing out. It is refused if the action is illegal.
    pub const CHECK: u32 = 11;
    /// A seat and a seed in, a legal action or nil out.
    pub const RANDOM_ACTION: u32 = 12;
    /// Nothing in. Out comes the next view on standard input, in the text protocol; no bytes at its end.
    pub const READ_VIEW: u32 = 13;
    /// An action in, its line in the text protocol out.
    pub const WRITE_LINE: u32 = 14;
    /// [`Check`](super::Check) in, nothing out. It is refused if the seat's view or the action,
    /// once written, is not read as it was.
    pub const CHECK_PROTOCOL: u32 = 15;
    /// A seat in, the text that opens a program's input out.
    pub const WRITE_OPENING: u32 = 16;
    /// A view in, its [`Terms`](super::Terms) out, as far as the view decides them.
    pub const TERMS_OF_VIEW: u32 = 17;
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    pub id: String,
    pub min_seats: usize,
    pub max_seats: usize,
    pub budget_ms: u64,
    pub max_turns: u32,
    pub score_name: String,
    pub lower_is_better: bool,
    pub asks_again: bool,
    pub game_budget_ms: Option<u64>,
    pub has_secrets: bool,
    /// A person's keys, if the game has any: the action's text, its key and a label.
    pub keys: Vec<(String, char, String)>,
    /// Whether a person picks a square.
    pub has_cursor: bool,
    pub pace_ms: u64,
    pub first_budget_ms: Option<u64>,
    pub grace_ms: u64,
    pub needs_line_break: bool,
}

impl Default for Description {
    fn default() -> Self {
        Self {
            id: String::new(),
            min_seats: 0,
            max_seats: 0,
            budget_ms: 0,
            max_turns: 0,
            score_name: "score".into(),
            lower_is_better: false,
            asks_again: false,
            game_budget_ms: None,
            has_secrets: true,
            keys: Vec::new(),
            has_cursor: false,
            pace_ms: 250,
            first_budget_ms: None,
            grace_ms: 0,
            needs_line_break: true,
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct New {
    pub seed: u64,
    pub seats: usize,
    /// A MessagePack map.
    #[serde(with = "serde_bytes")]
    pub settings: Vec<u8>,
    pub map: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Advance {
    /// For each seat, its action as its bot encoded it. None has been checked yet.
    pub actions: Vec<Option<ByteBuf>>,
}

/// All that the host needs for the next turn, so that a turn takes one call.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// The seats to ask, each with its view.
    pub to_act: Vec<(usize, ByteBuf)>,
    /// Of those seats, the ones that are asked on other terms than the description's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<(usize, Terms)>,
    /// After a turn: for each seat, the JSON of the action that was played.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub played: Vec<Option<String>>,
    /// After a turn: the seats whose JSON in `played` only shows the action, and does not read as it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inexact: Vec<usize>,
    /// After a turn: the seats whose actions were left out, each with the reason.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub illegal: Vec<(usize, String)>,
    /// At the start: the settings that the rules read, or `None` if they take any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub won: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished_score: Option<f64>,
    /// Only in a game that has a budget as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns_left: Option<u32>,
}

/// What one seat is asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    pub micros: Option<u64>,
    pub grace_micros: Option<u64>,
    pub lines: Lines,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WriteView {
    pub seat: usize,
    /// Whether to use the game's text protocol, and not the form for unit tests.
    pub protocol: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadAction {
    pub text: String,
    /// Whether the text is in the game's text protocol, and not JSON.
    pub protocol: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Check {
    pub seat: usize,
    #[serde(with = "serde_bytes")]
    pub action: Vec<u8>,
}
