//! Flood fills in ordinary integers. They are public only so that tests and benchmarks can reach
//! this code on a processor that has AVX2.

use std::array::from_fn;

use super::rows;
use crate::khiva::squares::{LEFT_COLUMN, RIGHT_COLUMN, Tile, locate};
use crate::khiva::{Board, Square, Squares};

/// As [`Squares::area`].
pub fn area(floor: &Squares, square: Square) -> Squares {
    if !floor.contains(square) {
        return Squares::EMPTY;
    }
    let Some(floor) = floor.only_tile() else { return rows::area(floor, square) };
    let mut area = tile_of(square);
    loop {
        let before = area;
        // Order does not matter to an area, so each word sees what the last one has just gained.
        for word in 0..4 {
            area[word] = spread(&area, word) & floor[word];
        }
        if is_empty(from_fn(|word| area[word] ^ before[word])) {
            return Squares::from_tile(area);
        }
    }
}

/// As [`Board::territory`].
pub fn territory(board: &Board, player: usize) -> Squares {
    let Some(floor) = board.tile() else { return rows::territory(board, player) };
    let mut own = tile_of(board.players()[player].square);
    let mut others = [0; 4];
    for other in board.others(player) {
        let (_, word, bit) = locate(other);
        others[word] |= 1 << bit;
    }
    loop {
        others = from_fn(|word| spread(&others, word) & floor[word] & !own[word]);
        let grown: Tile = from_fn(|word| spread(&own, word) & floor[word] & !others[word]);
        if is_empty(from_fn(|word| grown[word] ^ own[word])) {
            return Squares::from_tile(own);
        }
        own = grown;
    }
}

#[inline]
fn tile_of(square: Square) -> Tile {
    let (_, word, bit) = locate(square);
    from_fn(|i| u64::from(i == word) << bit)
}

#[inline]
fn is_empty(tile: Tile) -> bool {
    tile[0] | tile[1] | tile[2] | tile[3] == 0
}

/// One word of the squares that are in `tile` or beside it.
#[inline]
fn spread(tile: &Tile, word: usize) -> u64 {
    let above = if word == 0 { tile[3] << 16 } else { tile[word - 1] };
    let below = if word == 3 { tile[0] >> 16 } else { tile[word + 1] };
    let here = tile[word];
    here | here << 1 & !LEFT_COLUMN | here >> 1 & !RIGHT_COLUMN | above | below
}
