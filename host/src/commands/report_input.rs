//! Reads record files into the standings of each match, with every game counted once.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::base::{Result, notice, text};
use crate::bots::current_build;
use crate::contracts::Record;
use crate::records::{self, Occurrence, Seen};
use crate::stats::{Question, Standings, Tally, TuningRun, TuningRuns, Warning};

struct Account {
    tally: Tally,
    /// What the latest records of a sequential test ask.
    question: Option<Question>,
    conflicts: u64,
}

pub fn standings(files: &[PathBuf], pool: bool) -> Result<(Vec<Standings>, Vec<TuningRun>)> {
    let mut tunings = TuningRuns::default();
    let mut files = files.to_vec();
    files.sort();
    let key = |record: &Record| (record.game.clone(), record.match_id.clone());
    let (mut accounts, mut seen) = (BTreeMap::new(), Seen::default());
    let (mut duplicates, mut displaced) = (0u64, false);
    for file in &files {
        records::read_file(file, |record| {
            if tunings.take(&record) {
                return;
            }
            let account = accounts.entry(key(&record)).or_insert_with(|| {
                let question = record.sprt.map(|bounds| Question { bounds, builds: [].into() });
                Account { tally: Tally::new(pool).asking(question), question: None, conflicts: 0 }
            });
            account.note_question(&record);
            match seen.insert(&record) {
                Occurrence::New => account.tally.add(&record, file),
                Occurrence::Again { preferred, conflict } => {
                    account.conflicts += u64::from(conflict);
                    duplicates += u64::from(!conflict);
                    displaced |= preferred;
                }
            }
        })?;
    }
    if duplicates > 0 {
        notice::say(format_args!("dropped {}", text::count(duplicates, "duplicate")));
    }

    // Only the end shows which records count and what the test asks. A pipe cannot be read again,
    // and there the first of each stands.
    let outdated = accounts.values().any(|it| it.tally.question() != it.question.as_ref());
    if (displaced || outdated) && files.iter().all(|file| file.is_file()) {
        for account in accounts.values_mut() {
            account.tally = Tally::new(pool).asking(account.question.take());
        }
        for file in &files {
            records::read_file(file, |record| {
                if let Some(account) = accounts.get_mut(&key(&record))
                    && seen.claim(&record)
                {
                    account.tally.add(&record, file);
                }
            })?;
        }
    }
    Ok((accounts.into_values().map(Account::standings).collect(), tunings.into_list()))
}

impl Account {
    fn note_question(&mut self, record: &Record) {
        let Some(bounds) = record.sprt else { return };
        let question = self.question.get_or_insert(Question { bounds, builds: [].into() });
        question.bounds = bounds;
        question.builds.extend(
            record
                .seats
                .iter()
                .map(|seat| (seat.entry, current_build(&record.game, seat).to_owned())),
        );
    }

    fn standings(self) -> Standings {
        let mut standings = self.tally.standings();
        standings
            .warnings
            .extend((self.conflicts > 0).then(|| Warning::conflicting(self.conflicts)));
        standings
    }
}
