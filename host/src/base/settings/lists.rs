//! The kinds of setting that take a list: an array in the config, or a flag that is repeated.

use clap::Arg;

use super::kind::{Append, Setting, mistyped};
use super::values::{Figures, Text};

/// One text or several. Nothing in a text separates it, so a path may have any character.
pub struct Texts;

impl Setting for Texts {
    type Value = Vec<String>;
    const VALUE_NAME: &'static str = Text::VALUE_NAME;
    const APPEND: Option<Append<Vec<String>>> = Some(Vec::extend);

    fn parse(text: &str) -> Result<Vec<String>, String> {
        Ok(vec![Text::parse(text)?])
    }

    fn from_toml(value: toml::Value) -> Result<Vec<String>, String> {
        items(value)?.into_iter().map(Text::from_toml).collect()
    }
}

/// One size or several, as text for a game to read. An array of exactly two numbers is the one
/// text `A,B`, since a game may take that for a width and a height.
pub struct Sizes;

impl Setting for Sizes {
    type Value = Vec<String>;
    const VALUE_NAME: &'static str = Figures::VALUE_NAME;
    const APPEND: Option<Append<Vec<String>>> = Some(Vec::extend);

    fn parse(text: &str) -> Result<Vec<String>, String> {
        Ok(vec![Figures::parse(text)?])
    }

    fn from_toml(value: toml::Value) -> Result<Vec<String>, String> {
        let is_pair =
            |items: &Vec<_>| items.len() == 2 && items.iter().all(toml::Value::is_integer);
        if value.as_array().is_some_and(is_pair) {
            return Ok(vec![Figures::from_toml(value)?]);
        }
        let size = |item: toml::Value| match item {
            toml::Value::Array(_) => {
                Err(mistyped("a list of numbers or strings", &item) + " of arrays")
            }
            _ => Figures::from_toml(item),
        };
        items(value)?.into_iter().map(size).collect()
    }

    fn flag(flag: Arg) -> Arg {
        Figures::flag(flag)
    }
}

fn items(value: toml::Value) -> Result<Vec<toml::Value>, String> {
    match value {
        toml::Value::Array(items) if items.is_empty() => Err("is empty".into()),
        toml::Value::Array(items) => Ok(items),
        one => Ok(vec![one]),
    }
}
