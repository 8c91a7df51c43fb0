//! Whether a value, its type and its unit suit the attribute or variable code that they stand for.

use super::checker::{Checker, Requirement, either, need};
use super::named;
use crate::graph::Value;
use crate::schema::Dictionary;
use crate::schema::edcs::{self, Attribute};

const PURE_NUMBER: &str = "PURE_NUMBER";

/// The value type and unit that an attribute, a variable code or an index code requires.
#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub label: &'static str,
    /// Any type will do if there is none.
    pub value_type: Option<&'static str>,
    /// Empty for what is not a real number.
    unit_class: &'static str,
    attribute: Option<i32>,
}

impl Meaning {
    /// Of an attribute code, or of a record that holds one of the three kinds of code.
    pub fn of(code: Value) -> Option<Meaning> {
        let (kind, code) =
            code.choice().map_or(("ATTRIBUTE", code), |(arm, code)| (arm.label, code));
        let label = code.label()?;
        let (value_type, unit_class) = match kind {
            "ATTRIBUTE" => return edcs::attribute(code.as_i64()? as i32).map(Self::of_attribute),
            "INDEX" => (Some("INDEX_CODE"), ""),
            _ => variable_binding(label),
        };
        Some(Meaning { label, value_type, unit_class, attribute: None })
    }

    fn of_attribute(attribute: &'static Attribute) -> Meaning {
        let Attribute { code, label, value_type, unit_class } = *attribute;
        let value_type = Some(value_type).filter(|name| *name != "NULL");
        Meaning { label, value_type, unit_class, attribute: Some(code) }
    }

    fn needs(self, what: &str) -> Requirement {
        need(format!("{what}, to suit {}", self.label))
    }

    /// Checks the `value_unit` and `value_scale` of a class that has them.
    pub fn unit(self, checker: &mut Checker, fields: Value, rule: &'static str) -> Option<()> {
        let (unit, scale) = (fields.get("value_unit")?, fields.get("value_scale")?);
        match self.unit_class {
            "" => unitless(checker, unit, scale, rule),
            class => unit_of_class(checker, unit, class, Some(rule)),
        }
        Some(())
    }

    pub fn enumerant(self, checker: &mut Checker, code: Value, rule: Option<&'static str>) {
        if code.label_within(self.attribute).is_none() {
            let example = Dictionary::Enumerant.entries(self.attribute).next();
            let example =
                example.map(|(_, label)| format!(", such as {label}")).unwrap_or_default();
            let need = need(format!("an enumerant of {}{example}", self.label));
            checker.fault(code, need.under(rule));
        }
    }

    /// Checks an `EDCS_Attribute_Value`. A wrong type breaks `rule`.
    fn value(self, checker: &mut Checker, value: Value, rule: &'static str) -> Option<()> {
        let (arm, content) = value.choice()?;
        match (self.value_type, arm.label) {
            (Some(bound), found) if bound != found => {
                checker.fault(value, self.needs(&format!("a value of type {bound}")).under(rule));
            }
            (None, "ENUMERATION") => {
                checker.fault(value, self.needs("a value of any type but ENUMERATION").under(rule));
            }
            (_, "ENUMERATION") => self.enumerant(checker, content, None),
            (Some(_), "REAL") if self.attribute.is_some() => {
                unit_of_class(checker, content.get("unit")?, self.unit_class, None);
            }
            _ => {}
        }
        Some(())
    }
}

/// The value type that a `meaning` field calls for, unless any will do.
pub(crate) fn bound_type(meaning: Value) -> Option<&'static str> {
    Meaning::of(meaning)?.value_type
}

/// The value type and unit class of a variable code.
fn variable_binding(label: &str) -> (Option<&'static str>, &'static str) {
    let real = |unit_class| (Some("REAL"), unit_class);
    match label {
        "ACTIVE_STATE_VALUE"
        | "CLR_INDEX"
        | "CLR_INTENSITY_LEVEL"
        | "GEOMETRY_TEXTURE"
        | "HEAT_PRODUCTION"
        | "PROPERTY_SET_INDEX"
        | "PROP_TABLE_REF_ON_AXIS" => (None, PURE_NUMBER),
        "LGT_RENDER_PROP_CANDELA_VALUE" => real("LUMINANCE_INTENSITY"),
        "ROTATION_ANGLE" => real("PLANE_ANGLE"),
        "SCALE_AMOUNT" | "TRANSLATION_AMOUNT" => real("LENGTH"),
        _ if label.starts_with("LSR_3D_LOCATION_") => real("LENGTH"),
        _ if label.ends_with("_ACTIVE") || label.starts_with("POLY_FLAGS_") => {
            (Some("BOOLEAN"), "")
        }
        _ => real(PURE_NUMBER),
    }
}

pub(super) fn unit_of_class(
    checker: &mut Checker,
    unit: Value,
    class: &str,
    rule: Option<&'static str>,
) {
    let known = unit.as_i64().and_then(|code| edcs::unit(code as i32));
    if known.is_none_or(|known| known.unit_class != class) {
        let units = edcs::UNITS.iter().filter(|unit| unit.unit_class == class);
        let labels: Vec<_> = units.map(|unit| unit.label).collect();
        checker.fault(unit, need(format!("a unit of {class} ({})", either(&labels))).under(rule));
    }
}

fn unitless(checker: &mut Checker, unit: Value, scale: Value, rule: &'static str) {
    for (value, label) in [(unit, "UNITLESS"), (scale, "UNI")] {
        if value.label() != Some(label) {
            let need = need(format!("{label}, since the values have no unit"));
            checker.fault(value, need.under(rule));
        }
    }
}

pub(super) fn property_value(checker: &mut Checker, fields: Value) -> Option<()> {
    let (meaning, value) = (Meaning::of(fields.get("meaning")?)?, fields.get("value")?);
    // An integer stands for a characteristic, such as MISSING, that no enumerant expresses.
    if meaning.value_type == Some("ENUMERATION") && value.choice()?.0.label == "INTEGER" {
        return None;
    }
    meaning.value(checker, value, named::PROPERTY)
}

pub(super) fn characteristic(checker: &mut Checker, fields: Value) -> Option<()> {
    let meaning = edcs::value_characteristic(fields.get("meaning")?.as_i64()? as i32)?;
    let types: &[_] = match (meaning.label, meaning.applies_to) {
        ("TOLERANCE", _) => &["REAL"],
        (_, "NUMERIC") => &["REAL", "INTEGER", "COUNT", "INDEX"],
        _ => return None,
    };
    of_type(checker, fields.get("characteristic_value")?, types, named::CHARACTERISTIC)
}

const STATE_TYPES: &[&str] = &["REAL", "INTEGER", "COUNT", "ENUMERATION", "BOOLEAN"];

pub(super) fn state_data(checker: &mut Checker, fields: Value) -> Option<()> {
    state_value(checker, fields.get("state_value")?)
}

pub(super) fn state_related(checker: &mut Checker, fields: Value) -> Option<()> {
    let (tag, value) = (fields.get("state_tag")?, fields.get("active_state_value")?);
    let meaning = Meaning::of(tag)?;
    let is_state = meaning.value_type.is_some_and(|name| STATE_TYPES.contains(&name));
    if !is_state || !matches!(meaning.unit_class, "" | PURE_NUMBER) {
        let need = need("an attribute that is Boolean, enumerated or a pure number");
        checker.fault(tag, need.under(named::STATE));
        return None;
    }
    if meaning.value_type == Some(value.choice()?.0.label) {
        state_value(checker, value);
    }
    meaning.value(checker, value, named::STATE)
}

fn state_value(checker: &mut Checker, value: Value) -> Option<()> {
    of_type(checker, value, STATE_TYPES, named::STATE);
    let real = value.get("value")?.get("real_value")?;
    unitless(checker, real.get("unit")?, real.get("unit_scale")?, named::STATE);
    Some(())
}

fn of_type(checker: &mut Checker, value: Value, types: &[&str], rule: &'static str) -> Option<()> {
    (!types.contains(&value.choice()?.0.label)).then(|| {
        checker.fault(value, need(format!("a value of type {}", either(types))).under(rule));
    })
}

pub(super) fn variable(checker: &mut Checker, fields: Value) -> Option<()> {
    let meaning = Meaning::of(fields.get("meaning")?)?;
    described(checker, fields, meaning, meaning.value_type.as_slice(), named::VARIABLE)
}

pub(super) fn column(checker: &mut Checker, fields: Value) -> Option<()> {
    const NUMBERS: [&str; 6] =
        ["SINGLE_LONG_FLOAT", "LONG_FLOAT", "SINGLE_INTEGER", "INTEGER", "SINGLE_COUNT", "COUNT"];
    let meaning = Meaning::of(fields.get("meaning")?)?;
    let cells = match meaning.value_type {
        Some("REAL") => &NUMBERS,
        Some("INTEGER") => &NUMBERS[2..4],
        Some("COUNT") => &NUMBERS[4..],
        Some("ENUMERATION") => &["ENUMERATION", "SINGLE_INTEGER"],
        _ => meaning.value_type.as_slice(),
    };
    described(checker, fields, meaning, cells, named::TABLE_PROPERTY)
}

/// The type and unit of values that are given elsewhere. Any type will do if `types` is empty.
fn described(
    checker: &mut Checker,
    fields: Value,
    meaning: Meaning,
    types: &[&str],
    rule: &'static str,
) -> Option<()> {
    let value_type = fields.get("value_type")?;
    if !types.is_empty() && value_type.label().is_none_or(|label| !types.contains(&label)) {
        checker.fault(value_type, meaning.needs(&either(types)).under(rule));
    }
    meaning.unit(checker, fields, rule)
}
