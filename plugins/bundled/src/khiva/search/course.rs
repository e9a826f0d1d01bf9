//! How long it takes to build the walls of one seal, and to get in their way.

use std::array::from_fn;

use turncoat_plugin_api::khiva::{Distances, Facing, Player, Square};

use super::cuts::MAX_WALLS;
use super::seals::{Seal, Seals};

/// More turns than any race takes.
pub(super) const NEVER: i16 = 1_000;

/// Turns for each wall of a seal.
pub(super) type Times = [i16; MAX_WALLS];

pub(super) fn turns(distance: Option<u32>) -> i16 {
    distance.map_or(NEVER, |turns| turns.min(NEVER as u32) as i16)
}

#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub(super) seal: &'a Seal,
    claims: &'a [Distances],
    /// `legs[i][j]` is the turns from building wall `i` to building wall `j`.
    pub(super) legs: [Times; MAX_WALLS],
}

impl<'a> Course<'a> {
    /// A wall may be built from several sides. To err on the safe side, we count on the worst of
    /// them for a seal of `ours`, and on the best for an opponent's.
    pub(super) fn new(seals: &Seals, seal: &'a Seal, ours: bool) -> Self {
        let mut course = Self { seal, claims: seals.claims(seal), legs: Default::default() };
        let turned_round = |entry: Player| Player { facing: entry.facing.opposite(), ..entry };
        for (i, &wall) in seal.walls.iter().enumerate() {
            let stances = course.entries(wall).map(|entry| course.claims(turned_round(entry)));
            let pick = if ours { i16::max } else { i16::min };
            let legs = stances.reduce(|a, b| from_fn(|j| pick(a[j], b[j])));
            course.legs[i] = legs.unwrap_or([NEVER; MAX_WALLS]);
        }
        course
    }

    /// The turns until `builder` could build each wall from the inside.
    pub(super) fn building(&self, builder: Player) -> Times {
        if self.seal.inside.contains(builder.square) {
            return self.claims(builder);
        }
        let mut times = [NEVER; MAX_WALLS];
        let mut offer =
            |first: i16, rest: Times| times = from_fn(|i| times[i].min(first + rest[i]));
        if self.seal.walls.contains(&builder.square) {
            for entry in self.entries(builder.square) {
                let quarters = (entry.facing as usize + 4 - builder.facing as usize) % 4;
                offer([0, 1, 2, 1][quarters] + 1, self.claims(entry));
            }
        } else {
            for (gap, legs) in self.claims.iter().zip(self.legs) {
                // Once in a gap, it takes a move and two rotations to face it from the inside.
                offer(turns(gap.get(builder)) + 3, legs);
            }
        }
        times
    }

    /// The turns until `victim` could claim each wall's square from the outside; less than none if
    /// it has no need to.
    pub(super) fn stopping(&self, victim: Player) -> Times {
        if self.seal.walls.contains(&victim.square) {
            return [-1; MAX_WALLS];
        }
        if !self.seal.inside.contains(victim.square) {
            let times = self.claims(victim);
            if !times[..self.claims.len()].contains(&NEVER) {
                return times;
            }
        }
        [-NEVER; MAX_WALLS]
    }

    /// Where a player can be just after it has stepped inside from the square of `wall`.
    fn entries(&self, wall: Square) -> impl Iterator<Item = Player> + use<'a> {
        let inside = &self.seal.inside;
        let step = move |facing| Player { square: wall.towards(facing), facing };
        Facing::ALL.into_iter().map(step).filter(|entry| inside.contains(entry.square))
    }

    #[inline]
    fn claims(&self, player: Player) -> Times {
        from_fn(|wall| turns(self.claims.get(wall).and_then(|claim| claim.get(player))))
    }
}
