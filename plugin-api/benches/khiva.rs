//! Times Khiva's building blocks beside breadth-first searches over arrays.

#[path = "../tests/khiva_plain/mod.rs"]
mod khiva_plain;

use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use khiva_plain::Plain;
use turncoat_plugin_api::khiva::{Action, Board, Distances, portable};

const BOARDS: usize = 256;
const ROUNDS: usize = 201;
/// The ranks that bound the median of [`ROUNDS`] samples with 95% confidence.
const INTERVAL: [usize; 2] = [86, 114];

/// Boards with two players in one area, and a fifth to a third of walls.
fn boards(side: u8) -> Vec<Board> {
    let mut rng = Rng::with_seed(1);
    let boards = std::iter::repeat_with(|| khiva_plain::board(&mut rng, (side, side), 20..=33, 2));
    boards.filter(|board| !board.is_separated()).take(BOARDS).collect()
}

/// Nanoseconds for each input.
fn time<T, U>(inputs: &mut [T], mut work: impl FnMut(&mut T) -> U) -> f64 {
    let start = Instant::now();
    for input in inputs.iter_mut() {
        black_box(&work(black_box(input)));
    }
    start.elapsed().as_secs_f64() * 1e9 / inputs.len() as f64
}

fn median(samples: impl Iterator<Item = f64>) -> String {
    let mut samples: Vec<f64> = samples.collect();
    samples.sort_by(f64::total_cmp);
    let [low, high] = INTERVAL.map(|rank| samples[rank]);
    format!("{:.1} ({low:.1} to {high:.1})", samples[ROUNDS / 2])
}

/// The three take turns in each round, so that a busy machine slows them alike.
fn compare(name: &str, mut round: impl FnMut() -> [f64; 3]) {
    let rounds: Vec<[f64; 3]> = (0..ROUNDS).map(|_| round()).collect();
    println!("{name}\n  plain     {} ns", median(rounds.iter().map(|times| times[0])));
    for (i, code) in [(1, "portable"), (2, chosen_code())] {
        let time = median(rounds.iter().map(|times| times[i]));
        let ratio = median(rounds.iter().map(|times| times[0] / times[i]));
        println!("  {code:9} {time} ns, {ratio} times as fast");
    }
}

fn chosen_code() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return "AVX2";
    }
    "default"
}

fn alone<U>(name: &str, boards: &mut [Board], work: impl Fn(&mut Board) -> U) {
    println!("{name}: {} ns", median((0..ROUNDS).map(|_| time(boards, &work))));
}

fn main() {
    println!("medians of {ROUNDS} rounds over {BOARDS} boards, with 95% intervals");
    let start = |board: &Board| board.players()[0].square;
    for side in [13, 64] {
        let mut boards = boards(side);
        let mut floors: Vec<_> = boards.iter().map(|board| (board.floor(), start(board))).collect();
        let mut plains: Vec<Plain> = boards.iter().map(Plain::new).collect();
        compare(&format!("size of an area, {side} x {side}"), || {
            [
                time(&mut plains, |plain| plain.area(0).len()),
                time(&mut floors, |(floor, start)| portable::area(floor, *start).len()),
                time(&mut floors, |(floor, start)| floor.area(*start).len()),
            ]
        });
        compare(&format!("size of a territory, {side} x {side}"), || {
            [
                time(&mut plains, |plain| plain.territory(0).len()),
                time(&mut boards, |board| portable::territory(board, 0).len()),
                time(&mut boards, |board| board.territory(0).len()),
            ]
        });
    }
    let boards = &mut boards(13);
    alone("copy and step, 13 x 13", boards, |&mut mut board| {
        board.step(black_box(&[Some(Action::Move), Some(Action::Build)]));
        board
    });
    alone("distances, 13 x 13", boards, |board| Distances::to_claim(&board.floor(), start(board)));
    alone("cut squares, 13 x 13", boards, |board| board.floor().cut_squares());
}
