//! Finds the file that a program starts in.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::language::{Language, defines_main, is_jar, is_other_source, read_source};
use super::listing::is_authored;
use crate::base::{Error, Result};
use crate::builds::ProgramSpec;
use crate::platform::files;

/// How an executable starts: in ELF and in Mach-O. Its permissions say nothing, since
/// unzipping can lose them, and files from Windows disks all have them.
const BINARY_STARTS: [&[u8]; 2] = [b"\x7fELF", b"\xcf\xfa\xed\xfe"];

/// The main file among `sources`. It may be known by naming the game's `input_file`.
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
    let imported = imported_names(root, sources);
    let mut candidates = candidates(root, sources, &mentioned);
    let depth = |file: &Path| file.components().count();
    let top = candidates.iter().map(|file| depth(file)).min();
    let has_entry_point = |file: &Path| match (Language::of(file), input_file) {
        (Some(language), _) if language.is_compiled() => defines_main(&root.join(file)),
        // One further down is a library, or the contest's own engine.
        _ if is_jar(file) => Some(depth(file)) == top,
        (_, Some(name)) => read_source(&root.join(file)).contains(name),
        (_, None) => !imported.iter().any(|name| stem_is(file, name.as_ref())),
    };
    // The starter packs of contests come with sample bots beside a `MyBot` or a `MyGameBot`.
    let is_my_bot = |file: &Path| {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        stem.starts_with("my") && stem.ends_with("bot")
    };
    let has_my_bot = candidates.iter().any(|file| is_my_bot(file));
    // Each clue narrows the candidates, unless it would leave none.
    let clues: [&dyn Fn(&Path) -> bool; 8] = [
        &mentioned,
        &|file| is_authored(root, file),
        &|file| input_file.is_none() && is_my_bot(file),
        &|file| stem_is(file, folder.file_name().unwrap_or_default()),
        &|file| stem_is(file, "main".as_ref()),
        &|file| !has_my_bot || is_my_bot(file) || !is_shell_script(file),
        &has_entry_point,
        &|file| !is_source_of_another(file, sources),
    ];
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
        // Only a program that plays through files goes by its main file's name.
        [first, ..] if spec.run.is_some() && input_file.is_none() => Ok((*first).clone()),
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

/// The files that a program could start in. Those that the host cannot run are among them, so that
/// no helper plays just for being the one file that it can.
fn candidates<'a>(
    root: &Path,
    sources: &'a [PathBuf],
    mentioned: &dyn Fn(&Path) -> bool,
) -> Vec<&'a PathBuf> {
    let authored = || sources.iter().filter(|file| is_authored(root, file));
    let has_java = authored().any(|file| Language::of(file) == Some(Language::Java));
    let has_program = authored().any(|file| Language::of(file).is_some() && !is_shell_script(file));
    let starts = |file: &Path, start: &[u8]| files::start(&root.join(file), 4).starts_with(start);
    let is_binary =
        |file: &Path| !is_library(file) && BINARY_STARTS.iter().any(|start| starts(file, start));
    let is_built = !has_program && authored().any(|file| is_binary(file));
    let is_candidate = |file: &&PathBuf| {
        mentioned(file)
            || Language::of(file).is_some()
            || is_other_source(file) && !is_built
            || is_jar(file) && !has_java
            // Beside a program's source, these are what was built from it, or its tools.
            || !has_program && (starts(file, b"#!") || is_binary(file))
    };
    let candidates: Vec<&PathBuf> = sources.iter().filter(is_candidate).collect();
    if candidates.is_empty() {
        return sources.iter().filter(|file| files::is_executable(&root.join(file))).collect();
    }
    candidates
}

fn is_shell_script(file: &Path) -> bool {
    Language::of(file) == Some(Language::Shell)
}

fn is_library(file: &Path) -> bool {
    file.extension().is_some_and(|it| ["so", "dylib", "o"].iter().any(|known| it == *known))
}

/// Whether `file` is source that the host cannot build, beside what it can run under the same name.
fn is_source_of_another(file: &Path, sources: &[PathBuf]) -> bool {
    let is_built = |other: &PathBuf| {
        other.file_stem() == file.file_stem() && (is_jar(other) || Language::of(other).is_some())
    };
    is_other_source(file) && sources.iter().any(is_built)
}

/// The words in those lines of scripts that load another script.
fn imported_names(root: &Path, sources: &[PathBuf]) -> BTreeSet<String> {
    let is_script = |file: &&PathBuf| Language::of(file).is_some_and(|it| !it.is_compiled());
    let is_import = |line: &&str| {
        let starts = ["import ", "from ", "source ", ". ", "require ", "require_relative", "load "];
        starts.iter().any(|it| line.trim_start().starts_with(it)) || line.contains("require(")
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
