//! Rebuilds a game's rules when they are saved, and keeps bots' builds in step with them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::file_watcher::FileWatcher;
use super::{BotSettings, BotSource, BuildSignal, Library};
use crate::base::interrupt::{self, Stop};
use crate::base::{Error, Result, lock, notice};

/// The watcher's files are shared with bots that are being built, so it cannot wait on them.
const POLL: Duration = Duration::from_millis(100);

/// One build of watched rules. They are watched for as long as any of their builds lives.
#[derive(Clone)]
pub struct WatchedRules {
    pub library: Library,
    /// Raised once another build has replaced this one.
    pub replaced: Stop,
    shared: Arc<Shared>,
}

struct Shared {
    /// Held while the rules are built.
    sources: Mutex<Sources>,
    newest: Mutex<(Library, Stop)>,
    signal: BuildSignal,
}

struct Sources {
    path: PathBuf,
    settings: BotSettings,
    files: FileWatcher,
    /// The changes seen so far.
    saves: u64,
    /// Whether the files, as last seen, give no build.
    are_broken: bool,
}

impl WatchedRules {
    /// Builds the crate or copies the library at `path`. A crate that does not compile is waited on.
    pub fn start(path: &Path, settings: &BotSettings, signal: &BuildSignal) -> Result<Self> {
        let source = BotSource::plugin_at(path.to_owned());
        let (path, settings) = (path.to_owned(), settings.clone());
        let files = FileWatcher::new(&source, None);
        let mut sources = Sources { path, settings, files, saves: 0, are_broken: false };
        let is_crate =
            matches!(&source, BotSource::Crate(folder) if folder.join("Cargo.toml").exists());
        let library = loop {
            match sources.build() {
                Ok(library) => break library,
                Err(error) if !is_crate || interrupt::is_raised() => return Err(error),
                Err(error) => {
                    notice::error(&error);
                    notice::say("waiting for a change; Ctrl-C ends");
                    sources.files.await_change(&|| false).ok_or(error)?;
                }
            }
        };
        let (sources, newest) = (Mutex::new(sources), Mutex::new((library, Stop::default())));
        let shared = Arc::new(Shared { sources, newest, signal: signal.clone() });
        let (rules, watched) = (Self::newest_of(&shared), Arc::downgrade(&shared));
        let spawned = std::thread::Builder::new().spawn(move || {
            while let Some(shared) = watched.upgrade().filter(|_| !interrupt::is_raised()) {
                shared.catch_up();
                interrupt::sleep(POLL);
            }
        });
        spawned.map_err(|error| Error::new(format!("cannot start watching: {error}")))?;
        Ok(rules)
    }

    pub fn newest(&self) -> Self {
        Self::newest_of(&self.shared)
    }

    fn newest_of(shared: &Arc<Shared>) -> Self {
        let (library, replaced) = lock(&shared.newest).clone();
        Self { library, replaced, shared: Arc::clone(shared) }
    }

    /// Runs `build` at a time when the rules' files are, from its start to its end, those of this
    /// build. So a bot that it compiles has these rules in it. `None` once they are replaced.
    pub(super) fn in_step<T>(&self, mut build: impl FnMut() -> T) -> Option<T> {
        loop {
            let before = self.shared.catch_up();
            if self.replaced.is_raised() {
                return None;
            }
            if before.is_none() {
                self.replaced.sleep(POLL);
                continue;
            }
            let built = build();
            if self.shared.catch_up() == before {
                return Some(built);
            }
        }
    }
}

impl Shared {
    /// Builds the rules if their files have changed. Gives the number of changes so far, or `None`
    /// while the files give no build.
    fn catch_up(&self) -> Option<u64> {
        let sources = &mut *lock(&self.sources);
        let mut built = None;
        while !interrupt::is_raised() && !sources.files.changes().is_empty() {
            sources.saves += 1;
            built = Some(sources.build());
        }
        if let Some(built) = built {
            sources.are_broken = built.is_err();
            self.publish(built);
        }
        (!sources.are_broken).then_some(sources.saves)
    }

    fn publish(&self, built: Result<Library>) {
        let (Library { hash: old, .. }, replaced) = lock(&self.newest).clone();
        match built {
            _ if interrupt::is_raised() => {}
            Ok(library) if library.hash == old => {
                notice::say(format_args!("the rules: still build {old}"));
            }
            Ok(library) => {
                let new = &library.hash;
                notice::say(format_args!("the rules have changed from build {old} to {new}"));
                *lock(&self.newest) = (library, Stop::default());
                replaced.raise();
                self.signal.notify();
            }
            Err(error) => notice::error(&error.detail(format!(
                "build {old} stays, and no plugin is reloaded until the rules are mended"
            ))),
        }
    }
}

impl Sources {
    fn build(&mut self) -> Result<Library> {
        // A manifest may have gained a path dependency, whose saves count from before the build.
        self.files.follow(&BotSource::plugin_at(self.path.clone()));
        let library = super::build_rules(&self.path, &self.settings)?;
        self.files.include(Some(&library));
        Ok(library)
    }
}
