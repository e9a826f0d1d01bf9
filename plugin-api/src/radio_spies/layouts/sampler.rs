//! Layouts found by a random walk, for positions too large to count.
//!
//! The walk moves one transmitter at a time, and may break clues at a price: a layout that is off
//! by `error` in all has the weight `leniency ^ error`. Those that fit all have the same weight, so
//! the ones that the walk passes through are, in the long run, a uniform sample.

use super::dice::Dice;
use super::limits::Meter;
use super::puzzle::Puzzle;
use crate::radio_spies::Square;

/// The most squares kept, over all layouts.
const MAX_KEPT_SQUARES: usize = 1 << 21;
/// The most layouts kept.
const MAX_KEPT: usize = 1 << 15;
/// The moves tried between two looks at the meter.
const ROUND: usize = 512;
/// The moves tried between two looks at the layout. Looking at fixed times, not after each
/// accepted move, keeps the sample uniform.
const STRIDE: usize = 16;

#[derive(Debug, Clone)]
pub(super) struct Sample {
    /// The layouts, one after another.
    squares: Vec<Square>,
    spies: usize,
}

impl Sample {
    /// Walks until the meter runs out. Also gives each open square's share of the layouts that
    /// fit or, if none was met, of the near misses.
    pub(super) fn of(puzzle: &Puzzle, seed: u64, meter: &mut Meter) -> (Self, Vec<f64>) {
        let mut walk = Walk::new(puzzle, seed);
        let round_cost = ROUND * walk.words;
        let mut leniency: f64 = 0.3;
        // Cool until some layouts fit, but no further: a cold walk stays where it is.
        while !meter.has_used(4) && meter.spend(round_cost).is_ok() {
            walk.set_leniency(leniency);
            let fitted = (0..ROUND / STRIDE).filter(|_| walk.stride()).count();
            let factor = if fitted > 0 {
                1.06
            } else if walk.take_moves() < ROUND / 128 {
                1.01
            } else {
                0.99
            };
            leniency = (leniency * factor).clamp(0.001, 0.9);
        }

        let mut sample = Self { squares: Vec::new(), spies: puzzle.spies };
        let capacity = (MAX_KEPT_SQUARES / puzzle.spies).min(MAX_KEPT);
        let (mut fitting, mut near) = (Visits::new(puzzle), Visits::new(puzzle));
        let mut dice = Dice(!seed);
        loop {
            let fitted_before = fitting.layouts;
            for _ in 0..ROUND / STRIDE {
                if walk.stride() {
                    fitting.add(walk.layout());
                    let layout = walk.layout().iter().map(|&at| puzzle.open[usize::from(at)]);
                    sample.offer(layout, fitting.layouts, capacity, &mut dice);
                }
            }
            near.add(walk.layout());
            let copying = (fitting.layouts - fitted_before) * puzzle.spies / 4;
            if meter.spend(round_cost + copying).is_err() || fitting.layouts >= 8 * MAX_KEPT {
                break;
            }
        }
        (sample, if fitting.layouts > 0 { fitting.shares() } else { near.shares() })
    }

    /// Keeps each of the `seen` layouts so far with the same chance.
    fn offer(
        &mut self,
        layout: impl Iterator<Item = Square>,
        seen: usize,
        capacity: usize,
        dice: &mut Dice,
    ) {
        if seen <= capacity {
            self.squares.extend(layout);
        } else if let Some(slot) = self.squares.chunks_exact_mut(self.spies).nth(dice.below(seen)) {
            slot.iter_mut().zip(layout).for_each(|(old, new)| *old = new);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.squares.is_empty()
    }

    /// A random one of the layouts.
    pub(super) fn draw(&self, dice: &mut Dice) -> &[Square] {
        let start = dice.below(self.squares.len() / self.spies) * self.spies;
        &self.squares[start..start + self.spies]
    }
}

/// How often each open square was taken.
struct Visits {
    taken: Vec<usize>,
    layouts: usize,
}

impl Visits {
    fn new(puzzle: &Puzzle) -> Self {
        Self { taken: vec![0; puzzle.open.len()], layouts: 0 }
    }

    fn add(&mut self, layout: &[u16]) {
        layout.iter().for_each(|&square| self.taken[usize::from(square)] += 1);
        self.layouts += 1;
    }

    fn shares(&self) -> Vec<f64> {
        self.taken.iter().map(|&taken| taken as f64 / self.layouts as f64).collect()
    }
}

struct Walk {
    dice: Dice,
    /// The open squares by number, the `spies` taken ones first.
    order: Vec<u16>,
    spies: usize,
    /// The words in a set of clues.
    words: usize,
    /// For each square, the set of clues that it is in.
    clues_of: Vec<u64>,
    /// For each clue, its transmitters in the layout less those that it wants.
    excess: Vec<i32>,
    /// The sets of clues with too many transmitters, and with too few.
    over: Vec<u64>,
    under: Vec<u64>,
    error: i32,
    /// The chance, out of 2^24, of accepting a move that adds so much to the error.
    acceptance: [u32; 32],
    moves: usize,
}

impl Walk {
    fn new(puzzle: &Puzzle, seed: u64) -> Self {
        let (mut dice, squares) = (Dice(seed), puzzle.open.len());
        let mut order: Vec<u16> = (0..squares as u16).collect();
        (0..puzzle.spies).for_each(|next| order.swap(next, next + dice.below(squares - next)));
        let words = puzzle.clues.len().div_ceil(64).max(1);
        let mut walk = Self {
            dice,
            order,
            spies: puzzle.spies,
            words,
            clues_of: vec![0; squares * words],
            excess: vec![0; puzzle.clues.len()],
            over: vec![0; words],
            under: vec![0; words],
            error: 0,
            acceptance: [0; 32],
            moves: 0,
        };
        for (index, clue) in puzzle.clues.iter().enumerate() {
            for (clues, &square) in walk.clues_of.chunks_exact_mut(words).zip(&puzzle.open) {
                clues[index / 64] |= u64::from(clue.region.contains(square)) << (index % 64);
            }
            let taken = walk.layout().iter().map(|&square| puzzle.open[usize::from(square)]);
            let inside = taken.filter(|&square| clue.region.contains(square)).count();
            walk.change(index, inside as i32 - clue.spies as i32);
        }
        walk.set_leniency(0.1);
        walk
    }

    fn layout(&self) -> &[u16] {
        &self.order[..self.spies]
    }

    fn set_leniency(&mut self, leniency: f64) {
        let mut chance = f64::from(1 << 24);
        for acceptance in &mut self.acceptance {
            *acceptance = chance as u32;
            chance *= leniency;
        }
    }

    /// The moves accepted since the last call.
    fn take_moves(&mut self) -> usize {
        std::mem::take(&mut self.moves)
    }

    /// Tries some moves, and tells whether the layout then fits.
    fn stride(&mut self) -> bool {
        (0..STRIDE).for_each(|_| self.try_move());
        self.error == 0
    }

    #[inline]
    fn try_move(&mut self) {
        const FIELD: u64 = (1 << 20) - 1;
        let bits = self.dice.bits();
        let from = ((bits & FIELD) as usize * self.spies) >> 20;
        // A move onto a taken square changes nothing. It keeps the walk from being periodic.
        let to = ((bits >> 20 & FIELD) as usize * self.order.len()) >> 20;
        if to < self.spies {
            return;
        }
        let [old, new] = [from, to].map(|place| usize::from(self.order[place]) * self.words);
        let mut added = 0;
        for word in 0..self.words {
            let (old, new) = (self.clues_of[old + word], self.clues_of[new + word]);
            let mended = old & !new & self.over[word] | new & !old & self.under[word];
            added += (old ^ new).count_ones() as i32 - 2 * mended.count_ones() as i32;
        }
        if (bits >> 40) as u32 >= self.acceptance[added.clamp(0, 31) as usize] {
            return;
        }
        for word in 0..self.words {
            let new = self.clues_of[new + word];
            let mut changed = self.clues_of[old + word] ^ new;
            while changed != 0 {
                let bit = changed.trailing_zeros() as usize;
                self.change(word * 64 + bit, (new >> bit & 1) as i32 * 2 - 1);
                changed &= changed - 1;
            }
        }
        self.order.swap(from, to);
        self.moves += 1;
    }

    #[inline]
    fn change(&mut self, clue: usize, by: i32) {
        let excess = self.excess[clue] + by;
        self.error += excess.abs() - self.excess[clue].abs();
        self.excess[clue] = excess;
        let (word, bit) = (clue / 64, clue % 64);
        self.over[word] = self.over[word] & !(1 << bit) | u64::from(excess > 0) << bit;
        self.under[word] = self.under[word] & !(1 << bit) | u64::from(excess < 0) << bit;
    }
}
