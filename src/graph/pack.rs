//! Packs plain values for the arena: the inverse of [`Value::to_plain`].
//!
//! This checks only that a value can be stored. Whether the DRM allows it is for `validate`.

use std::borrow::Cow;

use super::defaults::default;
use super::plain::enumerated_attribute;
use super::{Plain, Value, from_hex};
use crate::schema::spelling::{self, Choices};
use crate::schema::{Arm, Class, Field, Integer, Kind, Type};
use crate::wording::cut_short;

/// A value that its field cannot hold.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}: {problem}", path.join("."))]
pub(crate) struct FieldError {
    /// The field's name, then the members that lead to the bad part.
    pub path: Vec<String>,
    pub problem: String,
}

type Packed<T = ()> = Result<T, FieldError>;
type Member = (Cow<'static, str>, Plain);

/// Appends the packed record of an object's fields to `out`.
pub(crate) fn pack_fields(class: Class, given: &[Member], out: &mut Vec<u8>) -> Packed {
    pack_fields_within(None, class, given, out)
}

/// [`pack_fields`], for an object whose enumerants belong to another's EDCS attribute.
pub(crate) fn pack_fields_within(
    attribute: Option<i32>,
    class: Class,
    given: &[Member],
    out: &mut Vec<u8>,
) -> Packed {
    Packer { out, attribute }.named(class.fields(), given, Some(class))
}

/// Whether leaving a field out would give it this value.
pub(super) fn is_default(record: &Type, field: &Field, value: Value<'_>) -> bool {
    packed_default(record, field).is_some_and(|default| default == value.packed())
}

/// The packed value of a field that is left out, if it may be.
pub(crate) fn packed_default(record: &Type, field: &Field) -> Option<Vec<u8>> {
    let mut out = Vec::new();
    Packer { out: &mut out, attribute: None }.value(field.ty, &default(record, field)?).ok()?;
    Some(out)
}

/// It recurses only as deep as the schema's types nest.
struct Packer<'o> {
    out: &'o mut Vec<u8>,
    /// The EDCS attribute that enumerant labels belong to.
    attribute: Option<i32>,
}

impl Packer<'_> {
    fn value(&mut self, ty: &'static Type, given: &Plain) -> Packed {
        match ty.kind {
            Kind::Integer(integer) => self.integer(integer, given)?,
            Kind::Enum(integer, values) => match given {
                Plain::Boolean(value) if ty.is_boolean() => self.word(u32::from(*value)),
                _ => self.labelled(ty, integer, || values.iter().copied(), given)?,
            },
            Kind::Code(dictionary) => {
                let attribute = self.attribute;
                self.labelled(ty, Integer::I32, || dictionary.entries(attribute), given)?;
            }
            Kind::Set(labels) => self.set(ty, labels, given)?,
            Kind::Float => self.out.extend(float(given)?.to_le_bytes()),
            Kind::LongFloat => self.out.extend(long_float(given)?.to_le_bytes()),
            Kind::Record(..) => self.record(ty, given)?,
            Kind::Union(arms) => self.union(ty, arms, given)?,
            Kind::Array(element, length) => {
                let Plain::List(elements) = given else { return expected("a list", given) };
                self.count(elements.len(), length, "elements")?;
                for (index, given) in elements.iter().enumerate() {
                    self.value(element, given).map_err(|error| error.within(&index.to_string()))?;
                }
            }
            Kind::Text(length) => {
                let bytes = text(given)?;
                self.count(bytes.len(), length, "bytes")?;
                self.out.extend_from_slice(&bytes);
            }
        }
        Ok(())
    }

    fn word(&mut self, word: u32) {
        self.out.extend(word.to_le_bytes());
    }

    fn integer(&mut self, integer: Integer, given: &Plain) -> Packed {
        let range = integer.range();
        match *given {
            Plain::Integer(number) if range.contains(&number) => self.word(number as u32),
            _ => expected(
                &format!("a whole number from {} to {}", range.start(), range.end()),
                given,
            )?,
        }
        Ok(())
    }

    fn labelled<I: Iterator<Item = (i32, &'static str)>>(
        &mut self,
        ty: &Type,
        integer: Integer,
        entries: impl Fn() -> I,
        given: &Plain,
    ) -> Packed {
        match (label(given), given) {
            (Some(_), _) if entries().next().is_none() => {
                expected("a number, as no enumerated attribute gives labels here", given)?;
            }
            (Some(label), _) => self.word(look_up(ty, entries, label)?.cast_unsigned()),
            (None, Plain::Integer(_)) => self.integer(integer, given)?,
            _ if ty.is_boolean() => expected("true or false", given)?,
            _ => expected(&format!("a label of {}", ty.name), given)?,
        }
        Ok(())
    }

    fn set(&mut self, ty: &Type, labels: &'static [&'static str], given: &Plain) -> Packed {
        let stored_bits = labels.len().next_multiple_of(8);
        let mut bits = 0;
        match given {
            Plain::Integer(number) if number >> stored_bits == 0 => bits = *number as u32,
            Plain::List(members) => {
                for member in members {
                    let Some(label) = label(member) else { return expected("a label", member) };
                    bits |= 1 << look_up(ty, || (0..).zip(labels.iter().copied()), label)?;
                }
            }
            _ => return expected("a list of labels", given),
        }
        self.word(bits);
        Ok(())
    }

    fn count(&mut self, count: usize, fixed: Option<u32>, what: &str) -> Packed {
        match (u32::try_from(count), fixed) {
            (Ok(count), None) => self.word(count),
            (Ok(count), Some(length)) if count == length => {}
            (_, Some(length)) => problem(format!("expected {length} {what}, found {count}"))?,
            (Err(_), None) => problem(format!("{count} {what} are too many"))?,
        }
        Ok(())
    }

    fn union(&mut self, ty: &Type, arms: &'static [Arm], given: &Plain) -> Packed {
        let (label, value) = match given {
            Plain::Tagged(label, value) => (label, &**value),
            // An arm that has only defaults needs no brackets.
            Plain::Label(label) => (label, &Plain::Record(Vec::new())),
            Plain::Record(members) if members.len() == 1 => (&members[0].0, &members[0].1),
            _ => return expected(&format!("a choice such as {}(…)", arms[0].label), given),
        };
        let arm = look_up(ty, || arms.iter().map(|arm| (arm, arm.label)), label)?;
        self.word(arm.tag.cast_unsigned());
        self.value(arm.ty, value).map_err(|error| error.within(arm.label))
    }

    fn record(&mut self, ty: &'static Type, given: &Plain) -> Packed {
        let fields = ty.members();
        let stated = || fields.iter().filter(|field| !field.derived);
        let count = stated().count();
        match given {
            _ if ty.is_localised() && text(given).is_ok() => {
                self.members(ty, None, |field| (field.name == "characters").then_some(given))
            }
            Plain::Record(members)
                if count > 1
                    || members.is_empty()
                    || stated().any(|field| names(members, field)) =>
            {
                self.named(ty, members, None)
            }
            _ if count == 1 => self.members(ty, None, |_| Some(given)),
            Plain::List(values) if values.len() == count && !ty.is_localised() => {
                let mut values = values.iter();
                self.members(ty, None, |_| values.next())
            }
            _ if ty.is_localised() => expected("text in quotes", given),
            _ => {
                let names: Vec<_> = stated().map(|field| field.name).collect();
                expected(&format!("values for {}", names.join(", ")), given)
            }
        }
    }

    fn named(&mut self, ty: &'static Type, given: &[Member], class: Option<Class>) -> Packed {
        let fields = ty.members();
        for (index, (name, _)) in given.iter().enumerate() {
            let stated = fields.iter().filter(|field| !field.derived).map(|field| field.name);
            let refusal = match fields.iter().find(|field| spelling::same(field.name, name)) {
                None => format!("{} has no such field{}", ty.name, Choices::among(stated, name)),
                Some(field) if field.derived => {
                    "leave it out: it follows from the other fields".into()
                }
                Some(field) if names(&given[..index], field) => "it is given twice".into(),
                Some(_) => continue,
            };
            return problem(refusal).map_err(|error| error.within(name));
        }
        self.members(ty, class, |field| {
            given.iter().find(|(name, _)| spelling::same(field.name, name)).map(|(_, value)| value)
        })
    }

    fn members<'g>(
        &mut self,
        record: &'static Type,
        class: Option<Class>,
        mut given: impl FnMut(&Field) -> Option<&'g Plain>,
    ) -> Packed {
        let fields = record.members();
        let mut starts = smallvec::SmallVec::<[usize; 8]>::new();
        for (index, field) in fields.iter().enumerate() {
            let start = self.out.len();
            starts.push(start);
            if let Some(class) = class.filter(|_| index > 0 && index + 1 == fields.len()) {
                let so_far = Value::new(class.fields(), &self.out[starts[0]..]);
                self.attribute = enumerated_attribute(class, so_far);
            }
            let packed = match (!field.derived).then(|| given(field)) {
                None => {
                    self.word(0);
                    Ok(())
                }
                Some(Some(value)) => self.value(field.ty, value),
                Some(None) => match default(record, field) {
                    Some(value) => self.value(field.ty, &value),
                    None => problem("it needs a value".into()),
                },
            };
            let governor = field.governor.map(usize::from);
            packed
                .and_then(|()| {
                    governor.map_or(Ok(()), |g| self.derive(&fields[g], starts[g], start))
                })
                .map_err(|error| error.within(field.name))?;
        }
        Ok(())
    }

    /// Copies the count or tag that starts a member into the field that governs it.
    fn derive(&mut self, governor: &Field, at: usize, member: usize) -> Packed {
        self.out.copy_within(member..member + 4, at);
        let number = Value::new(governor.ty, &self.out[at..]).as_i64().unwrap_or_default();
        match governor.ty.integer().map(Integer::range) {
            Some(range) if !range.contains(&number) => {
                problem(format!("{number} elements are more than the {} that fit", range.end()))
            }
            _ => Ok(()),
        }
    }
}

impl FieldError {
    fn within(mut self, name: &str) -> Self {
        self.path.insert(0, name.escape_debug().to_string());
        self
    }
}

fn names(members: &[Member], field: &Field) -> bool {
    members.iter().any(|(name, _)| spelling::same(field.name, name))
}

fn label(given: &Plain) -> Option<&str> {
    match given {
        Plain::Label(label) => Some(label),
        Plain::Text(bytes) => str::from_utf8(bytes).ok(),
        _ => None,
    }
}

fn look_up<T, I: Iterator<Item = (T, &'static str)>>(
    ty: &Type,
    entries: impl Fn() -> I,
    label: &str,
) -> Packed<T> {
    let exact = entries().find(|(_, known)| *known == label);
    match exact.or_else(|| entries().find(|(_, known)| known.eq_ignore_ascii_case(label))) {
        Some((entry, _)) => Ok(entry),
        None => {
            let choices = Choices::among(entries().map(|(_, known)| known), label);
            problem(format!("{} has no label {label:?}{choices}", ty.name))
        }
    }
}

pub(super) fn long_float(given: &Plain) -> Packed<f64> {
    let real = match (given, label(given)) {
        (Plain::Real(real), _) => Some(*real),
        (Plain::Integer(integer), _) => Some(*integer as f64),
        (_, Some("inf")) => Some(f64::INFINITY),
        (_, Some("-inf")) => Some(f64::NEG_INFINITY),
        (_, Some("nan")) => Some(f64::NAN),
        _ => nan_bits(given).map(f64::from_bits).filter(|real| real.is_nan()),
    };
    real.map_or_else(|| expected("a number", given), Ok)
}

fn float(given: &Plain) -> Packed<f32> {
    let bits = nan_bits(given).and_then(|bits| bits.try_into().ok());
    if let Some(nan) = bits.map(f32::from_bits).filter(|real| real.is_nan()) {
        return Ok(nan);
    }
    match long_float(given)? {
        real if real.is_nan() => Ok(f32::NAN),
        real if real.is_finite() == (real as f32).is_finite() => Ok(real as f32),
        _ => expected("a number that fits 32 bits", given),
    }
}

fn nan_bits(given: &Plain) -> Option<u64> {
    u64::from_str_radix(label(given)?.strip_prefix("nan_")?, 16).ok()
}

fn text(given: &Plain) -> Packed<Cow<'_, [u8]>> {
    let bytes = match given {
        Plain::Text(bytes) => Some(bytes.into()),
        Plain::Record(members) => match &members[..] {
            [(key, Plain::Text(hex))] if key == "hex" => from_hex(hex).map(Cow::Owned),
            _ => None,
        },
        _ => None,
    };
    bytes.map_or_else(|| expected("text in quotes", given), Ok)
}

fn expected<T>(wanted: &str, found: &Plain) -> Packed<T> {
    problem(format!("expected {wanted}, found {}", cut_short(found, 60)))
}

fn problem<T>(problem: String) -> Packed<T> {
    Err(FieldError { path: Vec::new(), problem })
}
