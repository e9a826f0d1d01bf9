//! The players' scores, and their utility to one player: how near they are to a win.

use turncoat_plugin_api::khiva::{Board, MAX_PLAYERS};

/// The utility of beating every opponent.
pub(super) const WIN: i32 = 10_000;

/// A player's area: its squares, and the players in it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Share {
    pub(super) squares: i32,
    pub(super) players: i32,
}

/// Each player's share.
#[derive(Debug, Clone, Copy)]
pub(super) struct Scores {
    pub(super) shares: [Share; MAX_PLAYERS],
    players: usize,
}

impl Scores {
    pub(super) fn of(board: &Board) -> Self {
        let players = board.players().len();
        let mut shares = [Share::default(); MAX_PLAYERS];
        for (player, share) in shares.iter_mut().enumerate().take(players) {
            let score = board.score(player);
            *share = Share { squares: score.area() as i32, players: score.players() as i32 };
        }
        Self { shares, players }
    }

    /// From `-WIN` to `WIN`: the mean of how `me` compares with each opponent.
    pub(super) fn utility(&self, me: usize) -> i32 {
        let mine = self.shares[me];
        let against = |theirs: &Share| {
            let (a, b) = (mine.squares * theirs.players, theirs.squares * mine.players);
            if a == b || mine.players == 1 && theirs.players == 1 {
                return (a - b).signum() * WIN;
            }
            // A shared area may still be split unevenly, so only a lead of a quarter counts as a
            // full win. Lost squares never come back, so any deficit counts as at least half a
            // loss.
            let deficit = if a < b { WIN / 2 } else { 0 };
            ((a - b) * WIN / a.max(b) * 4 - deficit).clamp(-WIN, WIN)
        };
        self.shares[..self.players].iter().map(against).sum::<i32>() / (self.players as i32 - 1)
    }
}
