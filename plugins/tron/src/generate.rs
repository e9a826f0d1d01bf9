//! Maps from a seed. Each is the same after a half turn, which swaps the starts, so it is fair.
//!
//! Records hold the seed and not the map, and people compare runs by seed. So what a generator draws
//! must never change, and `mixed` must keep its list: a new kind of map is a new generator.

use serde::Deserialize;

use crate::{Direction, Grid, Square, View};

/// The shortest side, with its border.
pub const MIN_SIZE: u8 = 5;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Generator {
    #[default]
    Mixed,
    Empty,
    Pillars,
    Bars,
    Rooms,
}

pub fn generate(generator: Generator, width: u8, height: u8, seed: u64) -> View {
    let mut rng = Rng(seed);
    let add_walls: fn(&mut Grid, &mut Rng) = match generator {
        Generator::Mixed => {
            let kinds = [Generator::Empty, Generator::Pillars, Generator::Bars, Generator::Rooms];
            return generate(kinds[usize::from(rng.between(0, 3))], width, height, rng.next());
        }
        Generator::Empty => |_, _| {},
        Generator::Pillars => add_pillars,
        Generator::Bars => add_bars,
        Generator::Rooms => add_rooms,
    };
    loop {
        let mut grid = Grid::walled(width, height);
        add_walls(&mut grid, &mut rng);
        if let Some(view) = place_starts(grid, &mut rng) {
            return view;
        }
    }
}

/// Picks starts that are far apart, and fills the floor that they cannot reach. It gives `None` if
/// they cannot meet, or reach under half of the inside.
fn place_starts(mut grid: Grid, rng: &mut Rng) -> Option<View> {
    let (width, height) = (usize::from(grid.width()), usize::from(grid.height()));
    let first = inner_square(&grid, rng);
    let second = opposite(&grid, first);
    let apart = usize::from(first.x.abs_diff(second.x)) + usize::from(first.y.abs_diff(second.y));
    if grid.is_wall(first) || 2 * apart < width + height - 6 {
        return None;
    }
    let distances = grid.distances(first);
    let is_roomy = 2 * distances.iter().flatten().count() >= (width - 2) * (height - 2);
    if !is_roomy || distances[grid.index(second)?].is_none() {
        return None;
    }
    for (square, distance) in grid.squares().zip(distances) {
        grid.set_wall(square, distance.is_none());
    }
    Some(View::new(grid, [first, second]))
}

fn add_pillars(grid: &mut Grid, rng: &mut Rng) {
    for _ in 0..inner_area(grid).div_ceil(40) {
        let corner = inner_square(grid, rng);
        let side = rng.between(1, 2);
        for (dx, dy) in (0..side).flat_map(|dx| (0..side).map(move |dy| (dx, dy))) {
            set_pair(grid, Square { x: corner.x + dx, y: corner.y + dy }, true);
        }
    }
}

fn add_bars(grid: &mut Grid, rng: &mut Rng) {
    let longest = (grid.width().min(grid.height()) / 2).clamp(2, 9);
    for _ in 0..inner_area(grid).div_ceil(60) {
        let mut square = inner_square(grid, rng);
        let way = Direction::ALL[usize::from(rng.between(0, 3))];
        for _ in 0..rng.between(2, longest) {
            set_pair(grid, square, true);
            square = square.step(way);
        }
    }
}

/// Walls from side to side, with a door between any two rooms that touch.
fn add_rooms(grid: &mut Grid, rng: &mut Rng) {
    let columns = room_edges(grid.width(), rng);
    let rows = room_edges(grid.height(), rng);
    for square in grid.squares().filter(|it| columns.contains(&it.x) || rows.contains(&it.y)) {
        grid.set_wall(square, true);
    }
    let mut add_doors = |walls: &[u8], crossings: &[u8], square: fn(u8, u8) -> Square| {
        for &wall in walls[1..].iter().filter(|&&wall| wall <= walls[walls.len() - 1] / 2) {
            for room in crossings.windows(2) {
                let door = rng.between(room[0] + 1, room[1] - 2);
                set_pair(grid, square(wall, door), false);
                set_pair(grid, square(wall, door + 1), false);
            }
        }
    };
    add_doors(&columns, &rows, |x, y| Square { x, y });
    add_doors(&rows, &columns, |y, x| Square { x, y });
}

/// Where walls cross a side, in order and the same from either end, the border among them. There
/// are at least two squares between any two.
fn room_edges(side: u8, rng: &mut Rng) -> Vec<u8> {
    let (mut edges, last) = (vec![0], side - 1);
    let mut next = rng.between(4, 5);
    while 2 * usize::from(next) + 3 <= usize::from(last) {
        edges.push(next);
        next += rng.between(5, 9);
    }
    edges.iter().copied().chain(edges.iter().rev().map(|edge| last - edge)).collect()
}

fn inner_area(grid: &Grid) -> usize {
    usize::from(grid.width() - 2) * usize::from(grid.height() - 2)
}

fn inner_square(grid: &Grid, rng: &mut Rng) -> Square {
    Square { x: rng.between(1, grid.width() - 2), y: rng.between(1, grid.height() - 2) }
}

fn opposite(grid: &Grid, Square { x, y }: Square) -> Square {
    Square { x: grid.width() - 1 - x, y: grid.height() - 1 - y }
}

/// Sets a square and its opposite, if they are on the grid.
fn set_pair(grid: &mut Grid, square: Square, is_wall: bool) {
    if grid.index(square).is_some() {
        grid.set_wall(square, is_wall);
        grid.set_wall(opposite(grid, square), is_wall);
    }
}

/// SplitMix64. It is written out so that no upgrade of a library can change the maps.
struct Rng(u64);

impl Rng {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Both ends are included.
    fn between(&mut self, low: u8, high: u8) -> u8 {
        low + (self.next() % (u64::from(high - low) + 1)) as u8
    }
}
