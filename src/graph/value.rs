//! Field values, read in place from the arena.
//!
//! Packed, an integer, code, enumeration or set is 32 bits and a real is its IEEE bits, all
//! little-endian. A record is its members, a union its tag and its arm, and an array or text its
//! elements, after a count unless the length is fixed. So a value needs no siblings to be read,
//! and equal values have equal bytes.

use std::borrow::Cow;
use std::fmt;
use std::ops::Bound::{self, Excluded, Included, Unbounded};

use crate::schema::{Arm, Field, Kind, Type};

pub(crate) type Interval = (Bound<f64>, Bound<f64>);

/// A field's value, or a part of one, borrowed from its transmittal.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    ty: &'static Type,
    /// Starts with the value, and may run on past it.
    bytes: &'a [u8],
}

/// What a [`Value`] is made of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Shape<'a> {
    /// An integer, code, enumeration or set.
    Integer(i64),
    /// A real number.
    Real(f64),
    /// A run of characters, which ought to be UTF-8.
    Text(&'a [u8]),
    /// A record.
    Record(Members<'a>),
    /// The name and value of a union's selected arm.
    Union(&'static str, Value<'a>),
    /// An array. A matrix goes row by row.
    Array(Elements<'a>),
}

impl<'a> Value<'a> {
    /// `bytes` must start with a packed value of the type.
    pub(crate) fn new(ty: &'static Type, bytes: &'a [u8]) -> Self {
        Self { ty, bytes }
    }

    /// What it is made of.
    pub fn shape(self) -> Shape<'a> {
        match self.ty.kind {
            Kind::Float => Shape::Real(f32::from_bits(self.word()).into()),
            Kind::LongFloat => Shape::Real(f64::from_le_bytes(self.chunk())),
            Kind::Record(..) => Shape::Record(self.members()),
            Kind::Union(arms) => {
                let (arm, value) = self.select(arms);
                Shape::Union(arm.name, value)
            }
            Kind::Array(..) => Shape::Array(self.elements()),
            Kind::Text(length) => {
                let (count, bytes) = self.counted(length);
                Shape::Text(&bytes[..count])
            }
            Kind::Integer(integer) | Kind::Enum(integer, _) => {
                Shape::Integer(integer.widen(self.word()))
            }
            Kind::Code(_) => Shape::Integer(self.word().cast_signed().into()),
            Kind::Set(_) => Shape::Integer(self.word().into()),
        }
    }

    /// A record's member, or a union's arm if that is the one selected.
    #[inline]
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        match self.arm() {
            Some((arm, value)) => (arm.name == name).then_some(value),
            None => self.fields().find(|(field, _)| field.name == name).map(|(_, value)| value),
        }
    }

    /// The number of an integer, code, enumeration or set.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        Some(self.ty.integer()?.widen(self.word()))
    }

    /// The value of a real or an integer.
    #[inline]
    pub fn as_f64(self) -> Option<f64> {
        match self.ty.kind {
            Kind::Float => Some(f32::from_bits(self.word()).into()),
            Kind::LongFloat => Some(f64::from_le_bytes(self.chunk())),
            _ => self.as_i64().map(|integer| integer as f64),
        }
    }

    /// The characters of a string, URL or URN.
    pub fn as_bytes(self) -> Option<&'a [u8]> {
        match self.get("characters").unwrap_or(self).shape() {
            Shape::Text(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// [`Self::as_bytes`] as text, with U+FFFD for whatever is not UTF-8.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        self.as_bytes().map(String::from_utf8_lossy)
    }

    /// The label of an enumeration's value or an EDCS code, if it is a listed one.
    pub fn label(self) -> Option<&'static str> {
        self.label_within(None)
    }

    /// Whether a set has the member with this label.
    pub fn contains(self, label: &str) -> bool {
        let Kind::Set(labels) = self.ty.kind else { return false };
        let bit = labels.iter().position(|member| *member == label);
        bit.is_some_and(|bit| self.word() >> bit & 1 == 1)
    }

    /// A set's members, one bit each.
    pub(crate) fn bits(self) -> u32 {
        self.word()
    }

    /// A record's members; none for any other value.
    pub fn members(self) -> Members<'a> {
        Members { fields: self.ty.members(), bytes: self.bytes }
    }

    /// An array's elements; none for any other value.
    pub fn elements(self) -> Elements<'a> {
        match self.ty.kind {
            Kind::Array(element, length) => {
                let (remaining, bytes) = self.counted(length);
                Elements { next: Value::new(element, bytes), remaining }
            }
            _ => Elements { next: self, remaining: 0 },
        }
    }

    pub(crate) fn ty(self) -> &'static Type {
        self.ty
    }

    /// [`Self::label`], for a value that may be an enumerant of this EDCS attribute.
    pub(crate) fn label_within(self, attribute: Option<i32>) -> Option<&'static str> {
        match self.ty.kind {
            Kind::Enum(_, values) => {
                let index = values.binary_search_by_key(&self.word().cast_signed(), |(n, _)| *n);
                Some(values[index.ok()?].1)
            }
            Kind::Code(dictionary) => dictionary.label(self.word().cast_signed(), attribute),
            _ => None,
        }
    }

    /// [`Self::members`] with their definitions.
    #[inline]
    pub(crate) fn fields(self) -> impl Iterator<Item = (&'static Field, Value<'a>)> {
        let mut members = self.members();
        std::iter::from_fn(move || members.next_field())
    }

    /// A union's selected arm.
    #[inline]
    pub(crate) fn arm(self) -> Option<(&'static Arm, Value<'a>)> {
        match self.ty.kind {
            Kind::Union(arms) => Some(self.select(arms)),
            _ => None,
        }
    }

    /// The selected arm of a record's union, such as a Single Value's number.
    pub(crate) fn choice(self) -> Option<(&'static Arm, Value<'a>)> {
        self.fields().find_map(|(_, member)| member.arm())
    }

    /// The numbers that an attribute value or interval value covers.
    pub(crate) fn interval(self) -> Option<Interval> {
        let (_, value) = self.choice()?;
        let (form, bounds) =
            value.choice().map_or(("single_value", value), |(arm, v)| (arm.name, v));
        let bound = |name| bounds.get(name).unwrap_or(bounds).as_f64();
        let (low, high) = (bound("lower_bound")?, bound("upper_bound")?);
        Some(match form {
            "open_interval" => (Excluded(low), Excluded(high)),
            "ge_lt_interval" => (Included(low), Excluded(high)),
            "gt_le_interval" => (Excluded(low), Included(high)),
            "gt_semi_interval" => (Excluded(low), Unbounded),
            "ge_semi_interval" => (Included(low), Unbounded),
            "lt_semi_interval" => (Unbounded, Excluded(high)),
            "le_semi_interval" => (Unbounded, Included(high)),
            _ => (Included(low), Included(high)),
        })
    }

    /// The first `N` numbers of a coordinate, vector, colour or matrix; zeros where it has fewer.
    /// It must hold long floats only.
    #[inline(always)]
    pub(crate) fn reals<const N: usize>(self) -> [f64; N] {
        let (reals, _) = self.packed().as_chunks();
        std::array::from_fn(|index| reals.get(index).map_or(0.0, |bits| f64::from_le_bytes(*bits)))
    }

    /// Exactly its bytes.
    #[inline]
    pub(crate) fn packed(self) -> &'a [u8] {
        &self.bytes[..self.size()]
    }

    #[inline]
    fn size(self) -> usize {
        self.ty.size.map_or_else(|| self.measure(), |size| size as usize)
    }

    /// This recurses only as deep as the schema's types nest.
    fn measure(self) -> usize {
        fn exhausted<I: Iterator>(mut iterator: I) -> I {
            iterator.by_ref().for_each(drop);
            iterator
        }
        let rest = match self.shape() {
            Shape::Record(members) => exhausted(members).bytes,
            Shape::Array(elements) => exhausted(elements).next.bytes,
            Shape::Union(_, value) => value.rest(),
            _ => {
                let (count, bytes) = self.counted(None);
                &bytes[count..]
            }
        };
        self.bytes.len() - rest.len()
    }

    #[inline]
    fn rest(self) -> &'a [u8] {
        &self.bytes[self.size()..]
    }

    fn select(self, arms: &'static [Arm]) -> (&'static Arm, Value<'a>) {
        let arm = arms.iter().find(|arm| arm.tag == self.word().cast_signed());
        let arm = arm.expect("a union is packed only with one of its arms");
        (arm, Value::new(arm.ty, &self.bytes[4..]))
    }

    fn counted(self, fixed: Option<u32>) -> (usize, &'a [u8]) {
        match fixed {
            Some(length) => (length as usize, self.bytes),
            None => (self.word() as usize, &self.bytes[4..]),
        }
    }

    #[inline]
    fn word(self) -> u32 {
        u32::from_le_bytes(self.chunk())
    }

    #[inline]
    fn chunk<const N: usize>(self) -> [u8; N] {
        *self.bytes.first_chunk().expect("a packed value is whole")
    }
}

/// Reals compare by their bits.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.ty, other.ty) && self.packed() == other.packed()
    }
}

/// As [`Value::to_plain`] prints.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_plain().fmt(f)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The names and values of a record's members, in order.
#[derive(Clone, Debug)]
pub struct Members<'a> {
    fields: &'static [Field],
    bytes: &'a [u8],
}

impl<'a> Members<'a> {
    #[inline]
    fn next_field(&mut self) -> Option<(&'static Field, Value<'a>)> {
        let field = self.fields.split_off_first()?;
        let value = Value::new(field.ty, self.bytes);
        self.bytes = value.rest();
        Some((field, value))
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'static str, Value<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.next_field().map(|(field, value)| (field.name, value))
    }
}

/// The elements of an array, in order.
#[derive(Clone)]
pub struct Elements<'a> {
    next: Value<'a>,
    remaining: usize,
}

impl<'a> Iterator for Elements<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let element = self.next;
        self.next.bytes = element.rest();
        Some(element)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Elements<'_> {}

impl fmt::Debug for Elements<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
