//! The facts about a game that hold for all of its matches.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use turncoat_plugin_api::Controls;
use turncoat_plugin_api::export::Export;

use super::{FileProtocol, RulesCheck};

#[derive(Clone)]
pub struct GameInfo {
    pub id: Cow<'static, str>,
    /// The time for a turn, unless the match sets one; `None` for no limit.
    pub budget: Option<Duration>,
    /// The time per turn at which a person can follow a game.
    pub pace: Duration,
    /// What tables call a seat's score.
    pub score_name: &'static str,
    /// Whether a score is a gain, and not a cost.
    pub higher_is_better: bool,
    pub bundled: &'static [Export],
    pub controls: Controls,
    /// How programs in other languages play, if they can.
    pub programs: Option<ProgramProtocol>,
    /// Set for a match, whose results must not rest on a bot that plans by other rules.
    pub rules_check: Option<Arc<RulesCheck>>,
}

#[derive(Clone, Copy)]
pub enum ProgramProtocol {
    /// A program is run once per turn.
    Files(&'static dyn FileProtocol),
    /// A program lives for the game, and answers the referee's text with a line.
    Lines,
}

impl ProgramProtocol {
    pub fn files(self) -> Option<&'static dyn FileProtocol> {
        match self {
            Self::Files(files) => Some(files),
            Self::Lines => None,
        }
    }
}
