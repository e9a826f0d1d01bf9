//! Runs a strategy under a contest's own judge. `turncoat export` links this with a bot, and
//! `turncoat khiva turn` uses its Khiva turn. It is not for direct use.

pub mod khiva;

mod lines;
mod linked;
mod plugin;
mod process;

use std::process::ExitCode;
use std::time::Instant;

pub use plugin::{Plugin, advised_time};
pub use turncoat_abi::LibHeader;
use turncoat_plugin_api::wire;

use self::linked::Linked;

/// The variable in which Turncoat gives a program its seat's seed.
pub const SEED_VARIABLE: &str = "TURNCOAT_SEED";

/// What `turncoat export` puts into an executable.
pub struct Bot {
    /// The header that `export_strategies!` made.
    pub strategies: &'static LibHeader,
    /// The header that `export_game!` made, in a game that is played by lines.
    pub rules: Option<&'static LibHeader>,
    /// The game's id.
    pub game: &'static str,
    /// The strategy's name.
    pub strategy: &'static str,
    /// A MessagePack map.
    pub params: &'static [u8],
    /// The time for a turn, if it is not the game's own; 0 for no limit.
    pub budget_ms: Option<u64>,
}

/// The `main` of an exported bot.
pub fn main(bot: &Bot) -> ExitCode {
    let began = Instant::now();
    let seed = std::env::var(SEED_VARIABLE).ok().and_then(|seed| seed.parse().ok()).unwrap_or(0);
    let start = wire::Start {
        game: bot.game.into(),
        strategy: bot.strategy.into(),
        seed,
        params: bot.params.to_vec(),
    };
    let played = match bot.rules {
        Some(rules) => lines::play(bot.strategies, rules, &start, bot.budget_ms, began),
        None => khiva_turn(bot, &start, began),
    };
    played
        .inspect_err(|error| process::say(&format!("error: {error}")))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn khiva_turn(bot: &Bot, start: &wire::Start, began: Instant) -> Result<(), String> {
    let turn = khiva::Turn::begin(&process::name(), began, bot.budget_ms)?;
    process::end_well_by(turn.stop_by());
    let warn = |text: &str| process::say(&format!("warning: {text}"));
    let played = turn.play(&mut Linked::new(bot.strategies)?, start, &warn);
    process::end_as_is();
    played.map_err(|unreadable| unreadable.to_string())
}
