//! Runs a contest's scorer on one answer, and so stands in for a referee.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use turncoat_plugin_api::wire::game::New;

use super::scorer_output::ScorerOutput;
use crate::base::limits::{LIBRARY_FILE, RULES_MEMORY_MB};
use crate::base::{Error, Result, short_hash, text};
use crate::contracts::Lines;
use crate::games::external::game::TASK_BUDGET_MS;
use crate::games::external::protocol::{
    Complaint, End, ExternalReferee, SeatAnswer, SeatAsk, Step,
};
use crate::games::rules::{Source, with_last_lines};
use crate::platform::{Exit, Launch, PipedProcess, SpawnError, files, scratch, shortage};
use crate::worker::describe_exit;

const INPUT: &str = "{input}";
const OUTPUT: &str = "{output}";
/// A word with one of these endings is meant as a file.
const SCRIPTS: [&str; 6] = [".py", ".js", ".rb", ".sh", ".pl", ".jar"];
/// A shell's statuses for a command that it cannot run or cannot find.
const NOT_RUN: [i32; 2] = [126, 127];
const SIGKILL: i32 = 9;

pub struct Scorer {
    source: Source,
    /// With absolute paths, since it runs in a folder of its own.
    command: Vec<String>,
    time: Duration,
    /// Each file that the command names, as it was when it was hashed.
    files: Vec<(PathBuf, Option<Stamp>)>,
    /// Of the command and those files.
    pub hash: String,
}

type Stamp = (u64, std::time::SystemTime);

/// The score, or the scorer's words for refusing the answer.
type Judgement = Result<f64, String>;

/// The file that a `word` of the command names from `home`, if there is one.
pub fn file_named_by(word: &str, home: &Path) -> Option<PathBuf> {
    Some(home.join(word)).filter(|path| path.is_file())
}

fn is_meant_as_file(word: &str) -> bool {
    let is_plain = !word.starts_with(['-', '/']) && !word.contains([' ', '{', '=']);
    is_plain && (word.contains('/') || SCRIPTS.iter().any(|ending| word.ends_with(ending)))
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl Scorer {
    /// Paths among the `words` start at `home`.
    pub fn new(task: &str, words: &[String], home: &Path, time: Duration) -> Result<Self> {
        if !words.iter().any(|word| word.contains(OUTPUT)) {
            return Err(Error::new(format!(
                "`scorer` has no {OUTPUT}, and so cannot see the answer"
            ))
            .hint(format!("scorer = [\"tools/vis\", \"{INPUT}\", \"{OUTPUT}\"]")));
        }
        let (mut command, mut named, mut hashed) = (Vec::new(), Vec::new(), Vec::new());
        for word in words {
            let place = home.join(word);
            let absolute = std::path::absolute(&place).unwrap_or(place);
            if file_named_by(word, home).is_some() {
                named.push((absolute.clone(), stamp(&absolute)));
                let content = files::read(&absolute, LIBRARY_FILE);
                hashed.push(short_hash(&content.map_err(|it| Error::file("read", &absolute, it))?));
                command.push(absolute.to_string_lossy().into_owned());
            } else if !is_meant_as_file(word) {
                hashed.push(word.clone());
                command.push(word.clone());
            } else if absolute.is_dir() {
                hashed.push(word.clone());
                command.push(absolute.to_string_lossy().into_owned());
            } else {
                return Err(Error::new(format!("the scorer's file {word} does not exist"))
                    .hint("build the contest's tools; paths start at the config's folder"));
            }
        }
        Ok(Self {
            source: Source::of_scorer(task),
            command,
            time,
            files: named,
            hash: short_hash(hashed.join("\n").as_bytes()),
        })
    }

    fn judge(&self, case: &str, answer: &str) -> Result<Judgement> {
        let folder = scratch::Folder::new()
            .map_err(|error| shortage::cannot("make a temporary folder", &error))?;
        for (name, content) in [("input.txt", case), ("output.txt", answer)] {
            fs::write(folder.path().join(name), content)
                .map_err(|error| shortage::cannot("write a file for the scorer", &error))?;
        }
        let (exit, output) = self.run(folder.path())?;
        if let Some((path, _)) = self.files.iter().find(|(path, then)| stamp(path) != *then) {
            let cause = format!("{} has changed since the run began", path.display());
            return Err(self.source.failure(cause));
        }
        let words = output.words().replace(&format!("{}/", folder.path().display()), "");
        let failure = |cause: String| with_last_lines(self.source.failure(cause), &output.all);
        match (exit, output.score()) {
            (Exit::Status(0), Ok(0.0)) => Ok(Err(words)),
            (Exit::Status(0), Ok(score)) => Ok(Ok(score)),
            (Exit::Status(0), Err(cause)) => {
                Err(failure(cause).hint("a line `Score = N`, or a last line that is a number"))
            }
            (Exit::Status(status), _) if !NOT_RUN.contains(&status) => {
                Ok(Err(format!("{words} (the scorer's status was {status})")))
            }
            (Exit::Signal(signal), _) if signal != SIGKILL => {
                Ok(Err(format!("{words} (the scorer {})", describe_exit(exit, ""))))
            }
            _ => Err(failure(format!("it {}", describe_exit(exit, "")))),
        }
    }

    fn run(&self, folder: &Path) -> Result<(Exit, ScorerOutput)> {
        let path = |name: &str| folder.join(name).to_string_lossy().into_owned();
        let fill = |word: &String| {
            word.replace(INPUT, &path("input.txt")).replace(OUTPUT, &path("output.txt"))
        };
        let launch = Launch {
            folder: Some(folder),
            memory_mb: Some(RULES_MEMORY_MB),
            ..Launch::new(self.command.iter().map(fill))
        };
        let mut process = PipedProcess::spawn(&launch).map_err(|error| match error {
            SpawnError::Host(cause) => {
                Error::of_the_host(format!("cannot start a scorer: {cause}"))
            }
            SpawnError::Program(cause) => self
                .source
                .failure(format!("{} cannot start: {cause}", self.command[0]))
                .hint("an executable as the first word of `scorer`, such as python3 for a script"),
        })?;
        process.close_input();
        let mut clock = process.clock(Some(self.time));
        let mut output = ScorerOutput::default();
        loop {
            if let Some(ended) = process.termination() {
                return Ok((ended.exit, output.ended()));
            }
            let Some(time) = clock.next_wait() else {
                let cause = format!("it did not end in {}", text::duration(self.time));
                return Err(with_last_lines(self.source.failure(cause), &output.all)
                    .hint("a higher `scorer_seconds`, if it is only slow"));
            };
            let mut printed = Vec::new();
            process.transfer(time, &mut printed, &mut |bytes| output.add_error(bytes));
            output.add_output(&printed);
        }
    }
}

/// Asks its one seat once.
pub struct TaskReferee {
    scorer: Arc<Scorer>,
    case: String,
}

impl TaskReferee {
    pub fn new(scorer: Arc<Scorer>) -> Self {
        Self { scorer, case: String::new() }
    }
}

impl ExternalReferee for TaskReferee {
    fn start(&mut self, game: &New) -> Result<Step> {
        self.case = game.map.clone().unwrap_or_default();
        let ask = SeatAsk {
            input: self.case.clone(),
            ms: Some(TASK_BUDGET_MS as f64),
            lines: Lines::All,
            ..SeatAsk::default()
        };
        Ok(Step { ask: Some(vec![ask]), ..Step::default() })
    }

    fn answer(&mut self, answers: &[SeatAnswer]) -> Result<Step> {
        let case = std::mem::take(&mut self.case);
        let answer = answers.first().and_then(|answer| answer.output.as_deref());
        let judgement = answer.map(|answer| self.scorer.judge(&case, answer)).transpose()?;
        let score = judgement.clone().and_then(Result::ok);
        let refusal = judgement.and_then(Result::err);
        Ok(Step {
            end: Some(End { scores: vec![score] }),
            text: score.map(|score| format!("Score = {score}")).or(refusal.clone()),
            illegal: refusal.map(|reason| vec![Complaint { seat: 0, reason }]),
            ..Step::default()
        })
    }
}
