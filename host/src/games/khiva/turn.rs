//! `khiva turn`: a plugin as a contest bot under someone else's judge.

use std::path::Path;
use std::time::Instant;

use clap::Args;
use turncoat_standalone::khiva::{MAP_IN, Turn, Unreadable};

use super::rules::INFO;
use crate::base::{Error, Location, Result, notice};
use crate::bots::{self, Build, ContestPlugin};
use crate::builds::{BotSettings, BotSource, Code, Library};
use crate::games::game::FindBot;
use crate::platform::Timestamp;

#[derive(Args)]
pub struct Arguments {
    /// A bundled strategy or a library file, or a name for one in the config
    bot: String,
    /// The name under which the judge knows this bot
    #[arg(long)]
    name: String,
    /// The time for the whole command [default: the budget in map.in]
    #[arg(long, value_name = "MS")]
    budget_ms: Option<u32>,
    /// The plugin's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn turn(arguments: &Arguments, find_bot: FindBot, began: Timestamp) -> Result<()> {
    let (clock, budget_ms) = (Instant::now() - (Timestamp::now() - began), arguments.budget_ms);
    let turn = Turn::begin(&arguments.name, clock, budget_ms.map(u64::from)).map_err(Error::new)?;
    let stop_by = began + (turn.stop_by() - clock);

    let spec = find_bot(&arguments.bot, &INFO.id)?;
    let code = match &spec.source {
        BotSource::Bundled if spec.revision.is_none() => Code::Bundled,
        BotSource::Library(path) if spec.revision.is_none() => Code::Library(Library::copy(path)?),
        _ => {
            return Err(Error::new(format!(
                "bot {:?} would have to be built, and a turn has no time for that",
                spec.name
            ))
            .hint("cargo build --release, and name the library in target/release"));
        }
    };
    let settings = BotSettings::default();
    let (worker, strategies) =
        match bots::list_strategies(&code, &spec.name, &settings, Some(stop_by)) {
            Ok(loaded) => loaded,
            // A judge takes a failing status for a fault, and would not read the letter.
            Err(error) => {
                notice::warn(error);
                return Ok(());
            }
        };
    let build = Build::unstarted(&spec, code, &strategies, &INFO, &settings)?;
    let start = build.start(arguments.seed);
    let mut plugin = ContestPlugin::new(build, worker, stop_by);
    turn.play(&mut plugin, &start, &|text| notice::warn(text)).map_err(
        |Unreadable { text, error }| {
            Error::new(format!("{MAP_IN} cannot be used: {}", error.cause())).at(&Location::line(
                Path::new(MAP_IN),
                &text,
                error.line().unwrap_or(1),
            ))
        },
    )
}
