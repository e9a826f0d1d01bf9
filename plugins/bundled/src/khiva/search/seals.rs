//! The ways to seal off part of an area, kept from turn to turn.

use std::cell::OnceCell;

use turncoat_plugin_api::khiva::{Distances, Facing, Square, Squares};

use super::budget::{Budget, Stage};
use super::cuts::{self, Walls};

/// The most cuts to try, and a bound on that number times the squares of the area.
const MAX_CUTS: usize = 1_500;
const MAX_WORK: usize = 1_500_000;

/// The squares that a cut may shut away on neither of its sides. With more, it has a wall to spare.
const MAX_STRAY: i32 = 2;
/// The areas whose seals are kept.
const SHELF: usize = 16;

/// A cut, and the side of it on which its builder means to end.
#[derive(Debug)]
pub(super) struct Seal {
    pub(super) walls: Walls,
    pub(super) inside: Squares,
    /// The squares inside, and those of the largest part outside.
    pub(super) sizes: [i32; 2],
    /// About the fewest turns from building the first wall to building the last.
    pub(super) tour: i16,
    claims: OnceCell<Vec<Distances>>,
}

#[derive(Debug)]
pub(super) struct Seals {
    pub(super) area: Squares,
    pub(super) found: Vec<Seal>,
    size: i32,
    centre: Square,
    players: i32,
    /// The cuts that there has been no time to try yet, once they are listed.
    untried: Option<std::vec::IntoIter<Walls>>,
}

/// The seals of the areas met lately, the latest first.
#[derive(Debug, Default)]
pub(super) struct Shelf(Vec<Seals>);

impl Shelf {
    /// The seals of each of `areas`, which `players` share; on a large map, those near `here`.
    pub(super) fn fetch(&mut self, areas: &[Squares], here: Square, players: i32) -> &mut [Seals] {
        // A centre that seldom moves lets most turns reuse the last one's work.
        let is_small = areas[0].iter().all(|square| square.x < 16 && square.y < 16);
        let coarse = |at: u8| if is_small { 7 } else { at / 8 * 8 + 4 };
        let centre = Square::new(coarse(here.x), coarse(here.y));
        for area in areas.iter().rev() {
            let is_wanted =
                |old: &Seals| (&old.area, old.centre, old.players) == (area, centre, players);
            let seals = match self.0.iter().position(is_wanted) {
                Some(i) => self.0.remove(i),
                None => {
                    let size = area.len() as i32;
                    Seals { area: *area, found: Vec::new(), size, centre, players, untried: None }
                }
            };
            self.0.insert(0, seals);
        }
        self.0.truncate(SHELF);
        &mut self.0[..areas.len()]
    }
}

impl Seals {
    /// Tries cuts until the time for that is over, and tells whether all are known.
    pub(super) fn complete(&mut self, budget: &Budget) -> bool {
        if self.untried.is_none() && budget.allows(Stage::Cuts) {
            let limit = MAX_CUTS.min(MAX_WORK / self.size as usize);
            let candidates = cuts::candidates(&self.area, self.centre, limit);
            self.found.reserve(candidates.len());
            self.untried = Some(candidates.into_iter());
        }
        let Some(mut untried) = self.untried.take() else { return false };
        while budget.allows(Stage::Cuts)
            && let Some(walls) = untried.next()
        {
            self.try_cut(walls);
        }
        self.untried.insert(untried).len() == 0
    }

    /// For each wall of `seal`, the turns to claim it without crossing the cut.
    pub(super) fn claims<'a>(&self, seal: &'a Seal) -> &'a [Distances] {
        seal.claims.get_or_init(|| {
            let floor = self.without(&seal.walls);
            seal.walls.iter().map(|&wall| Distances::to_claim(&floor, wall)).collect()
        })
    }

    fn without(&self, walls: &[Square]) -> Squares {
        let mut floor = self.area;
        walls.iter().for_each(|&wall| floor.remove(wall));
        floor
    }

    /// Adds a seal for each side of the cut that is more than a fair share.
    fn try_cut(&mut self, walls: Walls) {
        let beside = |wall: Square| Facing::ALL.map(|facing| wall.towards(facing));
        let mut floor = self.without(&walls);
        let first = self.found.len();
        let mut sizes = [0; 4];
        for (size, square) in sizes.iter_mut().zip(beside(walls[0])) {
            if !floor.contains(square) {
                continue;
            }
            let inside = floor.area(square);
            floor = floor - inside;
            // A part that some wall does not border is sealed by a smaller cut.
            if walls.iter().all(|&wall| beside(wall).iter().any(|&next| inside.contains(next))) {
                *size = inside.len() as i32;
                let claims = OnceCell::new();
                self.found.push(Seal { walls, inside, sizes: [*size, 0], tour: 0, claims });
            }
        }
        sizes.sort_unstable();
        let stray = self.size - walls.len() as i32 - sizes.iter().sum::<i32>();
        for i in (first..self.found.len()).rev() {
            let seal = &mut self.found[i];
            let inside = seal.sizes[0];
            let outside = if inside == sizes[3] { sizes[2] } else { sizes[3] };
            if stray <= MAX_STRAY && outside > 0 && inside * (self.players - 1) > outside {
                (seal.sizes[1], seal.tour) = (outside, tour(&walls));
            } else {
                self.found.swap_remove(i);
            }
        }
    }
}

/// Joins each wall to the nearest of those before it, as if nothing were in the way.
fn tour(walls: &[Square]) -> i16 {
    let apart = |a: Square, b: Square| i16::from(a.x.abs_diff(b.x) + a.y.abs_diff(b.y));
    let leg = |i: usize| walls[..i].iter().map(|&earlier| apart(earlier, walls[i]) + 2).min();
    (1..walls.len()).filter_map(leg).sum()
}
