//! Reads record files into the standings of each match, with every game counted once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::base::{Error, Result, notice, text};
use crate::bots::current_build;
use crate::contracts::Record;
use crate::records::{self, Occurrence, Published, Seen, Twins};
use crate::stats::{By, Question, Recall, Standings, Tally, TuningRun, TuningRuns, Warning};

/// Which games count, and which of them together.
#[derive(Args)]
pub struct Counting {
    /// Only the match with this name, or whose hash begins so; may be repeated
    #[arg(long = "match", value_name = "MATCH")]
    matches: Vec<String>,
    /// Count matches with the same game, boards, seats, seed and limits together
    #[arg(long, conflicts_with = "require_better")]
    merge: bool,
    /// Count all builds of one name as one bot
    #[arg(long)]
    pool: bool,
    /// Break each bot's result down
    #[arg(long, value_enum, ignore_case = true)]
    by: Option<By>,
}

struct Input<'a> {
    counting: &'a Counting,
    files: Vec<PathBuf>,
    /// For a site, which is made of only a part of each record.
    published: Option<Published>,
    /// Each match's conditions. A resumed match may have them in its later records only.
    conditions: BTreeMap<String, String>,
    /// Each match that was met, with its names.
    matches: BTreeMap<String, BTreeSet<String>>,
}

struct Account {
    tally: Tally,
    merges: bool,
    /// What the latest records of a sequential test ask.
    question: Option<Question>,
    conflicts: u64,
    order: usize,
}

pub fn standings(
    files: &[PathBuf],
    counting: &Counting,
    recall: Recall,
    published: Option<Published>,
) -> Result<(Vec<Standings>, Vec<TuningRun>)> {
    let (conditions, matches) = Default::default();
    let mut input = Input { counting, files: files.to_vec(), published, conditions, matches };
    input.files.sort();
    let can_read_again = files.iter().all(|file| file.is_file());
    if counting.merge && can_read_again {
        input.read(|_, _| {})?;
    }
    let (mut accounts, mut tunings) = (BTreeMap::new(), TuningRuns::default());
    let (mut seen, mut twins) = (Seen::new(counting.merge), Twins::default());
    let (mut duplicates, mut displaced) = (0u64, false);
    input.read(|record, file| {
        if tunings.take(&record) {
            return;
        }
        let order = accounts.len();
        let account = accounts.entry(counting.key(&record)).or_insert_with(|| {
            let merges = counting.merges(&record);
            let question = record.sprt.map(|bounds| Question { bounds, builds: [].into() });
            Account {
                tally: counting.tally(merges, question).recalling(recall),
                order,
                merges,
                question: None,
                conflicts: 0,
            }
        });
        account.note_question(&record);
        match seen.insert(&record) {
            Occurrence::New => duplicates += u64::from(!account.add(&record, file, &mut twins)),
            Occurrence::Again { preferred, conflict } => {
                account.tally.note(&record);
                account.conflicts += u64::from(conflict);
                duplicates += u64::from(!conflict);
                displaced |= preferred;
            }
        }
    })?;
    input.check_choice()?;
    if duplicates > 0 {
        notice::say(format_args!("dropped {}", text::count(duplicates, "duplicate")));
    }

    // Only the end shows which records count and what the test asks. A pipe cannot be read again,
    // and there the first of each stands.
    let outdated = accounts.values().any(|it| it.tally.question() != it.question.as_ref());
    if (displaced || outdated) && can_read_again {
        for account in accounts.values_mut() {
            account.tally =
                counting.tally(account.merges, account.question.take()).recalling(recall);
        }
        let mut twins = Twins::default();
        input.read(|record, file| match accounts.get_mut(&counting.key(&record)) {
            Some(account) if seen.claim(&record) => {
                account.add(&record, file, &mut twins);
            }
            Some(account) => account.tally.note(&record),
            None => {}
        })?;
    }
    if counting.merge {
        explain_merge(&accounts);
    }
    Ok((accounts.into_values().map(Account::standings).collect(), tunings.into_list()))
}

/// Says why `--merge` leaves more than one table.
fn explain_merge(accounts: &BTreeMap<(String, String), Account>) {
    let (known, unknown): (Vec<_>, Vec<_>) = accounts.iter().partition(|(_, it)| it.merges);
    for ((_, id), _) in unknown.iter().filter(|_| accounts.len() > 1) {
        notice::warn(format_args!(
            "match {id} is not merged: its records are from before records gave their conditions"
        ));
    }
    if known.len() > 1 {
        notice::say(format_args!(
            "{} tables stay apart, since their matches differ in game, boards, seats, seed or limits",
            known.len()
        ));
    }
}

impl Counting {
    fn merges(&self, record: &Record) -> bool {
        self.merge && record.conditions.is_some()
    }

    /// The table that `record` belongs in.
    fn key(&self, record: &Record) -> (String, String) {
        let conditions = record.conditions.as_ref().filter(|_| self.merges(record));
        (record.game.clone(), conditions.unwrap_or(&record.match_id).clone())
    }

    /// A sequential test is of one match, so a merged table has none.
    fn tally(&self, merges: bool, question: Option<Question>) -> Tally {
        Tally::new(self.pool).merging(merges).by(self.by).asking(question.filter(|_| !merges))
    }
}

impl Input<'_> {
    /// Gives `visit` each record of the chosen matches, with its file.
    fn read(&mut self, mut visit: impl FnMut(Record, &Path)) -> Result<()> {
        let Self { counting, files, published, conditions, matches } = self;
        for file in &*files {
            records::read_file(file, |mut record| {
                let id = &record.match_id;
                if !counting.matches.is_empty() {
                    matches.entry(id.clone()).or_default().extend(record.name.clone());
                    if !counting.matches.iter().any(|name| record.is_of_match(name)) {
                        return;
                    }
                }
                if counting.merge {
                    conditions.extend(record.conditions.take().map(|known| (id.clone(), known)));
                    record.conditions = conditions.get(id).cloned();
                }
                if let Some(published) = published {
                    record = published.part_of(record);
                }
                visit(record, file);
            })?;
        }
        Ok(())
    }

    /// Refuses a `--match` that fits no match, or the hashes of several.
    fn check_choice(&self) -> Result<()> {
        for wanted in &self.counting.matches {
            let hashes = self.matches.keys().filter(|id| id.starts_with(wanted)).count();
            let is_name = self.matches.values().any(|names| names.contains(wanted));
            let complaint = match hashes {
                0 if !is_name => format!("the records have no match {wanted:?}"),
                2.. => format!("the hashes of {hashes} matches begin with {wanted:?}"),
                _ => continue,
            };
            let listed = self.matches.iter().take(20).map(|(id, names)| {
                names.iter().fold(format!("match {id}"), |line, name| format!("{line}, {name}"))
            });
            return Err(listed.fold(Error::new(complaint), Error::detail));
        }
        Ok(())
    }
}

impl Account {
    /// Tells whether the game counts, and is not one that another match has too.
    fn add(&mut self, record: &Record, file: &Path, twins: &mut Twins) -> bool {
        let counts = !self.merges || twins.insert(record);
        if counts {
            self.tally.add(record, file)
        } else {
            self.tally.note(record)
        }
        counts
    }

    fn note_question(&mut self, record: &Record) {
        let Some(bounds) = record.sprt.filter(|_| !self.merges) else { return };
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
        let mut standings = Standings { order: self.order, ..self.tally.standings() };
        standings
            .warnings
            .extend((self.conflicts > 0).then(|| Warning::conflicting(self.conflicts)));
        standings
    }
}
