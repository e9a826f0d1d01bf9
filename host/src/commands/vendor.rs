//! Writes out the plugin API that the binary carries, so that a user's crate needs no registry
//! entry for it and no checkout of Turncoat.

use std::path::{Path, PathBuf};

use super::changes::Changes;
use crate::base::{Result, embedded};

pub const FOLDER: &str = "turncoat-api";

/// Puts the API under `root`, unless it is there already. Gives its folder.
pub fn write(root: &Path, changes: &mut Changes) -> Result<PathBuf> {
    let api = root.join(FOLDER);
    if api.join("Cargo.toml").exists() {
        return Ok(api);
    }
    // The API's manifest comes last, since it marks the copy as whole.
    write_crate(
        &api.join("abi"),
        embedded::ABI,
        include_str!("../../templates/abi.toml"),
        changes,
    )?;
    write_crate(&api, embedded::API, include_str!("../../templates/api.toml"), changes)?;
    Ok(api)
}

/// Puts the bundled strategies into the folder of an `api` that [`write()`] has just written.
pub fn write_bundled(api: &Path, changes: &mut Changes) -> Result<()> {
    let manifest = include_str!("../../templates/bundled.toml");
    write_crate(&api.join("bundled"), embedded::BUNDLED, manifest, changes)
}

pub fn write_crate(
    folder: &Path,
    sources: &[(&str, &str)],
    manifest: &str,
    changes: &mut Changes,
) -> Result<()> {
    for (name, text) in sources {
        changes.write(&folder.join("src").join(name), text)?;
    }
    changes.write(&folder.join("rustfmt.toml"), "disable_all_formatting = true\n")?;
    let manifest = manifest.replace("{{version}}", env!("CARGO_PKG_VERSION"));
    changes.write(&folder.join("Cargo.toml"), &manifest)
}
