//! One validated match, with its game and its bots built.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::ladder::Ladder;
use super::{MatchSettings, Schedule, ScheduleKind, setup_limit, table_order};
use crate::base::interrupt::Stop;
use crate::base::rng::MAX_SEED;
use crate::base::{notice, short_hash, text};
use crate::bots::BotSettings;
use crate::contracts::{Boards, Budget, HUMAN, Player, Round, Skipped, Version};
use crate::games::Game;
use crate::records::Entrant;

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
    pub budget: Budget,
    /// As a record gives it.
    pub setup_ms: u64,
    /// The games played at once.
    pub jobs: usize,
    /// Raised when its rules are replaced. It is never played again after that.
    pub stop: Stop,
    has_human: bool,
    pub(super) ladder: Option<Ladder>,
    /// The hash of all that affects play, but for the bots and their schedule.
    pub(super) conditions: String,
    /// The same with the schedule, as the match's hash takes it.
    scheduled: String,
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
        // Resuming rests on this hash: a new setting joins it only when not at its default.
        let hash = |is_gauntlet: bool, setup_ms: Option<u64>| {
            let conditions = json!([
                game.info().id,
                boards.identity(),
                boards.seats(),
                is_gauntlet,
                settings.seed,
                [budget.millis(), bots.margin_ms, settings.max_faults, bots.memory_mb]
            ]);
            let conditions =
                if bots.wrap.is_empty() { conditions } else { json!([conditions, bots.wrap]) };
            let conditions = match setup_ms {
                Some(millis) => json!([conditions, { "setup_ms": millis }]),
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
        let ladder = (settings.schedule == ScheduleKind::Ladder).then(|| Ladder::new(&mut players));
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
            budget,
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

    pub fn schedule(&self) -> Schedule {
        Schedule {
            bots: self.players.len(),
            seats: self.boards.seats(),
            kind: self.settings.schedule,
        }
    }

    /// The games of the whole match, on all shards.
    pub fn games(&self) -> u64 {
        let of = |rounds| self.schedule().games_per_round().saturating_mul(rounds).min(MAX_SEED);
        let rounds = self.boards.count().max(self.ladder.as_ref().map_or(0, Ladder::depth));
        let usual = if self.settings.sprt.is_some() { SPRT_GAMES } else { of(rounds) };
        self.settings.games.or(self.settings.rounds.map(of)).unwrap_or(usual)
    }

    /// The games that this shard plays.
    pub fn share(&self) -> u64 {
        self.settings.shard.count(self.games(), self.boards.seats())
    }

    /// The index in its record of the run's game `number`, and for each seat its bot's place in
    /// the list. In a ladder, neither who else is entered nor their order makes a difference.
    pub(super) fn seating(&self, number: u64) -> (u64, Vec<usize>) {
        let schedule = self.schedule();
        let mut group = schedule.group(number);
        let mut index = number;
        if self.ladder.is_some() {
            group.sort_by_cached_key(|&entry| Entrant::of_version(&self.players[entry].version()));
            let seats = schedule.seats as u64;
            index = number / schedule.games_per_round() * seats + number % seats;
        }
        let order = self.round(index).order.unwrap_or(0);
        table_order::arrange(&mut group, schedule.seats, order, self.settings.seed);
        (index, schedule.rotate(&group, index))
    }

    /// The round of the game whose record has `index`.
    pub fn round(&self, index: u64) -> Round {
        let games = match self.ladder {
            Some(_) => self.boards.seats() as u64,
            None => self.schedule().games_per_round(),
        };
        let boards = self.boards.count();
        let index = index / games;
        let orders = table_order::count(self.schedule().group_size(), self.boards.seats());
        // Each board meets every order in turn, and the boards of one pass begin with different ones.
        let order = (orders > 1).then(|| (index / boards + index % boards) % orders);
        let boards = (boards > 1).then_some(boards);
        let drawn = boards.is_some() && self.boards.is_drawn(index);
        Round { index, games, board: boards.map(|it| index % it), boards, drawn, order }
    }

    pub fn versions(&self) -> Vec<Version> {
        self.players.iter().map(|player| player.version()).collect()
    }

    /// The match's hash, with the bots' parameters as they are now.
    pub fn id(&self) -> String {
        if self.ladder.is_some() {
            return short_hash(json!([self.scheduled, "ladder"]).to_string().as_bytes());
        }
        let bot = |player: &Arc<dyn Player>| {
            let Version { strategy, params, .. } = player.version();
            let mut params = serde_json::Value::Object(params);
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
