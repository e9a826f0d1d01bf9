//! The patterns in a cargo workspace's `members`.
//!
//! Cargo refuses a whole workspace if a pattern fits a folder that is no crate, and it cannot be
//! asked about a folder that is yet to be made.

use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

/// Whether the workspace with this `manifest` takes `folder`, named from its root, for a crate.
pub fn claims(manifest: &str, folder: &Path) -> bool {
    let members = entries(manifest, "members");
    let is_under = |entries: &[PathBuf]| entries.iter().any(|entry| folder.starts_with(entry));
    // Nothing can be excluded from under a member that is named in full.
    let is_excluded = is_under(&entries(manifest, "exclude")) && !is_under(&members);
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let fits = |member: &PathBuf| {
        Pattern::new(&member.to_string_lossy())
            .is_ok_and(|pattern| pattern.matches_path_with(folder, options))
    };
    !is_excluded && members.iter().any(fits)
}

/// The paths in the list `key` of the manifest's `[workspace]`.
pub fn entries(manifest: &str, key: &str) -> Vec<PathBuf> {
    let manifest: toml::Table = manifest.parse().unwrap_or_default();
    let list = manifest.get("workspace").and_then(|workspace| workspace.get(key)?.as_array());
    let plain = |entry: &str| {
        Path::new(entry).components().filter(|part| *part != Component::CurDir).collect()
    };
    list.into_iter().flatten().filter_map(toml::Value::as_str).map(plain).collect()
}
