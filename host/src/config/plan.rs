//! A match with every value checked and every bot found, before anything is built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Config, MatchRequest, bot_name, naming, pattern, typed_params};
use crate::base::settings::Origins;
use crate::base::{Error, Result, limits, notice};
use crate::builds::{BotSettings, BotSpec};
use crate::contracts::{Boards, HUMAN, Params};
use crate::games::{BoardRequest, Game, GameSettings, GameSource};
use crate::matches::{MatchSettings, ScheduleKind, Shard};
use crate::records;

#[derive(Clone)]
pub struct MatchPlan {
    pub name: Option<String>,
    pub game: GameSource,
    /// The GAME that stands for it.
    pub game_text: String,
    pub entries: Vec<BotSpec>,
    /// Where the bots' paths start.
    pub base: PathBuf,
    pub settings: MatchSettings,
    pub bot_settings: BotSettings,
    game_settings: GameSettings,
    /// The game's own settings.
    pub table: Params,
    pub origins: Origins,
}

impl MatchPlan {
    pub fn new(request: MatchRequest, config: &Config) -> Result<Self> {
        let plan = Self::for_tuning(request, config)?;
        if plan.settings.require_better && plan.settings.sprt.is_none() {
            return Err(plan.origins.error("require_better", "needs `sprt`, such as --sprt 0,20"));
        }
        if plan.settings.schedule == ScheduleKind::Ladder {
            if plan.settings.sprt.is_some() {
                return Err(plan
                    .origins
                    .error("sprt", "cannot go with a ladder; play it as a match of its own"));
            }
            if plan.settings.out.is_none() {
                notice::warn("without `out`, no later run adds to this ladder");
            }
        }
        Ok(plan)
    }

    /// Tuning ends with a sequential test, whether or not `sprt` is given.
    pub fn for_tuning(request: MatchRequest, config: &Config) -> Result<Self> {
        let entries = entries(&request, config)?;
        let has_pattern =
            request.bots.iter().any(|(text, _)| pattern::is_pattern(typed_params::split(text).0));
        let MatchRequest { name, game, game_text, base, settings: given, origins, .. } = request;
        let table = given.joined_table();
        let mut settings = given.matchup.with_defaults();
        settings.out = settings.out.map(|out| origins.path("out", &out));
        settings.contest.get_or_insert(has_pattern || settings.skip_broken);
        if settings.games.is_some() && settings.rounds.is_some() {
            return Err(
                origins.error("rounds", "stands in place of `games`; give only one of them")
            );
        }
        if settings.sprt.is_some() && settings.shard != Shard::WHOLE {
            return Err(origins
                .error("shard", "cannot go with `sprt`, which needs every game in one place"));
        }
        Ok(Self {
            name,
            game,
            game_text,
            entries,
            base,
            settings,
            bot_settings: given.bot.with_defaults(),
            game_settings: given.game.with_defaults(),
            table,
            origins,
        })
    }

    pub fn load_game(&self) -> Result<Arc<dyn Game>> {
        self.game.load(&self.bot_settings, &self.table)
    }

    /// The file that records are appended to, if the match names one.
    pub fn out(&self) -> Option<PathBuf> {
        self.settings.out.clone()
    }

    /// The boards, for as many `bots` as turned out to play.
    pub fn boards(&self, game: &dyn Game, bots: usize) -> Result<Arc<dyn Boards>> {
        if self.settings.sprt.is_some() && bots < 2 {
            return Err(self.origins.error("sprt", "needs two bots to compare"));
        }
        let stored = self.out().zip(game.library());
        let earlier =
            stored.map(|(out, rules)| records::earlier_rules(&out, &game.info().id, &rules.hash));
        game.boards(&BoardRequest {
            earlier_rules: &earlier.unwrap_or_default(),
            settings: &self.game_settings,
            table: &self.table,
            origins: &self.origins,
            seed: self.settings.seed,
            seats: self.settings.seats.map(|seats| seats as usize),
            // A ladder's seats must not depend on how many are entered.
            bots: if self.settings.schedule == ScheduleKind::Ladder { 2 } else { bots },
        })
        .and_then(|boards| self.check_counting(boards.seats()).map(|()| boards))
    }

    /// Only in a game for one seat do scores count, and so bounds may be of any size.
    fn check_counting(&self, seats: usize) -> Result<()> {
        if seats > 1 && self.settings.scoring.is_relative() {
            return Err(self
                .origins
                .error("scoring", "can be relative only in a game for one seat"));
        }
        if seats > 1 && self.settings.sprt.is_some_and(|bounds| bounds.reach() > 1000.0) {
            let complaint = "is in Elo where bots meet, and must then be from -1000 to 1000";
            return Err(self.origins.error("sprt", complaint));
        }
        Ok(())
    }
}

/// The bot that results call `name`, if that is one entry of the config's matches, or else one file
/// in the current folder.
pub fn shown_as(name: &str, config: &Config) -> Option<BotSpec> {
    let only = |mut specs: Vec<BotSpec>| {
        specs.retain(|spec| spec.name == name);
        specs.dedup_by(|one, other| one.source == other.source);
        specs.pop().filter(|_| specs.is_empty())
    };
    let entered = config.matches().flatten().flat_map(|request| entries(request, config));
    let files = || matching(&format!("{}.*", glob::Pattern::escape(name)), Path::new("")).ok()?;
    only(entered.flatten().collect()).or_else(|| only(files()?))
}

fn entries(request: &MatchRequest, config: &Config) -> Result<Vec<BotSpec>> {
    let mut entries = Vec::new();
    for (text, location) in &request.bots {
        let located = |error: Error| error.at(location.as_ref());
        let is_other = || {
            config.bots.iter().any(|(spec, _)| spec.name == *text)
                || request.base.join(text).exists()
        };
        if text == HUMAN || text.eq_ignore_ascii_case(HUMAN) && !is_other() {
            entries.push(BotSpec::human());
        } else if let Some(specs) = matching(text, &request.base).map_err(located)? {
            entries.extend(specs);
        } else {
            let spec = bot_name::resolve(text, &request.base, config, Some(request.game.bundled()));
            entries.push(spec.map_err(located)?);
        }
    }
    if entries.len() > limits::BOTS {
        let (count, limit) = (entries.len(), limits::BOTS);
        return Err(Error::new(format!("the match has {count} bots, over the limit of {limit}")));
    }
    naming::tell_apart(&mut entries);
    Ok(entries)
}

/// The bots that a pattern stands for, each with the parameters that follow it.
fn matching(text: &str, base: &Path) -> Result<Option<Vec<BotSpec>>> {
    let (paths, params) = match (pattern::expand(text, base), typed_params::split(text)) {
        (Err(_), (head, params)) if !params.is_empty() => (pattern::expand(head, base)?, params),
        (paths, _) => (paths?, ""),
    };
    let bot = |path| {
        let mut spec = bot_name::at(path);
        typed_params::apply(&mut spec, params).map(|()| spec)
    };
    paths.map(|paths| paths.into_iter().map(bot).collect()).transpose()
}
