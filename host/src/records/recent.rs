//! Where the recent runs of a folder are kept, and which of them is the latest.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use crate::base::limits::{CONFIG_FILE, RECENT_RUNS};
use crate::base::{Error, Result, members};
use crate::platform::{cache, files, own_files};

const FOLDER: &str = ".turncoat";
const RUNS_KEPT: usize = 50;
/// How many folders the cache remembers runs for.
const HOMES_KEPT: usize = 256;
/// A run makes this much room for itself at a time.
const GROWTH: u64 = RECENT_RUNS.0 as u64 / 8;

/// The record file of the run that was last written to from `home`.
pub fn latest(home: &Path) -> Result<PathBuf> {
    let folders = [Ok(home.join(FOLDER).join("runs")), cached(home)];
    let entries = folders.into_iter().flatten().flat_map(fs::read_dir).flatten().flatten();
    let newest = entries
        .filter(|entry| !is_rules(&entry.path()))
        .filter_map(|entry| Some((fs::metadata(entry.path()).ok()?.modified().ok()?, entry.path())))
        .max();
    let path = newest.map(|(_, path)| fs::read_link(&path).unwrap_or(path));
    path.ok_or_else(|| {
        Error::new("no games have been played here yet").hint("turncoat run, or name a record file")
    })
}

/// Lets [`latest`] find a file that the user named, and writes nothing to `home`.
pub(super) fn mark_as_latest(home: &Path, file: &Path) -> io::Result<()> {
    let runs = cached(home)?;
    let link = runs.join("named.jsonl");
    make_room(&runs)?;
    files::remove(&link)?;
    files::link(&file.canonicalize()?, &link)
}

/// A name for the record file of a run that begins now.
pub(super) fn new_run(home: &Path) -> PathBuf {
    let beside = home.join(FOLDER);
    let elsewhere = cached(home).ok().filter(|_| !can_hold_runs(home));
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    elsewhere.unwrap_or(beside.join("runs")).join(format!("{now}-{}.jsonl", std::process::id()))
}

/// Makes a folder of runs, and leaves room in it for one more.
pub(super) fn make_room(runs: &Path) -> io::Result<()> {
    fs::create_dir_all(runs)?;
    let above = runs.parent().unwrap_or(runs);
    if above.ends_with(FOLDER) {
        fs::write(above.join(".gitignore"), "*\n")?;
    } else if above.ends_with("turncoat/runs") {
        files::prune_among(above, HOMES_KEPT, u64::MAX, |home| {
            !has_a_run_in_progress(&above.join(home))
        });
    }
    remove_oldest(runs, RUNS_KEPT - 1);
    Ok(())
}

/// Drops older runs as the one in `file` grows from `before` to `after` bytes.
pub(super) fn make_room_to_grow(file: &Path, before: u64, after: u64) {
    if before / GROWTH < after / GROWTH {
        remove_oldest(file.parent().unwrap_or(file), RUNS_KEPT);
    }
}

/// Leaves the `most` newest runs, as far as they fit. A run in progress is locked, and always stays.
fn remove_oldest(runs: &Path, most: usize) {
    // A file that someone named and put here is theirs to remove.
    let is_run =
        |name: &str| name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-') == ".jsonl";
    files::prune_among(runs, most, RECENT_RUNS.0 as u64 - GROWTH, is_run);
    remove_unused_rules(runs);
}

fn has_a_run_in_progress(runs: &Path) -> bool {
    let mut entries = fs::read_dir(runs).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.any(|path| !path.is_symlink() && files::is_locked(&path))
}

fn can_hold_runs(home: &Path) -> bool {
    let folder = home.join(FOLDER);
    let is_welcome = folder.exists() || !would_be_a_member(home);
    let runs = folder.join("runs");
    let nearest = [runs, folder, Path::new(".").join(home)].into_iter().find(|it| it.exists());
    is_welcome && nearest.is_some_and(|folder| tempfile::tempfile_in(folder).is_ok())
}

fn is_rules(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == own_files::RULES_EXTENSION)
}

/// A run marks its rules as used after it has begun. So none needs rules that were last used before
/// the oldest run began.
fn remove_unused_rules(runs: &Path) {
    let paths = fs::read_dir(runs).into_iter().flatten().flatten().map(|entry| entry.path());
    let (rules, records): (Vec<_>, Vec<_>) = paths.partition(|path| is_rules(path));
    let began = |run: &PathBuf| run.file_name()?.to_str()?.split_once('-')?.0.parse::<u32>().ok();
    let oldest = records.iter().filter(|path| !path.is_symlink()).map(began).min().flatten();
    // A file's time is coarser than the clock that names a run.
    let oldest =
        SystemTime::UNIX_EPOCH + Duration::from_secs(oldest.unwrap_or(0).saturating_sub(2).into());
    for path in rules {
        if path.metadata().and_then(|file| file.modified()).is_ok_and(|used| used < oldest) {
            let _ = files::remove(&path);
        }
    }
}

fn cached(home: &Path) -> io::Result<PathBuf> {
    cache::place("runs", &Path::new(".").join(home))
}

/// Whether a cargo workspace around `home` would take a folder of the runs for a crate.
fn would_be_a_member(home: &Path) -> bool {
    let Ok(home) = Path::new(".").join(home).canonicalize() else { return false };
    let folders = [home.join(FOLDER), home.join(FOLDER).join("runs")];
    home.ancestors().any(|root| {
        let manifest = files::read_text(&root.join("Cargo.toml"), CONFIG_FILE).unwrap_or_default();
        let mut inside = folders.iter().filter_map(|folder| folder.strip_prefix(root).ok());
        inside.any(|folder| members::claims(&manifest, folder))
    })
}
