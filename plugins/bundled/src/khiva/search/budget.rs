//! What one turn may spend: nodes, and time.

use std::time::{Duration, Instant};

use turncoat_plugin_api::khiva::Board;

/// The node limit when there is neither a deadline nor a `nodes` parameter.
const DEFAULT_NODE_LIMIT: u64 = 100_000;
/// The search stops this long before the deadline, to write its notes. In a very short turn it
/// keeps back a fifth of the time instead.
const TIME_RESERVE: Duration = Duration::from_millis(1);

/// Filling a table of forced wins cannot be interrupted, so none is begun with less time than this.
const TABLE_RESERVE: Duration = Duration::from_millis(8);

/// The budget has run out.
pub(super) struct OutOfBudget;

/// The phases of a turn. Each has its own deadline, so that it leaves time for the next.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    Finishes,
    Cuts,
    Plans,
    /// The finishes that a wall of ours would make.
    NextFinishes,
    Search,
}

pub(super) struct Budget {
    limit: u64,
    spent: u64,
    /// The clock is read whenever the node count has none of these bits set.
    clock_check_mask: u64,
    deadlines: Option<[Instant; 5]>,
}

impl Budget {
    pub(super) fn new(nodes: Option<u64>, deadline: Option<Instant>, board: &Board) -> Self {
        let now = Instant::now();
        let deadlines = deadline.map(|deadline| {
            let time = deadline.saturating_duration_since(now);
            let for_table = |share: Duration| share.min(time.saturating_sub(TABLE_RESERVE));
            [
                for_table(time / 3),
                time / 2,
                time * 2 / 3,
                for_table(time * 3 / 4),
                time - TIME_RESERVE.min(time / 5),
            ]
            .map(|time| now + time)
        });
        Self {
            limit: nodes.unwrap_or(if deadlines.is_some() { u64::MAX } else { DEFAULT_NODE_LIMIT }),
            spent: 0,
            // On a small board, reading the clock costs a tenth as much as a node, so do it seldom.
            clock_check_mask: if board.width().max(board.height()) <= 16 { 15 } else { 0 },
            deadlines,
        }
    }

    pub(super) fn allows(&self, phase: Phase) -> bool {
        self.deadlines.is_none_or(|deadlines| Instant::now() < deadlines[phase as usize])
    }

    pub(super) fn spend_node(&mut self) -> Result<(), OutOfBudget> {
        self.spent += 1;
        let is_late = self.spent & self.clock_check_mask == 0 && !self.allows(Phase::Search);
        if is_late || self.spent > self.limit { Err(OutOfBudget) } else { Ok(()) }
    }
}
