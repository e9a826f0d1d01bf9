//! Where a run that ends in standings has got to.

use super::play_order;
use crate::contracts::{Record, Version};
use crate::matches::matchup::Match;
use crate::records::IndexSet;
use crate::stats::{StandingsBuilder, TableOptions};

pub struct Scoreboard {
    pub table: StandingsBuilder,
    /// The bots as they were when the run began.
    pub versions: Vec<Version>,
    /// The games of this shard.
    pub planned: u64,
    /// Those of them that are counted, stored ones included.
    pub games: u64,
    /// The game, if it is all that the standings are of.
    pub only_game: Option<Record>,
    /// The numbers of the games that need not be played.
    pub(super) settled: IndexSet,
    numbers: Box<dyn Iterator<Item = u64> + Send>,
}

/// How a run of `matchup` counts its games.
pub(super) fn table_options(matchup: &Match) -> TableOptions {
    TableOptions {
        scoring: matchup.settings.scoring,
        subject: matchup.versions().into_iter().next(),
        ..TableOptions::default()
    }
}

impl Scoreboard {
    /// For this shard's share of a match of `games`.
    pub(super) fn new(matchup: &Match, games: u64, table: StandingsBuilder) -> Self {
        let shard = matchup.settings.shard;
        let seats = matchup.boards.seats();
        Self {
            table,
            versions: matchup.versions(),
            planned: shard.count(games, seats),
            games: 0,
            only_game: None,
            settled: IndexSet::default(),
            numbers: Box::new(play_order::arrange(shard.indices(games, seats), matchup.seating())),
        }
    }

    /// Takes the number of the next game to play.
    pub(super) fn next_number(&mut self) -> Option<u64> {
        self.numbers.find(|&number| !self.settled.contains(number))
    }
}
