//! Takes out of a record what only its owner should see, before a site is made of it.

use clap::Args;

use super::Contest;
use crate::contracts::{EventKind, Record, Skipped};

const WITHHELD: &str = "(not published)";
/// The fields in which a record has a server's words. Either may quote the token or the address.
const SERVER_FIELDS: [&str; 2] = ["answer", "error"];

/// What a site shows beyond the games and their results.
#[derive(Args, Clone, Copy)]
pub struct Published {
    /// Also publish what bots printed and noted, their faults' details, and compilers' messages
    #[arg(long, requires = "site")]
    pub with_logs: bool,
    /// Also publish what a server answered, such as its token for a win
    #[arg(long, requires = "site")]
    with_answers: bool,
}

impl Published {
    pub fn part_of_contest(self, mut contest: Contest) -> Contest {
        if !self.with_logs {
            remove_reasons(&mut contest.skipped);
        }
        contest
    }

    pub fn part_of(self, mut record: Record) -> Record {
        if !self.with_logs {
            remove_logs(&mut record);
        }
        if !self.with_answers {
            let words = record.details.iter_mut();
            for (_, value) in words.filter(|(name, _)| SERVER_FIELDS.contains(&name.as_str())) {
                *value = WITHHELD.into();
            }
        }
        record
    }
}

/// Every other event's text goes too, since any may quote the bot or name its files.
fn remove_logs(record: &mut Record) {
    record.events.retain(|event| event.kind != EventKind::Log);
    for event in &mut record.events {
        event.text = WITHHELD.into();
    }
    for seat in &mut record.seats {
        seat.metrics.clear();
    }
    remove_reasons(&mut record.skipped);
}

fn remove_reasons(skipped: &mut [Skipped]) {
    for entry in skipped {
        entry.reason = WITHHELD.into();
    }
}
