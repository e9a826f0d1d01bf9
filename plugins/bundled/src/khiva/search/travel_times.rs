//! How many turns it takes to build each wall of an enclosure, and to block it.

use std::array::from_fn;

use turncoat_plugin_api::khiva::{Distances, Facing, Player, Square};

use super::cuts::MAX_WALLS;
use super::enclosures::{Enclosure, Enclosures};

/// More turns than any race takes.
pub(super) const NEVER: i16 = 1_000;

/// A number of turns for each wall of an enclosure.
pub(super) type TurnsPerWall = [i16; MAX_WALLS];

pub(super) fn turns(distance: Option<u32>) -> i16 {
    distance.map_or(NEVER, |turns| turns.min(NEVER as u32) as i16)
}

#[derive(Clone, Copy)]
pub(super) struct TravelTimes<'a> {
    pub(super) enclosure: &'a Enclosure,
    claims: &'a [Distances],
    /// `between_walls[i][j]` is the turns from building wall `i` to building wall `j`.
    pub(super) between_walls: [TurnsPerWall; MAX_WALLS],
}

impl<'a> TravelTimes<'a> {
    /// A wall can be built from several sides. To be safe, we assume the slowest side if the
    /// enclosure is `ours`, and the fastest if it is an opponent's.
    pub(super) fn new(enclosures: &Enclosures, enclosure: &'a Enclosure, ours: bool) -> Self {
        let mut travel = Self {
            enclosure,
            claims: enclosures.claims(enclosure),
            between_walls: Default::default(),
        };
        let turned_round = |entry: Player| Player { facing: entry.facing.opposite(), ..entry };
        for (i, &wall) in enclosure.walls.iter().enumerate() {
            let from_each_side =
                travel.entries(wall).map(|entry| travel.claims(turned_round(entry)));
            let pick = if ours { i16::max } else { i16::min };
            let between_walls = from_each_side.reduce(|a, b| from_fn(|j| pick(a[j], b[j])));
            travel.between_walls[i] = between_walls.unwrap_or([NEVER; MAX_WALLS]);
        }
        travel
    }

    /// The turns until `builder` could build each wall from the inside.
    pub(super) fn turns_to_build(&self, builder: Player) -> TurnsPerWall {
        if self.enclosure.inside.contains(builder.square) {
            return self.claims(builder);
        }
        let mut times = [NEVER; MAX_WALLS];
        let mut keep_min =
            |first: i16, rest: TurnsPerWall| times = from_fn(|i| times[i].min(first + rest[i]));
        if self.enclosure.walls.contains(&builder.square) {
            for entry in self.entries(builder.square) {
                let quarters = (entry.facing as usize + 4 - builder.facing as usize) % 4;
                keep_min([0, 1, 2, 1][quarters] + 1, self.claims(entry));
            }
        } else {
            for (claim, between_walls) in self.claims.iter().zip(self.between_walls) {
                // From the wall's square, it takes a move and two rotations to face it from inside.
                keep_min(turns(claim.get(builder)) + 3, between_walls);
            }
        }
        times
    }

    /// The turns until `blocker` could claim each wall's square from the outside. They are negative
    /// if the enclosure would not shut it out as things stand, such as when it is inside.
    pub(super) fn turns_to_block(&self, blocker: Player) -> TurnsPerWall {
        if self.enclosure.walls.contains(&blocker.square) {
            return [-1; MAX_WALLS];
        }
        if !self.enclosure.inside.contains(blocker.square) {
            let times = self.claims(blocker);
            if !times[..self.claims.len()].contains(&NEVER) {
                return times;
            }
        }
        [-NEVER; MAX_WALLS]
    }

    /// Where a player can be just after it has stepped inside from the square of `wall`.
    fn entries(&self, wall: Square) -> impl Iterator<Item = Player> + use<'a> {
        let inside = &self.enclosure.inside;
        let step = move |facing| Player { square: wall.towards(facing), facing };
        Facing::ALL.into_iter().map(step).filter(|entry| inside.contains(entry.square))
    }

    #[inline]
    fn claims(&self, player: Player) -> TurnsPerWall {
        from_fn(|wall| turns(self.claims.get(wall).and_then(|claim| claim.get(player))))
    }
}
