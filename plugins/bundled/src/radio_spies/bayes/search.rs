//! An expectimax search over probes and replies, for the probe with the fewest expected misses.

use std::time::Instant;

use turncoat_plugin_api::radio_spies::Square;

use super::estimate::{MISSES_PER_BIT, PositionSummary};
use super::simd;
use super::table::{LayoutTable, Split};

/// How many candidate squares are kept at each of three ever more costly steps.
#[derive(Debug, Clone, Copy)]
struct BeamWidths {
    /// The likeliest squares, whose replies are counted.
    split: usize,
    /// The best of those by chance and information, whose replies are estimated.
    estimated: usize,
    /// The best of those, whose replies are searched.
    searched: usize,
}

const AT_ROOT: BeamWidths = BeamWidths { split: 64, estimated: 20, searched: 8 };
const BELOW_ROOT: BeamWidths = BeamWidths { split: 12, estimated: 6, searched: 2 };
/// The steps between two checks of the clock.
const STEPS_PER_CLOCK_CHECK: usize = 4096;

/// A probe, and the misses to expect from it on, its own included.
#[derive(Debug, Clone, Copy)]
pub(super) struct ScoredProbe {
    pub(super) square: Square,
    pub(super) misses: f32,
}

/// The work or the time has run out.
struct OutOfBudget;

/// One turn's search, with what it may still spend.
pub(super) struct Expectimax {
    steps: u64,
    deadline: Option<Instant>,
    steps_until_clock_check: usize,
    /// Whether this pass has stopped at an estimate anywhere, so that a deeper one may differ.
    estimated: bool,
    split: Split,
    counts: Vec<u64>,
}

impl Expectimax {
    pub(super) fn new(deadline: Option<Instant>) -> Self {
        Self {
            steps: u64::MAX,
            deadline,
            steps_until_clock_check: 0,
            estimated: false,
            split: Split::default(),
            counts: Vec::new(),
        }
    }

    /// The square that does best by its chance and its reply's information, or `None` if the
    /// time ran out first.
    pub(super) fn most_informative(&mut self, table: &LayoutTable) -> Option<Square> {
        self.shortlist(table, AT_ROOT).ok()?.first().map(|choice| choice.square)
    }

    /// The best probe and how many probes deep it was searched, or `None` if the time ran out
    /// before there was one. `steps` caps the work beyond depth 1. Depth 1 needs no cap, because
    /// the beam widths bound it.
    pub(super) fn iterative_deepening(
        &mut self,
        table: &LayoutTable,
        steps: u64,
    ) -> Option<(ScoredProbe, u32)> {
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
    fn shortlist(
        &mut self,
        table: &LayoutTable,
        widths: BeamWidths,
    ) -> Result<Vec<ScoredProbe>, OutOfBudget> {
        let mut choices: Vec<ScoredProbe> = (table.squares.iter().zip(&table.chances))
            .map(|(&square, chance)| ScoredProbe { square, misses: 1.0 - chance })
            .collect();
        keep_best(&mut choices, widths.split);
        // No amount of information makes up for a chance that is 0.25 below the best.
        let worst = choices.first().map_or(0.0, |best| best.misses + 0.25);
        choices.retain(|choice| choice.misses <= worst);
        for choice in &mut choices {
            self.spend((table.words() + 2) * (table.width() + 32) / 32)?;
            table.split(choice.square, &mut self.split);
            let bits: f32 = self.split.replies.iter().map(|r| -r.chance * r.chance.log2()).sum();
            choice.misses -= MISSES_PER_BIT * bits;
        }
        keep_best(&mut choices, widths.estimated);
        Ok(choices)
    }

    /// Ranks the shortlist by the estimated misses after each reply.
    fn estimate(
        &mut self,
        table: &LayoutTable,
        widths: BeamWidths,
    ) -> Result<Vec<ScoredProbe>, OutOfBudget> {
        let mut choices = self.shortlist(table, widths)?;
        for choice in &mut choices {
            table.split(choice.square, &mut self.split);
            self.spend((table.words() + 6) * self.split.replies.len() * (table.width() + 16) / 64)?;
            choice.misses = simd::dispatch(
                #[inline(always)]
                || self.estimated_misses(table),
            );
        }
        keep_best(&mut choices, widths.searched);
        Ok(choices)
    }

    #[inline(always)]
    fn estimated_misses(&mut self, table: &LayoutTable) -> f32 {
        let mut misses = 0.0;
        for &reply in &self.split.replies {
            let mut after = 0.0;
            if reply.len > 1 || table.sampled {
                self.estimated = true;
                table.count(&self.split, reply, &mut self.counts);
                let bits = table.bits + reply.chance.log2();
                // After a hit the probed square looks certain, but it has no reading left to give.
                after = PositionSummary::new(
                    bits,
                    &self.counts,
                    reply.len,
                    table.sampled,
                    -i32::from(reply.hit),
                )
                .expected_misses();
            }
            misses += reply.chance * (f32::from(!reply.hit) + after);
        }
        misses
    }

    /// Ranks `choices` anew, by searching `depth` probes beyond each.
    fn search(
        &mut self,
        table: &LayoutTable,
        choices: &mut [ScoredProbe],
        depth: u32,
    ) -> Result<(), OutOfBudget> {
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
    fn misses_after(
        &mut self,
        table: &LayoutTable,
        split: &Split,
        depth: u32,
    ) -> Result<f32, OutOfBudget> {
        let mut misses = 0.0;
        for &reply in &split.replies {
            if reply.len > 1 {
                self.spend(16 + reply.len + table.words() * table.width() / 32)?;
                misses += reply.chance * self.misses_from(table.after(split, reply), depth)?;
            }
        }
        Ok(misses)
    }

    fn misses_from(&mut self, mut table: LayoutTable, depth: u32) -> Result<f32, OutOfBudget> {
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

    fn spend(&mut self, steps: usize) -> Result<(), OutOfBudget> {
        self.steps = self.steps.checked_sub(steps as u64).ok_or(OutOfBudget)?;
        if steps >= self.steps_until_clock_check {
            if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(OutOfBudget);
            }
            self.steps_until_clock_check = steps + STEPS_PER_CLOCK_CHECK;
        }
        self.steps_until_clock_check -= steps;
        Ok(())
    }
}

fn keep_best(choices: &mut Vec<ScoredProbe>, count: usize) {
    choices.sort_by(|a, b| a.misses.total_cmp(&b.misses));
    choices.truncate(count);
}
