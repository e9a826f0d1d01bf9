//! One pass through a match: the games that the store lacks, on several threads.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::Match;
use super::index_set::IndexSet;
use super::stats::{Question, Standings, Tally};
use super::store::Store;
use super::table::Table;
use crate::base::{Problem, Result, interrupt, lock, notice, text};
use crate::bots::current_build;
use crate::contracts::{Event, Record, Spectator};

/// After this many, faults are left to the standings and the records.
const FAULTS_SHOWN: u64 = 20;

pub struct Pass<'a> {
    matchup: &'a Match,
    store: &'a mut Store,
    stored: IndexSet,
    sums: Sums,
}

struct Sums {
    tally: Tally,
    games: u64,
    last: Option<Record>,
}

pub struct Summary {
    pub standings: Standings,
    /// Whether a sequential test wants no more games.
    pub test_has_ended: bool,
    /// The games counted, those found in the store included.
    pub games: u64,
    pub last: Option<Record>,
    /// What stopped the pass before its end. The games before it are kept.
    pub failure: Option<Problem>,
}

impl Sums {
    fn add(&mut self, record: Record, store: &Store) {
        self.tally.add(&record, store.path());
        (self.games, self.last) = (self.games + 1, Some(record));
    }
}

impl<'a> Pass<'a> {
    /// Counts the games that `store` has of this match already. With `again`, they are played
    /// all the same, but not stored twice.
    pub fn resume(matchup: &'a Match, store: &'a mut Store, again: bool) -> Result<Self> {
        let (id, editions, terms) = (matchup.id(), matchup.editions(), &matchup.terms);
        let builds = editions.iter().map(|edition| edition.build.clone()).enumerate().collect();
        let question = terms.sprt.map(|bounds| Question { bounds, builds });
        let mut sums = Sums { tally: Tally::new(false).asking(question), games: 0, last: None };
        let (mut stored, mut changed) = (IndexSet::default(), BTreeSet::new());
        store.scan(|store, record| {
            let wanted = record.index < matchup.games()
                && terms.shard.holds(record.index, matchup.stage.seats());
            if record.match_id != id
                || !wanted
                || matchup.unrepeatable
                || record.reloads().next().is_some()
            {
                return;
            }
            let now = |entry: usize| {
                editions.get(entry).map(|edition| edition.build.as_str()).unwrap_or_default()
            };
            let mut old = record
                .seats
                .iter()
                .filter(|seat| current_build(&record.game, seat) != now(seat.entry))
                .peekable();
            if old.peek().is_some() {
                changed.extend(
                    old.map(|seat| (seat.bot.clone(), seat.build.clone(), now(seat.entry))),
                );
            } else if stored.insert(record.index) && !again {
                sums.add(record, store);
            }
        })?;
        for (bot, old, new) in changed.into_iter().filter(|_| sums.games < matchup.share()) {
            notice::say(format_args!(
                "{bot} has changed from build {old} to {new}; its games are played anew beside the old ones"
            ));
        }
        Ok(Self { matchup, store, stored, sums })
    }

    /// The games found in the store.
    pub fn resumed(&self) -> u64 {
        self.sums.games
    }

    /// Plays the rest, unless `abort` says to stop. `finished` hears of each record, with its line
    /// of JSON and the test's log-likelihood ratio, once it is stored.
    pub fn play(
        self,
        spectator: Option<&dyn Spectator>,
        abort: &(dyn Fn() -> bool + Sync),
        finished: &mut (dyn FnMut(&Record, &str, Option<f64>) + Send),
    ) -> Summary {
        let Self { matchup, store, stored, sums } = self;
        let (terms, editions, skips) = (&matchup.terms, matchup.editions(), sums.games > 0);
        let indices = terms.shard.indices(matchup.games(), matchup.stage.seats());
        let pending = Mutex::new(indices.filter(|&index| !(skips && stored.contains(index))));
        let (ended, faults) = (AtomicBool::new(sums.tally.test_has_ended()), AtomicU64::new(0));
        let stop = || ended.load(Ordering::Relaxed) || interrupt::is_raised() || abort();
        let incident = |index: u64, bot: &str, event: &Event| {
            let is_counted = event.kind.is_fault() && spectator.is_none();
            let earlier = if is_counted { faults.fetch_add(1, Ordering::Relaxed) } else { 0 };
            tell(earlier, index, bot, event);
        };
        let (books, failure) = (Mutex::new((store, sums, finished)), Mutex::new(None));

        let job = || -> Result<()> {
            let mut table = Table::new(matchup, spectator, &incident);
            while let Some(index) = { lock(&pending).next() }.filter(|_| !stop()) {
                let Some(record) = table.play(index, &stop)? else { break };
                let line = text::json_line(&record);
                let (store, sums, finished) = &mut *lock(&books);
                let unchanged =
                    record.seats.iter().all(|seat| editions[seat.entry].build == seat.build);
                let is_stored =
                    stored.contains(index) && unchanged && record.reloads().next().is_none();
                let appended = if is_stored { Ok(()) } else { store.append(&line) };
                // Shown even if it could not be stored: it may hold an answer token.
                finished(&record, &line, sums.tally.llr());
                appended?;
                sums.add(record, store);
                ended.fetch_or(sums.tally.test_has_ended(), Ordering::Relaxed);
            }
            Ok(())
        };
        let run_job = || {
            if let Err(problem) = job() {
                lock(&failure).get_or_insert(problem);
                ended.store(true, Ordering::Relaxed);
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..(terms.jobs as u64).min(matchup.share()) {
                // With a thread fewer the match only takes longer.
                let _ = std::thread::Builder::new().spawn_scoped(scope, run_job);
            }
            run_job();
        });

        let (_, sums, _) = &mut *lock(&books);
        Summary {
            test_has_ended: sums.tally.test_has_ended(),
            standings: std::mem::replace(&mut sums.tally, Tally::new(false)).standings(),
            games: sums.games,
            last: sums.last.take(),
            failure: lock(&failure).take(),
        }
    }
}

/// Tells of a fault or a reload, unless too many faults came `earlier`.
fn tell(earlier: u64, index: u64, bot: &str, event: &Event) {
    match earlier {
        ..FAULTS_SHOWN => notice::say(format_args!("game {index}, {}", event.describe(bot))),
        FAULTS_SHOWN => {
            notice::say("further faults are counted in the standings and kept in the records");
        }
        _ => {}
    }
}
