//! A recorded game, played again by its referee.

use std::time::Duration;

use crate::base::{Problem, Result};
use crate::contracts::{
    Cell, Decision, Event, Game, Outcome, Picture, Record, Referee, Reopened, SeatResult, SeatTurn,
};

pub struct Replay {
    pub game: &'static dyn Game,
    pub record: Record,
    /// How the game played again differs from the record, if it does.
    pub mismatch: Option<String>,
    actions: Vec<Vec<Option<Vec<u8>>>>,
    /// The position before each turn, and the last one.
    steps: Vec<Step>,
    reloads: Vec<Event>,
}

/// A long game on a large board does not fit in memory as whole pictures.
pub struct Step {
    /// With its cells only at every `KEYFRAME`th turn.
    pub picture: Picture,
    /// The cells that differ from the step before, by index.
    pub changes: Vec<(u16, Cell)>,
}

const KEYFRAME: usize = 64;

impl Replay {
    pub fn new(game: &'static dyn Game, mut record: Record) -> Result<Self> {
        let Reopened { mut referee, mut actions } = reopen(game, &record)?;
        record.events.sort_by_key(|event| event.turn);
        let (mut steps, mut cells, mut mismatch) = (Vec::new(), Vec::new(), None);
        for turn in 0.. {
            let mut picture = referee.picture();
            let changed = (0..)
                .zip(&picture.cells)
                .filter(|&(index, cell)| cells.get(usize::from(index)) != Some(cell));
            let changes = changed.map(|(index, &cell)| (index, cell)).collect();
            cells = if turn % KEYFRAME == 0 {
                picture.cells.clone()
            } else {
                std::mem::take(&mut picture.cells)
            };
            steps.push(Step { picture, changes });
            let Some(played) = actions.get(turn) else { break };
            let illegal = played.iter().flatten().find_map(|action| referee.check(action).err());
            if let Some(cause) =
                referee.is_over().then(|| "the game is over by then".to_owned()).or(illegal)
            {
                mismatch = Some(format!("turn {turn} cannot be played: {cause}"));
                actions.truncate(turn);
                break;
            }
            referee.advance(played, Duration::ZERO)?;
        }
        let out: Vec<bool> = record.seats.iter().map(|seat| seat.out).collect();
        let broke_off = record.error.is_some() || record.answer.is_some() || out.contains(&true);
        let unfinished = (!referee.is_over() && !broke_off)
            .then(|| "the actions end before the game does".to_owned());
        let mismatch =
            mismatch.or(unfinished).or_else(|| difference(&record, &referee.outcome(&out)));
        let reloads = record.reloads().cloned().collect();
        Ok(Self { game, record, mismatch, actions, steps, reloads })
    }

    /// The turns played.
    pub fn turns(&self) -> usize {
        self.actions.len()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The position before `turn`, which is at most [`turns`](Self::turns).
    pub fn picture(&self, turn: usize) -> Picture {
        let keyframe = turn - turn % KEYFRAME;
        let mut cells = self.steps[keyframe].picture.cells.clone();
        for &(index, cell) in self.steps[keyframe + 1..=turn].iter().flat_map(|step| &step.changes)
        {
            cells[usize::from(index)] = cell;
        }
        Picture { cells, ..self.steps[turn].picture.clone() }
    }

    /// What the seats did in the position before `turn`.
    pub fn decision(&self, turn: usize) -> Decision {
        let events = &self.record.events;
        let (start, end) = (
            events.partition_point(|event| (event.turn as usize) < turn),
            events.partition_point(|event| event.turn as usize <= turn),
        );
        let seat = |(number, seat): (usize, &SeatResult)| {
            let reloads = || {
                self.reloads
                    .iter()
                    .rev()
                    .filter(move |it| it.seat == number && it.turn as usize <= turn)
            };
            let action = self.actions.get(turn).and_then(|actions| actions[number].as_deref());
            SeatTurn {
                bot: reloads()
                    .find_map(|event| event.bot.clone())
                    .unwrap_or_else(|| seat.bot.clone()),
                build: reloads()
                    .find_map(|event| event.build.clone())
                    .unwrap_or_else(|| seat.build.clone()),
                action: action.map(|action| self.game.describe(action)),
                think_us: seat.think_us.get(turn).copied().flatten(),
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
        mut visit: impl FnMut(&dyn Referee) -> Result<()>,
    ) -> Result<Box<dyn Referee>> {
        let mut referee = reopen(self.game, &self.record)?.referee;
        for played in &self.actions[..turn] {
            visit(&*referee)?;
            referee.advance(played, Duration::ZERO)?;
        }
        Ok(referee)
    }
}

fn reopen(game: &dyn Game, record: &Record) -> Result<Reopened> {
    game.reopen(record)
        .map_err(|cause| Problem::new(format!("game {} cannot be replayed: {cause}", record.index)))
}

fn difference(record: &Record, outcome: &Outcome) -> Option<String> {
    let (scores, ranks): (Vec<f64>, Vec<u32>) =
        record.seats.iter().map(|seat| (seat.score, seat.rank)).unzip();
    // A record that another tool has rewritten may have lost digits.
    if scores.iter().zip(&outcome.scores).any(|(recorded, found)| (recorded - found).abs() > 1e-6) {
        return Some(format!(
            "the scores come out as {:?}, but the record says {scores:?}",
            outcome.scores
        ));
    }
    if ranks != outcome.ranks {
        return Some(format!(
            "the ranks come out as {:?}, but the record says {ranks:?}",
            outcome.ranks
        ));
    }
    let differs = |(key, recorded): &(&String, _)| {
        outcome.details.get(*key).is_some_and(|found| found != *recorded)
    };
    let field = record.details.iter().find(differs).map(|(key, _)| key.as_str());
    field
        .or((record.won != outcome.won).then_some("won"))
        .map(|key| format!("`{key}` comes out differently"))
}
