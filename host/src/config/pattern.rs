//! Patterns that stand for many bots.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::{Error, Result, notice};
use crate::builds::is_clutter;

/// The bots that a pattern such as `entries/*` matches; `None` if `text` is no pattern.
pub(super) fn expand(text: &str, base: &Path) -> Result<Option<Vec<PathBuf>>> {
    // The shell may have expanded the pattern already.
    if Path::new(text).ends_with("__MACOSX") {
        return Ok(Some(Vec::new()));
    }
    if !is_pattern(text) || base.join(text).exists() {
        return Ok(None);
    }
    let pattern = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(text);
    let paths = glob::glob(&pattern.to_string_lossy())
        .map_err(|error| Error::new(format!("{text:?} is no pattern: {error}")))?;
    // Folders that the user spelled out are wanted, whatever they are called.
    let wild =
        Path::new(text).iter().skip_while(|part| !is_pattern(&part.to_string_lossy())).count();
    let is_entry = |path: &PathBuf| {
        !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
            && !path.ancestors().take(wild).any(is_clutter)
            && !is_unpacked_archive(path)
    };
    let (empty, paths): (Vec<_>, Vec<_>) =
        paths.flatten().filter(is_entry).partition(|it| is_empty(it));
    for folder in empty {
        notice::say(format_args!("passed over {}, which is empty", folder.display()));
    }
    if paths.is_empty() {
        Err(Error::new(format!("no bot matches {text:?}")))
    } else {
        Ok(Some(paths))
    }
}

pub(super) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

fn is_unpacked_archive(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let mut folders =
        [".zip", ".tar.gz", ".tgz", ".tar"].iter().filter_map(|it| name.strip_suffix(it));
    folders.any(|folder| Path::new(folder).is_dir())
}

/// A folder that cannot be read is not empty, so that its error is shown.
fn is_empty(path: &Path) -> bool {
    let mut entries = WalkDir::new(path).into_iter().filter_entry(|it| !is_clutter(it.path()));
    path.is_dir() && entries.all(|entry| entry.is_ok_and(|entry| entry.file_type().is_dir()))
}
