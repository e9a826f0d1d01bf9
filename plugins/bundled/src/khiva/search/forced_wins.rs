//! A table of the positions that one of two players wins by force, for the current walls.
//!
//! It is worked backwards from the [`finishes`] for all pairs of states at once,
//! so it has wins that are far beyond the search's depth. Many are forks: the builder walks towards
//! two finishes, and picks the one that the blocker has not covered. Others begin by shutting one of
//! the [`doors`], which is no part of the cut but sends the blocker a long way round.
//!
//! The table assumes that the blocker sees each action coming, but builds no wall of its own.

use turncoat_plugin_api::khiva::{Player, Squares};

use super::budget::{Budget, Phase};
use super::doors::{self, Door};
use super::finishes::{self, Finish, Openings};
use super::params::Params;
use super::states::{Rows, STATES, States, index, state};

/// A third wall would make each door several times as slow.
const WALLS_AFTER_DOOR: usize = 2;

#[derive(Debug)]
pub(super) struct ForcedWins {
    area: Squares,
    floor: Rows,
    with_rooms: bool,
    /// The finishes and the doors that there has been no time for yet.
    finishes: std::vec::IntoIter<Finish>,
    doors: std::vec::IntoIter<Door>,
    openings: Openings,
    /// By the builder's and the blocker's [`index`], the turns to win, or 0.
    turns: Vec<u8>,
}

/// The tables of the latest two areas, the most recently used first.
#[derive(Debug, Default)]
pub(super) struct ForcedWinsCache(Vec<ForcedWins>);

impl ForcedWinsCache {
    /// The table of `area`, with as many wins as `phase` has had time for. There is none for an
    /// area that is too large.
    pub(super) fn get(
        &mut self,
        area: Squares,
        params: &Params,
        with_rooms: bool,
        budget: &Budget,
        phase: Phase,
    ) -> Option<&ForcedWins> {
        let mut table = match self.0.iter().position(|table| table.area == area) {
            Some(i) => self.0.remove(i),
            None if budget.allows(phase) => ForcedWins::new(area, params, with_rooms)?,
            None => return None,
        };
        table.extend(budget, phase);
        self.0.truncate(1);
        self.0.insert(0, table);
        self.0.first()
    }
}

impl ForcedWins {
    /// An empty table, if `area` is small enough for one.
    fn new(area: Squares, params: &Params, with_rooms: bool) -> Option<Self> {
        let floor = Rows::of(&area)?;
        Some(Self {
            area,
            floor,
            with_rooms,
            finishes: finishes::list(&area, floor, params.forced_walls, with_rooms).into_iter(),
            doors: doors::list(&area, params.doors, with_rooms).into_iter(),
            openings: Openings::default(),
            turns: vec![0; STATES * STATES],
        })
    }

    /// Adds the wins by as many more finishes and doors as there is time for.
    fn extend(&mut self, budget: &Budget, phase: Phase) {
        let mut has_grown = false;
        while budget.allows(phase) {
            if let Some(finish) = self.finishes.next() {
                self.openings.add(self.floor, finish);
            } else if let Some(door) = self.doors.next() {
                self.add_door(&door);
            } else {
                break;
            }
            has_grown = true;
        }
        if has_grown {
            solve(self.floor, &self.openings, |turns, builder, lost, _| {
                let row = index(builder) * STATES;
                lost.for_each_index(|blocker| self.turns[row + blocker] = turns);
            });
        }
    }

    /// Adds the openings that shut `door`, and then win with at most [`WALLS_AFTER_DOOR`] more.
    fn add_door(&mut self, door: &Door) {
        let Some(rest) = Rows::of(&door.rest) else { return };
        let mut later = Openings::default();
        for finish in finishes::list(&door.rest, rest, WALLS_AFTER_DOOR, self.with_rooms) {
            later.add(rest, finish);
        }
        let contesting = States::contesting(door.square, &self.floor);
        solve(rest, &later, |turns, builder, _, holding| {
            if builder.ahead() == door.square
                && let Some(turns) = turns.checked_add(1)
            {
                self.openings.insert(turns, builder, holding.a_turn_earlier(&rest) | contesting);
            }
        });
    }

    /// The turns in which `builder` wins, if it can force that.
    #[inline]
    pub(super) fn turns(&self, builder: Player, blocker: Player) -> Option<u32> {
        let turns = self.turns[index(builder) * STATES + index(blocker)];
        (turns > 0).then_some(turns.into())
    }

    /// The turns in which `builder` wins, if it can force that by building at once.
    pub(super) fn turns_by_building(&self, builder: Player, blocker: Player) -> Option<u32> {
        let wins = |&turns: &u8| {
            let holding = self.openings.0.get(&(turns, index(builder) as u16));
            holding.is_some_and(|holding| !holding.contains(blocker))
        };
        let least = self.turns(builder, blocker)? as u8;
        (least..=self.openings.0.last_key_value()?.0.0).find(wins).map(u32::from)
    }
}

/// Finds the wins in one turn, then those in two, and so on. `found` is told the turns, the builder,
/// the blocker's states that lose in so many, and those that still hold.
fn solve(floor: Rows, openings: &Openings, mut found: impl FnMut(u8, Player, &States, &States)) {
    // For each state of the builder, the blocker's states that are not yet known to lose.
    let mut holding = vec![States::on(floor); STATES];
    let mut openings = openings.0.iter().peekable();
    let mut bounds: Vec<(Player, States)> = Vec::new();
    for turns in 1..=u8::MAX {
        while let Some((&(_, builder), &held)) = openings.next_if(|(key, _)| key.0 == turns) {
            bounds.push((state(builder.into()), held));
        }
        let mut changed = States::default();
        for (builder, bound) in bounds.drain(..) {
            let old = &mut holding[index(builder)];
            let lost = *old - bound;
            if lost != States::default() {
                (*old, changed) = (*old & bound, changed | States::single(builder));
                found(turns, builder, &lost, old);
            }
        }
        for next @ Player { square, facing } in changed.iter() {
            let held = holding[index(next)].a_turn_earlier(&floor);
            let turned = [facing.clockwise(), facing.anti_clockwise()];
            bounds.extend(turned.map(|facing| (Player { square, facing }, held)));
            let behind = Player { square: square.towards(facing.opposite()), facing };
            if floor.contains(behind.square) {
                bounds.push((behind, held | States::contesting(square, &floor)));
            }
        }
        if bounds.is_empty() && openings.peek().is_none() {
            break;
        }
    }
}
