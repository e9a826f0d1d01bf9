//! Where a match's maps come from: files, folders and generators, which take turns.

use std::path::PathBuf;

use serde_json::{Value, json};
use turncoat_bundled::khiva::Generator;
use turncoat_plugin_api::ParseError;
use turncoat_plugin_api::khiva::{Board, MAX_PLAYERS};

use super::rules;
use super::size::Size;
use crate::base::{Error, Location, Result, notice, text};
use crate::contracts::{Boards, Referee};
use crate::games::map_files::{self, MapFile};
use crate::games::settings::BoardRequest;

const SEVERAL_MAPS: &str = r#"for several maps, repeat --map, or write map = ["rooms", "caves"]"#;
const SEVERAL_SIZES: &str = r#"for several sizes, repeat --size, or write size = ["9", "20x12"]"#;

pub struct Maps {
    sources: Vec<MapSource>,
    seats: usize,
    seed: u64,
    max_turns: Option<u32>,
}

enum MapSource {
    Generated(Generator, Size),
    Given(String, Box<Board>),
}

/// One value of `map`.
enum Listed {
    Generator(Generator),
    Files(PathBuf, Vec<(MapFile, Board)>),
}

impl Maps {
    pub fn new(request: &BoardRequest) -> Result<Self> {
        let &BoardRequest { settings, origins, seed, seats, bots, .. } = request;
        let sizes = sizes(request)?;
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
        let listed = request.maps()?.iter().map(|name| Listed::read(name, request));
        let mut listed = listed.collect::<Result<Vec<_>>>()?;
        if listed.is_empty() {
            listed.push(Listed::Generator(Generator::Rooms));
        }
        let generates = listed.iter().any(|it| matches!(it, Listed::Generator(_)));
        if sizes.len() > 1 && !generates {
            notice::warn("`size` is for generated maps, and `map` names no generator");
        }
        let mut given: Vec<_> = listed.iter_mut().flat_map(Listed::files).collect();
        let starts: Vec<usize> = given.iter().map(|(_, board)| board.players().len()).collect();
        let is_generator = |name: &str| generates && Generator::named(name).is_some();
        map_files::tell_apart(given.iter_mut().map(|(file, _)| file), is_generator);
        // With more bots than the maps have starts, the bots take turns.
        let fewer = starts.iter().filter(|&&starts| seats.is_none() && starts <= bots).max();
        let seats = fewer.filter(|_| !starts.contains(&wanted)).map_or(wanted, |&fewer| fewer);
        let mut sources = Vec::new();
        for listed in listed {
            sources.extend(listed.sources(&sizes, seats)?);
        }
        Ok(Self { sources, seats, seed, max_turns: settings.max_turns.map(|turns| turns as u32) })
    }

    fn source(&self, round: u64) -> &MapSource {
        &self.sources[(round % self.count()) as usize]
    }
}

fn sizes(request: &BoardRequest) -> Result<Vec<Size>> {
    let read = |text: &String| {
        let size = Size::parse(text).map_err(|complaint| {
            let error = request.origins.error("size", complaint);
            if text.contains(',') { error.hint(SEVERAL_SIZES) } else { error }
        })?;
        if text.contains(',') {
            let Size { width, height } = size;
            notice::warn(format_args!(
                "`size` {text} is the one size {width}x{height}; for two, give \
                 --size {width} --size {height}, or size = [\"{width}\", \"{height}\"]"
            ));
        }
        Ok(size)
    };
    match request.sizes()? {
        [] => Ok(vec![Size::default()]),
        texts => texts.iter().map(read).collect(),
    }
}

impl Listed {
    fn read(name: &str, BoardRequest { origins, .. }: &BoardRequest) -> Result<Self> {
        if let Some(generator) = Generator::named(name) {
            return Ok(Self::Generator(generator));
        }
        let path = origins.path("map", name);
        if !path.exists() {
            let error = Error::new(format!("the map {name:?} is no file, folder or generator"))
                .at(origins.location("map"));
            return Err(if name.contains(',') {
                error.hint(SEVERAL_MAPS)
            } else {
                error.suggest(name, Generator::ALL.map(Generator::name))
            });
        }
        let maps = map_files::read_all(&path)?.into_iter().map(parse).collect::<Result<_>>()?;
        Ok(Self::Files(path, maps))
    }

    fn files(&mut self) -> &mut [(MapFile, Board)] {
        match self {
            Self::Generator(_) => &mut [],
            Self::Files(_, maps) => maps,
        }
    }

    /// A generator at each size, or those of the files that are for `seats` players.
    fn sources(self, sizes: &[Size], seats: usize) -> Result<Vec<MapSource>> {
        let (path, mut maps) = match self {
            Self::Generator(generator) => {
                return Ok(sizes.iter().map(|&it| MapSource::Generated(generator, it)).collect());
            }
            Self::Files(path, maps) => (path, maps),
        };
        let (all, first) = (maps.len(), maps[0].1.players().len());
        maps.retain(|(_, board)| board.players().len() == seats);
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
        Ok(maps
            .into_iter()
            .map(|(file, board)| MapSource::Given(file.name, board.into()))
            .collect())
    }
}

fn parse(file: MapFile) -> Result<(MapFile, Board)> {
    let board = file.text.parse().map_err(|error: ParseError| {
        let location = error.line().map(|line| Location::line(&file.path, &file.text, line));
        Error::new(format!("{} is not a map: {}", file.path.display(), error.cause()))
            .at(location.as_ref())
    })?;
    Ok((file, board))
}

impl Boards for Maps {
    fn seats(&self) -> usize {
        self.seats
    }

    fn identity(&self) -> Value {
        let identity = |source: &MapSource| match source {
            MapSource::Generated(generator, size) => {
                json!([generator.name(), size.width, size.height])
            }
            MapSource::Given(_, board) => board.to_string().into(),
        };
        let maps = match self.sources.as_slice() {
            [only @ MapSource::Generated(..)] => identity(only),
            sources => sources.iter().map(identity).collect(),
        };
        json!([maps, self.max_turns])
    }

    fn count(&self) -> u64 {
        self.sources.len() as u64
    }

    fn is_generated(&self, round: u64) -> bool {
        matches!(self.source(round), MapSource::Generated(..))
    }

    fn max_turns(&self) -> Option<u64> {
        let by_size = |source: &MapSource| match source {
            MapSource::Generated(_, size) => {
                (size.width * size.height * self.seats).div_ceil(2) as u32
            }
            MapSource::Given(_, board) => board.turn_limit(),
        };
        self.max_turns.or_else(|| self.sources.iter().map(by_size).max()).map(u64::from)
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        let (name, board) = match self.source(round) {
            MapSource::Generated(generator, size) => {
                (generator.name().to_owned(), generator.map(*size, self.seats, self.seed, round))
            }
            MapSource::Given(name, board) => (name.clone(), Board::clone(board)),
        };
        rules::start(&board, name, self.max_turns)
    }
}
