//! A contest: a round robin whose entries change from run to run. A stored game counts for as long
//! as all who played it are entered unchanged.

use std::collections::HashSet;
use std::path::Path;
use std::time::SystemTime;

use super::schedule::{Next, PlannedGame, Schedule};
use super::scoreboard::{Scoreboard, table_options};
use crate::base::{Result, text};
use crate::contracts::Record;
use crate::matches::matchup::Match;
use crate::records::{Contest, Runs, Store};
use crate::stats::{StandingsBuilder, TableOptions};

pub struct ContestSchedule<'a> {
    matchup: &'a Match,
    id: String,
    /// By [`Contest::game_key`].
    stored: HashSet<u64>,
    scoreboard: Scoreboard,
}

impl<'a> ContestSchedule<'a> {
    /// Counts the games in `store` that still hold, and notes today's entries beside it.
    pub fn resume(matchup: &'a Match, store: &mut Store) -> Result<Self> {
        let mut contest = today(matchup);
        let is_it =
            |other: &Contest| other.conditions == matchup.conditions && other.name == matchup.name;
        if let Some(earlier) = Runs::read(store.path())?.contests.into_iter().find(is_it) {
            (contest.id, contest.matches) = (earlier.id, earlier.matches);
        }
        let id = matchup.id();
        contest.matches.insert(id.clone());
        let mut table =
            StandingsBuilder::new(TableOptions { is_contest: true, ..table_options(matchup) });
        let mut stored = HashSet::new();
        store.scan(|store, record| {
            let is_plain =
                record.sprt.is_none() && record.tuning.is_none() && !record.is_of_a_ladder();
            let is_related =
                is_plain && record.name == contest.name && contest.has_conditions_of(&record);
            if !is_related && !contest.matches.contains(&record.match_id) {
                return;
            }
            let counts = contest.counts(&record);
            if counts || contest.name.is_some() {
                if contest.id.is_empty() {
                    contest.id.clone_from(&record.match_id);
                }
                contest.matches.insert(record.match_id.clone());
            }
            if counts && stored.insert(Contest::key_of(&record)) {
                table.add(&record, store.path());
            }
        })?;
        if contest.id.is_empty() {
            contest.id.clone_from(&id);
        }
        table.set_contest(&contest);
        Runs::update(store.path(), |runs| {
            runs.contests.retain(|other| !is_it(other));
            runs.contests.push(contest);
        })?;
        let scoreboard = Scoreboard::new(matchup, matchup.games(), table);
        let mut schedule = Self { matchup, id, stored, scoreboard };
        schedule.settle();
        Ok(schedule)
    }

    /// Finds the run's games that are stored.
    fn settle(&mut self) {
        let is_needed = |_: &u64| !self.stored.is_empty() && !self.matchup.stop.is_raised();
        for index in (0..self.matchup.games()).take_while(is_needed) {
            let PlannedGame { round, seats, .. } = self.plan(index);
            let names = Vec::from_iter(seats.iter().map(|seat| seat.player.name()));
            if self.stored.contains(&Contest::game_key(round.index, index, &names)) {
                self.scoreboard.settled.insert(index);
                self.scoreboard.games += 1;
            }
        }
    }

    fn plan(&self, index: u64) -> PlannedGame {
        let (matchup, seating) = (self.matchup, self.matchup.seating());
        let group = seating.group(index);
        PlannedGame::new(matchup, self.id.clone(), &matchup.players, seating, group, index)
    }
}

/// The contest as `matchup` has it, without its past.
fn today(matchup: &Match) -> Contest {
    let entries = matchup.players.iter().map(|it| (it.name().to_owned(), it.version().into()));
    Contest {
        game: matchup.game.info().id.to_string(),
        name: matchup.name.clone(),
        date: text::date(SystemTime::now()),
        conditions: matchup.conditions.clone(),
        scoring: matchup.settings.scoring,
        rounds: matchup.games().div_ceil(matchup.seating().games_per_round()),
        games: matchup.games(),
        entries: entries.collect(),
        skipped: matchup.skipped.clone(),
        ..Contest::default()
    }
}

impl AsMut<Scoreboard> for ContestSchedule<'_> {
    fn as_mut(&mut self) -> &mut Scoreboard {
        &mut self.scoreboard
    }
}

impl Schedule for ContestSchedule<'_> {
    fn next(&mut self) -> Next {
        self.scoreboard.next_number().map_or(Next::Done, |index| Next::Game(self.plan(index)))
    }

    fn complete(&self, _record: &mut Record) -> Result<()> {
        Ok(())
    }

    fn has(&self, record: &Record) -> bool {
        self.stored.contains(&Contest::key_of(record))
    }

    fn add(&mut self, record: &Record, file: &Path) {
        self.scoreboard.table.add(record, file);
        self.scoreboard.games += 1;
    }
}
