//! What rules declare of their game: checked once, and then given as the facts of every match.

use std::sync::Arc;
use std::time::Duration;

use turncoat_plugin_api::wire::game::Description;

use crate::base::limits;
use crate::contracts::{Controls, GameInfo, ProgramProtocol};

/// In bytes.
const LONGEST_NAME: usize = 64;
const MOST_KEYS: usize = 32;
const USUAL_MAX_FAULTS: u64 = 3;

/// The description within the host's limits, or what is wrong with it.
pub fn check(game: Description) -> Result<Description, String> {
    let Description { min_seats, max_seats, .. } = game;
    check_name("`ID`", &game.id)?;
    check_name("`SCORE_NAME`", &game.score_name)?;
    if game.keys.len() > MOST_KEYS {
        return Err(format!("`CONTROLS` has over {MOST_KEYS} keys"));
    }
    for (action, _, label) in &game.keys {
        check_name("an action in `CONTROLS`", action)?;
        check_name("a label in `CONTROLS`", label)?;
    }
    if !(1..=max_seats.min(limits::SEATS)).contains(&min_seats) {
        return Err(format!(
            "`SEATS` is {min_seats}..={max_seats}, and allows no game of 1 to {} seats",
            limits::SEATS
        ));
    }
    Ok(Description { max_seats: max_seats.min(limits::SEATS), ..game })
}

fn check_name(what: &str, name: &str) -> Result<(), String> {
    if name.trim().is_empty() || name.len() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(format!("{what} must be one line of 1 to {LONGEST_NAME} bytes"));
    }
    Ok(())
}

/// The facts of a game that has no bundled strategies, and whose programs talk in lines.
pub fn game_info(game: &Description) -> GameInfo {
    GameInfo {
        id: game.id.clone().into(),
        budget: Some(Duration::from_millis(game.budget_ms)).filter(|budget| !budget.is_zero()),
        first_budget: game.first_budget_ms.map(Duration::from_millis),
        max_faults: USUAL_MAX_FAULTS,
        pace: Duration::from_millis(game.pace_ms),
        score_name: lasting(&game.score_name),
        higher_is_better: !game.lower_is_better,
        bundled: &[],
        controls: controls(game),
        programs: Some(ProgramProtocol::Lines { needs_line_break: game.needs_line_break }),
        bot_commands: Arc::default(),
        rules_check: None,
    }
}

fn controls(game: &Description) -> Controls {
    if game.has_cursor {
        return Controls::Cursor;
    } else if game.keys.is_empty() {
        return Controls::Line;
    }
    let keys = game.keys.iter().map(|(action, key, label)| (lasting(action), *key, lasting(label)));
    Controls::Keys(keys.collect::<Vec<_>>().leak())
}

/// These few words are constants of the rules, and stay so for the views.
fn lasting(word: &str) -> &'static str {
    word.to_owned().leak()
}
