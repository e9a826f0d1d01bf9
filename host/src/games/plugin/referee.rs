//! The referee of a game whose rules run in a worker.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;
use serde_json::Value;
use turncoat_plugin_api::Scene;
use turncoat_plugin_api::wire::game::{self as payload, Description, Position, operation};
use turncoat_plugin_api::wire::{self, Refusal};

use super::details::{Details, Recorded};
use super::library::{RulesLibrary, RulesWorker};
use super::{scene, view_text};
use crate::base::{Error, Result, interrupt, text};
use crate::contracts::{Action, Illegal, Outcome, Record, Referee};
use crate::games::game::Reopened;

/// Rules that ask a seat again after a fault would wait for ever for one that is out.
const MAX_UNPLAYED_TURNS: u32 = 1000;

/// The settings that the rules read, or `None` if they take any.
pub type KnownSettings = Option<Vec<String>>;

pub struct PluginReferee {
    rules: RulesWorker,
    details: Details,
    seats: usize,
    max_turns: u32,
    /// The game's id, if a failure is to be saved for repeating. In a replay it is not.
    saves_failures_as: Option<String>,
    /// The seats to ask, each with its view.
    to_act: Vec<(usize, ByteBuf)>,
}

impl PluginReferee {
    pub fn new(
        rules: RulesWorker,
        details: Details,
        seats: usize,
        max_turns: u32,
        saves_failures_as: Option<String>,
    ) -> Self {
        Self { rules, details, seats, max_turns, saves_failures_as, to_act: Vec::new() }
    }

    /// Sets up the position before the first turn, unless the rules refuse to.
    pub fn start(&mut self) -> Result<Result<KnownSettings, Refusal>> {
        let (settings, map) = (wire::encode(&self.details.settings), self.details.map.clone());
        let new = payload::New { seed: self.details.round_seed, seats: self.seats, settings, map };
        let position: Position = match self.try_call(operation::NEW, &wire::encode(&new))? {
            Ok(output) => self.rules.decode(&output)?,
            Err(refusal) => return Ok(Err(refusal)),
        };
        self.set_to_act(position.to_act).map(|()| Ok(position.known))
    }

    /// The width and height of the grid before the first turn, if the rules draw one.
    pub fn first_grid(mut self) -> Option<(usize, usize)> {
        self.saves_failures_as = None;
        self.start().ok()?.ok()?;
        let scene = self.call::<Option<Scene>>(operation::SCENE, &None::<usize>).ok()??;
        (scene.width > 0).then_some((scene.width, scene.height))
    }

    fn set_to_act(&mut self, mut to_act: Vec<(usize, ByteBuf)>) -> Result<()> {
        to_act.sort_by_key(|&(seat, _)| seat);
        to_act.dedup_by_key(|&mut (seat, _)| seat);
        if let Some((seat, _)) = to_act.last().filter(|&&(seat, _)| seat >= self.seats) {
            let seats = text::count(self.seats, "seat");
            return Err(self.failure(format!("`to_act` names seat {seat} in a game of {seats}")));
        }
        if !to_act.is_empty() && self.turn() >= self.max_turns {
            return Err(self.failure(format!(
                "the game never ends: it is not over after {} turns, the limit of `max_turns`",
                self.turn()
            )));
        }
        self.to_act = to_act;
        Ok(())
    }

    /// The action that `text` stands for, in JSON or in the game's text protocol.
    pub fn read_action(&mut self, text: &str, protocol: bool) -> Result<Result<Action, String>> {
        let input = wire::encode(&payload::ReadAction { text: text.into(), protocol });
        Ok(self.try_call(operation::READ_ACTION, &input)?.map_err(|refusal| refusal.text))
    }

    fn call<T: DeserializeOwned>(&mut self, operation: u32, input: &impl Serialize) -> Result<T> {
        self.rules.call(operation, input).map_err(|error| self.repeatable(error))
    }

    fn try_call(&mut self, operation: u32, input: &[u8]) -> Result<Result<Vec<u8>, Refusal>> {
        self.rules.try_call(operation, input).map_err(|error| self.repeatable(error))
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        self.repeatable(self.rules.library.failure(cause))
    }

    /// Adds the turn, and a command that plays the game up to the failure without any bot.
    fn repeatable(&self, error: Error) -> Error {
        self.with_command(error.detail(format!("after {}", text::count(self.turn(), "turn"))))
    }

    fn with_command(&self, error: Error) -> Error {
        let game = self.saves_failures_as.as_ref().filter(|_| !interrupt::is_raised());
        let details = Details { max_turns: Some(self.max_turns), ..self.details.clone() };
        match game.map(|game| details.save_failure(game, self.seats)) {
            Some(Ok(file)) => error.hint(format!(
                "turncoat replay {} --game {}",
                text::shell_word(&file),
                text::shell_word(&self.rules.library.source)
            )),
            _ => error,
        }
    }

    /// Notes a turn in which the rules failed, with the help of a fresh worker.
    fn add_failed_turn(&mut self, actions: &[Option<Action>]) {
        let Ok(mut rules) = self.rules.library.worker() else { return };
        let json = |action: &Option<Action>| action_json(&mut rules, action.as_deref()?).ok()?;
        let played: Vec<_> = actions.iter().map(json).collect();
        self.details.push(&played, &Vec::from_iter(0..actions.len()), actions);
    }

    /// A seat's view as text; `None` if the rules give it none now.
    fn view_lines(&mut self, seat: usize) -> Result<Option<Vec<String>>> {
        let view = self.try_call(operation::VIEW, &wire::encode(&seat))?;
        Ok(view.ok().map(|view| view_text::lines(&view)))
    }

    /// The views of the seats that `viewer` may see. Seats that see the same are listed once.
    fn views_as_text(&mut self, viewer: Option<usize>) -> Result<Scene> {
        let mut views: Vec<(Vec<String>, Vec<String>)> = Vec::new();
        for seat in viewer.map_or(0..self.seats, |seat| seat..seat + 1) {
            let Some(lines) = self.view_lines(seat)? else { continue };
            match views.iter_mut().find(|(_, seen)| *seen == lines) {
                Some((seats, _)) => seats.push(seat.to_string()),
                None => views.push((vec![seat.to_string()], lines)),
            }
        }
        let mut scene = Scene::default();
        for (seats, lines) in views {
            scene.lines.push(match seats.as_slice() {
                [seat] => format!("seat {seat} sees"),
                _ => format!("seats {} see", seats.join(", ")),
            });
            scene.lines.extend(lines.iter().map(|line| format!("  {line}")));
        }
        let to_act: Vec<String> = self.to_act.iter().map(|(seat, _)| seat.to_string()).collect();
        scene.status = match to_act.as_slice() {
            [] => "the game is over".into(),
            [seat] => format!("seat {seat} to act"),
            seats => format!("seats {} to act", seats.join(", ")),
        };
        Ok(scene)
    }
}

/// `record` at its start under `rules`, with the actions that were played.
pub fn reopen(rules: &Arc<RulesLibrary>, game: &Description, record: &Record) -> Result<Reopened> {
    let recorded: Details = record.details()?;
    let seats = record.seats.len();
    let seats_in_words = text::count(seats, "seat");
    if !(game.min_seats..=game.max_seats).contains(&seats) {
        return Err(Error::new(format!("the rules allow no game of {seats_in_words}")));
    }
    let max_turns = recorded.max_turns.unwrap_or(u32::MAX);
    let mut referee = PluginReferee::new(rules.worker()?, recorded.start(), seats, max_turns, None);
    referee.start()?.map_err(|refusal| Error::new(refusal.text))?;
    let mut actions = Vec::new();
    for (turn, played) in recorded.actions.iter().enumerate() {
        let damaged =
            |cause| Error::new(format!("the actions of turn {turn} are damaged: {cause}"));
        if played.len() != seats {
            return Err(damaged(format!("the game has {seats_in_words}")));
        }
        let read = |seat| match recorded.action(turn, seat).map_err(damaged)? {
            None => Ok(None),
            Some(Recorded::Exact(action)) => Ok(Some(action)),
            Some(Recorded::Json(json)) => {
                referee.read_action(&json, false)?.map(Some).map_err(damaged)
            }
        };
        actions.push((0..seats).map(read).collect::<Result<_>>()?);
    }
    Ok(Reopened { referee: Box::new(referee), actions })
}

fn action_json(rules: &mut RulesWorker, action: &[u8]) -> Result<Option<String>> {
    let output = rules.try_call(operation::WRITE_ACTION, action)?;
    output.ok().map(|output| rules.decode(&output)).transpose()
}

/// A string stands without its quotes.
fn readable(json: String) -> String {
    serde_json::from_str(&json).unwrap_or(json)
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

    fn may_have_secrets(&self) -> bool {
        true
    }

    fn view(&self, seat: usize) -> Vec<u8> {
        let view = self.to_act.iter().find(|&&(asked, _)| asked == seat);
        view.map(|(_, view)| view.to_vec()).unwrap_or_default()
    }

    fn check(&mut self, seat: usize, action: &[u8]) -> Result<Result<(), String>> {
        let check = wire::encode(&payload::Check { seat, action: action.to_vec() });
        Ok(self.try_call(operation::CHECK, &check)?.map(drop).map_err(|refusal| refusal.text))
    }

    fn check_protocol(&mut self, seat: usize, action: &[u8]) -> Result<()> {
        let input = wire::encode(&payload::Check { seat, action: action.to_vec() });
        self.rules.call_if_supported(operation::CHECK_PROTOCOL, &input).map(drop)
    }

    fn is_plugin(&self) -> bool {
        true
    }

    fn undecodable(&mut self, action: &[u8]) -> Result<Option<String>> {
        Ok(self.try_call(operation::WRITE_ACTION, action)?.err().map(|refusal| refusal.text))
    }

    fn advance(&mut self, actions: &[Option<Action>], _thought: Duration) -> Result<Vec<Illegal>> {
        let bytes = actions.iter().map(|action| action.clone().map(ByteBuf::from)).collect();
        let position: Position = self
            .rules
            .call(operation::ADVANCE, &payload::Advance { actions: bytes })
            .map_err(|error| {
                let error = error.detail(format!("in turn {}", self.turn()));
                self.add_failed_turn(actions);
                self.with_command(error)
            })?;
        self.details.push(&position.played, &position.inexact, actions);
        self.set_to_act(position.to_act)?;
        let had_acted = |&(seat, _): &(usize, _)| actions.get(seat).is_some_and(Option::is_some);
        let illegal = position.illegal.into_iter().filter(had_acted);
        Ok(illegal.map(|(seat, cause)| Illegal { seat, cause }).collect())
    }

    fn outcome(&mut self) -> Result<Outcome> {
        let scores: Vec<f64> = self.call(operation::SCORES, &())?;
        if scores.len() != self.seats || !scores.iter().all(|score| score.is_finite()) {
            let scores = text::clip(&format!("{scores:?}"), 200);
            return Err(self.failure(format!(
                "`scores` gives {scores}, and not one finite number for each seat"
            )));
        }
        Ok(Outcome::new(scores, &self.details))
    }

    fn scene(&mut self, viewer: Option<usize>) -> Result<Scene> {
        let scene: Option<Scene> = self.call(operation::SCENE, &viewer)?;
        let scene = scene.map_or_else(|| self.views_as_text(viewer), Ok)?;
        let checked = scene::check(&scene, self.seats);
        checked.map(|()| scene).map_err(|cause| self.failure(format!("`scene` is wrong: {cause}")))
    }

    /// JSON, where the view can be JSON.
    fn position(&mut self, seat: usize) -> Result<String> {
        let input = wire::encode(&payload::WriteView { seat, protocol: false });
        match self.try_call(operation::WRITE_VIEW, &input)? {
            Ok(output) => self.rules.decode(&output),
            Err(_) => Ok(self.view_lines(seat)?.unwrap_or_default().join("\n")),
        }
    }

    fn action_text(&mut self, action: &[u8]) -> Result<String> {
        Ok(action_json(&mut self.rules, action)?.map_or_else(|| "?".into(), readable))
    }

    /// A person may type JSON, a bare word for a JSON string, or a line of the text protocol.
    fn parse_action(&mut self, text: &str) -> Result<Result<Action, String>> {
        let is_json = serde_json::from_str::<Value>(text).is_ok();
        let quoted = Value::from(text).to_string();
        let mut action = self.read_action(if is_json { text } else { &quoted }, false)?;
        for (text, protocol) in [(&*quoted, false), (text, true)] {
            if action.is_err() {
                action = self.read_action(text, protocol)?.or(action);
            }
        }
        Ok(action)
    }

    fn legal_actions(&mut self, seat: usize) -> Result<Vec<String>> {
        let actions: Vec<String> = self.call(operation::LEGAL_ACTIONS, &seat)?;
        Ok(actions.into_iter().map(readable).collect())
    }

    fn random_action(&mut self, seat: usize, seed: u64) -> Result<Option<Action>> {
        let action: Option<ByteBuf> = self.call(operation::RANDOM_ACTION, &(seat, seed))?;
        Ok(action.map(ByteBuf::into_vec))
    }

    fn program_input(&mut self, seat: usize) -> Result<String> {
        let input = wire::encode(&payload::WriteView { seat, protocol: true });
        let output = self.try_call(operation::WRITE_VIEW, &input)?.map_err(|refusal| {
            Error::new(format!("the view cannot be written for a program: {}", refusal.text))
                .hint("implement `Game::write_view`, or give the view types that JSON has")
        })?;
        self.rules.decode(&output)
    }

    fn parse_program_line(&mut self, line: &str) -> Result<Result<Action, String>> {
        self.read_action(line, true)
    }
}
