//! A game in progress, as the host drives it.

use std::ops::RangeInclusive;

use turncoat_plugin_api::{Error, Rules, Scene, Start};

use crate::{Crash, Direction, Square, Tron, View, scene, settings};

/// The referee's game. Seat 0 starts on the map's `1`.
#[derive(Debug, Clone)]
pub struct Position {
    /// Seat 0's view.
    pub(crate) view: View,
    /// The squares that each seat has left, in order.
    pub(crate) trails: [Vec<Square>; 2],
    pub(crate) last_moves: [Option<Direction>; 2],
    pub(crate) crashes: [Option<Crash>; 2],
}

impl Rules<Tron> for Position {
    const SEATS: RangeInclusive<usize> = 2..=2;
    const BUDGET_MS: u64 = 1000;
    const FIRST_BUDGET_MS: Option<u64> = Some(3000);

    fn new(start: &Start) -> Result<Self, Error> {
        let view = settings::first_view(start)?;
        Ok(Self { view, trails: Default::default(), last_moves: [None; 2], crashes: [None; 2] })
    }

    fn to_act(&self) -> Vec<usize> {
        if self.crashes == [None; 2] { vec![0, 1] } else { vec![] }
    }

    fn view(&self, seat: usize) -> View {
        if seat == 0 { self.view.clone() } else { self.view.swapped() }
    }

    /// A move into a wall is how every game ends, and so is no fault.
    fn check(&self, _seat: usize, _action: &Direction) -> Result<(), Error> {
        Ok(())
    }

    fn advance(&mut self, actions: &[Option<Direction>]) {
        let heads = self.view.heads();
        self.last_moves = [actions[0], actions[1]];
        self.crashes = self.view.play(self.last_moves);
        for seat in (0..2).filter(|&seat| self.crashes[seat].is_none()) {
            self.trails[seat].push(heads[seat]);
        }
    }

    fn scores(&self) -> Vec<f64> {
        match self.crashes {
            [None, Some(_)] => vec![1.0, 0.0],
            [Some(_), None] => vec![0.0, 1.0],
            _ => vec![0.5, 0.5],
        }
    }

    /// Moves into walls are listed only when there is no other, or `random` would last three turns.
    fn legal_actions(&self, seat: usize) -> Vec<Direction> {
        let exits = self.view.grid().exits(self.view.heads()[seat]);
        let ways: Vec<_> = exits.map(|(way, _)| way).collect();
        if ways.is_empty() { Direction::ALL.to_vec() } else { ways }
    }

    fn scene(&self, _viewer: Option<usize>) -> Option<Scene> {
        Some(scene::draw(self))
    }
}
