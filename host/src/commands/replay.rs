//! `replay`: finds a saved game and shows it.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Ending, ask};
use crate::arena::{self, Replay, recent};
use crate::base::{Problem, Result, notice};
use crate::config::Config;
use crate::contracts::{EventKind, Record, Settings};
use crate::games;
use crate::views::{html, plain, results, terminal};

#[derive(Args)]
pub struct Arguments {
    /// A record file [default: the latest run]
    file: Option<PathBuf>,
    /// The game's index [default: the last game in the file]
    #[arg(long, value_name = "N")]
    index: Option<u64>,
    /// The match's hash or name, where the file holds several
    #[arg(long = "match", value_name = "MATCH")]
    match_id: Option<String>,
    /// A build that played in the game, where the file holds several
    #[arg(long, value_name = "HASH")]
    build: Vec<String>,
    /// The position after this many turns
    #[arg(long, value_name = "N")]
    turn: Option<usize>,
    /// The seat for --ask and --position
    #[arg(long, value_name = "S", default_value_t = 0)]
    seat: usize,
    /// Put the position to this bot, and show its action beside the recorded one
    #[arg(long, value_name = "BOT", requires = "turn")]
    ask: Option<String>,
    /// Print the position as the text that a unit test parses
    #[arg(long, requires = "turn")]
    position: bool,
    /// Write a self-contained page instead
    #[arg(long, value_name = "OUT", conflicts_with_all = ["ask", "position"])]
    html: Option<PathBuf>,
}

pub fn replay(arguments: &Arguments, flags: &Settings, config: Option<&Path>) -> Result<Ending> {
    if let (Some(key), None) = (flags.0.keys().next(), &arguments.ask) {
        return Err(flags.refuse(key, "goes with --ask"));
    }
    let file =
        arguments.file.clone().map_or_else(|| recent::latest(&Config::home_of(config)), Ok)?;
    let record = find(&file, arguments)?;
    let replay = Replay::new(games::find(&record.game)?, record)?;
    if let Some(mismatch) = &replay.mismatch {
        notice::warn(format_args!("played again, the game differs from its record: {mismatch}"));
    }
    let (turns, seats, seat) = (replay.turns(), replay.record.seats.len(), arguments.seat);
    let turn = arguments.turn.unwrap_or(turns);
    if turn > turns {
        return Err(Problem::usage(format!(
            "--turn is {turn}, but the game ended after {turns} turns"
        )));
    }
    if seat >= seats {
        return Err(Problem::usage(format!(
            "--seat is {seat}, but the game's seats go from 0 to {}",
            seats - 1
        )));
    }

    if arguments.position {
        notice::print(replay.walk(turn, |_| Ok(()))?.position(seat).trim_end());
    }
    if let Some(bot) = &arguments.ask {
        return ask::ask(&replay, (turn, seat), bot, flags, Config::load(config)?);
    } else if let Some(path) = &arguments.html {
        super::write_page(path, &html::replay_page(&replay))?;
    } else if !arguments.position {
        show(&replay, arguments.turn)?;
    }
    Ok(Ending::Success)
}

/// The last record in `file` that fits the arguments.
fn find(file: &Path, arguments: &Arguments) -> Result<Record> {
    let fits = |record: &Record| {
        let is_named =
            |name: &String| record.match_id.starts_with(name) || record.name.as_ref() == Some(name);
        arguments.index.is_none_or(|index| index == record.index)
            && arguments.match_id.as_ref().is_none_or(is_named)
            && arguments
                .build
                .iter()
                .all(|build| record.seats.iter().any(|seat| seat.build.starts_with(build)))
    };
    let (mut found, mut highest) = (None, None);
    arena::read_file(file, |record| {
        highest = highest.max(Some(record.index));
        found = Some(record).filter(fits).or(found.take());
    })?;
    found.ok_or_else(|| match highest {
        Some(highest) => Problem::new(format!("{} has no such game", file.display()))
            .detail(format!("its indices go up to {highest}")),
        None => Problem::new(format!("there are no records in {}", file.display())),
    })
}

fn show(replay: &Replay, turn: Option<usize>) -> Result<()> {
    if terminal::is_available() {
        return terminal::replay(replay, turn.unwrap_or(0));
    }
    let turn = turn.unwrap_or(replay.turns());
    let decision = replay.decision(turn);
    if turn == replay.turns() {
        notice::print(results::game(replay));
    } else {
        notice::print(format_args!(
            "{}\n{}",
            plain::board(&replay.picture(turn)),
            plain::decision(&decision)
        ));
    }
    for event in decision.events.iter().filter(|event| event.kind != EventKind::Log) {
        notice::print(event.describe(&decision.seats[event.seat].bot));
    }
    Ok(())
}
