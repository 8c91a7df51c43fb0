//! The rules of particular classes. Each gives up, with `None`, where a value that it depends on is
//! itself bad.

use super::checker::{Checker, need};
use super::limits::{self, below, is_blank};
use super::{axis, frame, meaning, metadata, named};
use crate::graph::Value;
use crate::schema::{Class, Kind};

/// How far a unit vector's length may be from 1.
const UNIT_TOLERANCE: f64 = 1e-4;

pub(super) fn check(checker: &mut Checker, fields: Value) -> Option<()> {
    match checker.class {
        Class::ReferenceVector => unit_vector(checker, fields.get("unit_vector")?),
        Class::AbsoluteTime => seconds(checker, fields.get("time_value")?.choice()?.1),
        Class::AbsoluteTimeInterval | Class::RelativeTime | Class::RelativeTimeInterval => {
            seconds(checker, fields)
        }
        Class::EnumerationAxis => axis::enumeration(checker, fields),
        Class::IntervalAxis | Class::IrregularAxis | Class::RegularAxis => {
            axis::numeric(checker, fields)
        }
        Class::PropertyValue => meaning::property_value(checker, fields),
        Class::PropertyCharacteristic => meaning::characteristic(checker, fields),
        Class::StateData => meaning::state_data(checker, fields),
        Class::StateRelatedFeatures | Class::StateRelatedGeometry => {
            meaning::state_related(checker, fields)
        }
        Class::Variable => meaning::variable(checker, fields),
        Class::TablePropertyDescription => meaning::column(checker, fields),
        Class::LegalConstraints => metadata::legal_constraints(checker, fields),
        Class::SecurityConstraints => metadata::security_constraints(checker, fields),
        Class::ResponsibleParty => metadata::responsible_party(checker, fields),
        Class::ProcessStep => metadata::process_step(checker, fields),
        Class::Image => image_bits(checker, fields),
        Class::Model => model(checker, fields),
        Class::GridOverlap => grid_overlap(checker, fields),
        Class::TransmittalSummary if !is_true(fields, "colours_present") => {
            fields.get("colour_model").map(|unused| checker.settle(unused))
        }
        // The schema limits this index by `table_size`, which is wrong: that counts a table's sets,
        // not the tables.
        Class::PropertySetTableGroup => {
            let index = fields.get("primary_table_index")?;
            (!is_blank(index)).then(|| checker.settle(index))
        }
        _ => None,
    }
}

pub(super) fn is_true(record: Value, name: &str) -> bool {
    record.get(name).and_then(Value::as_i64) == Some(1)
}

fn unit_vector(checker: &mut Checker, vector: Value) -> Option<()> {
    let length = vector.reals::<3>().iter().map(|part| part * part).sum::<f64>().sqrt();
    let is_unit = (length - 1.0).abs() < UNIT_TOLERANCE;
    (!is_unit).then(|| {
        let mend = if length.is_normal() { "divide it by its length" } else { "give a direction" };
        let found = format!("{vector}, of length {length:.4}");
        checker.fault(vector, need("a vector of length 1").found(found).mend(mend));
    })
}

/// The schema lets some of these reach 60 or 61, or sets no maximum.
fn seconds(checker: &mut Checker, time: Value) -> Option<()> {
    for (_, value) in time.members().filter(|(name, _)| name.ends_with("seconds")) {
        limits::check(checker, value, &below(60.0));
    }
    Some(())
}

/// Greys and black have no hue.
pub(super) fn hue(checker: &mut Checker, colour: Value) -> Option<()> {
    let (hue, [_, saturation, value]) = (colour.get("hue")?, colour.reals());
    (saturation != 0.0 && value != 0.0).then(|| limits::check(checker, hue, &below(360.0)))
}

pub(super) fn polygon_flags(checker: &mut Checker, set: Value) -> Option<()> {
    let flag = flags(set).find(|flag| {
        matches!(*flag, "OPAQUE_TOP" | "VISIBLE_FLOOR" | "VISIBLE_INTERIOR" | "VISIBLE_PERIMETER")
    })?;
    (!set.contains("RAISED")).then(|| {
        let mend = format!("add RAISED, or remove {flag}");
        checker.fault(set, need(format!("RAISED wherever {flag} is set")).mend(mend));
    })
}

pub(super) fn colour_mapping(checker: &mut Checker, set: Value) -> Option<()> {
    let flag = flags(set).find(|flag| flag.ends_with("LIGHT_RENDERING_BEHAVIOUR"))?;
    (flags(set).count() > 1).then(|| {
        let need = need(format!("no other flag with {flag}")).under(named::COLOUR_MAPPING);
        checker.fault(set, need.mend(format!("move {flag} to a Colour of its own")));
    })
}

/// The labels of a set's members. It visits only the bits that are set.
fn flags(set: Value) -> impl Iterator<Item = &'static str> {
    let labels = if let Kind::Set(labels) = set.ty().kind { labels } else { &[] };
    let mut bits = set.as_i64().unwrap_or_default();
    std::iter::from_fn(move || {
        let label = labels.get(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(*label)
    })
}

fn image_bits(checker: &mut Checker, fields: Value) -> Option<()> {
    let signature = fields.get("image_signature")?.label()?;
    for (name, bits) in fields.members() {
        let Some(part) = name.strip_prefix("bits_of_") else { continue };
        match (signature_has(signature, part), is_blank(bits)) {
            (true, true) => checker.fault(bits, need(format!("at least 1, for {signature}"))),
            (false, false) => checker.fault(bits, need(format!("0, for {signature}"))),
            _ => {}
        }
    }
    Some(())
}

/// Whether the texels of an image signature have this part.
pub(super) fn signature_has(signature: &str, part: &str) -> bool {
    match signature {
        "LUMINANCE_AND_ALPHA" => matches!(part, "luminance" | "alpha"),
        "123COLOUR" => part.starts_with("colour"),
        "123COLOUR_ALPHA" => part.starts_with("colour") || part == "alpha",
        "ONE_MATERIAL" => part == "material_1",
        "TWO_MATERIALS" => part == "material_1" || part.starts_with("material_2"),
        "THREE_MATERIALS" => part.starts_with("material"),
        "BUMP_MAP_UV" => matches!(part, "bump_map_u" | "bump_map_v"),
        _ => signature.eq_ignore_ascii_case(part),
    }
}

fn model(checker: &mut Checker, fields: Value) -> Option<()> {
    if is_true(fields, "has_moving_parts") && !frame::is_lsr(fields.get("srf_context_info")?) {
        let need = need("FALSE, since the Model's frame is not LSR").under(named::MODEL_SRF);
        checker.fault(fields.get("has_moving_parts")?, need);
    }
    let is_component = fields.get("model_reference_type")?.label()? == "COMPONENT";
    if is_component && is_true(fields, "dynamic_model_processing") {
        let need = need("FALSE, since this is a COMPONENT Model").under(named::MODEL_REFERENCE);
        checker.fault(fields.get("dynamic_model_processing")?, need);
    }
    Some(())
}

fn grid_overlap(checker: &mut Checker, fields: Value) -> Option<()> {
    let operation = fields.get("operation")?;
    (is_blank(fields.get("priority")?) && operation.label()? != "BASE")
        .then(|| checker.fault(operation, need("BASE, since priority is 0")))
}
