//! Named values from the config: a bot's parameters, or a game's settings.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde::de::{self, DeserializeOwned, IgnoredAny, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};

use crate::Error;
use crate::table_reader::{self, Mistake};
use crate::wire::Refusal;

/// A MessagePack map that remembers which names were asked of it, so that the host can report the
/// others as misspelt.
#[derive(Debug)]
pub(crate) struct Table {
    bytes: Vec<u8>,
    /// The names read so far, or `None` once a type has been read that takes any name.
    known: RefCell<Option<Vec<String>>>,
}

impl Table {
    /// No bytes stand for an empty map.
    pub fn new(mut bytes: Vec<u8>) -> Self {
        if bytes.is_empty() {
            bytes = crate::wire::encode(&BTreeMap::<String, ()>::new());
        }
        Self { bytes, known: RefCell::new(Some(Vec::new())) }
    }

    pub fn of<T: Serialize>(values: &T) -> Result<Self, Error> {
        Ok(Self::new(rmp_serde::to_vec_named(values)?))
    }

    /// `noun` is what an error calls one value.
    pub fn read<T: DeserializeOwned>(&self, noun: &str) -> Result<T, Error> {
        let mut fields = None;
        let _ = T::deserialize(FieldNames(&mut fields));
        self.note_known(fields);
        table_reader::read(&self.bytes).map_err(|mistake| refuse(noun, mistake))
    }

    #[inline(never)]
    fn note_known(&self, fields: Option<&[&str]>) {
        match (fields, &mut *self.known.borrow_mut()) {
            (Some(fields), Some(known)) => known.extend(fields.iter().map(|&name| name.to_owned())),
            (_, known) => *known = None,
        }
    }

    /// The value of `name` as text, if it has one.
    pub fn text_of(&self, name: &str) -> Option<String> {
        self.note_known(Some(&[name]));
        let values: BTreeMap<String, serde_json::Value> =
            rmp_serde::from_slice(&self.bytes).ok()?;
        values.get(name).map(crate::wire::parameter_text)
    }

    /// A name in the map that nothing has asked for.
    pub fn unknown_name(&self) -> Option<String> {
        let given: BTreeMap<String, IgnoredAny> = rmp_serde::from_slice(&self.bytes).ok()?;
        let known = self.known.borrow();
        given.into_keys().find(|name| known.as_ref().is_some_and(|known| !known.contains(name)))
    }

    pub fn into_known(self) -> Option<Vec<String>> {
        self.known.into_inner()
    }
}

#[inline(never)]
fn refuse(noun: &str, mistake: Mistake) -> Error {
    let parameter = mistake.key().map(str::to_owned);
    let text = match parameter {
        Some(_) => format!("{noun} `{}`: {mistake}", mistake.path()),
        None => format!("{noun}s: {mistake}"),
    };
    Error(Refusal { text, parameter, known: None })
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
