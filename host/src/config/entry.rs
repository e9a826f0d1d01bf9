//! An entry of a TOML file that knows its key and its line, so that every error can show them.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::base::{Error, Location, Result};

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    path: &'a Path,
    content: &'a str,
}

impl<'a> Entry<'a> {
    /// Parses `content`, and gives its top-level table to `read`.
    pub fn parse<T>(
        path: &Path,
        content: &str,
        read: impl FnOnce(Entry) -> Result<T>,
    ) -> Result<T> {
        let table = DeTable::parse(content).map_err(|error| {
            let location = error.span().map(|span| Location::offset(path, content, span.start));
            Error::new(format!("{} is not valid TOML: {}", path.display(), error.message().trim()))
                .at(location.as_ref())
        })?;
        let value = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        read(Entry { key: "", value: &value, path, content })
    }

    pub fn location(self) -> Location {
        self.location_of(self.value)
    }

    pub fn location_of<T>(self, value: &Spanned<T>) -> Location {
        Location::offset(self.path, self.content, value.span().start)
    }

    pub fn error(self, complaint: impl std::fmt::Display) -> Error {
        Error::new(complaint).at(&self.location())
    }

    /// The entries of a table, in the order of the file.
    pub fn entries(self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table();
        let table = table.ok_or_else(|| self.error(format!("`{}` must be a table", self.key)))?;
        let mut entries: Vec<Self> =
            table.iter().map(|(key, value)| Self { key: key.get_ref(), value, ..self }).collect();
        entries.sort_by_key(|entry| entry.value.span().start);
        Ok(entries)
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().ok()?.into_iter().find(|entry| entry.key == key)
    }

    /// The entry `key` of a table, which must have it.
    pub fn require(self, key: &str) -> Result<Self> {
        let entries = self.entries()?;
        // Beside a missing `game`, `games` is a key in its own right.
        let is_typo = |entry: &&Self| {
            strsim::damerau_levenshtein(&entry.key.to_lowercase(), key) <= 1
                && entry.key != format!("{key}s")
        };
        self.get(key).ok_or_else(|| match entries.iter().find(is_typo) {
            Some(typo) => {
                typo.error(format!("unknown key `{}`", typo.key)).hint(format!("`{key}`"))
            }
            None => self.error(format!("`{}` needs `{key}`", self.key)),
        })
    }

    /// The line of each key of a table.
    pub fn locations(self) -> BTreeMap<String, Location> {
        let entries = self.entries().into_iter().flatten();
        entries.map(|entry| (entry.key.to_owned(), entry.location())).collect()
    }

    /// Refuses a table with a key that is not `known`, and suggests the nearest one.
    pub fn check_keys(self, known: &[&str]) -> Result<()> {
        match self.entries()?.into_iter().find(|entry| !known.contains(&entry.key)) {
            Some(entry) => {
                Err(entry.error(format!("unknown key `{}`", entry.key)).suggest(entry.key, known))
            }
            None => Ok(()),
        }
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(ValueDeserializer::from(self.value.clone())).map_err(|error| {
            let offset = error.span().unwrap_or(self.value.span()).start;
            let holds_it = |entry: &Self| entry.value.span().contains(&offset);
            let key = self.entries().into_iter().flatten().find(holds_it).unwrap_or(self).key;
            Error::new(format!("`{key}` {}", error.message())).at(&Location::offset(
                self.path,
                self.content,
                offset,
            ))
        })
    }
}
