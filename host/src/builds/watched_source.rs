//! The source of a bot or of a game's rules, and whether it has changed since it was built.

use std::time::{Duration, SystemTime};

use super::file_watcher::{FileWatcher, Wake};
use super::{BotSource, BotSpec, Code};
use crate::base::Result;

/// Files are dated by a clock that lags behind the system's, by at most this.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(10);

/// Reads a description from the config as that is now.
pub type ReadSpec = Box<dyn Fn() -> Result<BotSpec> + Send>;

pub struct WatchedSource {
    pub spec: BotSpec,
    read: Option<ReadSpec>,
    pub files: FileWatcher,
    wake: Wake,
    /// What the files gave, unless they have changed since.
    code: Option<Code>,
    /// Whether the files or the description have changed since the last build.
    pub is_due: bool,
}

impl WatchedSource {
    pub fn new(spec: BotSpec, read: Option<ReadSpec>, wake: Wake) -> Self {
        let files = FileWatcher::of_source(followed(&spec), &wake);
        Self { spec, read, files, wake, code: None, is_due: true }
    }

    /// Looks at the files, and tells whether there is something new to build.
    pub fn look(&mut self) -> bool {
        if self.files.has_changed() {
            self.forget_code();
        }
        self.is_due
    }

    pub fn forget_code(&mut self) {
        self.code = None;
        self.is_due = true;
    }

    /// Takes up what the config says now.
    pub fn reread(&mut self) -> Result<()> {
        let Some(read) = &self.read else { return Ok(()) };
        let old = std::mem::replace(&mut self.spec, read()?);
        if (&old.source, &old.revision) != (&self.spec.source, &self.spec.revision) {
            self.files = FileWatcher::of_source(followed(&self.spec), &self.wake);
            self.code = None;
        }
        self.is_due |= !old.plays_like(&self.spec);
        Ok(())
    }

    /// The code of the files as they were last looked at, from `build` unless it is at hand.
    pub fn code(&mut self, build: impl FnOnce(&BotSpec) -> Result<Code>) -> Result<Code> {
        self.is_due = false;
        if let Some(code) = &self.code {
            return Ok(code.clone());
        }
        let began = SystemTime::now() - FILE_CLOCK_LAG;
        let built = build(&self.spec);
        match built.as_ref().map(Code::library) {
            Ok(Some(library)) => self.files.include(&library.inputs, began),
            Ok(None) => {}
            // What fails may be in a path dependency that the manifest has just gained.
            Err(_) => self.files.follow(followed(&self.spec), began),
        }
        self.code = built.as_ref().ok().cloned();
        built
    }

    /// Whether it can have a game's rules in it, and can change.
    pub fn is_plugin(&self) -> bool {
        matches!(followed(&self.spec), BotSource::Crate(_) | BotSource::Library(_))
    }

    /// Whether it is a crate whose last build failed.
    pub fn does_not_compile(&self) -> bool {
        let BotSource::Crate(folder) = followed(&self.spec) else { return false };
        self.code.is_none() && folder.join("Cargo.toml").exists()
    }
}

/// The source to watch. A revision has none.
fn followed(spec: &BotSpec) -> &BotSource {
    if spec.revision.is_some() { &BotSource::Bundled } else { &spec.source }
}
