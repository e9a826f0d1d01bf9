//! What a BOT on the command line or in a match stands for.

use std::path::{Path, PathBuf};

use turncoat_plugin_api::export::Export;

use super::{Config, typed_params};
use crate::base::{Error, Result};
use crate::bots::bundled_names;
use crate::builds::{BotSource, BotSpec, Revision, spelling};
use crate::contracts::HUMAN;
use crate::games;

/// The bundled strategies of the game, or `None` if any game's count.
type Bundled = Option<&'static [Export]>;

/// The bot that `SOURCE[:STRATEGY][@REV][,KEY=VALUE...]` names. Paths start at `base`.
pub fn resolve(text: &str, base: &Path, config: &Config, game: Bundled) -> Result<BotSpec> {
    // A path may itself hold `:`, `@` or `,`, so the longest source that exists wins.
    let ends = text.match_indices([':', '@', ',']).map(|(end, _)| end).chain([text.len()]);
    for end in ends.collect::<Vec<_>>().into_iter().rev().filter(|&end| end > 0) {
        let (source, suffix) = text.split_at(end);
        let Some(mut spec) = find(source, base, config, game)? else { continue };
        let (suffix, params) =
            if suffix.starts_with(',') { ("", suffix) } else { typed_params::split(suffix) };
        let (strategy, revision) =
            suffix.split_once('@').map_or((suffix, None), |(left, right)| (left, Some(right)));
        if strategy == ":" || revision == Some("") {
            return Err(Error::new(format!("{text:?} ends too soon"))
                .hint("SOURCE, SOURCE:STRATEGY or SOURCE@REV"));
        }
        if let Some(revision) = revision {
            let refuse = |error: Error| error.under(format!("bot {text:?} cannot be found"));
            spec = at_revision(spec, source, revision, config).map_err(refuse)?;
        }
        spec.name += suffix;
        spec.strategy = strategy.strip_prefix(':').map(str::to_owned).or(spec.strategy);
        typed_params::apply(&mut spec, params)?;
        return Ok(BotSpec { text: Some(text.to_owned()), ..spec });
    }

    let (text, _) = typed_params::split(text);
    let source = text.split([':', '@']).next().unwrap_or(text);
    if source.contains('/') || source.contains('.') {
        return Err(Error::new(format!("bot {text:?} does not exist"))
            .detail(format!("there is no {}", base.join(source).display())));
    }
    let error = Error::new(format!("there is no bot named {source:?}"));
    if let Some(other) = games::bundled().find(|export| export.name.eq_ignore_ascii_case(source)) {
        return Err(error.detail(format!("it is a strategy for {} only", other.game)));
    }
    let names = config
        .bots
        .iter()
        .map(|(spec, _)| spec.name.as_str())
        .chain(bundled(game).map(|name| name as &str));
    Err(error
        .detail("it is not in the config, not bundled, and no file or folder")
        .suggest(source, names.chain([HUMAN])))
}

/// The bot `today`, which `source` names, as of `revision`. One from the config has the entry that
/// the config had then.
fn at_revision(today: BotSpec, source: &str, revision: &str, config: &Config) -> Result<BotSpec> {
    let is_entry = |(entry, _): &(BotSpec, _)| {
        entry.name.to_lowercase() == source.to_lowercase()
            && (&entry.name, &entry.source) == (&today.name, &today.source)
    };
    let file = config.path.as_deref().filter(|_| config.bots.iter().any(is_entry));
    let path = today.source.path().or(file);
    let path = path.ok_or_else(|| Error::new("a bundled strategy has no revisions"))?;
    let revision = Revision::find(path, revision)?;
    let entry = match file {
        Some(file) => config.entry_at(&revision, file, &today)?,
        None => None,
    };
    if entry.is_none() && today.source == BotSource::Bundled {
        return Err(Error::new(format!("the config has no entry for it at {}", revision.name)));
    }
    Ok(BotSpec { revision: Some(revision), borrowed_params: true, ..entry.unwrap_or(today) })
}

fn bundled(game: Bundled) -> impl Iterator<Item = &'static str> + use<> {
    let all = || games::bundled().map(|export| export.name).collect();
    game.map_or_else(all, bundled_names).into_iter()
}

fn find(source: &str, base: &Path, config: &Config, game: Bundled) -> Result<Option<BotSpec>> {
    if let Some((spec, place)) = config.bots.iter().find(|(spec, _)| spec.name == source) {
        return configured(spec, game).map(Some).map_err(|error| error.at(place));
    }
    if bundled(game).any(|name| name == source) {
        return Ok(Some(BotSpec {
            strategy: Some(source.to_owned()),
            ..BotSpec::new(source.to_owned(), BotSource::Bundled)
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
fn configured(spec: &BotSpec, game: Bundled) -> Result<BotSpec> {
    let (name, strategy) = (&spec.name, spec.strategy.as_ref().unwrap_or(&spec.name));
    match spec.source.path() {
        Some(path) if path.exists() => Ok(spec.clone()),
        Some(path) => {
            Err(Error::new(format!("bot {name:?} does not exist: there is no {}", path.display())))
        }
        None => {
            if let Some(strategy) = spelling(strategy, bundled(None)) {
                return Ok(BotSpec { strategy: Some(strategy.to_owned()), ..spec.clone() });
            }
            let lacks = format!("bot {name:?} has no `plugin` or `program`");
            Err(Error::new(format!("{lacks}, and no bundled strategy is named {strategy:?}"))
                .suggest(strategy, bundled(game)))
        }
    }
}

/// The bot at `path`, named after its folder or its file.
pub(super) fn at(path: PathBuf) -> BotSpec {
    let source = BotSource::at(path);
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
        .filter(|rest| matches!(source, BotSource::Library(_)) && !rest.is_empty())
        .unwrap_or(&name);
    BotSpec::new(name.to_owned(), source.clone())
}
