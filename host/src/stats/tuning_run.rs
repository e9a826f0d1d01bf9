//! What a tuning run's games add up to. This is also the JSON that `report` prints of it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::{Spsa, Standings};
use crate::base::rng::Rng;
use crate::contracts::{Range, Record};

/// A history is thinned to about this many values.
const HISTORY_POINTS: usize = 200;
/// A value this near an end of its range, as a share of the width, is at the edge.
const EDGE: f64 = 0.05;

#[derive(Serialize)]
pub struct TuningRun {
    pub game: String,
    #[serde(rename = "match")]
    pub match_id: String,
    pub bot: String,
    pub games: u64,
    pub planned_games: u64,
    /// Whether the two sets of values did not do equally well in every step.
    pub differed: bool,
    pub parameters: Vec<TunedParameter>,
}

#[derive(Serialize)]
pub struct TunedParameter {
    #[serde(flatten)]
    pub range: Range,
    pub start: Value,
    pub value: Value,
    /// `low` or `high`, if the value is at that end of its range.
    pub edge: Option<&'static str>,
    /// The value at even intervals, from the start to the last step taken.
    #[serde(rename = "course")]
    pub history: Vec<f64>,
}

impl TuningRun {
    pub fn new(game: &str, match_id: &str, spsa: &Spsa) -> Self {
        let (tuning, history) = (&spsa.tuning, spsa.history());
        let (steps, values) = (history.len() - 1, spsa.values());
        let points = steps.min(HISTORY_POINTS);
        let parameter = |(place, range): (usize, &Range)| {
            let value = values[&range.name].clone();
            let margin =
                if range.whole { (EDGE * range.width()).floor() } else { EDGE * range.width() };
            let is_near = |end: f64| value.as_f64().is_some_and(|it| (it - end).abs() <= margin);
            let ends = [("low", range.low), ("high", range.high)];
            TunedParameter {
                range: range.clone(),
                start: range.value(tuning.start[place]),
                edge: ends.into_iter().find(|&(_, end)| is_near(end)).map(|(edge, _)| edge),
                history: (0..=points)
                    .map(|it| history[it * steps / points.max(1)][place])
                    .collect(),
                value,
            }
        };
        Self {
            game: game.to_owned(),
            match_id: match_id.to_owned(),
            bot: tuning.bot.clone(),
            games: spsa.games(),
            planned_games: tuning.games(),
            differed: spsa.has_differed,
            parameters: tuning.ranges.iter().enumerate().map(parameter).collect(),
        }
    }

    pub fn is_complete(&self) -> bool {
        self.games == self.planned_games
    }

    /// The seed of a run's closing test. It gives fresh boards, and ties the test to its run.
    pub fn test_seed(match_id: &str) -> u64 {
        Rng::new(&format!("closing test of {match_id}"), &[]).seed()
    }

    /// The latest of its closing tests among `matches`.
    pub fn closing_test<'a>(&self, matches: &'a [Standings]) -> Option<&'a Standings> {
        let seed = Self::test_seed(&self.match_id);
        matches.iter().filter(|it| it.seed == seed && it.sprt.is_some()).max_by_key(|it| it.order)
    }
}

/// Gathers the tuning runs among some records.
#[derive(Default)]
pub struct TuningRuns(BTreeMap<(String, String), Spsa>);

impl TuningRuns {
    /// Tells whether the record is a tuning game. Such a game belongs in no standings, since its
    /// bot has other values in every step.
    pub fn take(&mut self, record: &Record) -> bool {
        let Some(tuning) = &record.tuning else { return false };
        let run = self.0.entry((record.game.clone(), record.match_id.clone()));
        run.or_insert_with(|| Spsa::new((**tuning).clone(), record.seed)).add(record);
        true
    }

    pub fn into_list(self) -> Vec<TuningRun> {
        self.0.iter().map(|((game, id), spsa)| TuningRun::new(game, id, spsa)).collect()
    }
}
