//! A recorded game, played again by its referee.

use std::sync::Arc;
use std::time::Duration;

use super::Scenes;
use crate::base::{Error, Result};
use crate::contracts::{
    Action, Decision, Event, GameInfo, Outcome, Record, Referee, SeatResult, SeatTurn,
};
use crate::games::{self, Game, Reopened};

pub struct Replay {
    game: Arc<dyn Game>,
    pub record: Record,
    /// How the game played again differs from the record, if it does.
    pub mismatch: Option<String>,
    pub scenes: Scenes,
    /// For each turn, each seat's action.
    actions: Vec<Vec<Option<Action>>>,
    /// The same as a person reads them.
    action_texts: Vec<Vec<Option<String>>>,
    reloads: Vec<Event>,
}

impl Replay {
    /// Finds the rules that `record` was played under, and plays it again.
    pub fn open(record: Record) -> Result<Self> {
        Self::new(games::of_record(&record)?, record)
    }

    pub fn new(game: Arc<dyn Game>, mut record: Record) -> Result<Self> {
        let index = record.index;
        record.events.sort_by_key(|event| event.turn);
        let reloads = record.reloads().cloned().collect();
        let (mismatch, scenes, actions, action_texts) = Default::default();
        let mut replay = Self { game, record, mismatch, scenes, actions, action_texts, reloads };
        replay.mismatch = replay
            .play()
            .map_err(|error: Error| error.under(format!("game {index} cannot be replayed")))?;
        Ok(replay)
    }

    /// Plays the recorded actions for as long as they can be played, and gives the mismatch.
    fn play(&mut self) -> Result<Option<String>> {
        let Reopened { mut referee, actions } = self.game.reopen(&self.record)?;
        self.scenes.push(referee.scene(None)?);
        for (turn, played) in actions.into_iter().enumerate() {
            let to_act = referee.to_act();
            let is_unasked = |seat: &usize| played[*seat].is_some() && !to_act.contains(seat);
            let cause = match (0..played.len()).find(is_unasked) {
                _ if to_act.is_empty() => Some("the game is over by then".to_owned()),
                Some(seat) => Some(format!("it is not seat {seat}'s turn")),
                None => referee.advance(&played, Duration::ZERO)?.pop().map(|it| it.cause),
            };
            if let Some(cause) = cause {
                return Ok(Some(format!("turn {turn} cannot be played: {cause}")));
            }
            let text = |action: &Option<Action>| {
                action.as_deref().map(|action| referee.action_text(action)).transpose()
            };
            self.action_texts.push(played.iter().map(text).collect::<Result<_, _>>()?);
            self.actions.push(played);
            self.scenes.push(referee.scene(None)?);
        }
        let out: Vec<bool> = self.record.seats.iter().map(|seat| seat.out).collect();
        if referee.to_act().into_iter().any(|seat| !out[seat]) {
            return Ok(Some("the actions end before the game does".into()));
        }
        Ok(difference(&self.record, &referee.outcome()?, &out))
    }

    pub fn game(&self) -> &GameInfo {
        self.game.info()
    }

    pub fn rules(&self) -> Arc<dyn Game> {
        Arc::clone(&self.game)
    }

    /// The turns played.
    pub fn turns(&self) -> usize {
        self.actions.len()
    }

    /// What the seats did in the position before `turn`.
    pub fn decision(&self, turn: usize) -> Decision {
        let events = &self.record.events;
        let start = events.partition_point(|event| (event.turn as usize) < turn);
        let end = events.partition_point(|event| event.turn as usize <= turn);
        let seat = |(number, seat): (usize, &SeatResult)| {
            let applies = move |event: &&Event| event.seat == number && event.turn as usize <= turn;
            let reloads = || self.reloads.iter().rev().filter(applies);
            SeatTurn {
                bot: reloads().find_map(|it| it.bot.as_ref()).unwrap_or(&seat.bot).clone(),
                build: reloads().find_map(|it| it.build.as_ref()).unwrap_or(&seat.build).clone(),
                action: self.action_texts.get(turn).and_then(|texts| texts[number].clone()),
                think_us: seat.think_us.get(turn).copied().flatten(),
                metrics: seat.metrics_at(turn),
                out: seat.out && turn >= seat.think_us.len(),
            }
        };
        Decision {
            seats: self.record.seats.iter().enumerate().map(seat).collect(),
            events: events[start..end].to_vec(),
        }
    }

    /// Plays the game up to `turn`, and lets `visit` see each position before that one.
    pub fn walk(
        &self,
        turn: usize,
        mut visit: impl FnMut(&mut dyn Referee) -> Result<()>,
    ) -> Result<Box<dyn Referee>> {
        let mut referee = self.game.reopen(&self.record)?.referee;
        for played in &self.actions[..turn] {
            visit(&mut *referee)?;
            referee.advance(played, Duration::ZERO)?;
        }
        Ok(referee)
    }
}

fn difference(record: &Record, outcome: &Outcome, out: &[bool]) -> Option<String> {
    let (scores, ranks): (Vec<f64>, Vec<u32>) =
        record.seats.iter().map(|seat| (seat.score, seat.rank)).unzip();
    // A record that another tool has rewritten may have lost digits.
    if scores.iter().zip(&outcome.scores).any(|(recorded, found)| (recorded - found).abs() > 1e-6) {
        let found = &outcome.scores;
        return Some(format!("the scores come out as {found:?}, but the record says {scores:?}"));
    }
    let found = outcome.ranks(out);
    if ranks != found {
        return Some(format!("the ranks come out as {found:?}, but the record says {ranks:?}"));
    }
    let differs = |(key, recorded): &(&String, _)| {
        outcome.details.get(*key).is_some_and(|found| found != *recorded)
    };
    let field = record.details.iter().find(differs).map(|(key, _)| key.as_str());
    field
        .or((record.won != outcome.won).then_some("won"))
        .map(|key| format!("`{key}` comes out differently"))
}
