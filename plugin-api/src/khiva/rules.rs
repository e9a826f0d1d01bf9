//! How one turn's simultaneous actions are resolved.

use super::{Action, MAX_PLAYERS, Player, Square};

/// What became of the actions of one turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Step {
    cancelled: u8,
    built: u8,
}

impl Step {
    /// Whether this player's move or build was cancelled.
    #[inline]
    pub const fn cancelled(self, player: usize) -> bool {
        self.cancelled >> player & 1 == 1
    }

    /// Whether this player built a wall, which now stands ahead of it.
    #[inline]
    pub const fn built(self, player: usize) -> bool {
        self.built >> player & 1 == 1
    }

    /// Whether any wall went up. If none did, areas and scores are as they were.
    #[inline]
    pub const fn any_built(self) -> bool {
        self.built != 0
    }
}

/// Moves and rotates the players. The caller puts a wall ahead of each player that built.
#[inline]
pub(super) fn resolve(
    players: &mut [Player],
    actions: &[Option<Action>],
    is_open: impl Fn(Square) -> bool,
) -> Step {
    let mut targets = [Square::default(); MAX_PLAYERS];
    let (mut claims, mut moves, mut cancelled) = (0u8, 0u8, 0u8);
    for (i, (player, action)) in players.iter_mut().zip(actions).enumerate() {
        match action {
            Some(Action::Clockwise) => player.facing = player.facing.clockwise(),
            Some(Action::AntiClockwise) => player.facing = player.facing.anti_clockwise(),
            Some(Action::Move | Action::Build) => {
                targets[i] = player.ahead();
                claims |= 1 << i;
                moves |= u8::from(*action == Some(Action::Move)) << i;
                cancelled |= u8::from(!is_open(targets[i])) << i;
            }
            None => {}
        }
    }

    // `in_the_way[i]` has the bit of the player, if any, who must leave for i's claim to hold.
    let mut in_the_way = [0u8; MAX_PLAYERS];
    for i in bits(claims) {
        for (j, other) in players.iter().enumerate().filter(|&(j, _)| j != i) {
            let occupies = other.square == targets[i];
            in_the_way[i] |= u8::from(occupies) << j;
            let contests = targets[j] == targets[i];
            let swaps = occupies && targets[j] == players[i].square;
            cancelled |= u8::from(claims >> j & 1 == 1 && (contests || swaps)) << i;
        }
    }
    while let Some(i) =
        bits(claims & !cancelled).find(|&i| in_the_way[i] & !(moves & !cancelled) != 0)
    {
        cancelled |= 1 << i;
    }

    for i in bits(moves & !cancelled) {
        players[i].square = targets[i];
    }
    Step { cancelled, built: claims & !moves & !cancelled }
}

#[inline]
fn bits(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
