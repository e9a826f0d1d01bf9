//! Who sits where in each game, worked out from the game's index alone.

use crate::base::rng::MAX_SEED;
use crate::base::settings::Setting;
use crate::base::text;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ScheduleKind {
    /// Every group of bots that fills the seats.
    RoundRobin,
    /// Every such group that has the first bot in it.
    Gauntlet,
    /// Every group, in a match that later runs add other bots to.
    Ladder,
}

/// A round is played on one board: every group plays it in every rotation of its seats.
#[derive(Debug, Clone, Copy)]
pub struct Seating {
    pub bots: usize,
    pub seats: usize,
    pub kind: ScheduleKind,
}

impl Setting for ScheduleKind {
    type Value = Self;
    const VALUE_NAME: &'static str = "KIND";

    fn parse(name: &str) -> Result<Self, String> {
        match text::canonical(name).as_str() {
            "round-robin" => Ok(Self::RoundRobin),
            "gauntlet" => Ok(Self::Gauntlet),
            "ladder" => Ok(Self::Ladder),
            _ => Err(format!("must be round-robin, gauntlet or ladder, not {name:?}")),
        }
    }
}

impl Seating {
    /// How many of the first bots are in every group.
    fn fixed(self) -> usize {
        usize::from(self.kind == ScheduleKind::Gauntlet && self.seats > 1)
    }

    fn groups(self) -> u64 {
        choose(self.bots - self.fixed(), self.seats - self.fixed()).max(1)
    }

    pub fn games_per_round(self) -> u64 {
        self.groups().saturating_mul(self.seats as u64)
    }

    pub fn games_in(self, rounds: u64) -> u64 {
        self.games_per_round().saturating_mul(rounds).min(MAX_SEED)
    }

    /// How many different bots a game has.
    pub fn group_size(self) -> usize {
        self.bots.min(self.seats)
    }

    /// The bots of game `index`, by their places in the match's list. The groups of a round are in
    /// dictionary order.
    pub fn group(self, index: u64) -> Vec<usize> {
        if self.bots <= self.seats {
            return (0..self.bots).collect();
        }
        let mut rank = index % self.games_per_round() / self.seats as u64;
        let mut group: Vec<usize> = (0..self.fixed()).collect();
        for bot in self.fixed()..self.bots {
            let Some(others) = (self.seats - group.len()).checked_sub(1) else { break };
            let with_bot = choose(self.bots - bot - 1, others);
            if rank < with_bot { group.push(bot) } else { rank -= with_bot }
        }
        group
    }

    /// For each seat of game `index`, its bot of `group`. Fewer bots than seats take several each.
    pub fn rotate(self, group: &[usize], index: u64) -> Vec<usize> {
        let mut entries: Vec<usize> = group.iter().copied().cycle().take(self.seats).collect();
        entries.rotate_left((index % self.seats as u64) as usize);
        entries
    }
}

fn choose(from: usize, count: usize) -> u64 {
    let step = |ways: u128, taken| {
        ways.saturating_mul(from.saturating_sub(taken) as u128) / (taken as u128 + 1)
    };
    (0..count).fold(1, step).try_into().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    impl Seating {
        fn entries(self, index: u64) -> Vec<usize> {
            self.rotate(&self.group(index), index)
        }
    }

    #[test]
    fn a_round_puts_every_bot_in_every_seat_equally_often() {
        for (bots, seats) in [(2, 2), (3, 1), (5, 2), (6, 4), (9, 8), (2, 4)] {
            let seating = Seating { bots, seats, kind: ScheduleKind::RoundRobin };
            assert_eq!(seating.entries(0), (0..seats).map(|seat| seat % bots).collect::<Vec<_>>());
            let games: Vec<_> =
                (0..seating.games_per_round()).map(|index| seating.entries(index)).collect();
            let mut seatings = BTreeMap::new();
            games
                .iter()
                .flat_map(|game| game.iter().enumerate())
                .for_each(|it| *seatings.entry(it).or_insert(0) += 1);
            assert_eq!(seatings.len(), bots * seats);
            assert_eq!(seatings.values().collect::<BTreeSet<_>>().len(), 1);
            assert!(bots < seats || games.iter().collect::<BTreeSet<_>>().len() == games.len());
        }
    }

    #[test]
    fn a_gauntlet_has_the_first_bot_in_every_game() {
        let seating = Seating { bots: 4, seats: 2, kind: ScheduleKind::Gauntlet };
        let games: Vec<_> = (0..7).map(|index| seating.entries(index)).collect();
        assert_eq!(games, [[0, 1], [1, 0], [0, 2], [2, 0], [0, 3], [3, 0], [0, 1]]);
    }
}
