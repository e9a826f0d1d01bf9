//! `khiva turn`: a plugin as a contest bot under someone else's judge.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use serde::{Deserialize, Serialize};
use turncoat_plugin_api::khiva::{Action, View};
use turncoat_plugin_api::wire;

use super::info::INFO;
use super::protocol;
use crate::base::{Error, Location, Result, limits, notice};
use crate::bots::{self, BotSettings, BotSource, Build, Checkpoint, Code, Library, PluginSeat};
use crate::contracts::{Budget, Fault, Notes};
use crate::games::game::FindBot;
use crate::platform::{Timestamp, files};

/// Played if the plugin gives nothing better. It can do no harm.
const FALLBACK: Action = Action::Clockwise;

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

/// The content of `NAME.private`, as MessagePack after a hash of it.
#[derive(Serialize, Deserialize)]
struct Private {
    /// The turn after which it was saved. A state from a later turn is an earlier game's.
    turn: u32,
    checkpoint: Checkpoint,
}

pub fn turn(arguments: &Arguments, find_bot: FindBot, began: Timestamp) -> Result<()> {
    let out = protocol::out_file(&arguments.name);
    let write = |action: Action| {
        let path = Path::new(&out);
        files::write_atomically(path, format!("{}\n", action.letter()).as_bytes())
            .map_err(|error| Error::file("write", path, error))
    };
    // From here on the judge finds a valid letter, whatever becomes of this process.
    write(FALLBACK)?;
    let (view, budget_ms) = read_map_in()?;
    let budget_ms =
        Some(arguments.budget_ms.map_or(budget_ms, u64::from)).filter(|&millis| millis > 0);
    let whole = Duration::from_millis(budget_ms.unwrap_or(protocol::BUDGET_MS));
    // The judge's clock started before this process did, and stops only when it has exited.
    let usable = whole - (whole / 8 + Duration::from_millis(4)).min(whole / 2);
    let stop_by = began + usable;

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
    let private = protocol::private_file(&arguments.name);
    let settings = BotSettings::default();
    let played = match bots::list_strategies(&code, &spec.name, &settings, Some(stop_by)) {
        Ok((_, strategies)) => {
            let build = Build::unstarted(&spec, code, &strategies, &INFO, &settings)?;
            let checkpoint = read_private(Path::new(&private), &view);
            let mut seat =
                PluginSeat::new(Arc::new(build), arguments.seed, checkpoint, Some(stop_by));
            think(&mut seat, &view, stop_by, write).map(|()| seat.checkpoint().cloned())
        }
        Err(error) => Err(error),
    };
    // A judge takes a failing status for a fault, and would not read the letter.
    if let Err(error) =
        played.and_then(|checkpoint| write_private(Path::new(&private), &view, checkpoint))
    {
        notice::warn(error);
    }
    Ok(())
}

fn read_map_in() -> Result<(View, u64)> {
    let path = Path::new(protocol::MAP_IN);
    let content = files::read_text(path, limits::MAP_FILE)?;
    protocol::parse_map_in(&content).map_err(|(line, cause)| {
        Error::new(format!("{} cannot be used: {cause}", path.display()))
            .at(&Location::line(path, &content, line))
    })
}

fn think(
    seat: &mut PluginSeat,
    view: &View,
    stop_by: Timestamp,
    write: impl Fn(Action) -> Result<()>,
) -> Result<()> {
    let error = |fault: Fault| Error::new(format!("turn {}: {fault}", view.turn()));
    let mut notes = Notes::default();
    seat.prepare(&mut notes.output)?.map_err(error)?.into_iter().for_each(notice::warn);
    // A tenth of what is left is kept for saving.
    let budget = Budget::exactly(Some((stop_by - Timestamp::now()) * 9 / 10));
    let action = seat.think(&wire::encode(view), budget, &mut notes)?.action;
    if !notes.output.is_empty() {
        notice::say(notes.output.text());
    }
    write(wire::decode(&action.map_err(error)?).map_err(Error::new)?)?;
    seat.save(&mut notes).map_err(error)
}

fn read_private(path: &Path, view: &View) -> Option<Checkpoint> {
    let bytes = path
        .exists()
        .then(|| files::read_regular(path, limits::WORKER_MESSAGE).unwrap_or_default())?;
    let intact =
        bytes.split_first_chunk().filter(|(hash, rest)| blake3::hash(rest).as_bytes() == *hash);
    let Some(private) = intact.and_then(|(_, rest)| wire::decode::<Private>(rest).ok()) else {
        notice::warn(format_args!("{} is damaged, so the bot starts fresh", path.display()));
        return None;
    };
    (private.turn < view.turn()).then_some(private.checkpoint)
}

fn write_private(path: &Path, view: &View, checkpoint: Option<Checkpoint>) -> Result<()> {
    let Some(checkpoint) = checkpoint else { return Ok(()) };
    let private = wire::encode(&Private { turn: view.turn(), checkpoint });
    let bytes = [blake3::hash(&private).as_bytes(), private.as_slice()].concat();
    files::write_atomically(path, &bytes).map_err(|error| Error::file("write", path, error))
}
