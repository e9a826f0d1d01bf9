//! Runs a match: plays the games that the store lacks, on several threads, and tells of them.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::game_runner::{FinishedGame, GameRunner};
use super::ladder::{Ladder, LadderGames};
use super::{Match, MatchEvent, jobs};
use crate::base::{Error, Result, lock, notice, text};
use crate::bots::current_build;
use crate::contracts::{Record, SeatResult, Spectator, Version};
use crate::records::{Entrant, IndexSet, Occurrence, Seen, Store};
use crate::stats::{Question, Standings, Tally, Warning};

pub struct MatchRunner<'a> {
    pub matchup: &'a Match,
    /// Follows each turn, and sets the pace.
    pub spectator: Option<&'a dyn Spectator>,
    /// Whether games that the store has are played all the same. They are not stored twice.
    pub play_stored_games: bool,
    /// Asked between turns whether to stop.
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

pub struct Summary {
    pub standings: Standings,
    /// The bots as they were when the run began.
    pub versions: Vec<Version>,
    /// Whether every game was played, or a sequential test wants no more.
    pub is_complete: bool,
    /// The games counted, those found in the store included.
    pub games: u64,
    pub last: Option<Record>,
    /// Whether a game against a server was played in vain.
    pub lacks_a_receipt: bool,
    /// What stopped the run before its end. The games before it are kept.
    pub failure: Option<Error>,
}

/// Hears a run's events, one at a time.
type Listener<'a> = &'a mut (dyn FnMut(MatchEvent) + Send);

/// All that the threads of one run share.
struct Run<'a> {
    store: &'a mut Store,
    listener: Listener<'a>,
    results: Results,
}

#[derive(Default)]
struct Results {
    versions: Vec<Version>,
    /// The games that the store had of these versions.
    stored: IndexSet,
    /// All games of a ladder, whoever played them.
    ladder: Option<LadderGames>,
    /// The games of a ladder whose records disagree.
    conflicts: u64,
    tally: Tally,
    games: u64,
    last: Option<Record>,
    lacks_a_receipt: bool,
    failure: Option<Error>,
}

impl MatchRunner<'_> {
    pub fn run(&self, store: &mut Store, listener: Listener) -> Result<Summary> {
        let matchup = self.matchup;
        store.keep_rules_of(&*matchup.game);
        let mut results = match &matchup.ladder {
            Some(ladder) => self.resume_ladder(ladder, store)?,
            None => self.resume(store, listener)?,
        };
        results.tally.note_skipped(&matchup.skipped);
        listener(MatchEvent::Started { resumed: results.games });

        let skipped =
            if self.play_stored_games { IndexSet::default() } else { results.stored.clone() };
        let indices = matchup.settings.shard.indices(matchup.games(), matchup.boards.seats());
        let mut pending = indices.filter(|&index| !skipped.contains(index)).peekable();
        let (first, pending) = (pending.peek().copied(), Mutex::new(pending));
        let ended = AtomicBool::new(results.tally.test_has_ended());
        let cancelled =
            || ended.load(Ordering::Relaxed) || matchup.stop.is_raised() || (self.cancelled)();
        let run = Mutex::new(Run { store, listener, results });
        let job = || {
            let emit = |event: MatchEvent| (lock(&run).listener)(event);
            let mut games = GameRunner::new(matchup, self.spectator, &cancelled, &emit);
            while let Some(index) = { lock(&pending).next() }.filter(|_| !cancelled()) {
                let Some(mut played) = games.play(index).transpose() else { break };
                if let Ok(game) = &mut played
                    && first == Some(index)
                {
                    game.record.skipped.clone_from(&matchup.skipped);
                }
                let played = played.map(|game| (text::json_line(&game.record), game));
                let mut run = lock(&run);
                if let Err(error) = played.and_then(|(line, game)| run.add(game, &line)) {
                    run.results.failure.get_or_insert(error);
                }
                let has_ended = run.results.failure.is_some() || run.results.tally.test_has_ended();
                ended.fetch_or(has_ended, Ordering::Relaxed);
            }
        };
        jobs::run((matchup.jobs as u64).min(matchup.share()), job);

        let run = run.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
        let Results { versions, tally, games, last, lacks_a_receipt, failure, conflicts, .. } =
            run.results;
        let is_complete = games >= matchup.share() || tally.test_has_ended();
        let mut standings = tally.standings();
        standings.warnings.extend((conflicts > 0).then(|| Warning::conflicting(conflicts)));
        Ok(Summary { standings, versions, is_complete, games, last, lacks_a_receipt, failure })
    }

    /// Counts all of the ladder's games in `store`, and finds those of this run among them.
    fn resume_ladder(&self, ladder: &Ladder, store: &mut Store) -> Result<Results> {
        let (matchup, seats) = (self.matchup, self.matchup.boards.seats());
        if matchup.is_unrepeatable() {
            return Err(Error::new("a ladder cannot be played by a person, or against a server"));
        }
        if seats > 1 && matchup.players.len() < 2 {
            return Err(Error::new("a ladder needs two bots that differ in build or parameters")
                .hint("add an opponent that is in the ladder already"));
        }
        let (id, mut games, mut seen) = (matchup.id(), LadderGames::default(), Seen::default());
        let mut results = Results { versions: matchup.versions(), ..Results::default() };
        let mut has_another = false;
        store.scan(|store, record| {
            if record.match_id != id {
                has_another |= record.is_of_a_ladder();
            } else if let Occurrence::Again { conflict, .. } = seen.insert(&record) {
                results.conflicts += u64::from(conflict);
            } else {
                games.insert(&record);
                ladder.deepen(record.round().index.saturating_add(1));
                results.tally.add(&record, store.path());
            }
        })?;
        if has_another && ladder.depth() == 0 {
            notice::warn(format_args!(
                "this starts a new ladder in {}: the one there has another game, or other \
                 boards, seats, seed or limits",
                store.path().display()
            ));
        }
        let entrants: Vec<Entrant> = results.versions.iter().map(Entrant::of_version).collect();
        let numbers = matchup.settings.shard.indices(matchup.games(), seats);
        for number in numbers.take_while(|_| !self.play_stored_games) {
            let (index, entries) = matchup.seating(number);
            if matchup.round(index).index >= ladder.depth() || matchup.stop.is_raised() {
                break;
            }
            let lineup: Vec<Entrant> = entries.iter().map(|&it| entrants[it].clone()).collect();
            if games.contains(index, &lineup) {
                results.games += u64::from(results.stored.insert(number));
            }
        }
        Ok(Results { ladder: Some(games), ..results })
    }

    /// Counts the games that `store` has of this match already.
    fn resume(&self, store: &mut Store, listener: Listener) -> Result<Results> {
        let (matchup, settings) = (self.matchup, &self.matchup.settings);
        let (id, versions) = (matchup.id(), matchup.versions());
        let builds = versions.iter().map(|version| version.build.clone()).enumerate().collect();
        let tally =
            Tally::new(false).asking(settings.sprt.map(|bounds| Question { bounds, builds }));
        let mut results = Results { versions, tally, ..Results::default() };
        let mut changed = BTreeSet::new();
        store.scan(|store, record| {
            let is_wanted = record.match_id == id
                && record.index < matchup.games()
                && settings.shard.holds(record.index, matchup.boards.seats());
            if !is_wanted || matchup.is_unrepeatable() || record.reloads().next().is_some() {
                return;
            }
            let outdated: Vec<_> = results.outdated(&record).collect();
            if !outdated.is_empty() {
                changed
                    .extend(outdated.iter().map(|it| (it.entry, it.bot.clone(), it.build.clone())));
            } else if results.stored.insert(record.index) && !self.play_stored_games {
                results.count(record, store);
            }
        })?;
        for (entry, bot, old) in changed.iter().filter(|_| results.games < matchup.share()) {
            let new = results.versions.get(*entry).map_or("", |version| &version.build);
            listener(MatchEvent::BuildChanged { bot, old, new });
        }
        Ok(results)
    }
}

impl Run<'_> {
    /// `line` is the game's record as JSON.
    fn add(&mut self, FinishedGame { record, receipt }: FinishedGame, line: &str) -> Result<()> {
        let is_stored = match &mut self.results.ladder {
            Some(games) => !games.insert(&record),
            None => {
                self.results.stored.contains(record.index)
                    && self.results.outdated(&record).next().is_none()
                    && record.reloads().next().is_none()
            }
        };
        let appended = if is_stored { Ok(()) } else { self.store.append(line) };
        // Told even if it could not be stored, so that a receipt is never lost.
        let (receipt, llr) = (receipt.as_ref(), self.results.tally.llr());
        (self.listener)(MatchEvent::Finished { record: &record, line, receipt, llr });
        self.results.lacks_a_receipt |= receipt.is_some_and(Result::is_err);
        appended?;
        if is_stored && self.results.ladder.is_some() {
            // A ladder's table has had all stored games from the start.
            self.results.games += 1;
        } else {
            self.results.count(record, self.store);
        }
        Ok(())
    }
}

impl Results {
    fn count(&mut self, record: Record, store: &Store) {
        self.tally.add(&record, store.path());
        self.games += 1;
        // A ladder's result is its table, however few games a run adds.
        self.last = self.ladder.is_none().then_some(record);
    }

    /// The seats of `record` that had another build than this run began with.
    fn outdated<'a>(&self, record: &'a Record) -> impl Iterator<Item = &'a SeatResult> {
        record.seats.iter().filter(|seat| {
            let version = self.versions.get(seat.entry);
            version.is_none_or(|version| version.build != current_build(&record.game, seat))
        })
    }
}
