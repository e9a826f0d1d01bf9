//! Evaluates up to 64 plans at once, one in each SIMD lane.
//!
//! A plan's slack is the builder's smallest lead, in turns, over the blocker at any of its walls.
//! With a slack of 1 or more, the blocker cannot stop it. A plan's value is its gain times its
//! chance of success, which is estimated from the slack.
//!
//! Each player's travel times depend only on its own square and facing, so they are cached by
//! those.

use std::array::from_fn;

use turncoat_plugin_api::khiva::{MAX_SIZE, Player, Square};

use super::cuts::MAX_WALLS;
use super::plans::{MAX_PLANS, Plan};
use super::scores::WIN;
use super::travel_times::{NEVER, TurnsPerWall};

/// Chances and gains are stored as natural logarithms times this, so that adding multiplies them.
const LOG_SCALE: f32 = 256.0;
/// The value of a plan that can never be finished.
const LOG_IMPOSSIBLE: i16 = -2_048;
/// The chance of a plan with no slack, which is 30%.
const LOG_CHANCE_TIED: i16 = -308;
/// The chance of a plan that is ahead, which is 75%. More slack raises it, and length lowers it.
const LOG_CHANCE_AHEAD: i16 = -72;

type Lanes = [i16; MAX_PLANS];
/// A number for each plan's first wall, for its second, and so on.
type Table = [Lanes; MAX_WALLS];

/// What the walls built in the search have done to each plan.
#[derive(Clone, Copy)]
struct Progress {
    /// All bits are set for a wall that is built, and for the unused slots of a short plan.
    built: Table,
    /// As [`Plan::margin`].
    margins: Lanes,
}

/// One player's plans against another.
pub(super) struct PlanEvaluator<'a> {
    pub(super) plans: Vec<Plan<'a>>,
    /// What a plan's chance loses for each turn that it is behind.
    decay_per_turn: i16,
    walls: Table,
    /// The turns from each wall to the next.
    between_walls: Table,
    log_gains: Lanes,
    short_plan_penalties: Lanes,
    /// At the root, and after each wall built since.
    progress: Vec<Progress>,
    build_turns: TableCache,
    block_turns: TableCache,
}

impl<'a> PlanEvaluator<'a> {
    /// A plan's chance falls by a factor of e for each `decay_turns` turns that it is behind.
    pub(super) fn new(plans: Vec<Plan<'a>>, decay_turns: f32) -> Self {
        let (mut walls, mut between_walls) =
            ([[-1; MAX_PLANS]; MAX_WALLS], [[0; MAX_PLANS]; MAX_WALLS]);
        for (lane, plan) in plans.iter().enumerate() {
            for (slot, wall) in plan.walls().enumerate() {
                walls[slot][lane] = pack_square(wall);
            }
            for (slot, (wall, next)) in plan.order().zip(plan.order().skip(1)).enumerate() {
                between_walls[slot][lane] = plan.travel.between_walls[wall][next];
            }
        }
        let lanes = |of: fn(&Plan) -> i16| from_fn(|lane| plans.get(lane).map_or(0, of));
        let built = walls.map(|lanes| lanes.map(|wall| mask(wall < 0)));
        Self {
            decay_per_turn: (LOG_SCALE / decay_turns) as i16,
            walls,
            between_walls,
            log_gains: lanes(|plan| (plan.gain.ln() * LOG_SCALE) as i16),
            short_plan_penalties: lanes(|plan| plan.short_plan_penalty),
            progress: vec![Progress { built, margins: lanes(|plan| plan.margin) }],
            build_turns: TableCache::new(),
            block_turns: TableCache::new(),
            plans,
        }
    }

    /// Marks `wall` as built until [`undo_build`](Self::undo_build). If the wall cuts squares off
    /// from both players, `lost` gives one of those squares and how many there are.
    pub(super) fn build(&mut self, wall: Square, lost: Option<(Square, i16)>) {
        let mut progress = self.progress[self.progress.len() - 1];
        let built = progress.built.as_flattened_mut();
        for (built, &planned) in built.iter_mut().zip(self.walls.as_flattened()) {
            *built |= mask(planned == pack_square(wall));
        }
        if let Some((square, count)) = lost {
            for (margin, plan) in progress.margins.iter_mut().zip(&self.plans) {
                *margin +=
                    if plan.travel.enclosure.inside.contains(square) { -count } else { count };
            }
        }
        self.progress.push(progress);
    }

    pub(super) fn undo_build(&mut self) {
        self.progress.pop();
    }

    /// The best plan's gain times its chance, where [`WIN`] is a whole game.
    pub(super) fn best_value(&mut self, builder: Player, blocker: Player, turns_left: u32) -> i32 {
        let best = self
            .log_values(builder, blocker, turns_left)
            .into_iter()
            .fold(LOG_IMPOSSIBLE, i16::max);
        ((f32::from(best) / LOG_SCALE).exp() * WIN as f32) as i32
    }

    /// The best plan, if any has a chance, and whether the blocker is too late to stop it.
    pub(super) fn best_plan(
        &mut self,
        builder: Player,
        blocker: Player,
        turns_left: u32,
    ) -> Option<(Plan<'a>, bool)> {
        let log_values = self.log_values(builder, blocker, turns_left);
        let lane = (0..self.plans.len()).rev().max_by_key(|&lane| log_values[lane])?;
        let is_ahead = log_values[lane] - self.log_gains[lane] > LOG_CHANCE_TIED;
        (log_values[lane] > LOG_IMPOSSIBLE).then_some((self.plans[lane], is_ahead))
    }

    /// The hot loop. It has no branch, so that it compiles to vector instructions everywhere.
    #[inline]
    fn log_values(&mut self, builder: Player, blocker: Player, turns_left: u32) -> Lanes {
        let build_turns =
            self.build_turns.get(builder, &self.plans, |plan| plan.travel.turns_to_build(builder));
        let block_turns =
            self.block_turns.get(blocker, &self.plans, |plan| plan.turns_to_block(blocker));
        let Progress { built, margins } = &self.progress[self.progress.len() - 1];

        // Work backwards from the last wall. `latest` is the last turn on which this wall can be
        // built without being blocked here or later, and `rest` is the turns that follow it.
        let (mut latest, mut rest) = ([NEVER; MAX_PLANS], [0; MAX_PLANS]);
        let (mut slack, mut length) = ([-NEVER; MAX_PLANS], [NEVER; MAX_PLANS]);
        for slot in (0..MAX_WALLS).rev() {
            for lane in 0..MAX_PLANS {
                let (stands, to_next) = (built[slot][lane], self.between_walls[slot][lane]);
                latest[lane] =
                    (latest[lane] - to_next).min(select(stands, NEVER, block_turns[slot][lane]));
                rest[lane] += to_next;
                slack[lane] = select(stands, slack[lane], latest[lane] - build_turns[slot][lane]);
                length[lane] = select(stands, length[lane], build_turns[slot][lane] + rest[lane]);
            }
        }

        let turns_left = turns_left.min(NEVER as u32 / 2) as i16;
        let mut log_values = [0; MAX_PLANS];
        for lane in 0..MAX_PLANS {
            let (slack, length) = (slack[lane], length[lane]);
            let ahead = LOG_CHANCE_AHEAD + slack.clamp(0, 8) * 6 - length.min(200);
            let behind = LOG_CHANCE_TIED
                + (slack - self.short_plan_penalties[lane]).clamp(-100, 0) * self.decay_per_turn;
            let log_value = self.log_gains[lane] + select(mask(slack > 0), ahead, behind);
            log_values[lane] = select(
                mask((length <= turns_left) & (margins[lane] > 0)),
                log_value,
                LOG_IMPOSSIBLE,
            );
        }
        log_values
    }
}

#[inline]
fn mask(condition: bool) -> i16 {
    -i16::from(condition)
}

#[inline]
fn select(mask: i16, if_set: i16, if_clear: i16) -> i16 {
    if_set & mask | if_clear & !mask
}

fn pack_square(square: Square) -> i16 {
    i16::from_le_bytes([square.x, square.y])
}

/// A table for each square and facing that a player has had in the search.
struct TableCache {
    /// One more than the index into `tables`.
    numbers: Vec<u16>,
    tables: Vec<Table>,
}

impl TableCache {
    fn new() -> Self {
        Self { numbers: vec![0; MAX_SIZE * MAX_SIZE * 4], tables: Vec::with_capacity(64) }
    }

    #[inline]
    fn get(
        &mut self,
        player: Player,
        plans: &[Plan],
        times: impl Fn(&Plan) -> TurnsPerWall,
    ) -> &Table {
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
