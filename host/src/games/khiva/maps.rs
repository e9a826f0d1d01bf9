//! Where a match's maps come from: a file, a folder, or a generator.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use turncoat_plugin_api::khiva::{Board, MAX_PLAYERS};

use super::generate::{Generator, Size};
use super::judge::Judge;
use crate::base::{Place, Problem, Result, limits, notice, text};
use crate::contracts::{Referee, Settings, Stage};
use crate::platform::files;

const MOST_TURNS: u64 = 1_000_000;

pub struct Maps {
    supply: Supply,
    seats: usize,
    max_turns: Option<u32>,
}

enum Supply {
    Generated { generator: Generator, size: Size, seed: u64 },
    Given(Vec<(String, Board)>),
}

impl Maps {
    pub fn new(settings: &Settings, seed: u64, seats: Option<usize>, bots: usize) -> Result<Self> {
        let max_turns = settings.number("max_turns", 0..=MOST_TURNS)?.map(|turns| turns as u32);
        let size = settings.parse("size", Size::FORM, Size::parse)?;
        let wanted = seats.unwrap_or(if bots > MAX_PLAYERS { 2 } else { bots });
        if !(2..=MAX_PLAYERS).contains(&wanted) {
            return Err(match seats {
                Some(_) => {
                    settings.refuse("seats", format!("must be from 2 to {MAX_PLAYERS} in Khiva"))
                }
                None => Problem::new("Khiva needs at least two bots")
                    .hint("add an opponent, such as greedy"),
            });
        }
        let name = settings.text("map").unwrap_or(Generator::Rooms.name());
        if let Some(generator) = Generator::named(name) {
            let supply = Supply::Generated { generator, size: size.unwrap_or_default(), seed };
            return Ok(Self { supply, seats: wanted, max_turns });
        }

        let path = settings.path("map").unwrap_or_default();
        if !path.exists() {
            let problem = Problem::new(format!("the map {name:?} is no file, folder or generator"));
            return Err(problem
                .at(settings.place("map"))
                .suggest(name, Generator::ALL.map(Generator::name)));
        }
        let mut maps = read_all(&path)?;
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
            return Err(Problem::new(format!(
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
        Ok(Self { supply: Supply::Given(maps), seats, max_turns })
    }
}

/// The map in a file, or those in a folder by name. If any there ends in `.map`, only those count.
fn read_all(path: &Path) -> Result<Vec<(String, Board)>> {
    let mut paths = vec![path.to_owned()];
    if path.is_dir() {
        let entries =
            std::fs::read_dir(path).map_err(|error| Problem::file("read", path, error))?;
        let visible =
            entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        paths = visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        let is_map =
            |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("map"));
        if paths.iter().any(is_map) {
            paths.retain(is_map);
        }
        paths.sort();
    }
    if paths.is_empty() {
        return Err(Problem::new(format!("the folder {} holds no maps", path.display())));
    }
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    paths.iter().map(|path| Ok((name(path), read(path)?))).collect()
}

fn read(path: &Path) -> Result<Board> {
    let content = files::read_text(path, limits::MAP_FILE)?;
    content.parse().map_err(|error: turncoat_plugin_api::ParseError| {
        let place = error.line().map(|line| Place::line(path, &content, line));
        Problem::new(format!("{} is not a map: {}", path.display(), error.cause()))
            .at(place.as_ref())
    })
}

impl Stage for Maps {
    fn seats(&self) -> usize {
        self.seats
    }

    fn identity(&self) -> Value {
        let maps = match &self.supply {
            Supply::Generated { generator, size, .. } => {
                json!([generator.name(), size.width, size.height])
            }
            Supply::Given(maps) => maps.iter().map(|(_, board)| board.to_string()).collect(),
        };
        json!([maps, self.max_turns])
    }

    fn boards(&self) -> u64 {
        match &self.supply {
            Supply::Generated { .. } => 1,
            Supply::Given(maps) => maps.len() as u64,
        }
    }

    fn longest(&self) -> u64 {
        let by_size = || match &self.supply {
            Supply::Generated { generator, size, seed } => {
                generator.map(*size, self.seats, *seed, 0).turn_limit()
            }
            Supply::Given(maps) => {
                maps.iter().map(|(_, board)| board.turn_limit()).max().unwrap_or(0)
            }
        };
        self.max_turns.unwrap_or_else(by_size).into()
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        let (name, board) = match &self.supply {
            Supply::Generated { generator, size, seed } => {
                (generator.name().to_owned(), generator.map(*size, self.seats, *seed, round))
            }
            Supply::Given(maps) => maps[(round % self.boards()) as usize].clone(),
        };
        Ok(Box::new(Judge::new(board, name, self.max_turns)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_maps() {
        crate::base::fuzz::run(
            &[b"Title\r\n>..#...\r\n.......\r\n...#..<\r\n", b"# c\n^v\n<>"],
            |bytes| match text::decode(bytes).parse::<Board>() {
                Ok(board) => {
                    assert_eq!(board.to_string().parse(), Ok(board));
                    Judge::new(board, String::new(), None).picture().status
                }
                Err(error) => error.to_string(),
            },
        );
    }
}
