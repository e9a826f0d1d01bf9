//! Builds the rules and the bots of a match, and starts watching them if it is watched.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::base::interrupt::{self, Stop};
use crate::base::{Error, ErrorKind, Result, notice, text};
use crate::bots::{self, Bot, Build, BuildSignal, RulesBuild, WaitOn, Watcher};
use crate::builds::{BotSettings, BotSource, BotSpec, ReadSpec};
use crate::config::{self, Config, MatchPlan};
use crate::contracts::{Boards, GameInfo, HUMAN, Player, RulesCheck, Skipped};
use crate::games::{self, Game, GameSource};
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
    pub watcher: Option<Watcher>,
    pub human: Human,
    /// The build that `game` was loaded from, if it is watched.
    pub rules: Option<RulesBuild>,
}

/// Starts watching for `plan`, with its rules if they can change.
pub fn watch(plan: &MatchPlan, config: &Config, signal: &BuildSignal) -> Result<Watcher> {
    let watcher = Watcher::start(config.path.as_deref(), &plan.bot_settings, signal)?;
    let text = plan.game_text.clone();
    let base = plan.base.clone();
    if let Some(spec) = rules_spec(&plan.game) {
        let read = read_again(config, move |config| {
            let spec = rules_spec(&config.game(&text, &base)?);
            spec.ok_or_else(|| Error::new(format!("{text} has no rules to build")))
        });
        watcher.add_rules(spec, read)?;
    }
    Ok(watcher)
}

fn rules_spec(game: &GameSource) -> Option<BotSpec> {
    Some(BotSpec::new(game.to_string(), game.buildable()?.clone()))
}

/// How to `find` something in the config as that is then. The built-in config never changes.
fn read_again(
    config: &Config,
    find: impl Fn(&Config) -> Result<BotSpec> + Send + 'static,
) -> Option<ReadSpec> {
    let path = config.path.clone()?;
    Some(Box::new(move || find(&Config::load(Some(&path))?)))
}

impl Builder {
    pub fn new(
        game: Arc<dyn Game>,
        config: Config,
        settings: BotSettings,
        watcher: Option<Watcher>,
    ) -> Self {
        let human = Human::new(game.info().controls, Stop::default());
        let info = game.info().clone();
        Self { human, game, info, config, settings, watcher, rules: None }
    }

    /// Builds the match of `plan`, under the newest rules if they are watched. A failure that
    /// other rules may mend is then waited on, after a call of `before_waiting`.
    pub fn build_match(
        plan: &MatchPlan,
        config: &Config,
        watcher: Option<&Watcher>,
        wait_on: WaitOn,
        before_waiting: impl Fn(),
    ) -> Result<(Self, Match)> {
        loop {
            let rules = watcher.and_then(Watcher::rules);
            let builder = Self::for_rules(plan, config, watcher, rules.as_ref());
            let built = builder.and_then(|builder| builder.matchup(plan, wait_on));
            let (Err(error), Some(RulesBuild { replaced, .. })) = (&built, &rules) else {
                return built;
            };
            if !replaced.is_raised() {
                if !(error.kind() == ErrorKind::Code
                    || wait_on == WaitOn::AnyError && error.kind() != ErrorKind::Host)
                {
                    return built;
                }
                notice::error(error);
                notice::say("waiting for a change; Ctrl-C ends");
                before_waiting();
            }
            replaced.sleep(Duration::MAX);
            if interrupt::is_raised() {
                return built;
            }
        }
    }

    fn for_rules(
        plan: &MatchPlan,
        config: &Config,
        watcher: Option<&Watcher>,
        rules: Option<&RulesBuild>,
    ) -> Result<Self> {
        let settings = &plan.bot_settings;
        let game = match rules {
            Some(rules) => games::load_code(&rules.source, &rules.code, settings, &plan.table),
            None => plan.load_game(),
        };
        let mut builder = Self::new(game?, config.clone(), settings.clone(), watcher.cloned());
        builder.rules = rules.cloned();
        builder.human = Human::new(builder.info.controls, builder.stop());
        Ok(builder)
    }

    /// The same builder for bots that are to play on `boards`. It refuses those with other rules.
    pub fn for_boards(&self, boards: &Arc<dyn Boards>) -> Self {
        let crate_in_step =
            self.rules.as_ref().and_then(|rules| rules.source.path()?.canonicalize().ok());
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

    /// Builds `spec`, whose paths start at `base`.
    pub fn build(&self, spec: BotSpec, base: &Path, wait_on: WaitOn) -> Result<Bot> {
        let Some(watcher) = &self.watcher else {
            return Ok(Bot::new(Build::new(&spec, &self.info, &self.settings)?));
        };
        let read = spec.text.clone().and_then(|text| {
            let bundled = self.info.bundled;
            let base = base.to_owned();
            let name = spec.name.clone();
            read_again(&self.config, move |config| {
                let spec = config::resolve(&text, &base, config, Some(bundled))?;
                Ok(BotSpec { name: name.clone(), ..spec })
            })
        });
        watcher.add_bot(spec, read, &self.info, &self.stop(), wait_on)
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
        Ok(Arc::new(self.build(self.resolve(name, home)?, home, WaitOn::Nothing)?))
    }

    /// Makes the plan's boards and builds its bots. Gives the builder for further bots there.
    fn matchup(&self, plan: &MatchPlan, wait_on: WaitOn) -> Result<(Self, Match)> {
        // A wrong map should not wait for a long build.
        let mut boards = plan.boards(&*self.game, plan.entries.len());
        let builder = match &boards {
            Ok(boards) => self.for_boards(boards),
            Err(_) if plan.settings.skip_broken => self.clone(),
            Err(error) => return Err(error.clone()),
        };
        let mut skipped = Vec::new();
        let players = builder.players(plan, wait_on, &mut skipped)?;
        // Skipped bots may change the seats.
        if !skipped.is_empty() {
            boards = plan.boards(&*self.game, players.len());
        }
        let boards = boards?;
        let (name, game) = (plan.name.clone(), Arc::clone(&self.game));
        let (settings, stop) = (plan.settings.clone(), self.stop());
        let mut matchup = Match::new(name, game, boards, players, settings, &self.settings, stop);
        matchup.skipped = skipped;
        Ok((builder, matchup))
    }

    /// The plan's players, in order. A bot that is listed twice is built once.
    fn players(
        &self,
        plan: &MatchPlan,
        wait_on: WaitOn,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Vec<Arc<dyn Player>>> {
        let skips = plan.settings.skip_broken;
        let wait_on = if skips { WaitOn::Nothing } else { wait_on };
        let mut players: Vec<Arc<dyn Player>> = Vec::new();
        for spec in &plan.entries {
            if spec.source == BotSource::Human {
                players.push(Arc::new(self.human.clone()));
                continue;
            }
            if let Some(built) = players.iter().find(|player| player.name() == spec.name) {
                players.push(Arc::clone(built));
                continue;
            }
            match self.build(spec.clone(), &plan.base, wait_on) {
                Ok(bot) => players.push(Arc::new(bot)),
                Err(error)
                    if skips && error.kind() != ErrorKind::Host && !self.stop().is_raised() =>
                {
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
        let can_change = |spec: &BotSpec| spec.source.path().is_some() && spec.revision.is_none();
        if self.watcher.is_some() && self.rules.is_none() && !plan.entries.iter().any(can_change) {
            notice::say(format_args!(
                "hint: built-in bots and revisions cannot change, so only the config is watched\n  \
                 try: turncoat new mine --game {}, and watch ./mine",
                plan.game
            ));
        }
        Ok(players)
    }
}
