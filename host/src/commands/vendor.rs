//! Writes out the plugin API that the binary carries, so that a user's crate needs no registry
//! entry for it and no checkout of Turncoat.
//!
//! A copy has only what its bots need. For a user's own game, that leaves out the built-in games
//! and their bots. A copy grows when a bot for a built-in game joins its workspace.

use std::path::Path;

use super::changes::Changes;
use crate::base::{Result, embedded, limits};
use crate::games;
use crate::platform::files;

pub const FOLDER: &str = "turncoat-api";
const ABI_MANIFEST: &str = include_str!("../../templates/abi.toml");
const API_MANIFEST: &str = include_str!("../../templates/api.toml");
const BUNDLED_MANIFEST: &str = include_str!("../../templates/bundled.toml");

/// The files of a crate's `src`, each as its path and its text.
type Sources<'a> = &'a [(&'a str, &'a str)];

/// The name of a built-in game's module, in the API and among the bundled strategies.
pub fn module(game: &str) -> String {
    game.replace('-', "_")
}

/// The modules of all built-in games.
pub fn game_modules() -> Vec<String> {
    games::BUILT_IN.iter().map(|game| module(&game.info.id)).collect()
}

/// Whether the crate in `folder` has the game's `module`.
pub fn has_module(folder: &Path, module: &str) -> bool {
    folder.join("src").join(module).is_dir()
}

/// Writes what the copy in `api` lacks for bots of the built-in games that have these `modules`.
pub fn write(api: &Path, modules: &[String], changes: &mut Changes) -> Result<()> {
    write_crate(&api.join("abi"), embedded::ABI, ABI_MANIFEST, &[], changes)?;
    if modules.is_empty() {
        return write_crate(api, embedded::API, API_MANIFEST, &[], changes);
    }
    // One plugin may export strategies for several of the built-in games.
    write_crate(api, embedded::API, API_MANIFEST, &game_modules(), changes)?;
    write_crate(&api.join("bundled"), embedded::BUNDLED, BUNDLED_MANIFEST, modules, changes)
}

/// Whether this release's sources can be added to `api`: it is a copy, and all that it has so far
/// is as this release writes it.
pub fn can_grow(api: &Path) -> bool {
    api.ends_with(FOLDER)
        && agrees(api, embedded::API)
        && agrees(&api.join("bundled"), embedded::BUNDLED)
}

fn agrees(folder: &Path, sources: Sources) -> bool {
    let absent = absent_modules(folder, &[]);
    sources.iter().all(|(name, text)| {
        let path = folder.join("src").join(name);
        let is_same = |found: String| found.lines().eq(without_modules(text, &absent).lines());
        !path.exists() || files::read_text(&path, limits::SOURCE_FILE).is_ok_and(is_same)
    })
}

/// Writes what `folder` lacks of a crate. Of the games' modules, it gains only the `wanted` ones.
pub fn write_crate(
    folder: &Path,
    sources: Sources,
    manifest: &str,
    wanted: &[String],
    changes: &mut Changes,
) -> Result<()> {
    let is_written = folder.join("Cargo.toml").exists();
    if is_written && wanted.iter().all(|module| has_module(folder, module)) {
        return Ok(());
    }
    let absent = absent_modules(folder, wanted);
    for (name, text) in sources {
        if !absent.iter().any(|module| Path::new(name).starts_with(module)) {
            let path = folder.join("src").join(name);
            changes.write(&path, &without_modules(text, &absent))?;
            // A copy that grows has changed, and cargo must see that.
            if !is_written {
                files::date_as_the_host(&path);
            }
        }
    }
    if is_written {
        return Ok(());
    }
    changes.write(&folder.join("rustfmt.toml"), "disable_all_formatting = true\n")?;
    // The manifest comes last, since it marks the crate as whole.
    let manifest = manifest.replace("{{version}}", env!("CARGO_PKG_VERSION"));
    changes.write(&folder.join("Cargo.toml"), &manifest)
}

/// The games' modules that are neither in the crate in `folder` nor `wanted` there.
fn absent_modules(folder: &Path, wanted: &[String]) -> Vec<String> {
    let mut modules = game_modules();
    modules.retain(|module| !wanted.contains(module) && !has_module(folder, module));
    modules
}

/// `source` without its declarations of `modules`.
fn without_modules(source: &str, modules: &[String]) -> String {
    let remove = |source: String, module| source.replace(&format!("pub mod {module};\n"), "");
    modules.iter().fold(source.to_owned(), remove)
}
