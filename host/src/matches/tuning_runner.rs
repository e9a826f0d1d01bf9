//! Plays the games of a tuning run that the store lacks, on several threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use serde_json::json;

use super::game_runner::GameRunner;
use super::{Match, ScheduleKind};
use crate::base::{Error, Result, interrupt, lock, short_hash, text};
use crate::bots::{Bot, Build};
use crate::contracts::{EventKind, Params, Player, Record, SeatResult, Tuning};
use crate::records::Store;
use crate::stats::Spsa;

pub struct TuningRunner<'a> {
    /// The bot as given, and then its opponents.
    pub matchup: &'a Match,
    pub build: &'a Build,
    pub tuning: &'a Tuning,
}

/// Hears of each game once it is counted.
type Listener<'a> = &'a mut (dyn FnMut(&Record, &Spsa) + Send);

/// All that the threads of one run share.
struct Run<'a> {
    store: &'a mut Store,
    spsa: &'a mut Spsa,
    listener: Listener<'a>,
    /// The first game that no thread has taken.
    next: u64,
    failure: Option<Error>,
}

impl TuningRunner<'_> {
    /// Each step rests on all before it, so unlike a match's hash this covers builds and length.
    pub fn id(&self) -> String {
        let builds: Vec<_> = self.matchup.versions().into_iter().map(|it| it.build).collect();
        short_hash(json!([self.matchup.id(), builds, self.tuning]).to_string().as_bytes())
    }

    /// The search as far as `store` has its games, and whether that holds another tuning run.
    pub fn resume(&self, store: &mut Store) -> Result<(Spsa, bool)> {
        let mut spsa = Spsa::new(self.tuning.clone(), self.matchup.settings.seed);
        let (id, mut has_another) = (self.id(), false);
        store.scan(|_, record| match record.match_id == id {
            true => spsa.add(&record),
            false => has_another |= record.tuning.is_some(),
        })?;
        Ok((spsa, has_another))
    }

    /// Goes on until `spsa` is complete, or the host is interrupted.
    pub fn run(&self, spsa: &mut Spsa, store: &mut Store, listener: Listener) -> Result<()> {
        let jobs =
            (self.matchup.jobs as u64).min(spsa.steps_at_once() * self.tuning.games_per_step);
        let run = Mutex::new(Run { store, spsa, listener, next: 0, failure: None });
        let (id, counted, failed) = (self.id(), Condvar::new(), AtomicBool::new(false));
        let cancelled = || failed.load(Ordering::Relaxed) || interrupt::is_raised();
        let job = || {
            let (matchup, bots) = self.own_match();
            let mut games = GameRunner::new(&matchup, None, &cancelled, &|_| {});
            while let Some((index, sets)) = self.next_game(&run, &counted, &cancelled) {
                let Some(played) = self.play(&mut games, &bots, index, sets).transpose() else {
                    break;
                };
                let played = played.map(|record| Record { match_id: id.clone(), ..record });
                let played = played.map(|record| (text::json_line(&record), record));
                let mut run = lock(&run);
                if let Err(error) = played.and_then(|(line, record)| run.add(&record, &line)) {
                    run.failure.get_or_insert(error);
                    failed.store(true, Ordering::Relaxed);
                }
                counted.notify_all();
            }
        };
        super::jobs::run(jobs, job);
        lock(&run).failure.take().map_or(Ok(()), Err)
    }

    /// A match for one thread, and those of its bots whose values that thread sets.
    fn own_match(&self) -> (Match, Vec<Bot>) {
        let Match { name, game, boards, players, settings, stop, .. } = self.matchup;
        let copies = if self.tuning.self_play { 2 } else { 1 };
        let bots: Vec<_> = (0..copies).map(|_| Bot::new(self.build.clone())).collect();
        let own = bots.iter().map(|bot| Arc::new(bot.clone()) as Arc<dyn Player>);
        let players = own.chain(players[1..].iter().cloned()).collect();
        let mut settings = settings.clone();
        (settings.schedule, settings.jobs, settings.sprt) = (ScheduleKind::Gauntlet, Some(1), None);
        let (game, boards, stop) = (Arc::clone(game), Arc::clone(boards), stop.clone());
        (
            Match::new(name.clone(), game, boards, players, settings, &self.build.settings, stop),
            bots,
        )
    }

    /// Takes the next game, and waits until its values are known.
    fn next_game(
        &self,
        run: &Mutex<Run>,
        counted: &Condvar,
        cancelled: &dyn Fn() -> bool,
    ) -> Option<(u64, [Params; 2])> {
        let mut run = lock(run);
        let index = (run.next..self.tuning.games()).find(|&index| !run.spsa.has(index))?;
        run.next = index + 1;
        while !cancelled() {
            if let Some(sets) = run.spsa.trial(index / self.tuning.games_per_step) {
                return Some((index, sets));
            }
            let waited = counted.wait_timeout(run, interrupt::POLL_INTERVAL);
            run = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        None
    }

    fn play(
        &self,
        games: &mut GameRunner,
        bots: &[Bot],
        index: u64,
        sets: [Params; 2],
    ) -> Result<Option<Record>> {
        // Without self-play, each game is played twice: on one board, and with the same seeds.
        let times = if self.tuning.self_play { 1 } else { 2 };
        for (bot, values) in bots.iter().zip(sets.into_iter().skip((index % times) as usize)) {
            bot.set_params(values);
        }
        let Some(game) = games.play(index / times)? else { return Ok(None) };
        let mut record = Record { index, tuning: Some(self.tuning.clone().into()), ..game.record };
        record.round.iter_mut().for_each(|round| round.games *= times);
        let tuned = record.seats.iter().enumerate().filter(|(_, seat)| seat.entry < bots.len());
        for (number, seat) in tuned {
            self.check_seat(&record, number, seat)?;
        }
        Ok(Some(record))
    }

    /// Values with which the bot cannot play at all end the run. Being slow only costs it games.
    fn check_seat(&self, record: &Record, number: usize, seat: &SeatResult) -> Result<()> {
        let faults = record.events.iter().filter(|it| it.seat == number && it.kind.is_fault());
        let cannot_play =
            seat.out || seat.faults as usize >= seat.think_us.iter().flatten().count();
        match faults.into_iter().find(|fault| fault.kind != EventKind::Timeout) {
            Some(fault) if cannot_play => {
                let values = self.tuning.describe(&seat.params);
                Err(Error::new(format!("bot {:?} cannot play with {values}", seat.bot))
                    .detail(format!("game {}, {}", record.index, fault.describe(&seat.bot)))
                    .hint("mend the bot, or narrow the range"))
            }
            _ => Ok(()),
        }
    }
}

impl Run<'_> {
    /// `line` is the record as JSON.
    fn add(&mut self, record: &Record, line: &str) -> Result<()> {
        self.store.append(line)?;
        self.spsa.add(record);
        (self.listener)(record, self.spsa);
        Ok(())
    }
}
