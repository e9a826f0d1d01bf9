//! `check`: tries bots on awkward positions.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::exit_status::Status;
use crate::base::{Error, Result, interrupt, notice, text};
use crate::bots::{self, Bot, BotSettings, BotSource, BotSpec, Build, Code, GivenBotSettings};
use crate::config::{self, Config};
use crate::contracts::{Budget, Fault, Notes, Player};
use crate::games::{self, BuiltIn, Game, TestPosition};
use crate::views::columns;

/// The turns played from each position.
const TURNS: usize = 10;

#[derive(Args)]
pub struct Arguments {
    /// The bots to try
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    /// The game, where the bots do not tell
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    settings: GivenBotSettings,
}

pub fn check(arguments: &Arguments, config: Option<&Path>) -> Result<Status> {
    let (config, settings) = (Config::load(config)?, arguments.settings.clone().with_defaults());
    let source = arguments.game.as_ref().map(|name| config.game(name, Path::new("")));
    let source = source.transpose().map_err(Error::into_usage)?;
    let game = source.as_ref().map(|source| source.load(&settings)).transpose()?;
    let mut status = Status::Success;
    for text in &arguments.bots {
        let spec = config::resolve(
            text,
            Path::new(""),
            &config,
            game.as_ref().map(|it| it.info().bundled),
        );
        let sound = spec.and_then(|spec| examine(&spec, game.clone(), &settings));
        match sound {
            _ if interrupt::is_raised() => return Ok(Status::Interrupted),
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) if error.is_usage() => return Err(error),
            Err(error) => notice::error(&error),
        }
        status = Status::Failure;
    }
    Ok(status)
}

/// Prints a report on one bot, and tells whether it is sound.
fn examine(spec: &BotSpec, game: Option<Arc<dyn Game>>, settings: &BotSettings) -> Result<bool> {
    let is_program = matches!(spec.source, BotSource::Program(_));
    let takes_programs = games::BUILT_IN.iter().find(|game| game.info.programs.is_some());
    let game = game.or_else(|| takes_programs.filter(|_| is_program).map(|game| (game.new)()));
    let code = Code::obtain(spec, game.as_deref().map(Game::info), settings)?;
    let game = game.map_or_else(|| game_of(spec, &code, settings).map(|it| (it.new)()), Ok)?;
    let budget = settings.budget(game.info().budget);
    let bot = Bot::new(Build::validate(spec, code, game.info(), settings)?);

    let (mut rows, mut faults) = (Vec::new(), 0);
    for mut position in game.test_positions()? {
        let (mut times, outcome) = play(&bot, &mut position, budget)?;
        times.sort();
        let (median, worst) = (
            times.get(times.len() / 2).copied().unwrap_or_default(),
            times.last().copied().unwrap_or_default(),
        );
        let used = budget.time.map(|time| format!("{:.0}%", 100.0 * worst.div_duration_f64(time)));
        faults += u32::from(outcome.is_err());
        let outcome = outcome.map_or_else(
            |fault| format!("turn {}: {fault}", position.referee.turn()),
            |()| "ok".into(),
        );
        rows.push(vec![
            position.name,
            times.len().to_string(),
            text::duration(median),
            text::duration(worst),
            used.unwrap_or_default(),
            outcome,
        ]);
    }
    let state = match game.test_positions()?.first_mut().filter(|_| !is_program) {
        Some(first) => {
            bots::check_state(&bot.newest(), &mut *first.referee, first.seats, budget, TURNS)
        }
        None => Ok("a program keeps its own"),
    };
    faults += u32::from(state.is_err());
    let limit = budget
        .millis()
        .map_or_else(|| "no time limit".into(), |millis| format!("a budget of {millis} ms"));
    notice::print(format_args!(
        "{}, build {}, playing {} with {limit}\n\n{}\n\nsave and restore: {}\n{}: {}\n",
        spec.name,
        bot.version().build,
        game.info().id,
        columns::layout(&["position", ">turns", ">median", ">worst", ">of budget", "result"], rows),
        state.map_or_else(|cause| cause, str::to_owned),
        spec.name,
        if faults == 0 { "no faults".into() } else { text::count(faults, "fault") },
    ));
    Ok(faults == 0)
}

fn game_of(spec: &BotSpec, code: &Code, settings: &BotSettings) -> Result<&'static BuiltIn> {
    let (_, strategies) = bots::list_strategies(code, &spec.name, settings, None)?;
    let is_named = |name: &String| spec.strategy.as_ref().is_none_or(|wanted| wanted == name);
    let named = strategies.iter().any(|one| is_named(&one.name));
    let plays =
        |id: &str| strategies.iter().any(|one| one.game == id && (!named || is_named(&one.name)));
    let played: Vec<_> = games::BUILT_IN.iter().filter(|game| plays(&game.info.id)).collect();
    match played.iter().map(|game| &*game.info.id).collect::<Vec<_>>().as_slice() {
        [] => {
            Err(Error::new(format!("bot {:?} plays no built-in game", spec.name))
                .hint("--game GAME"))
        }
        [_] => Ok(played[0]),
        several => {
            Err(Error::usage(format!("bot {:?} plays {}", spec.name, several.join(" and ")))
                .hint(format!("--game {}", several[0])))
        }
    }
}

/// Plays a few turns, each in the first seat that is to act, with any others standing still. Gives
/// the think times.
fn play(
    bot: &Bot,
    position: &mut TestPosition,
    budget: Budget,
) -> Result<(Vec<Duration>, Result<(), Fault>)> {
    let (referee, mut seat, mut times) = (&mut *position.referee, bot.seat(), Vec::new());
    seat.begin(0);
    while let Some(&number) = referee.to_act().first().filter(|_| times.len() < TURNS) {
        let answer = seat.act_and_check(referee, number, budget, &mut Notes::default())?;
        times.push(answer.thought);
        let mut actions = vec![None; position.seats];
        match answer.action {
            Ok(action) => actions[number] = Some(action),
            Err(fault) => return Ok((times, Err(fault))),
        }
        referee.advance(&actions, Duration::ZERO)?;
    }
    Ok((times, Ok(())))
}
