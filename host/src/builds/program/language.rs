//! The languages that programs are recognised in, and a rough reading of their source.

use std::path::Path;

use crate::base::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Java,
    Python,
    JavaScript,
    Perl,
    Ruby,
    Shell,
}

/// The extensions of source that the host has no recipe for, and that may yet be a bot's main file.
const OTHER_SOURCES: &[&str] = &[
    "adb", "awk", "bas", "clj", "coffee", "cr", "cs", "d", "dart", "erl", "ex", "exs", "f90", "fs",
    "go", "groovy", "hs", "jl", "kt", "kts", "lisp", "lua", "m", "ml", "nim", "pas", "php", "ps1",
    "pyc", "pyz", "r", "rkt", "scala", "scm", "swift", "tcl", "ts", "vb", "zig",
];

/// A `MyBot` with any other extension is taken for source, even in a language that is not listed.
const NEVER_SOURCES: &[&str] = &[
    "bak", "bat", "cfg", "class", "cmd", "csproj", "dat", "exe", "h", "hh", "hpp", "iml", "ini",
    "jar", "json", "log", "md", "o", "out", "pdf", "pm", "private", "sln", "toml", "txt", "vcproj",
    "vcxproj", "xml", "yaml", "yml", "zip",
];

impl Language {
    pub fn of(file: &Path) -> Option<Self> {
        Some(match file.extension()?.to_str()? {
            "C" => Self::Cpp,
            other => match other.to_ascii_lowercase().as_str() {
                "c" => Self::C,
                "cc" | "cpp" | "cxx" | "c++" => Self::Cpp,
                "rs" => Self::Rust,
                "java" => Self::Java,
                "py" | "py2" | "py3" => Self::Python,
                "js" | "mjs" | "cjs" => Self::JavaScript,
                "pl" => Self::Perl,
                "rb" => Self::Ruby,
                "sh" | "bash" => Self::Shell,
                _ => return None,
            },
        })
    }

    pub fn is_compiled(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::Rust | Self::Java)
    }
}

/// Whether `file` seems to be source in a language that the host has no recipe for.
pub fn is_other_source(file: &Path) -> bool {
    let Some(extension) = file.extension().filter(|_| Language::of(file).is_none()) else {
        return false;
    };
    let is_among = |known: &[&str]| known.iter().any(|it| extension.eq_ignore_ascii_case(it));
    let is_my_bot = file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("MyBot"));
    is_among(OTHER_SOURCES) || is_my_bot && !is_among(NEVER_SOURCES)
}

pub fn is_jar(file: &Path) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar"))
}

pub fn how_to_flush(language: Option<Language>) -> &'static str {
    match language {
        Some(Language::C) => "`fflush(stdout)`",
        Some(Language::Cpp) => "`std::endl`, or `fflush(stdout)` after `printf`",
        Some(Language::Rust) => "`flush()` on the writer",
        Some(Language::Java) => "`System.out.flush()`, or `flush()` on the writer",
        Some(Language::Python) => "`print(..., flush=True)` or `sys.stdout.flush()`",
        Some(Language::JavaScript) => "`fs.writeSync(1, ...)` writes at once",
        Some(Language::Perl) => "`$| = 1`",
        Some(Language::Ruby) => "`$stdout.sync = true`",
        Some(Language::Shell) => "`stdbuf -oL` before a command that prints it",
        None => "output to a pipe is usually held back",
    }
}

/// A source file's text. One that cannot be read is the compiler's to complain of.
pub fn read_source(file: &Path) -> String {
    text::decode(&std::fs::read(file).unwrap_or_default())
}

/// The words and signs of source in a compiled language, without comments and literals.
pub fn tokens(source: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (mut rest, mut tokens) = (source.trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let through = |start: usize, end: &str| {
            rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len())
        };
        let length = match first {
            '/' if rest.starts_with("//") => through(2, "\n"),
            '/' if rest.starts_with("/*") => through(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => through(3, "\"\"\""),
            '"' | '\'' => literal_length(rest, first),
            _ => {
                let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
                let length = word.max(first.len_utf8());
                tokens.push(&rest[..length]);
                length
            }
        };
        rest = rest[length..].trim_start();
    }
    tokens
}

/// A quote that its line does not close, such as a Rust lifetime's, stands alone.
fn literal_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
    while let Some((at, c)) = characters.next() {
        if c == quote {
            return at + 1;
        } else if c == '\\' {
            characters.next();
        }
    }
    1
}

/// Whether a file in a compiled language has a function `main`.
pub fn defines_main(file: &Path) -> bool {
    let source = read_source(file);
    let tokens = tokens(&source);
    let is_call = |at: usize| at > 0 && [".", ":", "=", "return"].contains(&tokens[at - 1]);
    (0..tokens.len()).any(|at| tokens[at..].starts_with(&["main", "("]) && !is_call(at))
}
