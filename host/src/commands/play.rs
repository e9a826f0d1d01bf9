//! `run` and `play`: each match once, and the watched ones again on every new build.

use std::path::{Path, PathBuf};

use clap::Args;

use super::built_match::BuiltMatch;
use super::exit_status::Status;
use crate::base::settings::Origins;
use crate::base::{Error, Result, interrupt, notice};
use crate::bots::BuildSignal;
use crate::config::{Config, GivenSettings, MatchPlan, MatchRequest};
use crate::games::SECRET_KEYS;
use crate::records::Store;
use crate::views::display::Mode;

#[derive(Args)]
pub struct RunArguments {
    /// Matches in the config [default: those in its `default`, or else all]
    #[arg(value_name = "MATCH")]
    matches: Vec<String>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
pub struct PlayArguments {
    /// A built-in game, one from the config, the path of a referee program or of a game's crate or library, or codingame:CLASSPATH
    game: String,
    /// SOURCE[:STRATEGY][@REV][,KEY=VALUE...]: a name from the config, a bundled strategy, a path, or `human`
    #[arg(value_name = "BOT", required = true, verbatim_doc_comment)]
    #[allow(rustdoc::broken_intra_doc_links, reason = "the brackets are for the help text")]
    bots: Vec<String>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
struct Flags {
    /// Print each game's record on standard output, and nothing else there
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: GivenSettings,
}

pub fn run(arguments: &RunArguments, config: Option<&Path>) -> Result<Status> {
    let config = Config::load(config)?;
    play_all(config.requests(&arguments.matches)?, &arguments.flags, &config)
}

pub fn play(arguments: &PlayArguments, config: Option<&Path>) -> Result<Status> {
    let (config, base) = (Config::load(config)?, PathBuf::new());
    let game = config.game(&arguments.game, &base).map_err(Error::into_usage)?;
    let bots = arguments.bots.iter().map(|text| (text.clone(), None)).collect();
    let request = MatchRequest {
        name: None,
        game,
        game_text: arguments.game.clone(),
        bots,
        base,
        settings: GivenSettings::default(),
        origins: Origins::default(),
    };
    play_all(vec![request], &arguments.flags, &config)
}

fn play_all(requests: Vec<MatchRequest>, flags: &Flags, config: &Config) -> Result<Status> {
    check_game_flags(&requests, &flags.settings)?;
    // Whatever is wrong with any match shows before the first game of the first.
    let plan = |request: MatchRequest| MatchPlan::new(request.with_flags(&flags.settings), config);
    let plans = requests.into_iter().map(plan).collect::<Result<Vec<_>>>()?;
    let builds = BuildSignal::default();
    let build = |plan| BuiltMatch::new(plan, config, &builds, flags.json);
    let mut matches = plans.iter().map(build).collect::<Result<Vec<_>>>()?;

    let is_watched = matches.iter().any(BuiltMatch::is_watched);
    let keep_open = is_watched && matches.len() == 1;
    let mut recent = Store::recent(&config.home);
    // A match that is never played has not shown what it was required to.
    let unplayed = |plan: &MatchPlan| match plan.settings.require_better {
        true => Status::NotBetter,
        false => Status::Success,
    };
    let mut statuses: Vec<Status> = plans.iter().map(unplayed).collect();
    // A verdict that is required is played for, whether or not anybody reads the games.
    if is_watched || plans.iter().all(|plan| !plan.settings.require_better) {
        notice::stop_when_unread();
    }
    for (built, status) in matches.iter_mut().zip(&mut statuses) {
        if !interrupt::is_raised() {
            *status = built.play(&mut recent, keep_open)?;
        }
    }
    while is_watched && !interrupt::is_raised() {
        let due = || matches.iter().position(BuiltMatch::is_due);
        if due().is_none() {
            notice::say("waiting for a new build; Ctrl-C ends");
        }
        if let Some(due) = builds.wait_for(due) {
            statuses[due] = matches[due].play(&mut recent, keep_open)?;
        }
    }
    matches.iter_mut().for_each(|built| built.display.close());
    // Ctrl-C is the usual way to leave a watched match, or the live view.
    let was_live = matches.iter().any(|built| matches!(built.display.mode, Mode::Live(_)));
    // A reader that leaves has had all it wants, but a file would lack games.
    let is_enough = notice::is_unread() && plans.iter().all(|plan| plan.out().is_none());
    if interrupt::is_raised() && !is_watched && !was_live && !is_enough {
        statuses.push(Status::Interrupted);
    }
    Ok(statuses.into_iter().fold(Status::Success, Status::max))
}

/// Refuses a flag that none of the games has. A secret may come from the environment, and is let be.
pub fn check_game_flags(requests: &[MatchRequest], flags: &GivenSettings) -> Result<()> {
    let is_stray = |key: &&str| {
        !requests.iter().any(|request| request.game.keys().contains(key))
            && !SECRET_KEYS.iter().any(|(secret, _)| secret == key)
    };
    match flags.game_keys().find(is_stray) {
        Some("settings") => {
            Err(Error::usage("--set is for a game of your own, not a built-in one"))
        }
        Some(key) => {
            Err(Error::usage(format!("--{} is a setting of another game", key.replace('_', "-"))))
        }
        None => Ok(()),
    }
}
