//! Khiva: wall off more of the grid than the others.
//!
//! Each turn all players at once move, build a wall ahead, or rotate. The game ends when every
//! player has an area of its own, or at the turn limit. A player scores the size of its area
//! divided by the number of players in it.
//!
//! ```
//! use turncoat_plugin_api::khiva::{Action, Board};
//!
//! let mut board: Board = ">...<".parse()?;
//! board.step(&[Some(Action::Move), Some(Action::Build)]);
//! assert_eq!(board.to_string(), ".>.#<\n");
//! assert!(board.is_separated());
//! assert!(board.score(0) > board.score(1));
//! # Ok::<(), turncoat_plugin_api::ParseError>(())
//! ```
//!
//! # Building blocks
//!
//! | to learn | use |
//! |---|---|
//! | what a turn leads to | a copy of the [`Board`], and [`Board::step`] |
//! | which actions are worth trying | [`Board::effective_actions`] |
//! | whether a position has been seen | [`Board::key`] |
//! | what is beside some squares | [`Squares::grown`], [`Squares::shifted`] |
//! | what is joined to a square | [`Board::area`], or [`Squares::area`] for walls not yet built |
//! | who is nearest to each square | [`Board::territory`] |
//! | who wins a race, rotations included | [`Distances`] |
//! | where one wall splits an area | [`Squares::cut_squares`] |
//!
//! Areas and territory advance a whole frontier at a time, with AVX2 if the processor has it.

mod action;
mod board;
mod cuts;
mod distances;
mod flood;
mod geometry;
mod grid;
mod map;
mod map_in;
mod position;
mod rules;
mod score;
mod squares;
mod view;

pub use action::Action;
pub use board::Board;
pub use distances::Distances;
#[doc(hidden)]
pub use flood::portable;
pub use geometry::{Facing, Player, Square};
pub use map_in::MapIn;
pub use position::Position;
pub use rules::Step;
pub use score::Score;
pub use squares::Squares;
pub use view::View;

use crate::Error;

/// The most players in one game. The fewest is 2.
pub const MAX_PLAYERS: usize = 8;
/// The greatest width and height of a map.
pub const MAX_SIZE: usize = 64;

/// The game, as the parameter of [`Strategy`](crate::Strategy).
#[derive(Debug, Clone, Copy)]
pub struct Khiva;

impl crate::Game for Khiva {
    const ID: &'static str = "khiva";
    type View = View;
    type Action = Action;

    fn write_action(action: &Action) -> Result<String, Error> {
        Ok(action.letter().into())
    }

    fn read_action(line: &str) -> Result<Action, Error> {
        let action = line.parse().ok().and_then(Action::from_letter);
        action.ok_or_else(|| {
            Error::new(format_args!(
                "{:?} is not one of the letters M, B, C and A",
                format!("{line:.60}")
            ))
        })
    }

    fn show_view(view: &View) -> Result<String, Error> {
        Ok(view.to_string())
    }

    #[inline(never)]
    fn codec() -> crate::wire::Codec<View, Self::Action> {
        Default::default()
    }
}
