//! `check`: tries bots on awkward positions.

use std::path::Path;
use std::time::Duration;

use clap::Args;

use super::Ending;
use super::cli::GameChoice;
use crate::base::{Problem, Result, interrupt, notice, text};
use crate::bots::{Bot, Build, Code, Conditions, Source, Spec, check_state};
use crate::config::{self, Config, Plan};
use crate::contracts::{Budget, Entrant, Fault, Game, Notes, Referee, Settings, Trial, Void};
use crate::games;
use crate::platform::Moment;
use crate::views::columns;

/// The turns played from each position.
const TURNS: usize = 10;

#[derive(Args)]
pub struct Arguments {
    /// The bots to try
    #[arg(value_name = "BOT", required = true)]
    bots: Vec<String>,
    #[command(flatten)]
    choice: GameChoice,
}

pub fn check(arguments: &Arguments, flags: &Settings, config: Option<&Path>) -> Result<Ending> {
    let (config, conditions) = (Config::load(config)?, Plan::conditions(flags)?);
    let mut ending = Ending::Success;
    for text in &arguments.bots {
        let spec = config::resolve(text, Path::new(""), &config, arguments.choice.game);
        let sound = spec.and_then(|spec| examine(&spec, arguments.choice.game, flags, &conditions));
        match sound {
            _ if interrupt::is_raised() => return Ok(Ending::Interrupted),
            Ok(true) => continue,
            Ok(false) => {}
            Err(problem) if problem.is_usage() => return Err(problem),
            Err(problem) => notice::error(&problem),
        }
        ending = Ending::Failure;
    }
    Ok(ending)
}

/// Prints a report on one bot, and tells whether it is sound.
fn examine(
    spec: &Spec,
    game: Option<&'static dyn Game>,
    flags: &Settings,
    conditions: &Conditions,
) -> Result<bool> {
    let takes_programs =
        || games::ALL.iter().copied().find(|game| game.profile().programs.is_some());
    let game =
        game.or_else(|| takes_programs().filter(|_| matches!(spec.source, Source::Program(_))));
    let code = Code::obtain(spec, game.map(Game::profile), conditions)?;
    let game = game.map_or_else(|| game_of(spec, &code, conditions), Ok)?;
    let budget = Plan::budget(flags, game)?;
    let bot = Bot::new(Build::vet(spec, code, game.profile(), conditions)?);

    let (mut rows, mut faults) = (Vec::new(), 0);
    let verdict = |fault: Fault| format!("{}: {}", fault.kind.name(), fault.text);
    for Trial { name, mut referee } in game.trials()? {
        let (mut times, outcome) = play(&bot, &mut *referee, budget)?;
        times.sort();
        let (median, worst) = (
            times.get(times.len() / 2).copied().unwrap_or_default(),
            times.last().copied().unwrap_or_default(),
        );
        let used =
            budget.millis().map(|_| format!("{:.0}%", 100.0 * worst.div_duration_f64(budget.time)));
        faults += u32::from(outcome.is_err());
        let outcome = outcome.map_or_else(
            |fault| format!("turn {}: {}", referee.turn(), verdict(fault)),
            |()| "ok".into(),
        );
        rows.push(vec![
            name.into(),
            times.len().to_string(),
            text::duration(median),
            text::duration(worst),
            used.unwrap_or_default(),
            outcome,
        ]);
    }
    let state =
        match game.trials()?.first_mut().filter(|_| !matches!(spec.source, Source::Program(_))) {
            Some(trial) => check_state(&bot.newest(), &mut *trial.referee, budget, TURNS),
            None => Ok("a program keeps its own"),
        };
    faults += u32::from(state.is_err());
    let limit = budget
        .millis()
        .map_or_else(|| "no time limit".into(), |millis| format!("a budget of {millis} ms"));
    notice::print(format_args!(
        "{}, build {}, playing {} with {limit}\n\n{}\n\nsave and restore: {}\n{}: {}\n",
        spec.name,
        bot.edition().build,
        game.profile().id,
        columns::layout(&["position", ">turns", ">median", ">worst", ">of budget", "result"], rows),
        state.map_or_else(|cause| cause, str::to_owned),
        spec.name,
        if faults == 0 { "no faults".into() } else { text::count(faults, "fault") },
    ));
    Ok(faults == 0)
}

fn game_of(spec: &Spec, code: &Code, conditions: &Conditions) -> Result<&'static dyn Game> {
    let (_, strategies) = code.survey(&spec.name, conditions, Moment::NEVER)?;
    let is_named = |name: &String| spec.strategy.as_ref().is_none_or(|wanted| wanted == name);
    let named = strategies.iter().any(|one| is_named(&one.name));
    let plays = |id| strategies.iter().any(|one| one.game == id && (!named || is_named(&one.name)));
    match games::ids().filter(|&id| plays(id)).collect::<Vec<_>>().as_slice() {
        [] => {
            Err(Problem::new(format!("bot {:?} plays no game that this release knows", spec.name)))
        }
        [only] => games::find(only),
        several => {
            Err(Problem::usage(format!("bot {:?} plays {}", spec.name, several.join(" and ")))
                .hint(format!("--game {}", several[0])))
        }
    }
}

/// Plays seat 0 for a few turns, with any others standing still. Gives the think times.
fn play(
    bot: &Bot,
    referee: &mut dyn Referee,
    budget: Budget,
) -> Result<(Vec<Duration>, Result<(), Fault>), Void> {
    let (mut seat, mut times) = (bot.seat(), Vec::new());
    seat.begin(0);
    while times.len() < TURNS && !referee.is_over() {
        let reply = seat.play(referee, 0, budget, &mut Notes::default())?;
        times.push(reply.thought);
        match reply.action {
            Ok(action) => referee.advance(&[Some(action)], Duration::ZERO)?,
            Err(fault) => return Ok((times, Err(fault))),
        }
    }
    Ok((times, Ok(())))
}
