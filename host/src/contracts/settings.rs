//! Match settings. Each is declared once, and is then both a TOML key and a flag.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::base::{Place, Problem, Result};

pub struct Setting {
    pub key: &'static str,
    pub kind: Kind,
    /// What stands for the value in `--help`.
    pub value: &'static str,
    pub help: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Switch,
    Number,
    Text,
    /// Text that may also be written as a number, or as an array of two.
    Figures,
    /// An array of arguments; as a flag, words quoted as in a shell.
    Command,
    /// Never in a file: a flag, or else this environment variable.
    Secret(&'static str),
}

/// A value as it was given, not yet checked.
#[derive(Debug, Clone)]
pub struct Given {
    pub text: String,
    /// `None` for a flag.
    pub place: Option<Place>,
    /// Where relative paths start.
    pub base: PathBuf,
}

#[derive(Debug, Clone, Default)]
pub struct Settings(pub BTreeMap<&'static str, Given>);

impl Setting {
    pub const fn new(
        key: &'static str,
        kind: Kind,
        value: &'static str,
        help: &'static str,
    ) -> Self {
        Self { key, kind, value, help }
    }
}

impl Settings {
    pub fn flag(key: &str) -> String {
        key.replace('_', "-")
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|given| given.text.as_str())
    }

    pub fn path(&self, key: &str) -> Option<PathBuf> {
        self.0.get(key).map(|given| given.base.join(Path::new(&given.text)))
    }

    pub fn place(&self, key: &str) -> Option<&Place> {
        self.0.get(key)?.place.as_ref()
    }

    pub fn switch(&self, key: &str) -> Option<bool> {
        self.text(key).map(|text| text == "true")
    }

    pub fn number(&self, key: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.parse(key, &expected, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    /// Reads a value with `parse`, and refuses one that is not what is `expected`.
    pub fn parse<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let parse = |text: &str| {
            parse(text.trim())
                .ok_or_else(|| self.refuse(key, format!("must be {expected}, not {text:?}")))
        };
        self.text(key).map(parse).transpose()
    }

    /// A complaint about a setting, that names it as it was given.
    pub fn refuse(&self, key: &str, complaint: impl Display) -> Problem {
        match self.place(key) {
            Some(place) => Problem::new(format!("`{key}` {complaint}")).at(place),
            None => Problem::usage(format!("--{} {complaint}", Self::flag(key))),
        }
    }
}
