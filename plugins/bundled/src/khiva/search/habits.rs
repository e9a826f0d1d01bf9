//! Discourages playing the same action in the same position again and again.
//!
//! Two bots that each play their best action can cancel each other, or circle, to the turn limit. A
//! rival can only err in a position that it has not solved yet, so each repeat costs a little.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::khiva::{Action, Board};

use super::memory::{mix, stance};
use super::standing::WIN;

/// The turns that are remembered.
const SPAN: usize = 64;
/// What each repeat costs, against one opponent.
const PER_REPEAT: i32 = WIN / 25;
/// Less than a plan that cannot be stopped is worth, so that an action which holds one off is
/// repeated for as long as it takes.
const MOST: i32 = WIN * 3 / 10;

/// A hash of the position and the action for each of the latest turns.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Habits(VecDeque<u64>);

impl Habits {
    /// What each action costs on `board`, by `action as usize`.
    pub(super) fn costs(&self, board: &Board) -> [i32; 4] {
        let opponents = board.players().len() as i32 - 1;
        Action::ALL.map(|action| key(board, action)).map(|key| {
            let repeats = self.0.iter().filter(|&&earlier| earlier == key).count() as i32;
            (repeats * PER_REPEAT).min(MOST) / opponents
        })
    }

    pub(super) fn add(&mut self, board: &Board, action: Action) {
        self.0.push_front(key(board, action));
        self.0.truncate(SPAN);
    }
}

/// Walls never vanish, so within a game their number tells which stand.
fn key(board: &Board, action: Action) -> u64 {
    let start = mix((board.floor().len() as u64) << 2 | action as u64);
    board.players().iter().fold(start, |key, &player| mix(key ^ stance(player)))
}
