//! A `[games.NAME]` table of the config.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use super::entry::Entry;
use super::program_table::{PROGRAM_KEYS, read_program};
use crate::base::Result;
use crate::base::limits::RULES_TIME;
use crate::base::settings::{Parsed, Text, Texts, Whole, Words};
use crate::games::{Better, GameSource, TaskSpec};

/// The keys of each kind of game. The first one chooses that kind.
const KINDS: [&[&str]; 4] = [&["plugin"], PROGRAM_KEYS, &["codingame"], TASK_KEYS];
const TASK_KEYS: &[&str] = &["scorer", "better", "scorer_seconds", "cases"];

#[derive(Deserialize)]
struct TaskTable {
    scorer: Parsed<Words>,
    better: Option<Parsed<Better>>,
    scorer_seconds: Option<Parsed<Whole<1, 86_400>>>,
}

/// `root` is the whole config, whose paths start at `home`.
pub fn read_game(table: Entry, root: Entry, home: &Path) -> Result<GameSource> {
    table.check_keys(&KINDS.concat())?;
    let Some(keys) = KINDS.into_iter().find(|keys| table.get(keys[0]).is_some()) else {
        let kinds = KINDS.map(|keys| format!("`{}`", keys[0])).join(", ");
        return Err(table.error(format!("`{}` needs one of {kinds}", table.key)));
    };
    if let Some(other) = table.entries()?.iter().find(|entry| !keys.contains(&entry.key)) {
        return Err(other.error(format!("a game with `{}` takes no `{}`", keys[0], other.key)));
    }
    if let Some(program) = read_program(table, home)? {
        return Ok(program.into());
    } else if keys == TASK_KEYS {
        return read_task(table, root, home).map(GameSource::task);
    }
    let Parsed::<Text>(path) = table.require(keys[0])?.read()?;
    Ok(match keys[0] {
        "plugin" => GameSource::plugin(home.join(path)),
        _ => GameSource::codingame(&path, home, Some(table.key)),
    })
}

fn read_task(table: Entry, root: Entry, home: &Path) -> Result<TaskSpec> {
    let TaskTable { scorer, better, scorer_seconds } = table.read()?;
    let cases = table.get("cases").or_else(|| map_of_first_match(table.key, root));
    let cases = cases.map(Entry::read::<Parsed<Texts>>).transpose()?;
    Ok(TaskSpec {
        name: table.key.to_owned(),
        scorer: scorer.0,
        scorer_time: scorer_seconds.map_or(RULES_TIME, |seconds| Duration::from_secs(seconds.0)),
        better: better.map_or(Better::Higher, |better| better.0),
        cases: cases.iter().flat_map(|cases| &cases.0).map(|path| home.join(path)).collect(),
        home: home.to_owned(),
        location: table.require("scorer")?.location(),
    })
}

fn map_of_first_match<'a>(game: &str, root: Entry<'a>) -> Option<Entry<'a>> {
    let is_of_game = |table: &Entry| {
        table.get("game").is_some_and(|name| name.read::<String>().is_ok_and(|name| name == game))
    };
    let matches = root.get("matches")?.entries().ok()?;
    matches.into_iter().filter(is_of_game).find_map(|table| table.get("map"))
}
