//! Where a match's maps come from: a file, a folder, or a generator.

use serde_json::{Value, json};
use turncoat_bundled::khiva::Generator;
use turncoat_plugin_api::ParseError;
use turncoat_plugin_api::khiva::{Board, MAX_PLAYERS};

use super::referee::KhivaReferee;
use super::size::Size;
use crate::base::{Error, Location, Result, notice, text};
use crate::contracts::{Boards, Referee};
use crate::games::map_files::{self, MapFile};
use crate::games::settings::BoardRequest;

pub struct Maps {
    source: MapSource,
    seats: usize,
    max_turns: Option<u32>,
}

enum MapSource {
    Generated { generator: Generator, size: Size, seed: u64 },
    Given(Vec<(String, Board)>),
}

impl Maps {
    pub fn new(request: &BoardRequest) -> Result<Self> {
        let &BoardRequest { settings, origins, seed, seats, bots, .. } = request;
        let max_turns = settings.max_turns.map(|turns| turns as u32);
        let size = settings.size.as_deref().map(Size::parse).transpose();
        let size = size.map_err(|complaint| origins.error("size", complaint))?;
        let wanted = seats.unwrap_or(if bots > MAX_PLAYERS { 2 } else { bots });
        if !(2..=MAX_PLAYERS).contains(&wanted) {
            return Err(match seats {
                Some(_) => {
                    origins.error("seats", format!("must be from 2 to {MAX_PLAYERS} in Khiva"))
                }
                None => Error::new("Khiva needs at least two bots")
                    .hint("add an opponent, such as greedy"),
            });
        }
        let name = settings.map.as_deref().unwrap_or(Generator::Rooms.name());
        if let Some(generator) = Generator::named(name) {
            let source = MapSource::Generated { generator, size: size.unwrap_or_default(), seed };
            return Ok(Self { source, seats: wanted, max_turns });
        }

        let path = origins.path("map", name);
        if !path.exists() {
            let error = Error::new(format!("the map {name:?} is no file, folder or generator"));
            return Err(error
                .at(origins.location("map"))
                .suggest(name, Generator::ALL.map(Generator::name)));
        }
        let mut maps = map_files::read_all(&path)?.iter().map(parse).collect::<Result<Vec<_>>>()?;
        let starts = |(_, board): &(String, Board)| board.players().len();
        // With more bots than the maps have starts, the bots take turns.
        let fewer =
            maps.iter().map(starts).filter(|&starts| seats.is_none() && starts <= bots).max();
        let seats = if maps.iter().any(|map| starts(map) == wanted) {
            wanted
        } else {
            fewer.unwrap_or(wanted)
        };
        let (all, first) = (maps.len(), starts(&maps[0]));
        maps.retain(|map| starts(map) == seats);
        if maps.is_empty() {
            return Err(Error::new(format!(
                "{} is for {first} players, but the match has {seats} seats",
                path.display()
            ))
            .hint(format!("{first} bots, or --seats {first} to give bots several seats")));
        }
        if maps.len() < all {
            let skipped = text::count(all - maps.len(), "map");
            notice::warn(format_args!(
                "leaving out {skipped} in {} not for {seats} players",
                path.display()
            ));
        }
        Ok(Self { source: MapSource::Given(maps), seats, max_turns })
    }
}

fn parse(file: &MapFile) -> Result<(String, Board)> {
    let board = file.text.parse().map_err(|error: ParseError| {
        let location = error.line().map(|line| Location::line(&file.path, &file.text, line));
        Error::new(format!("{} is not a map: {}", file.path.display(), error.cause()))
            .at(location.as_ref())
    })?;
    Ok((file.name(), board))
}

impl Boards for Maps {
    fn seats(&self) -> usize {
        self.seats
    }

    fn identity(&self) -> Value {
        let maps = match &self.source {
            MapSource::Generated { generator, size, .. } => {
                json!([generator.name(), size.width, size.height])
            }
            MapSource::Given(maps) => maps.iter().map(|(_, board)| board.to_string()).collect(),
        };
        json!([maps, self.max_turns])
    }

    fn count(&self) -> u64 {
        match &self.source {
            MapSource::Generated { .. } => 1,
            MapSource::Given(maps) => maps.len() as u64,
        }
    }

    fn max_turns(&self) -> Option<u64> {
        let by_size = || match &self.source {
            MapSource::Generated { generator, size, seed } => {
                generator.map(*size, self.seats, *seed, 0).turn_limit()
            }
            MapSource::Given(maps) => {
                maps.iter().map(|(_, board)| board.turn_limit()).max().unwrap_or(0)
            }
        };
        Some(self.max_turns.unwrap_or_else(by_size).into())
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        let (name, board) = match &self.source {
            MapSource::Generated { generator, size, seed } => {
                (generator.name().to_owned(), generator.map(*size, self.seats, *seed, round))
            }
            MapSource::Given(maps) => maps[(round % self.count()) as usize].clone(),
        };
        Ok(Box::new(KhivaReferee::new(board, name, self.max_turns)))
    }
}
