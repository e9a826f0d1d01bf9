//! Alpha-beta search with iterative deepening, against one opponent.
//!
//! Actions are simultaneous, but the search assumes the worst: that the opponent sees our action
//! before it chooses its own. Any other players stand still, but their plans against us count in a
//! position's value.

use fastrand::Rng;
use turncoat_plugin_api::khiva::{
    Action, Board, Facing, MAX_PLAYERS, Player, Square, Squares, View,
};

use super::budget::{Budget, OutOfBudget};
use super::hash::{mix, pack_player};
use super::params::{self, Params};
use super::plan_set::PlanSet;
use super::scores::{Scores, WIN};
use super::steering::Steering;
use super::transposition::TranspositionTable;

const MAX_DEPTH: u32 = 24;
/// Greater than every value, but small enough for the `i16` of [`TranspositionTable`].
const INFINITY: i32 = 3 * WIN;
/// Added to the value of a finished cut, so that it always beats a plan that is only likely.
const SEPARATION_BONUS: i32 = WIN / 5;
/// Only the value of a finished game is this far from 0.
const FINISHED: i32 = WIN + SEPARATION_BONUS;
/// A winning plan that still cannot be blocked at this depth ends the search early.
const CONFIRMING_DEPTH: u8 = 5;

/// The outcome of a search.
pub(super) struct SearchResult {
    pub(super) action: Action,
    /// The turns that every line was searched to.
    pub(super) depth: u8,
}

/// What is taken off the values of this turn's actions, by `action as usize`.
#[derive(Clone, Copy)]
pub(super) struct Penalties {
    pub(super) repeats: [i32; 4],
    /// These are guesses, so they do not change the value of a finished game.
    pub(super) risks: [i32; 4],
}

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    turns_left: u32,
    /// A hash of the walls built since the root.
    walls: u64,
    /// The squares in our area.
    area: i32,
    /// The utility of the current scores.
    utility: i32,
    /// The index of the plan set that applies.
    plan_set: usize,
}

pub(super) struct AlphaBeta<'a> {
    /// Our player number, and the opponent's.
    pub(super) pair: [usize; 2],
    pub(super) plan_sets: Vec<PlanSet<'a>>,
    root: Node,
    scores: Scores,
    steering: Steering,
    territory_weight: i32,
    far_threats: f32,
    nearest: f32,
    table: &'a mut TranspositionTable,
    budget: Budget,
}

impl<'a> AlphaBeta<'a> {
    pub(super) fn new(
        view: &View,
        pair: [usize; 2],
        plan_sets: Vec<PlanSet<'a>>,
        steering: Steering,
        params: &Params,
        table: &'a mut TranspositionTable,
        budget: Budget,
    ) -> Self {
        let scores = Scores::of(view.board());
        let root = Node {
            board: *view.board(),
            turns_left: view.turns_left(),
            walls: 0,
            area: scores.shares[view.me()].squares,
            utility: scores.utility(view.me()),
            plan_set: 0,
        };
        table.clear();
        let is_crowd = params.is_crowd(scores.shares[view.me()].players);
        let territory_weight =
            params::value(if is_crowd { params.crowd_territory } else { params.territory });

        Self {
            pair,
            plan_sets,
            root,
            scores,
            steering,
            territory_weight,
            far_threats: params.far_threats,
            nearest: if is_crowd { params.nearest } else { 1.0 },
            table,
            budget,
        }
    }

    /// Searches one turn deeper at a time, until the budget runs out or the outcome is decided.
    /// `judge_build` is slow, so it is asked for a build's risk only once that seems best.
    pub(super) fn search(
        &mut self,
        mut penalties: Penalties,
        judge_build: impl FnOnce(&Budget) -> i32,
        rng: &mut Rng,
    ) -> SearchResult {
        // Among equal actions the first is played. The order is random, or two bots could block
        // each other for ever. Building comes last, because a wall cannot be taken back.
        let mut actions = vec![Action::Move, Action::Clockwise, Action::AntiClockwise];
        rng.shuffle(&mut actions);
        actions.extend(can_build(&self.root, self.pair[0]).then_some(Action::Build));
        let (mut reached, mut judge_build) = (0, Some(judge_build));
        for depth in 1..=self.root.turns_left.min(MAX_DEPTH) as u8 {
            let previous = actions[0];
            let mut searched = self.search_root(&mut actions, penalties, depth);
            if actions[0] == Action::Build
                && depth > 1
                && searched.as_ref().map_or(true, |&value| value < FINISHED)
                && let Some(judge_build) = judge_build.take()
                && let penalty @ 1.. = judge_build(&self.budget)
            {
                penalties.risks[Action::Build as usize] = penalty;
                // Should there be no time to search again, this leaves another action in front.
                let other = actions.iter().position(|&it| it == previous).filter(|&at| at > 0);
                actions.swap(0, other.unwrap_or(1));
                searched = self.search_root(&mut actions, penalties, depth);
            }
            let Ok(value) = searched else { break };
            reached = depth;
            if self.is_decided(value, depth) {
                break;
            }
        }
        SearchResult { action: actions[0], depth: reached }
    }

    /// Moves each better action to the front as it is found, so an unfinished search counts too.
    fn search_root(
        &mut self,
        actions: &mut [Action],
        Penalties { repeats, risks }: Penalties,
        depth: u8,
    ) -> Result<i32, OutOfBudget> {
        let add = |value: i32, more: i32, least: i32| {
            if value.abs() >= FINISHED { value } else { (value + more).clamp(least, FINISHED - 1) }
        };
        let (root, mut best) = (self.root, -INFINITY);
        for i in 0..actions.len() {
            let [repeat, risk] = [repeats, risks].map(|all| all[actions[i] as usize]);
            let alpha = add(best + repeat, risk, -FINISHED);
            let value = self.value(&root, Some(actions[i]), depth, [alpha, INFINITY])?;
            let value = add(value, -risk, 1 - FINISHED) - repeat;
            if value > best {
                best = value;
                actions[..=i].rotate_right(1);
            }
        }
        Ok(best)
    }

    fn is_decided(&mut self, value: i32, depth: u8) -> bool {
        if value.abs() >= FINISHED {
            return true;
        }
        let [me, opponent] = self.players(&self.root);
        let plan = self.plan_sets[0].attack.best_plan(me, opponent, self.root.turns_left);
        let wins = plan.is_some_and(|(plan, is_ahead)| {
            is_ahead && self.root.utility + (plan.gain * WIN as f32).round() as i32 >= WIN
        });
        wins && depth >= CONFIRMING_DEPTH && value > WIN * 2 / 3
    }

    /// The board at the end of the line of play that led to `result`.
    pub(super) fn expected_board(&self, result: &SearchResult) -> Board {
        let stored_action = |node: &Node, mine| {
            self.table.get(self.key(node, mine)).map(|entry| Action::ALL[usize::from(entry.action)])
        };
        let (mut node, mut mine) = (self.root, Some(result.action));
        for _ in 0..result.depth {
            let Some((ours, theirs)) = mine.zip(stored_action(&node, mine)) else { break };
            self.play(&mut node, [ours, theirs]);
            mine = stored_action(&node, None);
        }
        node.board
    }

    /// The value of `node`. If `mine` is `None` we choose next; otherwise the opponent answers it.
    fn value(
        &mut self,
        node: &Node,
        mine: Option<Action>,
        depth: u8,
        [alpha, beta]: [i32; 2],
    ) -> Result<i32, OutOfBudget> {
        let key = self.key(node, mine);
        let known = self.table.get(key);
        if let Some(entry) = known.filter(|entry| entry.depth == depth) {
            let (lower, upper) = (entry.lower.into(), entry.upper.into());
            if lower >= beta || lower == upper {
                return Ok(lower);
            } else if upper <= alpha {
                return Ok(upper);
            }
        }
        if depth == 0 {
            let value = self.evaluate(node);
            self.table.put(key, [value; 2], 0, known.map_or(0, |entry| entry.action));
            return Ok(value);
        }

        let first = known.map_or(0, |entry| entry.action);
        let others = (0..4).filter(|&i| i != first);
        let can_build = can_build(node, self.pair[usize::from(mine.is_some())]);
        let mut window = [alpha, beta];
        let mut best = (if mine.is_none() { -INFINITY } else { INFINITY }, first);
        for i in std::iter::once(first).chain(others) {
            let action = Action::ALL[usize::from(i)];
            if action == Action::Build && !can_build {
                continue;
            }
            if let Some(mine) = mine {
                let value = self.value_after(node, [mine, action], depth - 1, window)?;
                best = if value < best.0 { (value, i) } else { best };
                window[1] = window[1].min(value);
            } else {
                let value = self.value(node, Some(action), depth, window)?;
                best = if value > best.0 { (value, i) } else { best };
                window[0] = window[0].max(value);
            }
            if window[0] >= window[1] {
                break;
            }
        }
        let lower = if best.0 > alpha { best.0 } else { -INFINITY };
        let upper = if best.0 < beta { best.0 } else { INFINITY };
        self.table.put(key, [lower, upper], depth, best.1);
        Ok(best.0)
    }

    /// The value once we and the opponent have played `actions`.
    fn value_after(
        &mut self,
        node: &Node,
        actions: [Action; 2],
        depth: u8,
        window: [i32; 2],
    ) -> Result<i32, OutOfBudget> {
        self.budget.spend_node()?;
        let mut next = *node;
        let walls = self.play(&mut next, actions);
        if walls == [None; 2] {
            return self.value(&next, None, depth, window);
        }

        let me = self.pair[0];
        let area = next.board.area(next.board.players()[me].square);
        let (size, mut scores, mut sharing) = (area.len() as i32, self.scores, 0);
        for (player, share) in next.board.players().iter().zip(&mut scores.shares) {
            if area.contains(player.square) {
                (share.squares, sharing) = (size, sharing + 1);
            }
        }
        if sharing != scores.shares[me].players {
            let utility = Scores::of(&next.board).utility(me);
            // Prefer early wins and late losses. A late loss gives the opponent time to go wrong.
            let bonus = SEPARATION_BONUS + i32::from(depth) * 8;
            return Ok(utility + (utility - self.root.utility).signum() * bonus);
        }
        next.utility = scores.utility(me);

        let mut marked = 0;
        for wall in walls.into_iter().flatten() {
            let own = self.plan_sets.iter().position(|plan_set| plan_set.wall == Some(wall));
            if let Some(own) = own.filter(|_| node.walls == 0 && marked == 0 && next.plan_set == 0)
            {
                (next.plan_set, next.area) = (own, self.plan_sets[own].area.len() as i32);
            } else {
                self.mark_built(wall, &mut next, &area);
                marked += 1;
            }
        }
        let value = self.value(&next, None, depth, window);
        for _ in 0..marked {
            self.plan_sets[next.plan_set].attack.undo_build();
            self.plan_sets[next.plan_set].defence.undo_build();
        }
        value
    }

    /// Plays one turn, and gives the walls that went up.
    #[inline]
    fn play(&self, node: &mut Node, pair: [Action; 2]) -> [Option<Square>; 2] {
        let mut actions = [None; MAX_PLAYERS];
        [actions[self.pair[0]], actions[self.pair[1]]] = pair.map(Some);
        let step = node.board.step(&actions);
        node.turns_left -= 1;
        self.pair.map(|player| {
            let wall = step.built(player).then(|| node.board.players()[player].ahead())?;
            node.walls ^= mix(u64::from(wall.x) << 40 | u64::from(wall.y) << 48 | 1 << 56);
            Some(wall)
        })
    }

    /// Marks `wall` as built in the node's plans. `area` is what the wall leaves of our area.
    fn mark_built(&mut self, wall: Square, node: &mut Node, area: &Squares) {
        let is_lost = |&square: &Square| node.board.is_open(square) && !area.contains(square);
        let lost = Facing::ALL.map(|facing| wall.towards(facing)).into_iter().find(is_lost);
        let left = if lost.is_some() { area.len() as i32 } else { node.area - 1 };
        let lost = lost.map(|square| (square, (node.area - 1 - left) as i16));
        self.plan_sets[node.plan_set].attack.build(wall, lost);
        self.plan_sets[node.plan_set].defence.build(wall, lost);
        node.area = left;
    }

    fn evaluate(&mut self, node: &Node) -> i32 {
        let [me, opponent] = self.players(node);
        let plans = self.plan_sets[node.plan_set].evaluate(me, opponent, node.turns_left);
        let [ours, theirs] = self.pair.map(|player| node.board.territory(player).len() as i32);
        let opponents = node.board.players().len() as i32 - 1;
        let mean =
            (node.area - ours) as f32 / (self.scores.shares[self.pair[0]].players - 1) as f32;
        let theirs = (theirs as f32 * self.nearest + mean * (1.0 - self.nearest)) as i32;
        let territory = (ours - theirs) * self.territory_weight / (node.area.max(1) * opponents);
        let far = self.plan_sets[0].far_threat(me, node.turns_left) as f32 * self.far_threats;
        let steering = self.steering.reward(&node.board, me);
        let limit = FINISHED - 1;
        (node.utility + plans + territory + steering - far as i32).clamp(-limit, limit)
    }

    #[inline]
    fn players(&self, node: &Node) -> [Player; 2] {
        self.pair.map(|player| node.board.players()[player])
    }

    #[inline]
    fn key(&self, node: &Node, mine: Option<Action>) -> u64 {
        let [me, opponent] = self.players(node).map(pack_player);
        node.walls ^ mix(me | opponent << 14 | mine.map_or(0, |action| action as u64 + 1) << 28)
    }
}

/// A build into a wall does nothing, just like a move into it, so the search can skip it.
fn can_build(node: &Node, player: usize) -> bool {
    node.board.is_open(node.board.players()[player].ahead())
}
