//! Small rewards that keep the bot moving where perfect play would only stand still.

use turncoat_plugin_api::khiva::{Board, Player};

use super::ambush::Ambush;
use super::wall_goal::WallGoal;

pub(super) struct Steering {
    pub(super) ambush: Option<Ambush>,
    /// It is followed only where there is no ambush.
    pub(super) goal: Option<WallGoal>,
}

impl Steering {
    /// The reward for a line of play that leaves `me` on `board`.
    #[inline]
    pub(super) fn reward(&self, board: &Board, me: Player) -> i32 {
        match (&self.ambush, &self.goal) {
            (Some(ambush), _) => ambush.reward(me),
            (None, Some(goal)) => goal.reward(board, me),
            (None, None) => 0,
        }
    }
}
