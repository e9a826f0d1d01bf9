//! Where a page's links lead: to replays in the same file, or to other pages of a site.

use std::collections::HashMap;

use crate::stats::Standings;

pub enum Links<'a> {
    /// By key, each replay's number in the report, or why it is not there.
    Within(&'a HashMap<String, Result<usize, String>>),
    /// The way to the site's root.
    Site(&'a str),
}

impl Links<'_> {
    /// The address of a game, or why it has none.
    pub fn game(&self, key: &str, turn: u32) -> Result<String, String> {
        match self {
            Self::Within(replays) => {
                let number = replays.get(key).cloned().unwrap_or_else(|| Err("left out".into()))?;
                Ok(format!("#replay={number}&turn={turn}"))
            }
            Self::Site(root) if turn == 0 => Ok(format!("{root}{}", game_path(key))),
            Self::Site(root) => Ok(format!("{root}{}#turn={turn}", game_path(key))),
        }
    }

    pub fn entrant(&self, standings: &Standings, label: &str) -> Option<String> {
        let Self::Site(root) = self else { return None };
        Some(format!("{root}{}", entrant_path(standings, label)))
    }
}

pub fn game_path(key: &str) -> String {
    format!("games/{key}.html")
}

/// A hash, so that no entrant has a say in a file's name.
pub fn entrant_path(standings: &Standings, label: &str) -> String {
    let names = serde_json::json!([standings.game, standings.match_id, label]).to_string();
    format!("entrants/{}.html", &blake3::hash(names.as_bytes()).to_hex()[..16])
}
