//! A whole game on standard input and output.

use std::io::Write;
use std::time::{Duration, Instant};

use turncoat_abi::LibHeader;
use turncoat_plugin_api::Lines;
use turncoat_plugin_api::wire::game::{Description, Terms, operation};
use turncoat_plugin_api::wire::{self, decode};

use crate::linked::Linked;
use crate::{Plugin, process};

/// Answers each view with a line, until the input ends. The `rules` only read and write the text.
pub fn play(
    strategies: &LibHeader,
    rules: &LibHeader,
    start: &wire::Start,
    budget_ms: Option<u64>,
    began: Instant,
) -> Result<(), String> {
    let mut answers = process::take_standard_output().map_err(|error| error.to_string())?;
    let (mut bot, mut rules) = (Linked::new(strategies)?, Linked::new(rules)?);
    let mut ask_rules =
        |operation, input: &[u8]| rules.call(operation, input).map(Option::unwrap_or_default);
    let game: Description =
        decode(&ask_rules(operation::DESCRIBE, &[])?).map_err(|it| it.to_string())?;
    let later_ms = budget_ms.unwrap_or(game.budget_ms);
    let mut first_ms = game.first_budget_ms.filter(|_| later_ms > 0);
    bot.call(wire::operation::START, &wire::encode(start))?;
    loop {
        let view = ask_rules(operation::READ_VIEW, &[])
            .map_err(|cause| format!("`Game::read_view` cannot read the input: {cause}"))?;
        if view.is_empty() {
            return Ok(());
        }
        let terms: Terms = decode(&ask_rules(operation::TERMS_OF_VIEW, &view)?).unwrap_or_default();
        if terms.lines == Lines::NONE {
            continue;
        }
        let time = match first_ms.take() {
            Some(millis) => Some(Duration::from_millis(millis).saturating_sub(began.elapsed())),
            None => (later_ms > 0).then(|| Duration::from_millis(later_ms)),
        };
        let line = ask_rules(operation::WRITE_LINE, &bot.act(&view, time)?)?;
        let line: String = decode(&line).map_err(|error| error.to_string())?;
        let written = answers.write_all((line + "\n").as_bytes()).and_then(|()| answers.flush());
        written.map_err(|error| format!("cannot answer: {error}"))?;
    }
}
