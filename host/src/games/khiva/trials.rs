//! The positions of `turncoat check`.

use turncoat_plugin_api::khiva::{Board, MAX_PLAYERS, MAX_SIZE};

use super::generate::{Generator, Size};
use super::judge::Judge;
use crate::base::{Problem, Result};
use crate::contracts::Trial;

pub fn all() -> Result<Vec<Trial>> {
    let drawn = |map: &str| map.parse::<Board>().map_err(Problem::new);
    let generated = |generator: Generator, size, players| Ok(generator.map(size, players, 0, 0));
    let positions = [
        ("usual map", generated(Generator::Rooms, Size::default(), 2), None),
        ("smallest board", drawn("><"), None),
        ("one column", drawn("^\n.\n.\n.\nv"), None),
        ("largest board", generated(Generator::Caves, Size::square(MAX_SIZE), 2), None),
        ("8 players", generated(Generator::Rooms, Size::default(), MAX_PLAYERS), None),
        (
            "largest board, 8 players",
            generated(Generator::Open, Size::square(MAX_SIZE), MAX_PLAYERS),
            None,
        ),
        ("boxed in", drawn("###....\n#>#.>.<\n###...."), None),
        ("hemmed in by others", drawn(">v.\n^<."), None),
        ("last turn", generated(Generator::Maze, Size::default(), 2), Some(1)),
    ];
    let trial = |(name, board, max_turns): (&'static str, Result<Board>, _)| {
        Ok(Trial { name, referee: Box::new(Judge::new(board?, name.into(), max_turns)) })
    };
    positions.into_iter().map(trial).collect()
}
