//! Patterns that stand for many bots.

use std::path::{Path, PathBuf};

use crate::base::{Problem, Result};

/// The paths that a pattern such as `entries/*` matches; `None` if `text` is no pattern.
pub(super) fn expand(text: &str, base: &Path) -> Result<Option<Vec<PathBuf>>> {
    if !text.contains(['*', '?', '[']) || base.join(text).exists() {
        return Ok(None);
    }
    let pattern = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(text);
    let paths = glob::glob(&pattern.to_string_lossy())
        .map_err(|error| Problem::new(format!("{text:?} is no pattern: {error}")))?;
    let visible =
        |path: &PathBuf| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.');
    let paths: Vec<PathBuf> = paths.flatten().filter(visible).collect();
    if paths.is_empty() {
        Err(Problem::new(format!("no bot matches {text:?}")))
    } else {
        Ok(Some(paths))
    }
}
