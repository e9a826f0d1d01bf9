//! Alpha-beta on territory against the nearest opponent.

use serde::Deserialize;
use turncoat_plugin_api::khiva::{Action, Board, Khiva, MAX_PLAYERS, View};
use turncoat_plugin_api::{Error, Setup, Strategy, Turn};

use crate::dice;

const WIN: i32 = 100_000;
const NODES_WITHOUT_A_CLOCK: u64 = 100_000;

/// Searches ever deeper for the best lead in territory, until its time or its nodes run out.
#[derive(Debug, Default)]
pub struct Search {
    seed: u64,
    params: Params,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Params {
    nodes: Option<u64>,
}

impl Strategy<Khiva> for Search {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        (self.seed, self.params) = (setup.seed(), setup.params()?);
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Action {
        let (board, me, here) = (view.board(), view.me(), view.player().square);
        let area = board.area(here);
        let others = board.players().iter().map(|player| player.square).enumerate();
        let nearest = others
            .filter(|&(i, square)| i != me && area.contains(square))
            .min_by_key(|(_, square)| square.x.abs_diff(here.x) + square.y.abs_diff(here.y));
        let Some((rival, _)) = nearest else { return Action::Clockwise };
        let unlimited = if turn.deadline().is_some() { u64::MAX } else { NODES_WITHOUT_A_CLOCK };
        let mut tree = Tree { me, rival, nodes: self.params.nodes.unwrap_or(unlimited), turn };
        let mut actions = Action::ALL;
        dice::for_turn(self.seed, view.turn()).shuffle(&mut actions);
        let mut reached = 0;
        for depth in 1..=view.turns_left() {
            let Some((value, best)) = tree.best(board, actions, depth, -2 * WIN, 2 * WIN) else {
                break;
            };
            actions.swap(0, best);
            reached = depth;
            if value.abs() > WIN / 2 {
                break;
            }
        }
        turn.note(format_args!("depth {reached}"));
        board.territory(me).iter().for_each(|square| turn.value(square, 1.0));
        actions[0]
    }
}

struct Tree<'a> {
    me: usize,
    rival: usize,
    nodes: u64,
    turn: &'a Turn,
}

impl Tree<'_> {
    /// The value and the index of the best action, or `None` once the time or the nodes are spent.
    fn best(
        &mut self,
        board: &Board,
        order: [Action; 4],
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Option<(i32, usize)> {
        let mut best = (alpha, 0);
        for (i, mine) in order.into_iter().enumerate() {
            let mut worst = beta;
            for theirs in Action::ALL {
                if worst <= best.0 {
                    break;
                }
                self.nodes = self.nodes.checked_sub(1).filter(|_| !self.turn.is_over())?;
                let mut actions = [None; MAX_PLAYERS];
                (actions[self.me], actions[self.rival]) = (Some(mine), Some(theirs));
                let mut next = *board;
                worst = worst.min(if next.step(&actions).any_built() && next.is_separated() {
                    self.lead(&next).signum() * (WIN + depth as i32)
                } else if depth == 1 {
                    self.lead(&next)
                } else {
                    self.best(&next, Action::ALL, depth - 1, best.0, worst)?.0
                });
            }
            if worst > best.0 {
                best = (worst, i);
            }
        }
        Some(best)
    }

    fn lead(&self, board: &Board) -> i32 {
        board.territory(self.me).len() as i32 - board.territory(self.rival).len() as i32
    }
}
