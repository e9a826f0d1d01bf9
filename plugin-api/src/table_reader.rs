//! Reads a table's values into a user's types, with as little generic code as will do.
//!
//! A deserializer's generic code is optimised again after most edits of a bot. With `rmp_serde` and
//! `serde_path_to_error` that is two thirds of the starter's rebuild. So the bytes are parsed here,
//! in the API's crate, and only a walk over the parsed values is generic.

use std::fmt;

use rmpv::Value;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};
use serde::{Deserializer, forward_to_deserialize_any};

/// Reads MessagePack as `rmp_serde` writes it.
pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Mistake> {
    T::deserialize(Reader(&parse(bytes)?))
}

#[inline(never)]
fn parse(mut bytes: &[u8]) -> Result<Value, Mistake> {
    rmpv::decode::read_value(&mut bytes).map_err(de::Error::custom)
}

#[derive(Debug)]
pub struct Mistake {
    text: String,
    /// The keys and indices that lead to the value, the innermost first.
    steps: Vec<String>,
}

impl Mistake {
    /// The table's key under which it is.
    pub fn key(&self) -> Option<&str> {
        self.steps.last()?.strip_prefix('.')
    }

    /// Such as `weights.doors[2]`.
    pub fn path(&self) -> String {
        let path: String = self.steps.iter().rev().map(String::as_str).collect();
        path.strip_prefix('.').unwrap_or(&path).to_owned()
    }

    #[inline(never)]
    fn under(mut self, key: &Value) -> Self {
        self.steps.push(key.as_str().map_or_else(|| format!(".{key}"), |key| format!(".{key}")));
        self
    }

    #[inline(never)]
    fn at(mut self, index: usize) -> Self {
        self.steps.push(format!("[{index}]"));
        self
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for Mistake {}

impl de::Error for Mistake {
    fn custom<T: fmt::Display>(text: T) -> Self {
        Self { text: text.to_string(), steps: Vec::new() }
    }
}

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Value);

/// A value in the terms of a [`Visitor`].
enum Kind<'a> {
    Unit,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    Items(&'a [Value]),
    Entries(&'a [(Value, Value)]),
}

impl<'a> Reader<'a> {
    #[inline(never)]
    fn kind(self) -> Kind<'a> {
        let Self(value) = self;
        (value.as_bool().map(Kind::Bool))
            .or(value.as_u64().map(Kind::Unsigned))
            .or(value.as_i64().map(Kind::Signed))
            .or(value.as_f64().map(Kind::Float))
            .or(value.as_str().map(Kind::Text))
            .or(value.as_slice().map(Kind::Bytes))
            .or(value.as_array().map(|items| Kind::Items(items)))
            .or(value.as_map().map(|entries| Kind::Entries(entries)))
            .unwrap_or(Kind::Unit)
    }

    /// MessagePack has no 128-bit numbers, so they come as bytes.
    fn wide(self) -> Option<[u8; 16]> {
        self.0.as_slice().filter(|_| !self.0.is_str())?.try_into().ok()
    }
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Mistake;

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.kind() {
            Kind::Unit => visitor.visit_unit(),
            Kind::Bool(value) => visitor.visit_bool(value),
            Kind::Unsigned(value) => visitor.visit_u64(value),
            Kind::Signed(value) => visitor.visit_i64(value),
            Kind::Float(value) => visitor.visit_f64(value),
            Kind::Text(text) => visitor.visit_borrowed_str(text),
            Kind::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Kind::Items(items) => {
                let mut items = Items { items, taken: 0 };
                let value = visitor.visit_seq(&mut items)?;
                items.check_end().map(|()| value)
            }
            Kind::Entries(entries) => visitor.visit_map(Entries(entries)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        if self.0.is_nil() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match self.kind() {
            Kind::Entries([(name, content)]) => visitor.visit_enum(Variant { name, content }),
            _ => visitor.visit_enum(Variant { name: self.0, content: &Value::Nil }),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        match self.kind() {
            Kind::Items([]) => visitor.visit_unit(),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.wide() {
            Some(bytes) => visitor.visit_i128(i128::from_be_bytes(bytes)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        match self.wide() {
            Some(bytes) => visitor.visit_u128(u128::from_be_bytes(bytes)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit seq tuple
        tuple_struct map struct identifier
    }
}

struct Items<'a> {
    items: &'a [Value],
    taken: usize,
}

impl Items<'_> {
    #[inline(never)]
    fn check_end(&self) -> Result<(), Mistake> {
        if self.taken == self.items.len() {
            return Ok(());
        }
        Err(de::Error::invalid_length(self.items.len(), &self.taken.to_string().as_str()))
    }
}

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let Some(item) = self.items.get(self.taken) else { return Ok(None) };
        self.taken += 1;
        match seed.deserialize(Reader(item)) {
            Ok(value) => Ok(Some(value)),
            Err(mistake) => Err(mistake.at(self.taken - 1)),
        }
    }
}

/// The entries whose values have not been read.
struct Entries<'a>(&'a [(Value, Value)]);

impl<'de> MapAccess<'de> for Entries<'de> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Mistake> {
        let Some((key, _)) = self.0.first() else { return Ok(None) };
        match seed.deserialize(Reader(key)) {
            Ok(key) => Ok(Some(key)),
            Err(mistake) => Err(mistake.under(key)),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        let (key, value) = self.0.split_off_first().expect("a key is read before its value");
        seed.deserialize(Reader(value)).map_err(|mistake| mistake.under(key))
    }
}

struct Variant<'a> {
    name: &'a Value,
    content: &'a Value,
}

impl<'de> EnumAccess<'de> for Variant<'de> {
    type Error = Mistake;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Mistake> {
        Ok((seed.deserialize(Reader(self.name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'de> {
    type Error = Mistake;

    fn unit_variant(self) -> Result<(), Mistake> {
        self.newtype_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Mistake> {
        seed.deserialize(Reader(self.content)).map_err(|mistake| mistake.under(self.name))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Mistake> {
        Reader(self.content).deserialize_any(visitor).map_err(|mistake| mistake.under(self.name))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Mistake> {
        self.tuple_variant(0, visitor)
    }
}
