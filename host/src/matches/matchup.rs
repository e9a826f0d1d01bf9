//! One validated match, with its game and its bots built.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::ladder_entries::LadderEntries;
use super::{MatchSettings, ScheduleKind, Seating, Shard, setup_limit};
use crate::base::interrupt::Stop;
use crate::base::{notice, short_hash, text};
use crate::builds::BotSettings;
use crate::contracts::{Boards, Budget, GameInfo, HUMAN, Player, Skipped, Timing, Version};
use crate::games::Game;

/// A sequential test that nothing else stops ends here.
const SPRT_GAMES: u64 = 100_000;

pub struct Match {
    /// Its name in the config.
    pub name: Option<String>,
    pub game: Arc<dyn Game>,
    pub boards: Arc<dyn Boards>,
    pub players: Vec<Arc<dyn Player>>,
    /// The entries that it goes without.
    pub skipped: Vec<Skipped>,
    pub settings: MatchSettings,
    pub timing: Timing,
    /// That of an ordinary turn, as far as it is known beforehand.
    pub budget: Budget,
    pub max_faults: u64,
    /// As a record gives it.
    pub setup_ms: u64,
    /// The games played at once.
    pub jobs: usize,
    /// Raised when its rules are replaced. It is never played again after that.
    pub stop: Stop,
    has_human: bool,
    pub(super) ladder: Option<LadderEntries>,
    /// The hash of all that affects play, but for the bots and their schedule.
    pub(super) conditions: String,
    /// The same with the schedule, as the match's hash takes it.
    pub(super) scheduled: String,
}

impl Match {
    pub fn new(
        name: Option<String>,
        game: Arc<dyn Game>,
        boards: Arc<dyn Boards>,
        mut players: Vec<Arc<dyn Player>>,
        mut settings: MatchSettings,
        bots: &BotSettings,
        stop: Stop,
    ) -> Self {
        let budget = bots.budget(game.info().budget);
        let timing = bots.timing();
        let max_faults = settings.max_faults.unwrap_or(game.info().max_faults);
        let other_times = other_times(game.info(), timing);
        // Resuming rests on this hash: a new setting joins it only when not at its default.
        let hash = |is_gauntlet: bool, setup_ms: Option<u64>| {
            let conditions = json!([
                game.info().id,
                boards.identity(),
                boards.seats(),
                is_gauntlet,
                settings.seed,
                [budget.millis(), bots.margin_ms, max_faults, bots.memory_mb]
            ]);
            let conditions =
                if bots.wrap.is_empty() { conditions } else { json!([conditions, bots.wrap]) };
            let conditions = match setup_ms {
                Some(millis) => json!([conditions, { "setup_ms": millis }]),
                None => conditions,
            };
            let conditions = match &other_times {
                Some(times) => json!([conditions, times]),
                None => conditions,
            };
            blake3::hash(conditions.to_string().as_bytes()).to_string()
        };
        let without_setup = short_hash(hash(false, None).as_bytes());
        let setup_ms = setup_limit::to_hash(bots, settings.out.as_deref(), |record| match &record
            .conditions
        {
            Some(conditions) => *conditions == without_setup,
            None => record.game == game.info().id && record.seed == settings.seed,
        });
        let conditions = short_hash(hash(false, setup_ms).as_bytes());
        let scheduled = hash(settings.schedule == ScheduleKind::Gauntlet, setup_ms);
        let ladder =
            (settings.schedule == ScheduleKind::Ladder).then(|| LadderEntries::new(&mut players));
        let has_human = players.iter().any(|player| player.version().build == HUMAN);
        if settings.rounds.is_none() {
            settings.games = settings.games.or((has_human || bots.debug).then_some(1));
        }
        let jobs = if boards.is_remote() || bots.debug { 1 } else { jobs(settings.jobs) };
        Self {
            name,
            game,
            boards,
            players,
            skipped: Vec::new(),
            settings,
            timing,
            budget,
            max_faults,
            setup_ms: bots.setup_time().map_or(0, |time| time.as_millis() as u64),
            jobs,
            stop,
            has_human,
            ladder,
            conditions,
            scheduled,
        }
    }

    pub fn has_human(&self) -> bool {
        self.has_human
    }

    /// Whether every game is new: against a server, or with a person in it.
    pub fn is_unrepeatable(&self) -> bool {
        self.has_human || self.boards.is_remote()
    }

    /// Whether its file has one table, of today's entries. That takes a plain round robin of bots
    /// that have names of their own.
    pub fn is_contest(&self) -> bool {
        let MatchSettings { contest, out, sprt, watch, shard, schedule, .. } = &self.settings;
        let names = BTreeSet::from_iter(self.players.iter().map(|player| player.name()));
        *contest == Some(true)
            && (out.is_some() && sprt.is_none() && !watch && *shard == Shard::WHOLE)
            && *schedule == ScheduleKind::RoundRobin
            && !self.is_unrepeatable()
            && names.len() == self.players.len()
    }

    pub fn seating(&self) -> Seating {
        Seating {
            bots: self.players.len(),
            seats: self.boards.seats(),
            kind: self.settings.schedule,
        }
    }

    /// The games of the whole match, on all shards.
    pub fn games(&self) -> u64 {
        self.games_reaching(0)
    }

    /// The same, but for at least `rounds` if the settings give no length.
    pub(super) fn games_reaching(&self, rounds: u64) -> u64 {
        let seating = self.seating();
        let usual = match self.settings.sprt {
            Some(_) if !self.boards.are_cases() => SPRT_GAMES,
            _ => seating.games_in(rounds.max(self.boards.count())),
        };
        let of_rounds = self.settings.rounds.map(|rounds| seating.games_in(rounds));
        self.settings.games.or(of_rounds).unwrap_or(usual)
    }

    /// The games that this shard plays.
    pub fn share(&self) -> u64 {
        self.settings.shard.count(self.games(), self.boards.seats())
    }

    pub fn versions(&self) -> Vec<Version> {
        self.players.iter().map(|player| player.version()).collect()
    }

    /// The match's hash, with the bots' parameters as they are now.
    pub fn id(&self) -> String {
        let bot = |player: &Arc<dyn Player>| {
            let Version { strategy, params, .. } = player.version();
            let mut params = Value::Object(params);
            params.sort_all_objects();
            json!([player.name(), strategy, params])
        };
        let bots: Vec<_> = self.players.iter().map(bot).collect();
        short_hash(json!([self.scheduled, bots]).to_string().as_bytes())
    }

    /// How long `games` take if every bot uses all of its time, if that has a limit.
    pub fn longest(&self, games: u64) -> Option<Duration> {
        let turn = self.budget.total()? * self.boards.seats() as u32;
        let turn = turn.max(self.settings.delay().unwrap_or_default());
        let turns = self.boards.max_turns()? as f64 * games.div_ceil(self.jobs as u64) as f64;
        Duration::try_from_secs_f64(turn.as_secs_f64() * turns).ok()
    }
}

/// The limits that an ordinary turn's budget does not tell, if there are any.
fn other_times(game: &GameInfo, timing: Timing) -> Option<Value> {
    if timing.time == Some(Duration::ZERO) {
        return game.is_dialogue().then(|| json!({ "budget_ms": 0 }));
    }
    let first = timing.first_time.or(game.first_budget)?;
    Some(json!({ "first_budget_ms": first.as_millis() as u64 }))
}

/// More bots thinking at once than there are cores would take time from each other.
fn jobs(wanted: Option<u64>) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = wanted.map_or(cores, |jobs| jobs as usize);
    if jobs > cores {
        let there_are = text::count(cores, "core");
        notice::warn(format_args!("`jobs` is {jobs}, but there are {there_are}; using {cores}"));
    }
    jobs.min(cores)
}
