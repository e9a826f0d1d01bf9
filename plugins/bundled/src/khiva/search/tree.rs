//! Alpha-beta against one rival, who is taken to see each action before it answers. Any other
//! players stand still.

use fastrand::Rng;
use turncoat_plugin_api::khiva::{
    Action, Board, Facing, MAX_PLAYERS, Player, Square, Squares, View,
};

use super::budget::{Budget, Spent};
use super::errand::Errand;
use super::memory::{Memory, mix, stance};
use super::outlook::Outlook;
use super::standing::{Standing, WIN};

const MAX_DEPTH: u32 = 24;
/// Beyond every value, and within the `i16` of [`Memory`].
const INFINITY: i32 = 3 * WIN;
/// The worth of having the whole area as territory, against one opponent. Only a player with a lead
/// in territory can get ahead in a race, so this guides the search where no plan does.
const TERRITORY: i32 = WIN * 2 / 5;
/// What a finished seal is worth beyond its result, so that no mere prospect compares with it.
const FINISHED: i32 = WIN / 5;
/// The depth that confirms a plan which the rival cannot stop.
const CONFIRMING_DEPTH: u8 = 5;

/// The outcome of a search.
pub(super) struct Choice {
    pub(super) action: Action,
    /// The turns that every line was searched to.
    pub(super) depth: u8,
}

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    turns_left: u32,
    /// A hash of the walls built since the root.
    walls: u64,
    /// The squares in our area.
    area: i32,
    /// What the scores are worth as they stand.
    worth: i32,
    /// The outlook whose plans apply.
    outlook: usize,
}

pub(super) struct Tree<'a> {
    /// We, and the rival.
    pub(super) pair: [usize; 2],
    pub(super) outlooks: Vec<Outlook<'a>>,
    root: Node,
    standing: Standing,
    errand: Option<Errand>,
    memory: &'a mut Memory,
    budget: Budget,
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        view: &View,
        pair: [usize; 2],
        outlooks: Vec<Outlook<'a>>,
        errand: Option<Errand>,
        memory: &'a mut Memory,
        budget: Budget,
    ) -> Self {
        let standing = Standing::of(view.board());
        let root = Node {
            board: *view.board(),
            turns_left: view.turns_left(),
            walls: 0,
            area: standing.shares[view.me()].squares,
            worth: standing.worth(view.me()),
            outlook: 0,
        };
        memory.clear();
        Self { pair, outlooks, root, standing, errand, memory, budget }
    }

    /// Searches ever deeper, until the budget is spent or the outcome is settled. `costs` count
    /// against this turn's actions, by `action as usize`.
    pub(super) fn choose(&mut self, costs: [i32; 4], rng: &mut Rng) -> Choice {
        // Of equal actions the first is played. It is a random one, or two bots could cancel each
        // other for ever, but never a wall, which cannot be taken back.
        let mut actions = vec![Action::Move, Action::Clockwise, Action::AntiClockwise];
        rng.shuffle(&mut actions);
        actions.extend(can_build(&self.root, self.pair[0]).then_some(Action::Build));
        let mut reached = 0;
        for depth in 1..=self.root.turns_left.min(MAX_DEPTH) as u8 {
            let Ok(value) = self.promote_best(&mut actions, costs, depth) else { break };
            reached = depth;
            if self.is_settled(value, depth) {
                break;
            }
        }
        Choice { action: actions[0], depth: reached }
    }

    /// Moves each better action to the front as it is found, so an unfinished search counts too.
    fn promote_best(
        &mut self,
        actions: &mut [Action],
        costs: [i32; 4],
        depth: u8,
    ) -> Result<i32, Spent> {
        let (root, mut best) = (self.root, -INFINITY);
        for i in 0..actions.len() {
            let cost = costs[actions[i] as usize];
            let value = self.value(&root, Some(actions[i]), depth, [best + cost, INFINITY])? - cost;
            if value > best {
                best = value;
                actions[..=i].rotate_right(1);
            }
        }
        Ok(best)
    }

    fn is_settled(&mut self, value: i32, depth: u8) -> bool {
        if value.abs() >= WIN + FINISHED {
            return true;
        }
        let [me, rival] = self.players(&self.root);
        let plan = self.outlooks[0].attack.favourite(me, rival, self.root.turns_left);
        let wins = plan.is_some_and(|(plan, is_ahead)| {
            is_ahead && self.root.worth + (plan.stake * WIN as f32).round() as i32 >= WIN
        });
        wins && depth >= CONFIRMING_DEPTH && value > WIN * 2 / 3
    }

    /// The board at the end of the line of play that led to `choice`.
    pub(super) fn expected_board(&self, choice: &Choice) -> Board {
        let recall = |node: &Node, mine| {
            self.memory
                .get(self.key(node, mine))
                .map(|entry| Action::ALL[usize::from(entry.action)])
        };
        let (mut node, mut mine) = (self.root, Some(choice.action));
        for _ in 0..choice.depth {
            let Some((ours, theirs)) = mine.zip(recall(&node, mine)) else { break };
            self.play(&mut node, [ours, theirs]);
            mine = recall(&node, None);
        }
        node.board
    }

    /// The value of `node` if it is our choice, or if we have chosen `mine` and it is the rival's.
    fn value(
        &mut self,
        node: &Node,
        mine: Option<Action>,
        depth: u8,
        [alpha, beta]: [i32; 2],
    ) -> Result<i32, Spent> {
        let key = self.key(node, mine);
        let known = self.memory.get(key);
        if let Some(entry) = known.filter(|entry| entry.depth == depth) {
            let (least, most) = (entry.least.into(), entry.most.into());
            if least >= beta || least == most {
                return Ok(least);
            } else if most <= alpha {
                return Ok(most);
            }
        }
        if depth == 0 {
            let value = self.estimate(node);
            self.memory.put(key, [value; 2], 0, known.map_or(0, |entry| entry.action));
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
        let least = if best.0 > alpha { best.0 } else { -INFINITY };
        let most = if best.0 < beta { best.0 } else { INFINITY };
        self.memory.put(key, [least, most], depth, best.1);
        Ok(best.0)
    }

    /// The value once we and the rival have played `actions`.
    fn value_after(
        &mut self,
        node: &Node,
        actions: [Action; 2],
        depth: u8,
        window: [i32; 2],
    ) -> Result<i32, Spent> {
        self.budget.spend_node()?;
        let mut next = *node;
        let walls = self.play(&mut next, actions);
        if walls == [None; 2] {
            return self.value(&next, None, depth, window);
        }

        let me = self.pair[0];
        let area = next.board.area(next.board.players()[me].square);
        let (size, mut standing, mut sharing) = (area.len() as i32, self.standing, 0);
        for (player, share) in next.board.players().iter().zip(&mut standing.shares) {
            if area.contains(player.square) {
                (share.squares, sharing) = (size, sharing + 1);
            }
        }
        if sharing != standing.shares[me].players {
            let worth = Standing::of(&next.board).worth(me);
            // Win soon and lose late, which leaves the rival more room to err.
            let finished = FINISHED + i32::from(depth) * 8;
            return Ok(worth + (worth - self.root.worth).signum() * finished);
        }
        next.worth = standing.worth(me);

        let mut ticked = 0;
        for wall in walls.into_iter().flatten() {
            let own = self.outlooks.iter().position(|outlook| outlook.wall == Some(wall));
            if let Some(own) = own.filter(|_| node.walls == 0 && ticked == 0 && next.outlook == 0) {
                (next.outlook, next.area) = (own, self.outlooks[own].area.len() as i32);
            } else {
                self.tick_off(wall, &mut next, &area);
                ticked += 1;
            }
        }
        let value = self.value(&next, None, depth, window);
        for _ in 0..ticked {
            self.outlooks[next.outlook].attack.unbuild();
            self.outlooks[next.outlook].defence.unbuild();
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

    /// Tells the node's plans of a wall, after which `area` is left of our area.
    fn tick_off(&mut self, wall: Square, node: &mut Node, area: &Squares) {
        let is_lost = |&square: &Square| node.board.is_open(square) && !area.contains(square);
        let lost = Facing::ALL.map(|facing| wall.towards(facing)).into_iter().find(is_lost);
        let left = if lost.is_some() { area.len() as i32 } else { node.area - 1 };
        let lost = lost.map(|square| (square, (node.area - 1 - left) as i16));
        self.outlooks[node.outlook].attack.build(wall, lost);
        self.outlooks[node.outlook].defence.build(wall, lost);
        node.area = left;
    }

    fn estimate(&mut self, node: &Node) -> i32 {
        let [me, rival] = self.players(node);
        let plans = self.outlooks[node.outlook].balance(me, rival, node.turns_left);
        let [ours, theirs] = self.pair.map(|player| node.board.territory(player).len() as i32);
        let opponents = node.board.players().len() as i32 - 1;
        let territory = (ours - theirs) * TERRITORY / (node.area.max(1) * opponents);
        let errand = self.errand.as_ref().map_or(0, |errand| errand.reward(&node.board, me));
        let most = WIN + FINISHED - 1;
        (node.worth + plans + territory + errand).clamp(-most, most)
    }

    #[inline]
    fn players(&self, node: &Node) -> [Player; 2] {
        self.pair.map(|player| node.board.players()[player])
    }

    #[inline]
    fn key(&self, node: &Node, mine: Option<Action>) -> u64 {
        let [me, rival] = self.players(node).map(stance);
        node.walls ^ mix(me | rival << 14 | mine.map_or(0, |action| action as u64 + 1) << 28)
    }
}

/// If not, a build is the same wait as a move.
fn can_build(node: &Node, player: usize) -> bool {
    node.board.is_open(node.board.players()[player].ahead())
}
