//! Penalises playing the same action in the same position again and again.
//!
//! Two bots that each play their best action can block each other, or walk in circles, until the
//! turn limit. An opponent that answered a position correctly once will do so again, so it is
//! better to try something new.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::khiva::{Action, Board};

use super::hash::{mix, pack_player};
use super::scores::WIN;

/// The turns that are remembered.
const HISTORY_TURNS: usize = 64;
/// What each repeat costs, against one opponent.
const PENALTY_PER_REPEAT: i32 = WIN / 25;
/// This is less than the value of a plan that cannot be blocked. So an action that keeps the
/// opponent from such a plan is repeated for as long as necessary.
const MAX_PENALTY: i32 = WIN * 3 / 10;

/// A hash of the position and the action for each of the latest turns.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct RepetitionHistory(VecDeque<u64>);

impl RepetitionHistory {
    /// What each action costs on `board`, by `action as usize`.
    pub(super) fn penalties(&self, board: &Board) -> [i32; 4] {
        let opponents = board.players().len() as i32 - 1;
        Action::ALL.map(|action| key(board, action)).map(|key| {
            let repeats = self.0.iter().filter(|&&earlier| earlier == key).count() as i32;
            (repeats * PENALTY_PER_REPEAT).min(MAX_PENALTY) / opponents
        })
    }

    pub(super) fn add(&mut self, board: &Board, action: Action) {
        self.0.push_front(key(board, action));
        self.0.truncate(HISTORY_TURNS);
    }
}

/// Walls are never removed, so within one game the number of open squares identifies the walls.
fn key(board: &Board, action: Action) -> u64 {
    let start = mix((board.floor().len() as u64) << 2 | action as u64);
    board.players().iter().fold(start, |key, &player| mix(key ^ pack_player(player)))
}
