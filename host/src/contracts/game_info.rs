//! The facts about a game that hold for all of its matches.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use turncoat_plugin_api::Controls;
use turncoat_plugin_api::export::Export;

use super::{FileProtocol, RulesCheck};

#[derive(Clone)]
pub struct GameInfo {
    pub id: Cow<'static, str>,
    /// The time for a turn, unless the match sets one; `None` for no limit, or none that is usual.
    pub budget: Option<Duration>,
    /// The time for a seat's first turn, where that is the same in every game.
    pub first_budget: Option<Duration>,
    /// The faults in a row that put a seat out, unless the match says otherwise.
    pub max_faults: u64,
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
    /// By the extension of a program's main file, a command that the game runs with that file.
    pub bot_commands: Arc<BTreeMap<String, Vec<String>>>,
    /// Set for a match, whose results must not rest on a bot that plans by other rules.
    pub rules_check: Option<Arc<RulesCheck>>,
}

#[derive(Clone, Copy)]
pub enum ProgramProtocol {
    /// A program is run once per turn.
    Files(&'static dyn FileProtocol),
    /// A program lives for the game, and answers each view. It can be started again at any turn.
    Lines { needs_line_break: bool },
    /// The same, but it depends on all that it was told, and its text is passed on as it is.
    Dialogue,
}

impl GameInfo {
    /// Whether its referee is outside the host and keeps its own clock, as a contest's does.
    pub fn is_dialogue(&self) -> bool {
        matches!(self.programs, Some(ProgramProtocol::Dialogue))
    }

    /// Whether bots can play it by reading and writing text.
    pub fn has_text_protocol(&self) -> bool {
        self.programs.is_some_and(|protocol| protocol.files().is_none())
    }
}

impl ProgramProtocol {
    pub fn files(self) -> Option<&'static dyn FileProtocol> {
        match self {
            Self::Files(files) => Some(files),
            Self::Lines { .. } | Self::Dialogue => None,
        }
    }
}
