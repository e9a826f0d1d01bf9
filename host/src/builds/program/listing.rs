//! Which of the files in a program's folder belong to the program.
//!
//! These are what is hashed, watched and copied, so nothing that playing, unzipping or a file
//! browser adds may be among them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::language::{Language, read_source};
use crate::base::Error;
use crate::base::limits::PROGRAM_FOLDER;
use crate::builds::ProgramSpec;
use crate::platform::{files, own_files, shortage};

/// What systems, editors and tools leave anywhere, by its whole name, its start and its end.
const SYSTEM_FILES: &[&str] = &[
    ".git",
    ".hg",
    ".svn",
    ".turncoat",
    "__pycache__",
    "__MACOSX",
    ".DS_Store",
    ".AppleDouble",
    "Icon\r",
    "Thumbs.db",
    "desktop.ini",
    "Desktop.ini",
    ".directory",
    "nohup.out",
];
const SYSTEM_FILE_STARTS: &[&str] = &["._", ".nfs", ".fuse_hidden", ".~lock.", files::UNFINISHED];
const SYSTEM_FILE_ENDS: &[&str] = &["~", ".swp", ".swx", ":Zone.Identifier"];

/// Folders that a tool fills, by their names and by a file that it puts in them.
const GENERATED: &[&str] =
    &[".venv", "CMakeFiles", ".idea", ".vscode", ".vs", ".ipynb_checkpoints", ".gradle"];
const GENERATED_MARKS: &[&str] = &["pyvenv.cfg", "conda-meta", "CMakeCache.txt", "CACHEDIR.TAG"];
/// Folders of other people's code, which a program may need but does not start in.
const PACKAGES: &[&str] = &["node_modules", "site-packages"];

/// A program's folder, and its files relative to that, in order.
pub fn listing(spec: &ProgramSpec) -> io::Result<(PathBuf, Vec<PathBuf>)> {
    let path = spec.path.as_path();
    let root =
        if fs::metadata(path)?.is_dir() { path } else { path.parent().unwrap_or(Path::new("")) };
    let (mut found, mut doubtful, mut bytes) = (Vec::new(), Vec::new(), 0);
    let certain = |entry: &DirEntry| {
        let path = entry.path();
        let is_doubtful = if entry.file_type().is_dir() {
            is_generated(path)
        } else {
            own_files::is_result(path)
        };
        if is_doubtful {
            doubtful.push(path.to_owned());
        }
        !is_doubtful
    };
    collect(path, certain, &mut found, &mut bytes)?;

    // A program may start its environment's Python, or read records as an opening book.
    if !doubtful.is_empty() {
        let text = instructions(spec, &found);
        let has_code =
            found.iter().any(|it| Language::of(it).is_some() || files::is_executable(it));
        for path in doubtful {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let ends: &[&str] = if path.is_dir() { &["/", "\"", "'"] } else { &["\"", "'"] };
            if path.is_dir() && !has_code
                || ends.iter().any(|end| text.contains(&format!("{name}{end}")))
            {
                collect(&path, |_| true, &mut found, &mut bytes)?;
            }
        }
        found.sort();
    }
    let within = |file: &PathBuf| file.strip_prefix(root).map(Path::to_owned).ok();
    Ok((root.to_owned(), found.iter().filter_map(within).collect()))
}

fn collect(
    path: &Path,
    mut wanted: impl FnMut(&DirEntry) -> bool,
    found: &mut Vec<PathBuf>,
    bytes: &mut u64,
) -> io::Result<()> {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries =
        entries.filter_entry(|it| it.depth() == 0 || !is_system_file(it.path()) && wanted(it));
    // A dangling link, such as an editor's lock, is no part of the program.
    for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
        *bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        if *bytes > PROGRAM_FOLDER.0 as u64 {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {PROGRAM_FOLDER}"
            )));
        }
        found.push(entry.into_path());
    }
    Ok(())
}

/// All the text in which a program could name a file that it needs.
fn instructions(spec: &ProgramSpec, files: &[PathBuf]) -> String {
    let is_code = |file: &&PathBuf| {
        Language::of(file).is_some()
            || files::start(file, 2) == b"#!"
            || spec.build.is_some() && file.ends_with("Makefile")
    };
    let sources: String = files.iter().filter(is_code).map(|file| read_source(file)).collect();
    format!("{:?}{sources}", (&spec.main, &spec.build, &spec.run))
}

fn is_system_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    SYSTEM_FILES.contains(&&*name)
        || SYSTEM_FILE_STARTS.iter().any(|start| name.starts_with(start))
        || SYSTEM_FILE_ENDS.iter().any(|end| name.ends_with(end))
        || own_files::is_being_written(path)
}

fn is_generated(folder: &Path) -> bool {
    GENERATED.iter().any(|name| folder.ends_with(name))
        || GENERATED_MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// Whether `file`, under `root`, is the author's work, and so may be started or compiled.
pub fn is_authored(root: &Path, file: &Path) -> bool {
    file.ancestors().filter(|part| !part.as_os_str().is_empty()).all(|part| {
        !part.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
            && !PACKAGES.iter().any(|name| part.ends_with(name))
            && !is_generated(&root.join(part))
    })
}

/// Whether something that lies among bots was plainly not put there as one.
pub fn is_clutter(path: &Path) -> bool {
    is_system_file(path) || own_files::is_result(path)
}

/// A full disk, say, must not make a sound entry look broken.
pub fn file_error(verb: &str, path: &Path, error: &io::Error) -> Error {
    match shortage::is_shortage(error) {
        true => shortage::cannot(format_args!("copy {}", path.display()), error),
        false => Error::file(verb, path, error),
    }
}
