//! Runs the races of many plans side by side, one to a vector lane.
//!
//! A plan's slack is the fewest turns by which its builder is ahead of the victim at any wall. With
//! a slack of 1 or more, the victim cannot stop it. The builder's times depend only on where the
//! builder stands, and the victim's on where the victim does, so each is looked up once.

use std::array::from_fn;

use turncoat_plugin_api::khiva::{MAX_SIZE, Player, Square};

use super::course::{NEVER, Times};
use super::cuts::MAX_WALLS;
use super::plans::{MAX_PLANS, Plan};
use super::standing::WIN;

/// Chances are natural logarithms times this, so that lanes add instead of multiplying.
const SCALE: f32 = 256.0;
/// The chance of a plan that can never be finished.
const HOPELESS: i16 = -2_048;
/// The chance of a plan with no slack, which is 30%.
const LEVEL: i16 = -308;
/// The chance of a plan that is ahead, which is 75%. Slack adds to it and length takes from it.
const AHEAD: i16 = -72;

type Lanes = [i16; MAX_PLANS];
/// A number for each plan's first wall, for its second, and so on.
type Table = [Lanes; MAX_WALLS];

/// What the walls built in the search have done to each plan.
#[derive(Clone, Copy)]
struct Progress {
    /// All ones for a wall that stands, or that the plan lacks.
    built: Table,
    /// As [`Plan::margin`].
    margins: Lanes,
}

/// One player's plans against another.
pub(super) struct Races<'a> {
    pub(super) plans: Vec<Plan<'a>>,
    /// What a plan's chance loses for each turn that it is behind.
    per_turn: i16,
    walls: Table,
    /// The turns from each wall to the next.
    legs: Table,
    stakes: Lanes,
    handicaps: Lanes,
    /// At the root, and after each wall built since.
    progress: Vec<Progress>,
    building: Tables,
    stopping: Tables,
}

impl<'a> Races<'a> {
    /// A plan's chance falls by a factor of e for each `patience` turns that it is behind.
    pub(super) fn new(plans: Vec<Plan<'a>>, patience: f32) -> Self {
        let (mut walls, mut legs) = ([[-1; MAX_PLANS]; MAX_WALLS], [[0; MAX_PLANS]; MAX_WALLS]);
        for (lane, plan) in plans.iter().enumerate() {
            for (slot, wall) in plan.walls().enumerate() {
                walls[slot][lane] = code(wall);
            }
            for (slot, (wall, next)) in plan.order().zip(plan.order().skip(1)).enumerate() {
                legs[slot][lane] = plan.course.legs[wall][next];
            }
        }
        let lanes = |of: fn(&Plan) -> i16| from_fn(|lane| plans.get(lane).map_or(0, of));
        let built = walls.map(|lanes| lanes.map(|wall| mask(wall < 0)));
        Self {
            per_turn: (SCALE / patience) as i16,
            walls,
            legs,
            stakes: lanes(|plan| (plan.stake.ln() * SCALE) as i16),
            handicaps: lanes(|plan| plan.handicap),
            progress: vec![Progress { built, margins: lanes(|plan| plan.margin) }],
            building: Tables::new(),
            stopping: Tables::new(),
            plans,
        }
    }

    /// Ticks `wall` off until [`unbuild`](Self::unbuild). If it shuts squares away from both
    /// players, `lost` is one of them and their number.
    pub(super) fn build(&mut self, wall: Square, lost: Option<(Square, i16)>) {
        let mut progress = self.progress[self.progress.len() - 1];
        let built = progress.built.as_flattened_mut();
        for (built, &planned) in built.iter_mut().zip(self.walls.as_flattened()) {
            *built |= mask(planned == code(wall));
        }
        if let Some((square, count)) = lost {
            for (margin, plan) in progress.margins.iter_mut().zip(&self.plans) {
                *margin += if plan.course.seal.inside.contains(square) { -count } else { count };
            }
        }
        self.progress.push(progress);
    }

    pub(super) fn unbuild(&mut self) {
        self.progress.pop();
    }

    /// The stake times the chance of the best plan, where [`WIN`] is a whole game.
    pub(super) fn prospect(&mut self, builder: Player, victim: Player, turns_left: u32) -> i32 {
        let best = self.chances(builder, victim, turns_left).into_iter().fold(HOPELESS, i16::max);
        ((f32::from(best) / SCALE).exp() * WIN as f32) as i32
    }

    /// The best plan, if any has a chance, and whether the victim is too late to stop it.
    pub(super) fn favourite(
        &mut self,
        builder: Player,
        victim: Player,
        turns_left: u32,
    ) -> Option<(Plan<'a>, bool)> {
        let chances = self.chances(builder, victim, turns_left);
        let lane = (0..self.plans.len()).rev().max_by_key(|&lane| chances[lane])?;
        let is_ahead = chances[lane] - self.stakes[lane] > LEVEL;
        (chances[lane] > HOPELESS).then_some((self.plans[lane], is_ahead))
    }

    /// The hot loop. It has no branch, so that it compiles to vector instructions everywhere.
    #[inline]
    fn chances(&mut self, builder: Player, victim: Player, turns_left: u32) -> Lanes {
        let building =
            self.building.get(builder, &self.plans, |plan| plan.course.building(builder));
        let stopping = self.stopping.get(victim, &self.plans, |plan| {
            let times = plan.course.stopping(victim);
            from_fn(|wall| times[wall].min(plan.bystanders[wall]))
        });
        let Progress { built, margins } = &self.progress[self.progress.len() - 1];

        // From the last wall back: the latest turn for this wall, and the turns that follow it.
        let (mut latest, mut rest) = ([NEVER; MAX_PLANS], [0; MAX_PLANS]);
        let (mut slack, mut length) = ([-NEVER; MAX_PLANS], [NEVER; MAX_PLANS]);
        for slot in (0..MAX_WALLS).rev() {
            for lane in 0..MAX_PLANS {
                let (stands, leg) = (built[slot][lane], self.legs[slot][lane]);
                latest[lane] = (latest[lane] - leg).min(pick(stands, NEVER, stopping[slot][lane]));
                rest[lane] += leg;
                slack[lane] = pick(stands, slack[lane], latest[lane] - building[slot][lane]);
                length[lane] = pick(stands, length[lane], building[slot][lane] + rest[lane]);
            }
        }

        let turns_left = turns_left.min(NEVER as u32 / 2) as i16;
        let mut chances = [0; MAX_PLANS];
        for lane in 0..MAX_PLANS {
            let (slack, length) = (slack[lane], length[lane]);
            let ahead = AHEAD + slack.clamp(0, 8) * 6 - length.min(200);
            let behind = LEVEL + (slack - self.handicaps[lane]).clamp(-100, 0) * self.per_turn;
            let chance = self.stakes[lane] + pick(mask(slack > 0), ahead, behind);
            chances[lane] =
                pick(mask((length <= turns_left) & (margins[lane] > 0)), chance, HOPELESS);
        }
        chances
    }
}

#[inline]
fn mask(condition: bool) -> i16 {
    -i16::from(condition)
}

#[inline]
fn pick(mask: i16, if_set: i16, if_clear: i16) -> i16 {
    if_set & mask | if_clear & !mask
}

fn code(square: Square) -> i16 {
    i16::from_le_bytes([square.x, square.y])
}

/// A table for each square and facing that a player has had in the search.
struct Tables {
    /// One more than the index into `tables`.
    numbers: Vec<u16>,
    tables: Vec<Table>,
}

impl Tables {
    fn new() -> Self {
        Self { numbers: vec![0; MAX_SIZE * MAX_SIZE * 4], tables: Vec::with_capacity(64) }
    }

    #[inline]
    fn get(&mut self, player: Player, plans: &[Plan], times: impl Fn(&Plan) -> Times) -> &Table {
        let Square { x, y } = player.square;
        let state = (usize::from(y) * MAX_SIZE + usize::from(x)) * 4 + player.facing as usize;
        if self.numbers[state] == 0 {
            let mut table = [[NEVER; MAX_PLANS]; MAX_WALLS];
            for (lane, plan) in plans.iter().enumerate() {
                let times = times(plan);
                plan.order().enumerate().for_each(|(slot, wall)| table[slot][lane] = times[wall]);
            }
            self.tables.push(table);
            self.numbers[state] = self.tables.len() as u16;
        }
        &self.tables[usize::from(self.numbers[state]) - 1]
    }
}
