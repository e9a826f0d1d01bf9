//! A TOML value that knows its key and its line, so that every complaint can show them.

use std::path::Path;

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::{Place, Problem, Result};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    path: &'a Path,
    content: &'a str,
}

impl<'a> Node<'a> {
    /// Parses `content`, and gives its top-level entries to `read`.
    pub fn parse<T>(path: &Path, content: &str, read: impl FnOnce(Node) -> Result<T>) -> Result<T> {
        let table = DeTable::parse(content).map_err(|error| {
            let place = error.span().map(|span| Place::offset(path, content, span.start));
            Problem::new(format!(
                "{} is not valid TOML: {}",
                path.display(),
                error.message().trim()
            ))
            .at(place.as_ref())
        })?;
        let value = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
        read(Node { key: "", value: &value, path, content })
    }

    pub fn place(self) -> Place {
        Place::offset(self.path, self.content, self.value.span().start)
    }

    pub fn refuse(self, complaint: impl std::fmt::Display) -> Problem {
        Problem::new(complaint).at(&self.place())
    }

    pub fn mistyped(self, expected: &str) -> Problem {
        let found = self.value.get_ref().type_str();
        let article = if found.starts_with(['a', 'i']) { "an" } else { "a" };
        self.refuse(format!("`{}` must be {expected}, not {article} {found}", self.key))
    }

    /// The entries of a table, in the order of the file.
    pub fn entries(self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.mistyped("a table"))?;
        let mut entries: Vec<Self> =
            table.iter().map(|(key, value)| Self { key: key.get_ref(), value, ..self }).collect();
        entries.sort_by_key(|entry| entry.value.span().start);
        Ok(entries)
    }

    /// The entries of a table that has only `known` keys.
    pub fn known_entries(self, known: &[&str]) -> Result<Vec<Self>> {
        let entries = self.entries()?;
        match entries.iter().find(|entry| !known.contains(&entry.key)) {
            Some(entry) => {
                Err(entry.refuse(format!("unknown key `{}`", entry.key)).suggest(entry.key, known))
            }
            None => Ok(entries),
        }
    }

    pub fn items(self) -> Option<Vec<Self>> {
        Some(self.value.get_ref().as_array()?.iter().map(|value| Self { value, ..self }).collect())
    }

    pub fn text(self) -> Result<String> {
        let text = self.value.get_ref().as_str();
        text.map(str::to_owned).ok_or_else(|| self.mistyped("a string").hint("put it in quotes"))
    }

    /// An array of strings that is not empty.
    pub fn texts(self) -> Result<Vec<Self>> {
        let items = self.items().ok_or_else(|| {
            self.mistyped("an array of strings").hint(format!("{} = [\"one\", \"two\"]", self.key))
        })?;
        if items.is_empty() {
            return Err(self.refuse(format!("`{}` is empty", self.key)));
        }
        items.iter().try_for_each(|item| item.text().map(drop))?;
        Ok(items)
    }

    pub fn words(self) -> Result<Vec<String>> {
        self.texts()?.into_iter().map(Self::text).collect()
    }

    pub fn json(self) -> Result<Value> {
        let out_of_range =
            || self.refuse(format!("`{}` is not a finite number of 64 bits", self.key));
        Ok(match self.value.get_ref() {
            DeValue::String(text) => text.as_ref().into(),
            DeValue::Boolean(truth) => (*truth).into(),
            DeValue::Datetime(time) => time.to_string().into(),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map_err(|_| out_of_range())?
                .into(),
            DeValue::Float(number) => number
                .as_str()
                .parse()
                .ok()
                .and_then(serde_json::Number::from_f64)
                .ok_or_else(out_of_range)?
                .into(),
            DeValue::Array(_) => {
                self.items().into_iter().flatten().map(Self::json).collect::<Result<_>>()?
            }
            DeValue::Table(_) => {
                let entries = self
                    .entries()?
                    .into_iter()
                    .map(|entry| Ok((entry.key.to_owned(), entry.json()?)));
                Value::Object(entries.collect::<Result<_>>()?)
            }
        })
    }
}
