//! What a reader must know before trusting standings: which games are there, and on which boards.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::base::text;
use crate::contracts::{Record, Round};
use crate::records::IndexSet;

#[derive(Clone, Serialize)]
pub struct Warning {
    /// For scripts. `docs/tournaments.md` lists them.
    pub kind: &'static str,
    pub text: String,
}

impl Warning {
    pub fn conflicting(games: u64) -> Self {
        let text = format!(
            "conflicting records disagree on how {} went, as when a bot depends on the clock; \
             one record of each is counted",
            text::count(games, "game")
        );
        Self { kind: "conflicting", text }
    }

    pub fn repeated(games: u64) -> Self {
        let text = format!(
            "every round on a board is the same, as when bots ignore their seeds: {} only \
             repeated earlier ones, and add nothing to the intervals; play on more boards",
            text::count(games, "game")
        );
        Self { kind: "repeated", text }
    }

    pub fn never_moved(bot: &str, reason: &str) -> Self {
        let text = format!("{bot} never made a move ({})", text::one_line(reason));
        Self { kind: "never-moved", text }
    }
}

#[derive(Default)]
pub struct Coverage {
    indices: IndexSet,
    present: u64,
    /// The highest index, with its round and whether it was played for a sequential test.
    last: Option<(u64, Round, bool)>,
    boards: BTreeSet<u64>,
    /// The rounds on generated boards, in a match that has several kinds of board.
    drawn: IndexSet,
    drawn_rounds: u64,
    /// The first game's `map`, for as long as every game has had it.
    only_map: Option<Value>,
}

impl Coverage {
    pub fn add(&mut self, record: &Record) {
        let (round, map) = (record.round(), record.details.get("map"));
        if self.last.is_none() {
            self.only_map = map.cloned();
        }
        self.only_map.take_if(|only| Some(&*only) != map);
        self.present += u64::from(self.indices.insert(record.index));
        self.boards.extend(round.board.filter(|_| !round.drawn));
        self.drawn_rounds += u64::from(round.drawn && self.drawn.insert(round.index));
        if self.last.is_none_or(|(index, ..)| index < record.index) {
            self.last = Some((record.index, round, record.sprt.is_some()));
        }
    }

    /// How many generated boards were played beside the given ones.
    pub fn drawn_boards(&self) -> u64 {
        self.drawn_rounds
    }

    /// How many boards the games were on, unless each round had a new one.
    pub fn given_boards(&self) -> Option<u64> {
        let recurs = self.only_map.is_some() && self.last.is_some_and(|(_, it, _)| it.index > 0);
        Some(self.boards.len() as u64).filter(|&boards| boards > 0).or(recurs.then_some(1))
    }

    /// A test that has ended leaves its last games unfinished on purpose.
    pub fn warnings(&self, test_ended: bool) -> Vec<Warning> {
        let Some((last, round, _)) = self.last.filter(|&(.., tested)| !(tested && test_ended))
        else {
            return Vec::new();
        };
        let (games, size) = (last.saturating_add(1), round.games.max(1));
        let mut warnings = Vec::new();
        if self.present < games {
            let text = format!(
                "games are missing: {} of the first {games}, so the bots may not have met \
                 evenly; add the other shards, or resume the match",
                games - self.present
            );
            warnings.push(Warning { kind: "missing", text });
        }
        let boards = round.boards.unwrap_or(1).max(1);
        if games % size != 0 {
            let text = format!(
                "the games are unbalanced: a round is {size} games, and the last stops after {}, \
                 so the bots have not had the same seats and opponents",
                games % size
            );
            warnings.push(Warning { kind: "unbalanced", text });
        } else if games / size % boards != 0 {
            let text = format!(
                "the games are unbalanced: {} cannot meet {boards} maps equally often",
                text::count(games / size, "round")
            );
            warnings.push(Warning { kind: "unbalanced", text });
        }
        warnings
    }
}
