//! Tells the files that Turncoat writes from the user's own.

use std::fs::{self, Metadata};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::files;
use crate::base::{lock, text};

/// How every record that the host writes begins.
pub const RECORD_OPENING: &str = "{\"format\":";
/// Of a build of a game's rules that is kept beside its records.
pub const RULES_EXTENSION: &str = "turncoat-rules";
/// Of what the runs of a record file leave beside it.
pub const RUNS_EXTENSION: &str = "turncoat-runs";
/// Enough of a file to tell what it is.
const SAMPLE: u64 = 1024;

static DESTINATIONS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Declares that this process will put records in `path`, which is unrecognisable while empty.
pub fn declare(path: &Path) {
    let mut destinations = lock(&DESTINATIONS);
    if !destinations.iter().any(|known| known == path) {
        destinations.push(path.to_owned());
    }
}

/// Whether this process's records or output go to `path`.
pub fn is_being_written(path: &Path) -> bool {
    let Ok(file) = fs::metadata(path) else { return false };
    let is_same = |other: Metadata| (other.dev(), other.ino()) == (file.dev(), file.ino());
    is_standard_stream(path)
        || lock(&DESTINATIONS).iter().any(|it| fs::metadata(it).is_ok_and(is_same))
}

/// Whether `path` is where standard output or standard error leads.
pub fn is_standard_stream(path: &Path) -> bool {
    let Ok(file) = rustix::fs::stat(path) else { return false };
    [std::io::stdout().as_fd(), std::io::stderr().as_fd()].into_iter().any(|stream| {
        rustix::fs::fstat(stream)
            .is_ok_and(|it| (it.st_dev, it.st_ino) == (file.st_dev, file.st_ino))
    })
}

/// Whether `path` holds records, their rules, a page or standings as CSV, however it was saved since.
pub fn is_result(path: &Path) -> bool {
    let start = sample(path);
    let is_unused =
        start.is_empty() && path.is_file() && path.extension().is_some_and(|it| it == "jsonl");
    is_unused
        || path.extension().is_some_and(|it| it == RULES_EXTENSION || it == RUNS_EXTENSION)
        || has_record(&start)
        || opens_page(&start)
        || start.replace('"', "").starts_with("game,match,name,bot,build,")
}

pub fn holds_records(path: &Path) -> bool {
    has_record(&sample(path))
}

pub fn is_page(path: &Path) -> bool {
    opens_page(&sample(path))
}

fn sample(path: &Path) -> String {
    text::decode(&files::start(path, SAMPLE))
}

/// Other JSON may have a `format` too, but hardly a `match` and a `game` with it.
fn has_record(start: &str) -> bool {
    start.lines().any(|line| {
        line.trim_start().starts_with(RECORD_OPENING)
            && line.contains("\"match\":")
            && line.contains("\"game\":")
    })
}

fn opens_page(start: &str) -> bool {
    start.starts_with("<!doctype html>") && start.contains("<title>Turncoat")
}
