//! What the runner needs of a schedule, and a game as a schedule plans it.

use std::path::Path;
use std::sync::Arc;

use crate::base::Result;
use crate::base::rng::Rng;
use crate::contracts::{Params, Player, Record, Round};
use crate::matches::matchup::Match;
use crate::matches::seating::Seating;
use crate::matches::table_order;

/// Several games are in play at once, so results come in any order.
pub trait Schedule: Send {
    fn next(&mut self) -> Next;

    /// Adds the schedule's own fields to the record of one of its games. An error ends the run.
    fn complete(&self, record: &mut Record) -> Result<()>;

    /// Whether the store has the game already, as when it was played again to be watched.
    fn has(&self, record: &Record) -> bool;

    /// Counts a game that is in `file` now.
    fn add(&mut self, record: &Record, file: &Path);

    /// Whether even the games that are in play are no longer needed.
    fn has_ended(&self) -> bool {
        false
    }

    /// The log-likelihood ratio so far, if the games are for a sequential test.
    fn llr(&self) -> Option<f64> {
        None
    }
}

pub enum Next {
    Game(PlannedGame),
    /// The next game rests on the result of one that is in play.
    Wait,
    Done,
}

pub struct PlannedGame {
    pub match_id: String,
    pub index: u64,
    pub round: Round,
    pub seats: Vec<PlannedSeat>,
}

pub struct PlannedSeat {
    pub player: Arc<dyn Player>,
    /// The player's place in the match's list.
    pub entry: usize,
    pub seed: u64,
    /// Parameters that it has for this game in place of its own.
    pub params: Params,
}

impl PlannedGame {
    /// Game `index` of `seating`. It is between `group`, which are places among `players`.
    pub fn new(
        matchup: &Match,
        match_id: String,
        players: &[Arc<dyn Player>],
        seating: Seating,
        mut group: Vec<usize>,
        index: u64,
    ) -> Self {
        let seed = matchup.settings.seed;
        let round = round(matchup, seating, index);
        table_order::arrange(&mut group, seating.seats, round.order.unwrap_or(0), seed);
        let seat = |(number, entry): (usize, usize)| PlannedSeat {
            player: Arc::clone(&players[entry]),
            entry,
            seed: Rng::new("seat", &[seed, index, number as u64]).seed(),
            params: Params::new(),
        };
        let seats = seating.rotate(&group, index).into_iter().enumerate().map(seat).collect();
        Self { match_id, index, round, seats }
    }
}

fn round(matchup: &Match, seating: Seating, game: u64) -> Round {
    let games = seating.games_per_round();
    let index = game / games;
    let boards = matchup.boards.count();
    let has_several = boards > 1;
    let orders = table_order::count(seating.group_size(), seating.seats);
    Round {
        index,
        games,
        board: has_several.then_some(index % boards),
        boards: has_several.then_some(boards),
        generated: has_several && matchup.boards.is_generated(index),
        // Each board meets every order in turn, and the boards of one pass begin with different ones.
        order: (orders > 1).then(|| (index / boards + index % boards) % orders),
    }
}
