//! Breaks a stalemate by rewarding progress towards building one chosen wall.
//!
//! The search assumes that the opponent answers perfectly. Often no action then makes progress, and
//! the bot would stand still for the rest of the game. A new wall changes the distances, which
//! gives a real opponent new chances to make a mistake. The reward is small, so the search drops
//! the goal when it is not safe.

use turncoat_plugin_api::khiva::{Board, Distances, Player, Square, View};

use super::hash::mix;
use super::params::{self, Params};
use super::plan_set::PlanSet;

/// A new goal is chosen after this many turns.
const GOAL_TURNS: u32 = 12;
/// Finishing the wall is rewarded like coming this many turns nearer.
const BUILT_BONUS_TURNS: i32 = 3;
/// An enclosure that leaves at most this many squares outside only works if the opponent walks into
/// them, so its walls make poor goals.
const MAX_TRAP_SQUARES: i32 = 8;

pub(super) struct WallGoal {
    wall: Square,
    claim: Distances,
    /// The turns that it takes to build the wall, from the root of the search.
    length: i32,
    reward_per_turn: i32,
}

impl WallGoal {
    /// Picks a wall from our plans. The choice depends on the seed and on `turn / GOAL_TURNS`, so
    /// it stays the same from turn to turn without any saved state.
    pub(super) fn choose(
        view: &View,
        pair: [usize; 2],
        plan_set: &mut PlanSet,
        params: &Params,
        seed: u64,
    ) -> Option<Self> {
        let [me, opponent] = pair.map(|i| view.board().players()[i]);
        let ours = plan_set.attack.best_plan(me, opponent, view.turns_left());
        let theirs = plan_set.defence.best_plan(opponent, me, view.turns_left());
        if view.turn() < params.goal_from
            || [ours, theirs].into_iter().flatten().any(|(_, is_ahead)| is_ahead)
        {
            return None;
        }
        let enclosures = plan_set.attack.plans.iter().map(|plan| plan.travel.enclosure);
        let enclosures = enclosures.filter(|enclosure| {
            enclosure.sizes[1] > MAX_TRAP_SQUARES && !enclosure.inside.contains(opponent.square)
        });
        let mut walls: Vec<Square> =
            enclosures.flat_map(|enclosure| enclosure.walls.iter().copied()).collect();
        walls.sort_unstable();
        // A weighted random choice: each wall gets one hash for each plan that has it, and the
        // highest hash wins. The hashes stay the same for `GOAL_TURNS` turns, so the winner seldom
        // changes when plans are added or dropped.
        let salt = mix(mix(seed) ^ u64::from(view.turn() / GOAL_TURNS));
        let highest_hash = |same: &&[Square]| {
            let wall = u64::from(same[0].x) << 16 | u64::from(same[0].y) << 8;
            (0..same.len() as u64).map(|copy| mix(mix(salt ^ wall ^ copy))).max()
        };
        let wall = walls.chunk_by(Square::eq).max_by_key(highest_hash)?[0];
        let claim = Distances::to_claim(plan_set.area, wall);
        Some(Self {
            wall,
            length: claim.get(me)? as i32,
            claim,
            reward_per_turn: params::value(params.goal),
        })
    }

    /// The reward for how far `me` has got on `board`.
    #[inline]
    pub(super) fn reward(&self, board: &Board, me: Player) -> i32 {
        let gained = if board.is_open(self.wall) {
            self.claim.get(me).map_or(0, |turns| self.length - turns as i32)
        } else {
            self.length + BUILT_BONUS_TURNS
        };
        gained.clamp(-12, 12) * self.reward_per_turn
    }
}
