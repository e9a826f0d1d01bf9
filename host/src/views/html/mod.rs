//! Self-contained pages.

use crate::arena::Replay;
use crate::arena::stats::Standings;
use crate::contracts::Game;

pub fn replay_page(_replay: &Replay) -> String {
    String::new()
}

pub fn report_page(_sections: &[(&'static dyn Game, Standings)]) -> String {
    String::new()
}
