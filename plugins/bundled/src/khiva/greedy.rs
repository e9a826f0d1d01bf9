//! One turn of look-ahead on territory.

use turncoat_plugin_api::khiva::{Action, Board, Khiva, MAX_PLAYERS, View};
use turncoat_plugin_api::{Error, Setup, Strategy, Turn};

use crate::rng;

/// Plays the action that most improves its lead in territory if the others stand still. Ties are
/// broken by the seed.
#[derive(Debug, Default)]
pub struct Greedy {
    seed: u64,
}

impl Strategy<Khiva> for Greedy {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.seed = setup.seed();
        Ok(())
    }

    fn act(&mut self, view: &View, _turn: &mut Turn) -> Action {
        let mut actions = Action::ALL;
        rng::for_turn(self.seed, view.turn()).shuffle(&mut actions);
        actions
            .into_iter()
            .max_by_key(|&action| lead_after(view, action))
            .unwrap_or(Action::Clockwise)
    }
}

/// The lead after `action`; `None`, the least of all, if it would be cancelled.
fn lead_after(view: &View, action: Action) -> Option<isize> {
    let mut actions = [None; MAX_PLAYERS];
    actions[view.me()] = Some(action);
    let mut board = *view.board();
    let cancelled = board.step(&actions).cancelled(view.me());
    (!cancelled).then(|| lead(&board, view.me()))
}

fn lead(board: &Board, me: usize) -> isize {
    let players = board.players().len();
    let weight = |player| if player == me { players as isize - 1 } else { -1 };
    (0..players).map(|player| weight(player) * board.territory(player).len() as isize).sum()
}
