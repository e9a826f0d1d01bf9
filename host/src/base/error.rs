//! An error as a person reads it: what failed, where, and what to do next.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::text;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub struct Error {
    headline: String,
    details: Vec<String>,
    hint: Option<String>,
    kind: ErrorKind,
}

/// Whose mistake an error is, which decides whether a command can go on after it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ErrorKind {
    /// A mistake in the command line, which has an exit status of its own.
    Usage,
    /// Trouble of the host's own, for which no bot may be taken as broken.
    Host,
    /// A mistake in the rules or in a bot, which a new build may fix.
    Code,
    Other,
}

impl Error {
    pub fn new(headline: impl Display) -> Self {
        Self {
            headline: headline.to_string(),
            details: Vec::new(),
            hint: None,
            kind: ErrorKind::Other,
        }
    }

    pub fn usage(headline: impl Display) -> Self {
        Self::new(headline).into_usage()
    }

    pub fn of_the_host(headline: impl Display) -> Self {
        Self { kind: ErrorKind::Host, ..Self::new(headline) }
    }

    /// `cannot VERB PATH: CAUSE`.
    pub fn file(verb: &str, path: &Path, cause: impl Display) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    pub fn detail(mut self, detail: impl Display) -> Self {
        self.details.extend(detail.to_string().lines().map(str::to_owned));
        self
    }

    /// Adds the location, if there is one.
    pub fn at<'a>(self, location: impl Into<Option<&'a Location>>) -> Self {
        match location.into() {
            Some(location) => self.detail(location),
            None => self,
        }
    }

    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    /// Gives this hint, unless there is one already.
    pub fn or_hint(self, hint: impl Display) -> Self {
        if self.hint.is_some() { self } else { self.hint(hint) }
    }

    /// The same error as a mistake in the command line.
    pub fn into_usage(self) -> Self {
        Self { kind: ErrorKind::Usage, ..self }
    }

    /// The same error as a mistake in the code of the rules or of a bot, unless it is the host's.
    pub fn into_code_error(self) -> Self {
        if self.kind == ErrorKind::Host { self } else { Self { kind: ErrorKind::Code, ..self } }
    }

    /// Hints at the one of `known` that `given` is a misspelling of, or else lists them.
    pub fn suggest<S: AsRef<str>>(self, given: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        let names: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        match text::nearest(given, &names) {
            Some(name) => self.hint(format!("`{name}`")),
            None if names.is_empty() => self,
            None => self.hint(format!("one of {}", names.join(", "))),
        }
    }

    /// Makes this the first detail of a wider failure.
    pub fn under(mut self, headline: impl Display) -> Self {
        let cause = std::mem::replace(&mut self.headline, headline.to_string());
        self.details.splice(0..0, cause.lines().map(str::to_owned));
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline)?;
        for detail in &self.details {
            write!(f, "\n  {detail}")?;
        }
        self.hint.iter().try_for_each(|hint| write!(f, "\n  try: {hint}"))
    }
}

/// A line of a file that a person wrote.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    path: PathBuf,
    line: usize,
    source: String,
}

impl Location {
    /// Line `line`, from 1, of `content`.
    pub fn line(path: &Path, content: &str, line: usize) -> Self {
        let source = content.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        Self { path: path.to_owned(), line, source: text::clip(source.trim(), 100) }
    }

    /// The folder of the file.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// For a line that holds a secret.
    pub fn without_text(self) -> Self {
        Self { source: "…".into(), ..self }
    }

    /// The line of `content` that holds the byte at `offset`.
    pub fn offset(path: &Path, content: &str, offset: usize) -> Self {
        let breaks = content.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self::line(path, content, breaks + 1)
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path.display(), self.line, self.source)
    }
}
