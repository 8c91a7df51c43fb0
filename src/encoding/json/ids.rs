//! The ids that a file gives its objects, and the references that use them.

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexSet;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

use crate::graph::{External, Handle};

/// An id as it is written. Most are plain numbers, and need no string.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Number(u32),
    Text(Box<str>),
}

/// What an entry of a list leads to, as it is written.
pub(super) enum Reference {
    Object(Name),
    External(External),
}

/// A [`Name`] as a number, so that a forward reference is cheap to keep until it can be resolved.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum InternedId {
    Number(u32),
    Text(u32),
}

/// Finds objects by id. An object whose id is its position, as in what we write, costs one byte.
#[derive(Default)]
pub(super) struct Ids {
    texts: IndexSet<Box<str>>,
    is_in_place: Vec<bool>,
    displaced: HashMap<InternedId, Handle>,
}

impl Ids {
    pub fn symbol(&mut self, name: Name) -> InternedId {
        match name {
            Name::Number(number) => InternedId::Number(number),
            Name::Text(text) => InternedId::Text(self.texts.insert_full(text).0 as u32),
        }
    }

    pub fn name(&self, symbol: InternedId) -> Name {
        match symbol {
            InternedId::Number(number) => Name::Number(number),
            InternedId::Text(index) => Name::Text(self.texts[index as usize].clone()),
        }
    }

    /// Gives the next object its id, and says whether that was free.
    pub fn define(&mut self, id: InternedId) -> bool {
        let is_free = self.find(id).is_none();
        let position = self.is_in_place.len() as u32;
        self.is_in_place.push(id == InternedId::Number(position));
        if id != InternedId::Number(position) {
            self.displaced.insert(id, Handle(position));
        }
        is_free
    }

    pub fn find(&self, id: InternedId) -> Option<Handle> {
        match id {
            InternedId::Number(n) if self.is_in_place.get(n as usize) == Some(&true) => {
                Some(Handle(n))
            }
            _ => self.displaced.get(&id).copied(),
        }
    }

    /// The ids that are no numbers, to suggest one from.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let texts = (0..).zip(&self.texts);
        texts
            .filter(|&(index, _)| self.find(InternedId::Text(index)).is_some())
            .map(|(_, text)| &**text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Number(number) => number.fmt(f),
            Name::Text(text) => text.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Reference::deserialize(deserializer)? {
            Reference::Object(name) => Ok(name),
            Reference::External(_) => {
                Err(de::Error::custom("expected the id of an object in this file"))
            }
        }
    }
}

impl<'de> Deserialize<'de> for Reference {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ReferenceVisitor)
    }
}

struct ReferenceVisitor;

impl<'de> Visitor<'de> for ReferenceVisitor {
    type Value = Reference;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id in quotes")
    }

    fn visit_str<E: de::Error>(self, id: &str) -> Result<Reference, E> {
        // Reports print ids unescaped, so an id must be safe to print.
        if id.is_empty() || id.trim() != id || id.contains(char::is_control) {
            return Err(E::custom(format_args!(
                "{id:?} is no id; use some text without control characters or outer spaces"
            )));
        }
        let number = id.parse().ok().filter(|_| id == "0" || !id.starts_with(['0', '+']));
        Ok(Reference::Object(number.map_or_else(|| Name::Text(id.into()), Name::Number)))
    }

    fn visit_u64<E: de::Error>(self, id: u64) -> Result<Reference, E> {
        self.visit_str(&id.to_string())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Reference, A::Error> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            urn: String,
            label: String,
        }
        let Keys { urn, label } = Keys::deserialize(MapAccessDeserializer::new(map))?;
        Ok(Reference::External(External { urn, label }))
    }
}
