//! The commands, and the exit status that they end with.

mod ask;
mod bots;
mod changes;
mod check;
mod cli;
mod contest_turn;
mod fixture;
mod lineup;
mod new;
mod page_file;
mod play;
mod practice;
mod replay;
mod report;
mod report_input;
mod vendor;
mod workspace;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, FromArgMatches};
use turncoat_plugin_api::export::{self, Entry, Export};

use self::cli::{Cli, Command, KhivaCommand, RadioSpiesCommand};
use self::page_file::write_page;
use crate::base::{Problem, Result, interrupt, notice};
use crate::bots::relay;
use crate::config::settings;
use crate::games;
use crate::platform::{Moment, keeper, scratch, signals};
use crate::views::terminal;

/// How a command that reported no error ended.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Success,
    /// It has said what went wrong already.
    Failure,
    /// A verdict of "better" was required, and did not come.
    NotBetter,
    Interrupted,
}

/// Runs the `turncoat` command with this process's arguments.
pub fn main() -> ExitCode {
    let began = Moment::now();
    let mut arguments = std::env::args_os().skip(1);
    let served = match arguments.next().as_ref().and_then(|role| role.to_str()) {
        Some(keeper::ROLE) => keeper::main(arguments),
        Some(relay::ROLE) => relay::main(arguments.next(), turncoat_abi::root::<Bundled>),
        _ => return host(began),
    };
    ExitCode::from(u8::from(served.is_err()))
}

/// Every game's bundled strategies, as one plugin inside the host's binary.
struct Bundled;

impl Entry for Bundled {
    fn call(operation: u32, input: &[u8]) -> (u32, Vec<u8>) {
        static EXPORTS: LazyLock<Vec<Export>> = LazyLock::new(|| {
            games::ALL.iter().flat_map(|game| game.profile().bundled).copied().collect()
        });
        export::dispatch(&EXPORTS, operation, input)
    }
}

fn host(began: Moment) -> ExitCode {
    let matches = Cli::command().get_matches_from(cli::arguments());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let flags =
        matches.subcommand().map(|(_, matches)| settings::from_flags(matches)).unwrap_or_default();
    let ending = signals::catch(terminal::restore)
        .map_err(|error| Problem::new(format!("cannot catch signals: {error}")))
        .and_then(|()| run(cli, &flags, began));
    scratch::clear();
    ExitCode::from(match (ending, notice::output_error()) {
        (_, Some(ErrorKind::BrokenPipe)) => 0,
        (_, Some(error)) => {
            notice::error(&Problem::new(format!("cannot write the results: {error}")));
            1
        }
        (Ok(Ending::Success), _) => 0,
        (Ok(Ending::Failure), _) => 1,
        (Ok(Ending::NotBetter), _) => 3,
        (Ok(Ending::Interrupted), _) => signals::INTERRUPTED,
        (Err(_), _) if interrupt::is_raised() => signals::INTERRUPTED,
        (Err(problem), _) => {
            notice::error(&problem);
            1 + u8::from(problem.is_usage())
        }
    })
}

fn run(cli: Cli, flags: &crate::contracts::Settings, began: Moment) -> Result<Ending> {
    let config = cli.config.as_deref();
    match cli.command {
        Command::Run(arguments) => return play::run(&arguments, flags, config),
        Command::Play(arguments) => return play::play(&arguments, flags, config),
        Command::Check(arguments) => return check::check(&arguments, flags, config),
        Command::Replay(arguments) => return replay::replay(&arguments, flags, config),
        Command::Report(arguments) => return report::report(&arguments, config),
        Command::New(arguments) => new::new(&arguments)?,
        Command::Bots(arguments) => bots::list(arguments.game, config)?,
        Command::Khiva(KhivaCommand::Turn(arguments)) => {
            contest_turn::turn(&arguments, config, began)?
        }
        Command::Khiva(KhivaCommand::Map(arguments)) => practice::map(&arguments),
        Command::RadioSpies(RadioSpiesCommand::Serve(arguments)) => practice::serve(&arguments)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "turncoat", &mut script);
            notice::print_exactly(&script);
        }
    }
    Ok(Ending::Success)
}
