//! The settings of a match as a whole.

use std::time::Duration;

use super::{ScheduleKind, Shard};
use crate::base::limits::DAY_MS;
use crate::base::rng::MAX_SEED;
use crate::base::settings::{Figures, FilePath, Setting, Switch, Whole, settings};
use crate::contracts::{Bounds, Scoring};

settings! {
    /// Which games are played, how many at once, and what is kept of them.
    MatchSettings from GivenMatchSettings, "Match settings" {
        /// The total number of games [default: one round on each map]
        games: Whole<1, MAX_SEED>,
        /// In place of --games: the boards that each group of bots plays, from every seat
        rounds: Whole<1, MAX_SEED>,
        /// Decides maps, layouts and the bots' own seeds
        seed: Whole<0, MAX_SEED> = "0",
        /// Bots per game [default: all of them, or 2 if the game cannot seat them all]
        seats: Whole<1, 64>,
        /// round-robin; gauntlet, the first bot against the rest; or ladder, to add to --out's table
        schedule: ScheduleKind = "round-robin",
        /// Test the first bot against the second, and stop once that is decided
        sprt: Bounds,
        /// absolute; or relative, to count each game for one seat as a percentage of the best on its board
        scoring: Scoring = "absolute",
        /// Exit with status 3 unless the test's verdict is "better"
        require_better: Switch = "false",
        /// Play only share I of N, counted from 1
        shard: Shard = "1/1",
        /// Faults in a row that put a seat out [default: 3; a referee program decides for itself]
        max_faults: Whole<1, { u32::MAX as u64 }>,
        /// Games played at once [default: the cores]
        jobs: Whole<1, { u32::MAX as u64 }>,
        /// Append records here, and play only the games that it lacks
        out: FilePath,
        /// Keep what bots print and note in the records
        logs: Switch = "true",
        /// Swap bots in as they are saved, and play again on every build
        watch: Switch = "false",
        /// The least time per turn
        delay_ms: Whole<0, DAY_MS>,
        /// Keep one table of today's entries in --out [default: with a pattern or --skip-broken]
        contest: Switch,
        /// List bots that do not build or load, and play without them
        skip_broken: Switch = "false",
    }
}

impl GivenMatchSettings {
    /// These values over those of `fallback`. Either of `games` and `rounds` replaces both.
    pub fn over(self, mut fallback: Self) -> Self {
        if !self.games.is_empty() || !self.rounds.is_empty() {
            (fallback.games, fallback.rounds) = Default::default();
        }
        self.or(fallback)
    }
}

impl MatchSettings {
    pub fn delay(&self) -> Option<Duration> {
        self.delay_ms.map(Duration::from_millis)
    }
}

impl Setting for Bounds {
    type Value = Self;
    const VALUE_NAME: &'static str = "LOW,HIGH";

    fn parse(text: &str) -> Result<Self, String> {
        let numbers = text.split_once(',').and_then(|(low, high)| {
            Some(Self { low: low.trim().parse().ok()?, high: high.trim().parse().ok()? })
        });
        numbers.filter(|it| it.low < it.high && it.reach() <= 1e100).ok_or_else(|| {
            format!(
                "must be two numbers from -1e100 to 1e100 with the lower first, such as 0,20, not {text:?}"
            )
        })
    }

    fn from_toml(value: toml::Value) -> Result<Self, String> {
        <Self as Setting>::parse(&Figures::from_toml(value)?)
    }

    fn flag(flag: clap::Arg) -> clap::Arg {
        Figures::flag(flag)
    }
}
