//! The payloads of a text bot. Its view is a [`Prompt`], its action a string, and the state that
//! it restores a list of [`Exchange`]s, which it adds to those that it has had.

use serde::{Deserialize, Serialize};

/// The game that a text bot is listed under. No real game's id has a line break.
pub const GAME: &str = "text\n";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prompt {
    pub input: String,
    /// Whether `counted` is played in place of the bot's own answer.
    pub is_overruled: bool,
    pub counted: Option<String>,
}

/// What a seat was sent at one time, and what came of it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Exchange {
    pub input: String,
    /// False if the input was only sent.
    pub is_turn: bool,
    /// The answer that counted, without its last line break.
    pub answer: Option<String>,
}
