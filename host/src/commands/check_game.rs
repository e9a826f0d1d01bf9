//! `check` on a game: plays its rules at random, with each number of seats that they allow.

use clap::Args;

use crate::base::settings::{Origins, Parsed, Table, Whole};
use crate::base::{Error, Result, notice, text};
use crate::bots::BotSettings;
use crate::games::{self, BoardRequest, GameSource, GivenGameSettings, SECRET_KEYS};
use crate::views::columns;

#[derive(Args)]
pub struct GameFlags {
    /// For a game: try only this number of seats
    #[arg(long, value_name = "N")]
    seats: Option<Parsed<Whole<1, 64>>>,
    #[command(flatten)]
    settings: GivenGameSettings,
    /// For a game: a setting of its rules; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", help_heading = "Game settings")]
    table: Vec<Parsed<Table>>,
}

impl GameFlags {
    /// A bot is tried on the game's own positions, so these flags would do nothing for it.
    pub fn refuse_for_a_bot(&self) -> Result<()> {
        let own = [("seats", self.seats.is_some()), ("set", !self.table.is_empty())];
        let given = own.into_iter().filter_map(|(key, is_given)| is_given.then_some(key));
        let is_secret = |key: &&str| SECRET_KEYS.iter().any(|(secret, _)| secret == key);
        match given.chain(self.settings.keys()).find(|key| !is_secret(key)) {
            Some(key) => Err(Error::usage(format!(
                "--{} is for checking a game, not a bot",
                key.replace('_', "-")
            ))),
            None => Ok(()),
        }
    }
}

/// Prints a report on the rules. What is wrong with them is the error.
pub fn examine(source: &GameSource, flags: &GameFlags, settings: &BotSettings) -> Result<()> {
    if let GameSource::BuiltIn(_) = source {
        return Err(Error::usage(format!("{source} is built in, so its rules need no check"))
            .hint(format!("turncoat check BOT --game {source}")));
    }
    // Each has workers of its own.
    let (game, again) = (source.load(settings)?, source.load(settings)?);
    let table = flags.table.iter().flat_map(|values| values.0.clone()).collect();
    let (settings, origins) = (&flags.settings.clone().with_defaults(), &Origins::default());
    let given = flags.seats.as_ref().map(|seats| seats.0 as usize);
    let (mut rows, mut not_found) = (Vec::new(), 0);
    for seats in given.map_or_else(|| game.seats_to_check(), |seats| vec![seats]) {
        let request = BoardRequest {
            settings,
            table: &table,
            origins,
            seed: 0,
            seats: Some(seats),
            bots: seats,
        };
        let check = || games::check_rules(&*game.boards(&request)?, &*again.boards(&request)?);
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
             list the actions with `legal_actions`",
            text::count(not_found, "time")
        ));
    }
    Ok(())
}
