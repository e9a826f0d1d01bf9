//! What the host needs from a game, besides the referee of a single one.

use std::sync::{Arc, LazyLock};

use super::rules::{Reopened, Rules};
use super::settings::BoardRequest;
use crate::base::Result;
use crate::builds::{BotSpec, Library};
use crate::contracts::{Boards, GameInfo, Record, Referee};

pub trait Game: Send + Sync {
    fn info(&self) -> &GameInfo;

    fn rules(&self) -> &Arc<Rules>;

    /// The rules' build, unless they are built in.
    fn library(&self) -> Option<&Library> {
        None
    }

    /// Checks the game's settings, and prepares a match's boards.
    fn boards(&self, request: &BoardRequest) -> Result<Arc<dyn Boards>>;

    /// A recorded game at its start, with the actions that were played.
    fn reopen(&self, record: &Record) -> Result<Reopened> {
        self.rules().reopen(record)
    }

    /// The positions in which `turncoat check` tries a bot.
    fn test_positions(&self) -> Result<Vec<TestPosition>>;

    /// The numbers of seats with which `turncoat check` plays the rules at random.
    fn seats_to_check(&self) -> Vec<usize> {
        self.rules().seats_to_check()
    }
}

pub struct TestPosition {
    pub name: String,
    pub seats: usize,
    pub referee: Box<dyn Referee>,
}

/// A game that is compiled into the host.
pub struct BuiltIn {
    pub info: &'static LazyLock<GameInfo>,
    /// The keys of the game settings that it reads.
    pub keys: &'static [&'static str],
    pub starter: Starter,
    /// The width and height of a record's board.
    pub grid: fn(&Record) -> Option<(usize, usize)>,
    pub new: fn() -> Arc<dyn Game>,
}

/// The files that `turncoat new` fills in.
pub struct Starter {
    pub strategy: &'static str,
    /// Tests against the bundled strategies, to follow the strategy where those are at hand.
    pub whole_games: &'static str,
    pub config: &'static str,
}

/// Finds the bot that a BOT names, given also its game. It reads the config, which lies above games.
pub type FindBot<'a> = &'a dyn Fn(&str, &str) -> Result<BotSpec>;
