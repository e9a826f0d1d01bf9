//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::{check, contest_turn, new, play, practice, replay, report};
use crate::config::settings;
use crate::contracts::Game;
use crate::games;

/// The settings of commands that try one bot outside a match.
const SOLO_SETTINGS: &[&str] =
    &["budget_ms", "margin_ms", "memory_mb", "setup_ms", "build_seconds", "debug"];

/// A workbench for game bots: save a file, see the new bot play, learn whether it is better.
#[derive(Parser)]
#[command(
    name = "turncoat",
    version,
    after_help = "Example:\n  turncoat new mine --game khiva && cd mine && turncoat run"
)]
pub struct Cli {
    /// The config file [default: config.toml, or else a built-in one]
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play matches from the config
    #[command(args = settings::flags(|_| true))]
    #[command(after_help = "Example:\n  turncoat run duel --games 100")]
    Run(play::RunArguments),
    /// Play a match described by flags
    #[command(args = settings::flags(|_| true))]
    #[command(after_help = "Examples:\n  \
        turncoat play khiva ./mine greedy --games 1 --watch\n  \
        turncoat play khiva ./mine ./mine@HEAD --budget-ms 10 --sprt 0,20\n  \
        turncoat play radio-spies bayes --url URL --token TOKEN")]
    Play(play::PlayArguments),
    /// Make a plugin crate that builds, plays and has a test
    #[command(after_help = "Example:\n  turncoat new mine --game khiva")]
    New(new::Arguments),
    /// Try bots on awkward positions, and explain what is wrong with them
    #[command(args = settings::flags(|key| SOLO_SETTINGS.contains(&key)))]
    #[command(after_help = "Example:\n  turncoat check ./mine --budget-ms 50")]
    Check(check::Arguments),
    /// List the bots at hand
    #[command(after_help = "Example:\n  turncoat bots --game khiva")]
    Bots(GameChoice),
    /// Print standings from saved records
    #[command(after_help = "Example:\n  turncoat report shard-*.jsonl --format csv")]
    Report(report::Arguments),
    /// Show a saved game, or put one of its positions to a bot
    #[command(args = settings::flags(|key| key == "watch" || SOLO_SETTINGS.contains(&key)))]
    #[command(after_help = "Examples:\n  \
        turncoat replay --html game.html\n  \
        turncoat replay games.jsonl --index 3 --turn 40 --seat 1 --ask ./mine --watch")]
    Replay(replay::Arguments),
    /// Khiva's own commands
    #[command(subcommand, after_help = "Example:\n  turncoat khiva map caves")]
    Khiva(KhivaCommand),
    /// Radio-spies' own commands
    #[command(subcommand, after_help = "Example:\n  turncoat radio-spies serve")]
    RadioSpies(RadioSpiesCommand),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  turncoat completions bash > ~/.local/share/bash-completion/completions/turncoat"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Subcommand)]
pub enum KhivaCommand {
    /// Act as a contest bot for one turn: read map.in, write NAME.out, keep NAME.private
    #[command(after_help = "Example:\n  turncoat khiva turn ./libmine.so --name mine")]
    Turn(contest_turn::Arguments),
    /// Print a generated map
    #[command(after_help = "Example:\n  turncoat khiva map caves --size 20x12 --seats 4 --seed 7")]
    Map(practice::MapArguments),
}

#[derive(Subcommand)]
pub enum RadioSpiesCommand {
    /// Run a practice server on loopback, and print its base address
    #[command(after_help = "Example:\n  turncoat radio-spies serve --port 8080")]
    Serve(practice::ServeArguments),
}

#[derive(Args)]
pub struct GameChoice {
    /// The game, where the bots do not tell
    #[arg(long, value_parser = parse_game)]
    pub game: Option<&'static dyn Game>,
}

/// The process's arguments, with a game's name in the command's place spelt as its subcommand is.
pub fn arguments() -> Vec<std::ffi::OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if let Some(game) = arguments.get(1).and_then(|word| games::find(word.to_str()?).ok()) {
        arguments[1] = game.profile().id.into();
    }
    arguments
}

pub fn parse_game(name: &str) -> Result<&'static dyn Game, String> {
    games::find(name).map_err(|problem| problem.to_string())
}
