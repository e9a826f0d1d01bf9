//! Seeded map generators. Users' results rest on these maps: the same seed must give the same map
//! in every release.

mod size;
mod starts;

use std::collections::VecDeque;

use turncoat_plugin_api::khiva::{Board, Facing, MAX_PLAYERS, MAX_SIZE, Square, Squares};

use self::size::{Size, at};
use crate::stable_rng::Rng;

/// A kind of map, as a match's `map` names it. It needs the feature `generators`, which is on by
/// default.
///
/// ```
/// use turncoat_bundled::khiva::{Generator, Greedy, Random};
/// use turncoat_plugin_api::khiva::Position;
/// use turncoat_plugin_api::{Rules, Setup, TestGame};
///
/// // The map that `turncoat khiva map caves --size 12x9 --seed 3` prints.
/// let board = Generator::Caves.map((12, 9), 2, 3, 0);
/// let end = TestGame::new(Position::on(board, None))
///     .seat(Greedy::default(), Setup::new(1))
///     .seat(Random::default(), Setup::new(2))
///     .play()?;
/// assert!(end.scores()[0] > end.scores()[1]);
/// # Ok::<(), turncoat_plugin_api::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Generator {
    /// Rooms with doors between them.
    Rooms,
    /// Blobs of rock, and boulders.
    Caves,
    /// Corridors with loops.
    Maze,
    /// No walls.
    Open,
}

impl Generator {
    /// Every generator. It is hidden because a new one would change its type.
    #[doc(hidden)]
    pub const ALL: [Self; 4] = [Self::Rooms, Self::Caves, Self::Maze, Self::Open];

    /// The generator's name in commands and configs.
    pub fn name(self) -> &'static str {
        ["rooms", "caves", "maze", "open"][self as usize]
    }

    /// The generator with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|generator| generator.name().eq_ignore_ascii_case(name.trim()))
    }

    /// The map of one `round` of a match with this `seed`. It is connected, and has fair starts.
    ///
    /// # Panics
    ///
    /// Unless the width and the height in `size` are from 4 to 64, and `players` is from 2 to 8.
    #[track_caller]
    pub fn map(
        self,
        size: impl Into<(usize, usize)>,
        players: usize,
        seed: u64,
        round: u64,
    ) -> Board {
        let (width, height) = size.into();
        assert!(
            [width, height].iter().all(|side| (4..=MAX_SIZE).contains(side)),
            "a generated map's sides go from 4 to {MAX_SIZE}, but its size is {width} by {height}"
        );
        assert!(
            (2..=MAX_PLAYERS).contains(&players),
            "a map is for 2 to {MAX_PLAYERS} players, not {players}"
        );
        let size = Size { width, height };
        let mut rng = Rng::new(self.name(), &[seed, round]);
        let mut floor = match self {
            Self::Rooms => rooms(size, &mut rng),
            Self::Caves => caves(size, &mut rng),
            Self::Maze => maze(size, &mut rng),
            Self::Open => size.squares().collect(),
        };
        connect(&mut floor, size);
        if floor.len() < 2 * players {
            floor = size.squares().collect();
        }
        starts::place(size, floor, players, &mut rng)
    }
}

/// Rooms of three to five squares a side. Most neighbouring rooms have a door between them.
fn rooms(size: Size, rng: &mut Rng) -> Squares {
    let mut spans = |length: usize| {
        let count = ((length + 3) / 5).max(if length >= 5 { 2 } else { 1 });
        let mut sides = vec![(length + 1 - count) / count; count];
        (0..(length + 1 - count) % count).for_each(|room| sides[room] += 1);
        if let [first, .., last] = sides.as_mut_slice()
            && *last > 3
            && rng.below(2) == 0
        {
            (*first, *last) = (*first + 1, *last - 1);
        }
        rng.shuffle(&mut sides);
        let span = |start: &mut usize, side: usize| {
            *start += side + 1;
            Some(*start - side - 1..*start - 1)
        };
        sides.into_iter().scan(0, span).collect::<Vec<_>>()
    };
    let (columns, rows) = (spans(size.width), spans(size.height));
    let mut floor = Squares::EMPTY;
    for (xs, ys) in rows.iter().flat_map(|ys| columns.iter().map(move |xs| (xs, ys))) {
        xs.clone().for_each(|x| ys.clone().for_each(|y| floor.insert(at(x, y))));
        let east = at(xs.end, ys.start + rng.below(ys.len()));
        let south = at(xs.start + rng.below(xs.len()), ys.end);
        for door in [east, south] {
            if size.holds(door) && rng.below(8) > 0 {
                floor.insert(door);
            }
        }
    }
    floor
}

/// Noise, smoothed into blobs of rock.
fn caves(size: Size, rng: &mut Rng) -> Squares {
    let mut floor: Squares = size.squares().filter(|_| rng.below(100) >= 42).collect();
    for _ in 0..2 {
        let stays_open = |&square: &Square| {
            let around = Facing::ALL.iter().flat_map(|&way| {
                [square.towards(way), square.towards(way).towards(way.clockwise())]
            });
            around.chain([square]).filter(|&near| size.holds(near) && !floor.contains(near)).count()
                < 5
        };
        floor = size.squares().filter(stays_open).collect();
    }
    // Boulders, so that even a small cave has narrows.
    floor.iter().filter(|_| rng.below(100) >= 8).collect()
}

/// Corridors, with enough loops that one wall seldom ends the game.
fn maze(size: Size, rng: &mut Rng) -> Squares {
    let mut path = vec![at(0, 0)];
    let mut floor: Squares = path.iter().copied().collect();
    while let Some(&here) = path.last() {
        let mut ways = Facing::ALL;
        rng.shuffle(&mut ways);
        let steps = ways.map(|way| (here.towards(way), here.towards(way).towards(way)));
        match steps.into_iter().find(|&(_, next)| size.holds(next) && !floor.contains(next)) {
            Some((between, next)) => {
                floor.insert(between);
                floor.insert(next);
                path.push(next);
            }
            None => drop(path.pop()),
        }
    }
    let partitions = size.squares().filter(|square| (square.x + square.y) % 2 == 1);
    partitions.filter(|_| rng.below(4) == 0).for_each(|square| floor.insert(square));
    floor
}

/// Joins every open square to the first, through as few walls as it can.
fn connect(floor: &mut Squares, size: Size) {
    let Some(first) = floor.iter().next() else { return };
    let mut came_from = vec![None; size.width * size.height];
    let mut joined = Squares::EMPTY;
    let mut pending = VecDeque::from([(first, first)]);
    while let Some((square, from)) = pending.pop_front() {
        if came_from[size.index(square)].is_some() {
            continue;
        }
        came_from[size.index(square)] = Some(from);
        let mut back = square;
        while floor.contains(square) && !joined.contains(back) {
            floor.insert(back);
            joined.insert(back);
            back = came_from[size.index(back)].unwrap_or(first);
        }
        for next in
            Facing::ALL.map(|way| square.towards(way)).into_iter().filter(|&next| size.holds(next))
        {
            if floor.contains(next) {
                pending.push_front((next, square))
            } else {
                pending.push_back((next, square))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_are_connected_and_fair_at_every_size() {
        let sizes = [(4, 4), (4, 30), (9, 5), (13, 13), (20, 12), (40, 40)];
        for (generator, (width, height)) in
            Generator::ALL.into_iter().flat_map(|it| sizes.map(|size| (it, size)))
        {
            for (players, round) in
                (2..=8).flat_map(|players| (0..3).map(move |round| (players, round)))
            {
                let board = generator.map((width, height), players, 1, round);
                assert_eq!(board.players().len(), players);
                assert_eq!(board.area(board.players()[0].square), board.floor(), "\n{board}");
                assert_eq!(board.to_string().parse(), Ok(board), "starts are in reading order");
                let shares: Vec<usize> =
                    (0..players).map(|player| board.territory(player).len()).collect();
                let (least, most) = (shares.iter().min().unwrap(), shares.iter().max().unwrap());
                let allowed = if players == 2 { 1 } else { 2.max(most / 4) };
                assert!(most - least <= allowed, "{shares:?}\n{board}");
            }
        }
    }
}
