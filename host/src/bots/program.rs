//! A program in any language, compiled once and ready to be copied into seats.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::language::{Language, Recipe};
use super::{Conditions, ProgramSpec, Tool};
use crate::base::limits::PROGRAM_FOLDER;
use crate::base::{Problem, Result, short_hash};
use crate::contracts::FileProtocol;
use crate::platform::{files, scratch};

pub struct Program {
    /// The main file's name without its extension.
    pub name: String,
    pub hash: String,
    pub run: Vec<String>,
    template: scratch::Folder,
}

impl Program {
    pub fn compile(
        spec: &ProgramSpec,
        protocol: &dyn FileProtocol,
        conditions: &Conditions,
    ) -> Result<Self> {
        let unreadable = |error: io::Error| Problem::file("read", &spec.path, error);
        let (root, mut sources) = listing(&spec.path).map_err(unreadable)?;
        let main = match &spec.main {
            Some(main) if sources.contains(main) => main.clone(),
            Some(main) => {
                return Err(Problem::new(format!(
                    "{} has no file {}",
                    root.display(),
                    main.display()
                )));
            }
            None => find_main(&root, &sources, spec)?,
        };
        let name = main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        protocol
            .check_file_name(&main.file_name().unwrap_or_default().to_string_lossy())
            .map_err(Problem::new)?;
        sources.retain(|file| !protocol.is_leftover(&file.to_string_lossy(), &name));

        let template = scratch::Folder::new()
            .map_err(|error| Problem::new(format!("cannot make a temporary folder: {error}")))?;
        let folder = template.path();
        copy(&root, &sources, folder).map_err(unreadable)?;
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{:?}", (&main, &spec.build, &spec.run, &sources)).as_bytes());
        for file in &sources {
            fs::File::open(folder.join(file))
                .and_then(|file| hasher.update_reader(file).map(drop))
                .map_err(unreadable)?;
        }

        let usual = Recipe::new(folder, &main, &name, &sources);
        let usual_build = usual.as_ref().ok().and_then(|recipe| recipe.build.clone());
        let run = match (&spec.run, usual) {
            (Some(run), _) => run.clone(),
            (None, Err(_)) if spec.build.is_some() => vec![format!("./{name}")],
            (None, usual) => usual?.run,
        };
        if let Some(build) = spec.build.clone().or(usual_build).filter(|build| !build.is_empty()) {
            Tool::new(folder, build).limit(conditions.build_time).run()?;
        }
        if let Some(command) = conditions.wrap.first().or(run.first()) {
            check_runnable(folder, command)?;
        }
        Ok(Self { name, hash: short_hash(hasher.finalize().as_bytes()), run, template })
    }

    /// Puts the program's files into a seat's folder, and leaves any others there.
    pub fn install(&self, folder: &Path) -> io::Result<()> {
        if !folder.is_dir() {
            files::remove(folder)?;
        }
        let entries = WalkDir::new(self.template.path()).follow_links(true).into_iter().flatten();
        let within = |entry: walkdir::DirEntry| {
            Some(entry.path().strip_prefix(self.template.path()).ok()?.to_owned())
        };
        let built: Vec<PathBuf> =
            entries.filter(|entry| entry.file_type().is_file()).filter_map(within).collect();
        copy(self.template.path(), &built, folder)
    }
}

/// A program's folder, and its files relative to that, in order.
pub fn listing(path: &Path) -> io::Result<(PathBuf, Vec<PathBuf>)> {
    let (mut sources, mut bytes) = (Vec::new(), 0);
    let root =
        if fs::metadata(path)?.is_dir() { path } else { path.parent().unwrap_or(Path::new("")) };
    let wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || ![".git", ".turncoat", "__pycache__"].iter().any(|name| entry.file_name() == *name)
    };
    // A dangling link, such as an editor's lock, is no part of the program.
    for entry in WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted)
        .flatten()
    {
        let name = entry.file_name().to_string_lossy();
        let is_backup = name.ends_with('~') || name.ends_with(".swp") || name.ends_with(".swx");
        if entry.file_type().is_file() && !is_backup {
            bytes += entry.metadata().map_or(0, |metadata| metadata.len());
            if bytes > PROGRAM_FOLDER.0 as u64 {
                return Err(io::Error::other(format!(
                    "it is larger than the limit of {PROGRAM_FOLDER}"
                )));
            }
            sources.extend(entry.path().strip_prefix(root).map(Path::to_owned));
        }
    }
    Ok((root.to_owned(), sources))
}

fn copy(from: &Path, sources: &[PathBuf], to: &Path) -> io::Result<()> {
    for file in sources {
        let copy = to.join(file);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        files::remove(&copy)?;
        files::copy(&from.join(file), &copy)?;
    }
    Ok(())
}

fn find_main(root: &Path, sources: &[PathBuf], spec: &ProgramSpec) -> Result<PathBuf> {
    if let [only] = sources {
        return Ok(only.clone());
    }
    let folder = root.canonicalize().unwrap_or_default();
    let stem_is = |file: &Path, name: &std::ffi::OsStr| {
        file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
    };
    let mentioned = |file: &Path| {
        let mut words = [&spec.run, &spec.build].into_iter().flatten().flatten();
        words.any(|word| Path::new(word.trim_start_matches("./")) == file)
    };
    let has_entry_point = |file: &Path| {
        let source = fs::read(root.join(file)).unwrap_or_default();
        let source = String::from_utf8_lossy(&source).replace('\n', " ").replace("main (", "main(");
        Language::of(file).is_some_and(|language| source.contains(language.entry_point()))
    };
    // Each clue narrows the candidates, unless it would leave none.
    let clues: [&dyn Fn(&Path) -> bool; 5] = [
        &mentioned,
        &|file| Language::of(file).is_some(),
        &|file| stem_is(file, folder.file_name().unwrap_or_default()),
        &|file| stem_is(file, "main".as_ref()),
        &has_entry_point,
    ];
    let playable = |file: &&PathBuf| {
        Language::of(file).is_some() || files::is_executable(&root.join(file)) || mentioned(file)
    };
    let mut candidates: Vec<&PathBuf> = sources.iter().filter(playable).collect();
    for clue in clues {
        if candidates.iter().any(|file| clue(file)) {
            candidates.retain(|file| clue(file));
        }
    }
    let problem = |what: String| {
        Problem::new(format!("{} {what}", spec.path.display()))
            .hint("name the main file `main` or after the folder, or set `main` in the config")
    };
    match candidates.as_slice() {
        [only] => Ok((*only).clone()),
        [] => Err(problem("holds no Cargo.toml, source file or executable".into())),
        several => {
            let names: Vec<_> = several.iter().take(8).map(|file| file.to_string_lossy()).collect();
            Err(problem(format!(
                "has several files that could be the main one: {}",
                names.join(", ")
            )))
        }
    }
}

/// Finds a missing command before the match, and not on every turn of it.
fn check_runnable(folder: &Path, command: &str) -> Result<()> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let places = if command.contains('/') {
        vec![folder.to_owned()]
    } else {
        std::env::split_paths(&path).collect()
    };
    if places.iter().any(|place| files::is_executable(&place.join(command))) {
        return Ok(());
    }
    Err(Problem::new(format!("cannot run {command}: there is no such executable")))
}
