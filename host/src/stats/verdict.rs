//! Where a sequential test stands. This is also the `sprt` object that `report` prints.

use serde::{Serialize, Serializer};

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
    pub games: u64,
    pub samples: u64,
    /// The games and the LLR after each sample.
    #[serde(skip)]
    pub course: Vec<(u64, f64)>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum UndecidedReason {
    Repeated,
    NeverMoved { bot: String, reason: String },
}

impl Verdict {
    pub const THRESHOLD: f64 = THRESHOLD;

    /// For a bot against itself, which is not worth a game.
    pub fn untested(bounds: Bounds, bot: &str, build: &str) -> Self {
        let (bots, builds) = ([bot; 2].map(String::from), [build; 2].map(String::from));
        let (llr, finding, worse, obstacle, mean, games, samples) = Default::default();
        Self {
            bounds,
            llr,
            finding,
            worse,
            same_code: true,
            obstacle,
            bots,
            builds,
            mean,
            games,
            samples,
            course: Vec::new(),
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
