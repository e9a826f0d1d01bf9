//! A search that plans cuts and defends against them.
//!
//! A wall takes several turns, so the cuts that decide a game lie beyond the reach of any tree
//! search. Each turn therefore lists the [`cuts`] of the area, keeps those that make [`seals`]
//! worth having, and picks each side's best [`plans`]. The [`tree`] search then values a position
//! by who would win the [`races`] to finish them.

mod budget;
mod course;
mod cuts;
mod errand;
mod habits;
mod memory;
mod notes;
mod outlook;
mod plans;
mod races;
mod seals;
mod standing;
mod tree;

use serde::Deserialize;
use turncoat_plugin_api::khiva::{Action, Distances, Khiva, View};
use turncoat_plugin_api::{Error, Setup, State, Strategy, Turn};

use self::budget::Budget;
use self::errand::Errand;
use self::habits::Habits;
use self::memory::Memory;
use self::seals::Shelf;
use self::tree::Tree;
use crate::dice;

/// Plans which walls would seal more than its share, and searches for a way to finish them before
/// an opponent finishes its own.
///
/// It thinks until the turn's deadline, or for as many positions as its parameter `nodes` allows.
/// With no deadline, its play depends only on the views, the seed and `nodes`.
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
    shelf: Shelf,
    memory: Memory,
    habits: Habits,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Params {
    nodes: Option<u64>,
}

impl Strategy<Khiva> for Search {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        (self.seed, self.params) = (setup.seed(), setup.params()?);
        Ok(())
    }

    fn act(&mut self, view: &View, turn: &mut Turn) -> Action {
        let budget = Budget::new(self.params.nodes, turn.deadline(), view.board());
        let Some(rival) = nearest_opponent(view) else {
            notes::alone(view, turn);
            // One more wall could only shrink the area.
            return Action::Clockwise;
        };
        let pair = [view.me(), rival];
        let mut outlooks = outlook::prepare(view, pair, &mut self.shelf, &budget);
        let errand = Errand::choose(view, pair, &mut outlooks[0], self.seed);
        let mut tree = Tree::new(view, pair, outlooks, errand, &mut self.memory, budget);
        let costs = self.habits.costs(view.board());
        let choice = tree.choose(costs, &mut dice::for_turn(self.seed, view.turn()));
        self.habits.add(view.board(), choice.action);
        notes::expectation(view, &mut tree, &choice, turn);
        choice.action
    }

    fn save(&self) -> Result<State, Error> {
        State::of(&self.habits)
    }

    fn restore(&mut self, state: &State) -> Result<(), Error> {
        state.read_into(&mut self.habits)
    }
}

/// The opponent that it would take the fewest turns to reach, unless all are walled off.
fn nearest_opponent(view: &View) -> Option<usize> {
    let walk = Distances::from_player(&view.board().floor(), view.player());
    let others = view.board().players().iter().enumerate().filter(|&(i, _)| i != view.me());
    others.filter_map(|(i, other)| Some((walk.least(other.square)?, i))).min().map(|(_, i)| i)
}
