//! Which build a table is about, and which one came before it.

use std::collections::BTreeMap;

use crate::contracts::{SeatResult, Version};

#[derive(Default)]
pub struct Subject {
    /// The first bot of the run that is in progress.
    running: Option<Version>,
    /// By the bot's number, which follows the order in which they were first met.
    bots: BTreeMap<usize, Appearance>,
    games: u64,
}

struct Appearance {
    name: String,
    is_running: bool,
    /// Its earliest place in any run's list of bots.
    entry: usize,
    /// Among all games, the place of its latest as that entry.
    latest: u64,
}

impl Subject {
    pub fn new(running: Option<Version>) -> Self {
        Self { running, ..Self::default() }
    }

    pub fn add(&mut self, bot: usize, seat: &SeatResult) {
        self.games += 1;
        let new = || Appearance {
            name: seat.bot.clone(),
            is_running: self.running.as_ref().is_some_and(|it| *it == seat.version()),
            entry: seat.entry,
            latest: 0,
        };
        let appearance = self.bots.entry(bot).or_insert_with(new);
        if seat.entry <= appearance.entry {
            (appearance.entry, appearance.latest) = (seat.entry, self.games);
        }
    }

    /// The first bot of the latest run; and its last other build, or else the next bot of that run.
    pub fn and_previous(&self) -> (usize, Option<usize>) {
        let earliest_entry = |it: &Appearance| (std::cmp::Reverse(it.entry), it.latest);
        let subject = self.bots.iter().max_by_key(|(_, it)| (it.is_running, earliest_entry(it)));
        let Some((&subject, own)) = subject else { return (0, None) };
        let others = || self.bots.iter().filter(|&(&bot, _)| bot != subject);
        let last_build =
            others().filter(|(_, it)| it.name == own.name).max_by_key(|it| it.1.latest);
        let previous = last_build.or_else(|| others().max_by_key(|(_, it)| earliest_entry(it)));
        (subject, previous.map(|(&bot, _)| bot))
    }
}
