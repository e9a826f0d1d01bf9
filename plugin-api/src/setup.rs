//! What a strategy is told before its first turn.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};

use crate::Error;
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
    params: Vec<u8>,
    /// The names read so far, or `None` once a type has been read that takes any name.
    known: RefCell<Option<Vec<String>>>,
}

impl Setup {
    /// A setup with no parameters, for a unit test.
    pub fn new(seed: u64) -> Self {
        Self::from_wire(seed, Vec::new())
    }

    /// The same setup with `params`, a struct or a map, for a unit test.
    pub fn with_params<T: Serialize>(self, params: &T) -> Result<Self, Error> {
        Ok(Self { params: rmp_serde::to_vec_named(params)?, ..self })
    }

    pub(crate) fn from_wire(seed: u64, mut params: Vec<u8>) -> Self {
        if params.is_empty() {
            params = crate::wire::encode(&BTreeMap::<String, ()>::new());
        }
        Self { seed, params, known: RefCell::new(Some(Vec::new())) }
    }

    /// This seat's seed. A strategy that draws all its randomness from it plays repeatably.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The bot's `params` from the config, as a `T`. Give `T` `#[serde(default)]` to make them
    /// optional. The host reports a parameter that `T` has no field for.
    pub fn params<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let mut fields = None;
        let _ = T::deserialize(FieldNames(&mut fields));
        match (fields, &mut *self.known.borrow_mut()) {
            (Some(fields), Some(known)) => known.extend(fields.iter().map(|&name| name.to_owned())),
            (_, known) => *known = None,
        }
        let mut reader = rmp_serde::Deserializer::from_read_ref(&self.params);
        serde_path_to_error::deserialize(&mut reader).map_err(|error| {
            let parameter = error.path().iter().next().map(ToString::to_string);
            let text = match parameter {
                Some(_) => format!("parameter `{}`: {}", error.path(), error.inner()),
                None => format!("parameters: {}", error.inner()),
            };
            Error(Refusal { text, parameter, known: None })
        })
    }

    pub(crate) fn into_known(self) -> Option<Vec<String>> {
        self.known.into_inner()
    }
}

/// Learns a struct's field names, which serde hands to the deserializer, and reads nothing.
struct FieldNames<'a>(&'a mut Option<&'static [&'static str]>);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("only the names are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = Some(fields);
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
