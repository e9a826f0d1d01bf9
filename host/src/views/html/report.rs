//! A report in one file: the standings, and replays of as many linked games as there is room for.

use std::collections::{HashMap, HashSet};

use super::document::Document;
use super::game::{self, Audience};
use super::links::Links;
use super::section::{self, Report};
use crate::base::limits::Limit;
use crate::contracts::Record;
use crate::records::Replayer;
use crate::stats::{Notable, Standings};
use crate::views::names;

/// The replays of one report, all together.
const REPLAYS: Limit = Limit(4 * 1024 * 1024);
/// A longer game would not fit, and is not played again to find that out.
const MOST_TURNS: usize = 20_000;

/// The keys of the games that a report links to, and whose records the standings do not hold.
pub fn linked_games(matches: &[Standings]) -> HashSet<String> {
    matches.iter().flat_map(section::examples).map(|(_, game)| game.address.clone()).collect()
}

/// `linked` has the records of the [`linked_games`] that could be found.
pub fn report_page(report: &Report, linked: &HashMap<String, Record>) -> String {
    let wanted: Vec<_> = report.matches.iter().map(|standings| wanted(standings, linked)).collect();
    let (mut replayer, mut room) = (Replayer::default(), REPLAYS.0);
    let (mut replays, mut games) = (HashMap::new(), Vec::new());
    // The matches take turns, so that the first cannot use up the room.
    for place in 0..wanted.iter().map(Vec::len).max().unwrap_or(0) {
        for (record, names) in wanted.iter().filter_map(|games| games.get(place)) {
            replays.entry(record.address()).or_insert_with(|| {
                let game = replay(&mut replayer, record, names, room)?;
                room -= game.len();
                games.push(game);
                Ok(games.len() - 1)
            });
        }
    }
    let page = report.data(&Links::Within(&replays), &mut replayer);
    Document { page, games, root: None }.into_html()
}

/// A match's games with their seats' names. Those on the first screen come first.
fn wanted<'a>(
    standings: &'a Standings,
    linked: &'a HashMap<String, Record>,
) -> Vec<(&'a Record, Vec<String>)> {
    let faults = standings.bots.iter().filter_map(|row| row.fault.as_ref());
    let faults = faults.map(|fault| &standings.notable[fault.notable]);
    let notable = |game: &'a Notable| (&game.record, names::of_notable(standings, game));
    let examples = section::examples(standings).into_iter().filter_map(|(_, game)| {
        let names = names::of_rows(standings, game.seats.iter().map(|seat| seat.row));
        Some((linked.get(&game.address)?, names))
    });
    faults.map(notable).chain(examples).chain(standings.notable.iter().map(notable)).collect()
}

/// The game's data, or why the report goes without it.
fn replay(
    replayer: &mut Replayer,
    record: &Record,
    names: &[String],
    room: usize,
) -> Result<String, String> {
    if record.seats.iter().any(|seat| seat.think_us.len() > MOST_TURNS) {
        return Err(format!("left out: a report holds no game of over {MOST_TURNS} turns"));
    }
    let replay = replayer.open(record.clone()).map_err(|error| error.to_string())?;
    let game = game::game(&replay, names, room, Audience::Owner);
    game.ok_or_else(|| format!("left out: a report holds {REPLAYS} of replays"))
}
