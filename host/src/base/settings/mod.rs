//! Match settings. Each is declared once, with [`settings!`], and is then a flag and a config key.

mod kind;
mod lists;
mod origins;
mod values;

pub use kind::{Parsed, Setting, complete_flag};
pub use lists::{Sizes, Texts};
pub use origins::Origins;
pub use values::{Figures, FilePath, Switch, Table, Text, Whole, Words};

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
                #[serde(default, deserialize_with = "crate::base::settings::Parsed::once")]
                $name: Vec<$crate::base::settings::Parsed<$kind>>,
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
                [$(self.$name.first().map(|_| stringify!($name))),+].into_iter().flatten()
            }

            /// These values, and where there are none, those of `fallback`.
            pub fn or(self, fallback: Self) -> Self {
                Self { $($name: if self.$name.is_empty() { fallback.$name } else { self.$name },)+ }
            }

            pub fn with_defaults(self) -> $checked {
                $checked {
                    $($name: $crate::base::settings::Parsed::joined(self.$name)$(.unwrap_or_else(|| {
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
