//! Tic-tac-toe, from an opening square that the seed blocks. A seat that gives no move passes.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use turncoat_plugin_api::scene::{Fill, Piece, Shape};
use turncoat_plugin_api::{
    Error, Game, Rules, Scene, Setup, Start, Strategy, Turn, export_game, export_strategies,
};

const LINES: [[usize; 3]; 8] =
    [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

struct TicTacToe;

impl Game for TicTacToe {
    const ID: &'static str = "tic-tac-toe";
    type View = Board;
    type Action = usize;
}

#[derive(Clone, Serialize, Deserialize)]
struct Board {
    marks: [Option<usize>; 9],
    blocked: usize,
    turn: usize,
}

impl Board {
    fn free(&self) -> Vec<usize> {
        (0..9).filter(|&square| square != self.blocked && self.marks[square].is_none()).collect()
    }

    fn has_won(&self, seat: usize) -> bool {
        LINES.iter().any(|line| line.iter().all(|&square| self.marks[square] == Some(seat)))
    }
}

impl Rules<TicTacToe> for Board {
    const SEATS: RangeInclusive<usize> = 2..=2;

    fn new(start: &Start) -> Result<Self, Error> {
        Ok(Self { marks: [None; 9], blocked: (start.seed() % 9) as usize, turn: 0 })
    }

    fn to_act(&self) -> Vec<usize> {
        let is_over = self.turn == 8 || self.has_won(0) || self.has_won(1);
        if is_over { vec![] } else { vec![self.turn % 2] }
    }

    fn view(&self, _seat: usize) -> Board {
        self.clone()
    }

    fn check(&self, _seat: usize, square: &usize) -> Result<(), Error> {
        if self.free().contains(square) { Ok(()) } else { Err(Error::new("that square is taken")) }
    }

    fn advance(&mut self, actions: &[Option<usize>]) {
        if let Some(square) = actions[self.turn % 2] {
            self.marks[square] = Some(self.turn % 2);
        }
        self.turn += 1;
    }

    fn scores(&self) -> Vec<f64> {
        (0..2).map(|seat| f64::from(self.has_won(seat))).collect()
    }

    fn legal_actions(&self, _seat: usize) -> Vec<usize> {
        self.free()
    }

    fn scene(&self, _viewer: Option<usize>) -> Option<Scene> {
        let mut scene = Scene::grid(3, 3);
        scene.fill(self.blocked % 3, self.blocked / 3, Fill::Solid);
        for (square, seat) in (0..9).filter_map(|square| Some((square, self.marks[square]?))) {
            let piece = Piece::new(square % 3, square / 3, Shape::Circle);
            scene.pieces.push(piece.seat(seat).label(["X", "O"][seat]));
        }
        scene.status = format!("{} squares free", self.free().len());
        Some(scene)
    }
}

export_game!(TicTacToe => Board);

/// Completes a line or blocks one if it can, and otherwise plays by its seed.
#[derive(Default)]
struct Alert {
    seed: usize,
}

impl Strategy<TicTacToe> for Alert {
    fn start(&mut self, setup: &Setup) -> Result<(), Error> {
        self.seed = setup.seed() as usize;
        Ok(())
    }

    fn act(&mut self, board: &Board, _turn: &mut Turn) -> usize {
        let free = board.free();
        let completes = |seat: usize| {
            free.iter().copied().find(|&square| {
                let mut next = board.clone();
                next.marks[square] = Some(seat);
                next.has_won(seat)
            })
        };
        let me = board.turn % 2;
        completes(me).or(completes(1 - me)).unwrap_or(free[self.seed % free.len()])
    }
}

/// Takes the first free square.
#[derive(Default)]
struct First;

impl Strategy<TicTacToe> for First {
    fn act(&mut self, board: &Board, _turn: &mut Turn) -> usize {
        board.free()[0]
    }
}

/// Takes the middle square, free or not.
#[derive(Default)]
struct Middle;

impl Strategy<TicTacToe> for Middle {
    fn act(&mut self, _board: &Board, _turn: &mut Turn) -> usize {
        4
    }
}

export_strategies!(TicTacToe: "alert" => Alert, "first" => First, "middle" => Middle);
