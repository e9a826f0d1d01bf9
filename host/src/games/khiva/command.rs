//! `turncoat khiva`: one turn under another judge, or a generated map.

use clap::{Args, Subcommand, value_parser};
use turncoat_bundled::khiva::Generator;

use super::size::Size;
use super::turn;
use crate::base::rng::MAX_SEED;
use crate::base::{Error, Result, notice};
use crate::games::game::FindBot;
use crate::platform::Timestamp;

#[derive(Subcommand)]
pub enum Command {
    /// Act as a contest bot for one turn: read map.in, write NAME.out, keep NAME.private
    #[command(after_help = "Example:\n  turncoat khiva turn ./libmine.so --name mine")]
    Turn(turn::Arguments),
    /// Print a generated map
    #[command(after_help = "Example:\n  turncoat khiva map caves --size 20x12 --seats 4 --seed 7")]
    Map(MapArguments),
}

impl Command {
    pub fn run(self, find_bot: FindBot, began: Timestamp) -> Result<()> {
        match self {
            Self::Turn(arguments) => turn::turn(&arguments, find_bot, began)?,
            Self::Map(MapArguments { kind, size, seats, seed, round }) => {
                notice::print(kind.map(size, seats.into(), seed, round).to_string().trim_end());
            }
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct MapArguments {
    /// rooms, caves, maze or open
    #[arg(default_value = "rooms", value_parser = parse_generator)]
    kind: Generator,
    /// A side, or a width and height such as 20x12
    #[arg(long, default_value = "13", value_parser = Size::parse)]
    size: Size,
    /// The number of players
    #[arg(long, visible_alias = "players", value_name = "N", default_value_t = 2)]
    #[arg(value_parser = value_parser!(u8).range(2..=8))]
    seats: u8,
    /// The match's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u64).range(..=MAX_SEED))]
    seed: u64,
    /// Which of that match's maps
    #[arg(long, value_name = "N", default_value_t = 0)]
    round: u64,
}

fn parse_generator(name: &str) -> Result<Generator, String> {
    let unknown = || {
        Error::new("there is no such generator").suggest(name, Generator::ALL.map(Generator::name))
    };
    Generator::named(name).ok_or_else(|| unknown().to_string())
}
