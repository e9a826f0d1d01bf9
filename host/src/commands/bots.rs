//! `bots`: lists the bots at hand, without building any.

use std::path::Path;

use clap::Args;

use crate::base::{Error, Result, notice};
use crate::bots::bundled_names;
use crate::builds::{BotSource, BotSpec, cache};
use crate::config::Config;
use crate::contracts::HUMAN;
use crate::games::{self, GameSource};
use crate::views::columns;

#[derive(Args)]
pub struct Arguments {
    /// List only the bots of this game
    #[arg(long)]
    game: Option<String>,
}

pub fn list(arguments: &Arguments, config: Option<&Path>) -> Result<()> {
    let config = Config::load(config)?;
    let game = arguments.game.as_ref().map(|name| config.game(name, Path::new("")));
    let source = game.transpose().map_err(Error::into_usage)?;
    let game = source.as_ref().map(GameSource::to_string);
    let wanted = |id: &str| game.as_ref().is_none_or(|game| game == id);
    let (matches, wrong): (Vec<_>, Vec<_>) = config.matches().partition(|it| it.is_ok());
    wrong.into_iter().filter_map(|request| request.as_ref().err()).for_each(notice::warn);
    let configured = config.bots.iter().filter_map(|(spec, _)| {
        // A plugin's game is known without a build only from the matches that it plays in.
        let mut matches = matches.iter().copied().flatten();
        let plays_in = matches.find(|it| it.bots.iter().any(|(text, _)| *text == spec.name));
        let id = plays_in.map(|request| request.game.to_string());
        (id.as_deref().is_none_or(wanted))
            .then(|| vec![spec.name.clone(), id.unwrap_or("?".into()), describe(spec)])
    });
    let bundled: Vec<(&str, String)> = match &source {
        Some(source) => {
            let names = bundled_names(source.bundled()).into_iter();
            names.map(|name| (name, source.to_string())).collect()
        }
        None => games::bundled().map(|export| (export.name, export.game.into())).collect(),
    };
    let bundled = bundled.into_iter().map(|(name, id)| vec![name.into(), id, "bundled".into()]);
    let human = vec![HUMAN.into(), "any".into(), describe(&BotSpec::human())];
    notice::print(columns::layout(
        &["bot", "game", "what it is"],
        configured.chain(bundled).chain([human]),
    ));
    Ok(())
}

fn describe(spec: &BotSpec) -> String {
    let mut parts = vec![match &spec.source {
        BotSource::Human => "you, at the keyboard".into(),
        BotSource::Bundled => "bundled".into(),
        BotSource::Library(path) => format!("library {}", path.display()),
        BotSource::Crate(path) => format!("crate {}", path.display()),
        BotSource::Program(program) => format!("program {}", program.path.display()),
    }];
    parts.extend(spec.strategy.iter().map(|strategy| format!("strategy {strategy}")));
    parts.extend(spec.params.iter().map(|(name, value)| format!("{name} = {value}")));
    parts.extend(spec.source.path().filter(|path| !path.exists()).map(|_| "missing".into()));
    let kept = spec.source.path().map(cache::kept_builds).unwrap_or_default();
    let hashes: Vec<&str> = kept.iter().take(4).map(|(hash, _)| hash.as_str()).collect();
    parts.extend((!hashes.is_empty()).then(|| format!("latest builds {}", hashes.join(" "))));
    parts.join(", ")
}
