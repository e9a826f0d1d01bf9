//! Whether `setup_ms` is part of a match's hash.
//!
//! It is, unless it has its default. But the first two releases neither hashed nor stored it, so a
//! run that one of them began goes on under its own hash.

use std::path::Path;
use std::time::Duration;

use crate::base::text;
use crate::builds::BotSettings;
use crate::contracts::{EventKind, Record};
use crate::platform::files;
use crate::records;

/// The `setup_ms` to hash, if any. `is_same_otherwise` picks the records in `out` that were played
/// under the same conditions, but for this limit.
pub fn to_hash(
    bots: &BotSettings,
    out: Option<&Path>,
    is_same_otherwise: impl Fn(&Record) -> bool,
) -> Option<u64> {
    let millis = bots.setup_ms.filter(|&millis| Some(millis) != bots.usual_setup_ms())?;
    let mut has_earlier_run = false;
    let mut had_another_limit = false;
    if let Some(path) = out.filter(|path| path.is_file())
        && let Ok(file) = files::open(path)
    {
        // The store tells what is wrong with the file, once it opens it.
        let _ = records::read(file, path, |record| {
            if is_same_otherwise(&record) {
                has_earlier_run |= record.setup_ms.is_none();
                had_another_limit |= shows_another_limit(&record, Duration::from_millis(millis));
            }
        });
    }
    (!has_earlier_run || had_another_limit).then_some(millis)
}

/// A timeout between turns says what the bot was doing, and names its limit.
fn shows_another_limit(record: &Record, limit: Duration) -> bool {
    let named = format!(" in {}", text::duration(limit));
    let mut timeouts = record.events.iter().filter(|event| event.kind == EventKind::Timeout);
    timeouts.any(|event| event.text.starts_with("while ") && !event.text.contains(&named))
}
