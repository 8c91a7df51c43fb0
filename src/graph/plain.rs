//! Field values as people write them.

use std::borrow::Cow;
use std::fmt::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::pack::is_default;
use super::{Hex, Object, Shape, Value};
use crate::schema::{Class, Field, Kind};

/// The locale of a string that names none.
pub(crate) const USUAL_LOCALE: [&str; 2] = ["en", "usa"];

/// A field value with labels for numbers, and without the counts and discriminators that follow
/// from the rest. It loses nothing: with the field's type, it gives the same bits back.
///
/// | Stored | Plain | Printed |
/// |---|---|---|
/// | enumeration, EDCS code | its label, or the number if it has none | `METRE` |
/// | set | a list of labels | `[FRONT, BACK]` |
/// | string | its text, or a record if its locale is not `en`, `usa` | `"lamp"` |
/// | record | its members, or its only member | `(year: 2020, day_of_year: 7)` |
/// | coordinate, RGB, CMY, HSV | a list | `[0, 0, 2.5]` |
/// | union | its arm, under the discriminator's label | `BOOLEAN(true)` |
/// | real that is not finite | a label | `inf`, `-inf`, `nan` |
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Plain {
    /// A Boolean.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// A real number.
    Real(f64),
    /// The label of an enumeration's value, a set's member or an EDCS code.
    Label(Cow<'static, str>),
    /// Characters, which ought to be UTF-8.
    Text(Vec<u8>),
    /// The elements of an array or a set, or a record's members in order.
    List(Vec<Plain>),
    /// A record's members by name.
    Record(Vec<(Cow<'static, str>, Plain)>),
    /// A union's arm, under the label of its discriminator.
    Tagged(Cow<'static, str>, Box<Plain>),
}

impl Plain {
    /// A union's arm, under the label of its discriminator: `Plain::tagged("BOOLEAN", true)`.
    pub fn tagged(label: impl Into<Cow<'static, str>>, value: impl Into<Plain>) -> Plain {
        Plain::Tagged(label.into(), Box::new(value.into()))
    }

    pub(crate) fn label(label: &'static str) -> Plain {
        Plain::Label(label.into())
    }

    /// A real, or the label of one that is not finite. An unusual NaN keeps its bits.
    pub(crate) fn long_float(real: f64) -> Plain {
        match real {
            f64::INFINITY => Plain::label("inf"),
            f64::NEG_INFINITY => Plain::label("-inf"),
            _ if real.to_bits() == f64::NAN.to_bits() => Plain::label("nan"),
            _ if real.is_nan() => Plain::Label(format!("nan_{:016x}", real.to_bits()).into()),
            _ => Plain::Real(real),
        }
    }

    /// The real with the fewest digits that narrows to `real`: 0.1, not 0.10000000149011612.
    fn float(real: f32) -> Plain {
        if real.is_nan() && real.to_bits() != f32::NAN.to_bits() {
            return Plain::Label(format!("nan_{:08x}", real.to_bits()).into());
        }
        let short = real.to_string().parse().ok().filter(|&short: &f64| short as f32 == real);
        Plain::long_float(short.unwrap_or(if real.is_nan() { f64::NAN } else { real.into() }))
    }
}

/// How stored values become plain.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    /// The EDCS attribute that gives enumerants their labels.
    pub attribute: Option<i32>,
    /// Whether members that have their default are left out.
    pub terse: bool,
}

impl Value<'_> {
    /// The value as people write it.
    pub fn to_plain(self) -> Plain {
        self.to_plain_in(Style::default())
    }

    fn to_plain_in(self, style: Style) -> Plain {
        let ty = self.ty();
        let plain = |value: Value| value.to_plain_in(style);
        if let Some((arm, value)) = self.arm() {
            return Plain::tagged(arm.label, plain(value));
        }
        match (self.shape(), &ty.kind) {
            (Shape::Integer(bits), Kind::Set(labels)) if bits >> labels.len() == 0 => {
                let members = labels.iter().filter(|label| self.contains(label));
                Plain::List(members.map(|label| Plain::label(label)).collect())
            }
            (Shape::Integer(number @ (0 | 1)), _) if ty.is_boolean() => Plain::Boolean(number == 1),
            (Shape::Integer(number), _) => {
                self.label_within(style.attribute).map_or(Plain::Integer(number), Plain::label)
            }
            (Shape::Real(_), Kind::Float) => {
                Plain::float(f32::from_le_bytes(std::array::from_fn(|i| self.packed()[i])))
            }
            (Shape::Real(real), _) => Plain::long_float(real),
            (Shape::Text(bytes), _) => Plain::Text(bytes.into()),
            (Shape::Array(elements), _) => Plain::List(elements.map(plain).collect()),
            _ if ty.is_localised() && self.has_usual_locale() => {
                Plain::Text(self.as_bytes().unwrap_or_default().into())
            }
            _ if is_tuple(ty.name) => {
                Plain::List(self.fields().map(|(_, part)| plain(part)).collect())
            }
            _ => {
                let mut stated = self.fields().filter(|(field, _)| !field.derived);
                if let (Some((_, only)), None) = (stated.next(), stated.next()) {
                    return plain(only);
                }
                Plain::Record(
                    self.plain_members(style)
                        .map(|(field, value)| (field.name.into(), value))
                        .collect(),
                )
            }
        }
    }

    fn plain_members(self, style: Style) -> impl Iterator<Item = (&'static Field, Plain)> {
        let is_implied = move |field: &Field, value| {
            field.derived || style.terse && is_default(self.ty(), field, value)
        };
        let stated = self.fields().filter(move |&(field, value)| !is_implied(field, value));
        stated.map(move |(field, value)| (field, value.to_plain_in(style)))
    }

    fn has_usual_locale(self) -> bool {
        let codes = self.get("locale").map(Value::packed).unwrap_or_default();
        codes.split_at_checked(2) == Some((USUAL_LOCALE[0].as_bytes(), USUAL_LOCALE[1].as_bytes()))
    }
}

/// Records that are written as a list, such as `[x, y, z]`, since their order is conventional.
pub(crate) fn is_tuple(type_name: &str) -> bool {
    type_name.ends_with("_Coordinate")
        || matches!(type_name, "SE_RGB_Data" | "SE_CMY_Data" | "SE_HSV_Data")
}

impl<'a> Object<'a> {
    /// Its fields as people write them, without the derived ones. None if they are damaged.
    pub(crate) fn plain_fields(self) -> impl Iterator<Item = (&'static Field, Plain)> + use<'a> {
        self.styled_fields(Style::default())
    }

    /// [`Self::plain_fields`], in a style.
    pub(crate) fn styled_fields(
        self,
        style: Style,
    ) -> impl Iterator<Item = (&'static Field, Plain)> + use<'a> {
        self.fields().into_iter().flat_map(move |fields| {
            let attribute = enumerated_attribute(self.class(), fields).or(style.attribute);
            fields.plain_members(Style { attribute, ..style })
        })
    }

    /// The EDCS attribute that it gives to its link objects of a class. State Data has none of its
    /// own, so its enumerants have labels only in an organiser.
    pub(crate) fn attribute_for(self, link: Class) -> Option<i32> {
        let tag = (link == Class::StateData).then(|| self.integer("state_tag"))??;
        Some(tag as i32)
    }
}

/// The EDCS attribute whose enumerants an object's fields may hold. It is always named by a field
/// that comes before them, so `fields` need be whole only that far.
pub(super) fn enumerated_attribute(class: Class, fields: Value<'_>) -> Option<i32> {
    let attribute = match class {
        Class::PropertyValue => fields.get("meaning")?.get("code")?.get("attribute"),
        Class::EnumerationAxis => fields.get("axis_type"),
        Class::StateRelatedFeatures | Class::StateRelatedGeometry => fields.get("state_tag"),
        _ => None,
    };
    attribute?.as_i64().map(|code| code as i32)
}

impl From<bool> for Plain {
    fn from(value: bool) -> Self {
        Plain::Boolean(value)
    }
}

impl From<i32> for Plain {
    fn from(value: i32) -> Self {
        Plain::Integer(value.into())
    }
}

impl From<u32> for Plain {
    fn from(value: u32) -> Self {
        Plain::Integer(value.into())
    }
}

impl From<i64> for Plain {
    fn from(value: i64) -> Self {
        Plain::Integer(value)
    }
}

impl From<f64> for Plain {
    fn from(value: f64) -> Self {
        Plain::long_float(value)
    }
}

/// Text serves as a label too.
impl From<&str> for Plain {
    fn from(value: &str) -> Self {
        Plain::Text(value.into())
    }
}

impl From<String> for Plain {
    fn from(value: String) -> Self {
        Plain::Text(value.into())
    }
}

impl<T: Into<Plain>> From<Vec<T>> for Plain {
    fn from(elements: Vec<T>) -> Self {
        Plain::List(elements.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Plain>, const N: usize> From<[T; N]> for Plain {
    fn from(elements: [T; N]) -> Self {
        Plain::List(elements.map(Into::into).into())
    }
}

/// On one line. Control characters are escaped, so the text is safe to show in a terminal.
impl fmt::Display for Plain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match self {
            Plain::Boolean(value) => write!(f, "{value}"),
            Plain::Integer(value) => write!(f, "{value}"),
            // `Debug` has an exponent for extremes, and keeps the sign of a zero when read back.
            Plain::Real(value) if value.to_bits() == 0 || (1e-5..1e15).contains(&value.abs()) => {
                write!(f, "{value}")
            }
            Plain::Real(value) => write!(f, "{value:?}"),
            Plain::Label(label) => write!(f, "{}", label.escape_debug()),
            Plain::Text(bytes) => quote(bytes, f),
            Plain::List(elements) => {
                f.write_char('[')?;
                for (index, element) in elements.iter().enumerate() {
                    write!(f, "{}{element}", comma(index))?;
                }
                f.write_char(']')
            }
            Plain::Record(members) => {
                f.write_char('(')?;
                for (index, (name, value)) in members.iter().enumerate() {
                    write!(f, "{}{}: {value}", comma(index), name.escape_debug())?;
                }
                f.write_char(')')
            }
            Plain::Tagged(label, value) => match **value {
                Plain::Record(_) => write!(f, "{}{value}", label.escape_debug()),
                _ => write!(f, "{}({value})", label.escape_debug()),
            },
        }
    }
}

/// Quotes as Rust does, with `\xNN` for each byte that is not UTF-8.
fn quote(bytes: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_char('"')?;
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\'' => f.write_char(character)?,
                _ => write!(f, "{}", character.escape_debug())?,
            }
        }
        chunk.invalid().iter().try_for_each(|byte| write!(f, "\\x{byte:02x}"))?;
    }
    f.write_char('"')
}

/// A union is an object with one key, and text that is not UTF-8 is `{"hex": "…"}`.
impl Serialize for Plain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Plain::Boolean(value) => serializer.serialize_bool(*value),
            Plain::Integer(value) => serializer.serialize_i64(*value),
            Plain::Real(value) => serializer.serialize_f64(*value),
            Plain::Label(label) => serializer.serialize_str(label),
            Plain::Text(bytes) => match str::from_utf8(bytes) {
                Ok(text) => serializer.serialize_str(text),
                Err(_) => serializer.collect_map([("hex", Hex(bytes))]),
            },
            Plain::List(elements) => serializer.collect_seq(elements),
            Plain::Record(members) => {
                serializer.collect_map(members.iter().map(|(name, value)| (name, value)))
            }
            Plain::Tagged(label, value) => {
                let mut map = serializer.serialize_map(Some(1))?;
                map.serialize_entry(label, value)?;
                map.end()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::graph::pack_fields;

    #[test]
    fn plain_fields_pack_to_the_same_bytes() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/stf");
        let mut classes = std::collections::BTreeSet::new();
        for entry in folder.read_dir().unwrap() {
            // Each sample has a dump, which tells its root file from its data files.
            let name = entry.unwrap().file_name().into_string().unwrap();
            let Some(sample) = name.strip_suffix(".objects.jsonl.gz") else { continue };
            let document = crate::open(folder.join(format!("{sample}.stf"))).unwrap();
            for object in document.transmittal().objects() {
                let Some(stored) = object.fields() else { continue };
                let fields = object.plain_fields().map(|(field, value)| (field.name.into(), value));
                let mut packed = Vec::new();
                pack_fields(object.class(), &fields.collect::<Vec<_>>(), &mut packed)
                    .unwrap_or_else(|error| panic!("{sample}: {object}: {error}"));
                assert_eq!(packed, stored.packed(), "{sample}: {object}");
                classes.insert(object.class().name());
            }
        }
        assert!(classes.len() > 250, "only {} classes were tried", classes.len());
    }
}
