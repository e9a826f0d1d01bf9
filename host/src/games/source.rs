//! A game as the user named it, before anything is built.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use turncoat_plugin_api::export::Export;

use super::external::{ExternalGame, TaskSpec, codingame};
use super::game::{BuiltIn, Game};
use super::plugin::{self, PluginGame};
use crate::base::{Error, Result, notice, text};
use crate::builds::{BotSettings, BotSource, Code, ProgramSpec, build_rules};
use crate::contracts::{Params, Record};
use crate::platform::own_files::RULES_EXTENSION;

#[derive(Clone)]
pub struct GameSource(Kind);

#[derive(Clone)]
enum Kind {
    BuiltIn(&'static BuiltIn),
    /// A plugin's crate or library, or a referee program.
    Built(BotSource),
    CodinGame {
        class_path: String,
        /// Where its entries start.
        base: PathBuf,
        /// In the config.
        name: Option<String>,
    },
    Task(Box<TaskSpec>),
}

/// What a new bot for a game is made from.
pub enum BotTemplate<'a> {
    Starter(&'static BuiltIn),
    /// The types in this crate.
    Rules(&'a Path),
    /// Its text alone.
    Text,
}

impl From<&'static BuiltIn> for GameSource {
    fn from(game: &'static BuiltIn) -> Self {
        Self(Kind::BuiltIn(game))
    }
}

impl From<BotSource> for GameSource {
    fn from(source: BotSource) -> Self {
        Self(Kind::Built(source))
    }
}

impl GameSource {
    /// The game whose rules are this crate or library.
    pub fn plugin(path: impl Into<PathBuf>) -> Self {
        BotSource::plugin_at(path.into()).into()
    }

    /// The game that a GAME names if it is a path from `base`, or a CodinGame referee's.
    pub fn find(text: &str, base: &Path) -> Option<Self> {
        let path = base.join(text);
        if !path.exists() {
            let (prefix, class_path) = text.split_at_checked(codingame::PREFIX.len())?;
            let is_codingame = prefix.eq_ignore_ascii_case(codingame::PREFIX);
            return is_codingame.then(|| Self::codingame(class_path, base, None));
        }
        let is_kept_build = path.extension().is_some_and(|it| it == RULES_EXTENSION);
        Some(if is_kept_build { Self::plugin(path) } else { BotSource::at(path).into() })
    }

    pub fn codingame(class_path: &str, base: &Path, name: Option<&str>) -> Self {
        Self(Kind::CodinGame {
            class_path: class_path.to_owned(),
            base: base.to_owned(),
            name: name.map(str::to_owned),
        })
    }

    pub fn task(task: TaskSpec) -> Self {
        Self(Kind::Task(Box::new(task)))
    }

    /// What is built to give its rules, and so can be watched.
    pub fn buildable(&self) -> Option<&BotSource> {
        match &self.0 {
            Kind::Built(source) => Some(source),
            _ => None,
        }
    }

    /// Whether its settings go to a referee as that starts, and so decide which game it is.
    pub fn is_external(&self) -> bool {
        matches!(self.bot_template(), BotTemplate::Text)
    }

    pub fn bot_template(&self) -> BotTemplate<'_> {
        match &self.0 {
            Kind::BuiltIn(game) => BotTemplate::Starter(game),
            Kind::Built(BotSource::Crate(path) | BotSource::Library(path)) => {
                BotTemplate::Rules(path)
            }
            _ => BotTemplate::Text,
        }
    }

    /// The keys of the game settings that it reads.
    pub fn keys(&self) -> &'static [&'static str] {
        match &self.0 {
            Kind::BuiltIn(game) => game.keys,
            Kind::Built(_) => plugin::KEYS,
            Kind::CodinGame { .. } => &["max_turns", "settings"],
            Kind::Task(_) => &["map"],
        }
    }

    /// The lines of a `[games.NAME]` table for it. `way` gives a path as that config has it.
    pub fn config_keys(&self, way: &dyn Fn(&Path) -> String) -> String {
        let keys: Vec<(&str, Option<toml::Value>)> = match &self.0 {
            Kind::BuiltIn(_) => Vec::new(),
            Kind::Built(BotSource::Program(ProgramSpec { path, main, build, run })) => vec![
                ("program", Some(way(path).into())),
                ("main", main.as_ref().map(|main| (&*main.to_string_lossy()).into())),
                ("build", build.clone().map(Into::into)),
                ("run", run.clone().map(Into::into)),
            ],
            Kind::Task(task) => task.config_keys(way),
            Kind::Built(plugin) => vec![("plugin", plugin.path().map(|path| way(path).into()))],
            Kind::CodinGame { class_path, base, .. } => {
                let entries = class_path.split(':').map(|entry| way(&base.join(entry)));
                vec![("codingame", Some(Vec::from_iter(entries).join(":").into()))]
            }
        };
        keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))).collect()
    }

    pub fn bundled(&self) -> &'static [Export] {
        match &self.0 {
            Kind::BuiltIn(game) => game.info.bundled,
            _ => &[],
        }
    }

    /// Builds the rules, to play `record` again under them in place of its own.
    pub fn load_for(&self, record: &Record, settings: &BotSettings) -> Result<Arc<dyn Game>> {
        let table = record.details.get("settings").and_then(|it| it.as_object());
        let game = self.load(settings, &table.cloned().unwrap_or_default())?;
        let (id, recorded) = (&game.info().id, &record.game);
        if text::canonical(id) != text::canonical(recorded) {
            return Err(Error::usage(format!(
                "{self} is the game {id}, but the record is of {recorded}"
            )));
        }
        let build = game.library().map(|library| library.hash.as_str());
        if let Some((old, new)) = record.rules().zip(build).filter(|(old, new)| old != new) {
            notice::warn(format_args!(
                "the game was played under build {old} of the rules, and this is build {new}"
            ));
        }
        Ok(game)
    }

    /// Builds the rules, if they need it. `table` is the game's `settings`.
    pub fn load(&self, settings: &BotSettings, table: &Params) -> Result<Arc<dyn Game>> {
        match &self.0 {
            Kind::BuiltIn(game) => Ok((game.new)()),
            Kind::Task(task) => Ok(Arc::new(task.load()?)),
            Kind::Built(source) => {
                load_code(source, &build_rules(source, settings)?, settings, table)
            }
            Kind::CodinGame { class_path, base, name } => {
                Ok(Arc::new(codingame::load(class_path, base, name.as_deref(), table, settings)?))
            }
        }
    }
}

/// The game whose rules are `code`, which has been built from `source`.
pub fn load_code(
    source: &BotSource,
    code: &Code,
    settings: &BotSettings,
    table: &Params,
) -> Result<Arc<dyn Game>> {
    let path = source.path().unwrap_or(Path::new(""));
    match (code, source) {
        (Code::Library(library), _) => {
            Ok(Arc::new(PluginGame::of_library(library, path, settings)?))
        }
        (Code::Program(program, _), BotSource::Program(ProgramSpec { path, .. })) => {
            let game = ExternalGame::of_program(Arc::clone(program), path, table, settings);
            Ok(Arc::new(game.map_err(|error| hint_at_codingame(error, path))?))
        }
        _ => Err(Error::new(format!("{} has no rules", path.display()))),
    }
}

fn hint_at_codingame(error: Error, path: &Path) -> Error {
    match path.extension().is_some_and(|extension| extension == "jar") {
        true => {
            error.hint(format!("{}{}, if it is CodinGame's", codingame::PREFIX, path.display()))
        }
        false => error,
    }
}

impl fmt::Display for GameSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::BuiltIn(game) => f.write_str(&game.info.id),
            Kind::Built(source) => {
                f.write_str(&text::shell_word(source.path().unwrap_or(Path::new(""))))
            }
            Kind::Task(task) => f.write_str(&task.name),
            Kind::CodinGame { name: Some(name), .. } => f.write_str(name),
            Kind::CodinGame { class_path, .. } => f.write_str(&text::shell_word(Path::new(
                &format!("{}{class_path}", codingame::PREFIX),
            ))),
        }
    }
}
