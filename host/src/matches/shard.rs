//! One machine's share of a match.

use crate::base::settings::Setting;

/// One of `of` disjoint shares of a match, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shard {
    pub number: u64,
    pub of: u64,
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
    use super::*;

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
