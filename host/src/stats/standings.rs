//! What a match's games add up to. This is also the JSON that `report` prints.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::distribution::Distribution;
use super::{Breakdown, CaseTable, Estimate, Examples, Notable, Verdict, Warning};
use crate::contracts::{Entered, Params, Scoring, Skipped, Version};

#[derive(Default, Serialize)]
pub struct Standings {
    pub game: String,
    #[serde(rename = "match")]
    pub match_id: String,
    pub name: Option<String>,
    #[serde(skip)]
    pub seed: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ladder: bool,
    /// Of a contest's latest run, as in RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// The matches that were counted together, if several. `match_id` is then their conditions.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub merged: BTreeSet<String>,
    /// Whether each bot played alone.
    pub solo: bool,
    /// What the game calls a score.
    pub score_name: String,
    pub higher_is_better: bool,
    #[serde(skip_serializing_if = "Scoring::is_absolute")]
    pub scoring: Scoring,
    pub games: u64,
    /// The rounds behind the intervals.
    pub samples: u64,
    /// The different maps or layouts.
    pub boards: u64,
    /// What those are called, if the game has any.
    #[serde(skip)]
    pub board_noun: Option<&'static str>,
    /// The rounds that were played, copies included.
    #[serde(skip)]
    pub rounds: u64,
    /// What the results hold for, if boards were given and not drawn anew for each round.
    pub scope: Option<String>,
    pub warnings: Vec<Warning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Verdict>,
    /// Games left out, because a build changed in them.
    pub reloaded: u64,
    /// Best first.
    pub bots: Vec<Row>,
    /// The entries that did not build or start, and so have no games.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
    pub pairs: Vec<Pair>,
    pub notable: Vec<Notable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<Breakdown>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<CaseTable>,
    #[serde(skip)]
    pub examples: Examples,
    /// How many other tables had a game before its first.
    #[serde(skip)]
    pub order: usize,
}

#[derive(Default, Serialize)]
pub struct Row {
    /// From 1. Rows that nothing tells apart share a place.
    pub place: usize,
    /// The name, with the build or the parameters if several rows have that name.
    pub label: String,
    pub bot: String,
    /// In a ladder or a merged table, what else the same build has been called.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub other_names: BTreeSet<String>,
    /// In such a table, unless builds are pooled: who it is, whatever it is called.
    #[serde(skip)]
    pub version: Option<Version>,
    pub builds: Vec<String>,
    /// In a ladder or a merged table, unless builds are pooled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub params: Option<Params>,
    /// How many other rows had a game before its first.
    #[serde(skip)]
    pub first_met: usize,
    /// Those of its first game, in any table.
    #[serde(skip)]
    pub first_params: Option<Params>,
    #[serde(flatten)]
    pub entered: Option<Entered>,
    /// The seats that it took.
    pub games: u64,
    /// Against each opponent in each game; in a solo game, the games won and lost.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo: Option<Estimate>,
    /// Its mean share of the scores in a game, unless scores can be negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// In a solo game, its mean score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<Estimate>,
    /// Under relative scoring, its mean percentage of the best score on each board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative: Option<f64>,
    /// The same with its interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative_interval: Option<Estimate>,
    /// In a task, the sum of its scores on the cases that it passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<f64>,
    /// Its rating or its mean score, turned so that more is better.
    #[serde(skip)]
    pub merit: f64,
    /// In a solo game, the games that count as the worst score, since it dropped out of them.
    #[serde(skip)]
    pub forfeits: u64,
    /// In a solo game, how often it had each score.
    #[serde(skip_serializing_if = "Distribution::is_empty")]
    pub distribution: Distribution,
    pub faults: BTreeMap<&'static str, u64>,
    /// One of its faults, of the kind that cost it most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<FaultExample>,
    #[serde(skip)]
    pub never_moved: bool,
    /// The games in which it ended out.
    pub out: u64,
    pub median_think_us: u32,
    pub worst_think_us: u32,
    /// The mean of each of its metrics, over all its turns.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub metrics: BTreeMap<String, f64>,
}

#[derive(Serialize)]
pub struct FaultExample {
    pub reason: String,
    /// The place of its game among the `notable` ones.
    pub notable: usize,
    pub turn: u32,
    pub seat: usize,
}

/// How `bot` did against `opponent`, both by label. In a solo game the better score on a layout wins.
#[derive(Clone, Serialize)]
pub struct Pair {
    pub bot: String,
    pub opponent: String,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Points per game, a draw counting half.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Estimate>,
    /// Its rating less the opponent's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo: Option<Estimate>,
    /// In a solo game, its score less the opponent's on the same layout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Estimate>,
    /// The same in percent, under relative scoring.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relative: Option<Estimate>,
}

impl Pair {
    /// The same games as the opponent sees them.
    pub fn reversed(&self) -> Self {
        Self {
            bot: self.opponent.clone(),
            opponent: self.bot.clone(),
            wins: self.losses,
            draws: self.draws,
            losses: self.wins,
            score: self.score.map(|it| it.subtracted_from(1.0)),
            elo: self.elo.map(|it| it.subtracted_from(0.0)),
            difference: self.difference.map(|it| it.subtracted_from(0.0)),
            relative: self.relative.map(|it| it.subtracted_from(0.0)),
        }
    }
}

impl Standings {
    pub fn row(&self, label: &str) -> Option<&Row> {
        self.bots.iter().find(|row| row.label == label)
    }

    /// How `row` did against each bot that it met.
    pub fn pairs_of(&self, row: &Row) -> impl Iterator<Item = Pair> {
        self.pairs.iter().filter_map(|pair| match &row.label {
            label if *label == pair.bot => Some(pair.clone()),
            label => (*label == pair.opponent).then(|| pair.reversed()),
        })
    }
}

impl Row {
    /// Its points per result, a draw counting half. In a solo game, its win rate.
    pub fn rate(&self) -> Option<f64> {
        let results = self.wins + self.draws + self.losses;
        (results > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / results as f64)
    }
}
