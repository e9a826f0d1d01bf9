//! The kinds of value that settings have in common.

use clap::Arg;
use serde::Deserialize;
use serde_json::{Map, Number, Value};

use super::kind::{Setting, mistyped};

/// A whole number from `MIN` to `MAX`.
pub struct Whole<const MIN: u64, const MAX: u64>;

impl<const MIN: u64, const MAX: u64> Setting for Whole<MIN, MAX> {
    type Value = u64;
    const VALUE_NAME: &'static str = "N";

    fn parse(text: &str) -> Result<u64, String> {
        let number = text.trim().parse().ok().filter(|number| (MIN..=MAX).contains(number));
        number.ok_or_else(|| format!("must be a whole number from {MIN} to {MAX}, not {text:?}"))
    }

    fn from_toml(value: toml::Value) -> Result<u64, String> {
        match value {
            toml::Value::Integer(number) => Self::parse(&number.to_string()),
            other => Err(mistyped("a whole number without quotes", &other)),
        }
    }
}

/// On as `--name`, and off as `--name=false`.
pub struct Switch;

impl Setting for Switch {
    type Value = bool;
    const VALUE_NAME: &'static str = "BOOL";

    fn parse(text: &str) -> Result<bool, String> {
        text.parse().map_err(|_| "must be true or false".into())
    }

    fn from_toml(value: toml::Value) -> Result<bool, String> {
        value.as_bool().ok_or_else(|| mistyped("true or false", &value))
    }

    fn flag(flag: Arg) -> Arg {
        flag.num_args(0..=1).require_equals(true).default_missing_value("true")
    }
}

pub struct Text;

impl Setting for Text {
    type Value = String;
    const VALUE_NAME: &'static str = "TEXT";

    fn parse(text: &str) -> Result<String, String> {
        Ok(text.to_owned())
    }
}

/// Text that the config may also give as a number, or as an array that stands for `A,B`.
pub struct Figures;

impl Setting for Figures {
    type Value = String;
    const VALUE_NAME: &'static str = "N";

    fn parse(text: &str) -> Result<String, String> {
        Ok(text.trim().to_owned())
    }

    fn from_toml(value: toml::Value) -> Result<String, String> {
        match value {
            toml::Value::Integer(_) | toml::Value::Float(_) => Ok(value.to_string()),
            toml::Value::Array(items) => {
                Ok(items.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
            }
            toml::Value::String(text) => Self::parse(&text),
            other => Err(mistyped("a number or a string", &other)),
        }
    }

    fn flag(flag: Arg) -> Arg {
        flag.allow_hyphen_values(true)
    }
}

/// A command: an array in the config, and as a flag, words quoted as in a shell.
pub struct Words;

impl Setting for Words {
    type Value = Vec<String>;
    const VALUE_NAME: &'static str = "COMMAND";

    fn parse(text: &str) -> Result<Vec<String>, String> {
        shlex::split(text).ok_or_else(|| "must be a command with its quotes closed".into())
    }

    fn from_toml(value: toml::Value) -> Result<Vec<String>, String> {
        match Vec::deserialize(value.clone()) {
            Ok(words) if Vec::is_empty(&words) => Err("is empty".into()),
            Ok(words) => Ok(words),
            Err(_) => Err(mistyped("an array of strings, such as [\"one\", \"two\"]", &value)),
        }
    }
}

/// Any TOML value that JSON can hold. Text that is no TOML value is a string.
pub struct Json;

impl Setting for Json {
    type Value = Value;
    const VALUE_NAME: &'static str = "VALUE";

    fn parse(text: &str) -> Result<Value, String> {
        text.trim().parse().map_or_else(|_| Ok(text.into()), Self::from_toml)
    }

    fn from_toml(value: toml::Value) -> Result<Value, String> {
        Ok(match value {
            toml::Value::String(text) => text.into(),
            toml::Value::Boolean(truth) => truth.into(),
            toml::Value::Datetime(time) => time.to_string().into(),
            toml::Value::Integer(number) => number.into(),
            toml::Value::Float(number) => {
                Number::from_f64(number).ok_or("holds a number that is not finite")?.into()
            }
            toml::Value::Array(items) => {
                items.into_iter().map(Self::from_toml).collect::<Result<_, _>>()?
            }
            table @ toml::Value::Table(_) => Table::from_toml(table)?.into(),
        })
    }
}

/// Named values: a table in the config, and `KEY=VALUE` on the command line.
pub struct Table;

impl Setting for Table {
    type Value = Map<String, Value>;
    const VALUE_NAME: &'static str = "KEY=VALUE";

    fn parse(text: &str) -> Result<Self::Value, String> {
        match text.split_once('=').map(|(key, value)| (key.trim(), value)) {
            None | Some(("", _)) => Err(format!("must be KEY=VALUE, not {text:?}")),
            Some((key, value)) => Ok(Map::from_iter([(key.to_owned(), Json::parse(value)?)])),
        }
    }

    fn from_toml(value: toml::Value) -> Result<Self::Value, String> {
        let toml::Value::Table(table) = value else { return Err(mistyped("a table", &value)) };
        table.into_iter().map(|(key, value)| Ok((key, Json::from_toml(value)?))).collect()
    }
}

pub struct FilePath;

impl Setting for FilePath {
    type Value = std::path::PathBuf;
    const VALUE_NAME: &'static str = "FILE";

    fn parse(text: &str) -> Result<Self::Value, String> {
        Ok(text.into())
    }
}
