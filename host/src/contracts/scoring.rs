//! How the scores of a game for one seat are counted, and the case that a task's game is on.

use serde::{Deserialize, Serialize};

use crate::base::settings::Setting;
use crate::base::text;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// Each game counts as a percentage of the best score on its board.
    Relative,
    #[default]
    #[serde(other)]
    Absolute,
}

/// What a record says of its input file, beside the name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Of its text.
    pub hash: String,
    /// Those at the start of its first line.
    pub numbers: Vec<f64>,
}

impl Scoring {
    pub fn is_absolute(&self) -> bool {
        *self == Self::Absolute
    }

    pub fn is_relative(self) -> bool {
        self == Self::Relative
    }
}

impl Setting for Scoring {
    type Value = Self;
    const VALUE_NAME: &'static str = "KIND";

    fn parse(name: &str) -> Result<Self, String> {
        match text::canonical(name).as_str() {
            "absolute" => Ok(Self::Absolute),
            "relative" => Ok(Self::Relative),
            _ => Err(format!("must be absolute or relative, not {name:?}")),
        }
    }
}
