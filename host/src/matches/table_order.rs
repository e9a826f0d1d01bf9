//! The order in which a group of bots sits round the table.
//!
//! Rotations put every bot in every seat, but leave it the same neighbours. So the order changes from
//! round to round, until every one has been played. So does who takes any spare seats.

use crate::base::rng::Rng;

/// How many orders of `bots` in `seats` differ by more than a rotation, as far as a `u64` counts.
pub fn count(bots: usize, seats: usize) -> u64 {
    let movable = (bots - anchored(bots, seats)) as u64;
    (1..=movable).fold(1, u64::saturating_mul)
}

/// Where all bots have equally many seats, a rotation brings any of them to the front.
fn anchored(bots: usize, seats: usize) -> usize {
    usize::from(seats.is_multiple_of(bots))
}

/// Puts `group` in its order `number`. Order 0 leaves it as it is.
///
/// Each digit of `number` picks the bot for one place. It is shifted by a draw from the digits before
/// it, so that even the first few orders of a large group differ in every place.
pub fn arrange(group: &mut [usize], seats: usize, number: u64, seed: u64) {
    let mut digit_value = 1u64;
    for place in anchored(group.len(), seats)..group.len() - 1 {
        let choices = group.len() - place;
        let digit = (number / digit_value % choices as u64) as usize;
        let shift = match number % digit_value {
            0 => 0,
            earlier => Rng::new("table order", &[seed, place as u64, earlier]).below(choices),
        };
        group.swap(place, place + (digit + shift) % choices);
        digit_value = digit_value.saturating_mul(choices as u64);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn order(bots: usize, seats: usize, number: u64) -> Vec<usize> {
        let mut group: Vec<usize> = (0..bots).collect();
        arrange(&mut group, seats, number, 7);
        group
    }

    #[test]
    fn the_first_order_is_the_given_one_and_none_comes_twice() {
        for (bots, seats, orders) in
            [(1, 3, 1), (2, 2, 1), (2, 4, 1), (2, 3, 2), (3, 3, 2), (3, 4, 6), (6, 6, 120)]
        {
            assert_eq!(count(bots, seats), orders);
            assert!(order(bots, seats, 0).is_sorted());
            let all: BTreeSet<_> = (0..orders).map(|number| order(bots, seats, number)).collect();
            assert_eq!(all.len() as u64, orders);
        }
    }

    #[test]
    fn in_a_large_group_all_are_neighbours_about_equally_often_long_before_the_last_order() {
        let mut follows = [[0; 12]; 12];
        for number in 0..1100 {
            let group = order(12, 12, number);
            (0..12).for_each(|place| follows[group[place]][group[(place + 1) % 12]] += 1);
        }
        for (bot, counts) in follows.iter().enumerate() {
            let mut others = counts.iter().enumerate().filter(|&(other, _)| other != bot);
            assert!(others.all(|(_, count)| (65..135).contains(count)), "{follows:?}");
        }
    }
}
