//! Keeps a bot's newest build up to date with its sources and its entry in the config.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use super::bot::WeakBot;
use super::file_watcher::{FileWatcher, absolute};
use super::{Bot, BotSettings, BotSource, BotSpec, Build, BuildSignal, Code, WatchedRules};
use crate::base::{Error, Result, interrupt, lock, notice, text};
use crate::contracts::{GameInfo, Player, Version};

/// How to read a bot's description again when the config changes.
pub struct ConfigEntry {
    pub config: PathBuf,
    pub read: Box<dyn Fn() -> Result<BotSpec> + Send>,
}

/// Which failures of a bot's first build are waited on until its next save, and so are no error.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    None,
    /// Source code that does not compile.
    Compiling,
    /// All but the host's own.
    Any,
}

/// Builds a bot, and from then on rebuilds it in the background whenever it changes. With `rules`,
/// it is built only for that build of them, and is watched until they are replaced.
pub fn watch(
    spec: BotSpec,
    entry: Option<ConfigEntry>,
    game: &GameInfo,
    settings: &BotSettings,
    signal: &BuildSignal,
    rules: Option<WatchedRules>,
    patience: Patience,
) -> Result<Bot> {
    let files =
        FileWatcher::new(followed(&spec), entry.as_ref().map(|entry| entry.config.as_path()));
    let (game, settings) = (game.clone(), settings.clone());
    let mut watch = Watch { spec, entry, files, game, settings, rules, code: None };
    if watch.rules.is_some() {
        // Nobody watched the config between two builds of the rules.
        watch.reread();
    }
    let bot = Bot::new(watch.first_build(patience)?);
    bot.newest().take_worker();
    watch.include_inputs();
    let (watched, version, signal) = (bot.downgrade(), bot.version(), signal.clone());
    let spawned = std::thread::Builder::new()
        .spawn(move || watch.rebuild_on_change(&watched, version, &signal));
    spawned.map_err(|error| Error::new(format!("cannot start watching: {error}")))?;
    Ok(bot)
}

/// The source to watch. A bot at a revision is fixed.
fn followed(spec: &BotSpec) -> &BotSource {
    if spec.revision.is_some() { &BotSource::Bundled } else { &spec.source }
}

/// Whether there is no more use for builds against `rules`.
fn is_over(rules: Option<&WatchedRules>) -> bool {
    rules.map_or_else(interrupt::is_raised, |rules| rules.replaced.is_raised())
}

struct Watch {
    spec: BotSpec,
    entry: Option<ConfigEntry>,
    files: FileWatcher,
    game: GameInfo,
    settings: BotSettings,
    rules: Option<WatchedRules>,
    /// The code of the sources as they are, unless they have changed since.
    code: Option<Code>,
}

impl Watch {
    fn first_build(&mut self, patience: Patience) -> Result<Build> {
        loop {
            let error = match self.build() {
                Ok(build) => return Ok(build),
                Err(error) => error,
            };
            let waits = match (patience, followed(&self.spec)) {
                (Patience::Compiling, BotSource::Crate(folder)) => {
                    self.code.is_none() && folder.is_dir()
                }
                _ => patience == Patience::Any && !error.is_of_the_host(),
            };
            if !waits || is_over(self.rules.as_ref()) {
                return Err(error);
            }
            notice::error(&error);
            notice::say("waiting for a change; Ctrl-C ends");
            self.include_inputs();
            self.files.follow(followed(&self.spec));
            self.await_change(&|| false).ok_or(error)?;
        }
    }

    fn obtain(&self) -> Result<Code> {
        let obtain = || Code::obtain(&self.spec, Some(&self.game), &self.settings);
        match (&self.rules, followed(&self.spec)) {
            (Some(rules), BotSource::Crate(_) | BotSource::Library(_)) => {
                let overtaken = || format!("the rules changed while {} was built", self.spec.name);
                rules.in_step(obtain).unwrap_or_else(|| Err(Error::new(overtaken())))
            }
            _ => obtain(),
        }
    }

    fn build(&mut self) -> Result<Build> {
        let code = self.code.take().map_or_else(|| self.obtain(), Ok)?;
        Build::validate(&self.spec, self.code.insert(code).clone(), &self.game, &self.settings)
    }

    fn include_inputs(&mut self) {
        self.files.include(self.code.as_ref().and_then(Code::library));
    }

    /// Rebuilds on every change, until the bot is dropped. `old` is its version so far.
    fn rebuild_on_change(mut self, bot: &WeakBot, mut old: Version, signal: &BuildSignal) {
        loop {
            // Between builds, where the time that cargo takes to answer delays nobody.
            self.include_inputs();
            self.files.follow(followed(&self.spec));
            if self.await_change(&|| bot.is_gone()).is_none() {
                return;
            }
            let began = Instant::now();
            match self.build() {
                _ if is_over(self.rules.as_ref()) => return,
                Ok(build) if build.version == old => {
                    notice::say(format_args!("{}: still build {}", build.name, old.build));
                }
                Ok(build) => {
                    let (hash, time) = (&build.version.build, text::duration(began.elapsed()));
                    notice::say(format_args!("{}: build {hash} is ready after {time}", build.name));
                    old = build.version.clone();
                    bot.publish(build);
                    signal.notify();
                }
                Err(error) => notice::error(&error.detail(format!("build {} plays on", old.build))),
            }
        }
    }

    /// Waits until the sources or the description differ; `None` when interrupted.
    fn await_change(&mut self, is_unwanted: &dyn Fn() -> bool) -> Option<()> {
        loop {
            let rules = self.rules.as_ref();
            let mut changed = self.files.await_change(&|| is_unwanted() || is_over(rules))?;
            let config = self.entry.as_ref().map(|entry| absolute(&entry.config));
            let edited = changed.extract_if(.., |path| Some(&*path) == config.as_ref()).count() > 0
                && self.reread();
            if !changed.is_empty() {
                self.code = None;
            }
            if edited || !changed.is_empty() {
                return Some(());
            }
        }
    }

    /// Reads the bot's entry again, and tells whether it differs.
    fn reread(&mut self) -> bool {
        // Every watched bot reads the same config, and one complaint is enough.
        static LAST_COMPLAINT: Mutex<String> = Mutex::new(String::new());
        let Some(entry) = &self.entry else { return false };
        let read = (entry.read)();
        let complaint = read.as_ref().err().map(Error::to_string).unwrap_or_default();
        let is_news =
            std::mem::replace(&mut *lock(&LAST_COMPLAINT), complaint.clone()) != complaint;
        match read {
            Ok(spec) => {
                let old = std::mem::replace(&mut self.spec, spec);
                if (&old.source, &old.revision) != (&self.spec.source, &self.spec.revision) {
                    self.code = None;
                    self.files = FileWatcher::new(followed(&self.spec), Some(&entry.config));
                }
                !old.plays_like(&self.spec)
            }
            Err(error) => {
                if is_news {
                    notice::error(&error.detail("the old values stay"));
                }
                false
            }
        }
    }
}
