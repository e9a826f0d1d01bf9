//! Finds a legal action at random, even for rules that list none.

use serde::Deserialize;
use serde::de::value::{Error as DeError, U32Deserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

use crate::wire::encode;
use crate::{Game, Rules};

/// Bounds on the numbers in a guess. A wide one finds actions most evenly, and a narrow one soonest.
const BOUNDS: [u64; 5] = [4096, 256, 32, 8, 3];
const GUESSES_PER_BOUND: usize = 20;
const MOST_GUESSES: usize = 20_000;
/// The values in one guess, which also ends the recursion of a type that holds itself.
const MOST_VALUES: u32 = 200;

/// One of the listed actions, or else a guess at the action's type that the rules accept.
pub fn random_action<G: Game, R: Rules<G>>(rules: &R, seat: usize, seed: u64) -> Option<Vec<u8>> {
    let mut rng = SplitMix(seed);
    let mut listed: Vec<Vec<u8>> = rules.legal_actions(seat).iter().map(encode).collect();
    if !listed.is_empty() {
        // They may come in a hash set's order, which differs from run to run.
        listed.sort();
        return Some(listed.swap_remove(rng.below(listed.len() as u64) as usize));
    }
    let mut guesses = 0;
    while guesses < MOST_GUESSES {
        // The variants stay while the numbers are tried, or those with no numbers would always win.
        let shape = rng.below(u64::MAX);
        for bound in BOUNDS.into_iter().flat_map(|bound| [bound; GUESSES_PER_BOUND]) {
            let (shape, first) = (SplitMix(shape), rng.below(u64::MAX));
            let mut guesser =
                Guesser { shape, numbers: SplitMix(first), bound, values_left: MOST_VALUES };
            match G::Action::deserialize(&mut guesser) {
                Ok(action) if rules.check(seat, &action).is_ok() => return Some(encode(&action)),
                _ => guesses += 1,
            }
            if guesser.numbers.0 == first {
                break;
            }
        }
    }
    None
}

struct SplitMix(u64);

impl SplitMix {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) % bound.max(1)
    }
}

/// A deserializer that makes up whatever it is asked for.
struct Guesser {
    /// Decides variants and options.
    shape: SplitMix,
    /// Decides all else.
    numbers: SplitMix,
    bound: u64,
    values_left: u32,
}

impl Guesser {
    fn below(&mut self, bound: u64) -> u64 {
        self.numbers.below(bound)
    }

    fn signed(&mut self) -> i64 {
        self.below(2 * self.bound - 1) as i64 - (self.bound as i64 - 1)
    }

    fn letter(&mut self) -> char {
        const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        LETTERS[self.below(LETTERS.len() as u64) as usize].into()
    }

    fn spend(&mut self) -> Result<&mut Self, DeError> {
        let left = self.values_left.checked_sub(1);
        self.values_left = left.ok_or_else(|| de::Error::custom("the guess is too large"))?;
        Ok(self)
    }

    fn items(&mut self, left: usize) -> Items<'_> {
        Items { guesser: self, left }
    }
}

macro_rules! guess {
    ($($($method:ident)+ => |$guesser:ident, $visitor:ident| $body:expr;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value, DeError> {
            let $guesser = self.spend()?;
            $body
        }
    )+)+};
}

impl<'de> Deserializer<'de> for &mut Guesser {
    type Error = DeError;

    guess! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_any
            => |it, visitor| visitor.visit_u64(it.below(it.bound));
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
            => |it, visitor| visitor.visit_i64(it.signed());
        deserialize_f32 deserialize_f64 => |it, visitor| visitor.visit_f64(it.signed() as f64 / 8.0);
        deserialize_bool => |it, visitor| visitor.visit_bool(it.below(2) == 0);
        deserialize_char => |it, visitor| visitor.visit_char(it.letter());
        deserialize_str deserialize_string deserialize_identifier
            => |it, visitor| visitor.visit_string((0..=it.below(2)).map(|_| it.letter()).collect());
        deserialize_option
            => |it, visitor| if it.shape.below(4) == 0 { visitor.visit_none() } else { visitor.visit_some(it) };
        deserialize_unit deserialize_ignored_any => |_it, visitor| visitor.visit_unit();
        deserialize_seq deserialize_bytes deserialize_byte_buf => |it, visitor| {
            let length = it.below(it.bound.min(9)) as usize;
            visitor.visit_seq(it.items(length))
        };
        deserialize_map => |it, visitor| {
            let length = it.below(it.bound.min(5)) as usize;
            visitor.visit_map(it.items(length))
        };
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        visitor.visit_newtype_struct(self.spend()?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        visitor.visit_seq(self.spend()?.items(length))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, DeError> {
        self.deserialize_tuple(fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, DeError> {
        visitor.visit_enum(self.spend()?.items(variants.len()))
    }
}

/// The items of a sequence or a map, or the variants of an enum.
struct Items<'a> {
    guesser: &'a mut Guesser,
    left: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = DeError;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, DeError> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.guesser).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = DeError;

    fn next_key_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, DeError> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value, DeError> {
        seed.deserialize(&mut *self.guesser)
    }
}

impl<'de> de::EnumAccess<'de> for Items<'_> {
    type Error = DeError;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), DeError> {
        let variant = self.guesser.shape.below(self.left as u64) as u32;
        Ok((seed.deserialize(U32Deserializer::<DeError>::new(variant))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Items<'_> {
    type Error = DeError;

    fn unit_variant(self) -> Result<(), DeError> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, DeError> {
        seed.deserialize(self.guesser)
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, DeError> {
        self.guesser.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, DeError> {
        self.guesser.deserialize_tuple(fields.len(), visitor)
    }
}
