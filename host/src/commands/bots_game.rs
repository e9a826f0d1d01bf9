//! Finds the game of a bot that was named without one.

use std::sync::Arc;

use turncoat_plugin_api::wire::{self, Listing};

use crate::base::{Error, Result};
use crate::builds::{BotSettings, BotSpec, Code, Library};
use crate::config::{self, Config};
use crate::contracts::Params;
use crate::games::{self, Game, GameSource};

/// That of the first match of the config in which the bot plays, if there is one.
fn of_a_match(
    spec: &BotSpec,
    config: &Config,
    settings: &BotSettings,
) -> Option<Result<Arc<dyn Game>>> {
    let base = &config.home;
    let place = |spec: &BotSpec| spec.source.path()?.canonicalize().ok();
    let is_it = |text: &str| {
        config::resolve(text, base, config, None).is_ok_and(|other| place(&other) == place(spec))
    };
    let mut matches = config.matches().flatten();
    let request = matches.find(|request| request.bots.iter().any(|(text, _)| is_it(text)))?;
    Some(request.game.load(settings, &request.settings.joined_table()))
}

/// That of a match of the config in which it plays, or else the built-in one that takes programs.
pub fn of_program(
    spec: &BotSpec,
    config: &Config,
    settings: &BotSettings,
) -> Result<Arc<dyn Game>> {
    of_a_match(spec, config, settings).unwrap_or_else(|| {
        let built_in = games::BUILT_IN.iter().find(|game| game.info.programs.is_some());
        built_in.map(|game| (game.new)()).ok_or_else(|| no_game(spec))
    })
}

/// The one that its strategies are for: built in, in the config, or a crate that it depends on.
pub fn of_plugin(
    spec: &BotSpec,
    code: &Code,
    strategies: &[Listing],
    config: &Config,
    settings: &BotSettings,
) -> Result<Arc<dyn Game>> {
    let is_named = |one: &&Listing| spec.strategy.as_ref() == Some(&one.name);
    let named = strategies.iter().any(|one| is_named(&one));
    let meant = strategies.iter().filter(|one| !named || is_named(one));
    let mut ids: Vec<&str> = meant.map(|one| one.game.as_str()).collect();
    ids.sort_unstable();
    ids.dedup();
    if ids.len() > 1 {
        ids.retain(|&id| id != wire::text::GAME);
    }
    let id = match ids.as_slice() {
        [] => return Err(no_game(spec)),
        [id] => *id,
        several => {
            return Err(Error::usage(format!(
                "bot {:?} plays {}",
                spec.name,
                several.join(" and ")
            ))
            .hint(format!("--game {}", several[0])));
        }
    };
    if id == wire::text::GAME {
        let only_game = || match config.games.as_slice() {
            [(_, game)] => game.load(settings, &Params::new()),
            _ => Err(no_game(spec).detail("a text bot does not tell")),
        };
        return of_a_match(spec, config, settings).unwrap_or_else(only_game);
    } else if let Some(game) = games::built_in(id) {
        return Ok((game.new)());
    }
    let own = spec.source.path().and_then(|path| path.canonicalize().ok());
    let linked = code.library().map(Library::plugin_crates).unwrap_or_default();
    let linked = linked.into_iter().filter(|folder| folder.canonicalize().ok() != own);
    let configured = config.games.iter().map(|(_, game)| game.clone());
    let candidates =
        linked.map(GameSource::plugin).chain(configured.filter(|it| !it.is_external()));
    let mut loaded = candidates.flat_map(|game| game.load(settings, &Params::new()));
    loaded
        .find(|game| game.info().id == id)
        .ok_or_else(|| no_game(spec).detail(format!("it plays {id}")))
}

fn no_game(spec: &BotSpec) -> Error {
    Error::new(format!("the game of bot {:?} cannot be found", spec.name)).hint("--game GAME")
}
