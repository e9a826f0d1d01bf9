//! Writes the package that gives an exported bot its `main`.

use std::fs::File;
use std::path::PathBuf;

use turncoat_plugin_api::wire;

use crate::base::{Result, embedded, short_hash};
use crate::bots::Build;
use crate::builds::cache;
use crate::commands::changes::Changes;
use crate::commands::vendor;
use crate::contracts::ProgramProtocol;

const MANIFEST: &str = include_str!("../../../templates/export/Cargo.toml.in");
const STANDALONE_MANIFEST: &str = include_str!("../../../templates/export/standalone.toml");
const MAIN: &str = include_str!("../../../templates/export/main.rs.in");

/// Gives the package's folder in the cache, and the hold on it.
pub fn write(build: &Build, game: &str, protocol: ProgramProtocol) -> Result<(PathBuf, File)> {
    let sources = [embedded::ABI, embedded::API, embedded::BUNDLED, embedded::STANDALONE].concat();
    let texts = sources.iter().map(|(_, text)| *text).chain([MANIFEST, STANDALONE_MANIFEST]);
    let (folder, lock) =
        cache::build_folder("package", &short_hash(texts.collect::<String>().as_bytes()))?;
    let mut changes = Changes::default();
    // The manifest comes last, since it marks the rest as whole.
    if !folder.join("Cargo.toml").exists() {
        // Cargo tells packages apart by their paths within a workspace. This is not a bot's API's.
        let sources = folder.join("sources");
        vendor::write(&sources.join(vendor::FOLDER), &vendor::game_modules(), &mut changes)?;
        let standalone = sources.join("standalone");
        vendor::write_crate(
            &standalone,
            embedded::STANDALONE,
            STANDALONE_MANIFEST,
            &vendor::game_modules(),
            &mut changes,
        )?;
        changes.write(&folder.join("Cargo.toml"), MANIFEST)?;
    }
    changes.write(&folder.join("src/main.rs"), &main(build, game, protocol))?;
    changes.keep();
    Ok((folder, lock))
}

/// `Debug` writes each value as a Rust literal, so no name can become code.
fn main(build: &Build, game: &str, protocol: ProgramProtocol) -> String {
    let (rules, module) = match protocol {
        ProgramProtocol::Files(_) => ("None", game.replace('-', "_")),
        _ => ("Some(&turncoat_game_v1)", "none".into()),
    };
    let fields = format!(
        "rules: {rules}, game: {game:?}, strategy: {:?}, params: &{:?}, budget_ms: {:?}",
        build.version.strategy.as_deref().unwrap_or_default(),
        wire::encode(&build.version.params),
        build.settings.budget_ms,
    );
    MAIN.replace("{{module}}", &module).replace("{{fields}}", &fields)
}
