//! Both players' plans, for the current walls and for the walls most likely to be built next.
//!
//! When the search builds a wall, it normally only marks it as built in the plans that contain it.
//! That is fast, but it misses any detour that the wall causes and any new cut that it makes
//! possible. So each of the few walls that could be built at once gets a plan set of its own.

use std::cell::OnceCell;

use turncoat_plugin_api::khiva::{Board, Distances, Player, Square, Squares, View};

use super::budget::{Budget, Phase};
use super::enclosures::{EnclosureCache, Enclosures};
use super::params::Params;
use super::plan_evaluator::PlanEvaluator;
use super::plans::Planner;
use super::scores::Scores;

/// The most walls that get a plan set of their own.
const MAX_ASSUMED_WALLS: usize = 3;
/// A wall in a door counts as likely if the opponent is within this many turns of the door.
const MAX_TURNS_TO_DOOR: u32 = 4;
/// The most opponents, beside the nearest, whose plans are made.
const MAX_FAR_OPPONENTS: usize = 2;
/// A plan's length is only an estimate, so an opponent's plan still counts if it seems to end up to
/// this many turns after the turn limit.
const THREAT_EXTRA_TURNS: u32 = 6;

pub(super) struct PlanSet<'a> {
    /// The wall that these plans assume has been added to the board.
    pub(super) wall: Option<Square>,
    pub(super) area: &'a Squares,
    pub(super) attack: PlanEvaluator<'a>,
    pub(super) defence: PlanEvaluator<'a>,
    /// The plans of other opponents against us, each after where its builder stands. Only the set
    /// for the current walls has them.
    far: Vec<(Player, PlanEvaluator<'a>)>,
}

/// The plan set for the current walls, followed by as many others as there is time for.
pub(super) fn prepare<'a>(
    view: &View,
    pair: [usize; 2],
    cache: &'a mut EnclosureCache,
    params: &Params,
    budget: &Budget,
) -> Vec<PlanSet<'a>> {
    let (board, here) = (view.board(), view.player().square);
    let (scores, area) = (Scores::of(board), board.area(here));
    let (mut walls, mut areas) = (vec![None], vec![area]);
    for (wall, rest) in likely_walls(board, pair, &area).take(MAX_ASSUMED_WALLS) {
        walls.push(Some(wall));
        areas.push(rest);
    }
    let players = scores.shares[view.me()].players;
    let mut plan_sets = Vec::new();
    for (enclosures, wall) in cache.get_or_insert(&areas, here, players).iter_mut().zip(walls) {
        // An incomplete plan set lacks some threats, so the search would wrongly prefer it.
        if !enclosures.complete(budget) && wall.is_some() {
            break;
        }
        let plan_set = PlanSet::new(board, &scores, pair, wall, enclosures, params, budget);
        if !budget.allows(Phase::Plans) && wall.is_some() {
            break;
        }
        plan_sets.push(plan_set);
    }
    plan_sets
}

impl<'a> PlanSet<'a> {
    fn new(
        board: &Board,
        scores: &Scores,
        [me, opponent]: [usize; 2],
        wall: Option<Square>,
        enclosures: &'a Enclosures,
        params: &Params,
        budget: &Budget,
    ) -> Self {
        let (area, players) = (&enclosures.area, board.players());
        let walks = vec![OnceCell::new(); players.len()];
        let walk = |i: usize| walks[i].get_or_init(|| Distances::from_player(area, players[i]));
        let sharing = || (0..players.len()).filter(|&i| area.contains(players[i].square));
        let is_crowd = params.is_crowd(scores.shares[me].players);
        let defence_turns =
            if is_crowd { params.crowd_defence_turns } else { params.defence_turns };
        let evaluator = |builder, blocker| {
            let bystanders: &Vec<usize> =
                &sharing().filter(|&i| i != builder && i != blocker).collect();
            let planner = Planner {
                board,
                scores,
                params,
                me,
                builder,
                blocker,
                bystanders,
                walks: [builder, blocker].map(walk),
                far_walks: bystanders.iter().filter(|_| is_crowd).map(|&i| walk(i)).collect(),
            };
            let decay_turns = if builder == me { params.attack_turns } else { defence_turns };
            PlanEvaluator::new(planner.plans(enclosures, budget), decay_turns)
        };
        // Defence comes first, in case there is no time for both.
        let defence = evaluator(opponent, me);
        let attack = evaluator(me, opponent);
        let has_far = wall.is_none() && is_crowd;
        let mut far: Vec<usize> =
            sharing().filter(|&i| has_far && i != me && i != opponent).collect();
        far.sort_by_key(|&i| walk(me).least(players[i].square));
        let plans_of = |i: usize| (players[i], evaluator(i, me));
        let far = far.into_iter().take(MAX_FAR_OPPONENTS).map(plans_of).collect();
        Self { wall, area, attack, defence, far }
    }

    /// What the best plan of the other opponents is worth.
    #[inline]
    pub(super) fn far_threat(&mut self, me: Player, turns_left: u32) -> i32 {
        let values =
            self.far.iter_mut().map(|(builder, plans)| plans.best_value(*builder, me, turns_left));
        values.max().unwrap_or(0)
    }

    /// What our best plan is worth, less what the opponent's is.
    #[inline]
    pub(super) fn evaluate(&mut self, me: Player, opponent: Player, turns_left: u32) -> i32 {
        self.attack.best_value(me, opponent, turns_left)
            - self.defence.best_value(opponent, me, turns_left.saturating_add(THREAT_EXTRA_TURNS))
    }
}

/// The squares ahead of the two players, then the doors of empty rooms that the opponent could soon
/// close. Each comes with what would be left of `area` after a wall there.
fn likely_walls(
    board: &Board,
    [me, opponent]: [usize; 2],
    area: &Squares,
) -> impl Iterator<Item = (Square, Squares)> + use<> {
    let players = board.players();
    let with_rest = |wall: Square| {
        let mut floor = *area;
        floor.remove(wall);
        let rest = floor.area(players[me].square);
        let stays = |player: &Player| rest.contains(player.square) == area.contains(player.square);
        (area.contains(wall) && players.iter().all(stays)).then_some((wall, rest))
    };
    let mut ahead = vec![players[me].ahead(), players[opponent].ahead()];
    ahead.dedup();
    let walk = Distances::from_player(area, players[opponent]);
    let is_near = |&door: &Square| walk.least(door).is_some_and(|turns| turns <= MAX_TURNS_TO_DOOR);
    let doors = area.cut_squares().iter().filter(is_near).filter(|door| !ahead.contains(door));
    let mut doors: Vec<_> = doors.filter_map(with_rest).collect();
    doors.retain(|(_, rest)| rest.len() + 4 < area.len());
    doors.sort_by_key(|(_, rest)| rest.len());
    let ahead: Vec<_> = ahead.into_iter().filter_map(with_rest).collect();
    ahead.into_iter().chain(doors)
}
