//! A ladder: a match that any bots may enter, run after run. Each group of them plays a series of
//! its own, so a game depends only on who sits in it.

use std::path::Path;

use serde_json::json;

use super::schedule::{Next, PlannedGame, Schedule};
use super::scoreboard::{Scoreboard, table_options};
use crate::base::{Error, Result, notice, short_hash};
use crate::contracts::{Record, Version};
use crate::matches::ladder_entries::LadderEntries;
use crate::matches::matchup::Match;
use crate::matches::seating::Seating;
use crate::records::{GameKey, GameSet, Store};
use crate::stats::StandingsBuilder;

pub struct Ladder<'a> {
    matchup: &'a Match,
    entries: &'a LadderEntries,
    id: String,
    stored: GameSet,
    scoreboard: Scoreboard,
}

impl<'a> Ladder<'a> {
    /// Counts all of the ladder's games in `store`, whoever played them. Those of this run's bots
    /// are settled, unless they are to be played `again`.
    pub fn resume(
        matchup: &'a Match,
        entries: &'a LadderEntries,
        store: &mut Store,
        again: bool,
    ) -> Result<Self> {
        check(matchup)?;
        let id = short_hash(json!([matchup.scheduled, "ladder"]).to_string().as_bytes());
        let mut stored = GameSet::default();
        let mut table = StandingsBuilder::new(table_options(matchup));
        let mut rounds = 0;
        let mut has_another = false;
        store.scan(|store, record| {
            if record.match_id != id {
                has_another |= record.is_of_a_ladder();
            } else {
                rounds = record.round().index.saturating_add(1).max(rounds);
                table.add_occurrence(&record, store.path(), stored.insert(&record));
            }
        })?;
        if has_another && rounds == 0 {
            notice::warn(format_args!(
                "this starts a new ladder in {}: the one there has another game, or other \
                 boards, seats, seed or limits",
                store.path().display()
            ));
        }
        let games = matchup.games_reaching(rounds);
        let scoreboard = Scoreboard::new(matchup, games, table);
        let mut ladder = Self { matchup, entries, id, stored, scoreboard };
        if !again {
            ladder.settle(games.min(matchup.seating().games_in(rounds)));
        }
        Ok(ladder)
    }

    /// Finds those of the run's first `games` that are stored.
    fn settle(&mut self, games: u64) {
        let matchup = self.matchup;
        let numbers = matchup.settings.shard.indices(games, matchup.boards.seats());
        for number in numbers.take_while(|_| !matchup.stop.is_raised()) {
            let group = matchup.seating().group(number).into_iter();
            let mut group: Vec<_> = group.map(|it| self.scoreboard.versions[it].clone()).collect();
            group.sort();
            if self.stored.contains(GameKey::in_ladder(&self.id, &group, self.index(number))) {
                self.scoreboard.settled.insert(number);
                self.scoreboard.games += 1;
            }
        }
    }

    /// The index in its group's series of the run's game `number`.
    fn index(&self, number: u64) -> u64 {
        let seating = self.matchup.seating();
        let seats = seating.seats as u64;
        number / seating.games_per_round() * seats + number % seats
    }
}

fn check(matchup: &Match) -> Result<()> {
    if matchup.is_unrepeatable() {
        return Err(Error::new("a ladder cannot be played by a person, or against a server"));
    }
    if matchup.boards.seats() > 1 && matchup.players.len() < 2 {
        return Err(Error::new("a ladder needs two bots that differ in build or parameters")
            .hint("add an opponent that is in the ladder already"));
    }
    Ok(())
}

impl AsMut<Scoreboard> for Ladder<'_> {
    fn as_mut(&mut self) -> &mut Scoreboard {
        &mut self.scoreboard
    }
}

impl Schedule for Ladder<'_> {
    fn next(&mut self) -> Next {
        let Some(number) = self.scoreboard.next_number() else { return Next::Done };
        let matchup = self.matchup;
        let players = &matchup.players;
        let mut group = matchup.seating().group(number);
        // The order in which the bots were listed must make no difference.
        group.sort_by_cached_key(|&entry| players[entry].version());
        let series = Seating { bots: group.len(), ..matchup.seating() };
        let index = self.index(number);
        Next::Game(PlannedGame::new(matchup, self.id.clone(), players, series, group, index))
    }

    fn complete(&self, record: &mut Record) -> Result<()> {
        let lineup = record.versions();
        for (seat, version) in record.seats.iter_mut().zip(&lineup) {
            let (name, entered) = self.entries.get(version, &*self.matchup.players[seat.entry]);
            seat.bot = name;
            seat.entered = Some(entered);
        }
        record.lineup = Some(Version::hash_of(&lineup));
        Ok(())
    }

    fn has(&self, record: &Record) -> bool {
        record.reloads().next().is_none() && self.stored.contains(GameKey::of(record))
    }

    fn add(&mut self, record: &Record, file: &Path) {
        // The table has had all stored games from the start.
        if !self.has(record) {
            self.stored.insert(record);
            self.scoreboard.table.add(record, file);
        }
        self.scoreboard.games += 1;
    }
}
