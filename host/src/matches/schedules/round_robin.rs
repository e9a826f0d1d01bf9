//! A round robin, or a gauntlet, which is one without the groups that lack the first bot.

use std::collections::BTreeSet;
use std::path::Path;

use super::schedule::{Next, PlannedGame, Schedule};
use super::scoreboard::{Scoreboard, table_options};
use crate::base::{Result, notice};
use crate::contracts::{Record, SeatResult};
use crate::matches::matchup::Match;
use crate::records::{IndexSet, Runs, Store};
use crate::stats::{Question, StandingsBuilder, TableOptions};

pub struct RoundRobin<'a> {
    matchup: &'a Match,
    /// The games that the store had of the builds that this run began with.
    stored: IndexSet,
    scoreboard: Scoreboard,
}

impl<'a> RoundRobin<'a> {
    /// Counts the games that `store` has already, unless they are to be played `again`.
    pub fn resume(matchup: &'a Match, store: &mut Store, again: bool) -> Result<Self> {
        let builds = matchup.versions().into_iter().map(|it| it.build).enumerate().collect();
        let question = matchup.settings.sprt.map(|bounds| Question { bounds, builds });
        let games = matchup.games();
        let table = StandingsBuilder::new(TableOptions { question, ..table_options(matchup) });
        let scoreboard = Scoreboard::new(matchup, games, table);
        let mut schedule = Self { matchup, stored: IndexSet::default(), scoreboard };
        let id = matchup.id();
        let mut changed = BTreeSet::new();
        store.scan(|store, record| {
            let is_wanted = record.match_id == id
                && record.index < games
                && matchup.settings.shard.holds(record.index, matchup.boards.seats());
            if !is_wanted || matchup.is_unrepeatable() || record.reloads().next().is_some() {
                return;
            }
            let outdated = schedule.outdated(&record);
            changed.extend(outdated.iter().map(|it| (it.entry, it.bot.clone(), it.build.clone())));
            if outdated.is_empty() && schedule.stored.insert(record.index) && !again {
                schedule.scoreboard.settled.insert(record.index);
                schedule.add(&record, store.path());
            }
        })?;
        // Its games would be hidden by what a contest's run once noted.
        Runs::update(store.path(), |runs| runs.contests.retain(|it| !it.matches.contains(&id)))?;
        let Scoreboard { versions, games, planned, .. } = &schedule.scoreboard;
        for (entry, bot, old) in changed.iter().filter(|_| games < planned) {
            let new = versions.get(*entry).map_or("", |version| &version.build);
            notice::say(format_args!(
                "{bot} has changed from build {old} to {new}; its games are played anew beside the old ones"
            ));
        }
        Ok(schedule)
    }

    /// The seats of `record` that had another build than this run began with.
    fn outdated<'r>(&self, record: &'r Record) -> Vec<&'r SeatResult> {
        let is_outdated = |seat: &&SeatResult| {
            let version = self.scoreboard.versions.get(seat.entry);
            version.is_none_or(|version| version.build != seat.code())
        };
        record.seats.iter().filter(is_outdated).collect()
    }
}

impl AsMut<Scoreboard> for RoundRobin<'_> {
    fn as_mut(&mut self) -> &mut Scoreboard {
        &mut self.scoreboard
    }
}

impl Schedule for RoundRobin<'_> {
    fn next(&mut self) -> Next {
        let Some(index) = self.scoreboard.next_number() else { return Next::Done };
        let matchup = self.matchup;
        let seating = matchup.seating();
        let group = seating.group(index);
        Next::Game(PlannedGame::new(matchup, matchup.id(), &matchup.players, seating, group, index))
    }

    fn complete(&self, record: &mut Record) -> Result<()> {
        record.sprt = self.matchup.settings.sprt;
        Ok(())
    }

    fn has(&self, record: &Record) -> bool {
        self.stored.contains(record.index)
            && self.outdated(record).is_empty()
            && record.reloads().next().is_none()
    }

    fn add(&mut self, record: &Record, file: &Path) {
        let scoreboard = &mut self.scoreboard;
        scoreboard.table.add(record, file);
        scoreboard.games += 1;
        scoreboard.only_game = (scoreboard.planned == 1).then(|| record.clone());
    }

    fn has_ended(&self) -> bool {
        self.scoreboard.table.test_has_ended()
    }

    fn llr(&self) -> Option<f64> {
        self.scoreboard.table.llr()
    }
}
