//! `new`: makes a plugin crate.

use std::path::{Component, Path, PathBuf};

use clap::Args;
use toml_edit::DocumentMut;

use super::cli::parse_game;
use super::vendor::{self, create};
use crate::base::{Problem, Result, limits, notice, text};
use crate::bots::Tool;
use crate::contracts::Game;
use crate::platform::files;
use crate::views::terminal::HUMAN;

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
    /// khiva or radio-spies
    #[arg(long, value_parser = parse_game)]
    game: &'static dyn Game,
}

pub fn new(Arguments { path, game }: &Arguments) -> Result<()> {
    let is_content =
        |entry: std::fs::DirEntry| entry.file_name() != ".git" && entry.file_name() != ".turncoat";
    if path.is_file()
        || std::fs::read_dir(path).is_ok_and(|entries| entries.flatten().any(is_content))
    {
        return Err(Problem::new(format!("{} exists and is not empty", path.display()))
            .hint("another name"));
    }
    let folder = std::fs::create_dir_all(path).and_then(|()| path.canonicalize());
    let folder = folder.map_err(|error| Problem::file("create", path, error))?;
    let name = crate_name(&folder.file_name().unwrap_or_default().to_string_lossy(), *game);
    let root = join_workspace(&folder)?;
    let api = vendor::write(root.as_ref().unwrap_or(&folder))?;

    let fill = |template: &str| template.replace("{{name}}", &name);
    let mut manifest = fill(include_str!("../../templates/plugin.toml"))
        .replace("{{api}}", &relative(&api, &folder));
    if root.is_none() {
        manifest += include_str!("../../templates/workspace.toml");
        create(&folder.join(".gitignore"), "/target\n")?;
    }
    create(&folder.join("Cargo.toml"), &manifest)?;
    create(&folder.join("src/lib.rs"), &fill(game.profile().starter.strategy))?;
    create(&folder.join("config.toml"), &fill(game.profile().starter.config))?;
    if Tool::new(&folder, ["git", "rev-parse", "--git-dir"]).run().is_err()
        && root.is_none()
        && let Err(problem) = Tool::new(&folder, ["git", "init", "--quiet"]).run()
    {
        notice::warn(problem.under("no git repository was made"));
    }
    let member =
        root.map(|root| format!(", in the workspace at {}", root.display())).unwrap_or_default();
    notice::say(format_args!(
        "made the {} bot {name}{member}\n  cd {}\n  turncoat run    # then edit src/lib.rs, and save",
        game.profile().id,
        text::shell_word(path)
    ));
    Ok(())
}

/// A name that serves as a crate's, a TOML key and a bot's, and hides no bundled bot.
fn crate_name(folder: &str, game: &dyn Game) -> String {
    let words = folder
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    let is_taken = RESERVED.contains(&name.as_str())
        || name == HUMAN
        || game.profile().bundled.iter().any(|it| it.name == name);
    match name.chars().next() {
        None => "my-bot".into(),
        Some(first) if first.is_ascii_digit() || is_taken => format!("my-{name}"),
        Some(_) => name,
    }
}

/// Adds `folder` to the workspace around it, if there is one that does not exclude it, and gives
/// that workspace's root.
fn join_workspace(folder: &Path) -> Result<Option<PathBuf>> {
    for root in folder.ancestors().skip(1).filter(|root| root.join("Cargo.toml").is_file()) {
        let path = root.join("Cargo.toml");
        let mut manifest: DocumentMut = files::read_text(&path, limits::CONFIG_FILE)?
            .parse()
            .map_err(|error| Problem::file("read", &path, error))?;
        let Some(workspace) = manifest.get_mut("workspace").and_then(|it| it.as_table_like_mut())
        else {
            continue;
        };
        let member = relative(folder, root);
        let listed = |key: &str, fits: &dyn Fn(&str) -> bool| {
            workspace
                .get(key)
                .and_then(|list| list.as_array())
                .is_some_and(|list| list.iter().filter_map(|it| it.as_str()).any(fits))
        };
        if listed("exclude", &|excluded| Path::new(&member).starts_with(excluded)) {
            return Ok(None);
        }
        if !listed("members", &|pattern| {
            glob::Pattern::new(pattern).is_ok_and(|it| it.matches(&member))
        }) {
            let members =
                workspace.entry("members").or_insert(toml_edit::value(toml_edit::Array::new()));
            members
                .as_array_mut()
                .ok_or_else(|| Problem::file("read", &path, "`members` is not an array"))?
                .push(member);
            std::fs::write(&path, manifest.to_string())
                .map_err(|error| Problem::file("write", &path, error))?;
        }
        return Ok(Some(root.to_owned()));
    }
    Ok(None)
}

/// The way to `target` from `folder`. Both are canonical.
fn relative(target: &Path, folder: &Path) -> String {
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(target.components().skip(shared)).collect::<PathBuf>().to_string_lossy().into_owned()
}
