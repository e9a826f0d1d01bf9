//! `new`: makes a bot's crate, or a game with a bot.

mod bot;
mod crates;
mod game;
mod game_type;
mod names;
mod rules_crate;
mod text_bot;

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, ValueEnum};

use self::rules_crate::RulesCrate;
use super::changes::Changes;
use super::game_flags::GameFlags;
use crate::base::{Error, Result, notice, text};
use crate::builds::Tool;
use crate::config::Config;
use crate::games::{self, BotTemplate, GameSource};

#[derive(Args)]
#[command(group(ArgGroup::new("kind").required(true)))]
pub struct Arguments {
    /// The folder to fill, which must be new or empty
    path: PathBuf,
    /// Make a bot for this game: a built-in one, one of the config's, or the path of a referee or of a game's crate
    #[arg(long, group = "kind")]
    game: Option<String>,
    /// Make a small game of your own, with a bot for it
    #[arg(long, group = "kind")]
    new_game: bool,
    /// What the new game and its bot are written in
    #[arg(long, visible_alias = "lang", ignore_case = true, value_enum, conflicts_with = "game")]
    language: Option<Language>,
    /// Make a text bot, although the game has Rust types
    #[arg(long, requires = "game")]
    text: bool,
    #[command(flatten)]
    game_flags: GameFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Language {
    /// Rules that are a plugin
    Rust,
    /// A referee program
    Python,
}

pub fn new(arguments: &Arguments, config: Option<&Path>) -> Result<()> {
    let Arguments { path, game, language, game_flags, .. } = arguments;
    // Before the folder is made, which could otherwise be taken for the game.
    let game = game.as_ref().map(|name| find_game(name, config)).transpose()?;
    let mut changes = Changes::default();
    let folder = empty_folder(path, &mut changes)?;
    let is_text_bot = arguments.text || game.as_ref().is_some_and(GameSource::is_external);
    if let Some(key) = game_flags.first_key().filter(|_| !is_text_bot) {
        return Err(Error::usage(format!("--{key} is for making a text bot")));
    }
    let made = match game.as_ref().map(|game| (game, game.bot_template())) {
        None if *language == Some(Language::Python) => {
            game::write_in_python(&folder, &mut changes)?
        }
        None => game::write(&folder, &mut changes)?,
        Some((_, BotTemplate::Starter(game))) if !is_text_bot => {
            bot::for_built_in(&folder, game, &mut changes)?
        }
        Some((_, BotTemplate::Rules(rules))) if !is_text_bot => {
            bot::for_plugin(&folder, &RulesCrate::read(rules)?, &mut changes)?
        }
        Some((game, _)) => text_bot::write(&folder, game, game_flags, &mut changes)?,
    };
    changes.keep();
    if Tool::new(&folder, ["git", "rev-parse", "--git-dir"]).run().is_err()
        && made.workspace.is_none()
        && let Err(error) = Tool::new(&folder, ["git", "init", "--quiet"]).run()
    {
        notice::warn(error.under("no git repository was made"));
    }
    let member = made.workspace.map(|root| format!(", in the workspace at {}", root.display()));
    notice::say(format_args!(
        "made {}{}\n  cd {}\n  turncoat run    # then edit {}, and save",
        made.what,
        member.unwrap_or_default(),
        text::shell_word(path),
        made.source
    ));
    Ok(())
}

/// A built-in game needs no config, so a broken one is no obstacle to it.
fn find_game(name: &str, config: Option<&Path>) -> Result<GameSource> {
    match games::built_in(name) {
        Some(game) => Ok(game.into()),
        None => Config::load(config)?.game(name, Path::new("")).map_err(Error::into_usage),
    }
}

/// Makes the folder if it is new, and gives its canonical path.
fn empty_folder(path: &Path, changes: &mut Changes) -> Result<PathBuf> {
    let is_content =
        |entry: std::fs::DirEntry| entry.file_name() != ".git" && entry.file_name() != ".turncoat";
    if !path.is_file() {
        // Only once it is made does a path such as `new/..` show what it names.
        changes.make_folder(path)?;
    }
    if std::fs::read_dir(path).map_or(true, |entries| entries.flatten().any(is_content)) {
        return Err(
            Error::new(format!("{} exists and is not empty", path.display())).hint("another name")
        );
    }
    path.canonicalize().map_err(|error| Error::file("create", path, error))
}
