//! `khiva map` and `radio-spies serve`: boards to practise on outside a match.

use std::net::{Ipv4Addr, TcpListener};
use std::time::Duration;

use clap::{Args, value_parser};

use crate::base::seed::SEED_LIMIT;
use crate::base::{Problem, Result, interrupt, notice};
use crate::games::khiva::generate::{Generator, Size};
use crate::games::radio_spies::{self, Layouts, Practice, server};

#[derive(Args)]
pub struct MapArguments {
    /// rooms, caves, maze or open
    #[arg(default_value = "rooms", value_parser = parse_generator)]
    kind: Generator,
    /// A side, or a width and height such as 20x12
    #[arg(long, default_value = "13", value_parser = parse_size)]
    size: Size,
    /// The number of players
    #[arg(long, visible_alias = "players", value_name = "N", default_value_t = 2)]
    #[arg(value_parser = value_parser!(u8).range(2..=8))]
    seats: u8,
    /// The match's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u64).range(..SEED_LIMIT))]
    seed: u64,
    /// Which of that match's maps
    #[arg(long, value_name = "N", default_value_t = 0)]
    round: u64,
}

fn parse_generator(name: &str) -> Result<Generator, String> {
    let unknown = || {
        Problem::new("there is no such generator")
            .suggest(name, Generator::ALL.map(Generator::name))
    };
    Generator::named(name).ok_or_else(|| unknown().to_string())
}

fn parse_size(text: &str) -> Result<Size, String> {
    Size::parse(text).ok_or_else(|| format!("expected {}", Size::FORM))
}

pub fn map(&MapArguments { kind, size, seats, seed, round }: &MapArguments) {
    notice::print(kind.map(size, seats.into(), seed, round).to_string().trim_end());
}

#[derive(Args)]
pub struct ServeArguments {
    /// The port; 0 for any free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// The board's side
    #[arg(long, default_value_t = radio_spies::SIZE)]
    size: usize,
    /// The number of transmitters
    #[arg(long, value_name = "N", default_value_t = radio_spies::SPIES)]
    spies: usize,
    /// Decides the layouts, which are those of a match in process with this seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn serve(&ServeArguments { port, size, spies, seed }: &ServeArguments) -> Result<()> {
    let practice = Practice::new(
        Layouts::new(size, spies, seed).map_err(Problem::usage)?,
        radio_spies::TIME_LIMIT,
    );
    let refuse = |error| {
        Problem::new(format!("cannot listen on port {port}: {error}"))
            .hint("--port 0, for any free one")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refuse)?;
    notice::print(format_args!("http://{}", listener.local_addr().map_err(refuse)?));
    std::thread::Builder::new()
        .spawn(move || server::serve(&listener, practice))
        .map_err(refuse)?;
    interrupt::sleep(Duration::MAX);
    Ok(())
}
