//! A recorded game, played again by its referee.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use super::Scenes;
use crate::base::{Error, Result};
use crate::contracts::{
    Action, Decision, Event, GameInfo, Outcome, Record, Referee, SeatResult, SeatTurn, Timing,
    ValueGrid,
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

/// Opens many replays, and loads each build of the rules once.
#[derive(Default)]
pub struct Replayer {
    /// By the game's name and build.
    games: HashMap<(String, Option<String>), LoadedRules>,
}

type LoadedRules = Result<Arc<dyn Game>>;

impl Replayer {
    pub fn open(&mut self, record: Record) -> Result<Replay> {
        let rules = (record.game.clone(), record.rules().map(str::to_owned));
        let game = self.games.entry(rules).or_insert_with(|| games::of_record(&record));
        Replay::new(game.clone()?, record)
    }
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
        let mut replay = Self {
            game,
            record,
            mismatch: None,
            scenes: Scenes::default(),
            actions: Vec::new(),
            action_texts: Vec::new(),
            reloads,
        };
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
                None => referee.advance(&played)?.pop().map(|it| it.cause),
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
        if self.record.unfinished {
            return Ok(referee.to_act().is_empty().then(|| "the game ends after all".into()));
        }
        let outcome = referee.outcome()?;
        let has_scores = referee.to_act().is_empty() || outcome.counted.is_some();
        Ok(difference(&self.record, &outcome, &out).filter(|_| has_scores))
    }

    pub fn game(&self) -> &GameInfo {
        self.game.info()
    }

    pub fn rules(&self) -> Arc<dyn Game> {
        Arc::clone(&self.game)
    }

    /// The times that the game was played with.
    pub fn timing(&self) -> Timing {
        let time = match self.record.budget_ms.map(Duration::from_millis) {
            time if time == self.game().budget => None,
            time => time.or(Some(Duration::ZERO)),
        };
        let first_time = self.record.first_budget_ms.map(Duration::from_millis);
        Timing { time, first_time, ..Timing::default() }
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
        let whole = |place: usize| {
            let mut event = events[place].clone();
            if event.value_changes.take().is_some() {
                event.values = values_after(&events[..=place], event.seat).values();
            }
            event
        };
        Decision { seats: self.plays(turn), events: (start..end).map(whole).collect() }
    }

    /// The same without the events.
    pub fn plays(&self, turn: usize) -> Vec<SeatTurn> {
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
        self.record.seats.iter().enumerate().map(seat).collect()
    }

    /// The action that `seat` played in `turn`.
    pub fn action(&self, turn: usize, seat: usize) -> Option<&[u8]> {
        self.actions.get(turn)?[seat].as_deref()
    }

    /// The game after `turn` turns.
    pub fn referee_at(&self, turn: usize) -> Result<Box<dyn Referee>> {
        self.walk(turn, |_, _| Ok(()))
    }

    /// Plays the game up to `turn`, and lets `visit` see each position before that one.
    pub fn walk(
        &self,
        turn: usize,
        mut visit: impl FnMut(&mut dyn Referee, usize) -> Result<()>,
    ) -> Result<Box<dyn Referee>> {
        let mut referee = self.game.reopen(&self.record)?.referee;
        for (number, played) in self.actions[..turn].iter().enumerate() {
            visit(&mut *referee, number)?;
            referee.advance(played)?;
        }
        Ok(referee)
    }
}

/// The last values that `seat` gave in `events`.
fn values_after(events: &[Event], seat: usize) -> ValueGrid {
    let whole = events.iter().rposition(|event| event.seat == seat && !event.values.is_empty());
    let mut grid = ValueGrid::default();
    for event in events[whole.unwrap_or(0)..].iter().filter(|event| event.seat == seat) {
        if !event.values.is_empty() {
            grid.replace(&event.values);
        }
        event.value_changes.iter().for_each(|changes| grid.apply(changes, event.wide_values));
    }
    grid
}

fn difference(record: &Record, outcome: &Outcome, out: &[bool]) -> Option<String> {
    let (scores, ranks): (Vec<f64>, Vec<u32>) =
        record.seats.iter().map(|seat| (seat.score, seat.rank)).unzip();
    // A record that another tool has rewritten may have lost digits.
    let is_off = |(recorded, found): (&f64, &f64)| (recorded - found).abs() > 1e-6 * found.abs();
    if scores.iter().zip(&outcome.scores).any(is_off) {
        let found = &outcome.scores;
        return Some(format!("the scores come out as {found:?}, but the record says {scores:?}"));
    }
    let found = outcome.ranks(out);
    if ranks != found {
        return Some(format!("the ranks come out as {found:?}, but the record says {ranks:?}"));
    }
    let differs = |(key, recorded): &(&String, _)| {
        // The actions were given, and a hash set among them is written in any order.
        !key.ends_with("actions")
            && outcome.details.get(*key).is_some_and(|found| found != *recorded)
    };
    let field = record.details.iter().find(differs).map(|(key, _)| key.as_str());
    field
        .or((record.won != outcome.won).then_some("won"))
        .map(|key| format!("`{key}` comes out differently"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_decision_has_whole_values_whichever_form_the_record_has() {
        let line = include_str!("../../tests/data/format-1.jsonl").lines().next().unwrap();
        let mut record: Record = serde_json::from_str(line).unwrap();
        let events = json!([
            { "turn": 0, "seat": 0, "kind": "log", "values": [[1, 2]] },
            { "turn": 0, "seat": 1, "kind": "log", "values": [[9]] },
            { "turn": 1, "seat": 0, "kind": "log", "value_changes": [[0, 1, null], [64, 2, 0.5]] },
        ]);
        record.events = serde_json::from_value(events).unwrap();
        let values = &Replay::open(record).unwrap().decision(1).events[0].values;
        assert_eq!(json!(values), json!([[null, 2], [null, 0.5, 0.5]]));
    }
}
