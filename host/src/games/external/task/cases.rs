//! A task's input files. Each is read only while it is played, since they may be large.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::base::limits::{CASE_FILE, CASES};
use crate::base::{Error, Result};
use crate::contracts::{Boards, Case, Referee};
use crate::games::rules::{Details, Rules, Start};
use crate::platform::files;

/// Of the numbers on a first line.
const NUMBERS_KEPT: usize = 8;

pub struct Cases {
    rules: Arc<Rules>,
    /// The hash of the scorer.
    build: String,
    files: Vec<CaseFile>,
}

struct CaseFile {
    path: PathBuf,
    name: String,
    case: Case,
}

impl Cases {
    pub fn new(rules: &Arc<Rules>, build: &str, paths: Vec<PathBuf>) -> Result<Self> {
        if paths.len() > CASES {
            let count = paths.len();
            return Err(Error::new(format!("there are {count} cases, over the limit of {CASES}")));
        }
        let mut namesakes = BTreeMap::<_, usize>::new();
        paths.iter().for_each(|path| *namesakes.entry(path.file_name()).or_default() += 1);
        let file = |path: &PathBuf| {
            let own_name = path.file_name().filter(|_| namesakes[&path.file_name()] == 1);
            let name = own_name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
            Ok(CaseFile { path: path.clone(), name, case: describe(&read(path)?) })
        };
        let files = paths.iter().map(file).collect::<Result<_>>()?;
        Ok(Self { rules: Arc::clone(rules), build: build.to_owned(), files })
    }

    pub fn name(&self, round: u64) -> &str {
        &self.file(round).name
    }

    fn file(&self, round: u64) -> &CaseFile {
        &self.files[(round % self.count()) as usize]
    }
}

/// An editor may have dropped the last line break, for which a solver that reads lines would wait.
fn read(path: &Path) -> Result<String> {
    let mut text = files::read_text(path, CASE_FILE)?;
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

fn describe(text: &str) -> Case {
    let words = text.lines().next().unwrap_or_default().split_whitespace();
    let numbers = words.map_while(|word| word.parse().ok().filter(|it: &f64| it.is_finite()));
    Case {
        hash: blake3::hash(text.as_bytes()).to_hex()[..16].to_owned(),
        numbers: numbers.take(NUMBERS_KEPT).collect(),
    }
}

impl Boards for Cases {
    fn seats(&self) -> usize {
        1
    }

    fn identity(&self) -> Value {
        let hashes = Vec::from_iter(self.files.iter().map(|file| &file.case.hash));
        json!([self.build, self.rules.description.lower_is_better, hashes])
    }

    fn count(&self) -> u64 {
        self.files.len() as u64
    }

    fn are_cases(&self) -> bool {
        true
    }

    fn is_generated(&self, _round: u64) -> bool {
        false
    }

    fn max_turns(&self) -> Option<u64> {
        Some(1)
    }

    fn open(&self, round: u64) -> Result<Box<dyn Referee>> {
        let CaseFile { path, name, case } = self.file(round);
        let text = read(path)?;
        if describe(&text) != *case {
            return Err(Error::new(format!("{} has changed since the run began", path.display())));
        }
        let details = Details {
            rules: self.build.clone(),
            lower_is_better: self.rules.description.lower_is_better,
            map: Some(text),
            map_name: Some(name.clone()),
            case: Some(case.clone()),
            ..Details::default()
        };
        Ok(self.rules.start(Start::new(details, 1))?)
    }
}
