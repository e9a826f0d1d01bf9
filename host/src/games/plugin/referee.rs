//! The referee of a game whose rules run in a worker.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use serde_json::Value;
use turncoat_plugin_api::Scene;
use turncoat_plugin_api::wire::game::{self as payload, Position, operation};
use turncoat_plugin_api::wire::{self, Refusal};

use super::library::RulesWorker;
use super::scene;
use crate::base::{Result, text};
use crate::contracts::{Action, Illegal, Outcome, Params, Referee};

/// A plugin game's own fields of a record: all that starts it again, and what was played.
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
}

/// A game at its start with the settings that its rules read, or else their refusal.
pub type Started = Result<(PluginReferee, Option<Vec<String>>), Refusal>;

/// Rules that ask a seat again after a fault would wait for ever for one that is out.
const MAX_UNPLAYED_TURNS: u32 = 1000;

pub struct PluginReferee {
    rules: RulesWorker,
    details: Details,
    seats: usize,
    max_turns: u32,
    /// The seats to ask, each with its view.
    to_act: Vec<(usize, ByteBuf)>,
}

impl PluginReferee {
    pub fn start(
        mut rules: RulesWorker,
        details: Details,
        seats: usize,
        max_turns: u32,
    ) -> Result<Started> {
        let (settings, map) = (wire::encode(&details.settings), details.map.clone());
        let new = payload::New { seed: details.round_seed, seats, settings, map };
        let position = match rules.try_call(operation::NEW, &wire::encode(&new))? {
            Ok(output) => wire::decode::<Position>(&output).map_err(|error| rules.error(error))?,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut referee = Self { rules, details, seats, max_turns, to_act: Vec::new() };
        referee.set_to_act(position.to_act)?;
        Ok(Ok((referee, position.known)))
    }

    fn set_to_act(&mut self, mut to_act: Vec<(usize, ByteBuf)>) -> Result<()> {
        to_act.sort_by_key(|&(seat, _)| seat);
        to_act.dedup_by_key(|&mut (seat, _)| seat);
        if let Some((seat, _)) = to_act.last().filter(|&&(seat, _)| seat >= self.seats) {
            let seats = text::count(self.seats, "seat");
            return Err(self
                .rules
                .error(format!("`to_act` names seat {seat} in a game of {seats}")));
        }
        if !to_act.is_empty() && self.turn() >= self.max_turns {
            let cause = format!("the game is not over after {} turns", self.turn());
            return Err(self.rules.error(cause).hint("end it in `to_act`, or raise `max_turns`"));
        }
        self.to_act = to_act;
        Ok(())
    }

    /// The action that `text` stands for, in JSON or in the game's text protocol.
    pub fn read_action(&mut self, text: &str, protocol: bool) -> Result<Result<Action, String>> {
        let input = wire::encode(&payload::ReadAction { text: text.into(), protocol });
        Ok(self.rules.try_call(operation::READ_ACTION, &input)?.map_err(|refusal| refusal.text))
    }

    /// The views of the seats that `viewer` may see, for a game that draws no scene.
    fn views_as_text(&mut self, viewer: Option<usize>) -> Result<Scene> {
        let mut scene = Scene::default();
        for seat in viewer.map_or(0..self.seats, |seat| seat..seat + 1) {
            scene.lines.push(format!("seat {seat} sees {}", self.position(seat)?));
        }
        Ok(scene)
    }
}

impl Referee for PluginReferee {
    fn turn(&self) -> u32 {
        self.details.actions.len() as u32
    }

    fn to_act(&self) -> Vec<usize> {
        self.to_act.iter().map(|&(seat, _)| seat).collect()
    }

    fn max_unplayed_turns(&self) -> u32 {
        MAX_UNPLAYED_TURNS.min(self.max_turns / 2)
    }

    fn view(&self, seat: usize) -> Vec<u8> {
        let view = self.to_act.iter().find(|&&(asked, _)| asked == seat);
        view.map(|(_, view)| view.to_vec()).unwrap_or_default()
    }

    fn check(&mut self, seat: usize, action: &[u8]) -> Result<Result<(), String>> {
        let check = wire::encode(&payload::Check { seat, action: action.to_vec() });
        Ok(self.rules.try_call(operation::CHECK, &check)?.map(drop).map_err(|refusal| refusal.text))
    }

    fn advance(&mut self, actions: &[Option<Action>], _thought: Duration) -> Result<Vec<Illegal>> {
        let actions = actions.iter().map(|action| action.clone().map(ByteBuf::from)).collect();
        let position: Position =
            self.rules.call(operation::ADVANCE, &payload::Advance { actions })?;
        let json = |text: Option<String>| serde_json::from_str(text.as_deref().unwrap_or("null"));
        let played = position.played.into_iter().map(json).collect::<Result<_, _>>();
        self.details.actions.push(played.map_err(|error| self.rules.error(error))?);
        self.set_to_act(position.to_act)?;
        Ok(position.illegal.into_iter().map(|(seat, cause)| Illegal { seat, cause }).collect())
    }

    fn outcome(&mut self) -> Result<Outcome> {
        let scores: Vec<f64> = self.rules.call(operation::SCORES, &())?;
        if scores.len() != self.seats || !scores.iter().all(|score| score.is_finite()) {
            let cause =
                format!("`scores` gives {scores:?}, and not one finite number for each seat");
            return Err(self.rules.error(text::clip(&cause, 300)));
        }
        Ok(Outcome::new(scores, &self.details))
    }

    fn scene(&mut self, viewer: Option<usize>) -> Result<Scene> {
        let scene: Option<Scene> = self.rules.call(operation::SCENE, &viewer)?;
        let scene = scene.map_or_else(|| self.views_as_text(viewer), Ok)?;
        let checked = scene::check(&scene, self.seats);
        checked
            .map(|()| scene)
            .map_err(|cause| self.rules.error(format!("`scene` is wrong: {cause}")))
    }

    fn position(&mut self, seat: usize) -> Result<String> {
        self.rules.call(operation::WRITE_VIEW, &payload::WriteView { seat, protocol: false })
    }

    fn action_text(&mut self, action: &[u8]) -> Result<String> {
        let output = self.rules.try_call(operation::WRITE_ACTION, action)?.ok();
        let json = output.and_then(|output| wire::decode::<String>(&output).ok());
        let json = json.unwrap_or_else(|| "?".into());
        Ok(serde_json::from_str(&json).unwrap_or(json))
    }

    fn program_input(&mut self, seat: usize) -> Result<String> {
        self.rules.call(operation::WRITE_VIEW, &payload::WriteView { seat, protocol: true })
    }

    fn parse_program_line(&mut self, line: &str) -> Result<Result<Action, String>> {
        self.read_action(line, true)
    }

    /// A person may type JSON, a bare word for a JSON string, or a line of the text protocol.
    fn parse_action(&mut self, text: &str) -> Result<Result<Action, String>> {
        let mut action = self.read_action(text, true)?;
        for json in [text.to_owned(), Value::from(text).to_string()] {
            if action.is_err() {
                action = self.read_action(&json, false)?.or(action);
            }
        }
        Ok(action)
    }
}
