//! How a kind of setting is read from a flag and from TOML.

use std::str::FromStr;

use clap::{Arg, ArgAction};
use serde::{Deserialize, Deserializer, de};

pub type Append<V> = fn(&mut V, V);

/// How one kind of setting is read. An error completes the sentence that begins with its name.
pub trait Setting: 'static {
    type Value: Clone + Send + Sync;

    /// What stands for the value in `--help`.
    const VALUE_NAME: &'static str;

    /// Adds a later value to the earlier ones, if the flag may be repeated.
    const APPEND: Option<Append<Self::Value>> = None;

    /// Reads a flag's value.
    fn parse(text: &str) -> Result<Self::Value, String>;

    fn from_toml(value: toml::Value) -> Result<Self::Value, String> {
        match value {
            toml::Value::String(text) => Self::parse(&text),
            other => Err(mistyped("a string in quotes", &other)),
        }
    }

    /// Adds what this kind of setting needs to its flag.
    fn flag(flag: Arg) -> Arg {
        flag.allow_negative_numbers(true)
    }
}

pub fn mistyped(expected: &str, found: &toml::Value) -> String {
    let article = if found.type_str().starts_with(['a', 'i']) { "an" } else { "a" };
    format!("must be {expected}, not {article} {}", found.type_str())
}

/// The value of an `S`, as clap and serde read it.
pub struct Parsed<S: Setting>(pub S::Value);

impl<S: Setting> Parsed<S> {
    /// The one value that all uses of a flag come to.
    pub fn joined(uses: Vec<Self>) -> Option<S::Value> {
        uses.into_iter().map(|parsed| parsed.0).reduce(|mut all, next| {
            S::APPEND.inspect(|append| append(&mut all, next));
            all
        })
    }

    /// A key in the config is like one use of its flag.
    pub fn once<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Self>, D::Error> {
        Ok(vec![Self::deserialize(deserializer)?])
    }
}

impl<S: Setting> Clone for Parsed<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Setting> FromStr for Parsed<S> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        S::parse(text).map(Self)
    }
}

impl<'de, S: Setting> Deserialize<'de> for Parsed<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        S::from_toml(toml::Value::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}

/// Completes the flag of an `S`, whose help is its doc line.
pub fn complete_flag<S: Setting>(flag: Arg, heading: &'static str, default: &[&str]) -> Arg {
    let help = flag.get_help().map(ToString::to_string).unwrap_or_default();
    let help = match default {
        [] | ["" | "false"] => help,
        [default, ..] => format!("{help} [default: {default}]"),
    };
    let action = if S::APPEND.is_some() { ArgAction::Append } else { ArgAction::Set };
    S::flag(flag.action(action).help(help).help_heading(heading).value_name(S::VALUE_NAME))
}
