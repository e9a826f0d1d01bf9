//! The order in which a large league's games are played. It changes no game.
//!
//! Starting a worker costs as much as many short games. So a block of bots stays seated, while each
//! of the others comes once to meet them all.

use crate::matches::seating::Seating;

/// The seats, and so the workers, that wait for a later game.
pub const IDLE_SEATS: usize = 16;
/// At most so many games of a round are put in order at a time.
const WINDOW: usize = 250_000;

/// The games with these `indices`, round by round.
pub fn arrange(indices: impl Iterator<Item = u64>, seating: Seating) -> impl Iterator<Item = u64> {
    let block = IDLE_SEATS.saturating_sub(seating.seats).max(1);
    let window = if seating.bots > IDLE_SEATS { WINDOW } else { 1 };
    let games_per_round = seating.games_per_round();
    let mut indices = indices.peekable();
    let next_window = move || {
        let round = indices.peek()? / games_per_round;
        let of_round = std::iter::from_fn(|| indices.next_if(|it| it / games_per_round == round));
        let mut games = Vec::from_iter(of_round.take(window));
        games.sort_by_cached_key(|&index| {
            let group = seating.group(index);
            (group[0] / block, group[1..].to_vec())
        });
        Some(games)
    };
    std::iter::from_fn(next_window).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matches::ScheduleKind;

    #[test]
    fn a_league_of_100_plays_each_game_once_and_starts_few_workers() {
        let seating = Seating { bots: 100, seats: 2, kind: ScheduleKind::RoundRobin };
        let mut games = Vec::from_iter(arrange(0..9900, seating));
        let (mut idle, mut starts) = (Vec::new(), 0);
        for bot in games.iter().flat_map(|&index| seating.group(index)) {
            starts += usize::from(!idle.contains(&bot));
            idle.retain(|&other| other != bot);
            idle.push(bot);
            idle.drain(..idle.len().saturating_sub(IDLE_SEATS));
        }
        games.sort_unstable();
        assert!(games.into_iter().eq(0..9900) && starts < 600, "{starts}");
    }
}
