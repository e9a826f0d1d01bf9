//! What the replay shows of a turn's thinking.

use turncoat_plugin_api::Turn;
use turncoat_plugin_api::khiva::{Squares, View};

use super::plans::Plan;
use super::tree::{Choice, Tree};

const OWN: f64 = 1.0;
const OTHERS: f64 = -1.0;
const PLANNED_WALL: f64 = 2.0;

/// Shows an area that nobody else is in.
pub(super) fn alone(view: &View, turn: &mut Turn) {
    let area = view.board().area(view.player().square);
    turn.note(format_args!("alone in {} squares", area.len()));
    paint(area, OWN, turn);
}

/// Shows the best plan, and the territory after it if it cannot be stopped, or else after the line
/// of play that the search expects.
pub(super) fn expectation(view: &View, tree: &mut Tree, choice: &Choice, turn: &mut Turn) {
    let [me, rival] = tree.pair.map(|i| view.board().players()[i]);
    let outlook = &mut tree.outlooks[0];
    let area = *outlook.area;
    let plan = outlook.attack.favourite(me, rival, view.turns_left());
    let threat = outlook.defence.favourite(rival, me, view.turns_left());

    let (own, others) = if let Some((plan, true)) = plan {
        (plan.course.seal.inside, area - plan.course.seal.inside)
    } else {
        let board = tree.expected_board(choice);
        let opponents = (0..board.players().len()).filter(|&i| i != view.me());
        let others = opponents.fold(Squares::EMPTY, |all, i| all | board.territory(i));
        (board.territory(view.me()), others)
    };
    let plans = plan.map(|(plan, is_ahead)| list(if is_ahead { "seals" } else { "plans" }, &plan));
    let fears = threat.filter(|&(_, is_ahead)| is_ahead).map(|(plan, _)| list("fears", &plan));
    turn.note(format_args!(
        "depth {}, expects {} of {} squares{}{}",
        choice.depth,
        own.len(),
        area.len(),
        plans.unwrap_or_default(),
        fears.unwrap_or_default()
    ));

    let walls: Squares = plan.iter().flat_map(|(plan, _)| plan.walls()).collect();
    paint(own - walls, OWN, turn);
    paint(others - walls, OTHERS, turn);
    paint(walls, PLANNED_WALL, turn);
}

fn list(verb: &str, plan: &Plan) -> String {
    plan.walls().fold(format!(", {verb}"), |text, wall| format!("{text} {wall}"))
}

fn paint(squares: Squares, value: f64, turn: &mut Turn) {
    squares.iter().for_each(|square| turn.value(square, value));
}
