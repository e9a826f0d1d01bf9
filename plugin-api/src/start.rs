//! What the rules are told before the first turn.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::table::Table;
use crate::{Error, wire};

/// The seed, seats, settings and map of one game.
///
/// ```
/// use std::collections::BTreeMap;
/// use turncoat_plugin_api::Start;
///
/// // The host makes this from the match; a unit test makes its own.
/// let start = Start::new(7, 2).with_settings(&BTreeMap::from([("stones", 21)]))?;
/// assert_eq!(start.settings::<BTreeMap<String, u32>>()?["stones"], 21);
/// assert_eq!(start.with_map("#.#").map(), Some("#.#"));
/// # Ok::<(), turncoat_plugin_api::Error>(())
/// ```
#[derive(Debug)]
pub struct Start {
    seed: u64,
    seats: usize,
    settings: Table,
    map: Option<String>,
}

impl Start {
    /// A start with no settings and no map, for a unit test.
    pub fn new(seed: u64, seats: usize) -> Self {
        Self::from_wire(wire::game::New { seed, seats, ..Default::default() })
    }

    /// The same start with `settings`, a struct or a map, for a unit test.
    pub fn with_settings<T: Serialize>(self, settings: &T) -> Result<Self, Error> {
        Ok(Self { settings: Table::of(settings)?, ..self })
    }

    /// The same start with the text of a map file, for a unit test.
    pub fn with_map(self, map: &str) -> Self {
        Self { map: Some(map.to_owned()), ..self }
    }

    pub(crate) fn from_wire(new: wire::game::New) -> Self {
        Self { seed: new.seed, seats: new.seats, settings: Table::new(new.settings), map: new.map }
    }

    /// The source of all chance. It is the same for all games of a round, so that every bot meets
    /// the same luck in every seat.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of seats, which is within [`Rules::SEATS`](crate::Rules::SEATS).
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// The match's `settings` and `--set` values, as a `T`. Give `T` `#[serde(default)]` to make
    /// them optional. The host reports a setting that `T` has no field for.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.settings.read("setting")
    }

    /// The text of this round's map file, if the match has a `map`. Its lines end in `\n`.
    pub fn map(&self) -> Option<&str> {
        self.map.as_deref()
    }

    pub(crate) fn into_known(self) -> Option<Vec<String>> {
        self.settings.into_known()
    }
}
