//! Where each of a match's settings was given.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::base::{Error, Location};

/// The line of each setting that comes from the config. The others are flags or defaults.
#[derive(Debug, Clone, Default)]
pub struct Origins(pub BTreeMap<String, Location>);

impl Origins {
    pub fn location(&self, key: &str) -> Option<&Location> {
        self.0.get(key)
    }

    /// The file that the value of `key` names. A path in the config starts at the config's folder.
    pub fn path(&self, key: &str, value: impl AsRef<Path>) -> PathBuf {
        self.location(key).map_or(Path::new(""), Location::folder).join(value)
    }

    /// A complaint about a setting, that names it as it was given.
    pub fn error(&self, key: &str, complaint: impl Display) -> Error {
        match self.location(key) {
            Some(location) => Error::new(format!("`{key}` {complaint}")).at(location),
            None => Error::usage(format!("--{} {complaint}", key.replace('_', "-"))),
        }
    }
}
