//! A file's JSON, which remembers what has been read. The rest is what the import has lost, so
//! nothing can be left out without being counted.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Checked;

pub(super) struct Json {
    content: Content,
    /// A list or object that has been opened may still have parts that are unread.
    is_read: Cell<bool>,
}

enum Content {
    Scalar(Value),
    List(Vec<Json>),
    /// Sorted by key. Of a repeated key, only the last can be read.
    Object(Vec<(String, Json)>),
}

/// The step in a path that stands for any element of a list.
pub(super) const ELEMENT: &str = "[]";

impl Json {
    /// A member, which does not count as read. Null is the same as absent.
    pub fn peek(&self, key: &str) -> Option<&Json> {
        let Content::Object(members) = &self.content else { return None };
        let (found, member) = members[..members.partition_point(|it| &*it.0 <= key)].last()?;
        (found == key && !matches!(member.content, Content::Scalar(Value::Null))).then_some(member)
    }

    /// Opens a member that is an object.
    pub fn object(&self, key: &str) -> Checked<Option<&Json>> {
        self.peek(key).map(|it| it.open().map_err(|cause| format!("{key}: {cause}"))).transpose()
    }

    /// Opens the object that an extension has here.
    pub fn extension(&self, name: &str) -> Checked<Option<&Json>> {
        self.object("extensions")?.map_or(Ok(None), |all| all.object(name))
    }

    /// Opens a member that is a list, but none of its elements.
    pub fn list(&self, key: &str) -> Checked<&[Json]> {
        match self.peek(key) {
            None => Ok(&[]),
            Some(Json { content: Content::List(elements), is_read }) => {
                is_read.set(true);
                Ok(elements)
            }
            Some(_) => Err(format!("{key}: it is not a list")),
        }
    }

    /// Opens an object in the list `key`.
    pub fn element(&self, key: &str, index: usize) -> Checked<&Json> {
        let element = super::element(self.list(key)?, key, index)?;
        element.open().map_err(|cause| format!("{key}[{index}]: {cause}"))
    }

    pub fn open(&self) -> Checked<&Self> {
        let Content::Object(_) = self.content else { return Err("it is not an object".into()) };
        self.is_read.set(true);
        Ok(self)
    }

    /// Reads the whole of a member.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Checked<Option<T>> {
        self.dismiss(key);
        self.glance(key)
    }

    /// Reads the whole of it.
    pub fn value<T: DeserializeOwned>(&self) -> Checked<T> {
        self.mark();
        serde_json::from_value(self.to_value()).map_err(|error| error.to_string())
    }

    /// As [`Self::get`], for a member that glTF requires.
    pub fn need<T: DeserializeOwned>(&self, key: &str) -> Checked<T> {
        self.get(key)?.ok_or_else(|| format!("it has no `{key}`"))
    }

    /// A member's value, which does not count as read.
    pub fn glance<T: DeserializeOwned>(&self, key: &str) -> Checked<Option<T>> {
        let value = self.peek(key).map(|member| serde_json::from_value(member.to_value()));
        value.transpose().map_err(|error| format!("{key}: {error}"))
    }

    /// Counts the whole of a member as read. The caller knows that it says nothing more.
    pub fn dismiss(&self, key: &str) {
        self.peek(key).into_iter().for_each(Self::mark);
    }

    /// Counts all of it as read.
    pub fn mark(&self) {
        self.is_read.set(true);
        self.parts().for_each(|(_, part)| part.mark());
    }

    pub fn is_read(&self) -> bool {
        self.is_read.get()
    }

    /// How many things it stands for: a list's elements, none for null, and otherwise one.
    pub fn count(&self) -> usize {
        match &self.content {
            Content::List(elements) => elements.len(),
            Content::Scalar(Value::Null) => 0,
            _ => 1,
        }
    }

    /// Its members with their keys, or its elements with [`ELEMENT`].
    pub fn parts(&self) -> impl Iterator<Item = (&str, &Json)> {
        let (elements, members) = match &self.content {
            Content::Scalar(_) => (&[][..], &[][..]),
            Content::List(elements) => (&elements[..], &[][..]),
            Content::Object(members) => (&[][..], &members[..]),
        };
        let elements = elements.iter().map(|element| (ELEMENT, element));
        elements.chain(members.iter().map(|(key, member)| (key.as_str(), member)))
    }

    fn to_value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(elements) => elements.iter().map(Self::to_value).collect(),
            Content::Object(_) => self.parts().map(|(key, it)| (key, it.to_value())).collect(),
        }
    }
}

/// The parser refuses deep nesting, so the recursion in this module is bounded.
impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self { content: input.deserialize_any(AnyValue)?, is_read: Cell::new(false) })
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Content;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Content, E> {
        Ok(Content::Scalar(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Content, E> {
        Ok(Content::Scalar(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Content, E> {
        Ok(Content::Scalar(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Content, E> {
        Ok(Content::Scalar(value.into()))
    }

    /// glTF lets an integer be written as `3.0` or `3e0`.
    fn visit_f64<E>(self, real: f64) -> Result<Content, E> {
        let whole = real as u64;
        Ok(Content::Scalar(if whole as f64 == real { whole.into() } else { real.into() }))
    }

    fn visit_str<E>(self, value: &str) -> Result<Content, E> {
        Ok(Content::Scalar(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Content, A::Error> {
        let elements = std::iter::from_fn(|| input.next_element().transpose());
        elements.collect::<Result<_, _>>().map(Content::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Content, A::Error> {
        let members = std::iter::from_fn(|| input.next_entry().transpose());
        let mut members: Vec<(String, Json)> = members.collect::<Result<_, _>>()?;
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Content::Object(members))
    }
}
