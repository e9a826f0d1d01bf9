//! Breaks a stand-off by going to build a wall.
//!
//! Against a rival that answers perfectly no move makes progress, so the search alone would stand
//! still for the rest of the game. Each new wall starts new races, in which a real rival may err.
//! The reward is small enough that the search gives an errand up when it is not safe.

use turncoat_plugin_api::khiva::{Board, Distances, Player, Square, View};

use super::memory::mix;
use super::outlook::Outlook;
use super::standing::WIN;

/// The turns for which an errand is kept. The first spell has none, as the opening races need
/// every turn.
const SPELL: u32 = 24;
/// The worth of coming a turn nearer to the wall.
const PER_TURN: i32 = WIN / 100;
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
        let spell = view.turn() / SPELL;
        let ours = outlook.attack.favourite(me, rival, view.turns_left());
        let theirs = outlook.defence.favourite(rival, me, view.turns_left());
        if spell == 0 || [ours, theirs].into_iter().flatten().any(|(_, is_ahead)| is_ahead) {
            return None;
        }
        let seals = outlook.attack.plans.iter().map(|plan| plan.course.seal);
        let seals =
            seals.filter(|seal| seal.sizes[1] > POCKET && !seal.inside.contains(rival.square));
        let salt = mix(seed) ^ u64::from(spell) << 16;
        let lot = |wall: &Square| mix(mix(salt ^ u64::from(wall.x) << 8 ^ u64::from(wall.y)));
        let wall = seals.flat_map(|seal| seal.walls.iter().copied()).min_by_key(lot)?;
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
