//! A match as it was asked for, and the same with every value checked.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{Config, roster};
use crate::arena::{Format, Shard, Terms};
use crate::base::seed::SEED_LIMIT;
use crate::base::{Place, Problem, Result, notice, text};
use crate::bots::{Conditions, Spec};
use crate::contracts::{Bounds, Budget, Game, Settings, Stage};
use crate::views::terminal::HUMAN;

const DAY_MS: u64 = 86_400_000;
const MOST_BOTS: usize = 500;

#[derive(Clone)]
pub struct Request {
    pub name: Option<String>,
    pub game: &'static dyn Game,
    /// Each as it was written, and where if in a file.
    pub bots: Vec<(String, Option<Place>)>,
    /// Where the bots' paths start.
    pub base: PathBuf,
    pub settings: Settings,
}

pub enum Entry {
    Human,
    /// `text` resolves to the bot again when the config changes.
    Bot {
        text: Option<String>,
        spec: Box<Spec>,
    },
}

pub struct Plan {
    pub request: Request,
    pub entries: Vec<Entry>,
    pub terms: Terms,
    pub conditions: Conditions,
    /// `None` unless `delay_ms` was given.
    pub delay: Option<Duration>,
    pub out: Option<PathBuf>,
    pub watch: bool,
    pub skip_broken: bool,
}

impl Plan {
    /// `flags` win over the request's own settings.
    pub fn new(mut request: Request, flags: &Settings, config: &Config) -> Result<Self> {
        request.settings.0.extend(flags.0.clone());
        let settings = &request.settings;
        let conditions = Self::conditions(settings)?;
        let budget = Self::budget(settings, request.game)?;
        let format = settings.parse("schedule", "round-robin or gauntlet", Format::parse)?;
        let delay = settings.number("delay_ms", 0..=DAY_MS)?.map(Duration::from_millis);
        let terms = Terms {
            name: request.name.clone(),
            seed: settings.number("seed", 0..=SEED_LIMIT - 1)?.unwrap_or(0),
            budget,
            max_faults: settings.number("max_faults", 1..=u32::MAX.into())?.unwrap_or(3) as u32,
            memory_mb: conditions.memory_mb,
            wrap: conditions.wrap.clone(),
            format: format.unwrap_or(Format::RoundRobin),
            games: settings.number("games", 1..=SEED_LIMIT - 1)?,
            jobs: jobs(settings)?,
            shard: settings
                .parse("shard", "I/N with I from 1 to N, such as 2/8", Shard::parse)?
                .unwrap_or(Shard::WHOLE),
            sprt: settings.parse("sprt", Bounds::EXPECTED, Bounds::parse)?,
            require_better: settings.switch("require_better").unwrap_or(false),
            delay: delay.unwrap_or_default(),
            logs: settings.switch("logs").unwrap_or(true),
        };
        if terms.sprt.is_some() && terms.shard != Shard::WHOLE {
            return Err(settings
                .refuse("shard", "cannot go with `sprt`, which needs every game in one place"));
        }
        if terms.require_better && terms.sprt.is_none() {
            return Err(settings.refuse("require_better", "needs `sprt`, such as --sprt 0,20"));
        }
        let (out, watch) = (settings.path("out"), settings.switch("watch").unwrap_or(false));
        let skip_broken = settings.switch("skip_broken").unwrap_or(false);
        let entries = entries(&request, config)?;
        Ok(Self { request, entries, terms, conditions, delay, out, watch, skip_broken })
    }

    /// The boards, for as many `bots` as turned out to play.
    pub fn stage(&self, bots: usize) -> Result<Arc<dyn Stage>> {
        let settings = &self.request.settings;
        if self.terms.sprt.is_some() && bots < 2 {
            return Err(settings.refuse("sprt", "needs two bots to compare"));
        }
        let seats = settings.number("seats", 1..=64)?.map(|seats| seats as usize);
        Ok(self.request.game.stage(settings, self.terms.seed, seats, bots)?.into())
    }

    pub fn budget(settings: &Settings, game: &dyn Game) -> Result<Budget> {
        let time = settings.number("budget_ms", 0..=DAY_MS)?.unwrap_or(game.profile().budget_ms);
        let margin = settings.number("margin_ms", 0..=DAY_MS)?.unwrap_or(0);
        Ok(Budget::from_millis(
            if settings.switch("debug") == Some(true) { 0 } else { time },
            margin,
        ))
    }

    pub fn conditions(settings: &Settings) -> Result<Conditions> {
        let usual = Conditions::default();
        let unlimited =
            (settings.number("budget_ms", 0..=DAY_MS)? == Some(0)).then_some(Duration::MAX);
        Ok(Conditions {
            memory_mb: settings.number("memory_mb", 16..=1 << 24)?.unwrap_or(usual.memory_mb),
            setup_time: settings
                .number("setup_ms", 1..=DAY_MS)?
                .map(Duration::from_millis)
                .or(unlimited)
                .unwrap_or(usual.setup_time),
            build_time: settings
                .number("build_seconds", 1..=DAY_MS / 1000)?
                .map_or(usual.build_time, Duration::from_secs),
            wrap: settings
                .parse("wrap", "a command with its quotes closed", shlex::split)?
                .unwrap_or_default(),
            debug: settings.switch("debug").unwrap_or(false),
        })
    }
}

/// More bots thinking at once than there are cores would take time from each other.
fn jobs(settings: &Settings) -> Result<usize> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = settings.number("jobs", 1..=u32::MAX.into())?.map_or(cores, |jobs| jobs as usize);
    if jobs > cores {
        notice::warn(format_args!(
            "`jobs` is {jobs}, but there are {}; using {cores}",
            text::count(cores, "core")
        ));
    }
    Ok(jobs.min(cores))
}

fn entries(request: &Request, config: &Config) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (text, place) in &request.bots {
        let placed = |problem: Problem| problem.at(place.as_ref());
        let is_other = || {
            config.bots.iter().any(|(spec, _)| spec.name == *text)
                || request.base.join(text).exists()
        };
        if text == HUMAN || text.eq_ignore_ascii_case(HUMAN) && !is_other() {
            entries.push(Entry::Human);
        } else if let Some(paths) = super::pattern::expand(text, &request.base).map_err(placed)? {
            entries.extend(
                paths
                    .into_iter()
                    .map(|path| Entry::Bot { text: None, spec: roster::at(path).into() }),
            );
        } else {
            let spec =
                roster::resolve(text, &request.base, config, Some(request.game)).map_err(placed)?;
            entries.push(Entry::Bot { text: Some(text.clone()), spec: spec.into() });
        }
    }
    if entries.len() > MOST_BOTS {
        return Err(Problem::new(format!(
            "the match has {} bots, over the limit of {MOST_BOTS}",
            entries.len()
        )));
    }
    super::naming::tell_apart(&mut entries);
    Ok(entries)
}
