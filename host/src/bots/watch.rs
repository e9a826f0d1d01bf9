//! Keeps a match's rules and bots up to date with their sources and with the config.
//!
//! One thread builds them all, the rules first. A plugin may have the rules in it, so its build
//! counts only if their files were those of the rules in play from its start to its end.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use super::{Bot, Build, BuildSignal};
use crate::base::interrupt::{self, Stop};
use crate::base::{Error, ErrorKind, Result, lock, notice, text};
use crate::builds::file_watcher::{BACKLOG, FileWatcher, SETTLE, Wake};
use crate::builds::watched_source::{ReadSpec, WatchedSource};
use crate::builds::{BotSettings, BotSource, BotSpec, Code, build_rules};
use crate::contracts::{GameInfo, Player};

/// How often files are looked at, in case the file system sends no events.
const POLL: Duration = Duration::from_millis(200);
/// The same, while a command waits for a first build.
const QUICK_POLL: Duration = Duration::from_millis(50);

/// Which failures of a first build are waited on until the next save, and so are no error.
#[derive(Clone, Copy, PartialEq)]
pub enum WaitOn {
    Nothing,
    CompileErrors,
    /// All but the host's own.
    AnyError,
}

/// One build of watched rules.
#[derive(Clone)]
pub struct RulesBuild {
    pub code: Code,
    pub source: BotSource,
    /// Raised once another build has replaced it. Its bots are not rebuilt from then on.
    pub replaced: Stop,
}

/// It watches for as long as any of its clones lives.
#[derive(Clone)]
pub struct Watcher {
    watched: Arc<Mutex<Watched>>,
    /// Hears of each new build.
    pub signal: BuildSignal,
}

struct Watched {
    settings: BotSettings,
    signal: BuildSignal,
    wake: Wake,
    config: FileWatcher,
    is_config_edited: bool,
    rules_source: Option<WatchedSource>,
    /// The rules in play.
    rules: Option<RulesBuild>,
    /// Whether their files, as last seen, give no build.
    are_rules_broken: bool,
    bots: Vec<WatchedBot>,
}

struct WatchedBot {
    source: WatchedSource,
    /// `None` until it has been built for the rules in play.
    playing: Option<(Bot, GameInfo)>,
}

impl Watcher {
    pub fn start(
        config: Option<&Path>,
        settings: &BotSettings,
        signal: &BuildSignal,
    ) -> Result<Self> {
        let (wake, woken) = sync_channel(BACKLOG);
        let watched = Arc::new(Mutex::new(Watched {
            settings: settings.clone(),
            signal: signal.clone(),
            config: FileWatcher::of_file(config, &wake),
            is_config_edited: false,
            wake,
            rules_source: None,
            rules: None,
            are_rules_broken: false,
            bots: Vec::new(),
        }));
        let weak = Arc::downgrade(&watched);
        let spawned = std::thread::Builder::new().spawn(move || rebuild_on_change(&weak, &woken));
        spawned.map_err(|error| Error::new(format!("cannot start watching: {error}")))?;
        Ok(Self { watched, signal: signal.clone() })
    }

    /// Builds the rules that `spec` names, and from then on rebuilds them whenever they change.
    pub fn add_rules(&self, spec: BotSpec, read: Option<ReadSpec>) -> Result<()> {
        let mut watched = lock(&self.watched);
        watched.rules_source = Some(watched.new_source(spec, read));
        drop(watched);
        self.first_build(&Stop::default(), |watched| {
            let built = watched.build_rules()?;
            let waits = watched.rules_source.as_ref().is_some_and(WatchedSource::does_not_compile);
            Some((built.map(|rules| watched.rules = Some(rules)), waits))
        })
    }

    /// The newest build of the rules, if they are watched.
    pub fn rules(&self) -> Option<RulesBuild> {
        lock(&self.watched).rules.clone()
    }

    /// Builds a bot for `game`, and rebuilds it whenever it changes, until the rules are
    /// `replaced`. A bot that has been added before keeps what the config has said of it since.
    pub fn add_bot(
        &self,
        spec: BotSpec,
        read: Option<ReadSpec>,
        game: &GameInfo,
        replaced: &Stop,
        wait_on: WaitOn,
    ) -> Result<Bot> {
        let index = lock(&self.watched).place_of(spec, read);
        self.first_build(replaced, |watched| {
            if let Some((bot, _)) = &watched.bots[index].playing {
                return Some((Ok(bot.clone()), false));
            }
            let built = watched.build_bot(index, game)?.map(Bot::new);
            let WatchedBot { source, playing } = &mut watched.bots[index];
            if let Ok(bot) = &built {
                // A league may have hundreds of bots, and few of them play at a time.
                bot.newest().take_worker();
                *playing = Some((bot.clone(), game.clone()));
            }
            let waits = match wait_on {
                WaitOn::Nothing => false,
                WaitOn::CompileErrors => source.does_not_compile(),
                WaitOn::AnyError => true,
            };
            Some((built, waits))
        })
    }

    /// Calls `build` until it succeeds, or fails and says that this is not to be waited on. It
    /// gives `None` while there is nothing new to build.
    fn first_build<T>(
        &self,
        stop: &Stop,
        mut build: impl FnMut(&mut Watched) -> Option<(Result<T>, bool)>,
    ) -> Result<T> {
        let mut failure = Error::new("the match was stopped before it was built");
        loop {
            let mut watched = lock(&self.watched);
            if stop.is_raised() {
                return Err(failure);
            }
            match build(&mut watched) {
                Some((Err(error), true))
                    if error.kind() != ErrorKind::Host && !stop.is_raised() =>
                {
                    notice::error(&error);
                    notice::say("waiting for a change; Ctrl-C ends");
                    failure = error;
                }
                Some((built, _)) => return built,
                None => {}
            }
            drop(watched);
            stop.sleep(QUICK_POLL);
        }
    }
}

fn rebuild_on_change(watched: &Weak<Mutex<Watched>>, woken: &Receiver<Option<PathBuf>>) {
    loop {
        let first = woken.recv_timeout(POLL).ok();
        let Some(watched) = watched.upgrade().filter(|_| !interrupt::is_raised()) else { return };
        await_end_of_save(first, woken, &watched);
        // The look that follows finds all that these tell of.
        woken.try_iter().take(BACKLOG).for_each(drop);
        lock(&watched).catch_up();
    }
}

/// Waits for more events until one says that a watched file is whole. That also bounds the looks
/// that a stream of unrelated events can cause.
fn await_end_of_save(
    mut event: Option<Option<PathBuf>>,
    woken: &Receiver<Option<PathBuf>>,
    watched: &Mutex<Watched>,
) {
    let began = Instant::now();
    while let Some(whole) = event {
        if whole.is_some_and(|file| lock(watched).follows(&file)) {
            return;
        }
        event = SETTLE.checked_sub(began.elapsed()).and_then(|left| woken.recv_timeout(left).ok());
    }
}

impl Watched {
    fn new_source(&self, spec: BotSpec, read: Option<ReadSpec>) -> WatchedSource {
        let mut source = WatchedSource::new(spec, read, self.wake.clone());
        if self.is_config_edited {
            // What is wrong with the config has been said.
            let _ = source.reread();
        }
        source
    }

    /// The index of the bot that `spec` names, which is due to be built.
    fn place_of(&mut self, spec: BotSpec, read: Option<ReadSpec>) -> usize {
        let Some(index) = self.bots.iter().position(|bot| bot.source.spec.name == spec.name) else {
            self.bots.push(WatchedBot { source: self.new_source(spec, read), playing: None });
            return self.bots.len() - 1;
        };
        let WatchedBot { source, playing } = &mut self.bots[index];
        source.is_due |= playing.is_none();
        index
    }

    fn sources(&mut self) -> impl Iterator<Item = &mut WatchedSource> {
        self.rules_source.iter_mut().chain(self.bots.iter_mut().map(|bot| &mut bot.source))
    }

    fn follows(&mut self, file: &Path) -> bool {
        self.config.follows(file) || self.sources().any(|source| source.files.follows(file))
    }

    /// Rebuilds all that is in play and has changed.
    fn catch_up(&mut self) {
        if self.config.has_changed() {
            self.is_config_edited = true;
            let errors: Vec<Error> = self.sources().filter_map(|it| it.reread().err()).collect();
            // A config that cannot be read gives every source the same complaint.
            if let Some(error) = errors.into_iter().next() {
                notice::error(&error.detail("the old values stay"));
            }
        }
        self.update_rules();
        for index in 0..self.bots.len() {
            self.update_bot(index);
        }
    }

    /// `None` if the rules have not changed.
    fn build_rules(&mut self) -> Option<Result<RulesBuild>> {
        let source = self.rules_source.as_mut()?;
        let mut built = None;
        while !interrupt::is_raised() && source.look() {
            let code = source.code(|spec| build_rules(&spec.source, &self.settings));
            let source = source.spec.source.clone();
            built = Some(code.map(|code| RulesBuild { code, source, replaced: Stop::default() }));
        }
        built
    }

    /// Tells whether the rules' files are those of the rules that were in play before.
    fn update_rules(&mut self) -> bool {
        let Some(old) = self.rules.clone() else { return true };
        let Some(built) = self.build_rules() else { return !self.are_rules_broken };
        self.are_rules_broken = built.is_err();
        let hash = old.code.hash().unwrap_or_default();
        match built {
            _ if interrupt::is_raised() => {}
            Ok(new) if new.code.hash() == Some(hash) && new.source == old.source => {
                notice::say(format_args!("the rules: still build {hash}"));
                return true;
            }
            Ok(new) => {
                let new_hash = new.code.hash().unwrap_or_default();
                notice::say(format_args!("the rules have changed from build {hash} to {new_hash}"));
                self.bots.iter_mut().for_each(|bot| bot.playing = None);
                self.rules = Some(new);
                old.replaced.raise();
                self.signal.notify();
            }
            Err(error) => notice::error(&error.detail(format!(
                "build {hash} stays, and no plugin is reloaded until the rules are mended"
            ))),
        }
        false
    }

    /// `None` if the bot has not changed, or cannot be built for the rules in play.
    fn build_bot(&mut self, index: usize, game: &GameInfo) -> Option<Result<Build>> {
        let is_plugin = self.bots[index].source.is_plugin();
        while self.bots[index].source.look() && (!is_plugin || self.update_rules()) {
            let source = &mut self.bots[index].source;
            let code = source.code(|spec| Code::obtain(spec, Some(game), &self.settings));
            if !(is_plugin && self.rules_source.as_mut().is_some_and(WatchedSource::look)) {
                let validate = |code| Build::validate(&source.spec, code, game, &self.settings);
                return Some(code.and_then(validate));
            }
            source.forget_code();
        }
        None
    }

    fn update_bot(&mut self, index: usize) {
        let Some((bot, game)) = self.bots[index].playing.clone() else { return };
        let began = Instant::now();
        let Some(built) = self.build_bot(index, &game) else { return };
        let old = bot.version();
        match built {
            _ if interrupt::is_raised() => {}
            Ok(build) if build.version == old => {
                notice::say(format_args!("{}: still build {}", build.name, old.build));
            }
            Ok(build) => {
                let time = text::duration(began.elapsed());
                let hash = &build.version.build;
                notice::say(format_args!("{}: build {hash} is ready after {time}", build.name));
                bot.publish(build);
                self.signal.notify();
            }
            Err(error) => notice::error(&error.detail(format!("build {} plays on", old.build))),
        }
    }
}
