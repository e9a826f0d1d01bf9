//! Self-contained pages. The host plays the games again and embeds their pictures as JSON, and the
//! scripts in `scripts/` draw them. `scripts/data.d.ts` describes that JSON.

mod document;
mod film;
mod report;

use serde_json::json;

use crate::arena::Replay;
use crate::arena::stats::Standings;
use crate::contracts::Game;

pub fn replay_page(replay: &Replay) -> String {
    document::page(json!({ "film": film::film(replay) }))
}

/// A page with one section for each match.
pub fn report_page(sections: &[(Option<&'static dyn Game>, Standings)]) -> String {
    document::page(json!({ "report": report::report(sections) }))
}
