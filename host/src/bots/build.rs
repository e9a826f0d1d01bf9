//! From a bot's description to code that is known to load and to start.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use turncoat_plugin_api::wire::{self, Listing};

use super::inputs::Inputs;
use super::program::Program;
use super::spec::spelling;
use super::worker::Failure;
use super::{Conditions, Source, Spec, Worker, bundled, cache, cargo, revision};
use crate::base::{Problem, Result, limits, notice, short_hash, text};
use crate::contracts::{Edition, EventKind, FileProtocol, Profile};
use crate::platform::{Library, Moment, Output, files};

/// A bot's code, safe from whatever happens to its sources.
#[derive(Clone)]
pub enum Code {
    Bundled,
    Library { copy: Arc<Library>, hash: String, origin: PathBuf, inputs: Arc<Inputs> },
    Program(Arc<Program>, &'static dyn FileProtocol),
}

impl Code {
    /// Builds or copies what `spec` names. Only a program needs to know its `game`.
    pub fn obtain(spec: &Spec, game: Option<&Profile>, conditions: &Conditions) -> Result<Self> {
        let obtained = match &spec.revision {
            Some(revision) => revision::obtain(&spec.source, revision, game, conditions),
            None => Self::from_source(&spec.source, game, conditions).map(|(code, bytes)| {
                code.keep(&spec.source, &bytes);
                code
            }),
        };
        obtained.map_err(|problem| problem.under(format!("bot {:?} cannot be built", spec.name)))
    }

    /// The code, and the bytes of its library if it is one.
    pub(super) fn from_source(
        source: &Source,
        game: Option<&Profile>,
        conditions: &Conditions,
    ) -> Result<(Self, Vec<u8>)> {
        match source {
            Source::Bundled => Ok((Self::Bundled, Vec::new())),
            Source::Library(path) => Self::from_file(path),
            Source::Crate(folder) => Self::from_crate(folder, None, conditions),
            Source::Program(program) => {
                let protocol = game.and_then(|game| game.programs).ok_or_else(|| {
                    Problem::new(format!(
                        "{} is a program, and this game takes only plugins",
                        program.path.display()
                    ))
                    .hint("a crate's folder, or a library whose name ends in .so")
                })?;
                let program = Program::compile(program, protocol, conditions)?;
                Ok((Self::Program(Arc::new(program), protocol), Vec::new()))
            }
        }
    }

    /// A copy of the library that a crate builds, and its bytes. `target` is as in [`cargo::build`].
    pub(super) fn from_crate(
        folder: &Path,
        target: Option<&Path>,
        conditions: &Conditions,
    ) -> Result<(Self, Vec<u8>)> {
        let built = cargo::build(folder, target, conditions)?;
        Self::copy(&built.library, built.inputs)
    }

    /// A copy of a library, and its bytes.
    pub fn from_file(path: &Path) -> Result<(Self, Vec<u8>)> {
        Self::copy(path, Inputs::default())
    }

    fn copy(path: &Path, inputs: Inputs) -> Result<(Self, Vec<u8>)> {
        let bytes = files::read_regular(path, limits::LIBRARY_FILE)
            .map_err(|error| Problem::file("read", path, error))?;
        let copy = Library::seal(&bytes).map_err(|error| Problem::file("load", path, error))?;
        Ok((
            Self::Library {
                copy: Arc::new(copy),
                hash: short_hash(&bytes),
                origin: path.to_owned(),
                inputs: Arc::new(inputs),
            },
            bytes,
        ))
    }

    pub(super) fn library(&self) -> Option<&Path> {
        match self {
            Self::Library { copy, .. } => Some(copy.path()),
            _ => None,
        }
    }

    /// `None` for bundled code, in which each strategy has a hash of its own.
    fn hash(&self) -> Option<&str> {
        match self {
            Self::Bundled => None,
            Self::Library { hash, .. } => Some(hash),
            Self::Program(program, _) => Some(&program.hash),
        }
    }

    /// Keeps the library's `bytes`, so that `source@HASH` brings them back.
    pub(super) fn keep(&self, source: &Source, bytes: &[u8]) {
        if let (Some(path), Self::Library { hash, .. }) = (source.path(), self) {
            cache::keep_build(path, hash, bytes);
        }
    }

    fn origin(&self) -> String {
        match self {
            Self::Library { origin, .. } => origin.display().to_string(),
            _ => "the built-in plugin".into(),
        }
    }

    /// Loads a plugin in a worker, and lists its strategies.
    pub fn survey(
        &self,
        name: &str,
        conditions: &Conditions,
        curfew: Moment,
    ) -> Result<(Worker, Vec<Listing>)> {
        let mut worker = Worker::spawn(self, conditions, curfew)?;
        let catalog = worker.load(&mut Output::default()).map_err(|failure| {
            let fault = failure.into_fault();
            let problem = Problem::new(format!("bot {name:?} cannot be loaded"));
            match fault.kind {
                EventKind::Timeout => problem
                    .detail(format!("{} hangs while loading: {}", self.origin(), fault.text))
                    .hint("move slow work out of static initialisers, or raise `setup_ms`"),
                _ => problem.detail(format!("{}: {}", self.origin(), fault.text)),
            }
        })?;
        Ok((worker, catalog.strategies))
    }
}

/// Code with a strategy and parameters that it has accepted.
pub struct Build {
    pub name: String,
    pub code: Code,
    pub edition: Edition,
    pub conditions: Conditions,
    game: &'static str,
}

impl Build {
    pub fn new(spec: &Spec, game: &'static Profile, conditions: &Conditions) -> Result<Self> {
        Self::vet(spec, Code::obtain(spec, Some(game), conditions)?, game, conditions)
    }

    /// Picks the strategy that `spec` means from the `strategies` of `code`, without starting it.
    pub fn untried(
        spec: &Spec,
        code: Code,
        strategies: &[Listing],
        game: &'static Profile,
        conditions: &Conditions,
    ) -> Result<Self> {
        let strategy = match (&code, &spec.strategy) {
            (Code::Program(..), None) => Ok(None),
            (Code::Program(..), Some(_)) => {
                Err(Problem::new("it is a program, so it has no strategies to choose from"))
            }
            _ => choose(spec, strategies, game.id, &code.origin()).map(Some),
        };
        let strategy = strategy.map_err(|problem| {
            problem.under(format!("bot {:?} cannot play {}", spec.name, game.id))
        })?;
        let chosen = strategy.as_deref().unwrap_or_default();
        let build = code.hash().map_or_else(|| bundled::hash(game.id, chosen), str::to_owned);
        // One bot has one name, in whatever letter case its strategy was typed.
        let name = match &spec.strategy {
            Some(typed) => spec.name.replacen(&format!(":{typed}"), &format!(":{chosen}"), 1),
            None => spec.name.clone(),
        };
        let edition = Edition { build, strategy, params: spec.params.clone() };
        Ok(Self { name, code, edition, conditions: conditions.clone(), game: game.id })
    }

    /// Tries `code` as `spec` describes it, so that what cannot play fails before any game.
    pub fn vet(
        spec: &Spec,
        code: Code,
        game: &'static Profile,
        conditions: &Conditions,
    ) -> Result<Self> {
        if let Code::Program(..) = code {
            return Self::untried(spec, code, &[], game, conditions);
        }
        let (mut worker, strategies) = code.survey(&spec.name, conditions, Moment::NEVER)?;
        let build = Self::untried(spec, code, &strategies, game, conditions)?;
        match worker.start(&build.start(0), &mut Output::default()) {
            Ok(started) => check_params(spec, started.known),
            Err(Failure::Refused(wire::Refusal { text, parameter, known })) => {
                // A strategy that gave up before reading its parameters tells nothing of them.
                let misspelt = check_params(spec, known.filter(|known| !known.is_empty()));
                let place = parameter.and_then(|name| spec.places.get(&name));
                misspelt.and(Err(Problem::new(text).at(place)))
            }
            Err(failure) => {
                let fault = failure.into_fault();
                Err(Problem::new(format!("{}: {}", fault.kind.name(), fault.text)))
            }
        }
        .map_err(|problem| problem.under(format!("bot {:?} cannot start", spec.name)))?;
        Ok(build)
    }

    pub(super) fn start(&self, seed: u64) -> wire::Start {
        let strategy = self.edition.strategy.clone().unwrap_or_default();
        wire::Start {
            game: self.game.into(),
            strategy,
            seed,
            params: wire::encode(&self.edition.params),
        }
    }
}

fn choose(spec: &Spec, strategies: &[Listing], game: &str, origin: &str) -> Result<String> {
    let names: Vec<&str> =
        strategies.iter().filter(|one| one.game == game).map(|one| one.name.as_str()).collect();
    let source = spec.source.path().map_or_else(|| spec.name.clone(), text::shell_word);
    let wanted = spec.strategy.as_ref().unwrap_or(&spec.name);
    if let Some(name) = spelling(wanted, names.iter().copied()) {
        return Ok(name.to_owned());
    }
    match (&spec.strategy, names.as_slice(), strategies.first()) {
        (_, [], None) => Err(Problem::new(format!("{origin} exports no strategy"))),
        (_, [], Some(Listing { game: other, .. })) => {
            Err(Problem::new(format!("{origin} exports strategies for {other} only"))
                .hint(format!("turncoat play {other} {source}")))
        }
        (Some(wanted), ..) => {
            Err(Problem::new(format!("{origin} has no {game} strategy named {wanted:?}"))
                .suggest(wanted, names))
        }
        (None, [only], _) => Ok((*only).to_owned()),
        (None, [first, ..], _) => {
            Err(Problem::new(format!("{origin} exports several: {}", names.join(", ")))
                .hint(format!("{source}:{first}, or `strategy = {first:?}` in the config")))
        }
    }
}

/// Refuses a parameter that the strategy did not read.
fn check_params(spec: &Spec, known: Option<Vec<String>>) -> Result<()> {
    let Some(known) = known else { return Ok(()) };
    for name in spec.params.keys().filter(|name| !known.contains(name)) {
        if spec.borrowed_params {
            notice::warn(format_args!(
                "{} has no parameter `{name}`, and plays without it",
                spec.name
            ));
            continue;
        }
        let problem =
            Problem::new(format!("it has no parameter `{name}`")).at(spec.places.get(name));
        let problem = if known.is_empty() {
            problem.detail("it reads no parameters at all")
        } else {
            problem
        };
        return Err(problem.suggest(name, &known));
    }
    Ok(())
}
