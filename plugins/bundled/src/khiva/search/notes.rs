//! What the replay shows of a turn's thinking.

use turncoat_plugin_api::Turn;
use turncoat_plugin_api::khiva::{Squares, View};

use super::alpha_beta::{AlphaBeta, SearchResult};
use super::plans::Plan;

const OWN: f64 = 1.0;
const OTHERS: f64 = -1.0;
const PLANNED_WALL: f64 = 2.0;
const NAMES: [(f64, &str); 3] =
    [(OWN, "expects to hold"), (OTHERS, "expects to lose"), (PLANNED_WALL, "plans a wall")];

/// Shows an area that nobody else is in.
pub(super) fn alone(view: &View, turn: &mut Turn) {
    let area = view.board().area(view.player().square);
    turn.note(format_args!("alone in {} squares", area.len()));
    set_values(area, OWN, turn);
}

pub(super) fn forced_win(turns: u32, turn: &mut Turn) {
    turn.note(format_args!("wins in {turns} {}", if turns == 1 { "turn" } else { "turns" }));
}

/// Shows the best plan and the territory that we expect. If the plan cannot be blocked, that is the
/// territory which it encloses. Otherwise it is the territory at the end of the expected line.
pub(super) fn expectation(
    view: &View,
    alpha_beta: &mut AlphaBeta,
    result: &SearchResult,
    turn: &mut Turn,
) {
    let [me, opponent] = alpha_beta.pair.map(|i| view.board().players()[i]);
    let plan_set = &mut alpha_beta.plan_sets[0];
    let area = *plan_set.area;
    let plan = plan_set.attack.best_plan(me, opponent, view.turns_left());
    let threat = plan_set.defence.best_plan(opponent, me, view.turns_left());

    let (own, others) = if let Some((plan, true)) = plan {
        (plan.travel.enclosure.inside, area - plan.travel.enclosure.inside)
    } else {
        let board = alpha_beta.expected_board(result);
        let opponents = (0..board.players().len()).filter(|&i| i != view.me());
        let others = opponents.fold(Squares::EMPTY, |all, i| all | board.territory(i));
        (board.territory(view.me()), others)
    };
    let plans = plan.map(|(plan, is_ahead)| list(if is_ahead { "seals" } else { "plans" }, &plan));
    let threat_text =
        threat.filter(|&(_, is_ahead)| is_ahead).map(|(plan, _)| list("fears", &plan));
    turn.note(format_args!(
        "depth {}, expects {} of {} squares{}{}",
        result.depth,
        own.len(),
        area.len(),
        plans.unwrap_or_default(),
        threat_text.unwrap_or_default()
    ));

    let walls: Squares = plan.iter().flat_map(|(plan, _)| plan.walls()).collect();
    set_values(own - walls, OWN, turn);
    set_values(others - walls, OTHERS, turn);
    set_values(walls, PLANNED_WALL, turn);
}

fn list(verb: &str, plan: &Plan) -> String {
    plan.walls().fold(format!(", {verb}"), |text, wall| format!("{text} {wall}"))
}

fn set_values(squares: Squares, value: f64, turn: &mut Turn) {
    NAMES.iter().for_each(|&(value, name)| turn.name_value(value, name));
    squares.iter().for_each(|square| turn.value(square, value));
}
