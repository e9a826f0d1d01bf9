//! Every layout that fits, as a zero-suppressed decision diagram (ZDD).
//!
//! A node asks whether a transmitter is on one square, and each path from the root to [`ACCEPT`] is
//! a layout. Squares that a path skips are empty. Paths with the same counts left to explain share
//! their remaining nodes, so trillions of layouts take only thousands of nodes. The constraints are
//! applied one at a time. Each drops the nodes that lead to no layout, so no later work is spent on
//! them.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::constraints::Constraints;
use super::limits::{Budget, OutOfBudget};

/// The terminal node that means that no layout fits.
pub(super) const REJECT: u32 = 0;
/// The terminal node that means that the layout is complete.
pub(super) const ACCEPT: u32 = 1;

/// The most memory that a node needs, while a constraint is applied or the paths are counted.
const BYTES_PER_NODE: usize = 48;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Node {
    pub(super) empty: u32,
    /// Never [`REJECT`]: such a node is skipped.
    pub(super) taken: u32,
}

#[derive(Debug, Default)]
pub(super) struct Diagram {
    /// A node comes after the nodes that it leads to.
    pub(super) nodes: Vec<Node>,
    /// The nodes of each open square.
    pub(super) levels: Vec<Range<usize>>,
    pub(super) root: u32,
}

impl Diagram {
    pub(super) fn of(
        constraints: &Constraints,
        memory: usize,
        budget: &mut Budget,
    ) -> Result<Self, OutOfBudget> {
        let squares = constraints.open.len();
        let mut diagram = Self::of_all_subsets(squares);
        if squares == 0 {
            return Ok(diagram);
        }
        let max_nodes = (memory / BYTES_PER_NODE).min(u32::MAX as usize);
        let mut restriction = Restriction { max_nodes, ..Restriction::default() };
        restriction.apply(&mut diagram, &vec![true; squares], constraints.spies, budget)?;
        for sum in &constraints.sums {
            if diagram.root == REJECT {
                break;
            }
            let inside: Vec<bool> =
                constraints.open.iter().map(|&at| sum.region.contains(at)).collect();
            restriction.apply(&mut diagram, &inside, sum.spies, budget)?;
        }
        Ok(diagram)
    }

    fn of_all_subsets(squares: usize) -> Self {
        let chain = (ACCEPT..).take(squares).map(|next| Node { empty: next, taken: next });
        Self {
            nodes: [Node::default(); 2].into_iter().chain(chain).collect(),
            levels: (2..squares + 2).rev().map(|node| node..node + 1).collect(),
            root: ACCEPT + squares as u32,
        }
    }
}

/// The numbers of transmitters from `min` to `max`.
#[derive(Debug, Clone, Copy)]
struct CountRange {
    min: i16,
    max: i16,
}

impl CountRange {
    /// Far enough from any real count to stay empty when it is shifted once per square.
    const EMPTY: Self = Self { min: 8192, max: -8192 };

    fn only(count: usize) -> Self {
        Self { min: count as i16, max: count as i16 }
    }

    fn shifted(self, by: i16) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    fn hull(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn intersection(self, other: Self) -> Self {
        let both = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        select_unpredictable(both.min <= both.max, both, Self::EMPTY)
    }

    fn len(self) -> usize {
        (self.max - self.min + 1).max(0) as usize
    }
}

/// Applying a constraint copies each node, once for each number of transmitters that the
/// constraint's region may still need.
#[derive(Debug, Clone, Copy)]
struct Copies {
    range: CountRange,
    /// Where in [`Restriction::ids`] the copies start.
    first: u32,
}

/// The buffers with which a constraint is applied.
#[derive(Default)]
struct Restriction {
    max_nodes: usize,
    /// How many transmitters the paths from each node can have in the region.
    reachable: Vec<CountRange>,
    copies: Vec<Copies>,
    /// The new node that stands for each copy. The first entry is [`REJECT`].
    ids: Vec<u32>,
    new_nodes: Vec<Node>,
}

impl Restriction {
    /// Keeps the layouts that have exactly `spies` transmitters on the squares marked `inside`.
    fn apply(
        &mut self,
        diagram: &mut Diagram,
        inside: &[bool],
        spies: usize,
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        self.find_reachable(diagram, inside, budget)?;
        let copies = self.find_copies(diagram, inside, spies, budget)?;
        if copies > self.max_nodes {
            return Err(OutOfBudget);
        }
        self.rebuild(diagram, inside, spies, copies, budget)
    }

    fn find_reachable(
        &mut self,
        diagram: &Diagram,
        inside: &[bool],
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        make_room(&mut self.reachable, diagram.nodes.len());
        self.reachable.extend([CountRange::EMPTY, CountRange::only(0)]);
        for (level, &inside) in diagram.levels.iter().zip(inside).rev() {
            budget.spend(level.len() / 4)?;
            self.reachable.resize(level.end, CountRange::EMPTY);
            let (below, here) = self.reachable.split_at_mut(level.start);
            for (reachable, node) in here.iter_mut().zip(&diagram.nodes[level.clone()]) {
                let taken = below[node.taken as usize].shifted(inside.into());
                *reachable = below[node.empty as usize].hull(taken);
            }
        }
        Ok(())
    }

    /// Returns how many copies there are.
    fn find_copies(
        &mut self,
        diagram: &Diagram,
        inside: &[bool],
        spies: usize,
        budget: &mut Budget,
    ) -> Result<usize, OutOfBudget> {
        make_room(&mut self.copies, diagram.nodes.len());
        self.copies.resize(diagram.nodes.len(), Copies { range: CountRange::EMPTY, first: 0 });
        self.copies[diagram.root as usize].range = CountRange::only(spies);
        let mut total = 2;
        for (level, &inside) in diagram.levels.iter().zip(inside) {
            budget.spend(level.len() / 4)?;
            let (below, here) = self.copies.split_at_mut(level.start);
            let nodes = diagram.nodes[level.clone()].iter().zip(&self.reachable[level.clone()]);
            for (copies, (node, &reachable)) in here.iter_mut().zip(nodes) {
                let range = copies.range.intersection(reachable);
                copies.range = range;
                total += range.len();
                let empty = &mut below[node.empty as usize].range;
                *empty = empty.hull(range);
                let taken = &mut below[node.taken as usize].range;
                *taken = taken.hull(range.shifted(-i16::from(inside)));
            }
        }
        self.copies[REJECT as usize].range = CountRange::EMPTY;
        self.copies[ACCEPT as usize] = Copies { range: CountRange::only(0), first: 1 };
        Ok(total)
    }

    fn rebuild(
        &mut self,
        diagram: &mut Diagram,
        inside: &[bool],
        spies: usize,
        copies: usize,
        budget: &mut Budget,
    ) -> Result<(), OutOfBudget> {
        make_room(&mut self.ids, copies);
        make_room(&mut self.new_nodes, copies);
        self.ids.extend([REJECT, ACCEPT]);
        self.new_nodes.extend([Node::default(); 2]);
        for (level, &inside) in diagram.levels.iter_mut().zip(inside).rev() {
            let (below, here) = self.copies[..level.end].split_at_mut(level.start);
            let count: usize = here.iter().map(|copies| copies.range.len()).sum();
            budget.spend(count)?;
            let (mut next_id, first_node) = (self.ids.len(), self.new_nodes.len());
            let mut next_node = first_node;
            self.ids.resize(next_id + count, REJECT);
            self.new_nodes.resize(first_node + count, Node::default());
            let (ids, nodes) = (&mut self.ids[..], &mut self.new_nodes[..]);
            for (copies, node) in here.iter_mut().zip(&diagram.nodes[level.clone()]) {
                copies.first = next_id as u32;
                let (if_empty, if_taken) = (below[node.empty as usize], below[node.taken as usize]);
                for left in copies.range.min..copies.range.max + 1 {
                    let empty = ids[if_empty.index(left)];
                    let taken = ids[if_taken.index(left - i16::from(inside))];
                    nodes[next_node] = Node { empty, taken };
                    ids[next_id] = select_unpredictable(taken == REJECT, empty, next_node as u32);
                    next_node += usize::from(taken != REJECT);
                    next_id += 1;
                }
            }
            self.new_nodes.truncate(next_node);
            *level = first_node..next_node;
        }
        diagram.root = self.ids[self.copies[diagram.root as usize].index(spies as i16)];
        std::mem::swap(&mut diagram.nodes, &mut self.new_nodes);
        Ok(())
    }
}

impl Copies {
    /// Where the copy with `left` transmitters to come is in [`Restriction::ids`].
    #[inline]
    fn index(self, left: i16) -> usize {
        let exists = (self.range.min <= left) & (left <= self.range.max);
        let index = self.first.wrapping_add((left - self.range.min) as u32);
        select_unpredictable(exists, index, 0) as usize
    }
}

/// Empties `buffer` and gives it room for `len` items, without copying or doubling it.
fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    buffer.clear();
    if buffer.capacity() < len {
        *buffer = Vec::new();
        buffer.reserve_exact(len);
    }
}
