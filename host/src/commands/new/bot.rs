//! Writes a bot for a game that exists: its crate, and a config.

use std::path::Path;

use super::crates::{self, BOT_MANIFEST, Made, fill};
use super::names;
use super::rules_crate::RulesCrate;
use crate::base::{Error, Result, interrupt, notice};
use crate::builds::BotSettings;
use crate::commands::changes::Changes;
use crate::commands::vendor;
use crate::commands::workspace::{self, Workspace};
use crate::contracts::Params;
use crate::games::{BuiltIn, Game, GameSource};

const SOURCE: &str = include_str!("../../../templates/bot/lib.rs.in");
const CONFIG: &str = include_str!("../../../templates/bot/config.toml.in");
/// How many random actions a new bot's one action is chosen from.
const CANDIDATES: u64 = 32;

pub fn for_built_in(folder: &Path, game: &BuiltIn, changes: &mut Changes) -> Result<Made> {
    let bundled: Vec<&str> = game.info.bundled.iter().map(|it| it.name).collect();
    let name = names::bot(folder, &bundled);
    let fill = |template| fill(template, &[("name", &name)]);
    let mut manifest = fill(BOT_MANIFEST);
    changes.write(&folder.join("config.toml"), &fill(game.starter.config))?;
    let workspace = crates::begin(folder, folder, &manifest, changes)?;
    let module = vendor::module(&game.info.id);
    let api = crates::api(workspace.as_ref(), folder, std::slice::from_ref(&module), changes)?;
    manifest += &crates::api_dependency(&api, folder);
    let mut source = fill(game.starter.strategy);
    if let Some(section) = crates::bundled_dependency(&api, &module, folder) {
        // The dependencies stay last, where a line is likeliest to be added.
        manifest = manifest.replacen("[dependencies]", &(section + "[dependencies]"), 1);
        source += game.starter.whole_games;
    }
    crates::write_source(&folder.join("src/lib.rs"), &source, changes)?;
    finish_manifest(folder, &manifest, workspace.as_ref(), changes)?;
    Ok(made(&game.info.id, &name, workspace))
}

pub fn for_plugin(folder: &Path, rules: &RulesCrate, changes: &mut Changes) -> Result<Made> {
    let name = names::bot(folder, &["random", &rules.package, &rules.library]);
    let mut manifest = fill(BOT_MANIFEST, &[("name", &name)]);
    let workspace = crates::begin(folder, folder, &manifest, changes)?;
    manifest += "serde_json = \"1\"\n";
    manifest += &rules.api_dependency(folder, workspace.as_ref())?;
    manifest += &crates::dependency(&rules.package, &rules.folder, folder);
    finish_manifest(folder, &manifest, workspace.as_ref(), changes)?;

    // Building comes last, since what cargo writes cannot be undone.
    let game = GameSource::plugin(&rules.folder).load(&BotSettings::default(), &Params::new());
    let id = game.as_ref().map_or(&*rules.package, |game| &game.info().id).to_owned();
    let act = match game.and_then(|game| opening_action(&*game)) {
        Ok(json) => format!(
            "// The same action on every turn, whether it is legal or not. Replace it.\n        \
             serde_json::from_str({json:?}).expect(\"it is an action\")"
        ),
        Err(error) if interrupt::is_raised() => return Err(error),
        Err(error) => {
            notice::warn(error.under("the bot has a `todo!` in place of an action"));
            "todo!(\"choose an action\")".into()
        }
    };
    let source = fill(SOURCE, &[("name", &name), ("type", &rules.game_type), ("act", &act)]);
    crates::write_source(&folder.join("src/lib.rs"), &source, changes)?;
    let path = crates::relative(&rules.folder, folder);
    let config = fill(CONFIG, &[("name", &name), ("game", &names::game(&id)), ("path", &path)]);
    changes.write(&folder.join("config.toml"), &config)?;
    Ok(made(&id, &name, workspace))
}

/// A legal first action, as JSON, since `new` knows nothing of a game's types. It is the least of
/// several, since a small number is the likeliest to stay legal.
fn opening_action(game: &dyn Game) -> Result<String> {
    let none = || Error::new("no legal action was found").hint("list them, with `legal_actions`");
    let mut referee = game.test_positions()?.into_iter().next().ok_or_else(none)?.referee;
    let seat = *referee.to_act().first().ok_or_else(none)?;
    let mut candidates = Vec::new();
    for seed in 0..CANDIDATES {
        candidates.extend(referee.random_action(seat, seed)?);
    }
    let action = candidates.into_iter().min().ok_or_else(none)?;
    // A person reads a string without its quotes.
    let text = referee.action_text(&action)?;
    let is_string = rmpv::decode::read_value(&mut &action[..]).is_ok_and(|value| value.is_str());
    let is_json = !is_string && serde_json::from_str::<serde_json::Value>(&text).is_ok();
    Ok(if is_json { text } else { serde_json::Value::from(text).to_string() })
}

pub fn finish_manifest(
    folder: &Path,
    manifest: &str,
    workspace: Option<&Workspace>,
    changes: &mut Changes,
) -> Result<()> {
    if workspace.is_none() {
        return crates::write_root(folder, &format!("{manifest}\n[workspace]\n"), changes);
    }
    changes.write(&folder.join("Cargo.toml"), manifest)?;
    workspace::finish(folder, changes)
}

pub fn made(game: &str, name: &str, workspace: Option<Workspace>) -> Made {
    let workspace = workspace.map(|it| it.root);
    Made { what: format!("the {game} bot {name}"), source: "src/lib.rs", workspace }
}
