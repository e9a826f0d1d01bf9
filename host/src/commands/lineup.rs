//! Builds the bots of a match.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::base::{Problem, Result, interrupt, notice};
use crate::bots::{self, Bot, Build, Conditions, Respec, Source, Spec};
use crate::config::{self, Config, Entry, Plan};
use crate::contracts::{Entrant, Game};
use crate::views::terminal::{HUMAN, Human};

/// All that it takes to bring a bot into one match.
#[derive(Clone)]
pub struct Recruiter {
    pub game: &'static dyn Game,
    pub config: Config,
    pub conditions: Conditions,
    pub watch: bool,
}

impl Recruiter {
    /// Builds `spec`. If it is watched, `text` is looked up again whenever the config changes.
    /// `patient` is as in [`bots::watch`].
    pub fn enlist(
        &self,
        spec: Spec,
        text: Option<&str>,
        base: &Path,
        patient: bool,
    ) -> Result<Bot> {
        if !self.watch {
            return Ok(Bot::new(Build::new(&spec, self.game.profile(), &self.conditions)?));
        }
        let respec = self.config.path.clone().zip(text).map(|(path, text)| {
            let (game, text, base, name) =
                (self.game, text.to_owned(), base.to_owned(), spec.name.clone());
            let config = path.clone();
            let read = move || {
                let spec = config::resolve(&text, &base, &Config::load(Some(&path))?, Some(game))?;
                Ok(Spec { name: name.clone(), ..spec })
            };
            Respec { config, read: Box::new(read) }
        });
        bots::watch(spec, respec, self.game.profile(), &self.conditions, patient)
    }

    pub fn resolve(&self, text: &str, base: &Path) -> Result<Spec> {
        config::resolve(text, base, &self.config, Some(self.game))
    }

    /// The names that a seat can be swapped to in mid-game.
    pub fn bench(&self, entrants: &[Arc<dyn Entrant>]) -> Vec<String> {
        let playing = entrants.iter().map(|entrant| entrant.name());
        let configured = self.config.bots.iter().map(|(spec, _)| spec.name.as_str());
        let bundled = self.game.profile().bundled.iter().map(|export| export.name);
        let mut listed = BTreeSet::new();
        let names = playing.chain(configured).chain(bundled).chain([HUMAN]);
        names.filter(|&name| listed.insert(name)).map(str::to_owned).collect()
    }

    /// The one of the [`bench`](Self::bench) that has `name`, built if it is not among `entrants`.
    pub fn summon(
        &self,
        name: &str,
        entrants: &[Arc<dyn Entrant>],
        human: &Human,
    ) -> Result<Arc<dyn Entrant>> {
        let home = &self.config.home;
        match entrants.iter().find(|entrant| entrant.name() == name) {
            Some(entrant) => Ok(Arc::clone(entrant)),
            None if name == HUMAN => Ok(Arc::new(human.clone())),
            None => {
                Ok(Arc::new(self.enlist(self.resolve(name, home)?, Some(name), home, false)?))
            }
        }
    }

    /// The plan's entrants, in order. A bot that is listed twice is built once.
    pub fn lineup(&self, plan: &Plan, human: &Human) -> Result<Vec<Arc<dyn Entrant>>> {
        let mut entrants: Vec<Arc<dyn Entrant>> = Vec::new();
        for entry in &plan.entries {
            let Entry::Bot { text, spec } = entry else {
                entrants.push(Arc::new(human.clone()));
                continue;
            };
            let built = entrants.iter().find(|entrant| entrant.name() == spec.name).cloned();
            let enlist = || {
                self.enlist(
                    (**spec).clone(),
                    text.as_deref(),
                    &plan.request.base,
                    !plan.skip_broken,
                )
            };
            match built.map_or_else(|| enlist().map(|bot| Arc::new(bot) as Arc<dyn Entrant>), Ok) {
                Ok(entrant) => entrants.push(entrant),
                Err(problem)
                    if plan.skip_broken && !problem.is_of_the_host() && !interrupt::is_raised() =>
                {
                    notice::say(format_args!("skipped: {problem}"))
                }
                Err(problem) => return Err(problem),
            }
        }
        if entrants.is_empty() {
            return Err(Problem::new("every bot is broken"));
        }
        let can_change = |entry: &Entry| match entry {
            Entry::Bot { spec, .. } => spec.source != Source::Bundled && spec.revision.is_none(),
            Entry::Human => false,
        };
        if self.watch && !plan.entries.iter().any(can_change) {
            notice::say(format_args!(
                "hint: built-in bots and revisions cannot change, so only the config is watched\n  \
                 try: turncoat new mine --game {}, and watch ./mine",
                self.game.profile().id
            ));
        }
        Ok(entrants)
    }
}
