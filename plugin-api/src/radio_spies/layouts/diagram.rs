//! Every layout that fits, as a zero-suppressed decision diagram.
//!
//! A node asks whether a transmitter is on one square, and each path from the root to [`DONE`] is a
//! layout. Squares that a path skips are empty. Paths that leave the same counts to explain share
//! their end, so trillions of layouts take thousands of nodes. The clues are applied one at a time,
//! and each drops the nodes that lead nowhere, so no work goes into dead ends.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::limits::{Meter, Spent};
use super::puzzle::Puzzle;

/// Where an answer leads when no layout follows from it.
pub(super) const DEAD: u32 = 0;
/// Where a layout is complete.
pub(super) const DONE: u32 = 1;

/// The most that a node costs, at the peak of a restriction or of the tally.
const BYTES_PER_NODE: usize = 48;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Node {
    pub(super) empty: u32,
    /// Never [`DEAD`]: such a node is skipped.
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
    pub(super) fn of(puzzle: &Puzzle, memory: usize, meter: &mut Meter) -> Result<Self, Spent> {
        let squares = puzzle.open.len();
        let mut diagram = Self::of_all_subsets(squares);
        if squares == 0 {
            return Ok(diagram);
        }
        let max_nodes = (memory / BYTES_PER_NODE).min(u32::MAX as usize);
        let mut restriction = Restriction { max_nodes, ..Restriction::default() };
        restriction.apply(&mut diagram, &vec![true; squares], puzzle.spies, meter)?;
        for clue in &puzzle.clues {
            if diagram.root == DEAD {
                break;
            }
            let inside: Vec<bool> =
                puzzle.open.iter().map(|&at| clue.region.contains(at)).collect();
            restriction.apply(&mut diagram, &inside, clue.spies, meter)?;
        }
        Ok(diagram)
    }

    fn of_all_subsets(squares: usize) -> Self {
        let chain = (DONE..).take(squares).map(|next| Node { empty: next, taken: next });
        Self {
            nodes: [Node::default(); 2].into_iter().chain(chain).collect(),
            levels: (2..squares + 2).rev().map(|node| node..node + 1).collect(),
            root: DONE + squares as u32,
        }
    }
}

/// The numbers of transmitters from `min` to `max`.
#[derive(Debug, Clone, Copy)]
struct Span {
    min: i16,
    max: i16,
}

impl Span {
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

    fn overlap(self, other: Self) -> Self {
        let both = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        select_unpredictable(both.min <= both.max, both, Self::EMPTY)
    }

    fn len(self) -> usize {
        (self.max - self.min + 1).max(0) as usize
    }
}

/// What one clue makes of a node: a copy for each number of the clue's transmitters still to come.
#[derive(Debug, Clone, Copy)]
struct Copies {
    span: Span,
    /// Where in [`Restriction::ids`] the copies start.
    first: u32,
}

/// The buffers with which a clue is applied.
#[derive(Default)]
struct Restriction {
    max_nodes: usize,
    /// How many of the clue's transmitters the paths from each node can have.
    offered: Vec<Span>,
    copies: Vec<Copies>,
    /// The new node that stands for each copy. The first entry is [`DEAD`].
    ids: Vec<u32>,
    spare: Vec<Node>,
}

impl Restriction {
    /// Keeps the layouts that have exactly `spies` transmitters on the squares marked `inside`.
    fn apply(
        &mut self,
        diagram: &mut Diagram,
        inside: &[bool],
        spies: usize,
        meter: &mut Meter,
    ) -> Result<(), Spent> {
        self.find_offers(diagram, inside, meter)?;
        let copies = self.find_copies(diagram, inside, spies, meter)?;
        if copies > self.max_nodes {
            return Err(Spent);
        }
        self.rebuild(diagram, inside, spies, copies, meter)
    }

    fn find_offers(
        &mut self,
        diagram: &Diagram,
        inside: &[bool],
        meter: &mut Meter,
    ) -> Result<(), Spent> {
        make_room(&mut self.offered, diagram.nodes.len());
        self.offered.extend([Span::EMPTY, Span::only(0)]);
        for (level, &inside) in diagram.levels.iter().zip(inside).rev() {
            meter.spend(level.len() / 4)?;
            self.offered.resize(level.end, Span::EMPTY);
            let (below, here) = self.offered.split_at_mut(level.start);
            for (offer, node) in here.iter_mut().zip(&diagram.nodes[level.clone()]) {
                let taken = below[node.taken as usize].shifted(inside.into());
                *offer = below[node.empty as usize].hull(taken);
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
        meter: &mut Meter,
    ) -> Result<usize, Spent> {
        make_room(&mut self.copies, diagram.nodes.len());
        self.copies.resize(diagram.nodes.len(), Copies { span: Span::EMPTY, first: 0 });
        self.copies[diagram.root as usize].span = Span::only(spies);
        let mut total = 2;
        for (level, &inside) in diagram.levels.iter().zip(inside) {
            meter.spend(level.len() / 4)?;
            let (below, here) = self.copies.split_at_mut(level.start);
            let nodes = diagram.nodes[level.clone()].iter().zip(&self.offered[level.clone()]);
            for (copies, (node, &offer)) in here.iter_mut().zip(nodes) {
                let span = copies.span.overlap(offer);
                copies.span = span;
                total += span.len();
                let empty = &mut below[node.empty as usize].span;
                *empty = empty.hull(span);
                let taken = &mut below[node.taken as usize].span;
                *taken = taken.hull(span.shifted(-i16::from(inside)));
            }
        }
        self.copies[DEAD as usize].span = Span::EMPTY;
        self.copies[DONE as usize] = Copies { span: Span::only(0), first: 1 };
        Ok(total)
    }

    fn rebuild(
        &mut self,
        diagram: &mut Diagram,
        inside: &[bool],
        spies: usize,
        copies: usize,
        meter: &mut Meter,
    ) -> Result<(), Spent> {
        make_room(&mut self.ids, copies);
        make_room(&mut self.spare, copies);
        self.ids.extend([DEAD, DONE]);
        self.spare.extend([Node::default(); 2]);
        for (level, &inside) in diagram.levels.iter_mut().zip(inside).rev() {
            let (below, here) = self.copies[..level.end].split_at_mut(level.start);
            let count: usize = here.iter().map(|copies| copies.span.len()).sum();
            meter.spend(count)?;
            let (mut next_id, first_node) = (self.ids.len(), self.spare.len());
            let mut next_node = first_node;
            self.ids.resize(next_id + count, DEAD);
            self.spare.resize(first_node + count, Node::default());
            let (ids, nodes) = (&mut self.ids[..], &mut self.spare[..]);
            for (copies, node) in here.iter_mut().zip(&diagram.nodes[level.clone()]) {
                copies.first = next_id as u32;
                let (if_empty, if_taken) = (below[node.empty as usize], below[node.taken as usize]);
                for left in copies.span.min..copies.span.max + 1 {
                    let empty = ids[if_empty.index(left)];
                    let taken = ids[if_taken.index(left - i16::from(inside))];
                    nodes[next_node] = Node { empty, taken };
                    ids[next_id] = select_unpredictable(taken == DEAD, empty, next_node as u32);
                    next_node += usize::from(taken != DEAD);
                    next_id += 1;
                }
            }
            self.spare.truncate(next_node);
            *level = first_node..next_node;
        }
        diagram.root = self.ids[self.copies[diagram.root as usize].index(spies as i16)];
        std::mem::swap(&mut diagram.nodes, &mut self.spare);
        Ok(())
    }
}

impl Copies {
    /// Where the copy with `left` transmitters to come is in [`Restriction::ids`].
    #[inline]
    fn index(self, left: i16) -> usize {
        let exists = (self.span.min <= left) & (left <= self.span.max);
        let index = self.first.wrapping_add((left - self.span.min) as u32);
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
