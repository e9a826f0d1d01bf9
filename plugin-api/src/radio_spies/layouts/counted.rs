//! A diagram with its paths counted, from which layouts are drawn and listed.

use std::hint::select_unpredictable;

use super::constraints::Constraints;
use super::diagram::{ACCEPT, Diagram, REJECT};
use super::limits::{Budget, OutOfBudget};
use super::rng::Rng;
use crate::radio_spies::Square;

/// The random paths that are followed at once. While one waits for its next node to load from
/// memory, the others go on.
const WALKS: usize = 16;
/// A chance of 1.
const ALWAYS: u32 = 1 << 31;

#[derive(Debug, Clone, Copy)]
struct CountedNode {
    square: Square,
    /// The share of the paths from here that take the square, out of [`ALWAYS`].
    chance: u32,
    empty: u32,
    taken: u32,
}

#[derive(Debug, Clone)]
pub(super) struct CountedDiagram {
    nodes: Vec<CountedNode>,
    root: u32,
    /// The number of paths. The most that any board has, about 10^202, fits.
    pub(super) count: f64,
    /// The squares that each path takes.
    spies: usize,
}

impl CountedDiagram {
    /// Counts the paths, and gives the share of them that takes each open square.
    pub(super) fn of(
        diagram: &Diagram,
        constraints: &Constraints,
        budget: &mut Budget,
    ) -> Result<(Self, Vec<f64>), OutOfBudget> {
        let Constraints { ref open, spies, .. } = *constraints;
        let mut nodes = Vec::with_capacity(diagram.nodes.len());
        let mut paths: Vec<f64> = Vec::with_capacity(diagram.nodes.len());
        // A walk that has ended stays where it is, and takes nothing more.
        let end = |at| CountedNode { square: Square::new(0, 0), chance: 0, empty: at, taken: at };
        nodes.extend([REJECT, ACCEPT].map(end));
        paths.extend([0.0, 1.0]);
        for (level, &square) in diagram.levels.iter().zip(open).rev() {
            budget.spend(level.len() / 2)?;
            for node in &diagram.nodes[level.clone()] {
                let taking = paths[node.taken as usize];
                let all = paths[node.empty as usize] + taking;
                let chance = (taking / all * f64::from(ALWAYS)) as u32;
                nodes.push(CountedNode { square, chance, empty: node.empty, taken: node.taken });
                paths.push(all);
            }
        }

        let count = paths[diagram.root as usize];
        let mut arrivals = vec![0.0; nodes.len()];
        arrivals[diagram.root as usize] = 1.0;
        let mut shares = Vec::with_capacity(open.len());
        for level in &diagram.levels {
            budget.spend(level.len() / 2)?;
            let mut taking = 0.0;
            for index in level.clone() {
                let (node, arrived) = (diagram.nodes[index], arrivals[index]);
                arrivals[node.empty as usize] += arrived;
                arrivals[node.taken as usize] += arrived;
                taking += arrived * paths[node.taken as usize];
            }
            shares.push((taking / count).min(1.0));
        }
        Ok((Self { nodes, root: diagram.root, count, spies }, shares))
    }

    /// Visits `count` random paths, each with the squares of `certain` added.
    pub(super) fn draw(
        &self,
        count: usize,
        certain: &[Square],
        rng: &mut Rng,
        visit: &mut dyn FnMut(&[Square]),
    ) {
        // A walk writes each square that it passes, so it needs one place beyond its layout.
        let len = certain.len() + self.spies;
        let mut layout = certain.to_vec();
        layout.resize(len + 1, Square::new(0, 0));
        let mut layouts = layout.repeat(WALKS);
        for drawn in (0..count).step_by(WALKS) {
            let mut at = [self.root; WALKS];
            let mut ends: [_; WALKS] = std::array::from_fn(|walk| walk * (len + 1) + certain.len());
            let mut states = [(); WALKS].map(|()| rng.next_u64());
            while at.iter().fold(0, |going, at| going | (at ^ ACCEPT)) != 0 {
                for ((at, end), state) in at.iter_mut().zip(&mut ends).zip(&mut states) {
                    // A linear congruential step, of which only the sound upper bits are used.
                    *state = state.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(1);
                    let node = self.nodes[*at as usize];
                    let take = ((*state >> 33) as u32) < node.chance;
                    layouts[*end] = node.square;
                    *end += usize::from(take);
                    *at = select_unpredictable(take, node.taken, node.empty);
                }
            }
            layouts.chunks(len + 1).take(count - drawn).for_each(|layout| visit(&layout[..len]));
        }
    }

    /// Visits `layout` with the squares of each path added in turn.
    pub(super) fn list(&self, layout: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
        self.list_from(self.root, layout, visit);
    }

    fn list_from(&self, mut at: u32, layout: &mut Vec<Square>, visit: &mut impl FnMut(&[Square])) {
        while at > ACCEPT {
            let node = self.nodes[at as usize];
            layout.push(node.square);
            self.list_from(node.taken, layout, visit);
            layout.pop();
            at = node.empty;
        }
        if at == ACCEPT {
            visit(layout);
        }
    }
}
