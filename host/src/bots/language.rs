//! How a program is compiled and run, going by its main file.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::Tool;
use crate::base::{Problem, Result};
use crate::platform::files;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Java,
    Python,
    JavaScript,
    Shell,
}

impl Language {
    pub fn of(file: &Path) -> Option<Self> {
        Some(match file.extension()?.to_str()? {
            "C" => Self::Cpp,
            other => match other.to_ascii_lowercase().as_str() {
                "c" => Self::C,
                "cc" | "cpp" | "cxx" | "c++" => Self::Cpp,
                "rs" => Self::Rust,
                "java" => Self::Java,
                "py" => Self::Python,
                "js" | "mjs" | "cjs" => Self::JavaScript,
                "sh" | "bash" => Self::Shell,
                _ => return None,
            },
        })
    }

    /// Text that a main file in this language has and a helper file lacks.
    pub fn entry_point(self) -> &'static str {
        match self {
            Self::C | Self::Cpp | Self::Rust | Self::Java => " main(",
            _ => "map.in",
        }
    }
}

/// The commands for a program, both run in its folder.
pub struct Recipe {
    pub build: Option<Vec<String>>,
    pub run: Vec<String>,
}

impl Recipe {
    /// For the file `main`, named `name`, among the `sources` in `folder`.
    pub fn new(folder: &Path, main: &Path, name: &str, sources: &[PathBuf]) -> Result<Self> {
        let relative = |path: &Path| format!("./{}", path.display());
        let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
        let (file, binary) = (relative(main), format!("./{name}"));
        let all = |wanted: &[Language]| -> Vec<String> {
            let sources = sources
                .iter()
                .filter(|file| Language::of(file).is_some_and(|it| wanted.contains(&it)));
            sources.map(|file| relative(file)).collect()
        };
        let compiled =
            |build: &[Vec<String>]| Self { build: Some(build.concat()), run: vec![binary.clone()] };
        let interpreted = |run: &[&str]| Self { build: None, run: words(run) };
        Ok(match Language::of(main) {
            _ if runs_by_itself(&folder.join(main)) => interpreted(&[&file]),
            Some(Language::C) => compiled(&[
                words(&["cc", "-O2", "-o", &binary]),
                all(&[Language::C]),
                words(&["-lm", "-pthread"]),
            ]),
            Some(Language::Cpp) => compiled(&[
                words(&["c++", "-O2", "-pthread", "-o", &binary]),
                all(&[Language::Cpp, Language::C]),
            ]),
            Some(Language::Rust) => compiled(&[words(&[
                "rustc",
                "--edition=2021",
                "-O",
                "--crate-name=bot",
                "-o",
                &binary,
                &file,
            ])]),
            Some(Language::Java) => Self {
                build: Some(
                    [words(&["javac", "-encoding", "UTF-8", "-d", "."]), all(&[Language::Java])]
                        .concat(),
                ),
                // The machine starts anew on every turn, so it is set up to start quickly.
                run: words(&[
                    "java",
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-XX:-UsePerfData",
                    "-cp",
                    ".",
                    &java_class(&folder.join(main), name),
                ]),
            },
            Some(Language::Python) => interpreted(&[
                &interpreter(["python3", "-c", "import sys; print(sys.executable)"])?,
                &file,
            ]),
            Some(Language::JavaScript) => {
                interpreted(&[&interpreter(["node", "-p", "process.execPath"])?, &file])
            }
            Some(Language::Shell) => interpreted(&["bash", &file]),
            None if files::is_executable(&folder.join(main)) => interpreted(&[&file]),
            None => {
                return Err(Problem::new(format!(
                    "{} is not executable, and its extension names no language",
                    main.display()
                ))
                .hint(
                    "chmod +x, or one of .c .cpp .rs .java .py .js .sh, or `run` in the config",
                ));
            }
        })
    }
}

/// Whether a file is a script that says how to run it. Files from Windows disks are all marked
/// executable, and the kernel cannot read a `#!` line that ends in CRLF.
fn runs_by_itself(file: &Path) -> bool {
    let mut start = Vec::new();
    let _ = files::open(file).and_then(|file| file.take(256).read_to_end(&mut start));
    files::is_executable(file) && start.starts_with(b"#!") && !start.contains(&b'\r')
}

/// The interpreter itself. A version manager's shim in front of it can take a whole budget.
fn interpreter(question: [&str; 3]) -> Result<String> {
    let path = Tool::new(Path::new("."), question).run()?;
    Ok(if Path::new(&path).is_file() { path } else { question[0].to_owned() })
}

fn java_class(file: &Path, name: &str) -> String {
    let source = std::fs::read_to_string(file).unwrap_or_default();
    let package =
        source.lines().find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
    package.map_or_else(|| name.to_owned(), |package| format!("{}.{name}", package.trim()))
}
