//! One validated match, with its bots built.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::{Format, Schedule, Shard};
use crate::base::short_hash;
use crate::contracts::{Bounds, Budget, Edition, Entrant, Game, Round, Stage};

/// The settings that every game has.
#[derive(Debug, Clone)]
pub struct Terms {
    pub name: Option<String>,
    pub seed: u64,
    pub budget: Budget,
    pub max_faults: u32,
    pub memory_mb: u64,
    /// The command in front of every program.
    pub wrap: Vec<String>,
    pub format: Format,
    /// `None` for the default.
    pub games: Option<u64>,
    pub jobs: usize,
    pub shard: Shard,
    pub sprt: Option<Bounds>,
    /// Whether any verdict but "better" fails the command.
    pub require_better: bool,
    /// The least time per turn.
    pub delay: Duration,
    /// Whether records keep what bots print and note.
    pub logs: bool,
}

pub struct Match {
    pub game: &'static dyn Game,
    pub stage: Arc<dyn Stage>,
    pub entrants: Vec<Arc<dyn Entrant>>,
    pub terms: Terms,
    /// Whether every game is new: against a server, or with a person in it.
    pub unrepeatable: bool,
    /// The hash of all that affects play, the bots aside.
    setting: String,
}

/// A sequential test that nothing else stops ends here.
const SPRT_GAMES: u64 = 100_000;

impl Match {
    pub fn new(
        game: &'static dyn Game,
        stage: Arc<dyn Stage>,
        entrants: Vec<Arc<dyn Entrant>>,
        terms: Terms,
    ) -> Self {
        let Terms { seed, budget, max_faults, memory_mb, format, .. } = terms;
        // Resuming rests on this hash: a new setting joins it only when not at its default.
        let limits =
            json!([budget.millis(), budget.margin.as_millis() as u64, max_faults, memory_mb]);
        let setting = json!([
            game.profile().id,
            stage.identity(),
            stage.seats(),
            format == Format::Gauntlet,
            seed,
            limits
        ]);
        let setting = if terms.wrap.is_empty() { setting } else { json!([setting, terms.wrap]) };
        let setting = blake3::hash(setting.to_string().as_bytes()).to_string();
        Self { game, unrepeatable: stage.is_remote(), stage, entrants, terms, setting }
    }

    pub fn schedule(&self) -> Schedule {
        Schedule { bots: self.entrants.len(), seats: self.stage.seats(), format: self.terms.format }
    }

    /// The games of the whole match, on all shards.
    pub fn games(&self) -> u64 {
        let pass = self.schedule().games_per_round().saturating_mul(self.stage.boards());
        self.terms.games.unwrap_or(if self.terms.sprt.is_some() { SPRT_GAMES } else { pass })
    }

    /// The games that this shard plays.
    pub fn share(&self) -> u64 {
        self.terms.shard.count(self.games(), self.stage.seats())
    }

    pub fn round(&self, index: u64) -> Round {
        let (games, boards) = (self.schedule().games_per_round(), self.stage.boards());
        let boards = (boards > 1).then_some(boards);
        Round { index: index / games, games, board: boards.map(|it| index / games % it), boards }
    }

    pub fn editions(&self) -> Vec<Edition> {
        self.entrants.iter().map(|entrant| entrant.edition()).collect()
    }

    /// The match's hash, with the bots' parameters as they are now.
    pub fn id(&self) -> String {
        let bot = |entrant: &Arc<dyn Entrant>| {
            let Edition { strategy, params, .. } = entrant.edition();
            let mut params = serde_json::Value::Object(params);
            params.sort_all_objects();
            json!([entrant.name(), strategy, params])
        };
        short_hash(
            json!([self.setting, self.entrants.iter().map(bot).collect::<Vec<_>>()])
                .to_string()
                .as_bytes(),
        )
    }

    /// How long `games` take if every bot uses all of its time; `None` with no time limit.
    pub fn longest(&self, games: u64) -> Option<Duration> {
        let Terms { budget, delay, jobs, .. } = self.terms;
        budget.millis()?;
        let turn = (budget.hard() * self.stage.seats() as u32).max(delay);
        Duration::try_from_secs_f64(
            turn.as_secs_f64() * self.stage.longest() as f64 * games.div_ceil(jobs as u64) as f64,
        )
        .ok()
    }
}
