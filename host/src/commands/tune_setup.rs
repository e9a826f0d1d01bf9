//! Checks what `tune` is asked to do, and builds its bots, before any game is played.

use std::sync::Arc;

use serde_json::Value;

use super::builder::Builder;
use crate::base::interrupt::Stop;
use crate::base::rng::MAX_SEED;
use crate::base::{Error, Result, limits, notice};
use crate::bots::{Bot, Build, WaitOn};
use crate::builds::{BotSource, BotSpec, Code};
use crate::config::{MatchPlan, MatchRequest};
use crate::contracts::{Params, Player, Range, Tuning};
use crate::matches::{Match, ScheduleKind, Seating, Shard};

const USUAL_GAMES: u64 = 4000;

/// A bot that is ready to be tuned.
pub struct Subject {
    pub plan: MatchPlan,
    pub spec: BotSpec,
    /// With the parameters as they were given.
    pub build: Build,
    /// The bot as given, and then its opponents.
    pub matchup: Match,
    pub tuning: Tuning,
}

/// The `typed` ranges and the match's others, by name.
pub fn ranges(typed: Vec<Range>, request: &MatchRequest) -> Result<Vec<Range>> {
    let is_untyped = |own: &&Range| typed.iter().all(|range| range.name != own.name);
    let mut ranges: Vec<_> = request.settings.ranges.iter().filter(is_untyped).cloned().collect();
    ranges.extend(typed);
    ranges.sort_by(|one, other| one.name.cmp(&other.name));
    if let Some(twice) = ranges.windows(2).find(|pair| pair[0].name == pair[1].name) {
        return Err(Error::usage(format!("--range is given twice for `{}`", twice[0].name)));
    }
    match ranges.len() {
        0 => Err(Error::usage("there is no range to tune")
            .hint("--range door=0.0..4.0, or `ranges = { door = [0.0, 4.0] }` in the match")),
        count if count > limits::RANGES => Err(Error::new(format!(
            "there are {count} ranges, over the limit of {}",
            limits::RANGES
        ))),
        _ => Ok(ranges),
    }
}

impl Subject {
    pub fn new(mut plan: MatchPlan, ranges: Vec<Range>, builder: &Builder) -> Result<Self> {
        let mut specs = specs(&plan)?;
        let (game, settings) = (Arc::clone(&builder.game), &builder.settings);
        let boards = plan.boards(&*game, specs.len().max(2))?;
        if boards.is_remote() {
            return Err(Error::new(
                "tuning needs games that can be repeated, and a server's cannot",
            )
            .hint("leave out `url`"));
        }
        let seats = boards.seats() as u64;
        if seats == 1 && specs.len() > 1 {
            notice::say(format_args!("the game has one seat, so only {} plays", specs[0].name));
            specs.truncate(1);
        }
        let self_play = seats > 1 && specs.len() == 1;
        let games_per_step = if self_play { seats } else { 2 * seats };
        let seating =
            Seating { bots: specs.len(), seats: boards.seats(), kind: ScheduleKind::Gauntlet };
        let per_round = (seating.games_per_round() / seats).saturating_mul(games_per_step);
        let of_rounds =
            plan.settings.rounds.take().map(|it| it.saturating_mul(per_round).min(MAX_SEED));
        let games = plan.settings.games.or(of_rounds).unwrap_or(USUAL_GAMES);
        if games < games_per_step {
            let complaint = format!("is {games}, but one step of tuning takes {games_per_step}");
            return Err(plan.origins.error("games", complaint));
        }
        let spec = specs.remove(0);
        let builder = builder.for_boards(&boards);
        let code = Code::obtain(&spec, Some(game.info()), settings)?;
        let try_with = |values: Params| {
            let mut spec = spec.clone();
            spec.locations.retain(|name, _| !values.contains_key(name));
            spec.typed.extend(values.keys().cloned());
            spec.params.extend(values);
            Build::validate(&spec, code.clone(), &builder.info, settings)
        };
        let build = try_with(Params::new()).map_err(|error| {
            error.or_hint("the closing test plays the bot as given, so that must start")
        })?;
        let start =
            ranges.iter().map(|range| start(&spec, &build, range)).collect::<Result<_>>()?;
        let (bot, steps) = (spec.name.clone(), games / games_per_step);
        let scoring = plan.settings.scoring;
        let tuning = Tuning { bot, ranges, start, steps, games_per_step, self_play, scoring };
        try_ranges(&tuning, try_with)?;

        let mut players: Vec<Arc<dyn Player>> = vec![Arc::new(Bot::new(build.clone()))];
        for opponent in specs {
            players.push(Arc::new(builder.build(opponent, &plan.base, WaitOn::Nothing)?));
        }
        (plan.settings.schedule, plan.settings.watch) = (ScheduleKind::Gauntlet, false);
        let (name, stop) = (plan.name.clone(), Stop::default());
        let matchup =
            Match::new(name, game, boards, players, plan.settings.clone(), settings, stop);
        Ok(Self { plan, spec, build, matchup, tuning })
    }
}

/// The plan's bots, unless it asks for what tuning cannot do.
fn specs(plan: &MatchPlan) -> Result<Vec<BotSpec>> {
    let settings = &plan.settings;
    let unfit = [
        ("shard", settings.shard != Shard::WHOLE, "each step rests on the games before it"),
        ("watch", settings.watch, "the code must stay the same"),
        ("schedule", settings.schedule == ScheduleKind::Ladder, "its games belong in no ladder"),
        ("debug", plan.bot_settings.debug, "it plays many games"),
        ("skip_broken", settings.skip_broken, "the result depends on every opponent"),
    ];
    if let Some((key, _, reason)) = unfit.into_iter().find(|&(_, is_given, _)| is_given) {
        return Err(plan.origins.error(key, format!("cannot go with `tune`, since {reason}")));
    }
    if plan.entries.iter().any(|spec| spec.source == BotSource::Human) {
        return Err(Error::usage("a person cannot take part in tuning"));
    }
    match plan.entries.as_slice() {
        [] => Err(Error::new("there is no bot to tune")),
        entries => Ok(entries.to_vec()),
    }
}

/// The value that the bot is given, or else its own, or else the middle of the range.
fn start(spec: &BotSpec, build: &Build, range: &Range) -> Result<f64> {
    let Range { name, low, high, .. } = range;
    let own = build.defaults.iter().find(|(known, _)| known == name);
    let own = own.map(|(_, text)| text.parse().unwrap_or_else(|_| Value::from(text.as_str())));
    let Some(given) = spec.params.get(name).or(own.as_ref()) else {
        return Ok(low + range.width() / 2.0);
    };
    let refuse = |cause: String| {
        Error::new(format!("bot {:?} has {name} = {given}, {cause}", spec.name))
            .at(spec.locations.get(name))
    };
    let number = given.as_f64().ok_or_else(|| refuse("and only a number can be tuned".into()))?;
    if range.whole && number.fract() != 0.0 {
        return Err(refuse(format!("but the range {range} has only whole numbers"))
            .hint(format!("--range {name}={low:?}..{high:?}")));
    }
    let within = number.clamp(*low, *high);
    if within != number {
        notice::warn(format_args!(
            "{name} = {given} is outside {range}, so it starts from {within}"
        ));
    }
    Ok(within)
}

/// Starts the bot with each end of each range, the other values being at their start.
fn try_ranges(tuning: &Tuning, try_with: impl Fn(Params) -> Result<Build>) -> Result<()> {
    let pair = |range: &Range, number: f64| -> (String, Value) {
        (range.name.clone(), range.value(number))
    };
    let start: Params =
        tuning.ranges.iter().zip(&tuning.start).map(|(range, &it)| pair(range, it)).collect();
    let hint = match tuning.ranges.iter().all(|range| range.whole) {
        true => "mend the range",
        false => "mend the range; one with two whole ends, such as 1..6, gives whole numbers",
    };
    try_with(start.clone()).map_err(|error| {
        error.under(format!("tuning cannot begin with {}", tuning.describe(&start))).or_hint(hint)
    })?;
    for range in &tuning.ranges {
        for (name, value) in [range.low, range.high].map(|end| pair(range, end)) {
            let headline =
                format!("the range of `{name}` reaches {value}, which the bot does not take");
            let values = start.clone().into_iter().chain([(name, value)]).collect();
            try_with(values).map_err(|error| error.under(headline).or_hint("narrow the range"))?;
        }
    }
    Ok(())
}
