//! What one turn may spend: nodes, and time.

use std::time::{Duration, Instant};

use turncoat_plugin_api::khiva::Board;

/// The node limit when there is neither a deadline nor a `nodes` parameter.
const NODES_WITHOUT_A_CLOCK: u64 = 100_000;
/// Kept back from the deadline for the notes, unless that is over a fifth of the time.
const RESERVE: Duration = Duration::from_millis(1);

/// The budget has run out.
pub(super) struct Spent;

/// The stages of a turn. Each must stop early enough to leave the next some time.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Cuts,
    Plans,
    Search,
}

pub(super) struct Budget {
    limit: u64,
    spent: u64,
    /// One less than the nodes between looks at the clock, which is a power of two.
    look_mask: u64,
    ends: Option<[Instant; 3]>,
}

impl Budget {
    pub(super) fn new(nodes: Option<u64>, deadline: Option<Instant>, board: &Board) -> Self {
        let now = Instant::now();
        let ends = deadline.map(|deadline| {
            let time = deadline.saturating_duration_since(now);
            [time / 3, time / 2, time - RESERVE.min(time / 5)].map(|time| now + time)
        });
        Self {
            limit: nodes.unwrap_or(if ends.is_some() { u64::MAX } else { NODES_WITHOUT_A_CLOCK }),
            spent: 0,
            // On a small board a look at the clock costs a tenth of a node.
            look_mask: if board.width().max(board.height()) <= 16 { 15 } else { 0 },
            ends,
        }
    }

    pub(super) fn allows(&self, stage: Stage) -> bool {
        self.ends.is_none_or(|ends| Instant::now() < ends[stage as usize])
    }

    pub(super) fn spend_node(&mut self) -> Result<(), Spent> {
        self.spent += 1;
        let is_late = self.spent & self.look_mask == 0 && !self.allows(Stage::Search);
        if is_late || self.spent > self.limit { Err(Spent) } else { Ok(()) }
    }
}
