//! Khiva's own fields of a record: its map as rows, and a letter for each action.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use turncoat_plugin_api::khiva::{Action, Board};

use crate::base::{Error, Result};
use crate::contracts::{Params, Record, fields_of};
use crate::games::rules::{Details, RecordLayout};

pub const LAYOUT: RecordLayout = RecordLayout { write, read };

/// The letter of a seat that faulted.
const NOTHING: char = '-';

#[derive(Serialize, Deserialize)]
struct Fields {
    map: Vec<String>,
    #[serde(default)]
    map_name: String,
    max_turns: u32,
    actions: Vec<String>,
}

/// A game on `board`, before its first turn. Without `max_turns`, the limit is the board's own.
pub fn start(board: &Board, map_name: String, max_turns: Option<u32>) -> Details {
    let max_turns = max_turns.unwrap_or(board.turn_limit());
    Details {
        settings: Params::from_iter([("max_turns".into(), max_turns.into())]),
        map: Some(board.to_string()),
        map_name: Some(map_name),
        ..Details::default()
    }
}

fn write(game: &Details) -> Map<String, Value> {
    let letter = |action: &Value| action.as_str().and_then(|it| it.chars().next());
    let letters = |turn: &Vec<Value>| turn.iter().map(|it| letter(it).unwrap_or(NOTHING)).collect();
    fields_of(&Fields {
        map: game.map.iter().flat_map(|map| map.lines()).map(str::to_owned).collect(),
        map_name: game.map_name.clone().unwrap_or_default(),
        max_turns: game.settings["max_turns"].as_u64().unwrap_or_default() as u32,
        actions: game.actions.iter().map(letters).collect(),
    })
}

fn read(record: &Record) -> Result<Details> {
    let fields: Fields = record.details()?;
    let board: Board = (fields.map.join("\n").parse())
        .map_err(|error| Error::new(format!("its map is damaged: {error}")))?;
    let seats = record.seats.len();
    let starts = board.players().len();
    if starts != seats {
        return Err(Error::new(format!("it has {seats} seats, but its map has {starts} starts")));
    }
    let turn = |(turn, letters): (usize, &String)| {
        let known = |letter| letter == NOTHING || Action::from_letter(letter).is_some();
        if letters.len() != seats || !letters.chars().all(known) {
            return Err(Error::new(format!(
                "the actions of turn {turn} are {letters:?}, and not one letter per seat"
            )));
        }
        Ok(letters.chars().map(|letter| serde_json::json!(Action::from_letter(letter))).collect())
    };
    let actions = fields.actions.iter().enumerate().map(turn).collect::<Result<_>>()?;
    Ok(Details { actions, ..start(&board, fields.map_name, Some(fields.max_turns)) })
}
