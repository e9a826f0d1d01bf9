//! A search that plans cuts and defends against them.
//!
//! A cut is a set of walls that splits an area. Each wall takes several turns to reach and build,
//! so a tree search alone is too shallow to see a cut finished. Each turn therefore lists the
//! [`cuts`] of the area, keeps as [`enclosures`] those that give one side more than its share, and
//! picks each player's best [`plans`] to build them. The [`alpha_beta`] search then asks the
//! [`plan_evaluator`] who would finish first from each position.
//!
//! Where only two players share a small area, a table of [`forced_wins`] sees further than that. A
//! [`duel`] plays its wins, avoids its losses, and looks for an [`ambush`].

mod alpha_beta;
mod ambush;
mod budget;
mod cuts;
mod doors;
mod duel;
mod enclosures;
mod finishes;
mod forced_wins;
mod hash;
mod notes;
mod params;
mod plan_evaluator;
mod plan_set;
mod plans;
mod repetition;
mod scores;
mod states;
mod steering;
mod transposition;
mod travel_times;
mod wall_goal;

use turncoat_plugin_api::khiva::{Action, Distances, Khiva, View};
use turncoat_plugin_api::{Error, Setup, State, Strategy, Turn};

use self::alpha_beta::{AlphaBeta, Penalties};
use self::ambush::Ambush;
use self::budget::Budget;
use self::duel::Duel;
use self::enclosures::EnclosureCache;
use self::forced_wins::ForcedWinsCache;
use self::params::Params;
use self::repetition::RepetitionHistory;
use self::steering::Steering;
use self::transposition::TranspositionTable;
use self::wall_goal::WallGoal;
use crate::rng;

/// Plans which walls would seal more than its share, and searches for a way to finish them before
/// an opponent finishes its own.
///
/// It thinks until the turn's deadline, or for as many positions as its parameter `nodes` allows.
/// With no deadline, its play depends only on the views, the seed and its parameters.
///
/// ```
/// use turncoat_bundled::khiva::Search;
/// use turncoat_plugin_api::khiva::{Action, View};
/// use turncoat_plugin_api::{Strategy, Turn};
///
/// let view: View = "....>...<".parse()?;
/// assert_eq!(Search::default().act(&view, &mut Turn::unlimited()), Action::Build);
/// # Ok::<(), turncoat_plugin_api::ParseError>(())
/// ```
#[derive(Debug, Default)]
pub struct Search {
    seed: u64,
    params: Params,
    cache: EnclosureCache,
    forced_wins: ForcedWinsCache,
    table: TranspositionTable,
    history: RepetitionHistory,
}

impl Strategy<Khiva> for Search {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        (self.seed, self.params) = (setup.seed(), Params::read(setup)?);
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Action {
        let budget = Budget::new(self.params.nodes, turn.deadline(), view.board());
        let Some(opponent) = nearest_opponent(view) else {
            notes::alone(view, turn);
            // One more wall could only shrink the area.
            return Action::Clockwise;
        };
        let pair = [view.me(), opponent];
        let params = &self.params;
        let mut penalties =
            Penalties { repeats: self.history.penalties(view, params), risks: [0; 4] };
        let duel = Duel::new(view, pair, &mut self.forced_wins, params, &budget);
        if let Some(duel) = &duel {
            if let Some((action, turns)) = duel.forced_win() {
                notes::forced_win(turns, turn);
                return action;
            }
            penalties.risks = duel.penalties(params);
        }
        let mut plan_sets = plan_set::prepare(view, pair, &mut self.cache, params, &budget);
        let rival = view.board().players()[opponent];
        let steering = Steering {
            ambush: duel
                .and_then(|duel| Ambush::choose(view, &duel, rival, &mut plan_sets[0], params)),
            goal: WallGoal::choose(view, pair, &mut plan_sets[0], params, self.seed),
        };
        let mut alpha_beta =
            AlphaBeta::new(view, pair, plan_sets, steering, params, &mut self.table, budget);
        let judge_build = |budget: &Budget| {
            Duel::build_penalty(view, pair, &mut self.forced_wins, params, budget)
        };
        let result =
            alpha_beta.search(penalties, judge_build, &mut rng::for_turn(self.seed, view.turn()));
        self.history.add(view, result.action);
        notes::expectation(view, &mut alpha_beta, &result, turn);
        result.action
    }

    fn save(&self) -> Result<State, Error> {
        State::of(&self.history)
    }

    fn restore(&mut self, state: &State) -> Result<(), Error> {
        state.read_into(&mut self.history)
    }
}

/// The opponent that we could reach in the fewest turns, or `None` if all are walled off.
fn nearest_opponent(view: &View) -> Option<usize> {
    let walk = Distances::from_player(&view.board().floor(), view.player());
    let others = view.board().players().iter().enumerate().filter(|&(i, _)| i != view.me());
    others.filter_map(|(i, other)| Some((walk.least(other.square)?, i))).min().map(|(_, i)| i)
}
