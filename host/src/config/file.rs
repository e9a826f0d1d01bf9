//! The config file.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::entry::Entry;
use super::game_table::read_game;
use super::program_table::{PROGRAM_KEYS, read_program};
use super::ranges::Ranges;
use super::{GivenSettings, MatchRequest};
use crate::base::settings::{Origins, Parsed, Table, Text, Words};
use crate::base::{Error, Location, Result, limits, text};
use crate::builds::{BotSource, BotSpec, GivenBotSettings, Revision};
use crate::contracts::HUMAN;
use crate::games::{self, GameSource, SECRET_KEYS};
use crate::matches::GivenMatchSettings;
use crate::platform::files;

const USUAL_NAME: &str = "config.toml";

#[derive(Clone, Default)]
pub struct Config {
    /// `None` for the built-in config.
    pub path: Option<PathBuf>,
    /// Where relative paths start, and recent runs are kept.
    pub home: PathBuf,
    pub bots: Vec<(BotSpec, Location)>,
    pub games: Vec<(String, GameSource)>,
    /// By name. A wrong value in one match does not keep the others from being played.
    matches: Vec<(String, Result<MatchRequest>)>,
    default: Vec<String>,
}

#[derive(Deserialize)]
struct BotTable {
    plugin: Option<Parsed<Text>>,
    strategy: Option<Parsed<Text>>,
    params: Option<Parsed<Table>>,
}

const PLUGIN_KEYS: &[&str] = &["plugin", "strategy"];

impl Config {
    /// The file named, or else `config.toml`, or else the built-in config.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let path = named.unwrap_or(Path::new(USUAL_NAME));
        if named.is_none() && !path.exists() {
            return Self::parse(None, games::BUILT_IN_CONFIG);
        }
        Self::parse(Some(path), &files::read_text(path, limits::CONFIG_FILE)?)
    }

    /// The folder of the config, without reading it.
    pub fn home_of(named: Option<&Path>) -> PathBuf {
        named.and_then(Path::parent).unwrap_or(Path::new("")).to_owned()
    }

    fn parse(path: Option<&Path>, content: &str) -> Result<Self> {
        let home = Self::home_of(path);
        let mut config = Self { path: path.map(Into::into), home, ..Self::default() };
        Entry::parse(Path::new(&config.title()), content, |root| config.read(root))?;
        Ok(config)
    }

    fn read(&mut self, root: Entry) -> Result<()> {
        root.check_keys(&["default", "games", "bots", "matches"])?;
        let tables = |key| root.get(key).map_or(Ok(Vec::new()), Entry::entries);
        for table in tables("games")? {
            if games::built_in(table.key).is_some() {
                return Err(table.error(format!("{} is built in; choose another name", table.key)));
            }
            self.games.push((table.key.to_owned(), read_game(table, root, &self.home)?));
        }
        for table in tables("bots")? {
            self.bots.push(self.read_bot(table)?);
        }
        for table in tables("matches")? {
            self.matches.push((table.key.to_owned(), self.read_match(table)?));
        }
        if let Some(entry) = root.get("default") {
            let one = entry.read().map(|name| vec![(name, entry.location())]);
            for (name, location) in one.or_else(|_| names(entry))? {
                self.find_match(&name).map_err(|error| error.at(&location))?;
                self.default.push(name);
            }
        }
        Ok(())
    }

    /// The entry that this config's `file` had for the bot `today` at `revision`, if any. Nothing
    /// else in the file is read, since its matches may name what is long gone.
    pub(super) fn entry_at(
        &self,
        revision: &Revision,
        file: &Path,
        today: &BotSpec,
    ) -> Result<Option<BotSpec>> {
        let Some(content) = revision.read(file)? else { return Ok(None) };
        let title = format!("{}@{}", file.display(), revision.name);
        Entry::parse(Path::new(&title), &content, |root| {
            let tables = root.get("bots").map_or(Ok(Vec::new()), Entry::entries)?;
            if let Some(&table) = tables.iter().find(|table| table.key == today.name) {
                return Ok(Some(self.read_bot(table)?.0));
            }
            // An entry for the same code whose name has gone since is this one, renamed.
            let entries = tables.iter().flat_map(|&table| self.read_bot(table));
            let mut former: Vec<BotSpec> = entries.map(|(spec, _)| spec).collect();
            former.retain(|old| {
                (old.source.path(), &old.strategy) == (today.source.path(), &today.strategy)
                    && self.bots.iter().all(|(spec, _)| spec.name != old.name)
            });
            match former.as_slice() {
                [] => Ok(None),
                [old] => Ok(Some(BotSpec { name: today.name.clone(), ..old.clone() })),
                [one, other, ..] => Err(Error::new(format!(
                    "{title} has no entry `{}`, which may have been `{}` or `{}`",
                    today.name, one.name, other.name
                ))
                .hint("name the bot by its path, and type its parameters")),
            }
        })
    }

    fn read_bot(&self, table: Entry) -> Result<(BotSpec, Location)> {
        table.check_keys(&[PLUGIN_KEYS, &["params"], PROGRAM_KEYS].concat())?;
        let (kind, foreign) = match table.get("program") {
            Some(_) => ("a program", PLUGIN_KEYS),
            None => ("a bot without `program`", PROGRAM_KEYS),
        };
        if let Some(entry) = foreign.iter().find_map(|key| table.get(key)) {
            return Err(entry.error(format!("{kind} takes no `{}`", entry.key)));
        }
        if table.key == HUMAN {
            return Err(table.error(format!(
                "the name {HUMAN} is kept for a person; call this bot something else"
            )));
        }
        let bot: BotTable = table.read()?;
        let source = match (bot.plugin, read_program(table, &self.home)?) {
            (_, Some(program)) => program,
            (Some(Parsed(path)), _) => BotSource::plugin_at(self.home.join(path)),
            (None, None) => BotSource::Bundled,
        };
        let spec = BotSpec {
            strategy: bot.strategy.map(|name| name.0),
            params: bot.params.map(|params| params.0).unwrap_or_default(),
            locations: table.get("params").map(Entry::locations).unwrap_or_default(),
            ..BotSpec::new(table.key.to_owned(), source)
        };
        let named_in = ["plugin", "program", "strategy"].into_iter().find_map(|key| table.get(key));
        Ok((spec, named_in.unwrap_or(table).location()))
    }

    /// A wrong key is an error at once, and a wrong value only when the match is played.
    fn read_match(&self, table: Entry) -> Result<Result<MatchRequest>> {
        let entry = table.require("game")?;
        let Parsed::<Text>(name) = entry.read()?;
        let game = self.game(&name, &self.home).map_err(|error| error.at(&entry.location()))?;
        let groups = [
            &["game", "bots", "ranges"],
            GivenMatchSettings::KEYS,
            GivenBotSettings::KEYS,
            game.keys(),
        ];
        table.check_keys(&groups.concat())?;
        for &(key, variable) in SECRET_KEYS {
            if let Some(entry) = table.get(key) {
                return Err(Error::new(format!("`{key}` does not belong in a file"))
                    .at(&entry.location().without_text())
                    .hint(format!("--{key}, or set {variable}")));
            }
        }
        let bots = names(table.require("bots")?)?.into_iter().map(|(text, at)| (text, Some(at)));
        let settings = || {
            let table_values = table.get("settings").map(Entry::read).into_iter();
            let ranges = table.get("ranges").map(Entry::read::<Parsed<Ranges>>).transpose()?;
            Ok(GivenSettings {
                matchup: table.read()?,
                bot: table.read()?,
                game: table.read()?,
                table: table_values.collect::<Result<_>>()?,
                ranges: ranges.map(|ranges| ranges.0).unwrap_or_default(),
            })
        };
        Ok(settings().map(|settings| MatchRequest {
            name: Some(table.key.to_owned()),
            game,
            game_text: name,
            bots: bots.collect(),
            base: self.home.clone(),
            settings,
            origins: Origins(table.locations()),
        }))
    }

    /// The game that GAME names: a built-in one, one of the config's, or a path from `base`.
    pub fn game(&self, name: &str, base: &Path) -> Result<GameSource> {
        let known = games::built_in(name).map(GameSource::from);
        let known = known.or_else(|| self.configured_game(name, base).cloned());
        known.or_else(|| GameSource::find(name, base)).ok_or_else(|| {
            let built_in = games::BUILT_IN.iter().map(|game| &*game.info.id);
            let names = built_in.chain(self.games.iter().map(|(name, _)| name.as_str()));
            Error::new(format!("there is no game named {name:?}"))
                .detail("it is not built in, not in the config, and no file or folder")
                .suggest(name, names)
        })
    }

    /// The config's game `name`. Another spelling counts unless it is a path from
    /// `base`, or could mean two games.
    pub fn configured_game(&self, name: &str, base: &Path) -> Option<&GameSource> {
        if let Some((_, game)) = self.games.iter().find(|(known, _)| known == name) {
            return Some(game);
        }
        let is_alike = |known: &str| text::canonical(known) == text::canonical(name);
        let alike: Vec<_> = self.games.iter().filter(|(known, _)| is_alike(known)).collect();
        match alike.as_slice() {
            [(_, game)] if !base.join(name).exists() => Some(game),
            _ => None,
        }
    }

    fn find_match(&self, name: &str) -> Result<&Result<MatchRequest>> {
        let found = self.matches.iter().find(|(known, _)| known == name);
        found.map(|(_, request)| request).ok_or_else(|| {
            Error::new(format!("{} has no match named {name:?}", self.title()))
                .suggest(name, self.matches.iter().map(|(name, _)| name))
        })
    }

    fn title(&self) -> String {
        let path = self.path.as_ref();
        path.map_or_else(|| "the built-in config".into(), |path| path.display().to_string())
    }

    /// Every match, or what is wrong with it.
    pub fn matches(&self) -> impl Iterator<Item = &Result<MatchRequest>> {
        self.matches.iter().map(|(_, request)| request)
    }

    /// The matches named; with no names, the default ones; with no default, all.
    pub fn requests(&self, names: &[String]) -> Result<Vec<MatchRequest>> {
        match if names.is_empty() { &self.default } else { names } {
            [] if self.matches.is_empty() => {
                Err(Error::new(format!("{} has no matches", self.title()))
                    .hint("add a [matches.NAME] table with `game` and `bots`"))
            }
            [] => self.matches().cloned().collect(),
            names => names.iter().map(|name| self.find_match(name)?.clone()).collect(),
        }
    }
}

/// An array of strings, each with its line.
fn names(entry: Entry) -> Result<Vec<(String, Location)>> {
    entry.read::<Parsed<Words>>()?;
    let names: Vec<Spanned<String>> = entry.read()?;
    Ok(names.into_iter().map(|name| (name.get_ref().clone(), entry.location_of(&name))).collect())
}
