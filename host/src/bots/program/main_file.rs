//! Finds the file that a program starts in.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::language::{Language, defines_main, read_source};
use super::listing::is_authored;
use crate::base::{Error, Result};
use crate::bots::ProgramSpec;
use crate::contracts::ProgramProtocol;
use crate::platform::files;

/// The main file among `sources`.
pub fn find(
    root: &Path,
    sources: &[PathBuf],
    spec: &ProgramSpec,
    protocol: ProgramProtocol,
) -> Result<PathBuf> {
    match (&spec.main, sources) {
        (Some(main), _) if sources.contains(main) => return Ok(main.clone()),
        (Some(main), _) => {
            return Err(Error::new(format!("{} has no file {}", root.display(), main.display())));
        }
        (None, [only]) => return Ok(only.clone()),
        (None, _) => {}
    }
    let folder = root.canonicalize().unwrap_or_default();
    let stem_is = |file: &Path, name: &OsStr| {
        file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
    };
    let mentioned = |file: &Path| {
        let mut words = [&spec.run, &spec.build].into_iter().flatten().flatten();
        words.any(|word| Path::new(word.trim_start_matches("./")) == file)
    };
    let imported = imported_names(root, sources);
    let has_entry_point = |file: &Path| match Language::of(file) {
        Some(language) if language.is_compiled() => defines_main(&root.join(file)),
        Some(_) => match protocol.files() {
            Some(files) => {
                files.input_file().is_some_and(|name| read_source(&root.join(file)).contains(name))
            }
            None => !imported.iter().any(|name| stem_is(file, name.as_ref())),
        },
        None => false,
    };
    // The starter packs of contests come with sample bots beside a `MyBot` or a `MyGameBot`.
    let is_my_bot = |file: &Path| {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        protocol.files().is_none() && stem.starts_with("my") && stem.ends_with("bot")
    };
    // Each clue narrows the candidates, unless it would leave none.
    let clues: [&dyn Fn(&Path) -> bool; 7] = [
        &mentioned,
        &|file| is_authored(root, file),
        &|file| Language::of(file).is_some(),
        &is_my_bot,
        &|file| stem_is(file, folder.file_name().unwrap_or_default()),
        &|file| stem_is(file, "main".as_ref()),
        &has_entry_point,
    ];
    let playable = |file: &&PathBuf| {
        let path = root.join(file);
        Language::of(file).is_some() || files::is_executable(&path) || mentioned(file)
    };
    let mut candidates: Vec<&PathBuf> = sources.iter().filter(playable).collect();
    if candidates.is_empty() {
        // Unzipping can lose a script's permission to run.
        candidates.extend(sources.iter().filter(|file| files::start(&root.join(file), 2) == b"#!"));
    }
    for clue in clues {
        if candidates.iter().any(|file| clue(file)) {
            candidates.retain(|file| clue(file));
        }
    }
    // A file of the same name further down, such as old/ada.c, is a copy that was put aside.
    let is_copy_of = |file: &Path, other: &Path| {
        file != other
            && file.file_name() == other.file_name()
            && other.parent().is_some_and(|folder| file.starts_with(folder))
    };
    let all = candidates.clone();
    candidates.retain(|file| !all.iter().take(8).any(|other| is_copy_of(file, other)));

    let error = |what: String| {
        Error::new(format!("{} {what}", spec.path.display()))
            .hint("name the main file `main` or after the folder, or set `main` in the config")
    };
    match candidates.as_slice() {
        [only] => Ok((*only).clone()),
        [] => Err(error("holds no Cargo.toml, source file or executable".into())),
        several => {
            let names: Vec<_> = several.iter().take(8).map(|file| file.to_string_lossy()).collect();
            Err(error(format!(
                "has several files that could be the main one: {}",
                names.join(", ")
            )))
        }
    }
}

/// The words in those lines of scripts that load another script.
fn imported_names(root: &Path, sources: &[PathBuf]) -> BTreeSet<String> {
    let is_script = |file: &&PathBuf| Language::of(file).is_some_and(|it| !it.is_compiled());
    let is_import = |line: &&str| {
        ["import ", "from ", "source ", ". "].iter().any(|it| line.trim_start().starts_with(it))
            || line.contains("require(")
    };
    let mut names = BTreeSet::new();
    for file in sources.iter().filter(is_script).filter(|file| is_authored(root, file)) {
        for line in read_source(&root.join(file)).lines().filter(is_import) {
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
            let is_other = |word: &&str| file.file_stem().is_none_or(|own| own != *word);
            names.extend(words.filter(is_other).map(str::to_owned));
        }
    }
    names
}
