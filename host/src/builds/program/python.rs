//! Tells a program for Python 2, as old contests have them, from one for Python 3.

use super::language::Language;
use super::project::{Command, Project, relative, words};
use super::script;
use crate::base::{Error, Result};
use crate::builds::Tool;
use crate::platform::files;

const PYTHON_2: [&str; 2] = ["python2", "python2.7"];

/// Prints the first syntax error in a script or in the modules that it imports from beside it, and
/// then the line itself. Either Python can run it.
const FIND_SYNTAX_ERROR: &str = r#"
import ast, os, sys
files = [sys.argv[1]]
for file in files:
    try:
        tree = ast.parse(open(file, "rb").read())
    except SyntaxError as error:
        print("%s:%s: %s\n%s" % (file, error.lineno, error.msg, (error.text or "").strip()))
        break
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            module = getattr(node, "module", None) or ""
            for name in [module] + [module + "." + it.name for it in node.names]:
                path = os.path.join(os.path.dirname(files[0]), *name.split("."))
                for path in (path + ".py", os.path.join(path, "__init__.py")):
                    if os.path.isfile(path) and path not in files:
                        files.append(path)
"#;

/// Parts of Python 3's complaint, or of the line that it quotes, that only Python 2 source causes.
const SIGNS_OF_PYTHON_2: [&str; 9] = [
    "Missing parentheses in call to",
    "multiple exception types must be parenthesized",
    "leading zeros in decimal integer literals",
    "parameters cannot be parenthesized",
    "inconsistent use of tabs",
    "\nprint ",
    "\nprint\"",
    " <> ",
    "`",
];

pub fn interpreter(name: &str) -> Result<String> {
    script::interpreter([name, "-c", "import sys; print(sys.executable)"])
}

/// Python 2, if the program needs that and does not name it in its `#!` line.
pub fn older_interpreter(project: &Project) -> Result<Option<String>> {
    if Language::of(project.main) != Some(Language::Python) {
        return Ok(None);
    }
    let syntax_error = |python: Command| {
        let arguments = words(&["-c", FIND_SYNTAX_ERROR, &relative(project.main)]);
        Tool::new(project.folder, [python, arguments].concat()).run()
    };
    let can_read = |python: Command| syntax_error(python).is_ok_and(|error| error.is_empty());
    let complaint = match interpreter("python3").and_then(|python| syntax_error(vec![python])) {
        Ok(complaint) if complaint.is_empty() => return Ok(None),
        complaint => complaint.unwrap_or_default(),
    };
    let main = project.folder.join(project.main);
    let own = script::shebang(&main).filter(|line| line.concat().contains("python"));
    if files::is_executable(&main) && own.is_some_and(can_read) {
        return Ok(None);
    }
    match PYTHON_2.iter().find_map(|name| interpreter(name).ok()) {
        Some(python) => Ok(can_read(vec![python.clone()]).then_some(python)),
        None if is_about_python_2(&complaint) => {
            Err(Error::new("it is written for Python 2, and there is no python2")
                .detail(complaint)
                .hint("install python2, or name an interpreter with `run` in the config"))
        }
        None => Ok(None),
    }
}

fn is_about_python_2(complaint: &str) -> bool {
    let line = complaint.lines().nth(1).unwrap_or_default();
    let raises_a_pair = line.strip_prefix("raise ").and_then(|rest| rest.split_once(','));
    raises_a_pair.is_some_and(|(class, _)| !class.contains('('))
        || SIGNS_OF_PYTHON_2.iter().any(|sign| complaint.contains(sign))
}
