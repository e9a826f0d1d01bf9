//! Flood fills that hold a whole tile in one AVX2 register, on processors that have AVX2.

#![allow(unsafe_code, reason = "code for AVX2 may be called only once the processor is known")]

use std::arch::x86_64::*;

use super::{portable, rows};
use crate::khiva::squares::{Tile, locate};
use crate::khiva::{Board, Square, Squares};

#[inline]
pub(super) fn area(floor: &Squares, square: Square) -> Squares {
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the function needs only AVX2, which the processor has.
        unsafe { vector_area(floor, square) }
    } else {
        portable::area(floor, square)
    }
}

#[inline]
pub(super) fn territory(board: &Board, player: usize) -> Squares {
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the function needs only AVX2, which the processor has.
        unsafe { vector_territory(board, player) }
    } else {
        portable::territory(board, player)
    }
}

#[target_feature(enable = "avx2")]
fn vector_area(floor: &Squares, square: Square) -> Squares {
    if !floor.contains(square) {
        return Squares::EMPTY;
    }
    let Some(floor) = floor.only_tile() else { return rows::area(floor, square) };
    let floor = load(floor);
    // A round cannot start until the last has ended, so fewer and larger rounds are faster. Each
    // also jumps two squares wherever the square between is open.
    let [from_above, from_below] = shifted::<1>(floor);
    let from_right = _mm256_srli_epi16::<1>(floor);
    let mut area = only(square);
    loop {
        let [above, below] = shifted::<2>(area);
        let leaps = _mm256_or_si256(
            _mm256_or_si256(
                _mm256_and_si256(above, from_above),
                _mm256_and_si256(below, from_below),
            ),
            _mm256_and_si256(_mm256_srli_epi16::<2>(area), from_right),
        );
        let grown = _mm256_and_si256(_mm256_or_si256(spread(area), leaps), floor);
        if is_within(grown, area) {
            return store(area);
        }
        // Adding a square to its row sends a carry to the right end of its run.
        let run = _mm256_andnot_si256(_mm256_add_epi16(floor, grown), floor);
        area = _mm256_or_si256(grown, run);
    }
}

#[target_feature(enable = "avx2")]
fn vector_territory(board: &Board, player: usize) -> Squares {
    let Some(floor) = board.tile() else { return rows::territory(board, player) };
    let floor = load(floor);
    let mut own = only(board.players()[player].square);
    let mut others = _mm256_setzero_si256();
    for other in board.others(player) {
        others = _mm256_or_si256(others, only(other));
    }
    loop {
        others = _mm256_and_si256(spread(others), _mm256_andnot_si256(own, floor));
        let grown = _mm256_and_si256(spread(own), _mm256_andnot_si256(others, floor));
        if is_within(grown, own) {
            return store(own);
        }
        own = grown;
    }
}

/// The squares that are in `tile` or beside it.
#[inline]
#[target_feature(enable = "avx2")]
fn spread(tile: __m256i) -> __m256i {
    let sideways = _mm256_or_si256(_mm256_slli_epi16::<1>(tile), _mm256_srli_epi16::<1>(tile));
    let [above, below] = shifted::<1>(tile);
    _mm256_or_si256(_mm256_or_si256(tile, sideways), _mm256_or_si256(above, below))
}

/// The squares that have one of `tile` 1 or 2 `ROWS` above them, and those that have one below.
#[inline]
#[target_feature(enable = "avx2")]
fn shifted<const ROWS: i64>(tile: __m256i) -> [__m256i; 2] {
    let [above, below] = match ROWS {
        1 => [
            _mm256_permute4x64_epi64::<0b10_01_00_11>(tile),
            _mm256_permute4x64_epi64::<0b00_11_10_01>(tile),
        ],
        _ => [_mm256_permute2x128_si256::<1>(tile, tile); 2],
    };
    let second = 16 * (ROWS - 1);
    [
        _mm256_sllv_epi64(above, _mm256_setr_epi64x(16, second, 0, 0)),
        _mm256_srlv_epi64(below, _mm256_setr_epi64x(0, 0, second, 16)),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn is_within(part: __m256i, whole: __m256i) -> bool {
    _mm256_testc_si256(whole, part) == 1
}

/// The tile with one square. A shift by less than 0 or more than 63 empties the other words.
#[inline]
#[target_feature(enable = "avx2")]
fn only(square: Square) -> __m256i {
    let (_, word, bit) = locate(square);
    let position = _mm256_set1_epi64x((word * 64 + bit) as i64);
    let shifts = _mm256_sub_epi64(position, _mm256_setr_epi64x(0, 64, 128, 192));
    _mm256_sllv_epi64(_mm256_set1_epi64x(1), shifts)
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(tile: &Tile) -> __m256i {
    _mm256_setr_epi64x(tile[0] as i64, tile[1] as i64, tile[2] as i64, tile[3] as i64)
}

#[inline]
#[target_feature(enable = "avx2")]
fn store(tile: __m256i) -> Squares {
    Squares::from_tile([
        _mm256_extract_epi64::<0>(tile) as u64,
        _mm256_extract_epi64::<1>(tile) as u64,
        _mm256_extract_epi64::<2>(tile) as u64,
        _mm256_extract_epi64::<3>(tile) as u64,
    ])
}
