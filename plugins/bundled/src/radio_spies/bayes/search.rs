//! Looks ahead over probes and replies for the probe with the fewest misses to expect.

use std::time::Instant;

use turncoat_plugin_api::radio_spies::Square;

use super::outlook::{MISSES_PER_BIT, Outlook};
use super::table::{Split, Table};
use super::vector;

/// How many squares pass each of a position's three sieves.
#[derive(Debug, Clone, Copy)]
struct Breadth {
    /// The likeliest squares, whose replies are counted.
    split: usize,
    /// The best of those by chance and information, whose replies are estimated.
    estimated: usize,
    /// The best of those, whose replies are searched.
    searched: usize,
}

const AT_ROOT: Breadth = Breadth { split: 64, estimated: 20, searched: 8 };
const BELOW_ROOT: Breadth = Breadth { split: 12, estimated: 6, searched: 2 };
/// The steps between two looks at the clock.
const STEPS_PER_LOOK: usize = 4096;

/// A probe, and the misses to expect from it on, its own included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Choice {
    pub(super) square: Square,
    pub(super) misses: f32,
}

/// The work or the time has run out.
struct Spent;

/// One turn's search, with what it may still spend.
pub(super) struct Search {
    steps: u64,
    deadline: Option<Instant>,
    until_clock: usize,
    /// Whether this pass has stopped at an estimate anywhere, so that a deeper one may differ.
    estimated: bool,
    split: Split,
    counts: Vec<u64>,
}

impl Search {
    pub(super) fn new(deadline: Option<Instant>) -> Self {
        Self {
            steps: u64::MAX,
            deadline,
            until_clock: 0,
            estimated: false,
            split: Split::default(),
            counts: Vec::new(),
        }
    }

    /// The square that does best by its chance and its reply's information, or `None` if the
    /// time ran out first.
    pub(super) fn most_telling(&mut self, table: &Table) -> Option<Square> {
        self.shortlist(table, AT_ROOT).ok()?.first().map(|choice| choice.square)
    }

    /// The best probe and how many probes deep it was searched, or `None` if the time ran out
    /// before there was one. `steps` caps the work beyond depth 1, which the breadth bounds.
    pub(super) fn deepen(&mut self, table: &Table, steps: u64) -> Option<(Choice, u32)> {
        let mut choices = self.estimate(table, AT_ROOT).ok()?;
        let mut best = (*choices.first()?, 1);
        self.steps = steps;
        // A second split would leave too little of a sample to judge by.
        while std::mem::take(&mut self.estimated) && !table.sampled {
            if self.search(table, &mut choices, best.1).is_err() {
                break;
            }
            best = (choices[0], best.1 + 1);
            choices.truncate((choices.len() - 1).max(3));
        }
        Some(best)
    }

    /// Ranks the likeliest squares by chance and information, the best first.
    fn shortlist(&mut self, table: &Table, breadth: Breadth) -> Result<Vec<Choice>, Spent> {
        let mut choices: Vec<Choice> = (table.squares.iter().zip(&table.chances))
            .map(|(&square, chance)| Choice { square, misses: 1.0 - chance })
            .collect();
        keep_best(&mut choices, breadth.split);
        // Information never makes up for so much less of a chance.
        let worst = choices.first().map_or(0.0, |best| best.misses + 0.25);
        choices.retain(|choice| choice.misses <= worst);
        for choice in &mut choices {
            self.spend((table.words() + 2) * (table.width() + 32) / 32)?;
            table.split(choice.square, &mut self.split);
            let bits: f32 = self.split.replies.iter().map(|r| -r.chance * r.chance.log2()).sum();
            choice.misses -= MISSES_PER_BIT * bits;
        }
        keep_best(&mut choices, breadth.estimated);
        Ok(choices)
    }

    /// Ranks the shortlist by the outlook after each reply.
    fn estimate(&mut self, table: &Table, breadth: Breadth) -> Result<Vec<Choice>, Spent> {
        let mut choices = self.shortlist(table, breadth)?;
        for choice in &mut choices {
            table.split(choice.square, &mut self.split);
            self.spend((table.words() + 6) * self.split.replies.len() * (table.width() + 16) / 64)?;
            choice.misses = vector::widest(
                #[inline(always)]
                || self.misses_by_outlook(table),
            );
        }
        keep_best(&mut choices, breadth.searched);
        Ok(choices)
    }

    #[inline(always)]
    fn misses_by_outlook(&mut self, table: &Table) -> f32 {
        let mut misses = 0.0;
        for &reply in &self.split.replies {
            let mut after = 0.0;
            if reply.len > 1 || table.sampled {
                self.estimated = true;
                table.count(&self.split, reply, &mut self.counts);
                let bits = table.bits + reply.chance.log2();
                // Every layout behind a hit takes the probed square, which reads nothing more.
                after = Outlook::new(
                    bits,
                    &self.counts,
                    reply.len,
                    table.sampled,
                    -i32::from(reply.hit),
                )
                .misses();
            }
            misses += reply.chance * (f32::from(!reply.hit) + after);
        }
        misses
    }

    /// Ranks `choices` anew, by searching `depth` probes beyond each.
    fn search(&mut self, table: &Table, choices: &mut [Choice], depth: u32) -> Result<(), Spent> {
        let mut split = Split::default();
        for choice in choices.iter_mut() {
            table.split(choice.square, &mut split);
            choice.misses = self.misses_after(table, &split, depth)?;
            choice.misses += split.replies.iter().filter(|r| !r.hit).map(|r| r.chance).sum::<f32>();
        }
        choices.sort_by(|a, b| a.misses.total_cmp(&b.misses));
        Ok(())
    }

    /// The misses to expect after the reply to a probe.
    fn misses_after(&mut self, table: &Table, split: &Split, depth: u32) -> Result<f32, Spent> {
        let mut misses = 0.0;
        for &reply in &split.replies {
            if reply.len > 1 {
                self.spend(16 + reply.len + table.words() * table.width() / 32)?;
                misses += reply.chance * self.misses_from(table.after(split, reply), depth)?;
            }
        }
        Ok(misses)
    }

    fn misses_from(&mut self, mut table: Table, depth: u32) -> Result<f32, Spent> {
        // A certain hit costs nothing and must be made some time, so it is best made at once.
        while let Some(square) = table.certain.pop() {
            table.split(square, &mut self.split);
            if self.split.replies.len() > 1 {
                let split = std::mem::take(&mut self.split);
                return self.misses_after(&table, &split, depth);
            }
        }
        // Any square that only one of two layouts takes tells them apart.
        if table.len == 2 {
            return Ok(0.5);
        }
        let estimated_elsewhere = self.estimated;
        let mut choices = self.estimate(&table, BELOW_ROOT)?;
        if depth > 1 {
            self.estimated = estimated_elsewhere;
            self.search(&table, &mut choices, depth - 1)?;
        }
        Ok(choices[0].misses)
    }

    fn spend(&mut self, steps: usize) -> Result<(), Spent> {
        self.steps = self.steps.checked_sub(steps as u64).ok_or(Spent)?;
        if steps >= self.until_clock {
            if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Spent);
            }
            self.until_clock = steps + STEPS_PER_LOOK;
        }
        self.until_clock -= steps;
        Ok(())
    }
}

fn keep_best(choices: &mut Vec<Choice>, count: usize) {
    choices.sort_by(|a, b| a.misses.total_cmp(&b.misses));
    choices.truncate(count);
}
