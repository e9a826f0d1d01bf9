//! Writes a new game: the crates `rules` and `bot`, and a config.

use std::path::Path;

use super::crates::{self, BOT_MANIFEST, Made, fill};
use super::names;
use crate::base::Result;
use crate::commands::changes::Changes;
use crate::commands::workspace;

const RULES_MANIFEST: &str = include_str!("../../../templates/game/rules.toml");
const RULES: &str = include_str!("../../../templates/game/rules.rs.in");
const TESTS: &str = include_str!("../../../templates/game/tests.rs.in");
const BOT: &str = include_str!("../../../templates/game/bot.rs.in");
const CONFIG: &str = include_str!("../../../templates/game/config.toml.in");
const STYLE: &str = "use_small_heuristics = \"Max\"\n";
const WORKSPACE: &str = "[workspace]\nresolver = \"3\"\nmembers = [\"rules\", \"bot\"]\n";
const PYTHON: [(&str, &str); 3] = [
    ("referee.py", include_str!("../../../templates/python/referee.py")),
    ("bot.py", include_str!("../../../templates/python/bot.py")),
    ("config.toml", include_str!("../../../templates/python/config.toml.in")),
];

/// Writes a referee program in place of the crates, with a bot and a config.
pub fn write_in_python(folder: &Path, changes: &mut Changes) -> Result<Made> {
    let game = names::game(&folder.file_name().unwrap_or_default().to_string_lossy());
    for (file, template) in PYTHON {
        changes.write(&folder.join(file), &fill(template, &[("game", &game)]))?;
    }
    let what = format!("the game {game} and a bot for it");
    Ok(Made { what, source: "referee.py", workspace: None })
}

pub fn write(folder: &Path, changes: &mut Changes) -> Result<Made> {
    let game = names::game(&folder.file_name().unwrap_or_default().to_string_lossy());
    let (rules, bot, package) = (folder.join("rules"), folder.join("bot"), format!("{game}-rules"));
    let values = [("game", &*game), ("rules", &names::library(&package))];
    changes.write(&folder.join("config.toml"), &fill(CONFIG, &values))?;

    let mut manifest = fill(RULES_MANIFEST, &[("name", &package)]);
    let workspace = crates::begin(&rules, folder, &manifest, changes)?;
    if workspace.is_none() {
        changes.write(&folder.join("rustfmt.toml"), STYLE)?;
    }
    let api = crates::api(workspace.as_ref(), folder, &[], changes)?;
    manifest += &crates::api_dependency(&api, &rules);
    changes.write(&rules.join("Cargo.toml"), &manifest)?;

    let mut manifest = fill(BOT_MANIFEST, &[("name", &format!("{game}-bot"))]);
    crates::begin(&bot, folder, &manifest, changes)?;
    manifest += &crates::api_dependency(&api, &bot);
    manifest += &crates::dependency(&package, &rules, &bot);
    changes.write(&bot.join("Cargo.toml"), &manifest)?;

    for (file, source) in
        [("rules/src/lib.rs", RULES), ("rules/tests/rules.rs", TESTS), ("bot/src/lib.rs", BOT)]
    {
        crates::write_source(&folder.join(file), &fill(source, &values), changes)?;
    }
    match workspace {
        Some(_) => workspace::finish(&bot, changes)?,
        None => crates::write_root(folder, WORKSPACE, changes)?,
    }
    Ok(Made {
        what: format!("the game {game} and a bot for it"),
        source: "rules/src/lib.rs",
        workspace: workspace.map(|it| it.root),
    })
}
