//! A diagram with its paths counted, from which layouts are drawn and listed.

use super::diagram::{DEAD, DONE, Diagram};
use super::dice::Dice;
use super::limits::{Meter, Spent};
use crate::radio_spies::Square;

#[derive(Debug, Clone, Copy)]
struct Fork {
    /// The layouts that go on from here. The most that any board has, about 10^202, fits.
    paths: f64,
    empty: u32,
    taken: u32,
}

#[derive(Debug, Clone)]
pub(super) struct Tally {
    forks: Vec<Fork>,
    /// The square that each fork asks about.
    squares: Vec<Square>,
    root: u32,
}

impl Tally {
    /// Counts the paths, and gives the share of them that takes each of the `open` squares.
    pub(super) fn of(
        diagram: &Diagram,
        open: &[Square],
        meter: &mut Meter,
    ) -> Result<(Self, Vec<f64>), Spent> {
        let mut forks = Vec::with_capacity(diagram.nodes.len());
        let mut squares = Vec::with_capacity(diagram.nodes.len());
        forks.extend([0.0, 1.0].map(|paths| Fork { paths, empty: DEAD, taken: DEAD }));
        squares.resize(2, Square::new(0, 0));
        for (level, &square) in diagram.levels.iter().zip(open).rev() {
            meter.spend(level.len() / 2)?;
            for node in &diagram.nodes[level.clone()] {
                let paths = forks[node.empty as usize].paths + forks[node.taken as usize].paths;
                forks.push(Fork { paths, empty: node.empty, taken: node.taken });
            }
            squares.resize(level.end, square);
        }

        let total = forks[diagram.root as usize].paths;
        let mut arrivals = vec![0.0; forks.len()];
        arrivals[diagram.root as usize] = 1.0;
        let mut shares = Vec::with_capacity(open.len());
        for level in &diagram.levels {
            meter.spend(level.len() / 2)?;
            let mut taking = 0.0;
            for index in level.clone() {
                let (fork, arrived) = (forks[index], arrivals[index]);
                arrivals[fork.empty as usize] += arrived;
                arrivals[fork.taken as usize] += arrived;
                taking += arrived * forks[fork.taken as usize].paths;
            }
            shares.push((taking / total).min(1.0));
        }
        Ok((Self { forks, squares, root: diagram.root }, shares))
    }

    pub(super) fn count(&self) -> f64 {
        self.forks[self.root as usize].paths
    }

    /// Adds the squares of a random path to `layout`.
    pub(super) fn draw(&self, dice: &mut Dice, layout: &mut Vec<Square>) {
        let mut at = self.root as usize;
        while at > DONE as usize {
            // One number chooses among all the squares that could be taken next.
            let rank = dice.unit() * self.forks[at].paths;
            loop {
                let next = self.forks[at].empty as usize;
                if self.forks[next].paths <= rank {
                    break;
                }
                at = next;
            }
            layout.push(self.squares[at]);
            at = self.forks[at].taken as usize;
        }
    }

    /// Visits `layout` with the squares of each path added in turn.
    pub(super) fn list(&self, layout: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
        self.list_from(self.root, layout, visit);
    }

    fn list_from(&self, mut at: u32, layout: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
        while at > DONE {
            let fork = self.forks[at as usize];
            layout.push(self.squares[at as usize]);
            self.list_from(fork.taken, layout, visit);
            layout.pop();
            at = fork.empty;
        }
        if at == DONE {
            visit(layout);
        }
    }
}
