//! The runner: plays the games that a schedule yields, on several threads, and stores them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};

use super::MatchEvent;
use super::game_runner::{FinishedGame, GameRunner};
use super::live_game::Context;
use super::matchup::Match;
use super::schedules::{Next, PlannedGame, Schedule};
use crate::base::{Error, Result, interrupt, lock, text};
use crate::contracts::{Skipped, Spectator};
use crate::platform::cores;
use crate::records::Store;

pub struct Runner<'a> {
    pub matchup: &'a Match,
    /// Follows each turn, and sets the pace.
    pub spectator: Option<&'a dyn Spectator>,
    /// Asked between turns whether to stop.
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

/// Hears a run's events, one at a time. The schedule has counted a game before it is told of.
type Listener<'a, S> = &'a mut (dyn FnMut(MatchEvent, &S) + Send);

/// All that the threads of one run share.
struct Run<'a, S> {
    schedule: &'a mut S,
    store: &'a mut Store,
    listener: Listener<'a, S>,
    /// The entries that the match goes without, until the first game has taken them for its record.
    skipped: Vec<Skipped>,
    failure: Option<Error>,
}

impl<'a> Runner<'a> {
    /// For a match that nobody watches, and that only its own stop ends early.
    pub fn new(matchup: &'a Match) -> Self {
        Self { matchup, spectator: None, cancelled: &|| false }
    }

    /// Goes on until `schedule` wants no more games, or the run is stopped. After an error, the
    /// games before it are stored and counted.
    pub fn run<S: Schedule>(
        &self,
        schedule: &mut S,
        store: &mut Store,
        listener: Listener<S>,
    ) -> Result<()> {
        let matchup = self.matchup;
        store.keep_rules_of(&*matchup.game);
        let ended = AtomicBool::new(schedule.has_ended());
        let cancelled =
            || ended.load(Ordering::Relaxed) || matchup.stop.is_raised() || (self.cancelled)();
        let skipped = matchup.skipped.clone();
        let run = Mutex::new(Run { schedule, store, listener, skipped, failure: None });
        let counted = Condvar::new();
        side_by_side(matchup.jobs, || {
            let emit = |event: MatchEvent| lock(&run).tell(event);
            let spectator = self.spectator;
            let mut games =
                GameRunner::new(Context { matchup, spectator, cancelled: &cancelled, emit: &emit });
            while let Some((game, skipped)) = next_game(&run, &counted, &cancelled) {
                let Some(played) = games.play(game).transpose() else { break };
                let kept = played.and_then(|mut game| {
                    game.record.skipped = skipped;
                    lock(&run).schedule.complete(&mut game.record)?;
                    // Writing JSON is too slow to hold the other threads up for.
                    let line = text::json_line(&game.record);
                    lock(&run).keep(&game, &line)
                });
                let mut run = lock(&run);
                run.failure = run.failure.take().or(kept.err());
                ended
                    .fetch_or(run.failure.is_some() || run.schedule.has_ended(), Ordering::Relaxed);
                counted.notify_all();
            }
        });
        lock(&run).failure.take().map_or(Ok(()), Err)
    }
}

/// Waits until the schedule has another game, unless there will be none.
fn next_game<S: Schedule>(
    run: &Mutex<Run<S>>,
    counted: &Condvar,
    cancelled: &dyn Fn() -> bool,
) -> Option<(PlannedGame, Vec<Skipped>)> {
    while !cancelled() {
        let mut run = lock(run);
        match run.schedule.next() {
            Next::Game(game) => return Some((game, std::mem::take(&mut run.skipped))),
            Next::Done => break,
            Next::Wait => drop(counted.wait_timeout(run, interrupt::POLL_INTERVAL)),
        }
    }
    None
}

impl<S: Schedule> Run<'_, S> {
    fn tell(&mut self, event: MatchEvent) {
        (self.listener)(event, self.schedule);
    }

    /// `line` is the game's record as JSON.
    fn keep(
        &mut self,
        FinishedGame { record, server_answer }: &FinishedGame,
        line: &str,
    ) -> Result<()> {
        let stored = if self.schedule.has(record) { Ok(()) } else { self.store.append(line) };
        if stored.is_ok() {
            self.schedule.add(record, self.store.path());
        }
        // Told even if it could not be stored, so that a server's answer is never lost.
        let llr = self.schedule.llr();
        self.tell(MatchEvent::Finished {
            record,
            line,
            server_answer: server_answer.as_ref(),
            llr,
        });
        stored
    }
}

/// Runs `job` on `count` threads, this one among them, until all have ended.
fn side_by_side(count: usize, job: impl Fn() + Sync) {
    let job = || cores::share_with_workers(&job);
    std::thread::scope(|scope| {
        for _ in 1..count {
            // With a thread fewer the match only takes longer.
            let _ = std::thread::Builder::new().spawn_scoped(scope, job);
        }
        job();
    });
}
