//! `check` on a game: plays its rules at random, with each number of seats that they allow.

use super::game_flags::GameFlags;
use crate::base::{Result, notice, text};
use crate::builds::BotSettings;
use crate::games::{self, Game, GameSource};
use crate::views::columns;

/// Prints a report on the rules. What is wrong with them is the error.
pub fn examine(source: &GameSource, flags: &GameFlags, settings: &BotSettings) -> Result<()> {
    // Each has workers of its own.
    let game = source.load(settings, &flags.table())?;
    let again = source.load(settings, &flags.table())?;
    let (mut rows, mut not_found) = (Vec::new(), 0);
    for seats in flags.seats().map_or_else(|| game.seats_to_check(), |seats| vec![seats]) {
        let boards = |game: &dyn Game| flags.boards(game, Some(seats));
        let check = || games::check_rules(&*boards(&*game)?, &*boards(&*again)?);
        let report = check().map_err(|error| {
            error.under(format!("{} fails with {}", game.info().id, text::count(seats, "seat")))
        })?;
        not_found += report.actions_not_found;
        let mean = text::number(report.turns as f64 / report.games as f64, 1);
        rows.push(vec![
            seats.to_string(),
            report.games.to_string(),
            mean,
            report.longest.to_string(),
        ]);
    }
    let table = columns::layout(&[">seats", ">games", ">mean turns", ">longest"], rows);
    let id = &game.info().id;
    notice::print(format_args!(
        "{id}, played at random\n\n{table}\n\n{id}: no faults; every game repeated from its seed\n"
    ));
    if not_found > 0 {
        notice::warn(format_args!(
            "{} no legal action was found, so the check saw less of the game; \
             list the actions, with `legal_actions` in rules or as `legal` in a referee's ask",
            text::count(not_found, "time")
        ));
    }
    Ok(())
}
