//! Flood fills on boards larger than a tile, one word to a row.

use crate::khiva::{Board, MAX_SIZE, Square, Squares};

/// Row `y` is at index `y + 1`, between empty rows, so that no edge is a special case.
type Padded = [u64; MAX_SIZE + 2];

/// The area of a square that is in `floor`.
pub(super) fn area(floor: &Squares, square: Square) -> Squares {
    let floor = floor.rows();
    let mut area: Padded = [0; _];
    let y = usize::from(square.y);
    area[y + 1] = along_row(1 << square.x, floor[y]);
    // Bit `y` marks a row whose neighbours have yet to see its latest squares.
    let mut pending = 1u64 << y;
    while pending != 0 {
        let y = pending.trailing_zeros() as usize;
        pending &= pending - 1;
        for next in [y.wrapping_sub(1), y + 1].into_iter().filter(|&next| next < MAX_SIZE) {
            let seeds = area[y + 1] & floor[next] & !area[next + 1];
            if seeds != 0 {
                area[next + 1] |= along_row(seeds, floor[next]);
                pending |= 1 << next;
            }
        }
    }
    Squares::from_rows(area.into_iter().skip(1))
}

/// The runs of `open` that hold one of `seeds`.
fn along_row(seeds: u64, open: u64) -> u64 {
    // Adding a seed sends a carry to the end of its run.
    let rightwards = |seeds: u64, open: u64| (open.wrapping_add(seeds) ^ open) & open | seeds;
    rightwards(seeds, open) | rightwards(seeds.reverse_bits(), open.reverse_bits()).reverse_bits()
}

/// Always inlined, so that the loops are vectorised with the caller's instruction set.
#[inline(always)]
pub(super) fn territory(board: &Board, player: usize) -> Squares {
    let floor = board.floor.rows();
    let height = board.height().next_multiple_of(4).min(MAX_SIZE);
    let mut buffers: [[Padded; 2]; 2] = [[[0; _]; 2]; 2];
    let [mut now, mut next] = buffers.each_mut();
    let start = board.players()[player].square;
    now[0][usize::from(start.y) + 1] = 1 << start.x;
    for other in board.others(player) {
        now[1][usize::from(other.y) + 1] |= 1 << other.x;
    }
    loop {
        let [own, others] = &*now;
        let mut gained = 0;
        for y in 0..height {
            let theirs = spread(others, y) & floor[y] & !own[y + 1];
            let mine = spread(own, y) & floor[y] & !theirs;
            gained |= mine ^ own[y + 1];
            (next[0][y + 1], next[1][y + 1]) = (mine, theirs);
        }
        if gained == 0 {
            return Squares::from_rows(own[1..=height].iter().copied());
        }
        std::mem::swap(&mut now, &mut next);
    }
}

#[inline(always)]
fn spread(rows: &Padded, y: usize) -> u64 {
    rows[y] | rows[y + 1] << 1 | rows[y + 1] | rows[y + 1] >> 1 | rows[y + 2]
}
