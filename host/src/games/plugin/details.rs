//! A plugin game's own fields of a record, and the file that repeats a failure of its rules.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::{short_hash, text};
use crate::contracts::{FORMAT, Params};
use crate::platform::{cache, files};

const FAILURES_KEPT: usize = 20;

/// All that starts the game again, and what was played.
#[derive(Clone, Serialize, Deserialize)]
pub struct Details {
    pub rules: String,
    pub settings: Params,
    /// What `Start::seed` gave.
    pub round_seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map_name: Option<String>,
    pub actions: Vec<Vec<Value>>,
    /// The turns and seats whose `null` in `actions` is an action, such as `None`, and not the
    /// lack of one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub null_actions: Vec<(usize, usize)>,
    /// Only in the file of a failure: the limit that applied.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_turns: Option<u32>,
}

impl Details {
    /// Adds a turn, given each seat's action as JSON.
    pub fn push(&mut self, played: Vec<Option<String>>) -> serde_json::Result<()> {
        let (turn, mut actions) = (self.actions.len(), Vec::new());
        for (seat, json) in played.iter().enumerate() {
            self.null_actions.extend((json.as_deref() == Some("null")).then_some((turn, seat)));
            actions.push(serde_json::from_str(json.as_deref().unwrap_or("null"))?);
        }
        self.actions.push(actions);
        Ok(())
    }

    /// The JSON of a seat's action, if it had one.
    pub fn action(&self, turn: usize, seat: usize) -> Option<String> {
        let action = &self.actions[turn][seat];
        let is_action = !action.is_null() || self.null_actions.binary_search(&(turn, seat)).is_ok();
        is_action.then(|| action.to_string())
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
