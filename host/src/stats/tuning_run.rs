//! What a tuning run's games add up to. This is also the JSON that `report` prints of it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::{Spsa, Standings};
use crate::base::rng::Rng;
use crate::contracts::{Params, Range, Record};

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
    /// All of the bot's parameters, the tuned ones among them.
    #[serde(skip)]
    pub params: Params,
    /// When it began, if that is known.
    #[serde(skip)]
    pub date: Option<String>,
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
            params: values.clone(),
            date: None,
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
pub struct TuningRuns(Vec<Gathered>);

struct Gathered {
    game: String,
    match_id: String,
    /// Those of the tuned bot in one of its games.
    params: Params,
    spsa: Spsa,
}

impl TuningRuns {
    /// Tells whether the record is a tuning game. Such a game belongs in no standings, since its
    /// bot has other values in every step.
    pub fn take(&mut self, record: &Record) -> bool {
        let Some(tuning) = &record.tuning else { return false };
        let is_its = |run: &Gathered| run.game == record.game && run.match_id == record.match_id;
        let place = self.0.iter().position(is_its).unwrap_or_else(|| {
            let tuned = record.seats.iter().find(|seat| seat.entry == 0);
            self.0.push(Gathered {
                game: record.game.clone(),
                match_id: record.match_id.clone(),
                params: tuned.map(|seat| seat.params.clone()).unwrap_or_default(),
                spsa: Spsa::new((**tuning).clone(), record.seed),
            });
            self.0.len() - 1
        });
        self.0[place].spsa.add(record);
        true
    }

    /// In the order of their first records. `dates` are by a run's hash.
    pub fn into_list(self, dates: &BTreeMap<String, String>) -> Vec<TuningRun> {
        let run = |Gathered { game, match_id, mut params, spsa }| {
            let run = TuningRun::new(&game, &match_id, &spsa);
            params.extend(run.params.clone());
            TuningRun { params, date: dates.get(&match_id).cloned(), ..run }
        };
        self.0.into_iter().map(run).collect()
    }
}
