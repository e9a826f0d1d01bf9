//! Rewards walking to where the opponent, if it stays put, loses in a way that no plan shows.
//!
//! The search assumes perfect answers, so it sees no point in such a walk. But an opponent that
//! guards only against plain cuts has no reason to move.

use turncoat_plugin_api::khiva::{Player, View};

use super::duel::Duel;
use super::params::{self, Params};
use super::plan_set::PlanSet;
use super::states::{Rows, STATES, States, index};

/// An ambush is nearer than this, and no more turns of walking away from it count.
const MAX_TURNS: i32 = 12;
/// The most winning states that are compared with the plans.
const MAX_CHECKS: usize = 100;

pub(super) struct Ambush {
    /// By [`index`], the reward for being in a state.
    rewards: Vec<i32>,
}

impl Ambush {
    /// The nearest one, if there is any.
    pub(super) fn choose(
        view: &View,
        duel: &Duel,
        opponent: Player,
        plan_set: &mut PlanSet,
        params: &Params,
    ) -> Option<Self> {
        let (me, floor) = (view.player(), Rows::of(plan_set.area)?);
        let turned_round = |player: Player| Player { facing: player.facing.opposite(), ..player };
        // A walk from a state is the reverse of a walk to it, with every facing turned round.
        let wins = rings(turned_round(me), floor)
            .take(MAX_TURNS as usize)
            .flat_map(States::iter)
            .map(turned_round)
            .filter(|&state| state.square != opponent.square && duel.wins_from(state));
        let target = wins.take(MAX_CHECKS).find(|&state| {
            let plan = plan_set.attack.best_plan(state, opponent, view.turns_left());
            !plan.is_some_and(|(_, is_ahead)| is_ahead)
        })?;
        let length = rings(target, floor).position(|ring| ring.contains(me))? as i32;
        let per_turn = params::value(params.ambush);
        let mut rewards = vec![-MAX_TURNS * per_turn; STATES];
        for (gained, ring) in (-MAX_TURNS..=length).rev().zip(rings(target, floor)) {
            ring.for_each_index(|state| rewards[state] = gained * per_turn);
        }
        Some(Self { rewards })
    }

    #[inline]
    pub(super) fn reward(&self, me: Player) -> i32 {
        self.rewards[index(me)]
    }
}

/// The states from which `target` is no turn away, then one, and so on.
fn rings(target: Player, floor: Rows) -> impl Iterator<Item = States> {
    let first = States::single(target);
    let next = move |&(all, _): &(States, States)| {
        let more = all.a_turn_earlier(&floor);
        (more != all).then_some((more, more - all))
    };
    std::iter::successors(Some((first, first)), next).map(|(_, ring)| ring)
}
