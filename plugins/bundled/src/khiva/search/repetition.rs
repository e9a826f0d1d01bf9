//! Penalises playing the same action in the same position again and again.
//!
//! Two bots that each play their best action can block each other, or walk in circles, until the
//! turn limit. An opponent that answered a position correctly once will do so again, so it is
//! better to try something new.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::khiva::{Action, View};

use super::hash::{mix, pack_player};
use super::params::{self, Params};
use super::scores::WIN;

/// The turns that are remembered.
const HISTORY_TURNS: usize = 64;
/// This is less than the value of a plan that cannot be blocked. So an action that keeps the
/// opponent from such a plan is repeated for as long as necessary.
const MAX_PENALTY: i32 = WIN * 3 / 10;

/// For each of the latest turns, a hash of the position and the action.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct RepetitionHistory(VecDeque<u64>);

impl RepetitionHistory {
    /// What each action costs in `view`, by `action as usize`.
    pub(super) fn penalties(&self, view: &View, params: &Params) -> [i32; 4] {
        let opponents = view.board().players().len() as i32 - 1;
        Action::ALL.map(|action| key(view, action)).map(|key| {
            let repeats = self.0.iter().filter(|&&earlier| earlier == key).count() as i32;
            (repeats * params::value(params.repeat)).min(MAX_PENALTY) / opponents
        })
    }

    pub(super) fn add(&mut self, view: &View, action: Action) {
        self.0.push_front(key(view, action));
        self.0.truncate(HISTORY_TURNS);
    }
}

/// Walls are never removed, so within one game the number of open squares identifies the walls.
fn key(view: &View, action: Action) -> u64 {
    let start = mix((view.board().floor().len() as u64) << 2 | action as u64);
    view.board().players().iter().fold(start, |key, &player| mix(key ^ pack_player(player)))
}
