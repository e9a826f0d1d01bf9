//! Match settings. Each is declared once, with [`settings!`], and is then a flag and a config key.

mod origins;
mod values;

use std::str::FromStr;

use clap::Arg;
use serde::{Deserialize, Deserializer, de};

pub use origins::Origins;
pub use values::{Figures, FilePath, Switch, Table, Text, Whole, Words};

/// How one kind of setting is read. An error completes the sentence that begins with its name.
pub trait Setting: 'static {
    type Value: Clone + Send + Sync;

    /// What stands for the value in `--help`.
    const VALUE_NAME: &'static str;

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
    S::flag(flag.help(help).help_heading(heading).value_name(S::VALUE_NAME))
}

/// Declares a group of settings in its two shapes: `$given`, as the user gave them in flags or in
/// the config, and `$checked`, which the rest of the host reads.
///
/// A field is `name: Kind` or `name: Kind = "default"`, where `Kind` is a [`Setting`]. One without
/// a default is an `Option` in `$checked`.
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        $checked:ident from $given:ident, $heading:literal {
            $(#[doc = $help:literal] $name:ident: $kind:ty $(= $default:literal)?,)+
        }
    ) => {
        #[derive(Clone, Default, clap::Args, serde::Deserialize)]
        $(#[command(mut_arg(stringify!($name), |flag| {
            $crate::base::settings::complete_flag::<$kind>(flag, $heading, &[$($default)?])
        }))])+
        pub struct $given {
            $(
                #[arg(long, help = $help.trim())]
                $name: Option<$crate::base::settings::Parsed<$kind>>,
            )+
        }

        $(#[$attribute])*
        #[derive(Clone)]
        pub struct $checked {
            $(#[doc = $help] pub $name: $crate::base::settings::settings!(@type $kind $(, $default)?),)+
        }

        #[allow(dead_code, reason = "not every group is used in every way")]
        impl $given {
            pub const KEYS: &[&str] = &[$(stringify!($name)),+];

            /// The keys that have a value.
            pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
                [$(self.$name.as_ref().map(|_| stringify!($name))),+].into_iter().flatten()
            }

            /// These values, and where there are none, those of `fallback`.
            pub fn or(self, fallback: Self) -> Self {
                Self { $($name: self.$name.or(fallback.$name),)+ }
            }

            pub fn with_defaults(self) -> $checked {
                $checked {
                    $($name: self.$name.map(|parsed| parsed.0)$(.unwrap_or_else(|| {
                        <$kind as $crate::base::settings::Setting>::parse($default)
                            .expect("a default is a valid value")
                    }))?,)+
                }
            }
        }
    };
    (@type $kind:ty) => { Option<<$kind as $crate::base::settings::Setting>::Value> };
    (@type $kind:ty, $default:literal) => { <$kind as $crate::base::settings::Setting>::Value };
}

pub(crate) use settings;
