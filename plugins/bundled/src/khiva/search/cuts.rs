//! Lists the small sets of squares that may split an area.
//!
//! Walls that touch, even at a corner, form a group, and everything off the grid is one more group.
//! A gap is a short line of open squares between two groups, such as a doorway. Take the groups as
//! the nodes of a graph and the gaps as its edges. Filling the gaps of a cycle makes a closed loop
//! of walls, which separates its inside from its outside.

use std::collections::HashSet;
use std::ops::Deref;

use turncoat_plugin_api::khiva::{Square, Squares};

/// The most walls in a cut.
pub(super) const MAX_WALLS: usize = 4;
/// The most squares in a gap.
const MAX_GAP_LEN: usize = 3;
/// How far from the centre gaps are looked for: those of one square, and longer ones.
const MAX_DISTANCE: [u8; 2] = [24, 9];
/// These bound the work on maps with many groups: the gaps kept, and the gaps tried in cycles.
const MAX_GAPS: usize = 600;
const MAX_TRIES: usize = 100_000;

/// Up to [`MAX_WALLS`] squares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(super) struct Walls {
    squares: [Square; MAX_WALLS],
    count: u8,
}

impl Walls {
    pub(super) fn with(mut self, squares: &[Square]) -> Self {
        self.squares[usize::from(self.count)..][..squares.len()].copy_from_slice(squares);
        self.count += squares.len() as u8;
        self
    }

    /// All but the wall at `index`.
    pub(super) fn without(self, index: usize) -> Self {
        Self::default().with(&self[..index]).with(&self[index + 1..])
    }

    fn sorted(mut self) -> Self {
        self.squares[..self.count.into()].sort_unstable();
        self
    }
}

impl Deref for Walls {
    type Target = [Square];

    fn deref(&self) -> &[Square] {
        &self.squares[..self.count.into()]
    }
}

/// At most `limit` likely cuts of `floor`. Those with the fewest walls come first, and of those the
/// nearest to `centre`. A few of them split nothing, or have a wall that they do not need.
pub(super) fn candidates(
    floor: &Squares,
    centre: Square,
    max_walls: usize,
    limit: usize,
) -> Vec<Walls> {
    let groups = WallGroups::of(floor);
    let mut gaps = Vec::new();
    for square in
        floor.iter().filter(|&square| chebyshev_distance(square, centre) <= MAX_DISTANCE[0])
    {
        let longest =
            if chebyshev_distance(square, centre) <= MAX_DISTANCE[1] { MAX_GAP_LEN } else { 1 };
        groups.gaps_from(Walls::default().with(&[square]), longest, &mut gaps);
    }
    gaps.sort_by_key(|gap| chebyshev_distance(gap.walls[0], centre) + 4 * gap.walls.count);
    gaps.truncate(MAX_GAPS);

    let mut cycles = CycleSearch {
        gaps: &gaps,
        by_group: vec![Vec::new(); groups.count],
        on_path: vec![false; groups.count],
        seen: HashSet::new(),
        found: Vec::new(),
        tries: 0,
    };
    for size in 1..=max_walls {
        cycles.by_group.iter_mut().for_each(Vec::clear);
        // Each cycle is found once, from the last of its gaps.
        for (i, gap) in gaps.iter().enumerate() {
            if cycles.found.len() >= limit || cycles.tries >= MAX_TRIES {
                break;
            }
            // The longest gaps would make too many of the largest cycles.
            if gap.walls.len() <= size && (size < MAX_WALLS || gap.walls.len() < MAX_GAP_LEN) {
                cycles.extend(gap.walls, gap.ends, size);
                if gap.ends[0] != gap.ends[1] {
                    gap.ends.iter().for_each(|&end| cycles.by_group[usize::from(end)].push(i));
                }
            }
        }
    }
    cycles.found.truncate(limit);
    cycles.found
}

fn chebyshev_distance(a: Square, b: Square) -> u8 {
    let apart = |a: u8, b: u8| (a.wrapping_sub(b) as i8).unsigned_abs();
    apart(a.x, b.x).max(apart(a.y, b.y))
}

/// The eight squares around `square`, clockwise from the one above.
fn around(square: Square) -> [Square; 8] {
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)].map(|(dx, dy)| {
        Square::new(square.x.wrapping_add_signed(dx), square.y.wrapping_add_signed(dy))
    })
}

type GroupId = u16;

struct Gap {
    walls: Walls,
    ends: [GroupId; 2],
}

struct WallGroups {
    /// The floor's bounding rectangle and a border around it, row by row.
    labels: Vec<Option<GroupId>>,
    width: usize,
    count: usize,
}

impl WallGroups {
    fn of(floor: &Squares) -> Self {
        let corner = floor.iter().fold((0, 0), |(x, y), square| (square.x.max(x), square.y.max(y)));
        let (width, height) = (usize::from(corner.0) + 3, usize::from(corner.1) + 3);
        let mut groups = Self { labels: vec![None; width * height], width, count: 0 };
        let mut unlabelled = vec![true; width * height];
        floor.iter().for_each(|square| unlabelled[groups.cell(square)] = false);
        let mut pending = Vec::new();
        for first in 0..unlabelled.len() {
            if !std::mem::take(&mut unlabelled[first]) {
                continue;
            }
            pending.push(first);
            while let Some(cell) = pending.pop() {
                groups.labels[cell] = Some(groups.count as GroupId);
                // A step that wraps round a row's end only joins the border to itself.
                for step in [1, width - 1, width, width + 1] {
                    for next in [cell + step, cell.wrapping_sub(step)] {
                        if unlabelled.get_mut(next).is_some_and(std::mem::take) {
                            pending.push(next);
                        }
                    }
                }
            }
            groups.count += 1;
        }
        groups
    }

    fn cell(&self, square: Square) -> usize {
        usize::from(square.y.wrapping_add(1)) * self.width + usize::from(square.x.wrapping_add(1))
    }

    /// The group of a square that is on the floor or beside it; `None` if it is open.
    fn at(&self, square: Square) -> Option<GroupId> {
        self.labels[self.cell(square)]
    }

    /// The group of each stretch of wall around `square`, except groups that `next` touches too.
    fn beside(
        &self,
        square: Square,
        next: Option<Square>,
    ) -> impl Iterator<Item = GroupId> + Clone {
        let squares = around(square);
        let neighbours = squares.map(|square| self.at(square));
        let is_shared = move |group| {
            let touches =
                |i: usize| next.is_some_and(|next| chebyshev_distance(squares[i], next) == 1);
            (0..8).any(|i| neighbours[i] == Some(group) && touches(i))
        };
        // Walls on two neighbouring sides touch at a corner, even if the square between is open.
        let continues = move |i: usize| {
            neighbours[(i + 7) % 8].is_some()
                || i.is_multiple_of(2) && neighbours[(i + 6) % 8].is_some()
        };
        (0..8)
            .filter_map(move |i| neighbours[i].filter(|&group| !continues(i) && !is_shared(group)))
    }

    /// Adds the gaps of up to `longest` squares that begin with `line`.
    fn gaps_from(&self, line: Walls, longest: usize, gaps: &mut Vec<Gap>) {
        let (first, last) = (line[0], line[line.len() - 1]);
        let starts = self.beside(first, line.get(1).copied());
        if starts.clone().next().is_none() {
            return;
        }
        if line.len() == 1 {
            for (i, start) in starts.clone().enumerate() {
                let ends = starts.clone().skip(i + 1);
                gaps.extend(ends.map(|end| Gap { walls: line, ends: [start, end] }));
            }
        } else if first < last {
            for end in self.beside(last, Some(line[line.len() - 2])) {
                gaps.extend(starts.clone().map(|start| Gap { walls: line, ends: [start, end] }));
            }
        }
        if line.len() < longest {
            for next in around(last) {
                if self.at(next).is_none() && chebyshev_distance(first, next) == line.count {
                    self.gaps_from(line.with(&[next]), longest, gaps);
                }
            }
        }
    }
}

struct CycleSearch<'a> {
    gaps: &'a [Gap],
    by_group: Vec<Vec<usize>>,
    on_path: Vec<bool>,
    seen: HashSet<Walls>,
    found: Vec<Walls>,
    tries: usize,
}

impl CycleSearch<'_> {
    /// Finds the cycles of `size` walls that complete a chain from the group `start` to `end`.
    fn extend(&mut self, walls: Walls, [start, end]: [GroupId; 2], size: usize) {
        if end == start {
            if walls.len() == size && self.seen.insert(walls.sorted()) {
                self.found.push(walls);
            }
            return;
        }
        let here = usize::from(end);
        if walls.len() == size || self.on_path[here] {
            return;
        }
        self.on_path[here] = true;
        self.tries += self.by_group[here].len();
        for i in 0..self.by_group[here].len() {
            let gap = &self.gaps[self.by_group[here][i]];
            let far = if gap.ends[0] == end { gap.ends[1] } else { gap.ends[0] };
            let total = walls.len() + gap.walls.len();
            let fits = if far == start { total == size } else { total < size };
            if fits && !gap.walls.iter().any(|wall| walls.contains(wall)) {
                self.extend(walls.with(&gap.walls), [start, far], size);
            }
        }
        self.on_path[here] = false;
    }
}
