//! Finds the builds of a game's rules that the games in a record file go by.

use std::path::Path;

use super::reader;
use crate::base::text;
use crate::contracts::Record;
use crate::games::EarlierRules;
use crate::platform::files;

/// Only so many of the builds that were played last are compared with the one in play.
const MOST_BUILDS: usize = 16;
const GAMES_PER_BUILD: usize = 100;

/// The builds of `game` in `file`. First comes the one that `build` went by when it last played,
/// and then the others from the newest. What is wrong with the file is told when it is opened.
pub fn earlier_rules(file: &Path, game: &str, build: &str) -> Vec<EarlierRules> {
    let Some(Ok(source)) = file.is_file().then(|| files::open(file)) else { return Vec::new() };
    let game = text::canonical(game);
    let mut earlier: Vec<EarlierRules> = Vec::new();
    let mut own = None;
    let _ = reader::read(source, file, |record| {
        let Some(goes_by) = goes_by(&record).filter(|_| record.game == game) else { return };
        if record.rules() == Some(build) {
            own = Some(goes_by.clone());
        }
        let mut rules = match earlier.iter().position(|rules| rules.build == goes_by) {
            Some(place) => earlier.remove(place),
            None => EarlierRules { build: goes_by, games: Vec::new() },
        };
        if rules.games.len() < GAMES_PER_BUILD {
            rules.games.push(Record { events: Vec::new(), ..record });
        }
        let place = earlier.first().is_some_and(|first| Some(&first.build) == own.as_ref());
        let is_own = Some(&rules.build) == own.as_ref();
        earlier.insert(usize::from(place && !is_own), rules);
        earlier.truncate(MOST_BUILDS);
    });
    earlier
}

fn goes_by(record: &Record) -> Option<String> {
    let first = record.details.get("same_rules_as").and_then(|build| build.as_str());
    first.or(record.rules()).map(str::to_owned)
}
