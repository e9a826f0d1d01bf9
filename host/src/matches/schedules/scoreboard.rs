//! Where a run that ends in standings has got to.

use crate::contracts::{Record, Version};
use crate::matches::matchup::Match;
use crate::records::IndexSet;
use crate::stats::Tally;

pub struct Scoreboard {
    pub tally: Tally,
    /// The bots as they were when the run began.
    pub versions: Vec<Version>,
    /// The games of this shard.
    pub planned: u64,
    /// Those of them that are counted, stored ones included.
    pub games: u64,
    /// The game, if it is all that the standings are of.
    pub only_game: Option<Record>,
    /// The games whose stored records disagree.
    pub conflicts: u64,
    /// The numbers of the games that need not be played.
    pub(super) settled: IndexSet,
    numbers: Box<dyn Iterator<Item = u64> + Send>,
}

impl Scoreboard {
    /// For this shard's share of a match of `games`.
    pub(super) fn new(matchup: &Match, games: u64, tally: Tally) -> Self {
        let shard = matchup.settings.shard;
        let seats = matchup.boards.seats();
        Self {
            tally,
            versions: matchup.versions(),
            planned: shard.count(games, seats),
            games: 0,
            only_game: None,
            conflicts: 0,
            settled: IndexSet::default(),
            numbers: Box::new(shard.indices(games, seats)),
        }
    }

    /// Takes the number of the next game to play.
    pub(super) fn next_number(&mut self) -> Option<u64> {
        self.numbers.find(|&number| !self.settled.contains(number))
    }
}
