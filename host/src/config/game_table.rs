//! A `[games.NAME]` table of the config.

use std::path::Path;

use super::entry::Entry;
use super::program_table::{PROGRAM_KEYS, read_program};
use crate::base::Result;
use crate::base::settings::{Parsed, Text};
use crate::games::GameSource;

/// The keys of each kind of game. The first one chooses that kind.
const KINDS: [&[&str]; 3] = [&["plugin"], PROGRAM_KEYS, &["codingame"]];

/// Paths start at `home`.
pub fn read_game(table: Entry, home: &Path) -> Result<GameSource> {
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
    }
    let Parsed::<Text>(path) = table.require(keys[0])?.read()?;
    Ok(match keys[0] {
        "plugin" => GameSource::plugin(home.join(path)),
        _ => GameSource::codingame(&path, home, Some(table.key)),
    })
}
