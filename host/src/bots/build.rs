//! From a bot's description to code that is known to load and to start.

use std::sync::{Arc, Mutex};

use turncoat_plugin_api::wire::{self, Listing};

use super::seats::strategy_worker::StrategyWorker;
use super::seats::{program_params, random_seat};
use crate::base::{Error, Result, lock, notice, text};
use crate::builds::{BotSettings, BotSpec, Code, bundled, spelling};
use crate::contracts::{EventKind, GameInfo, ProgramProtocol, Version};
use crate::platform::{Output, Timestamp};
use crate::worker::Failure;

/// Loads the plugin of the bot `name` in a worker, and lists its strategies.
pub fn list_strategies(
    code: &Code,
    name: &str,
    settings: &BotSettings,
    stop_by: Option<Timestamp>,
) -> Result<(StrategyWorker, Vec<Listing>)> {
    let mut worker = StrategyWorker::spawn(code, settings, stop_by)?;
    let catalog = worker.load(&mut Output::default()).map_err(|failure| {
        let fault = failure.into_fault();
        let error = Error::new(format!("bot {name:?} cannot be loaded"));
        match fault.kind {
            EventKind::Timeout => error
                .detail(format!("{} hangs while loading: {}", code.origin(), fault.text))
                .hint("move slow work out of static initialisers, or raise `setup_ms`"),
            _ => error.detail(format!("{}: {}", code.origin(), fault.text)),
        }
    })?;
    Ok((worker, catalog.strategies))
}

/// Code with a strategy and parameters that it has accepted.
#[derive(Clone)]
pub struct Build {
    pub name: String,
    pub code: Code,
    pub version: Version,
    pub settings: BotSettings,
    /// The game's, if this is a text bot.
    pub text_protocol: Option<ProgramProtocol>,
    /// The bot's own value of each parameter that it reads by name, as text.
    pub defaults: Vec<(String, String)>,
    pub(super) spec: BotSpec,
    game: String,
    /// The worker that tried the code, for the first seat that needs one.
    spare_worker: Arc<Mutex<Option<StrategyWorker>>>,
}

impl Build {
    pub fn new(spec: &BotSpec, game: &GameInfo, settings: &BotSettings) -> Result<Self> {
        let build =
            Self::validate(spec, Code::obtain(spec, Some(game), settings)?, game, settings)?;
        // A league may have hundreds of bots, and few of them play at a time.
        build.take_worker();
        Ok(build)
    }

    /// Picks the strategy that `spec` means from the `strategies` of `code`, without starting it.
    pub fn unstarted(
        spec: &BotSpec,
        code: Code,
        strategies: &[Listing],
        game: &GameInfo,
        settings: &BotSettings,
    ) -> Result<Self> {
        let is_text = code.library().is_some() && plays_by_text(strategies, game);
        let listed_under = if is_text { wire::text::GAME } else { &game.id };
        let strategy = match (&code, &spec.strategy) {
            (Code::Program(..), None) => program_params::check(&spec.params).map(|()| None),
            (Code::Program(..), Some(_)) => {
                Err(Error::new("it is a program, so it has no strategies to choose from"))
            }
            _ => choose(spec, strategies, listed_under, &code.origin()).map(Some),
        };
        let strategy = strategy
            .map_err(|error| error.under(format!("bot {:?} cannot play {}", spec.name, game.id)))?;
        let chosen = strategy.as_deref().unwrap_or_default();
        let build = code.hash().map_or_else(|| bundled::hash(&game.id, chosen), str::to_owned);
        // One bot has one name, in whatever letter case its strategy was typed.
        let name = match &spec.strategy {
            Some(typed) => spec.name.replacen(&format!(":{typed}"), &format!(":{chosen}"), 1),
            None => spec.name.clone(),
        };
        let version = Version { build, strategy, params: spec.params.clone() };
        Ok(Self {
            name,
            code,
            version,
            spec: spec.clone(),
            settings: settings.clone(),
            text_protocol: game.programs.filter(|_| is_text),
            defaults: Vec::new(),
            game: listed_under.to_owned(),
            spare_worker: Arc::default(),
        })
    }

    /// Tries `code` as `spec` describes it, so that what cannot play fails before any game.
    pub fn validate(
        spec: &BotSpec,
        code: Code,
        game: &GameInfo,
        settings: &BotSettings,
    ) -> Result<Self> {
        if let Code::Random = code {
            let (name, strategy) =
                (spec.name.clone(), spec.strategy.as_ref().unwrap_or(&spec.name));
            let version = random_seat::version(strategy, &spec.params)
                .map_err(|error| error.under(format!("bot {name:?} cannot play {}", game.id)))?;
            let (settings, game) = (settings.clone(), game.id.to_string());
            return Ok(Self {
                name,
                code,
                version,
                spec: spec.clone(),
                settings,
                text_protocol: None,
                defaults: Vec::new(),
                game,
                spare_worker: Arc::default(),
            });
        }
        if let Code::Program(..) = code {
            return Self::unstarted(spec, code, &[], game, settings);
        }
        let (mut worker, strategies) = list_strategies(&code, &spec.name, settings, None)?;
        let mut build = Self::unstarted(spec, code, &strategies, game, settings)?;
        build.check_rules(game)?;
        match worker.start(&build.start(0), &mut Output::default()) {
            Ok(started) => {
                build.defaults = started.defaults;
                check_params(spec, started.known)
            }
            Err(Failure::Refused(wire::Refusal { text, parameter, known })) => {
                // A strategy that gave up before reading its parameters tells nothing of them.
                let misspelt = check_params(spec, known.filter(|known| !known.is_empty()));
                let place = parameter.and_then(|name| spec.locations.get(&name));
                misspelt.and(Err(Error::new(text).at(place)))
            }
            Err(failure) => Err(Error::new(failure.into_fault())),
        }
        .map_err(|error| error.under(format!("bot {:?} cannot start", spec.name)))?;
        *lock(&build.spare_worker) = (!settings.debug && worker.end()).then_some(worker);
        Ok(build)
    }

    fn check_rules(&self, game: &GameInfo) -> Result<()> {
        let Some((check, library)) = game.rules_check.as_ref().zip(self.code.library()) else {
            return Ok(());
        };
        if check.crate_in_step.as_ref().is_some_and(|it| library.plugin_crates().contains(it)) {
            return Ok(());
        }
        check.admit(&self.name, &library.hash, library.path())
    }

    /// A worker that has loaded the code already, which spares a reload the start of another.
    pub(super) fn take_worker(&self) -> Option<StrategyWorker> {
        lock(&self.spare_worker).take()
    }

    /// Whether it is a [`TextStrategy`](turncoat_plugin_api::TextStrategy).
    pub fn is_text_bot(&self) -> bool {
        self.text_protocol.is_some()
    }

    pub fn start(&self, seed: u64) -> wire::Start {
        let strategy = self.version.strategy.clone().unwrap_or_default();
        wire::Start {
            game: self.game.clone(),
            strategy,
            seed,
            params: wire::encode(&self.version.params),
        }
    }
}

/// Types are the better way where a library has both. An external referee has none, whatever it
/// calls its game.
fn plays_by_text(strategies: &[Listing], game: &GameInfo) -> bool {
    let has_types = !game.is_dialogue() && strategies.iter().any(|one| one.game == game.id);
    let has_text = strategies.iter().any(|one| one.game == wire::text::GAME);
    game.is_dialogue() || game.has_text_protocol() && has_text && !has_types
}

fn choose(spec: &BotSpec, strategies: &[Listing], game: &str, origin: &str) -> Result<String> {
    let names: Vec<&str> =
        strategies.iter().filter(|one| one.game == game).map(|one| one.name.as_str()).collect();
    let source = spec.source.path().map_or_else(|| spec.name.clone(), text::shell_word);
    let wanted = spec.strategy.as_ref().unwrap_or(&spec.name);
    if let Some(name) = spelling(wanted, names.iter().copied()) {
        return Ok(name.to_owned());
    }
    match (&spec.strategy, names.as_slice(), strategies.first()) {
        (_, [], None) => Err(Error::new(format!("{origin} exports no strategy"))),
        (_, [], Some(Listing { game: other, .. })) if other == wire::text::GAME => {
            Err(Error::new(format!("{origin} is a text bot, and {game} has no text protocol")))
        }
        (_, [], Some(Listing { game: other, .. })) => {
            Err(Error::new(format!("{origin} exports strategies for {other} only"))
                .hint(format!("turncoat play {other} {source}")))
        }
        (Some(wanted), ..) => Err(Error::new(format!(
            "{origin} has no {} strategy named {wanted:?}",
            game.trim_end()
        ))
        .suggest(wanted, names)),
        (None, [only], _) => Ok((*only).to_owned()),
        (None, [first, ..], _) => {
            Err(Error::new(format!("{origin} exports several: {}", names.join(", ")))
                .hint(format!("{source}:{first}, or `strategy = {first:?}` in the config")))
        }
    }
}

/// Refuses a parameter that the strategy did not read.
fn check_params(spec: &BotSpec, known: Option<Vec<String>>) -> Result<()> {
    let Some(known) = known else { return Ok(()) };
    for name in spec.params.keys().filter(|name| !known.contains(name)) {
        if spec.borrowed_params && !spec.typed.contains(name) {
            notice::warn(format_args!(
                "{} has no parameter `{name}`, and plays without it",
                spec.name
            ));
            continue;
        }
        let error =
            Error::new(format!("it has no parameter `{name}`")).at(spec.locations.get(name));
        let error =
            if known.is_empty() { error.detail("it reads no parameters at all") } else { error };
        return Err(error.suggest(name, &known));
    }
    Ok(())
}
