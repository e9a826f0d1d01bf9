//! `bots`: lists the bots at hand, without building any.

use std::path::Path;

use crate::base::{Result, notice};
use crate::bots::{self, Source, Spec};
use crate::config::Config;
use crate::contracts::Game;
use crate::games;
use crate::views::columns;
use crate::views::terminal::HUMAN;

pub fn list(game: Option<&'static dyn Game>, config: Option<&Path>) -> Result<()> {
    let config = Config::load(config)?;
    let wanted = |id: &str| game.is_none_or(|game| game.profile().id == id);
    let configured = config.bots.iter().filter_map(|(spec, _)| {
        // A plugin's game is known without a build only from the matches that it plays in.
        let plays_in = config
            .matches
            .iter()
            .find(|request| request.bots.iter().any(|(text, _)| *text == spec.name));
        let id = plays_in.map(|request| request.game.profile().id);
        id.is_none_or(wanted)
            .then(|| vec![spec.name.clone(), id.unwrap_or("?").into(), describe(spec)])
    });
    let exports = games::ALL
        .iter()
        .flat_map(|game| game.profile().bundled)
        .filter(|export| wanted(export.game));
    let bundled =
        exports.map(|export| vec![export.name.into(), export.game.into(), "bundled".into()]);
    let human = vec![HUMAN.into(), "any".into(), "you, at the keyboard".into()];
    notice::print(columns::layout(
        &["bot", "game", "what it is"],
        configured.chain(bundled).chain([human]),
    ));
    Ok(())
}

fn describe(spec: &Spec) -> String {
    let mut parts = vec![match &spec.source {
        Source::Bundled => "bundled".into(),
        Source::Library(path) => format!("library {}", path.display()),
        Source::Crate(path) => format!("crate {}", path.display()),
        Source::Program(program) => format!("program {}", program.path.display()),
    }];
    parts.extend(spec.strategy.iter().map(|strategy| format!("strategy {strategy}")));
    parts.extend(spec.params.iter().map(|(name, value)| format!("{name} = {value}")));
    parts.extend(spec.source.path().filter(|path| !path.exists()).map(|_| "missing".into()));
    let kept = spec.source.path().map(bots::kept_builds).unwrap_or_default();
    let hashes: Vec<&str> = kept.iter().take(4).map(|(hash, _)| hash.as_str()).collect();
    parts.extend((!hashes.is_empty()).then(|| format!("latest builds {}", hashes.join(" "))));
    parts.join(", ")
}
