//! `run` and `play`: each match once, and the watched ones again on every new build.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Ending;
use super::cli::parse_game;
use super::fixture::Fixture;
use crate::arena::store::Store;
use crate::base::{Problem, Result, interrupt, notice};
use crate::config::{Config, Plan, Request, settings};
use crate::contracts::{Game, Settings};

#[derive(Args)]
pub struct RunArguments {
    /// Matches in the config [default: those in its `default`, or else all]
    #[arg(value_name = "MATCH")]
    matches: Vec<String>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
pub struct PlayArguments {
    /// khiva or radio-spies
    #[arg(value_parser = parse_game)]
    game: &'static dyn Game,
    /// SOURCE[:STRATEGY][@REV]: a name from the config, a bundled strategy, a path, or `human`
    #[arg(value_name = "BOT", required = true, verbatim_doc_comment)]
    #[allow(rustdoc::broken_intra_doc_links, reason = "the brackets are for the help text")]
    bots: Vec<String>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
struct Output {
    /// Print each game's record on standard output, and nothing else there
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &RunArguments, flags: &Settings, config: Option<&Path>) -> Result<Ending> {
    let config = Config::load(config)?;
    play_all(config.requests(&arguments.matches)?, flags, &config, arguments.output.json)
}

pub fn play(arguments: &PlayArguments, flags: &Settings, config: Option<&Path>) -> Result<Ending> {
    let bots = arguments.bots.iter().map(|text| (text.clone(), None)).collect();
    let request = Request {
        name: None,
        game: arguments.game,
        bots,
        base: PathBuf::new(),
        settings: Settings::default(),
    };
    play_all(vec![request], flags, &Config::load(config)?, arguments.output.json)
}

fn play_all(
    requests: Vec<Request>,
    flags: &Settings,
    config: &Config,
    json: bool,
) -> Result<Ending> {
    if let Some(key) =
        settings::stray(flags, &requests.iter().map(|request| request.game).collect::<Vec<_>>())
    {
        return Err(Problem::usage(format!(
            "--{} is a setting of another game",
            Settings::flag(key)
        )));
    }
    // Whatever is wrong with any match shows before the first game of the first.
    let plans = requests
        .into_iter()
        .map(|request| Plan::new(request, flags, config))
        .collect::<Result<Vec<_>>>()?;
    let alone = plans.len() == 1;
    let mut fixtures = plans
        .into_iter()
        .map(|plan| Fixture::new(plan, config, json, alone))
        .collect::<Result<Vec<_>>>()?;

    let mut recent = Store::recent(&config.home);
    let mut ending = Ending::Success;
    for fixture in &mut fixtures {
        if !interrupt::is_raised() && !fixture.play(&mut recent)? {
            ending = Ending::Failure;
        }
    }
    let judged = |fixtures: &[Fixture]| match ending {
        Ending::Success if fixtures.iter().any(Fixture::falls_short) => Ending::NotBetter,
        _ => ending,
    };
    if !fixtures.iter().any(Fixture::is_watched) {
        // Quitting the live view is how a person leaves a game.
        let stopped = interrupt::is_raised() && !fixtures.iter().any(Fixture::was_live);
        return Ok(if stopped { Ending::Interrupted } else { judged(&fixtures) });
    }
    let mut told = false;
    while !interrupt::is_raised() {
        if let Some(fixture) = fixtures.iter_mut().find(|fixture| fixture.is_due()) {
            fixture.play(&mut recent)?;
            told = false;
        } else if !std::mem::replace(&mut told, true) {
            notice::say("waiting for a new build; Ctrl-C ends");
        } else {
            interrupt::sleep(std::time::Duration::from_millis(5));
        }
    }
    fixtures.iter_mut().for_each(Fixture::close);
    Ok(judged(&fixtures))
}
