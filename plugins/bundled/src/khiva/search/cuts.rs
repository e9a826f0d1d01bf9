//! Lists the small sets of squares that may split an area.
//!
//! Walls that touch, even at a corner, form an island, and all that is off the grid is one more. A
//! span is a short line of open squares from island to island. Walling a ring of spans closes a
//! loop, which parts its inside from its outside.

use std::collections::HashSet;
use std::ops::Deref;

use turncoat_plugin_api::khiva::{Square, Squares};

/// The most walls in a cut.
pub(super) const MAX_WALLS: usize = 4;
/// The most squares in a span.
const MAX_SPAN: usize = 3;
/// How far from the centre a span of one square may be, and how far a longer one may start.
const REACH: [u8; 2] = [24, 9];
/// Bounds the work on maps with many islands: the spans kept, and the spans tried in rings.
const MAX_SPANS: usize = 600;
const MAX_TRIES: usize = 100_000;

/// Up to [`MAX_WALLS`] squares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(super) struct Walls {
    squares: [Square; MAX_WALLS],
    count: u8,
}

impl Walls {
    fn with(mut self, squares: &[Square]) -> Self {
        self.squares[usize::from(self.count)..][..squares.len()].copy_from_slice(squares);
        self.count += squares.len() as u8;
        self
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

/// At most `limit` likely cuts of `floor`: those with the fewest walls first, then the nearest to
/// `centre`. A few split nothing, or have a wall to spare.
pub(super) fn candidates(floor: &Squares, centre: Square, limit: usize) -> Vec<Walls> {
    let islands = Islands::of(floor);
    let mut spans = Vec::new();
    for square in floor.iter().filter(|&square| king_steps(square, centre) <= REACH[0]) {
        let longest = if king_steps(square, centre) <= REACH[1] { MAX_SPAN } else { 1 };
        islands.spans_from(Walls::default().with(&[square]), longest, &mut spans);
    }
    spans.sort_by_key(|span| king_steps(span.walls[0], centre) + 4 * span.walls.count);
    spans.truncate(MAX_SPANS);

    let mut rings = Rings {
        spans: &spans,
        by_island: vec![Vec::new(); islands.count],
        passed: vec![false; islands.count],
        seen: HashSet::new(),
        found: Vec::new(),
        tries: 0,
    };
    for size in 1..=MAX_WALLS {
        rings.by_island.iter_mut().for_each(Vec::clear);
        // Each ring is found once, from the last of its spans.
        for (i, span) in spans.iter().enumerate() {
            if rings.found.len() >= limit || rings.tries >= MAX_TRIES {
                break;
            }
            // The longest spans would make too many of the largest rings.
            if span.walls.len() <= size && (size < MAX_WALLS || span.walls.len() < MAX_SPAN) {
                rings.extend(span.walls, span.ends, size);
                if span.ends[0] != span.ends[1] {
                    span.ends.iter().for_each(|&end| rings.by_island[usize::from(end)].push(i));
                }
            }
        }
    }
    rings.found.truncate(limit);
    rings.found
}

fn king_steps(a: Square, b: Square) -> u8 {
    let apart = |a: u8, b: u8| (a.wrapping_sub(b) as i8).unsigned_abs();
    apart(a.x, b.x).max(apart(a.y, b.y))
}

/// The eight squares around `square`, clockwise from the one above.
fn around(square: Square) -> [Square; 8] {
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)].map(|(dx, dy)| {
        Square::new(square.x.wrapping_add_signed(dx), square.y.wrapping_add_signed(dy))
    })
}

type Island = u16;

struct Span {
    walls: Walls,
    ends: [Island; 2],
}

struct Islands {
    /// The floor's bounding rectangle and a border around it, row by row.
    labels: Vec<Option<Island>>,
    width: usize,
    count: usize,
}

impl Islands {
    fn of(floor: &Squares) -> Self {
        let corner = floor.iter().fold((0, 0), |(x, y), square| (square.x.max(x), square.y.max(y)));
        let (width, height) = (usize::from(corner.0) + 3, usize::from(corner.1) + 3);
        let mut islands = Self { labels: vec![None; width * height], width, count: 0 };
        let mut unlabelled = vec![true; width * height];
        floor.iter().for_each(|square| unlabelled[islands.cell(square)] = false);
        let mut pending = Vec::new();
        for first in 0..unlabelled.len() {
            if !std::mem::take(&mut unlabelled[first]) {
                continue;
            }
            pending.push(first);
            while let Some(cell) = pending.pop() {
                islands.labels[cell] = Some(islands.count as Island);
                // A step that wraps round a row's end only joins the border to itself.
                for step in [1, width - 1, width, width + 1] {
                    for next in [cell + step, cell.wrapping_sub(step)] {
                        if unlabelled.get_mut(next).is_some_and(std::mem::take) {
                            pending.push(next);
                        }
                    }
                }
            }
            islands.count += 1;
        }
        islands
    }

    fn cell(&self, square: Square) -> usize {
        usize::from(square.y.wrapping_add(1)) * self.width + usize::from(square.x.wrapping_add(1))
    }

    /// The island of a square that is on the floor or beside it; `None` if it is open.
    fn at(&self, square: Square) -> Option<Island> {
        self.labels[self.cell(square)]
    }

    /// One island for each stretch of wall around `square`, but for those that `next` touches too.
    fn beside(&self, square: Square, next: Option<Square>) -> impl Iterator<Item = Island> + Clone {
        let squares = around(square);
        let ring = squares.map(|square| self.at(square));
        let is_shared = move |island| {
            let touches = |i: usize| next.is_some_and(|next| king_steps(squares[i], next) == 1);
            (0..8).any(|i| ring[i] == Some(island) && touches(i))
        };
        // Walls on two neighbouring sides touch at a corner, even if the square between is open.
        let continues = move |i: usize| {
            ring[(i + 7) % 8].is_some() || i.is_multiple_of(2) && ring[(i + 6) % 8].is_some()
        };
        (0..8).filter_map(move |i| ring[i].filter(|&island| !continues(i) && !is_shared(island)))
    }

    /// Adds the spans of up to `longest` squares that begin with `line`.
    fn spans_from(&self, line: Walls, longest: usize, spans: &mut Vec<Span>) {
        let (first, last) = (line[0], line[line.len() - 1]);
        let starts = self.beside(first, line.get(1).copied());
        if starts.clone().next().is_none() {
            return;
        }
        if line.len() == 1 {
            for (i, start) in starts.clone().enumerate() {
                let ends = starts.clone().skip(i + 1);
                spans.extend(ends.map(|end| Span { walls: line, ends: [start, end] }));
            }
        } else if first < last {
            for end in self.beside(last, Some(line[line.len() - 2])) {
                spans.extend(starts.clone().map(|start| Span { walls: line, ends: [start, end] }));
            }
        }
        if line.len() < longest {
            for next in around(last) {
                if self.at(next).is_none() && king_steps(first, next) == line.count {
                    self.spans_from(line.with(&[next]), longest, spans);
                }
            }
        }
    }
}

struct Rings<'a> {
    spans: &'a [Span],
    by_island: Vec<Vec<usize>>,
    passed: Vec<bool>,
    seen: HashSet<Walls>,
    found: Vec<Walls>,
    tries: usize,
}

impl Rings<'_> {
    /// Finds the rings of `size` walls that complete a chain from the island `home` to `tip`.
    fn extend(&mut self, walls: Walls, [home, tip]: [Island; 2], size: usize) {
        if tip == home {
            if walls.len() == size && self.seen.insert(walls.sorted()) {
                self.found.push(walls);
            }
            return;
        }
        let here = usize::from(tip);
        if walls.len() == size || self.passed[here] {
            return;
        }
        self.passed[here] = true;
        self.tries += self.by_island[here].len();
        for i in 0..self.by_island[here].len() {
            let span = &self.spans[self.by_island[here][i]];
            let far = if span.ends[0] == tip { span.ends[1] } else { span.ends[0] };
            let total = walls.len() + span.walls.len();
            let fits = if far == home { total == size } else { total < size };
            if fits && !span.walls.iter().any(|wall| walls.contains(wall)) {
                self.extend(walls.with(&span.walls), [home, far], size);
            }
        }
        self.passed[here] = false;
    }
}
