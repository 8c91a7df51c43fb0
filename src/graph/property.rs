//! A Property Value as a label, a value and a unit.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};

use super::{Object, Shape, Value};
use crate::schema::{Class, edcs};

#[derive(Clone, Debug)]
pub(crate) struct Property<'a> {
    /// Of its EDCS attribute or variable code; or the code, if that is not a listed one.
    pub label: Cow<'static, str>,
    pub value: Datum<'a>,
    pub measure: Option<Measure>,
}

/// What a Property Value holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Datum<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Real(f64),
    /// Its bounds, which may be infinite, each with whether it is included.
    Interval([(f64, bool); 2]),
    Enumerant(&'static str),
    Text(Cow<'a, str>),
}

/// An EDCS unit, and the scale before it.
#[derive(Clone, Copy)]
pub(crate) struct Measure {
    pub unit: &'static edcs::Unit,
    /// `None` stands for `UNI`.
    pub scale: Option<&'static edcs::Scale>,
}

/// What the values of one attribute come to: a list, if it is repeated.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Several<T> {
    One(T),
    Many(Vec<T>),
}

impl<'a> Property<'a> {
    /// `None` for any other class, or if its fields are damaged.
    pub fn new(object: Object<'a>) -> Option<Self> {
        let fields = (object.class() == Class::PropertyValue).then(|| object.fields())??;
        let ((_, meaning), (kind, value)) =
            (fields.get("meaning")?.choice()?, fields.get("value")?.choice()?);
        let label = meaning.label().map_or_else(|| meaning.to_string().into(), Cow::from);
        let datum = match kind.label {
            "REAL" | "INTEGER" | "COUNT" => {
                value.choice().and_then(|(form, numbers)| Datum::numeric(form.label, numbers))?
            }
            "INDEX" => Datum::Integer(value.as_i64()?),
            "BOOLEAN" => Datum::Boolean(value.as_i64()? != 0),
            "ENUMERATION" => {
                let attribute = super::plain::enumerated_attribute(object.class(), fields);
                let code = Datum::Integer(value.as_i64()?);
                value.label_within(attribute).map_or(code, Datum::Enumerant)
            }
            _ => value.as_str().map_or(Datum::Null, Datum::Text),
        };
        Some(Self { label, value: datum, measure: Measure::of(value) })
    }

    pub fn values(same: &[Self]) -> Several<&Datum<'a>> {
        match same {
            [only] => Several::One(&only.value),
            _ => Several::Many(same.iter().map(|it| &it.value).collect()),
        }
    }

    /// One for all the values if they agree, or else one for each. `None` if none has a unit.
    pub fn units(same: &[Self]) -> Option<Several<Option<Measure>>> {
        let first = same.iter().find_map(|it| it.measure)?;
        Some(match same.iter().all(|it| it.measure == Some(first)) {
            true => Several::One(Some(first)),
            false => Several::Many(same.iter().map(|it| it.measure).collect()),
        })
    }
}

impl Datum<'_> {
    /// `form` is a label of `EDCS_Numeric_Value_Type`.
    fn numeric(form: &str, numbers: Value<'_>) -> Option<Self> {
        let between = |has_lower, has_upper| {
            let [lower, upper] = [numbers.get("lower_bound")?, numbers.get("upper_bound")?];
            Some([(lower.as_f64()?, has_lower), (upper.as_f64()?, has_upper)])
        };
        let above = |has_it| Some([(numbers.as_f64()?, has_it), (f64::INFINITY, false)]);
        let below = |has_it| Some([(f64::NEG_INFINITY, false), (numbers.as_f64()?, has_it)]);
        let bounds = match (form, numbers.shape()) {
            ("SINGLE_VALUE", Shape::Integer(integer)) => return Some(Self::Integer(integer)),
            ("SINGLE_VALUE", _) => return numbers.as_f64().map(Self::Real),
            ("OPEN_INTERVAL", _) => between(false, false),
            ("GE_LT_INTERVAL", _) => between(true, false),
            ("GT_LE_INTERVAL", _) => between(false, true),
            ("CLOSED_INTERVAL", _) => between(true, true),
            ("GT_SEMI_INTERVAL", _) => above(false),
            ("GE_SEMI_INTERVAL", _) => above(true),
            ("LT_SEMI_INTERVAL", _) => below(false),
            _ => below(true),
        };
        bounds.map(Self::Interval)
    }
}

impl Measure {
    fn of(real: Value<'_>) -> Option<Self> {
        let unit = edcs::unit(real.get("unit")?.as_i64()? as i32)?;
        let scale = edcs::scale(real.get("unit_scale")?.as_i64()? as i32);
        Some(Self { unit, scale: scale.filter(|scale| scale.label != "UNI") })
    }
}

/// An interval is written as in mathematics: `[10, 20)`.
impl fmt::Display for Datum<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => Ok(()),
            Self::Boolean(value) => value.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Real(real) if real.is_normal() && !(1e-6..1e15).contains(&real.abs()) => {
                write!(f, "{real:e}")
            }
            Self::Real(real) => real.fmt(f),
            &Self::Interval([(lower, has_lower), (upper, has_upper)]) => {
                let (open, close) =
                    (if has_lower { '[' } else { '(' }, if has_upper { ']' } else { ')' });
                write!(f, "{open}{}, {}{close}", Self::Real(lower), Self::Real(upper))
            }
            Self::Enumerant(label) => label.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// What JSON has no type for is a string.
impl Serialize for Datum<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_none(),
            Self::Boolean(value) => serializer.serialize_bool(value),
            Self::Integer(integer) => serializer.serialize_i64(integer),
            Self::Real(real) if real.is_finite() => serializer.serialize_f64(real),
            _ => serializer.collect_str(self),
        }
    }
}

/// `METRE`, or `KILO METRE`.
impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.scale.iter().try_for_each(|scale| write!(f, "{} ", scale.label))?;
        f.write_str(self.unit.label)
    }
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        let codes = |it: &Self| (it.unit.code, it.scale.map(|scale| scale.code));
        codes(self) == codes(other)
    }
}

impl fmt::Debug for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Measure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
