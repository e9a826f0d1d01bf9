//! The ways to wall off part of an area, cached from turn to turn.

use std::cell::OnceCell;

use turncoat_plugin_api::khiva::{Distances, Facing, Square, Squares};

use super::budget::{Budget, Phase};
use super::cuts::{self, Walls};

/// The most cuts to try. On a large area there are fewer, so that their number times the area's
/// squares stays within `MAX_WORK`.
const MAX_CUTS: usize = 1_500;
const MAX_WORK: usize = 1_500_000;

/// The most squares that a cut may leave on neither of its two sides. A cut that loses more has a
/// wall that it does not need.
const MAX_LOST_SQUARES: i32 = 2;
/// The number of areas in the cache.
const MAX_CACHED_AREAS: usize = 16;

/// A cut, and the side of it on which its builder wants to end up.
#[derive(Debug)]
pub(super) struct Enclosure {
    pub(super) walls: Walls,
    pub(super) inside: Squares,
    /// The squares inside, and those of the largest part outside.
    pub(super) sizes: [i32; 2],
    /// About the fewest turns from building the first wall to building the last.
    pub(super) rough_build_turns: i16,
    claims: OnceCell<Vec<Distances>>,
}

#[derive(Debug)]
pub(super) struct Enclosures {
    pub(super) area: Squares,
    pub(super) found: Vec<Enclosure>,
    size: i32,
    centre: Square,
    players: i32,
    /// The cuts that there has been no time to try yet, once they are listed.
    untried: Option<std::vec::IntoIter<Walls>>,
}

/// The enclosures of recently used areas, the most recent first.
#[derive(Debug, Default)]
pub(super) struct EnclosureCache(Vec<Enclosures>);

impl EnclosureCache {
    /// The enclosures of each of `areas`, which `players` players share. On a large map, only those
    /// near `here` are included.
    pub(super) fn get_or_insert(
        &mut self,
        areas: &[Squares],
        here: Square,
        players: i32,
    ) -> &mut [Enclosures] {
        // A centre that seldom moves lets most turns reuse the last one's work.
        let is_small = areas[0].iter().all(|square| square.x < 16 && square.y < 16);
        let coarse = |at: u8| if is_small { 7 } else { at / 8 * 8 + 4 };
        let centre = Square::new(coarse(here.x), coarse(here.y));
        for area in areas.iter().rev() {
            let is_wanted =
                |old: &Enclosures| (&old.area, old.centre, old.players) == (area, centre, players);
            let enclosures = match self.0.iter().position(is_wanted) {
                Some(i) => self.0.remove(i),
                None => {
                    let size = area.len() as i32;
                    Enclosures {
                        area: *area,
                        found: Vec::new(),
                        size,
                        centre,
                        players,
                        untried: None,
                    }
                }
            };
            self.0.insert(0, enclosures);
        }
        self.0.truncate(MAX_CACHED_AREAS);
        &mut self.0[..areas.len()]
    }
}

impl Enclosures {
    /// Tries cuts until the time for that is over, and tells whether all are known.
    pub(super) fn complete(&mut self, budget: &Budget) -> bool {
        if self.untried.is_none() && budget.allows(Phase::Cuts) {
            let limit = MAX_CUTS.min(MAX_WORK / self.size as usize);
            let candidates = cuts::candidates(&self.area, self.centre, cuts::MAX_WALLS, limit);
            self.found.reserve(candidates.len());
            self.untried = Some(candidates.into_iter());
        }
        let Some(mut untried) = self.untried.take() else { return false };
        while budget.allows(Phase::Cuts)
            && let Some(walls) = untried.next()
        {
            self.try_cut(walls);
        }
        self.untried.insert(untried).len() == 0
    }

    /// For each wall of `enclosure`, the turns to claim it without crossing the cut.
    pub(super) fn claims<'a>(&self, enclosure: &'a Enclosure) -> &'a [Distances] {
        enclosure.claims.get_or_init(|| {
            let floor = self.without(&enclosure.walls);
            enclosure.walls.iter().map(|&wall| Distances::to_claim(&floor, wall)).collect()
        })
    }

    fn without(&self, walls: &[Square]) -> Squares {
        let mut floor = self.area;
        walls.iter().for_each(|&wall| floor.remove(wall));
        floor
    }

    /// Adds an enclosure for each side of the cut that is more than a fair share.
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
            // If some wall does not border this part, a smaller cut encloses it already.
            if walls.iter().all(|&wall| beside(wall).iter().any(|&next| inside.contains(next))) {
                *size = inside.len() as i32;
                let claims = OnceCell::new();
                self.found.push(Enclosure {
                    walls,
                    inside,
                    sizes: [*size, 0],
                    rough_build_turns: 0,
                    claims,
                });
            }
        }
        sizes.sort_unstable();
        let lost = self.size - walls.len() as i32 - sizes.iter().sum::<i32>();
        for i in (first..self.found.len()).rev() {
            let enclosure = &mut self.found[i];
            let inside = enclosure.sizes[0];
            let outside = if inside == sizes[3] { sizes[2] } else { sizes[3] };
            if lost <= MAX_LOST_SQUARES && outside > 0 && inside * (self.players - 1) > outside {
                (enclosure.sizes[1], enclosure.rough_build_turns) =
                    (outside, rough_build_turns(&walls));
            } else {
                self.found.swap_remove(i);
            }
        }
    }
}

/// Estimates the turns from the first wall to the last. It joins each wall to the nearest earlier
/// one, and ignores obstacles.
fn rough_build_turns(walls: &[Square]) -> i16 {
    let apart = |a: Square, b: Square| i16::from(a.x.abs_diff(b.x) + a.y.abs_diff(b.y));
    let to_next = |i: usize| walls[..i].iter().map(|&earlier| apart(earlier, walls[i]) + 2).min();
    (1..walls.len()).filter_map(to_next).sum()
}
