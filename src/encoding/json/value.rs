//! Values and lists for serde. What is read stays [`Plain`] until a field gives it a type.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::graph::Plain;

/// Any value but `null`. serde_json bounds how deep they nest.
pub(crate) struct ParsedValue(pub Plain);

/// The members of a JSON object in order, with any that are repeated.
pub(super) struct Members<V>(pub Vec<(Cow<'static, str>, V)>);

impl<V> Default for Members<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl Members<ParsedValue> {
    pub fn into_plain(self) -> Vec<(Cow<'static, str>, Plain)> {
        self.0.into_iter().map(|(name, ParsedValue(value))| (name, value)).collect()
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Members<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for Members<V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("names and values in braces")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for ParsedValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PlainVisitor).map(ParsedValue)
    }
}

struct PlainVisitor;

impl<'de> Visitor<'de> for PlainVisitor {
    type Value = Plain;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Plain, E> {
        Err(E::custom("null is no field value; give one, or write \"nan\" for a NaN"))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Plain, E> {
        Ok(Plain::Boolean(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Plain, E> {
        Ok(Plain::Integer(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Plain, E> {
        Ok(value.try_into().map_or(Plain::Real(value as f64), Plain::Integer))
    }

    /// JSON tools turn `1` and `1.0` into each other, so a whole number is read as an integer,
    /// which real fields accept too. `-0` stays real, since no integer can hold it.
    fn visit_f64<E>(self, value: f64) -> Result<Plain, E> {
        let is_whole = value.abs() < 1e15 && (value as i64 as f64).to_bits() == value.to_bits();
        Ok(if is_whole { Plain::Integer(value as i64) } else { Plain::Real(value) })
    }

    fn visit_str<E>(self, text: &str) -> Result<Plain, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<Plain, A::Error> {
        let elements = Vec::deserialize(SeqAccessDeserializer::new(elements))?;
        Ok(Plain::List(elements.into_iter().map(|ParsedValue(element)| element).collect()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Plain, A::Error> {
        Ok(Plain::Record(Members::deserialize(MapAccessDeserializer::new(map))?.into_plain()))
    }
}

/// A struct in braces. serde would take a list for one too, and so misread `["1", "2"]`.
pub(super) struct Braced<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Braced<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(BracedVisitor(PhantomData))
    }
}

struct BracedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for BracedVisitor<T> {
    type Value = Braced<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"keys and values in braces, as in {"to": "12"}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Braced<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Braced)
    }
}

/// A list that is written as its elements are made.
pub(super) struct LazyList<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for LazyList<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
