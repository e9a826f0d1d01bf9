//! The positions of `turncoat check`.

use turncoat_bundled::khiva::Generator;
use turncoat_plugin_api::khiva::{Board, MAX_PLAYERS, MAX_SIZE};

use super::rules;
use super::size::Size;
use crate::base::{Error, Result};
use crate::games::game::TestPosition;

pub fn all() -> Result<Vec<TestPosition>> {
    let drawn = |map: &str| map.parse::<Board>().map_err(Error::new);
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
    let position = |(name, board, max_turns): (&'static str, Result<Board>, _)| {
        let (board, name) = (board?, name.to_owned());
        let referee = rules::start(&board, name.clone(), max_turns)?;
        Ok(TestPosition { name, seats: board.players().len(), referee })
    };
    positions.into_iter().map(position).collect()
}
