//! Both sides' plans, for the walls that stand and for the likeliest next ones.
//!
//! Within an outlook, a new wall is only ticked off in the plans that have it. That misses a detour
//! that it makes, or a longer cut that it brings within reach. So the walls that could go up at
//! once get outlooks of their own.

use turncoat_plugin_api::khiva::{Board, Distances, Player, Square, Squares, View};

use super::budget::{Budget, Stage};
use super::plans::Contest;
use super::races::Races;
use super::seals::{Seals, Shelf};
use super::standing::Standing;

/// The most walls with outlooks of their own.
const MAX_FORESEEN: usize = 3;
/// How near the rival must be to a door, in turns, for a wall on it to be foreseen.
const NEAR: u32 = 4;
/// The patience of [`Races::new`] with our plans and with the rival's. Ours is the greater, since
/// an attempt that the rival parries costs nothing.
const PATIENCE: [f32; 2] = [12.0, 3.0];
/// A plan's length is only an estimate, so a threat is feared even if it seems this much too long.
const GRACE: u32 = 6;

pub(super) struct Outlook<'a> {
    /// The wall that it assumes, beyond those that stand.
    pub(super) wall: Option<Square>,
    pub(super) area: &'a Squares,
    pub(super) attack: Races<'a>,
    pub(super) defence: Races<'a>,
}

/// The outlook for the walls that stand, then as many others as there is time for.
pub(super) fn prepare<'a>(
    view: &View,
    pair: [usize; 2],
    shelf: &'a mut Shelf,
    budget: &Budget,
) -> Vec<Outlook<'a>> {
    let (board, here) = (view.board(), view.player().square);
    let (standing, area) = (Standing::of(board), board.area(here));
    let (mut walls, mut areas) = (vec![None], vec![area]);
    for (wall, rest) in likely_walls(board, pair, &area).take(MAX_FORESEEN) {
        walls.push(Some(wall));
        areas.push(rest);
    }
    let players = standing.shares[view.me()].players;
    let mut outlooks = Vec::new();
    for (seals, wall) in shelf.fetch(&areas, here, players).iter_mut().zip(walls) {
        // The search would prefer an unfinished outlook for the threats that it lacks.
        if !seals.complete(budget) && wall.is_some() {
            break;
        }
        let outlook = Outlook::new(board, &standing, pair, wall, seals, budget);
        if !budget.allows(Stage::Plans) && wall.is_some() {
            break;
        }
        outlooks.push(outlook);
    }
    outlooks
}

impl<'a> Outlook<'a> {
    fn new(
        board: &Board,
        standing: &Standing,
        [me, rival]: [usize; 2],
        wall: Option<Square>,
        seals: &'a Seals,
        budget: &Budget,
    ) -> Self {
        let (area, players) = (&seals.area, board.players());
        let [mine, theirs] = [me, rival].map(|i| Distances::from_player(area, players[i]));
        let is_bystander = |&i: &usize| i != me && i != rival && area.contains(players[i].square);
        let bystanders: &Vec<usize> = &(0..players.len()).filter(is_bystander).collect();
        let races = |builder, victim, walks, patience| {
            let contest = Contest { board, standing, me, builder, victim, bystanders, walks };
            Races::new(contest.plans(seals, budget), patience)
        };
        // Defence comes first, in case there is no time for both.
        let defence = races(rival, me, [&theirs, &mine], PATIENCE[1]);
        Self { wall, area, defence, attack: races(me, rival, [&mine, &theirs], PATIENCE[0]) }
    }

    /// What our best plan is worth, less what the rival's is.
    #[inline]
    pub(super) fn balance(&mut self, me: Player, rival: Player, turns_left: u32) -> i32 {
        self.attack.prospect(me, rival, turns_left)
            - self.defence.prospect(rival, me, turns_left.saturating_add(GRACE))
    }
}

/// The squares ahead of the two, then the doors that the rival could soon shut on an empty room.
/// Each comes with what a wall on it would leave of `area`.
fn likely_walls(
    board: &Board,
    [me, rival]: [usize; 2],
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
    let mut ahead = vec![players[me].ahead(), players[rival].ahead()];
    ahead.dedup();
    let walk = Distances::from_player(area, players[rival]);
    let is_near = |&door: &Square| walk.least(door).is_some_and(|turns| turns <= NEAR);
    let doors = area.cut_squares().iter().filter(is_near).filter(|door| !ahead.contains(door));
    let mut doors: Vec<_> = doors.filter_map(with_rest).collect();
    doors.retain(|(_, rest)| rest.len() + 4 < area.len());
    doors.sort_by_key(|(_, rest)| rest.len());
    let ahead: Vec<_> = ahead.into_iter().filter_map(with_rest).collect();
    ahead.into_iter().chain(doors)
}
