//! Breaks a stand-off by going to build a wall.
//!
//! Against a rival that answers perfectly no move makes progress, so the search alone would stand
//! still for the rest of the game. Each new wall starts new races, in which a real rival may err.
//! The reward is small enough that the search gives an errand up when it is not safe.

use turncoat_plugin_api::khiva::{Board, Distances, Player, Square, View};

use super::memory::mix;
use super::outlook::Outlook;
use super::standing::WIN;

/// The turns before the first errand, since the opening races leave none to spare.
const OPENING: u32 = 24;
/// The turns for which an errand is kept.
const SPELL: u32 = 12;
/// The worth of coming a turn nearer to the wall.
const PER_TURN: i32 = WIN / 50;
/// The turns that the finished wall counts for, beyond the walk to it.
const BUILT: i32 = 3;
/// A seal that shuts out no more squares than this is only a trap.
const POCKET: i32 = 8;

pub(super) struct Errand {
    wall: Square,
    claim: Distances,
    /// The turns that it takes from the root.
    length: i32,
}

impl Errand {
    /// A wall of one of our plans. The choice follows from the seed and the spell, so it lasts
    /// without any saved state.
    pub(super) fn choose(
        view: &View,
        pair: [usize; 2],
        outlook: &mut Outlook,
        seed: u64,
    ) -> Option<Self> {
        let [me, rival] = pair.map(|i| view.board().players()[i]);
        let ours = outlook.attack.favourite(me, rival, view.turns_left());
        let theirs = outlook.defence.favourite(rival, me, view.turns_left());
        if view.turn() < OPENING
            || [ours, theirs].into_iter().flatten().any(|(_, is_ahead)| is_ahead)
        {
            return None;
        }
        let seals = outlook.attack.plans.iter().map(|plan| plan.course.seal);
        let seals =
            seals.filter(|seal| seal.sizes[1] > POCKET && !seal.inside.contains(rival.square));
        let mut walls: Vec<Square> = seals.flat_map(|seal| seal.walls.iter().copied()).collect();
        walls.sort_unstable();
        // A wall draws one lot for each plan that it is in. Its lots stay the same all spell, so
        // the winner seldom changes as plans come and go.
        let salt = mix(mix(seed) ^ u64::from(view.turn() / SPELL));
        let best_lot = |same: &&[Square]| {
            let wall = u64::from(same[0].x) << 16 | u64::from(same[0].y) << 8;
            (0..same.len() as u64).map(|lot| mix(mix(salt ^ wall ^ lot))).max()
        };
        let wall = walls.chunk_by(Square::eq).max_by_key(best_lot)?[0];
        let claim = Distances::to_claim(outlook.area, wall);
        Some(Self { wall, length: claim.get(me)? as i32, claim })
    }

    /// The reward for how far `me` has got on `board`.
    #[inline]
    pub(super) fn reward(&self, board: &Board, me: Player) -> i32 {
        let gained = if board.is_open(self.wall) {
            self.claim.get(me).map_or(0, |turns| self.length - turns as i32)
        } else {
            self.length + BUILT
        };
        gained.clamp(-12, 12) * PER_TURN
    }
}
