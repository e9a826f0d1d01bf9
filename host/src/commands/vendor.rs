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
    let manifest =
        include_str!("../../templates/api.toml").replace("{{version}}", env!("CARGO_PKG_VERSION"));
    let abi = (api.join("abi"), embedded::ABI, include_str!("../../templates/abi.toml"));
    // The API's manifest comes last, since it marks the copy as whole.
    for (folder, sources, manifest) in [abi, (api.clone(), embedded::API, &manifest)] {
        for (name, text) in sources {
            changes.write(&folder.join("src").join(name), text)?;
        }
        changes.write(&folder.join("rustfmt.toml"), "disable_all_formatting = true\n")?;
        changes.write(&folder.join("Cargo.toml"), manifest)?;
    }
    Ok(api)
}
