//! Builds the bots of a match, and starts watching them if it is watched.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::base::interrupt::Stop;
use crate::base::{Error, Result, lock, notice, text};
use crate::bots::{
    self, Bot, BotSettings, BotSource, BotSpec, Build, BuildSignal, ConfigEntry, Patience,
    WatchedRules,
};
use crate::config::{self, BotEntry, Config, MatchPlan};
use crate::contracts::{Boards, GameInfo, HUMAN, Player, RulesCheck, Skipped};
use crate::games::{Game, GameSource};
use crate::matches::Match;
use crate::views::terminal::Human;

/// Of why an entry was skipped, a record keeps this many characters.
const LONGEST_REASON: usize = 4000;

#[derive(Clone)]
pub struct Builder {
    pub game: Arc<dyn Game>,
    /// The game as bots are built for it.
    pub info: GameInfo,
    pub config: Config,
    pub settings: BotSettings,
    /// Hears of each new build. Without it, nothing is watched.
    pub watch: Option<BuildSignal>,
    pub human: Human,
    /// The build that `game` was loaded from, if it is watched.
    rules: Option<WatchedRules>,
    /// By name, the bots that have been read again from the config.
    reread: Arc<Mutex<BTreeMap<String, BotSpec>>>,
}

impl Builder {
    pub fn new(
        game: Arc<dyn Game>,
        config: Config,
        settings: BotSettings,
        watch: Option<BuildSignal>,
    ) -> Self {
        let human = Human::new(game.info().controls, Stop::default());
        let info = game.info().clone();
        Self { human, game, info, config, settings, watch, rules: None, reread: Arc::default() }
    }

    /// The same builder for `game`, which was loaded from `rules`.
    pub fn with_rules(&self, game: Arc<dyn Game>, rules: &WatchedRules) -> Self {
        let human = Human::new(game.info().controls, rules.replaced.clone());
        let info = game.info().clone();
        Self { game, info, human, rules: Some(rules.clone()), ..self.clone() }
    }

    /// The same builder for bots that are to play on `boards`. It refuses those with other rules.
    pub fn for_boards(&self, plan: &MatchPlan, boards: &Arc<dyn Boards>) -> Self {
        let crate_in_step = match (&self.rules, &plan.game) {
            (Some(_), GameSource::Plugin(path)) => path.canonicalize().ok(),
            _ => None,
        };
        let mut builder = self.clone();
        builder.info.rules_check =
            Some(Arc::new(RulesCheck::new(Arc::clone(boards), crate_in_step)));
        builder
    }

    fn stop(&self) -> Stop {
        self.rules.as_ref().map(|rules| rules.replaced.clone()).unwrap_or_default()
    }

    pub fn resolve(&self, text: &str, base: &Path) -> Result<BotSpec> {
        config::resolve(text, base, &self.config, Some(self.game.info().bundled))
    }

    /// Builds `spec`. If it is watched, `text` is looked up again from `base` whenever the config
    /// changes.
    pub fn build(
        &self,
        spec: BotSpec,
        text: Option<&str>,
        base: &Path,
        patience: Patience,
    ) -> Result<Bot> {
        let Some(signal) = &self.watch else {
            return Ok(Bot::new(Build::new(&spec, &self.info, &self.settings)?));
        };
        let entry = self.config.path.clone().zip(text).map(|(path, text)| {
            let (bundled, text, base) =
                (self.game.info().bundled, text.to_owned(), base.to_owned());
            let (config, name, reread) =
                (path.clone(), spec.name.clone(), Arc::clone(&self.reread));
            let read = move || {
                let spec =
                    config::resolve(&text, &base, &Config::load(Some(&path))?, Some(bundled))?;
                let spec = BotSpec { name: name.clone(), ..spec };
                lock(&reread).insert(name.clone(), spec.clone());
                Ok(spec)
            };
            ConfigEntry { config, read: Box::new(read) }
        });
        let spec = lock(&self.reread).get(&spec.name).cloned().unwrap_or(spec);
        let rules = self.rules.clone();
        bots::watch(spec, entry, &self.info, &self.settings, signal, rules, patience)
    }

    /// The names that a seat can be swapped to in mid-game.
    pub fn names(&self, players: &[Arc<dyn Player>]) -> Vec<String> {
        let playing = players.iter().map(|player| player.name());
        let configured = self.config.bots.iter().map(|(spec, _)| spec.name.as_str());
        let bundled = bots::bundled_names(self.game.info().bundled);
        let mut listed = BTreeSet::new();
        let names = playing.chain(configured).chain(bundled).chain([HUMAN]);
        names.filter(|&name| listed.insert(name)).map(str::to_owned).collect()
    }

    /// Builds one of [`names`](Self::names).
    pub fn build_by_name(&self, name: &str) -> Result<Arc<dyn Player>> {
        let home = &self.config.home;
        if name == HUMAN {
            return Ok(Arc::new(self.human.clone()));
        }
        Ok(Arc::new(self.build(self.resolve(name, home)?, Some(name), home, Patience::None)?))
    }

    /// Makes the plan's boards and builds its bots.
    pub fn matchup(&self, plan: &MatchPlan, patience: Patience) -> Result<Match> {
        // A wrong map should not wait for a long build.
        let mut boards = plan.boards(&*self.game, plan.entries.len());
        let builder = match &boards {
            Ok(boards) => self.for_boards(plan, boards),
            Err(_) if plan.settings.skip_broken => self.clone(),
            Err(error) => return Err(error.clone()),
        };
        let mut skipped = Vec::new();
        let players = builder.players(plan, patience, &mut skipped)?;
        // Skipped bots may change the seats.
        if !skipped.is_empty() {
            boards = plan.boards(&*self.game, players.len());
        }
        let boards = boards?;
        let (name, game) = (plan.name.clone(), Arc::clone(&self.game));
        let (settings, stop) = (plan.settings.clone(), self.stop());
        let mut matchup = Match::new(name, game, boards, players, settings, &self.settings, stop);
        matchup.skipped = skipped;
        Ok(matchup)
    }

    /// The plan's players, in order. A bot that is listed twice is built once.
    fn players(
        &self,
        plan: &MatchPlan,
        patience: Patience,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Vec<Arc<dyn Player>>> {
        let skips = plan.settings.skip_broken;
        let patience = if skips { Patience::None } else { patience };
        let mut players: Vec<Arc<dyn Player>> = Vec::new();
        for entry in &plan.entries {
            let BotEntry::Bot { text, spec } = entry else {
                players.push(Arc::new(self.human.clone()));
                continue;
            };
            if let Some(built) = players.iter().find(|player| player.name() == spec.name) {
                players.push(Arc::clone(built));
                continue;
            }
            match self.build((**spec).clone(), text.as_deref(), &plan.base, patience) {
                Ok(bot) => players.push(Arc::new(bot)),
                Err(error) if skips && !error.is_of_the_host() && !self.stop().is_raised() => {
                    notice::say(format_args!("skipped: {error}"));
                    let reason = text::clip(&error.to_string(), LONGEST_REASON);
                    skipped.push(Skipped { bot: spec.name.clone(), reason });
                }
                Err(error) => return Err(error),
            }
        }
        if players.is_empty() {
            return Err(Error::new("every bot is broken"));
        }
        let can_change = |entry: &BotEntry| match entry {
            BotEntry::Bot { spec, .. } => {
                spec.source != BotSource::Bundled && spec.revision.is_none()
            }
            BotEntry::Human => false,
        };
        if self.watch.is_some() && self.rules.is_none() && !plan.entries.iter().any(can_change) {
            notice::say(format_args!(
                "hint: built-in bots and revisions cannot change, so only the config is watched\n  \
                 try: turncoat new mine --game {}, and watch ./mine",
                plan.game
            ));
        }
        Ok(players)
    }
}
