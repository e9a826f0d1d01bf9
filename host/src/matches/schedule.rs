//! Who sits where in each game, worked out from the game's index alone.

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
pub struct Schedule {
    pub bots: usize,
    pub seats: usize,
    pub kind: ScheduleKind,
}

/// One of `of` disjoint shares of a match, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shard {
    pub number: u64,
    pub of: u64,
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

impl Schedule {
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

impl Setting for Shard {
    type Value = Self;
    const VALUE_NAME: &'static str = "I/N";

    fn parse(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        let parts = text.split_once('/');
        let shard =
            parts.and_then(|(one, of)| Some(Self { number: number(one)?, of: number(of)? }));
        let shard = shard.filter(|shard| (1..=shard.of).contains(&shard.number));
        shard.ok_or_else(|| format!("must be I/N with I from 1 to N, such as 2/8, not {text:?}"))
    }
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// A group's rotations stay together, so that each shard is balanced by itself.
    pub fn holds(self, index: u64, seats: usize) -> bool {
        index / seats as u64 % self.of == self.number - 1
    }

    /// This shard's indices below `games`, in order.
    pub fn indices(self, games: u64, seats: usize) -> impl Iterator<Item = u64> {
        let seats = seats as u64;
        let groups = (self.number - 1..).step_by(self.of as usize);
        groups
            .flat_map(move |group| group * seats..(group + 1) * seats)
            .take_while(move |&index| index < games)
    }

    pub fn count(self, games: u64, seats: usize) -> u64 {
        let (seats, cycle) = (seats as u64, self.of * seats as u64);
        games / cycle * seats + (games % cycle).saturating_sub((self.number - 1) * seats).min(seats)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    impl Schedule {
        fn entries(self, index: u64) -> Vec<usize> {
            self.rotate(&self.group(index), index)
        }
    }

    #[test]
    fn a_round_puts_every_bot_in_every_seat_equally_often() {
        for (bots, seats) in [(2, 2), (3, 1), (5, 2), (6, 4), (9, 8), (2, 4)] {
            let schedule = Schedule { bots, seats, kind: ScheduleKind::RoundRobin };
            assert_eq!(schedule.entries(0), (0..seats).map(|seat| seat % bots).collect::<Vec<_>>());
            let games: Vec<_> =
                (0..schedule.games_per_round()).map(|index| schedule.entries(index)).collect();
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
        let schedule = Schedule { bots: 4, seats: 2, kind: ScheduleKind::Gauntlet };
        let games: Vec<_> = (0..7).map(|index| schedule.entries(index)).collect();
        assert_eq!(games, [[0, 1], [1, 0], [0, 2], [2, 0], [0, 3], [3, 0], [0, 1]]);
    }

    #[test]
    fn shards_are_disjoint_and_leave_nothing_out() {
        for (games, seats, of) in [(0, 2, 3), (17, 2, 3), (40, 4, 7), (5, 1, 9)] {
            let mut all = Vec::new();
            for shard in (1..=of).map(|number| Shard { number, of }) {
                let indices: Vec<u64> = shard.indices(games, seats).collect();
                assert_eq!(indices.len() as u64, shard.count(games, seats));
                assert!(indices.iter().all(|&index| shard.holds(index, seats)));
                all.extend(indices);
            }
            all.sort();
            assert_eq!(all, (0..games).collect::<Vec<_>>());
        }
    }
}
