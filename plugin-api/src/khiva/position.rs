//! A game of Khiva in progress, as the referee runs it.

use std::ops::RangeInclusive;

use serde::Deserialize;

use super::{Action, Board, Khiva, MAX_PLAYERS, Squares, Step, View};
use crate::scene::{Fill, Piece, Shape};
use crate::{Controls, Error, Rules, Scene, Start};

/// A board, and how far its game has come. It implements [`Rules`].
///
/// ```
/// use turncoat_plugin_api::khiva::{Action, Position};
/// use turncoat_plugin_api::{Rules, Start};
///
/// let mut game = Position::new(&Start::new(0, 2).with_map(">...<"))?;
/// game.advance(&[Some(Action::Move), Some(Action::Build)]);
/// assert!(game.to_act().is_empty());
/// assert_eq!(game.scores(), [3.0, 1.0]);
/// # Ok::<(), turncoat_plugin_api::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Position {
    board: Board,
    turn: u32,
    max_turns: u32,
    separated: bool,
    last: Step,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    max_turns: Option<u32>,
}

impl Position {
    /// The start of a game on `board`. Without `max_turns`, the limit is the board's own.
    pub fn on(board: Board, max_turns: Option<u32>) -> Self {
        let max_turns = max_turns.unwrap_or(board.turn_limit());
        Self { board, turn: 0, max_turns, separated: board.is_separated(), last: Step::default() }
    }

    /// Whether the wall that `seat` has just built cuts it off from a square beside that wall.
    fn has_split_an_area(&self, seat: usize) -> bool {
        let player = self.board.players()[seat];
        let own_area = self.board.area(player.square);
        let mut wall = Squares::EMPTY;
        wall.insert(player.ahead());
        wall.grown().iter().any(|square| self.board.is_open(square) && !own_area.contains(square))
    }

    fn seats(&self) -> std::ops::Range<usize> {
        0..self.board.players().len()
    }
}

impl Rules<Khiva> for Position {
    const SEATS: RangeInclusive<usize> = 2..=MAX_PLAYERS;
    const BUDGET_MS: u64 = 300;
    const HAS_SECRETS: bool = false;
    const CONTROLS: Controls = Controls::Keys(&[
        ("M", '↑', "move"),
        ("B", ' ', "build"),
        ("A", '←', "left"),
        ("C", '→', "right"),
    ]);
    const PACE_MS: u64 = 100;

    /// Needs a map with a start for each seat. Its one setting is `max_turns`.
    fn new(start: &Start) -> Result<Self, Error> {
        let board: Board = start.map().ok_or_else(|| Error::new("Khiva needs a map"))?.parse()?;
        let (starts, seats) = (board.players().len(), start.seats());
        if starts != seats {
            return Err(Error::new(format_args!("the map has {starts} starts for {seats} seats")));
        }
        Ok(Self::on(board, start.settings::<Settings>()?.max_turns))
    }

    fn to_act(&self) -> Vec<usize> {
        let is_over = self.separated || self.turn >= self.max_turns;
        self.seats().filter(|_| !is_over).collect()
    }

    fn view(&self, seat: usize) -> View {
        View::new(self.board, seat, self.turn, self.max_turns).expect("the seat is in the game")
    }

    /// Every action is legal, though it may be cancelled.
    fn check(&self, _seat: usize, _action: &Action) -> Result<(), Error> {
        Ok(())
    }

    fn advance(&mut self, actions: &[Option<Action>]) {
        self.last = self.board.step(actions);
        self.separated = self.last.any_built() && self.board.is_separated();
        self.turn += 1;
    }

    fn scores(&self) -> Vec<f64> {
        self.seats().map(|seat| self.board.score(seat).value()).collect()
    }

    fn legal_actions(&self, _seat: usize) -> Vec<Action> {
        Action::ALL.into()
    }

    fn scene(&self, _viewer: Option<usize>) -> Option<Scene> {
        let board = &self.board;
        let mut scene = Scene::grid(board.width(), board.height());
        scene.fills.fill(Fill::Solid);
        let paint = |scene: &mut Scene, squares: Squares, fill| {
            squares.iter().for_each(|square| scene.fill(square.x.into(), square.y.into(), fill));
        };
        paint(&mut scene, board.floor(), Fill::Dim);
        for player in board.players() {
            paint(&mut scene, board.area(player.square), Fill::Empty);
        }
        let mut territories = Vec::new();
        for (seat, player) in board.players().iter().enumerate() {
            let (territory, is_alone) = (board.territory(seat), board.score(seat).players() == 1);
            paint(
                &mut scene,
                territory,
                if is_alone { Fill::Seat } else { Fill::Tint }(seat as u8),
            );
            territories.push(territory.len() as f64);
            let piece = |at: super::Square, shape| Piece::new(at.x.into(), at.y.into(), shape);
            let mut arrow = piece(player.square, Shape::Arrow(player.facing as u8)).label(seat);
            if self.last.cancelled(seat) {
                arrow = Piece { crossed: true, ..arrow.meaning("action cancelled") };
            }
            scene.pieces.push(arrow.seat(seat));
            if self.last.built(seat) {
                let wall = piece(player.ahead(), Shape::Square).meaning("just built");
                scene.pieces.push(wall.seat(seat));
            }
        }
        let legend =
            [(Fill::Tint(0), "nearest"), (Fill::Seat(0), "held"), (Fill::Dim, "out of play")];
        scene.legend = legend.map(|(fill, meaning)| (fill, meaning.into())).into();
        scene.charts = vec![("score".into(), self.scores()), ("territory".into(), territories)];
        let ending = if self.separated { ", all walled off" } else { "" };
        scene.status = format!("turn {} of {}{ending}", self.turn, self.max_turns);
        let builders = || self.seats().filter(|&seat| self.last.built(seat));
        let splitter = builders().find(|&seat| self.has_split_an_area(seat));
        let mark = if splitter.is_some() { "area split" } else { "wall" };
        scene.mark = self.last.any_built().then(|| mark.into());
        scene.mark_seat = splitter.or(builders().next()).map(|seat| seat as u8);
        Some(scene)
    }
}
