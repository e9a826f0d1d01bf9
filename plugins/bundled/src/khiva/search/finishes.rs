//! The sequences of walls that end a duel, and the states from which a blocker stops each.
//!
//! Beside plain cuts, there are cuts that win only after a room has been walled off from the
//! blocker's side. Each is worked backwards from its last wall, in every order and from every side.

use std::collections::BTreeMap;

use turncoat_plugin_api::khiva::{Facing, Player, Square, Squares};

use super::cuts::{self, Walls};
use super::states::{Rows, States, index};

/// The most cuts that are listed, and the most pairs of a cut and a room.
const MAX_CUTS: usize = 1_500;
const MAX_PAIRS: usize = 1_500;
/// No finish takes more turns than this.
const MAX_TURNS: u8 = 100;

/// Walls to build, and the part of what they leave that the builder should end in.
#[derive(Debug, Clone, Copy)]
pub(super) struct Finish {
    walls: Walls,
    inside: Rows,
}

/// The finishes of `area` with at most `max_walls` walls, those with the fewest first. Rooms are
/// walled off only `with_rooms`.
pub(super) fn list(area: &Squares, floor: Rows, max_walls: usize, with_rooms: bool) -> Vec<Finish> {
    let split = |walls: Walls| match without(floor, &walls).parts()[..] {
        [larger, smaller, ..] => Some((walls, larger, smaller)),
        _ => None,
    };
    let cuts = cuts::candidates(area, Square::new(7, 7), max_walls, MAX_CUTS);
    let cuts: Vec<_> = cuts.into_iter().filter_map(split).collect();
    let mut pairs = Vec::new();
    for &(walls, (more, larger), (fewer, smaller)) in cuts.iter().filter(|_| with_rooms) {
        let doors = cuts.iter().take_while(|(door, ..)| walls.len() + door.len() <= max_walls);
        for &(door, _, (size, room)) in doors {
            if fewer + size + door.len() as u32 > more
                && room - larger == Rows::default()
                && door.iter().all(|&square| larger.contains(square))
            {
                pairs.push(Finish { walls: walls.with(&door), inside: smaller });
            }
        }
    }
    pairs.sort_by_key(|finish| finish.walls.len());
    pairs.truncate(MAX_PAIRS);
    let plain = cuts.iter().map(|&(walls, (_, inside), _)| Finish { walls, inside });
    let mut finishes: Vec<Finish> = plain.chain(pairs).collect();
    finishes.sort_by_key(|finish| finish.walls.len());
    finishes
}

fn without(floor: Rows, walls: &[Square]) -> Rows {
    walls.iter().fold(floor, |floor, &wall| floor - Rows::single(wall))
}

/// The four states that have `wall` ahead.
fn facing(wall: Square) -> [Player; 4] {
    Facing::ALL.map(|facing| Player { square: wall.towards(facing.opposite()), facing })
}

/// By a number of turns and the [`index`] of a builder that builds at once: the blocker's states
/// from which it stops every finish of that length.
#[derive(Debug, Default)]
pub(super) struct Openings(pub(super) BTreeMap<(u8, u16), States>);

/// A moment in a finish.
#[derive(Clone, Copy)]
struct Moment {
    floor: Rows,
    /// The blocker's states from which it stops the rest.
    holding: States,
    /// The turns that the rest takes.
    turns: u8,
}

impl Openings {
    pub(super) fn add(&mut self, floor: Rows, Finish { walls, inside }: Finish) {
        let (floor, size) = (without(floor, &walls), inside.len());
        let as_large = (floor - inside).parts().into_iter().filter(|&(other, _)| other >= size);
        let holding = States::on(as_large.fold(inside, |all, (_, part)| all | part));
        for (i, &wall) in walls.iter().enumerate() {
            for builder in facing(wall).into_iter().filter(|it| inside.contains(it.square)) {
                self.before_build(&Moment { floor, holding, turns: 0 }, builder, walls.without(i));
            }
        }
    }

    pub(super) fn insert(&mut self, turns: u8, builder: Player, holding: States) {
        let key = (turns, index(builder) as u16);
        self.0.entry(key).and_modify(|old| *old = *old & holding).or_insert(holding);
    }

    /// Goes back from just `after` a build. The walls in `earlier` were built before it.
    fn before_build(&mut self, after: &Moment, builder: Player, earlier: Walls) {
        let floor = after.floor | Rows::single(builder.ahead());
        let holding = after.holding.a_turn_earlier(&after.floor)
            | States::contesting(builder.ahead(), &floor);
        let mut moment = Moment { floor, holding, turns: after.turns + 1 };
        if earlier.is_empty() {
            self.insert(moment.turns, builder, holding);
            return;
        }

        let sides = |(i, &wall)| facing(wall).map(|side| (i, side));
        let sides = earlier.iter().enumerate().flat_map(sides);
        let mut sides: Vec<_> = sides.filter(|(_, side)| floor.contains(side.square)).collect();
        let (mut walk, mut shorter) = (States::single(builder), States::default());
        while !sides.is_empty()
            && walk != shorter
            && moment.holding != States::on(floor)
            && moment.turns < MAX_TURNS
        {
            for (i, side) in sides.extract_if(.., |&mut (_, side)| walk.contains(side)) {
                self.before_build(&moment, side, earlier.without(i));
            }
            (walk, shorter) = (walk.a_turn_earlier(&floor), walk);
            moment.holding = moment.holding.a_turn_earlier(&floor);
            moment.turns += 1;
        }
    }
}
