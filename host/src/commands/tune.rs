//! `tune`: searches ranges for a bot's best parameters, and tests the result against the bot as given.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::builder::Builder;
use super::exit_status::Status;
use super::play::check_game_flags;
use super::tune_setup::{self, Subject};
use crate::base::settings::Parsed;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::Bot;
use crate::config::{Config, GivenSettings, MatchPlan, MatchRequest, Ranges, without_params};
use crate::contracts::{Bounds, Params, Player};
use crate::matches::{Match, MatchEvent, Runner, ScheduleKind, TuningSchedule, play_match};
use crate::platform::own_files;
use crate::records::Store;
use crate::stats::{LEAST_SOLO_ROUNDS, Spsa, TuningRun, Verdict};
use crate::views::display::MatchDisplay;
use crate::views::tuning::{self, TuningProgress};

#[derive(Args)]
pub struct Arguments {
    /// A game; or by itself, a match of the config, whose first bot is tuned
    #[arg(value_name = "GAME|MATCH")]
    game: String,
    /// The bot to tune, and then its opponents [default: it plays itself]
    #[arg(value_name = "BOT")]
    bots: Vec<String>,
    /// A parameter to tune; two whole ends give whole numbers. May be repeated
    #[arg(long = "range", value_name = "NAME=LOW..HIGH")]
    ranges: Vec<Parsed<Ranges>>,
    /// Print the values and the verdict as one JSON object, and nothing else there
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: GivenSettings,
}

pub fn tune(arguments: &Arguments, config: Option<&Path>) -> Result<Status> {
    let config = Config::load(config)?;
    let request = request(arguments, &config)?;
    check_game_flags(std::slice::from_ref(&request), &arguments.settings)?;
    let typed = arguments.ranges.iter().flat_map(|ranges| ranges.0.clone()).collect();
    let ranges = tune_setup::ranges(typed, &request)?;
    let plan = MatchPlan::for_tuning(request.with_flags(&arguments.settings), &config)?;
    plan.out().inspect(|out| own_files::declare(out));
    let game = plan.load_game()?;
    let builder = Builder::new(game, config.clone(), plan.bot_settings.clone(), None);
    let subject = Subject::new(plan, ranges, &builder)?;

    let named = subject.plan.out().map(|out| Store::named(&out)).transpose()?;
    let mut store = named.unwrap_or_else(|| Store::recent(&config.home));
    let status = search_and_test(&subject, &mut store, arguments.json);
    store.mark_as_latest(&config.home);
    status
}

fn request(arguments: &Arguments, config: &Config) -> Result<MatchRequest> {
    let (name, base) = (&arguments.game, PathBuf::new());
    let game = config.game(name, &base);
    if arguments.bots.is_empty() {
        return match config.requests(std::slice::from_ref(name)) {
            Ok(mut requests) => Ok(requests.remove(0)),
            Err(error) if game.is_ok() => Err(error
                .hint(format!("turncoat tune {name} BOT --range NAME=LOW..HIGH"))
                .into_usage()),
            Err(error) => Err(error),
        };
    }
    let bots = arguments.bots.iter().map(|text| (text.clone(), None)).collect();
    let (settings, origins) = Default::default();
    Ok(MatchRequest {
        name: None,
        game: game.map_err(Error::into_usage)?,
        game_text: name.clone(),
        bots,
        base,
        settings,
        origins,
    })
}

fn search_and_test(subject: &Subject, store: &mut Store, json: bool) -> Result<Status> {
    let Subject { matchup, build, tuning, plan, spec, .. } = subject;
    let mut schedule = TuningSchedule::resume(matchup, tuning, store)?;
    let mut progress = TuningProgress::new(matchup, &schedule.spsa);
    let searched = Runner::new(matchup).run(&mut schedule, store, &mut |event, schedule| {
        if let MatchEvent::Finished { record, .. } = event {
            progress.add(record, &schedule.spsa);
        }
    });
    progress.finish();
    searched?;
    let TuningSchedule { id, spsa, .. } = schedule;

    let show = |text: String| if json { notice::say(text) } else { notice::print(text) };
    show(tuning::table(&TuningRun::new(&matchup.game.info().id, &id, &spsa)));
    if !spsa.is_complete() {
        return Ok(stopped(plan));
    }
    let mut params = build.version.params.clone();
    if spsa.has_differed {
        params.extend(spsa.values());
    }
    let bounds = plan.settings.sprt.unwrap_or_else(|| usual_bounds(matchup, &spsa));
    let verdict = if is_same(&params, &build.version.params) {
        show("\nThe values stay as they were given, so there is nothing to test.".into());
        Verdict::untested(bounds, &build.name, &build.version.build)
    } else {
        let test = closing_test(subject, &spsa.values(), bounds, &id)?;
        let Some(verdict) = play_test(&test, store, json)? else { return Ok(stopped(plan)) };
        show(tuning::advice(&verdict, without_params(&spec.name), &params));
        verdict
    };
    if json {
        let result = json!({ "params": params, "sprt": verdict });
        notice::print_exactly(text::json_line(&result).as_bytes());
    }
    let falls_short = plan.settings.require_better && !verdict.is_better();
    Ok(if falls_short { Status::NotBetter } else { Status::Success })
}

/// Whether both have the same values, 2 and 2.0 being one.
fn is_same(tuned: &Params, given: &Params) -> bool {
    tuned.iter().all(|(name, value)| {
        given
            .get(name)
            .is_some_and(|it| it == value || it.as_f64().is_some() && it.as_f64() == value.as_f64())
    })
}

fn stopped(plan: &MatchPlan) -> Status {
    notice::say(match plan.out() {
        Some(_) => "stopped; the same command goes on from here",
        None => "stopped; only a run with --out FILE can be resumed",
    });
    Status::Interrupted
}

/// 20 Elo. A score has no unit of its own, and the same evidence takes a tenth of its spread.
fn usual_bounds(matchup: &Match, spsa: &Spsa) -> Bounds {
    let tenth = format!("{:.0e}", spsa.spread() / 10.0).parse().ok().filter(|&it| it > 0.0);
    Bounds { low: 0.0, high: if matchup.boards.seats() > 1 { 20.0 } else { tenth.unwrap_or(1.0) } }
}

/// The bot with `values` against the bot as given, with a seed that the run `id` has not seen.
fn closing_test(subject: &Subject, values: &Params, bounds: Bounds, id: &str) -> Result<Match> {
    let Subject { matchup, build, tuning, plan, .. } = subject;
    let mut plan = plan.clone();
    let settings = &mut plan.settings;
    settings.seed = TuningRun::test_seed(id);
    settings.sprt = Some(bounds);
    let least_games = if matchup.boards.seats() == 1 { 4 * LEAST_SOLO_ROUNDS } else { 0 };
    settings.games = (!matchup.boards.are_cases()).then(|| tuning.games().max(least_games));
    (settings.schedule, settings.jobs) = (ScheduleKind::RoundRobin, Some(matchup.jobs as u64));
    settings.seats = Some(matchup.boards.seats() as u64);
    let boards = plan.boards(&*matchup.game, 2)?;
    let mut tuned = build.clone();
    tuned.name = format!("{} (tuned)", without_params(&build.name));
    tuned.version.params.extend(values.clone());
    let players: Vec<Arc<dyn Player>> =
        vec![Arc::new(Bot::new(tuned)), Arc::new(Bot::new(build.clone()))];
    let (name, game) = (Some("closing test".into()), Arc::clone(&matchup.game));
    Ok(Match::new(
        name,
        game,
        boards,
        players,
        plan.settings,
        &plan.bot_settings,
        matchup.stop.clone(),
    ))
}

/// Plays and shows the closing test. It gives no verdict if it is interrupted.
fn play_test(test: &Match, store: &mut Store, json: bool) -> Result<Option<Verdict>> {
    let mut display = MatchDisplay::without_games(json);
    notice::say("");
    let summary =
        play_match(&Runner::new(test), store, false, &mut |event| display.show(test, event))?;
    display.show_summary(test, &summary)?;
    display.close();
    summary.failure.map_or(Ok(()), Err)?;
    Ok(summary.standings.sprt.filter(|_| summary.is_complete && !interrupt::is_raised()))
}
