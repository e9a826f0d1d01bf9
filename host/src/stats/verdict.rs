//! Where a sequential test stands. This is also the `sprt` object that `report` prints.

use serde::{Serialize, Serializer};

use super::mean::Estimate;
use super::sprt::{Finding, THRESHOLD};
use crate::contracts::Bounds;

#[derive(Debug, Clone, Serialize)]
pub struct Verdict {
    #[serde(flatten)]
    pub bounds: Bounds,
    pub llr: f64,
    #[serde(rename = "verdict", serialize_with = "by_name")]
    pub finding: Option<Finding>,
    /// Whether the first bot is plainly worse than the second.
    pub worse: bool,
    /// Whether both have one build, strategy and parameters.
    pub same_code: bool,
    /// Why more games would bring no verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<UndecidedReason>,
    pub bots: [String; 2],
    pub builds: [String; 2],
    /// The first bot's mean score against the second, or its mean gain in a solo game.
    pub mean: Option<f64>,
    /// The first bot's lead over the second, in the games that the test took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo: Option<Estimate>,
    pub games: u64,
    pub samples: u64,
    /// For each bot, the games against the other in which it faulted.
    pub faulted: [u64; 2],
    /// The bot without whose faults there would be no such finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rests_on_faults_of: Option<String>,
    /// Whether the first bot would pass, if it did not drop out of games.
    #[serde(skip)]
    pub fails_by_forfeits: bool,
    /// The games and the LLR after each sample.
    #[serde(skip)]
    pub llr_by_games: Vec<(u64, f64)>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum UndecidedReason {
    Repeated,
    Unfinished,
    NeverMoved { bot: String, reason: String },
}

impl Verdict {
    pub const THRESHOLD: f64 = THRESHOLD;

    /// Before the first game.
    pub fn new(bounds: Bounds) -> Self {
        Self {
            bounds,
            llr: 0.0,
            finding: None,
            worse: false,
            same_code: false,
            obstacle: None,
            bots: ["the first bot", "the second"].map(String::from),
            builds: Default::default(),
            mean: None,
            elo: None,
            games: 0,
            samples: 0,
            faulted: [0; 2],
            rests_on_faults_of: None,
            fails_by_forfeits: false,
            llr_by_games: Vec::new(),
        }
    }

    /// For a bot against itself, which is not worth a game.
    pub fn untested(bounds: Bounds, bot: &str, build: &str) -> Self {
        Self {
            same_code: true,
            bots: [bot; 2].map(String::from),
            builds: [build; 2].map(String::from),
            ..Self::new(bounds)
        }
    }

    pub fn name(&self) -> &'static str {
        name(self.finding)
    }

    pub fn is_better(&self) -> bool {
        self.finding == Some(Finding::High)
    }
}

fn name(finding: Option<Finding>) -> &'static str {
    match finding {
        Some(Finding::High) => "better",
        Some(Finding::Low) => "not-better",
        Some(Finding::Between) => "between",
        None => "undecided",
    }
}

fn by_name<S: Serializer>(finding: &Option<Finding>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(name(*finding))
}
