//! A contest as static pages: the standings, a page for each entrant, and one for each game.

use std::collections::HashMap;

use serde_json::json;

pub use super::document::SCRIPT;
use super::document::{self, Document, STYLE};
use super::entrant;
use super::game::{self, Audience};
use super::links::{self, Links};
use super::section::Report;
use crate::base::Error;
use crate::contracts::Record;
use crate::records::Replayer;
use crate::stats::{GameEntry, Standings};
use crate::views::{names, tables};

/// The folders that hold a site's other pages.
pub const FOLDERS: [&str; 2] = ["entrants", "games"];
const UP: &str = "../";

/// A path from the site's root, and what the file holds.
type File = (String, String);

pub struct Site<'a> {
    matches: &'a [Standings],
    /// By key, the games that have no page yet. One that counts for no one has no entry.
    pending: HashMap<&'a str, (&'a Standings, Option<&'a GameEntry>)>,
    replayer: Replayer,
    /// Whether a page may tell why its game cannot be replayed, which names files.
    tells_causes: bool,
}

pub struct GamePage {
    pub file: File,
    /// Why the page has no true replay.
    pub failure: Option<Error>,
}

impl<'a> Site<'a> {
    pub fn new(matches: &'a [Standings], tells_causes: bool) -> Self {
        let mut pending = HashMap::new();
        for standings in matches {
            let games = &standings.examples;
            pending.extend(games.all.iter().map(|game| (&*game.address, (standings, Some(game)))));
            pending.extend(games.uncounted.iter().map(|(key, _)| (&**key, (standings, None))));
        }
        Self { matches, pending, replayer: Replayer::default(), tells_causes }
    }

    /// The files that all pages share.
    pub fn shared_files() -> [File; 2] {
        [(SCRIPT.into(), document::script()), (STYLE.into(), document::style())]
    }

    pub fn first_page(&mut self, report: &Report) -> File {
        let page = report.data(&Links::Site(""), &mut self.replayer);
        ("index.html".into(), Document { page, games: Vec::new(), root: Some("") }.into_html())
    }

    pub fn entrant_pages(&self) -> impl Iterator<Item = File> + use<'a> {
        self.matches.iter().flat_map(|standings| {
            let bots = tables::bots(standings);
            (0..bots.rows.len()).map(move |place| {
                let entrant = entrant::entrant(standings, &bots, place, &Links::Site(UP));
                let page = json!({ "entrant": entrant, "trail": [home(standings)] });
                let html = Document { page, games: Vec::new(), root: Some(UP) }.into_html();
                (links::entrant_path(standings, &bots.rows[place][1]), html)
            })
        })
    }

    /// The page of `record`, if the site lists that game and has no page for it yet.
    pub fn game_page(&mut self, record: Record) -> Option<GamePage> {
        let key = record.address();
        let (standings, entry) = self.pending.remove(&*key)?;
        let mut rows: Vec<usize> = entry.iter().flat_map(|it| &it.seats).map(|it| it.row).collect();
        let names = match entry {
            Some(_) => names::of_rows(standings, rows.iter().copied()),
            None => names::of_seats(&record),
        };
        rows.sort_unstable();
        rows.dedup();
        let entrants = rows.into_iter().map(|row| {
            let label = &standings.bots[row].label;
            json!({ "text": label, "href": Links::Site(UP).entrant(standings, label) })
        });
        let trail: Vec<_> = [home(standings)].into_iter().chain(entrants).collect();
        let (mut page, scores) = (json!({ "trail": trail }), names::scores(&names, &record));
        let mut games = Vec::new();
        let failure = match self.replayer.open(record) {
            Ok(replay) => {
                page["replay"] = json!({ "turn": 0 });
                games.extend(game::game(&replay, &names, usize::MAX, Audience::Public));
                let headline = format!("game {} differs from its record", replay.record.index);
                replay.mismatch.map(|mismatch| Error::new(headline).detail(mismatch))
            }
            Err(error) => {
                let reason = match self.tells_causes {
                    true => error.to_string(),
                    false => "the game cannot be replayed".into(),
                };
                page["failure"] = json!({ "title": scores, "reason": reason });
                Some(error)
            }
        };
        let html = Document { page, games, root: Some(UP) }.into_html();
        Some(GamePage { file: (links::game_path(&key), html), failure })
    }

    /// How many of the listed games have no page yet.
    pub fn missing(&self) -> usize {
        self.pending.len()
    }
}

fn home(standings: &Standings) -> serde_json::Value {
    let text = standings.name.as_ref().map_or("standings".into(), |it| format!("{it}: standings"));
    json!({ "text": text, "href": format!("{UP}index.html") })
}
