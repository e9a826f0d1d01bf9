//! Finds the file that a program starts in.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::language::{Language, defines_main, read_source};
use super::listing::is_authored;
use crate::base::{Error, Result};
use crate::bots::ProgramSpec;
use crate::platform::files;

/// The main file among `sources`. A script gives itself away by naming the game's `input_file`.
pub fn find(
    root: &Path,
    sources: &[PathBuf],
    spec: &ProgramSpec,
    input_file: Option<&str>,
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
    let has_entry_point = |file: &Path| match Language::of(file) {
        Some(language) if language.is_compiled() => defines_main(&root.join(file)),
        Some(_) => input_file.is_some_and(|name| read_source(&root.join(file)).contains(name)),
        None => false,
    };
    // Each clue narrows the candidates, unless it would leave none.
    let clues: [&dyn Fn(&Path) -> bool; 6] = [
        &mentioned,
        &|file| is_authored(root, file),
        &|file| Language::of(file).is_some(),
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
