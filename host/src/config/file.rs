//! The config file.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::node::Node;
use super::{Request, settings};
use crate::base::{Place, Problem, Result, limits};
use crate::bots::{ProgramSpec, Source, Spec};
use crate::contracts::{Given, Kind, Setting, Settings};
use crate::games;
use crate::platform::files;
use crate::views::terminal::HUMAN;

const USUAL_NAME: &str = "config.toml";
const BUILT_IN: &str = include_str!("built_in.toml");

#[derive(Clone, Default)]
pub struct Config {
    /// `None` for the built-in config.
    pub path: Option<PathBuf>,
    /// Where relative paths start, and recent runs are kept.
    pub home: PathBuf,
    pub bots: Vec<(Spec, Place)>,
    pub matches: Vec<Request>,
    default: Vec<(String, Place)>,
}

impl Config {
    /// The file named, or else `config.toml`, or else the built-in config.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let path = named.unwrap_or(Path::new(USUAL_NAME));
        if named.is_none() && !path.exists() {
            return Self::parse(None, BUILT_IN);
        }
        Self::parse(Some(path), &files::read_text(path, limits::CONFIG_FILE)?)
    }

    /// The folder of the config, without reading it.
    pub fn home_of(named: Option<&Path>) -> PathBuf {
        named.and_then(Path::parent).unwrap_or(Path::new("")).to_owned()
    }

    fn parse(path: Option<&Path>, content: &str) -> Result<Self> {
        let home = &Self::home_of(path);
        let mut config = Self { path: path.map(Into::into), home: home.clone(), ..Self::default() };
        Node::parse(Path::new(&config.title()), content, |root| {
            for entry in root.known_entries(&["default", "bots", "matches"])? {
                match entry.key {
                    "bots" => config.bots = each(entry, |table| bot(table, home))?,
                    "matches" => config.matches = each(entry, |table| request(table, home))?,
                    _ if entry.text().is_ok() => config.default = placed(vec![entry])?,
                    _ => config.default = placed(entry.texts()?)?,
                }
            }
            Ok(())
        })?;
        for (name, place) in &config.default {
            config.find(name).map_err(|problem| problem.at(place))?;
        }
        Ok(config)
    }

    fn find(&self, name: &str) -> Result<&Request> {
        self.matches.iter().find(|request| request.name.as_deref() == Some(name)).ok_or_else(|| {
            let names = self.matches.iter().filter_map(|request| request.name.as_deref());
            Problem::new(format!("{} has no match named {name:?}", self.title()))
                .suggest(name, names)
        })
    }

    fn title(&self) -> String {
        self.path
            .as_ref()
            .map_or_else(|| "the built-in config".into(), |path| path.display().to_string())
    }

    /// The matches named; with no names, the default ones; with no default, all.
    pub fn requests(&self, names: &[String]) -> Result<Vec<Request>> {
        let default: Vec<String> = self.default.iter().map(|(name, _)| name.clone()).collect();
        match if names.is_empty() { &default } else { names } {
            [] if self.matches.is_empty() => {
                Err(Problem::new(format!("{} has no matches", self.title()))
                    .hint("add a [matches.NAME] table with `game` and `bots`"))
            }
            [] => Ok(self.matches.clone()),
            names => names.iter().map(|name| self.find(name).cloned()).collect(),
        }
    }
}

fn each<T>(table: Node, read: impl Fn(Node) -> Result<T>) -> Result<Vec<T>> {
    table.entries()?.into_iter().map(read).collect()
}

fn placed(nodes: Vec<Node>) -> Result<Vec<(String, Place)>> {
    nodes.into_iter().map(|node| Ok((node.text()?, node.place()))).collect()
}

fn bot(table: Node, home: &Path) -> Result<(Spec, Place)> {
    let entries = table
        .known_entries(&["plugin", "strategy", "params", "program", "main", "build", "run"])?;
    let get = |key: &str| entries.iter().copied().find(|entry| entry.key == key);
    let text = |key| get(key).map(Node::text).transpose();
    let words = |key| get(key).map(Node::words).transpose();
    let (kind, foreign): (_, &[&str]) = match get("program") {
        Some(_) => ("a program", &["plugin", "strategy", "params"]),
        None => ("a bot without `program`", &["main", "build", "run"]),
    };
    if let Some(entry) = foreign.iter().find_map(|key| get(key)) {
        return Err(entry.refuse(format!("{kind} takes no `{}`", entry.key)));
    }
    if table.key == HUMAN {
        return Err(table.refuse(format!(
            "the name {HUMAN} is kept for a person; call this bot something else"
        )));
    }
    let source = match (text("plugin")?, text("program")?) {
        (_, Some(path)) => {
            let main = text("main")?.map(|main| main.trim_start_matches("./").into());
            Source::Program(ProgramSpec {
                path: home.join(path),
                main,
                build: words("build")?,
                run: words("run")?,
            })
        }
        (Some(path), _) => match Source::at(home.join(path)) {
            Source::Program(ProgramSpec { path, .. }) if path.is_dir() => Source::Crate(path),
            Source::Program(ProgramSpec { path, .. }) => Source::Library(path),
            plugin => plugin,
        },
        (None, None) => Source::Bundled,
    };
    let mut spec = Spec { strategy: text("strategy")?, ..Spec::new(table.key.to_owned(), source) };
    for param in get("params").map(Node::entries).transpose()?.into_iter().flatten() {
        spec.params.insert(param.key.to_owned(), param.json()?);
        spec.places.insert(param.key.to_owned(), param.place());
    }
    Ok((spec, get("plugin").or(get("program")).or(get("strategy")).unwrap_or(table).place()))
}

fn request(table: Node, home: &Path) -> Result<Request> {
    let entries = table.entries()?;
    let required = |key: &str| {
        entries.iter().copied().find(|entry| entry.key == key).ok_or_else(|| {
            let keys: Vec<&str> =
                entries.iter().map(|entry| entry.key).filter(|&it| it != "games").collect();
            match entries
                .iter()
                .find(|entry| Some(entry.key) == crate::base::text::nearest(key, &keys))
            {
                Some(entry) => {
                    entry.refuse(format!("unknown key `{}`", entry.key)).hint(format!("`{key}`"))
                }
                None => table.refuse(format!("match {:?} needs `{key}`", table.key)),
            }
        })
    };
    let game = required("game")?;
    let game = games::find(&game.text()?).map_err(|problem| problem.at(&game.place()))?;
    let known: Vec<&str> =
        ["game", "bots"].into_iter().chain(settings::of(game).map(|setting| setting.key)).collect();
    let mut settings = Settings::default();
    for entry in table.known_entries(&known)? {
        if let Some(setting) = settings::of(game).find(|setting| setting.key == entry.key) {
            let given = Given {
                text: setting_text(setting, entry)?,
                place: Some(entry.place()),
                base: home.to_owned(),
            };
            settings.0.insert(setting.key, given);
        }
    }
    let bots = placed(required("bots")?.texts()?)?
        .into_iter()
        .map(|(text, place)| (text, Some(place)))
        .collect();
    Ok(Request { name: Some(table.key.to_owned()), game, bots, base: home.to_owned(), settings })
}

/// A value of the right type, written as its flag would be.
fn setting_text(setting: &Setting, entry: Node) -> Result<String> {
    match (setting.kind, entry.json()?) {
        (Kind::Secret(variable), _) => {
            Err(Problem::new(format!("`{}` does not belong in a file", setting.key))
                .at(&entry.place().without_text())
                .hint(format!("--{}, or set {variable}", setting.key)))
        }
        (Kind::Switch, Value::Bool(truth)) => Ok(truth.to_string()),
        (Kind::Switch, _) => {
            Err(entry.mistyped("true or false").hint(format!("{} = true", setting.key)))
        }
        (Kind::Number | Kind::Figures, Value::Number(number)) => Ok(number.to_string()),
        (Kind::Number, _) => {
            Err(entry.mistyped("a whole number").hint("digits alone, without quotes"))
        }
        (Kind::Figures, Value::Array(items)) => {
            Ok(items.iter().map(Value::to_string).collect::<Vec<_>>().join(","))
        }
        (Kind::Figures | Kind::Text, _) => entry.text(),
        (Kind::Command, _) => shlex::try_join(entry.words()?.iter().map(String::as_str))
            .map_err(|error| entry.refuse(error)),
    }
}
