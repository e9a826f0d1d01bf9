//! Samples layouts by a Metropolis random walk, for positions too large to count.
//!
//! The walk moves one transmitter at a time, and may pass through layouts that break constraints. A
//! layout whose sums are wrong by `error` in total has the weight `error_weight ^ error`. All
//! layouts that fit have the same weight, so in the long run those that the walk visits are a
//! uniform sample.

use super::constraints::Constraints;
use super::limits::Budget;
use super::rng::Rng;
use crate::radio_spies::Square;

/// The most squares kept, over all layouts.
const MAX_KEPT_SQUARES: usize = 1 << 21;
/// The most layouts kept.
const MAX_KEPT: usize = 1 << 15;
/// The moves tried between two checks of the budget.
const MOVES_PER_ROUND: usize = 512;
/// The moves tried between two samples. Sampling at fixed intervals keeps the sample uniform, which
/// sampling after each accepted move would not.
const MOVES_PER_SAMPLE: usize = 16;

#[derive(Debug, Clone)]
pub(super) struct Sample {
    /// The layouts, one after another.
    squares: Vec<Square>,
    spies: usize,
}

impl Sample {
    /// Walks until the budget runs out. Also gives each open square's share of the layouts that
    /// fit or, if none was met, of the near misses.
    pub(super) fn of(
        constraints: &Constraints,
        seed: u64,
        budget: &mut Budget,
    ) -> (Self, Vec<f64>) {
        let mut walk = MetropolisWalk::new(constraints, seed);
        let round_cost = MOVES_PER_ROUND * walk.words;
        let mut error_weight: f64 = 0.3;
        // Lower the weight of errors until some layouts fit. Any lower, and the walk gets stuck.
        while !budget.has_used(4) && budget.spend(round_cost).is_ok() {
            walk.set_error_weight(error_weight);
            let fitted = (0..MOVES_PER_ROUND / MOVES_PER_SAMPLE).filter(|_| walk.advance()).count();
            let factor = if fitted > 0 {
                1.06
            } else if walk.take_moves() < MOVES_PER_ROUND / 128 {
                1.01
            } else {
                0.99
            };
            error_weight = (error_weight * factor).clamp(0.001, 0.9);
        }

        let mut sample = Self { squares: Vec::new(), spies: constraints.spies };
        let capacity = (MAX_KEPT_SQUARES / constraints.spies).min(MAX_KEPT);
        let (mut fitting, mut near) =
            (SquareCounts::new(constraints), SquareCounts::new(constraints));
        let mut rng = Rng(!seed);
        loop {
            let fitted_before = fitting.layouts;
            for _ in 0..MOVES_PER_ROUND / MOVES_PER_SAMPLE {
                if walk.advance() {
                    fitting.add(walk.layout());
                    let layout = walk.layout().iter().map(|&at| constraints.open[usize::from(at)]);
                    sample.add_to_reservoir(layout, fitting.layouts, capacity, &mut rng);
                }
            }
            near.add(walk.layout());
            let copying = (fitting.layouts - fitted_before) * constraints.spies / 4;
            if budget.spend(round_cost + copying).is_err() || fitting.layouts >= 8 * MAX_KEPT {
                break;
            }
        }
        (sample, if fitting.layouts > 0 { fitting.shares() } else { near.shares() })
    }

    /// Reservoir sampling: each of the `seen` layouts so far is kept with the same chance.
    fn add_to_reservoir(
        &mut self,
        layout: impl Iterator<Item = Square>,
        seen: usize,
        capacity: usize,
        rng: &mut Rng,
    ) {
        if seen <= capacity {
            self.squares.extend(layout);
        } else if let Some(slot) = self.squares.chunks_exact_mut(self.spies).nth(rng.below(seen)) {
            slot.iter_mut().zip(layout).for_each(|(old, new)| *old = new);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.squares.is_empty()
    }

    /// A random one of the layouts.
    pub(super) fn draw(&self, rng: &mut Rng) -> &[Square] {
        let start = rng.below(self.squares.len() / self.spies) * self.spies;
        &self.squares[start..start + self.spies]
    }
}

/// How often each open square was taken.
struct SquareCounts {
    taken: Vec<usize>,
    layouts: usize,
}

impl SquareCounts {
    fn new(constraints: &Constraints) -> Self {
        Self { taken: vec![0; constraints.open.len()], layouts: 0 }
    }

    fn add(&mut self, layout: &[u16]) {
        layout.iter().for_each(|&square| self.taken[usize::from(square)] += 1);
        self.layouts += 1;
    }

    fn shares(&self) -> Vec<f64> {
        self.taken.iter().map(|&taken| taken as f64 / self.layouts as f64).collect()
    }
}

struct MetropolisWalk {
    rng: Rng,
    /// The open squares by number, the `spies` taken ones first.
    order: Vec<u16>,
    spies: usize,
    /// The words in a set of sums.
    words: usize,
    /// For each square, the set of sums that it is in.
    sums_of: Vec<u64>,
    /// For each sum, the transmitters that the layout has in its region, minus those it should
    /// have.
    excess: Vec<i32>,
    /// The sets of sums with too many transmitters, and with too few.
    over: Vec<u64>,
    under: Vec<u64>,
    error: i32,
    /// The chance, out of 2^24, of accepting a move that adds so much to the error.
    acceptance: [u32; 32],
    moves: usize,
}

impl MetropolisWalk {
    fn new(constraints: &Constraints, seed: u64) -> Self {
        let (mut rng, squares) = (Rng(seed), constraints.open.len());
        let mut order: Vec<u16> = (0..squares as u16).collect();
        (0..constraints.spies).for_each(|next| order.swap(next, next + rng.below(squares - next)));
        let words = constraints.sums.len().div_ceil(64).max(1);
        let mut walk = Self {
            rng,
            order,
            spies: constraints.spies,
            words,
            sums_of: vec![0; squares * words],
            excess: vec![0; constraints.sums.len()],
            over: vec![0; words],
            under: vec![0; words],
            error: 0,
            acceptance: [0; 32],
            moves: 0,
        };
        for (index, sum) in constraints.sums.iter().enumerate() {
            for (sums, &square) in walk.sums_of.chunks_exact_mut(words).zip(&constraints.open) {
                sums[index / 64] |= u64::from(sum.region.contains(square)) << (index % 64);
            }
            let taken = walk.layout().iter().map(|&square| constraints.open[usize::from(square)]);
            let inside = taken.filter(|&square| sum.region.contains(square)).count();
            walk.change(index, inside as i32 - sum.spies as i32);
        }
        walk.set_error_weight(0.1);
        walk
    }

    fn layout(&self) -> &[u16] {
        &self.order[..self.spies]
    }

    fn set_error_weight(&mut self, error_weight: f64) {
        let mut chance = f64::from(1 << 24);
        for acceptance in &mut self.acceptance {
            *acceptance = chance as u32;
            chance *= error_weight;
        }
    }

    /// The moves accepted since the last call.
    fn take_moves(&mut self) -> usize {
        std::mem::take(&mut self.moves)
    }

    /// Tries some moves, and tells whether the layout then fits.
    fn advance(&mut self) -> bool {
        (0..MOVES_PER_SAMPLE).for_each(|_| self.try_move());
        self.error == 0
    }

    #[inline]
    fn try_move(&mut self) {
        const FIELD: u64 = (1 << 20) - 1;
        let bits = self.rng.next_u64();
        let from = ((bits & FIELD) as usize * self.spies) >> 20;
        // A move onto a taken square changes nothing. It keeps the walk from being periodic.
        let to = ((bits >> 20 & FIELD) as usize * self.order.len()) >> 20;
        if to < self.spies {
            return;
        }
        let [old, new] = [from, to].map(|place| usize::from(self.order[place]) * self.words);
        let mut added = 0;
        for word in 0..self.words {
            let (old, new) = (self.sums_of[old + word], self.sums_of[new + word]);
            let repaired = old & !new & self.over[word] | new & !old & self.under[word];
            added += (old ^ new).count_ones() as i32 - 2 * repaired.count_ones() as i32;
        }
        if (bits >> 40) as u32 >= self.acceptance[added.clamp(0, 31) as usize] {
            return;
        }
        for word in 0..self.words {
            let new = self.sums_of[new + word];
            let mut changed = self.sums_of[old + word] ^ new;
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
    fn change(&mut self, sum: usize, by: i32) {
        let excess = self.excess[sum] + by;
        self.error += excess.abs() - self.excess[sum].abs();
        self.excess[sum] = excess;
        let (word, bit) = (sum / 64, sum % 64);
        self.over[word] = self.over[word] & !(1 << bit) | u64::from(excess > 0) << bit;
        self.under[word] = self.under[word] & !(1 << bit) | u64::from(excess < 0) << bit;
    }
}
