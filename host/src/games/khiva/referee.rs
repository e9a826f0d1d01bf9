//! Khiva's rules as a referee, with the letters that its records hold.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::khiva::{self, Board, MAX_PLAYERS, Position};
use turncoat_plugin_api::{Rules, Scene, wire};

use super::protocol;
use crate::base::{Error, Result};
use crate::contracts::{Action, Illegal, Outcome, Record, Referee};
use crate::games::game::Reopened;

/// In a record, the letter of a seat that faulted.
const NOTHING: char = '-';

/// Khiva's own fields of a record.
#[derive(Serialize, Deserialize)]
struct Details {
    map: Vec<String>,
    #[serde(default)]
    map_name: String,
    max_turns: u32,
    actions: Vec<String>,
}

pub struct KhivaReferee {
    position: Position,
    details: Details,
}

impl KhivaReferee {
    pub fn new(board: Board, map_name: String, max_turns: Option<u32>) -> Self {
        let max_turns = max_turns.unwrap_or(board.turn_limit());
        let map = board.to_string().lines().map(str::to_owned).collect();
        let details = Details { map, map_name, max_turns, actions: Vec::new() };
        Self { position: Position::on(board, Some(max_turns)), details }
    }
}

fn decode(action: &[u8]) -> Result<khiva::Action, String> {
    wire::decode(action).map_err(|error| format!("its answer is no action: {error}"))
}

impl Referee for KhivaReferee {
    fn turn(&self) -> u32 {
        self.details.actions.len() as u32
    }

    fn to_act(&self) -> Vec<usize> {
        self.position.to_act()
    }

    fn max_unplayed_turns(&self) -> u32 {
        self.details.max_turns
    }

    fn view(&self, seat: usize) -> Vec<u8> {
        wire::encode(&self.position.view(seat))
    }

    fn check(&mut self, _seat: usize, action: &[u8]) -> Result<Result<(), String>> {
        Ok(decode(action).map(drop))
    }

    fn advance(&mut self, actions: &[Option<Action>], _: Duration) -> Result<Vec<Illegal>> {
        let (mut played, mut illegal) = ([None; MAX_PLAYERS], Vec::new());
        for (seat, action) in actions.iter().enumerate() {
            match action.as_deref().map(decode).transpose() {
                Ok(action) => played[seat] = action,
                Err(cause) => illegal.push(Illegal { seat, cause }),
            }
        }
        let letter = |action: &Option<_>| action.map_or(NOTHING, khiva::Action::letter);
        self.details.actions.push(played[..actions.len()].iter().map(letter).collect());
        self.position.advance(&played);
        Ok(illegal)
    }

    fn outcome(&mut self) -> Result<Outcome> {
        Ok(Outcome::new(self.position.scores(), &self.details))
    }

    fn scene(&mut self, viewer: Option<usize>) -> Result<Scene> {
        Ok(self.position.scene(viewer).unwrap_or_default())
    }

    fn position(&mut self, seat: usize) -> Result<String> {
        Ok(self.position.view(seat).to_string())
    }

    fn action_text(&mut self, action: &[u8]) -> Result<String> {
        Ok(decode(action).map_or('?', khiva::Action::letter).into())
    }

    fn parse_action(&mut self, text: &str) -> Result<Result<Action, String>> {
        Ok(protocol::parse_action(text).map(|action| wire::encode(&action)))
    }
}

pub fn reopen(record: &Record) -> Result<Reopened> {
    let details: Details = record.details()?;
    let board: Board = (details.map.join("\n").parse())
        .map_err(|error| Error::new(format!("its map is damaged: {error}")))?;
    let (seats, starts) = (record.seats.len(), board.players().len());
    if starts != seats {
        return Err(Error::new(format!("it has {seats} seats, but its map has {starts} starts")));
    }
    let turn = |(turn, letters): (usize, &String)| {
        let known = |letter| letter == NOTHING || khiva::Action::from_letter(letter).is_some();
        if letters.len() != seats || !letters.chars().all(known) {
            return Err(Error::new(format!(
                "the actions of turn {turn} are {letters:?}, and not one letter per seat"
            )));
        }
        let action = |letter| khiva::Action::from_letter(letter).map(|it| wire::encode(&it));
        Ok(letters.chars().map(action).collect())
    };
    let actions = details.actions.iter().enumerate().map(turn).collect::<Result<_>>()?;
    let referee = KhivaReferee::new(board, details.map_name, Some(details.max_turns));
    Ok(Reopened { referee: Box::new(referee), actions })
}
