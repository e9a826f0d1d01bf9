//! The settings that only some games have.

use clap::Arg;

use crate::base::settings::{Origins, Setting, Sizes, Text, Texts, Whole, settings};
use crate::base::{Result, limits};
use crate::contracts::{Params, Record};

settings! {
    /// Each game lists the keys that it reads, and a match of it may give no others.
    GameSettings from GivenGameSettings, "Game settings" {
        /// A map file or a folder of them; in Khiva also rooms, caves, maze or open; may be repeated [default: rooms]
        map: Texts,
        /// Khiva: of generated maps, as 13 or 20x12 [default: 13]; radio-spies: the board's side [default: 12]; may be repeated
        size: Sizes,
        /// The turn limit [default: the game's; in Khiva, width × height × players / 2]
        max_turns: Whole<0, 1_000_000>,
        /// Radio-spies: the number of transmitters [default: 9]
        spies: Whole<1, { 26 * 26 }>,
        /// Radio-spies: play against the server at this address
        url: Text,
        /// Radio-spies: your token for that server
        token: Token,
    }
}

/// Keys whose values are secret. They never stand in a file, and may come from the environment.
pub const SECRET_KEYS: &[(&str, &str)] = &[("token", TOKEN_VARIABLE)];
const TOKEN_VARIABLE: &str = "TURNCOAT_TOKEN";

pub struct Token;

impl Setting for Token {
    type Value = String;
    const VALUE_NAME: &'static str = "TOKEN";

    fn parse(text: &str) -> Result<String, String> {
        Ok(text.trim().to_owned())
    }

    fn flag(flag: Arg) -> Arg {
        flag.env(TOKEN_VARIABLE).hide_env_values(true).allow_hyphen_values(true)
    }
}

/// All that a game makes a match's boards from.
#[derive(Clone, Copy)]
pub struct BoardRequest<'a> {
    pub settings: &'a GameSettings,
    /// The match's `settings` table, with `--set` on top.
    pub table: &'a Params,
    pub origins: &'a Origins,
    pub seed: u64,
    /// The match's `seats`.
    pub seats: Option<usize>,
    /// How many bots are entered.
    pub bots: usize,
    /// The rules under which the match's record file has games already, the likeliest first.
    pub earlier_rules: &'a [EarlierRules],
}

/// A build of a game's rules that stored games go by.
pub struct EarlierRules {
    pub build: String,
    /// Some of those games.
    pub games: Vec<Record>,
}

impl BoardRequest<'_> {
    pub fn maps(&self) -> Result<&[String]> {
        self.list("map", self.settings.map.as_deref())
    }

    pub fn sizes(&self) -> Result<&[String]> {
        self.list("size", self.settings.size.as_deref())
    }

    fn list<'a>(&self, key: &str, values: Option<&'a [String]>) -> Result<&'a [String]> {
        let (values, limit) = (values.unwrap_or_default(), limits::LISTED_BOARDS);
        if values.len() > limit {
            let complaint = format!("has {} values, over the limit of {limit}", values.len());
            return Err(self.origins.error(key, complaint));
        }
        Ok(values)
    }
}
