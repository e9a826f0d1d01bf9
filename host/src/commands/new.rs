//! `new`: makes a plugin crate.

use std::path::{Component, Path, PathBuf};

use clap::Args;

use super::changes::Changes;

use super::{vendor, workspace};
use crate::base::{Error, Result, notice, text};
use crate::bots::Tool;
use crate::contracts::HUMAN;
use crate::games::{self, BuiltIn};

/// Names that cargo refuses, or that the crate's own dependencies have.
const RESERVED: &[&str] = &[
    "test",
    "std",
    "core",
    "alloc",
    "self",
    "crate",
    "super",
    "serde",
    "turncoat-abi",
    "turncoat-plugin-api",
    vendor::FOLDER,
];

#[derive(Args)]
pub struct Arguments {
    /// The crate's folder, which must be new or empty
    path: PathBuf,
    /// The game that the bot plays
    #[arg(long, value_parser = parse_game)]
    game: &'static BuiltIn,
}

fn parse_game(name: &str) -> Result<&'static BuiltIn, String> {
    let names = games::BUILT_IN.iter().map(|game| &game.info.id);
    let unknown = || Error::new(format!("there is no game named {name:?}")).suggest(name, names);
    games::built_in(name).ok_or_else(|| unknown().to_string())
}

pub fn new(Arguments { path, game }: &Arguments) -> Result<()> {
    let is_content =
        |entry: std::fs::DirEntry| entry.file_name() != ".git" && entry.file_name() != ".turncoat";
    let mut changes = Changes::default();
    if !path.is_file() {
        // Only once it is made does a path such as `new/..` show what it names.
        changes.make_folder(path)?;
    }
    if std::fs::read_dir(path).map_or(true, |entries| entries.flatten().any(is_content)) {
        return Err(
            Error::new(format!("{} exists and is not empty", path.display())).hint("another name")
        );
    }
    let folder = path.canonicalize().map_err(|error| Error::file("create", path, error))?;
    let name = crate_name(&folder.file_name().unwrap_or_default().to_string_lossy(), game);
    let root = write_crate(&folder, &name, game, &mut changes)?;
    changes.keep();
    if Tool::new(&folder, ["git", "rev-parse", "--git-dir"]).run().is_err()
        && root.is_none()
        && let Err(error) = Tool::new(&folder, ["git", "init", "--quiet"]).run()
    {
        notice::warn(error.under("no git repository was made"));
    }
    let member =
        root.map(|root| format!(", in the workspace at {}", root.display())).unwrap_or_default();
    notice::say(format_args!(
        "made the {} bot {name}{member}\n  cd {}\n  turncoat run    # then edit src/lib.rs, and save",
        game.info.id,
        text::shell_word(path)
    ));
    Ok(())
}

/// Gives the root of the workspace that the crate has joined, if any.
fn write_crate(
    folder: &Path,
    name: &str,
    game: &BuiltIn,
    changes: &mut Changes,
) -> Result<Option<PathBuf>> {
    let fill = |template: &str| template.replace("{{name}}", name);
    let mut manifest = fill(include_str!("../../templates/plugin.toml"));
    changes.write(&folder.join("src/lib.rs"), &fill(game.starter.strategy))?;
    changes.write(&folder.join("config.toml"), &fill(game.starter.config))?;
    // Cargo needs a manifest to say where the crate belongs, which decides where the API is.
    changes.write(&folder.join("Cargo.toml"), &manifest)?;
    let (root, api) = workspace::join(folder, changes)?.map(|it| (it.root, it.api)).unzip();
    let api = match api.flatten() {
        Some(api) => api,
        None => vendor::write(root.as_deref().unwrap_or(folder), changes)?,
    };
    let api = toml_edit::Value::from(relative(&api, folder));
    manifest += &format!("turncoat-plugin-api = {{ path = {api} }}\n");
    if root.is_none() {
        manifest += include_str!("../../templates/workspace.toml");
        changes.write(&folder.join(".gitignore"), "/target\n")?;
    }
    changes.write(&folder.join("Cargo.toml"), &manifest)?;
    if root.is_some() {
        workspace::load(folder)?;
    }
    Ok(root)
}

/// A name that serves as a crate's, a TOML key and a bot's, and hides no bundled bot.
fn crate_name(folder: &str, game: &BuiltIn) -> String {
    let words = folder
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    let is_taken = RESERVED.contains(&name.as_str())
        || name == HUMAN
        || game.info.bundled.iter().any(|it| it.name == name);
    match name.chars().next() {
        None => "my-bot".into(),
        Some(first) if first.is_ascii_digit() || is_taken => format!("my-{name}"),
        Some(_) => name,
    }
}

/// The way to `target` from `folder`. Both are canonical.
fn relative(target: &Path, folder: &Path) -> String {
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(target.components().skip(shared)).collect::<PathBuf>().to_string_lossy().into_owned()
}
