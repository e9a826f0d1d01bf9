//! What a BOT on the command line or in a match stands for.

use std::path::{Path, PathBuf};

use super::Config;
use crate::base::{Problem, Result};
use crate::bots::{Source, Spec, spelling};
use crate::contracts::Game;
use crate::games;
use crate::views::terminal::HUMAN;

/// The bot that `SOURCE[:STRATEGY][@REV]` names. Paths start at `base`. Without a `game`, any
/// game's bundled strategies count.
pub fn resolve(text: &str, base: &Path, config: &Config, game: Option<&dyn Game>) -> Result<Spec> {
    // A path may itself hold `:` or `@`, so the longest source that exists wins.
    let ends = text.match_indices([':', '@']).map(|(end, _)| end).chain([text.len()]);
    for end in ends.collect::<Vec<_>>().into_iter().rev().filter(|&end| end > 0) {
        let (source, suffix) = text.split_at(end);
        let Some(mut spec) = find(source, base, config, game)? else { continue };
        let (strategy, revision) =
            suffix.split_once('@').map_or((suffix, None), |(left, right)| (left, Some(right)));
        if strategy == ":" || revision == Some("") {
            return Err(Problem::new(format!("{text:?} ends too soon"))
                .hint("SOURCE, SOURCE:STRATEGY or SOURCE@REV"));
        }
        spec.name += suffix;
        spec.strategy = strategy.strip_prefix(':').map(str::to_owned).or(spec.strategy);
        (spec.revision, spec.borrowed_params) = (revision.map(str::to_owned), revision.is_some());
        return Ok(spec);
    }

    let source = text.split([':', '@']).next().unwrap_or(text);
    if source.contains('/') || source.contains('.') {
        return Err(Problem::new(format!("bot {text:?} does not exist"))
            .detail(format!("there is no {}", base.join(source).display())));
    }
    let problem = Problem::new(format!("there is no bot named {source:?}"));
    if let Some(other) = games::ALL
        .iter()
        .find(|other| bundled(Some(**other)).any(|name| name.eq_ignore_ascii_case(source)))
    {
        return Err(problem.detail(format!("it is a strategy for {} only", other.profile().id)));
    }
    let names = config
        .bots
        .iter()
        .map(|(spec, _)| spec.name.as_str())
        .chain(bundled(game).map(|name| name as &str));
    Err(problem
        .detail("it is not in the config, not bundled, and no file or folder")
        .suggest(source, names.chain([HUMAN])))
}

fn bundled(game: Option<&dyn Game>) -> impl Iterator<Item = &'static str> + use<> {
    let id = game.map(|game| game.profile().id);
    let exports = games::ALL.iter().flat_map(|game| game.profile().bundled);
    exports.filter(move |export| id.is_none_or(|id| id == export.game)).map(|export| export.name)
}

fn find(
    source: &str,
    base: &Path,
    config: &Config,
    game: Option<&dyn Game>,
) -> Result<Option<Spec>> {
    if let Some((spec, place)) = config.bots.iter().find(|(spec, _)| spec.name == source) {
        return configured(spec, game).map(Some).map_err(|problem| problem.at(place));
    }
    if bundled(game).any(|name| name == source) {
        return Ok(Some(Spec {
            strategy: Some(source.to_owned()),
            ..Spec::new(source.to_owned(), Source::Bundled)
        }));
    }
    let path = base.join(source);
    if path.exists() {
        return Ok(Some(at(path)));
    }
    // Only now, so that a folder named `Greedy` is not taken for the bundled bot.
    let configured = config.bots.iter().map(|(spec, _)| spec.name.as_str());
    let name = spelling(source, configured).or_else(|| spelling(source, bundled(game)));
    name.map_or(Ok(None), |name| find(name, base, config, game))
}

/// A bot from the config, if its code exists.
fn configured(spec: &Spec, game: Option<&dyn Game>) -> Result<Spec> {
    let (name, strategy) = (&spec.name, spec.strategy.as_ref().unwrap_or(&spec.name));
    match spec.source.path() {
        Some(path) if path.exists() => Ok(spec.clone()),
        Some(path) => Err(Problem::new(format!(
            "bot {name:?} does not exist: there is no {}",
            path.display()
        ))),
        None => {
            if let Some(strategy) = spelling(strategy, bundled(None)) {
                return Ok(Spec { strategy: Some(strategy.to_owned()), ..spec.clone() });
            }
            let lacks = format!("bot {name:?} has no `plugin` or `program`");
            Err(Problem::new(format!("{lacks}, and no bundled strategy is named {strategy:?}"))
                .suggest(strategy, bundled(game)))
        }
    }
}

/// The bot at `path`, named after its folder or its file.
pub(super) fn at(path: PathBuf) -> Spec {
    let source = Source::at(path);
    let path = source.path().unwrap_or(Path::new(""));
    let full = if path.file_name().is_none() || path.ends_with(".") {
        path.canonicalize().unwrap_or_default()
    } else {
        path.to_owned()
    };
    let name = if full.is_dir() { full.file_name() } else { full.file_stem() }
        .unwrap_or_default()
        .to_string_lossy();
    let name = name
        .strip_prefix("lib")
        .filter(|rest| matches!(source, Source::Library(_)) && !rest.is_empty())
        .unwrap_or(&name);
    Spec::new(name.to_owned(), source.clone())
}
