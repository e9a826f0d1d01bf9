//! The command line.

use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser, Subcommand};

use super::exit_status::Status;
use super::{bots, check, export, new, play, replay, report, tune};
use crate::base::{Result, notice};
use crate::config::{self, Config};
use crate::games::{self, GameCommand};
use crate::platform::Timestamp;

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
    config: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play matches from the config
    #[command(after_help = "Example:\n  turncoat run duel --games 100")]
    Run(play::RunArguments),
    /// Play a match described by flags
    #[command(after_help = "Examples:\n  \
        turncoat play khiva ./mine greedy --games 1 --watch\n  \
        turncoat play khiva ./mine ./mine@HEAD --budget-ms 10 --sprt 0,20\n  \
        turncoat play radio-spies bayes --url URL --token TOKEN")]
    Play(play::PlayArguments),
    /// Search ranges for a bot's best parameters, and test the result against the bot as given
    #[command(after_help = "Examples:\n  \
        turncoat tune khiva ./mine --range door=0.0..4.0 --range depth=1..6 --budget-ms 10\n  \
        turncoat tune weights --out tuning.jsonl\n\n\
        --games is 4000 by default, and the closing test plays at most as many again.")]
    Tune(tune::Arguments),
    /// Make a bot's crate, or a game of your own with a bot
    #[command(after_help = "Examples:\n  \
        turncoat new mine --game khiva\n  \
        turncoat new coins --new-game\n  \
        turncoat new pig --new-game --language python\n  \
        turncoat new rival --game ./rules")]
    New(new::Arguments),
    /// Try bots on awkward positions, or a game's rules at random, and explain what is wrong
    #[command(
        after_help = "Examples:\n  turncoat check ./mine --budget-ms 50\n  turncoat check ./rules"
    )]
    Check(check::Arguments),
    /// Make one executable or one source file of a bot, which plays under a contest's own judge
    #[command(after_help = "Examples:\n  \
        turncoat export ./mine,depth=3 --out entry\n  \
        turncoat export ./mine --game ./referee.py --out entry.rs")]
    Export(export::Arguments),
    /// List the bots at hand
    #[command(after_help = "Example:\n  turncoat bots --game khiva")]
    Bots(bots::Arguments),
    /// Print standings from saved records
    #[command(after_help = "Example:\n  turncoat report shard-*.jsonl --format csv")]
    Report(report::Arguments),
    /// Show a saved game, or put one of its positions to a bot
    #[command(after_help = "Examples:\n  \
        turncoat replay --html game.html\n  \
        turncoat replay games.jsonl --index 3 --turn 40 --seat 1 --ask ./mine --watch")]
    Replay(replay::Arguments),
    #[command(flatten)]
    Game(GameCommand),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  turncoat completions bash > ~/.local/share/bash-completion/completions/turncoat"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// Parses the process's arguments. A game's name in the command's place may be in any case.
    pub fn from_process() -> Self {
        let mut arguments: Vec<_> = std::env::args_os().collect();
        if let Some(game) = arguments.get(1).and_then(|word| games::built_in(word.to_str()?)) {
            arguments[1] = game.info.id.to_string().into();
        }
        Self::parse_from(arguments)
    }

    /// `began` is when the process started.
    pub fn run(self, began: Timestamp) -> Result<Status> {
        let config = self.config.as_deref();
        let find_bot = |text: &str, game: &str| {
            let (config, base) = (Config::load(config)?, Path::new(""));
            config::resolve(text, base, &config, Some(config.game(game, base)?.bundled()))
        };
        match self.command {
            Command::Run(arguments) => return play::run(&arguments, config),
            Command::Play(arguments) => return play::play(&arguments, config),
            Command::Tune(arguments) => return tune::tune(&arguments, config),
            Command::Check(arguments) => return check::check(&arguments, config),
            Command::Export(arguments) => return export::export(&arguments, config),
            Command::Replay(arguments) => return replay::replay(&arguments, config),
            Command::Report(arguments) => return report::report(&arguments, config),
            Command::New(arguments) => new::new(&arguments, config)?,
            Command::Bots(arguments) => bots::list(&arguments, config)?,
            Command::Game(command) => command.run(&find_bot, began)?,
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "turncoat", &mut script);
                notice::print_exactly(&script);
            }
        }
        Ok(Status::Success)
    }
}
