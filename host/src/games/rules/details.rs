//! A game's start and its actions, as a record has them, and the file that repeats a failure of its rules.

use std::path::{Path, PathBuf};
use std::{fs, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::base::{Result, short_hash, text};
use crate::contracts::{Action, Case, FORMAT, Params, Record, fields_of};
use crate::platform::{cache, files};

const FAILURES_KEPT: usize = 20;
/// JSON that is shorter than this has no whole number of over 64 bits.
const WIDE_NUMBER_DIGITS: usize = 20;

/// All that starts the game again, and what was played.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Details {
    pub rules: String,
    /// An earlier build of the rules that is the same game, and whose match this continues.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_rules_as: Option<String>,
    pub settings: Params,
    /// What `Start::seed` gave.
    pub round_seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map_name: Option<String>,
    /// In a task, where the map is its input file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<Case>,
    pub actions: Vec<Vec<Value>>,
    /// The turns and seats whose `null` in `actions` is an action, such as `None`, and not the
    /// lack of one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub null_actions: Vec<(usize, usize)>,
    /// The turns and seats whose entry in `actions` only shows the action, each with the action
    /// itself as MessagePack in Base64.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exact_actions: Vec<(usize, usize, String)>,
    /// Whether the game ran over the budget that it has as a whole.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// What the rules call a score, unless it is "score".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_name: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lower_is_better: bool,
    /// Only in the file of a failure: the limit that applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_turns: Option<u32>,
}

/// How a game's records spell its [`Details`].
pub struct RecordLayout {
    pub write: fn(&Details) -> Map<String, Value>,
    pub read: fn(&Record) -> Result<Details>,
}

impl RecordLayout {
    /// Field for field.
    pub const PLAIN: Self = Self { write: fields_of, read: Record::details };
}

/// An action as a record has it.
pub enum Recorded {
    Json(String),
    Exact(Action),
}

impl Details {
    /// The same game before its first turn.
    pub fn start(&self) -> Self {
        Self {
            actions: Vec::new(),
            null_actions: Vec::new(),
            exact_actions: Vec::new(),
            ..self.clone()
        }
    }

    /// Adds a turn, given each seat's action as JSON and as it was played. The JSON of the
    /// `inexact` seats does not read as their actions.
    pub fn push(
        &mut self,
        played: &[Option<String>],
        inexact: &[usize],
        actions: &[Option<Action>],
    ) {
        let turn = self.actions.len();
        let mut values = vec![Value::Null; actions.len()];
        for (seat, (json, action)) in played.iter().zip(actions).enumerate() {
            let (Some(json), Some(action)) = (json, action) else { continue };
            let value = unrounded(json);
            if value.is_none() || inexact.contains(&seat) {
                self.exact_actions.push((turn, seat, BASE64_STANDARD.encode(action)));
            }
            values[seat] = value.unwrap_or_else(|| json.as_str().into());
            if values[seat].is_null() {
                self.null_actions.push((turn, seat));
            }
        }
        self.actions.push(values);
    }

    /// A seat's action, if it had one, or how it is damaged.
    pub fn action(&self, turn: usize, seat: usize) -> Result<Option<Recorded>, String> {
        let exact = self.exact_actions.binary_search_by_key(&(turn, seat), |it| (it.0, it.1));
        if let Ok(place) = exact {
            let action = BASE64_STANDARD.decode(&self.exact_actions[place].2);
            return Ok(Some(Recorded::Exact(action.map_err(|error| error.to_string())?)));
        }
        let action = &self.actions[turn][seat];
        let is_action = !action.is_null() || self.null_actions.binary_search(&(turn, seat)).is_ok();
        Ok(is_action.then(|| Recorded::Json(action.to_string())))
    }

    /// Writes the game so far into the cache, as a record that `replay` takes. It has no result.
    pub fn save_failure(&self, game: &str, seats: usize) -> io::Result<PathBuf> {
        let seat = json!({ "bot": "void", "build": "", "score": 0, "rank": 1, "faults": 0 });
        let mut record = json!({
            "format": FORMAT, "game": game, "match": "void", "index": 0, "seed": 0,
            "seats": vec![seat; seats],
        });
        if let (Value::Object(fields), Value::Object(own)) = (&mut record, json!(self)) {
            fields.extend(own);
        }
        let (line, folder) = (text::json_line(&record), cache::place("void", Path::new("/"))?);
        let path = folder.join(short_hash(line.as_bytes())).with_extension("jsonl");
        fs::create_dir_all(&folder)?;
        files::prune(&folder, FAILURES_KEPT - 1, u64::MAX);
        files::write_atomically(&path, line.as_bytes()).map(|()| path)
    }
}

/// `json` as a value, unless that would round one of its numbers.
fn unrounded(json: &str) -> Option<Value> {
    let value: Value = serde_json::from_str(json).ok()?;
    let is_whole = || serde_json::to_string(&value).is_ok_and(|again| again == json);
    (json.len() < WIDE_NUMBER_DIGITS || is_whole()).then_some(value)
}
