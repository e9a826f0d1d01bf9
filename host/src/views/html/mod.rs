//! Self-contained pages. The host plays the games again and embeds their scenes as JSON, and the
//! scripts in `scripts/` draw them. `scripts/data.d.ts` describes that JSON.

mod document;
mod game;
mod report;

use serde_json::json;

use crate::records::Replay;
use crate::stats::{Standings, TuningRun};

pub fn replay_page(replay: &Replay) -> String {
    document::page(json!({ "game": game::game(replay) }))
}

/// A page with one section for each tuning run and each match.
pub fn report_page(matches: &[Standings], tunings: &[TuningRun]) -> String {
    document::page(json!({ "report": report::report(matches, tunings) }))
}
