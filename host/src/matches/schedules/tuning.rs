//! A tuning run: a gauntlet in which the first bot has other values in every step.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::schedule::{Next, PlannedGame, Schedule};
use crate::base::{Error, Result, notice, short_hash, text};
use crate::contracts::{EventKind, Player, Record, Tuning};
use crate::matches::matchup::Match;
use crate::matches::seating::Seating;
use crate::records::{Runs, Store};
use crate::stats::Spsa;

/// A solver that fails a case only loses that step, unless it has failed so many and passed none.
const MOST_FAILURES_AT_START: u64 = 20;

pub struct TuningSchedule<'a> {
    matchup: &'a Match,
    /// The match's players, which are the bot and its opponents. In self-play, the bot twice.
    players: Vec<Arc<dyn Player>>,
    /// The first game that has not been handed out.
    next: u64,
    /// The games of a task, up to the first in which the bot passed its case.
    failures_at_start: Option<u64>,
    pub id: String,
    pub spsa: Spsa,
}

impl<'a> TuningSchedule<'a> {
    /// Takes the search as far as `store` has its games.
    pub fn resume(matchup: &'a Match, tuning: &Tuning, store: &mut Store) -> Result<Self> {
        // Each step rests on all before it, so unlike a match's hash this covers builds and length.
        let builds: Vec<_> = matchup.versions().into_iter().map(|it| it.build).collect();
        let id = short_hash(json!([matchup.id(), builds, tuning]).to_string().as_bytes());
        let mut spsa = Spsa::new(tuning.clone(), matchup.settings.seed);
        let mut has_another = false;
        store.scan(|_, record| match record.match_id == id {
            true => spsa.add(&record),
            false => has_another |= record.tuning.is_some(),
        })?;
        if has_another && spsa.games() == 0 {
            notice::say(format_args!(
                "{} holds a tuning run with other builds, ranges, games or settings; this one begins anew",
                store.path().display()
            ));
        }
        if store.is_named() {
            let date = || text::date(std::time::SystemTime::now());
            Runs::update(store.path(), |runs| {
                _ = runs.dates.entry(id.clone()).or_insert_with(date)
            })?;
        }
        let mut players = matchup.players.clone();
        if tuning.self_play {
            players.push(Arc::clone(&players[0]));
        }
        let failures_at_start = (spsa.games() == 0).then_some(0);
        Ok(Self { matchup, players, next: 0, failures_at_start, id, spsa })
    }

    /// How many of the first players are the tuned bot.
    fn tuned(&self) -> usize {
        1 + usize::from(self.spsa.tuning.self_play)
    }

    /// Values with which the bot cannot play at all end the run. Being slow only costs it games.
    fn check_seat(&self, record: &Record, number: usize) -> Result<()> {
        let seat = &record.seats[number];
        let mut faults = record.events.iter().filter(|it| it.seat == number && it.kind.is_fault());
        let cannot_play = match record.is_of_a_task() {
            true => self.failures_at_start >= Some(MOST_FAILURES_AT_START),
            false => seat.out || seat.faults as usize >= seat.think_us.iter().flatten().count(),
        };
        match faults.find(|fault| fault.kind != EventKind::Timeout) {
            Some(fault) if cannot_play => {
                let values = self.spsa.tuning.describe(&seat.params);
                Err(Error::new(format!("bot {:?} cannot play with {values}", seat.bot))
                    .detail(format!("game {}, {}", record.index, fault.describe(&seat.bot)))
                    .hint("mend the bot, or narrow the range"))
            }
            _ => Ok(()),
        }
    }
}

impl Schedule for TuningSchedule<'_> {
    fn next(&mut self) -> Next {
        let tuning = &self.spsa.tuning;
        let lacking = (self.next..tuning.games()).find(|&index| !self.spsa.has(index));
        let Some(index) = lacking else { return Next::Done };
        let Some(sets) = self.spsa.trial(index / tuning.games_per_step) else { return Next::Wait };
        self.next = index + 1;

        // Without self-play, each game is played twice: on one board, and with the same seeds.
        let times = if tuning.self_play { 1 } else { 2 };
        let number = index / times;
        let seating = Seating { bots: self.players.len(), ..self.matchup.seating() };
        let group = seating.group(number);
        let id = self.id.clone();
        let mut game = PlannedGame::new(self.matchup, id, &self.players, seating, group, number);
        game.index = index;
        game.round.games *= times;
        for seat in game.seats.iter_mut().filter(|seat| seat.entry < self.tuned()) {
            seat.params = sets[seat.entry + (index % times) as usize].clone();
        }
        Next::Game(game)
    }

    fn complete(&self, record: &mut Record) -> Result<()> {
        record.tuning = Some(self.spsa.tuning.clone().into());
        let mut tuned = (0..record.seats.len()).filter(|&it| record.seats[it].entry < self.tuned());
        tuned.try_for_each(|number| self.check_seat(record, number))
    }

    fn has(&self, record: &Record) -> bool {
        self.spsa.has(record.index)
    }

    fn add(&mut self, record: &Record, _file: &Path) {
        self.spsa.add(record);
        let has_failed = record.is_forfeit();
        self.failures_at_start = self.failures_at_start.filter(|_| has_failed).map(|it| it + 1);
    }
}
