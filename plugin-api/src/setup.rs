//! What a strategy is told before its first turn.

use std::any::type_name;
use std::cell::RefCell;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::table::Table;
use crate::wire::Refusal;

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
    /// Of the parameters that have been read by name: their defaults, and the first that is wrong.
    defaults: RefCell<Vec<(String, String)>>,
    mistake: RefCell<Option<Error>>,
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
        Self {
            seed,
            params: Table::new(params),
            defaults: RefCell::default(),
            mistake: RefCell::default(),
        }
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

    /// The parameter `name`, which is a number, a `bool` or a `String`, or else `default`.
    ///
    /// The host learns the name and the default. So it reports a parameter that is misspelt or of
    /// another type, and `turncoat tune` starts from the default.
    ///
    /// ```
    /// use std::collections::BTreeMap;
    /// use turncoat_plugin_api::Setup;
    ///
    /// let setup = Setup::new(7).with_params(&BTreeMap::from([("depth", 3)]))?;
    /// assert_eq!((setup.param("depth", 1), setup.param("greed", 0.5)), (3, 0.5));
    /// # Ok::<(), turncoat_plugin_api::Error>(())
    /// ```
    pub fn param<T: FromStr + ToString>(&self, name: &str, default: T) -> T {
        self.defaults.borrow_mut().push((name.to_owned(), default.to_string()));
        let Some(text) = self.params.text_of(name) else { return default };
        text.parse().unwrap_or_else(|_| {
            self.note_mistake(name, &text, type_name::<T>());
            default
        })
    }

    fn note_mistake(&self, name: &str, text: &str, wanted: &str) {
        let text = format!("parameter `{name}`: {text} is no `{wanted}`");
        let refusal = Refusal { text, parameter: Some(name.to_owned()), known: None };
        self.mistake.borrow_mut().get_or_insert(Error(refusal));
    }

    pub(crate) fn mistake(&self) -> Result<(), Error> {
        self.mistake.take().map_or(Ok(()), Err)
    }

    pub(crate) fn take_defaults(&self) -> Vec<(String, String)> {
        self.defaults.take()
    }

    pub(crate) fn unknown_parameter(&self) -> Option<String> {
        self.params.unknown_name()
    }

    pub(crate) fn into_known(self) -> Option<Vec<String>> {
        self.params.into_known()
    }
}
