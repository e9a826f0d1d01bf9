//! What a match's runner tells whoever follows it.

use crate::base::Result;
use crate::contracts::{Event, Record};

pub enum MatchEvent<'a> {
    /// The first game is about to start. The store had `resumed` of the `planned` games already.
    Started { resumed: u64, planned: u64 },
    /// A fault or a reload in game `index`.
    Incident { index: u64, bot: &'a str, event: &'a Event },
    Finished {
        record: &'a Record,
        /// The record as JSON.
        line: &'a str,
        /// See [`Outcome::server_answer`](crate::contracts::Outcome::server_answer).
        server_answer: Option<&'a Result<String>>,
        /// A sequential test's log-likelihood ratio so far.
        llr: Option<f64>,
    },
}
