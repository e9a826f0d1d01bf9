//! Keeps a bot's newest build up to date with its sources and its entry in the config.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use super::sources::{Sources, absolute};
use super::{Bot, Build, Code, Conditions, Source, Spec};
use crate::base::{Problem, Result, interrupt, lock, notice, text};
use crate::contracts::{Entrant, Profile};

/// How to read a bot's description again when the config changes.
pub struct Respec {
    pub config: PathBuf,
    pub read: Box<dyn Fn() -> Result<Spec> + Send>,
}

/// Builds a bot, and from then on rebuilds it in the background whenever it changes. If `patient`,
/// source code that does not compile is waited on instead of being an error.
pub fn watch(
    spec: Spec,
    respec: Option<Respec>,
    game: &'static Profile,
    conditions: &Conditions,
    patient: bool,
) -> Result<Bot> {
    let sources =
        Sources::new(followed(&spec), respec.as_ref().map(|respec| respec.config.as_path()));
    let mut watch =
        Watch { spec, respec, sources, game, conditions: conditions.clone(), code: None };
    while let Err(problem) = watch.obtain() {
        let is_crate = matches!(followed(&watch.spec), Source::Crate(folder) if folder.is_dir());
        if !(patient && is_crate) || interrupt::is_raised() {
            return Err(problem);
        }
        notice::error(&problem);
        notice::say("waiting for a change; Ctrl-C ends");
        watch.sources.follow(followed(&watch.spec));
        watch.await_change().ok_or(problem)?;
    }
    watch.sources.include(watch.code.as_ref());
    let bot = Bot::new(watch.build()?);
    let watched = bot.clone();
    let spawned = std::thread::Builder::new().spawn(move || watch.keep_up(&watched));
    spawned.map_err(|error| Problem::new(format!("cannot start watching: {error}")))?;
    Ok(bot)
}

/// The source to watch. A bot at a revision is fixed.
fn followed(spec: &Spec) -> &Source {
    if spec.revision.is_some() { &Source::Bundled } else { &spec.source }
}

struct Watch {
    spec: Spec,
    respec: Option<Respec>,
    sources: Sources,
    game: &'static Profile,
    conditions: Conditions,
    /// The code of the sources as they are, unless they have changed since.
    code: Option<Code>,
}

impl Watch {
    fn obtain(&mut self) -> Result<Code> {
        let code = self
            .code
            .take()
            .map_or_else(|| Code::obtain(&self.spec, Some(self.game), &self.conditions), Ok)?;
        Ok(self.code.insert(code).clone())
    }

    fn build(&mut self) -> Result<Build> {
        let code = self.obtain()?;
        Build::vet(&self.spec, code, self.game, &self.conditions)
    }

    fn keep_up(mut self, bot: &Bot) {
        loop {
            // Between builds, where the time that cargo takes to answer delays nobody.
            self.sources.include(self.code.as_ref());
            self.sources.follow(followed(&self.spec));
            if self.await_change().is_none() {
                return;
            }
            let (began, old) = (Instant::now(), bot.edition());
            match self.build() {
                _ if interrupt::is_raised() => return,
                Ok(build) if build.edition == old => {
                    notice::say(format_args!("{}: still build {}", bot.name(), old.build));
                }
                Ok(build) => {
                    let (hash, time) = (&build.edition.build, text::duration(began.elapsed()));
                    notice::say(format_args!("{}: build {hash} is ready after {time}", bot.name()));
                    bot.publish(build);
                }
                Err(problem) => {
                    notice::error(&problem.detail(format!("build {} plays on", old.build)))
                }
            }
        }
    }

    /// Waits until the sources or the description differ; `None` when interrupted.
    fn await_change(&mut self) -> Option<()> {
        loop {
            let mut changed = self.sources.await_change()?;
            let config = self.respec.as_ref().map(|respec| absolute(&respec.config));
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
        let Some(respec) = &self.respec else { return false };
        let read = (respec.read)();
        let complaint = read.as_ref().err().map(Problem::to_string).unwrap_or_default();
        let is_news =
            std::mem::replace(&mut *lock(&LAST_COMPLAINT), complaint.clone()) != complaint;
        match read {
            Ok(spec) => {
                let old = std::mem::replace(&mut self.spec, spec);
                if (&old.source, &old.revision) != (&self.spec.source, &self.spec.revision) {
                    self.code = None;
                    self.sources = Sources::new(followed(&self.spec), Some(&respec.config));
                }
                !old.plays_like(&self.spec)
            }
            Err(problem) => {
                if is_news {
                    notice::error(&problem.detail("the old values stay"));
                }
                false
            }
        }
    }
}
