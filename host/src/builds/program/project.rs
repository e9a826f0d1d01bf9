//! A program about to be built, and the commands that build and run it.

use std::path::{Path, PathBuf};

use super::language::Language;

pub type Command = Vec<String>;
/// The commands of one way to build a program, in order.
pub type Attempt = Vec<Command>;

/// A copy of a program, about to be built.
pub struct Project<'a> {
    pub folder: &'a Path,
    pub main: &'a Path,
    pub name: &'a str,
    pub sources: &'a [PathBuf],
    /// Where a compiler is to put the executable.
    pub binary: &'a str,
}

impl Project<'_> {
    pub fn files_in(&self, languages: &[Language]) -> Vec<&Path> {
        let is_wanted = |file: &&Path| Language::of(file).is_some_and(|it| languages.contains(&it));
        self.sources.iter().map(PathBuf::as_path).filter(is_wanted).collect()
    }
}

/// The commands for a program, all run in its folder.
pub struct Recipe {
    /// Source does not say which standard it was written for, so these are tried in order. The first
    /// must stay as it is: the same source has to give the same games in every release.
    pub attempts: Vec<Attempt>,
    pub run: Command,
}

pub fn words(words: &[&str]) -> Command {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// A file as an argument that no tool takes for an option.
pub fn relative(file: &Path) -> String {
    format!("./{}", file.display())
}

pub fn arguments(files: &[&Path]) -> Command {
    files.iter().map(|file| relative(file)).collect()
}
