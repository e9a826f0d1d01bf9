//! Who reaches each square first.

use std::cmp::Ordering;

use crate::{Square, View};

/// The floor, divided by which player is nearer. Player 0 is the view's own.
#[derive(Debug, Clone)]
pub struct Territory {
    /// The squares that each player reaches strictly before the other.
    pub squares: [Vec<Square>; 2],
    /// Whether no square is in reach of both.
    pub is_separated: bool,
}

impl Territory {
    /// Floods the grid from both players.
    pub fn of(view: &View) -> Self {
        let [mine, theirs] = view.heads().map(|head| view.grid().distances(head));
        let mut territory = Self { squares: Default::default(), is_separated: true };
        for (square, (mine, theirs)) in view.grid().squares().zip(mine.into_iter().zip(theirs)) {
            territory.is_separated &= mine.is_none() || theirs.is_none();
            match mine.unwrap_or(u16::MAX).cmp(&theirs.unwrap_or(u16::MAX)) {
                Ordering::Less => territory.squares[0].push(square),
                Ordering::Greater => territory.squares[1].push(square),
                Ordering::Equal => {}
            }
        }
        territory
    }
}
