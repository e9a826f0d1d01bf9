//! Writes a game's own values, and refuses those that would arrive as other values.

use std::any::type_name;

use serde::de::DeserializeOwned;
use serde::de::value::Error as Loss;
use serde::ser::{self, Error as _, Serialize, Serializer};

use crate::Error;

/// `value` as MessagePack.
pub fn to_bytes<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, Error> {
    let refuse = |cause: &dyn ToString| unwritable(type_name::<T>(), "", cause);
    value.serialize(Format::MessagePack).map_err(|loss| refuse(&loss))?;
    let mut bytes = Vec::with_capacity(256);
    rmp_serde::encode::write_named(&mut bytes, value).map_err(|error| refuse(&error))?;
    Ok(bytes)
}

/// Reads what [`to_bytes`] wrote.
pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    super::decode(bytes).map_err(|error| {
        Error::new(format_args!("a `{}` cannot be read: {error}", type_name::<T>()))
    })
}

/// `value` as JSON.
pub fn to_json<T: Serialize>(value: &T) -> Result<String, Error> {
    let refuse = |cause: &dyn ToString| unwritable(type_name::<T>(), " as JSON", cause);
    value.serialize(Format::Json).map_err(|loss| refuse(&loss))?;
    serde_json::to_string(value).map_err(|error| refuse(&error))
}

#[inline(never)]
fn unwritable(name: &str, form: &str, cause: &dyn ToString) -> Error {
    Error::new(format_args!("a `{name}` cannot be written{form}: {}", cause.to_string()))
}

/// A serializer that writes nothing, and fails on what the format would change without a word.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    MessagePack,
    Json,
}

/// How the format writes a value.
#[derive(PartialEq)]
enum Written {
    AsNull,
    Otherwise,
}

type Checked = Result<Written, Loss>;

macro_rules! never_lost {
    ($($method:ident($($argument:ty),*);)*) => {$(
        #[inline]
        fn $method(self, $(_: $argument),*) -> Checked {
            Ok(Written::Otherwise)
        }
    )*};
}

macro_rules! opens_a_container {
    ($($method:ident($($argument:ty),*);)*) => {$(
        #[inline]
        fn $method(self, $(_: $argument),*) -> Result<Self, Loss> {
            Ok(self)
        }
    )*};
}

impl Serializer for Format {
    type Ok = Written;
    type Error = Loss;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    never_lost! {
        serialize_bool(bool);
        serialize_i8(i8);
        serialize_i16(i16);
        serialize_i32(i32);
        serialize_i64(i64);
        serialize_i128(i128);
        serialize_u8(u8);
        serialize_u16(u16);
        serialize_u32(u32);
        serialize_u64(u64);
        serialize_u128(u128);
        serialize_char(char);
        serialize_str(&str);
        serialize_bytes(&[u8]);
        serialize_unit_variant(&'static str, u32, &'static str);
    }

    opens_a_container! {
        serialize_seq(Option<usize>);
        serialize_tuple(usize);
        serialize_tuple_struct(&'static str, usize);
        serialize_tuple_variant(&'static str, u32, &'static str, usize);
        serialize_map(Option<usize>);
        serialize_struct(&'static str, usize);
        serialize_struct_variant(&'static str, u32, &'static str, usize);
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        *self == Self::Json
    }

    #[inline]
    fn serialize_f32(self, number: f32) -> Checked {
        self.float("f32", number.into())
    }

    #[inline]
    fn serialize_f64(self, number: f64) -> Checked {
        self.float("f64", number)
    }

    #[inline]
    fn serialize_none(self) -> Checked {
        Ok(Written::AsNull)
    }

    #[inline]
    fn serialize_unit(self) -> Checked {
        Ok(Written::AsNull)
    }

    /// MessagePack has an empty array for it.
    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Checked {
        Ok(if self == Self::Json { Written::AsNull } else { Written::Otherwise })
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Checked {
        match value.serialize(self)? {
            Written::AsNull => Err(lost_some(type_name::<T>())),
            Written::Otherwise => Ok(Written::Otherwise),
        }
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Checked {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        _: &'static str,
        value: &T,
    ) -> Checked {
        value.serialize(self).map(|_| Written::Otherwise)
    }
}

impl Format {
    #[inline]
    fn float(self, name: &str, number: f64) -> Checked {
        if self == Self::Json && !number.is_finite() {
            return Err(Loss::custom(format_args!("its `{name}` {number} would arrive as null")));
        }
        Ok(Written::Otherwise)
    }
}

#[inline(never)]
fn lost_some(inner: &str) -> Loss {
    Loss::custom(format_args!(
        "a `Some` of its `Option<{inner}>` holds nothing, and would arrive as `None`; \
         use an enum of your own in its place"
    ))
}

macro_rules! container {
    ($($name:ident { $($method:ident($($key:ty)?);)* })*) => {$(
        impl ser::$name for Format {
            type Ok = Written;
            type Error = Loss;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? item: &T) -> Result<(), Loss> {
                item.serialize(*self).map(drop)
            })*

            #[inline]
            fn end(self) -> Checked {
                Ok(Written::Otherwise)
            }
        }
    )*};
}

container! {
    SerializeSeq { serialize_element(); }
    SerializeTuple { serialize_element(); }
    SerializeTupleStruct { serialize_field(); }
    SerializeTupleVariant { serialize_field(); }
    SerializeMap { serialize_key(); serialize_value(); }
    SerializeStruct { serialize_field(&'static str); }
    SerializeStructVariant { serialize_field(&'static str); }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[derive(serde::Serialize)]
    struct Wrapped(Option<u8>);

    #[test]
    fn a_some_that_would_arrive_as_none_is_refused_wherever_it_lies() {
        let nested = BTreeMap::from([(1, vec![(2, Some(Wrapped(None)))])]);
        let error = to_bytes(&nested).unwrap_err().to_string();
        assert!(error.contains("tests::Wrapped>` holds nothing"), "{error}");
        assert!(to_bytes(&Some(())).is_err() && to_json(&Some(None::<u8>)).is_err());
    }

    #[test]
    fn what_a_format_keeps_is_written() {
        let value = (Some(Some(1)), None::<Option<u8>>, f64::INFINITY, u128::MAX);
        let read: (Option<Option<u8>>, Option<Option<u8>>, f64, u128) =
            from_bytes(&to_bytes(&value).unwrap()).unwrap();
        assert_eq!(read, value);
        assert!(to_json(&value).unwrap_err().to_string().contains("its `f64` inf"));
    }
}
