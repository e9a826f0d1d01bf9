//! The build hash of each bundled strategy, and the earlier ones under which it played alike.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::base::{embedded, short_hash};
use crate::contracts::SeatResult;

/// A row of `bundled-builds.toml`, which explains them.
#[derive(Deserialize)]
struct History {
    games: String,
    builds: Vec<String>,
    limited: Option<Limited>,
    #[serde(skip)]
    current: String,
}

/// Further builds, which play alike only while a parameter is at most so high.
#[derive(Deserialize)]
struct Limited {
    param: String,
    most: u64,
    builds: Vec<String>,
}

impl History {
    fn has(&self, seat: &SeatResult) -> bool {
        let applies = |limited: &&Limited| {
            let value = seat.params.get(&limited.param).and_then(|value| value.as_u64());
            value.is_some_and(|value| value <= limited.most)
        };
        let limited = self.limited.iter().filter(applies).flat_map(|limited| &limited.builds);
        self.builds.iter().chain(limited).any(|build| *build == seat.build)
    }
}

static HISTORIES: LazyLock<BTreeMap<String, BTreeMap<String, History>>> = LazyLock::new(|| {
    let table = toml::from_str(include_str!("../../bundled-builds.toml"));
    let mut table: BTreeMap<String, BTreeMap<String, History>> = table.unwrap_or_default();
    for (game, strategies) in &mut table {
        for (strategy, history) in strategies {
            history.current = hash_sources(game, strategy, &history.games);
        }
    }
    table
});

/// By its sources, so that hosts compiled on different machines agree.
pub fn hash(game: &str, strategy: &str) -> String {
    history(game, strategy)
        .map_or_else(|| hash_sources(game, strategy, ""), |it| it.current.clone())
}

/// The seat's build, or today's hash if that is an earlier one of a bundled strategy that still
/// plays alike. Two seats ran the same code if this gives the same for both.
pub fn current_build<'a>(game: &str, seat: &'a SeatResult) -> &'a str {
    let build = seat.build.as_str();
    let history = seat.strategy.as_ref().and_then(|strategy| history(game, strategy));
    // Sources that are not listed have not been shown to play alike.
    let alike = |it: &&History| it.builds.contains(&it.current) && it.has(seat);
    history.filter(alike).map_or(build, |history| &history.current)
}

fn history(game: &str, strategy: &str) -> Option<&'static History> {
    HISTORIES.get(game)?.get(strategy)
}

/// Hashes the strategy's module and the modules that all strategies share. The API counts through
/// the digest of `games` alone, since most of it has no bearing on any one strategy.
fn hash_sources(game: &str, strategy: &str, games: &str) -> String {
    let module = format!("{game}/{strategy}").replace('-', "_");
    let counts = |path: &str| match path.strip_prefix(&module) {
        Some(rest) => rest == ".rs" || rest.starts_with('/'),
        None => !path.contains('/') && !matches!(path, "lib.rs" | "stable_rng.rs"),
    };
    let sources = embedded::BUNDLED.iter().filter(|(path, _)| counts(path)).map(|&(_, text)| text);
    let parts: Vec<&str> = [game, strategy, games].into_iter().chain(sources).collect();
    short_hash(parts.join("\0").as_bytes())
}
