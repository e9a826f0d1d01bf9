//! Seeded boards, and breadth-first searches over arrays: the oracle of the tests, and the baseline
//! of the benchmark.

#![allow(dead_code, reason = "each test and benchmark uses a part")]

use std::ops::RangeInclusive;

use fastrand::Rng;
use turncoat_plugin_api::khiva::{Board, Facing, Player, Square, Squares};

/// A board with a share of walls in `walls` percent, and as many of `players` as fit.
pub fn board(
    rng: &mut Rng,
    (width, height): (u8, u8),
    walls: RangeInclusive<u8>,
    players: usize,
) -> Board {
    let mut squares: Vec<Square> =
        (0..height).flat_map(|y| (0..width).map(move |x| Square::new(x, y))).collect();
    rng.shuffle(&mut squares);
    let open = squares.len() * usize::from(100 - rng.u8(walls)) / 100;
    squares.truncate(open.max(2));
    let place = |&square| Player { square, facing: Facing::ALL[rng.usize(..4)] };
    let players: Vec<Player> = squares.iter().take(players).map(place).collect();
    Board::new(width.into(), height.into(), squares.into_iter().collect(), &players).unwrap()
}

/// A board of 2 to 8 players whose sides are at most `side`.
pub fn any_board(rng: &mut Rng, side: u8) -> Board {
    let width = rng.u8(1..=side);
    let height = rng.u8(if width == 1 { 2 } else { 1 }..=side);
    let players = rng.usize(2..=8);
    board(rng, (width, height), 0..=50, players)
}

const WALL: u16 = u16::MAX;
const FREE: u16 = u16::MAX - 1;

/// A board as an array with a border of walls. Searching it allocates nothing.
pub struct Plain {
    stride: usize,
    floor: Vec<u16>,
    starts: Vec<usize>,
    steps: Vec<u16>,
    /// One bit for each start that is nearest to a cell.
    nearest: Vec<u8>,
    queue: Vec<usize>,
}

impl Plain {
    pub fn new(board: &Board) -> Self {
        let stride = board.width() + 2;
        let cells = stride * (board.height() + 2);
        let cell = |square: Square| usize::from(square.y + 1) * stride + usize::from(square.x + 1);
        let mut floor = vec![WALL; cells];
        board.floor().iter().for_each(|square| floor[cell(square)] = FREE);
        Self {
            stride,
            starts: board.players().iter().map(|player| cell(player.square)).collect(),
            steps: floor.clone(),
            nearest: vec![0; cells],
            queue: vec![0; cells],
            floor,
        }
    }

    /// The cells of a player's area.
    pub fn area(&mut self, player: usize) -> &[usize] {
        self.steps.copy_from_slice(&self.floor);
        self.queue[0] = self.starts[player];
        self.steps[self.starts[player]] = 0;
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let cell = self.queue[head];
            head += 1;
            for next in [cell - self.stride, cell + 1, cell + self.stride, cell - 1] {
                if self.steps[next] == FREE {
                    (self.steps[next], self.queue[tail]) = (0, next);
                    tail += 1;
                }
            }
        }
        &self.queue[..tail]
    }

    /// The cells of a player's territory.
    pub fn territory(&mut self, player: usize) -> &[usize] {
        self.steps.copy_from_slice(&self.floor);
        for (i, &start) in self.starts.iter().enumerate() {
            (self.steps[start], self.nearest[start], self.queue[i]) = (0, 1 << i, start);
        }
        let (mut head, mut tail, mut owned) = (0, self.starts.len(), 0);
        while head < tail {
            let cell = self.queue[head];
            head += 1;
            let (later, nearest) = (self.steps[cell] + 1, self.nearest[cell]);
            self.queue[owned] = cell;
            owned += usize::from(nearest == 1 << player);
            for next in [cell - self.stride, cell + 1, cell + self.stride, cell - 1] {
                if self.steps[next] == FREE {
                    (self.steps[next], self.nearest[next]) = (later, nearest);
                    self.queue[tail] = next;
                    tail += 1;
                } else if self.steps[next] == later {
                    self.nearest[next] |= nearest;
                }
            }
        }
        &self.queue[..owned]
    }

    /// What `search` finds for `player`, as a set.
    pub fn squares(&mut self, search: fn(&mut Self, usize) -> &[usize], player: usize) -> Squares {
        let stride = self.stride;
        let square =
            |cell: &usize| Square::new((cell % stride - 1) as u8, (cell / stride - 1) as u8);
        search(self, player).iter().map(square).collect()
    }
}
