//! How a program is compiled and run, going by its main file.

use std::path::Path;
use std::time::{Duration, Instant};

use super::language::Language;
use super::project::{Attempt, Command, Project, Recipe, relative, words};
use super::{c_family, java, script};
use crate::base::{Error, Result, interrupt};
use crate::bots::Tool;
use crate::platform::files;

pub fn choose(project: &Project) -> Result<Recipe> {
    let (path, file) = (project.folder.join(project.main), relative(project.main));
    let compiled = |attempts| Recipe { attempts, run: words(&[project.binary]) };
    let interpreted = |run: &[&str]| Recipe { attempts: Vec::new(), run: words(run) };
    let rustc = |version| {
        vec![words(&["rustc", version, "-O", "--crate-name=bot", "-o", project.binary, &file])]
    };
    if let Some(python) = python_2(project) {
        return Ok(interpreted(&[&python, &file]));
    }
    let shebang = script::shebang(&path);
    Ok(match Language::of(project.main) {
        // Files from Windows disks are all marked executable, so that alone says nothing.
        _ if shebang.is_some() && files::is_executable(&path) => interpreted(&[&file]),
        Some(Language::C | Language::Cpp) => compiled(c_family::attempts(project)),
        Some(Language::Rust) => {
            compiled(["--edition=2021", "--edition=2015", "--edition=2024"].map(rustc).into())
        }
        Some(Language::Java) => java::recipe(project),
        Some(Language::Python) => interpreted(&[
            &interpreter(["python3", "-c", "import sys; print(sys.executable)"])?,
            &file,
        ]),
        Some(Language::JavaScript) => {
            interpreted(&[&interpreter(["node", "-p", "process.execPath"])?, &file])
        }
        Some(Language::Shell) => interpreted(&["bash", &file]),
        None if files::is_executable(&path) => interpreted(&[&file]),
        None => {
            let run = shebang.ok_or_else(|| {
                let main = project.main.display();
                Error::new(format!("{main} is not executable, and its extension names no language"))
                    .hint(
                        "chmod +x, or one of .c .cpp .rs .java .py .js .sh, or `run` in the config",
                    )
            })?;
            Recipe { attempts: Vec::new(), run: [run, vec![file]].concat() }
        }
    })
}

/// Runs `attempts` until one succeeds. The last one's complaint is given, as it allows the most.
pub fn build(folder: &Path, attempts: &[Attempt], limit: Duration) -> Result<()> {
    let (began, mut outcome) = (Instant::now(), Ok(()));
    for (index, attempt) in attempts.iter().enumerate() {
        if attempts[..index].contains(attempt) {
            continue;
        }
        outcome =
            attempt.iter().try_for_each(|it| Tool::new(folder, it).limit(limit).run().map(drop));
        if outcome.is_ok() || began.elapsed() >= limit || interrupt::is_raised() {
            break;
        }
    }
    outcome
}

/// Tells a runtime that collects garbage how much memory there is. It would go by the machine's.
pub fn limit_heap(run: &mut Command, memory_mb: u64) {
    /// What a runtime takes beside its heap, before the part that grows with the heap.
    const RUNTIME_MB: u64 = 48;
    /// A limit this high is as good as none, and a heap that large may not be granted.
    const UNLIMITED_MB: u64 = 64 << 10;
    let heap = (memory_mb - memory_mb / 16).saturating_sub(RUNTIME_MB).max(memory_mb / 4).max(4);
    let is_told = run.iter().any(|word| {
        ["-Xmx", "-Xms", "-XX:MaxRAM", "--max-old", "--max_old"]
            .iter()
            .any(|it| word.starts_with(it))
    });
    let options = match run.first().and_then(|command| command.rsplit('/').next()) {
        _ if is_told || memory_mb >= UNLIMITED_MB => return,
        Some("java") => vec![format!("-Xmx{heap}m")],
        Some("node") => vec![
            format!("--max-old-space-size={heap}"),
            format!("--max-semi-space-size={}", (memory_mb / 64).clamp(1, 16)),
        ],
        _ => return,
    };
    run.splice(1..1, options);
}

/// Python 2, for a program from an old contest that only it can read.
fn python_2(project: &Project) -> Option<String> {
    if project.is_run_per_turn || Language::of(project.main) != Some(Language::Python) {
        return None;
    }
    let python = interpreter(["python2", "-c", "import sys; print(sys.executable)"]).ok()?;
    let mut files = project.files_in(&[Language::Python]);
    files.retain(|file| file.parent() == project.main.parent());
    let can_read = |python: &str| {
        let parse = "import ast, sys; [ast.parse(open(it, 'rb').read()) for it in sys.argv[1:]]";
        let files = files.iter().map(|file| relative(file));
        Tool::new(project.folder, words(&[python, "-c", parse]).into_iter().chain(files))
            .run()
            .is_ok()
    };
    (!can_read("python3") && can_read(&python)).then_some(python)
}

/// The interpreter itself. A version manager's shim in front of it can take a whole budget.
fn interpreter(question: [&str; 3]) -> Result<String> {
    let path = Tool::new(Path::new("."), question).run()?;
    Ok(if Path::new(&path).is_file() { path } else { question[0].to_owned() })
}
