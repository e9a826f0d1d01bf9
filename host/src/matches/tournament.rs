//! Plays a match that ends in standings, by the schedule that its settings name.

use super::MatchEvent;
use super::runner::Runner;
use super::schedules::{ContestSchedule, Ladder, RoundRobin, Schedule, Scoreboard};
use crate::base::{Error, Result};
use crate::contracts::{Record, Version};
use crate::records::Store;
use crate::stats::Standings;

pub struct Summary {
    pub standings: Standings,
    /// The bots as they were when the run began.
    pub versions: Vec<Version>,
    /// Whether every game was played, or a sequential test wants no more.
    pub is_complete: bool,
    pub planned: u64,
    /// The games counted, those found in the store included.
    pub games: u64,
    /// The game, if the match has only one.
    pub only_game: Option<Record>,
    /// Whether a game against a server was played in vain.
    pub lacks_an_answer: bool,
    /// What stopped the run before its end. The games before it are kept.
    pub failure: Option<Error>,
}

type Listener<'a> = &'a mut (dyn FnMut(MatchEvent) + Send);

/// With `again`, games that the store has are played all the same. They are not stored twice.
pub fn play_match(
    runner: &Runner,
    store: &mut Store,
    again: bool,
    listener: Listener,
) -> Result<Summary> {
    let matchup = runner.matchup;
    Ok(match &matchup.ladder {
        Some(entries) => {
            play(runner, Ladder::resume(matchup, entries, store, again)?, store, listener)
        }
        None if matchup.is_contest() => {
            play(runner, ContestSchedule::resume(matchup, store)?, store, listener)
        }
        None => play(runner, RoundRobin::resume(matchup, store, again)?, store, listener),
    })
}

fn play(
    runner: &Runner,
    mut schedule: impl Schedule + AsMut<Scoreboard>,
    store: &mut Store,
    listener: Listener,
) -> Summary {
    let board = schedule.as_mut();
    board.table.note_skipped(&runner.matchup.skipped);
    listener(MatchEvent::Started { resumed: board.games, planned: board.planned });
    let mut lacks_an_answer = false;
    let played = runner.run(&mut schedule, store, &mut |event, _| {
        lacks_an_answer |=
            matches!(event, MatchEvent::Finished { server_answer: Some(Err(_)), .. });
        listener(event);
    });

    let has_ended = schedule.has_ended();
    let board = schedule.as_mut();
    let standings = std::mem::take(&mut board.table).standings();

    Summary {
        standings,
        versions: board.versions.clone(),
        is_complete: has_ended || board.games >= board.planned,
        planned: board.planned,
        games: board.games,
        only_game: board.only_game.take(),
        lacks_an_answer,
        failure: played.err(),
    }
}
