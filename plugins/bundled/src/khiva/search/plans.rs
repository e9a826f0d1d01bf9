//! Chooses the enclosures that a player is nearest to finishing, and the order of their walls.
//!
//! A plan's slack is the builder's smallest lead, in turns, over the blocker at any of its walls.

use std::array::from_fn;
use std::cmp::Reverse;

use turncoat_plugin_api::khiva::{Board, Distances, Player, Square};

use super::budget::{Budget, Phase};
use super::cuts::MAX_WALLS;
use super::enclosures::{Enclosure, Enclosures};
use super::params::Params;
use super::scores::{Scores, Share, WIN};
use super::travel_times::{NEVER, TravelTimes, TurnsPerWall, turns};

/// The plans kept for each side.
pub(super) const MAX_PLANS: usize = 64;
/// The most enclosures that are timed exactly. On a large area there are fewer, so that their
/// number times the area's squares stays within `MAX_WORK`.
const MAX_ENCLOSURES: usize = 48;
const MAX_WORK: usize = 30_000;
/// The orders kept for one enclosure.
const MAX_ORDERS: usize = 2;
/// An opponent is more likely to overlook a long plan than a short one. So a plan of ours counts as
/// one turn further behind for each turn by which it is shorter than this.
const LONG_PLAN_TURNS: i16 = 8;

type Order = [u8; MAX_WALLS];

/// An enclosure, and an order in which to build its walls.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) travel: TravelTimes<'a>,
    order: Order,
    /// The turns until a bystander could claim each wall. Bystanders are the players other than the
    /// builder and the blocker.
    bystanders: TurnsPerWall,
    /// Whether the blocker is to share the inside, so that only bystanders are shut out.
    is_shared: bool,
    /// How much finishing it changes our utility, where 1 turns a draw into a win.
    pub(super) gain: f32,
    /// The squares that the inside can lose and still be the better share.
    pub(super) margin: i16,
    /// The turns taken off its slack if it is not ahead. See [`LONG_PLAN_TURNS`].
    pub(super) short_plan_penalty: i16,
    priority: i32,
}

impl Plan<'_> {
    /// The turns until `blocker` or a bystander could claim each wall.
    pub(super) fn turns_to_block(&self, blocker: Player) -> TurnsPerWall {
        if self.is_shared && self.travel.enclosure.inside.contains(blocker.square) {
            return self.bystanders;
        }
        let times = self.travel.turns_to_block(blocker);
        from_fn(|wall| times[wall].min(self.bystanders[wall]))
    }

    /// The indices of the enclosure's walls, first to last.
    pub(super) fn order(&self) -> impl Iterator<Item = usize> {
        self.order[..self.travel.enclosure.walls.len()].iter().map(|&i| i.into())
    }

    /// The walls, first to last.
    pub(super) fn walls(&self) -> impl Iterator<Item = Square> {
        self.order().map(|i| self.travel.enclosure.walls[i])
    }
}

/// An enclosure before its race is timed.
struct Candidate {
    index: usize,
    gain: f32,
    priority: i32,
}

/// Makes the plans by which `builder` could shut `blocker` out. One of the two is `me`.
pub(super) struct Planner<'a> {
    pub(super) board: &'a Board,
    pub(super) scores: &'a Scores,
    pub(super) params: &'a Params,
    pub(super) me: usize,
    pub(super) builder: usize,
    pub(super) blocker: usize,
    /// The other players in the area.
    pub(super) bystanders: &'a [usize],
    /// The distances from the builder, and from the blocker.
    pub(super) walks: [&'a Distances; 2],
    /// The distances from each bystander, or none if they are not reckoned with.
    pub(super) far_walks: Vec<&'a Distances>,
}

impl Planner<'_> {
    /// At most [`MAX_PLANS`] plans, the most promising first.
    pub(super) fn plans<'a>(&self, enclosures: &'a Enclosures, budget: &Budget) -> Vec<Plan<'a>> {
        let mut plans = Vec::new();
        for Candidate { index, gain, priority } in self.shortlist(enclosures) {
            if !budget.allows(Phase::Plans) {
                break;
            }
            let enclosure = &enclosures.found[index];
            let travel = TravelTimes::new(enclosures, enclosure, self.is_ours());
            let outsiders = self.bystanders.iter().filter(|&&i| !self.is_inside(enclosure, i));
            let bystanders = outsiders
                .map(|&i| travel.turns_to_block(self.board.players()[i]))
                .fold([NEVER; MAX_WALLS], |a, b| from_fn(|wall| a[wall].min(b[wall])));
            let is_crowd = self.params.is_crowd(self.scores.shares[self.me].players);
            let lead = if self.is_ours() && is_crowd { self.params.far_lead.into() } else { 0 };
            let bystanders = bystanders.map(|turns| turns - lead);
            let is_shared = self.is_shared(enclosure);
            let [inside, outside] = self.shares(enclosure);
            let even = outside.squares * inside.players / outside.players;
            let margin = (inside.squares - even).max(1) as i16;
            let order = from_fn(|i| i as u8);
            let plan = Plan {
                travel,
                order,
                bystanders,
                is_shared,
                gain,
                margin,
                short_plan_penalty: 0,
                priority,
            };
            self.add_best_orders(plan, &mut plans);
        }
        plans.sort_by_key(|plan| Reverse(plan.priority));
        plans.truncate(MAX_PLANS);
        plans
    }

    /// The enclosures most worth timing, the most promising first.
    fn shortlist(&self, enclosures: &Enclosures) -> Vec<Candidate> {
        let utility = self.scores.utility(self.me);
        // A trap is an enclosure that works only if the blocker first walks out of it. Every corner
        // makes one, so traps have a limit of their own, or they would crowd out the rest.
        let (mut regular, mut traps) = (Vec::new(), Vec::new());
        for (index, enclosure) in enclosures.found.iter().enumerate() {
            let gain =
                (self.utility_after(enclosure) - utility) * if self.is_ours() { 1 } else { -1 };
            if gain > WIN / 16 {
                let gain = gain as f32 / WIN as f32;
                let list = if self.is_trap(enclosure) { &mut traps } else { &mut regular };
                let priority = priority(self.rough_slack(enclosure), gain);
                list.push(Candidate { index, gain, priority });
            }
        }
        let limit = MAX_ENCLOSURES.min(MAX_WORK / enclosures.area.len());
        let trap_limit = limit / if self.is_ours() { 12 } else { 3 };
        let rank = |candidate: &Candidate| (Reverse(candidate.priority), candidate.index);
        for (list, limit) in [(&mut regular, limit), (&mut traps, trap_limit)] {
            if list.len() > limit {
                list.select_nth_unstable_by_key(limit, rank);
                list.truncate(limit);
            }
        }
        regular.append(&mut traps);
        regular.sort_unstable_by_key(rank);
        regular
    }

    fn is_ours(&self) -> bool {
        self.builder == self.me
    }

    fn is_inside(&self, enclosure: &Enclosure, player: usize) -> bool {
        enclosure.inside.contains(self.board.players()[player].square)
    }

    /// Whether we would build it with the blocker inside, to shut a bystander out.
    fn is_shared(&self, enclosure: &Enclosure) -> bool {
        self.is_ours()
            && !self.far_walks.is_empty()
            && self.is_inside(enclosure, self.blocker)
            && self.bystanders.iter().any(|&i| !self.is_inside(enclosure, i))
    }

    fn is_trap(&self, enclosure: &Enclosure) -> bool {
        self.is_inside(enclosure, self.blocker) && !self.is_shared(enclosure)
    }

    fn short_plan_penalty(&self, length: i16) -> i16 {
        if self.is_ours() { (LONG_PLAN_TURNS - length).max(0) } else { 0 }
    }

    /// The shares inside and outside the enclosure, if the bystanders stay where they are.
    fn shares(&self, enclosure: &Enclosure) -> [Share; 2] {
        let within = self.bystanders.iter().filter(|&&i| self.is_inside(enclosure, i)).count();
        let within = 1 + within + usize::from(self.is_shared(enclosure));
        let players = [within, self.bystanders.len() + 2 - within];
        from_fn(|side| Share { squares: enclosure.sizes[side], players: players[side] as i32 })
    }

    /// Our utility once the builder is inside the enclosure and the blocker where the plan wants it.
    fn utility_after(&self, enclosure: &Enclosure) -> i32 {
        let [inside, outside] = self.shares(enclosure);
        let mut after = *self.scores;
        after.shares[self.builder] = inside;
        after.shares[self.blocker] = if self.is_shared(enclosure) { inside } else { outside };
        for &i in self.bystanders {
            after.shares[i] = if self.is_inside(enclosure, i) { inside } else { outside };
        }
        after.utility(self.me)
    }

    /// An estimate of the turns that the builder has to spare, from distances already at hand.
    fn rough_slack(&self, enclosure: &Enclosure) -> i16 {
        let (mut start, mut first_stop, mut last_stop, mut lead) = (NEVER, NEVER, 0, NEVER);
        let blocker = (!self.is_shared(enclosure)).then_some(self.walks[1]);
        let bystanders = self.bystanders.iter().zip(&self.far_walks);
        let outsiders = bystanders.filter(|&(&i, _)| !self.is_inside(enclosure, i));
        let blockers = outsiders.map(|(_, &walk)| walk).chain(blocker);
        for &wall in enclosure.walls.iter() {
            let build = turns(self.walks[0].least(wall));
            let stop = turns(blockers.clone().filter_map(|walk| walk.least(wall)).min());
            (start, lead) = (start.min(build), lead.min(stop - build));
            (first_stop, last_stop) = (first_stop.min(stop), last_stop.max(stop));
        }
        let finish = start
            + enclosure.rough_build_turns
            + if self.is_inside(enclosure, self.builder) { 0 } else { 4 };
        let is_trap = self.is_trap(enclosure);
        let slack = if is_trap { -first_stop - finish } else { lead.min(last_stop - finish) };
        if slack > 0 { slack } else { slack - self.short_plan_penalty(finish) / 2 }
    }

    /// Adds `plan` in the orders with the most slack.
    fn add_best_orders<'a>(&self, plan: Plan<'a>, plans: &mut Vec<Plan<'a>>) {
        let (travel, players) = (&plan.travel, self.board.players());
        let build_turns = travel.turns_to_build(players[self.builder]);
        let block_turns = plan.turns_to_block(players[self.blocker]);
        let walls = travel.enclosure.walls.len();
        let mut orders = Vec::new();
        for_each_permutation(plan.order, 0, walls, &mut |order| {
            let (mut slack, mut length, mut times) = (NEVER, 0, &build_turns);
            for wall in order[..walls].iter().map(|&i| usize::from(i)) {
                length += times[wall];
                slack = slack.min(block_turns[wall] - length);
                times = &travel.between_walls[wall];
            }
            orders.push((Reverse(slack), length, order));
        });
        orders.sort_unstable();
        let is_trap = self.is_trap(travel.enclosure);
        orders.truncate(if is_trap { 1 } else { MAX_ORDERS });
        for (rank, (Reverse(slack), length, order)) in (0..).zip(orders) {
            let short_plan_penalty = self.short_plan_penalty(length);
            let slack = if slack > 0 { slack } else { slack - short_plan_penalty };
            // A second order for the same enclosure is less useful than another enclosure.
            let priority = if is_trap { plan.priority } else { priority(slack - rank, plan.gain) };
            plans.push(Plan { order, short_plan_penalty, priority, ..plan });
        }
    }
}

/// A plan's rank, in sixteenths of a turn of slack. A gain of 1 counts as eight turns.
fn priority(slack: i16, gain: f32) -> i32 {
    i32::from(slack.min(3)) * 16 + (gain * 128.0) as i32
}

/// Visits each permutation of `order[from..to]`.
fn for_each_permutation(mut order: Order, from: usize, to: usize, visit: &mut impl FnMut(Order)) {
    if from + 1 >= to {
        return visit(order);
    }
    for i in from..to {
        order.swap(from, i);
        for_each_permutation(order, from + 1, to, visit);
    }
}
