//! Pages. The host plays the games again, and embeds their scenes and every figure as JSON. The
//! scripts in `scripts/` draw them, and `scripts/data.d.ts` describes that JSON.

mod dialogue;
mod document;
mod drawings;
mod entrant;
mod game;
mod league;
mod links;
mod numbering;
mod picture;
mod report;
mod section;
mod site;
mod task;

pub use report::{linked_games, report_page};
pub use section::Report;
use serde_json::json;
pub use site::{FOLDERS, GamePage, SCRIPT, Site};

use self::document::Document;
use self::game::Audience;
use super::names;
use crate::records::Replay;

/// A page that opens on `turn`.
pub fn replay_page(replay: &Replay, turn: usize) -> String {
    let game = game::game(replay, &names::of_seats(&replay.record), usize::MAX, Audience::Owner);
    let games = Vec::from_iter(game);
    Document { page: json!({ "replay": { "turn": turn } }), games, root: None }.into_html()
}
