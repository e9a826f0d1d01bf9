//! What a strategy is told before its first turn.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::table::Table;

/// The parameters and the seed of one seat in one game.
///
/// ```
/// use serde::{Deserialize, Serialize};
/// use turncoat_plugin_api::Setup;
///
/// #[derive(Default, Serialize, Deserialize)]
/// #[serde(default)]
/// struct Params {
///     depth: u32,
/// }
///
/// // The host makes this from `params = { depth = 3 }`; a unit test makes its own.
/// let setup = Setup::new(7).with_params(&Params { depth: 3 })?;
/// assert_eq!(setup.params::<Params>()?.depth, 3);
/// assert_eq!(setup.seed(), 7);
/// # Ok::<(), turncoat_plugin_api::Error>(())
/// ```
#[derive(Debug)]
pub struct Setup {
    seed: u64,
    params: Table,
}

impl Setup {
    /// A setup with no parameters, for a unit test.
    pub fn new(seed: u64) -> Self {
        Self::from_wire(seed, Vec::new())
    }

    /// The same setup with `params`, a struct or a map, for a unit test.
    pub fn with_params<T: Serialize>(self, params: &T) -> Result<Self, Error> {
        Ok(Self { params: Table::of(params)?, ..self })
    }

    pub(crate) fn from_wire(seed: u64, params: Vec<u8>) -> Self {
        Self { seed, params: Table::new(params) }
    }

    /// This seat's seed. A strategy that draws all its randomness from it plays repeatably.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The bot's `params` from the config, as a `T`. Give `T` `#[serde(default)]` to make them
    /// optional. The host reports a parameter that `T` has no field for.
    pub fn params<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.params.read("parameter")
    }

    pub(crate) fn unknown_parameter(&self) -> Option<String> {
        self.params.unknown_name()
    }

    pub(crate) fn into_known(self) -> Option<Vec<String>> {
        self.params.into_known()
    }
}
