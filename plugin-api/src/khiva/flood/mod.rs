//! Flood fills for areas and territory. They advance a whole frontier at a time, with the fastest
//! code that the processor runs.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub mod portable;
mod rows;

#[cfg(target_arch = "x86_64")]
use avx2 as fastest;
#[cfg(not(target_arch = "x86_64"))]
use portable as fastest;

use super::{Board, Score, Square, Squares};

impl Squares {
    /// The squares of the set that are joined to `square` through edges; none if it is not in the
    /// set. On a copy of the floor, this tells what walls would do before they are built.
    ///
    /// ```
    /// use turncoat_plugin_api::khiva::{Board, Square};
    ///
    /// let board: Board = ">....<".parse()?;
    /// let mut floor = board.floor();
    /// floor.remove(Square::new(4, 0));
    /// assert_eq!(floor.area(Square::new(0, 0)).len(), 4);
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    #[inline]
    pub fn area(&self, square: Square) -> Self {
        fastest::area(self, square)
    }
}

impl Board {
    /// The open squares joined to `square` through edges; none if it is a wall.
    ///
    /// ```
    /// use turncoat_plugin_api::khiva::{Board, Square};
    ///
    /// let board: Board = ">..#<".parse()?;
    /// assert_eq!(board.area(Square::new(1, 0)).len(), 3);
    /// assert!(board.area(Square::new(3, 0)).is_empty());
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    #[inline]
    pub fn area(&self, square: Square) -> Squares {
        self.floor.area(square)
    }

    /// What `player` would score if the game ended now.
    #[inline]
    pub fn score(&self, player: usize) -> Score {
        let area = self.area(self.players()[player].square);
        let players = self.players().iter().filter(|other| area.contains(other.square)).count();
        Score { area: area.len() as u32, players: players as u32 }
    }

    /// Whether every player is in an area of its own, which ends the game.
    pub fn is_separated(&self) -> bool {
        let players = self.players();
        (1..players.len()).all(|player| {
            let area = self.area(players[player].square);
            !players[..player].iter().any(|other| area.contains(other.square))
        })
    }

    /// The squares that `player` is fewer steps from than any other player is. Facings do not
    /// count; [`Distances`](super::Distances) counts them.
    ///
    /// ```
    /// use turncoat_plugin_api::khiva::Board;
    ///
    /// let board: Board = "..>...<".parse()?;
    /// assert_eq!((board.territory(0).len(), board.territory(1).len()), (4, 2));
    /// # Ok::<(), turncoat_plugin_api::ParseError>(())
    /// ```
    #[inline]
    pub fn territory(&self, player: usize) -> Squares {
        fastest::territory(self, player)
    }
}
