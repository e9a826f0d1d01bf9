//! Chooses the seals that a player is nearest to finishing, and the order of their walls.

use std::array::from_fn;
use std::cmp::Reverse;

use turncoat_plugin_api::khiva::{Board, Distances, Square};

use super::budget::{Budget, Stage};
use super::course::{Course, NEVER, Times, turns};
use super::cuts::MAX_WALLS;
use super::seals::{Seal, Seals};
use super::standing::{Share, Standing, WIN};

/// The plans kept for each side.
pub(super) const MAX_PLANS: usize = 64;
/// The seals whose races are timed exactly, and a bound on that number times the area's squares.
const MAX_SEALS: usize = 48;
const MAX_WORK: usize = 30_000;
/// The orders kept for one seal.
const MAX_ORDERS: usize = 2;
/// An opponent is more likely to miss a long plan than a short one. So for each turn by which ours
/// is shorter than this, it counts as a turn further behind.
const LONG_RACE: i16 = 8;

type Order = [u8; MAX_WALLS];

/// A seal, and an order in which to build its walls.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) course: Course<'a>,
    order: Order,
    /// When the first of the players that the search does not move could claim each wall.
    pub(super) bystanders: Times,
    /// How much the seal changes our standing, where 1 turns a draw into a win.
    pub(super) stake: f32,
    /// The squares that the inside can lose and still be the better share.
    pub(super) margin: i16,
    /// The turns that it counts as further behind, unless it is ahead.
    pub(super) handicap: i16,
    promise: i32,
}

impl Plan<'_> {
    /// The indices of the seal's walls, first to last.
    pub(super) fn order(&self) -> impl Iterator<Item = usize> {
        self.order[..self.course.seal.walls.len()].iter().map(|&i| i.into())
    }

    /// The walls, first to last.
    pub(super) fn walls(&self) -> impl Iterator<Item = Square> {
        self.order().map(|i| self.course.seal.walls[i])
    }
}

/// A seal before its race is timed.
struct Candidate {
    index: usize,
    stake: f32,
    promise: i32,
}

/// One player's attempt to shut another out. One of the two is `me`.
pub(super) struct Contest<'a> {
    pub(super) board: &'a Board,
    pub(super) standing: &'a Standing,
    pub(super) me: usize,
    pub(super) builder: usize,
    pub(super) victim: usize,
    /// The other players in the area.
    pub(super) bystanders: &'a [usize],
    /// From the builder, and from the victim.
    pub(super) walks: [&'a Distances; 2],
}

impl Contest<'_> {
    /// At most [`MAX_PLANS`] plans, the most promising first.
    pub(super) fn plans<'a>(&self, seals: &'a Seals, budget: &Budget) -> Vec<Plan<'a>> {
        let mut plans = Vec::new();
        for Candidate { index, stake, promise } in self.shortlist(seals) {
            if !budget.allows(Stage::Plans) {
                break;
            }
            let seal = &seals.found[index];
            let course = Course::new(seals, seal, self.is_ours());
            let outsiders = self.bystanders.iter().filter(|&&i| !self.is_inside(seal, i));
            let bystanders = outsiders
                .map(|&i| course.stopping(self.board.players()[i]))
                .fold([NEVER; MAX_WALLS], |a, b| from_fn(|wall| a[wall].min(b[wall])));
            let [inside, outside] = self.shares(seal);
            let even = outside.squares * inside.players / outside.players;
            let margin = (inside.squares - even).max(1) as i16;
            let order = from_fn(|i| i as u8);
            let plan = Plan { course, order, bystanders, stake, margin, handicap: 0, promise };
            self.add_best_orders(plan, &mut plans);
        }
        plans.sort_by_key(|plan| Reverse(plan.promise));
        plans.truncate(MAX_PLANS);
        plans
    }

    /// The seals most worth timing, the most promising first.
    fn shortlist(&self, seals: &Seals) -> Vec<Candidate> {
        let worth = self.standing.worth(self.me);
        // A trap is a seal that the victim has yet to walk out of. Every corner is one, so they
        // would crowd out the rest.
        let (mut races, mut traps) = (Vec::new(), Vec::new());
        for (index, seal) in seals.found.iter().enumerate() {
            let gain = (self.worth_after(seal) - worth) * if self.is_ours() { 1 } else { -1 };
            if gain > WIN / 16 {
                let stake = gain as f32 / WIN as f32;
                let list = if self.is_inside(seal, self.victim) { &mut traps } else { &mut races };
                let promise = promise(self.rough_slack(seal), stake);
                list.push(Candidate { index, stake, promise });
            }
        }
        let most = MAX_SEALS.min(MAX_WORK / seals.area.len());
        let most_traps = most / if self.is_ours() { 12 } else { 3 };
        let rank = |candidate: &Candidate| (Reverse(candidate.promise), candidate.index);
        for (list, most) in [(&mut races, most), (&mut traps, most_traps)] {
            if list.len() > most {
                list.select_nth_unstable_by_key(most, rank);
                list.truncate(most);
            }
        }
        races.append(&mut traps);
        races.sort_unstable_by_key(rank);
        races
    }

    fn is_ours(&self) -> bool {
        self.builder == self.me
    }

    fn is_inside(&self, seal: &Seal, player: usize) -> bool {
        seal.inside.contains(self.board.players()[player].square)
    }

    fn handicap(&self, length: i16) -> i16 {
        if self.is_ours() { (LONG_RACE - length).max(0) } else { 0 }
    }

    /// The shares inside and outside the seal, if the bystanders stay where they are.
    fn shares(&self, seal: &Seal) -> [Share; 2] {
        let within = self.bystanders.iter().filter(|&&i| self.is_inside(seal, i)).count();
        let others = [within, self.bystanders.len() - within];
        from_fn(|side| Share { squares: seal.sizes[side], players: 1 + others[side] as i32 })
    }

    /// Our standing once the builder is inside the seal and the victim outside.
    fn worth_after(&self, seal: &Seal) -> i32 {
        let [inside, outside] = self.shares(seal);
        let mut after = *self.standing;
        (after.shares[self.builder], after.shares[self.victim]) = (inside, outside);
        for &i in self.bystanders {
            after.shares[i] = if self.is_inside(seal, i) { inside } else { outside };
        }
        after.worth(self.me)
    }

    /// An estimate of the turns that the builder has to spare, from distances already at hand.
    fn rough_slack(&self, seal: &Seal) -> i16 {
        let (mut start, mut first_stop, mut last_stop, mut lead) = (NEVER, NEVER, 0, NEVER);
        for &wall in seal.walls.iter() {
            let [build, stop] = self.walks.map(|walk| turns(walk.least(wall)));
            (start, lead) = (start.min(build), lead.min(stop - build));
            (first_stop, last_stop) = (first_stop.min(stop), last_stop.max(stop));
        }
        let finish = start + seal.tour + if self.is_inside(seal, self.builder) { 0 } else { 4 };
        let is_trap = self.is_inside(seal, self.victim);
        let slack = if is_trap { -first_stop - finish } else { lead.min(last_stop - finish) };
        if slack > 0 { slack } else { slack - self.handicap(finish) / 2 }
    }

    /// Adds `plan` in the orders with the most slack.
    fn add_best_orders<'a>(&self, plan: Plan<'a>, plans: &mut Vec<Plan<'a>>) {
        let (course, players) = (&plan.course, self.board.players());
        let building = course.building(players[self.builder]);
        let stopping = course.stopping(players[self.victim]);
        let walls = course.seal.walls.len();
        let mut orders = Vec::new();
        each_order(plan.order, 0, walls, &mut |order| {
            let (mut slack, mut length, mut times) = (NEVER, 0, &building);
            for wall in order[..walls].iter().map(|&i| usize::from(i)) {
                length += times[wall];
                slack = slack.min(stopping[wall].min(plan.bystanders[wall]) - length);
                times = &course.legs[wall];
            }
            orders.push((Reverse(slack), length, order));
        });
        orders.sort_unstable();
        let is_trap = self.is_inside(course.seal, self.victim);
        orders.truncate(if is_trap { 1 } else { MAX_ORDERS });
        for (rank, (Reverse(slack), length, order)) in (0..).zip(orders) {
            let handicap = self.handicap(length);
            let slack = if slack > 0 { slack } else { slack - handicap };
            // A second order of one seal adds less than the first of another.
            let promise = if is_trap { plan.promise } else { promise(slack - rank, plan.stake) };
            plans.push(Plan { order, handicap, promise, ..plan });
        }
    }
}

/// Ranks plans, in sixteenths of a turn. A whole game at stake is worth eight turns.
fn promise(slack: i16, stake: f32) -> i32 {
    i32::from(slack.min(3)) * 16 + (stake * 128.0) as i32
}

/// Visits each permutation of `order[from..to]`.
fn each_order(mut order: Order, from: usize, to: usize, visit: &mut impl FnMut(Order)) {
    if from + 1 >= to {
        return visit(order);
    }
    for i in from..to {
        order.swap(from, i);
        each_order(order, from + 1, to, visit);
    }
}
