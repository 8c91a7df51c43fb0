//! Spatial reference frames, and the coordinates in them.

use super::checker::{Checker, need};
use super::{limits, meaning, named};
use crate::graph::{Object, Srf, Value};
use crate::schema::{Class, Field, Role, edcs, srm};

pub(super) fn context(checker: &mut Checker, context: Value) -> Option<()> {
    meaning::unit_of_class(checker, context.get("angular_unit")?, "PLANE_ANGLE", None);
    meaning::unit_of_class(checker, context.get("linear_unit")?, "LENGTH", None);
    let (flag, dss) = (context.get("use_dss_code")?, context.get("dss_code")?.label()?);
    let expected = if dss == "UNSPECIFIED" { "FALSE" } else { "TRUE" };
    (flag.label()? != expected)
        .then(|| checker.fault(flag, need(format!("{expected}, since dss_code is {dss}"))))
}

pub(super) fn reference_transformation(checker: &mut Checker, parameters: Value) -> Option<()> {
    let (rt, (_, srf)) = (parameters.get("rt_code")?, parameters.choice()?);
    let orm = match srf.get("orm_code") {
        Some(orm) if orm.label()? == "UNSPECIFIED" || wrong_abstract_orm(srf).is_some() => None,
        Some(orm) => orm.as_i64(),
        None => srm::STANDARD_SRFS
            .iter()
            .find(|row| srf.label() == Some(row.label))
            .map(|row| row.orm_code.into()),
    }?;
    let own = || srm::RTS.iter().filter(|row| i64::from(row.orm_code) == orm).map(|row| row.code);
    let (code, first) = (rt.as_i64()?, own().next());
    let belongs = own().chain(first.is_none().then_some(0)).any(|own| i64::from(own) == code);
    (!belongs).then(|| {
        let example = first.unwrap_or(0).to_le_bytes();
        let example = Value::new(rt.ty(), &example);
        checker.fault(rt, need(format!("a transformation of the frame's ORM, such as {example}")));
    })
}

pub(super) fn abstract_orm(checker: &mut Checker, template: Value) -> Option<()> {
    let required = wrong_abstract_orm(template)?;
    checker.fault(template.get("orm_code")?, need(format!("{required}, since the frame is LSR")));
    Some(())
}

/// The ORM that an LSR template needs, if it has another.
fn wrong_abstract_orm(template: Value) -> Option<&'static str> {
    let required = lsr_orm(template)?;
    (template.get("orm_code")?.label() != Some(required)).then_some(required)
}

fn lsr_orm(template: Value) -> Option<&'static str> {
    match template.get("template_code")?.label()? {
        "LOCAL_SPACE_RECTANGULAR_2D" => Some("ABSTRACT_2D"),
        "LOCAL_SPACE_RECTANGULAR_3D" => Some("ABSTRACT_3D"),
        _ => None,
    }
}

pub(super) fn is_lsr(context: Value) -> bool {
    let srf = context.get("srf_parameters_info").and_then(Value::choice);
    srf.and_then(|(_, srf)| lsr_orm(srf)).is_some()
}

pub(super) fn directions(checker: &mut Checker, lsr: Value) -> Option<()> {
    let (forward, up) = (lsr.get("forward_direction")?, lsr.get("up_direction")?);
    let axis = |direction: Value| Some(direction.label()?.split_once('_')?.1);
    (axis(forward)? == axis(up)?).then(|| {
        checker.fault(up, need(format!("another axis than forward_direction, which is {forward}")));
    })
}

/// Whether a Location is valid without looking up its frame. Its only field is a record of long
/// floats.
#[inline]
pub(super) fn is_valid_in_any_frame(fields: Value) -> bool {
    let mut parts = fields.ty().members()[0].ty.members().iter().zip(fields.reals::<3>());
    parts.all(|(field, number)| is_within_limits(field, number))
}

#[inline]
fn is_within_limits(field: &Field, number: f64) -> bool {
    number.is_finite() && limits::admits(&field.limits, number)
}

pub(super) fn location(checker: &mut Checker, fields: Value, within: Option<Object>) {
    for (field, part) in fields.members().flat_map(|(_, coordinate)| coordinate.fields()) {
        if !is_within_limits(field, part.as_f64().unwrap_or_default()) {
            coordinate_in_frame(checker, field, part, within.and_then(frame_owner));
        }
    }
}

/// Checks a coordinate that is outside the schema's limits. Those are in degrees, so an angle may
/// still be valid in the frame's own unit.
fn coordinate_in_frame(
    checker: &mut Checker,
    field: &Field,
    part: Value,
    owner: Option<Object>,
) -> Option<()> {
    let number = part.as_f64()?;
    let need = if !number.is_finite() {
        need("a finite number")
    } else if matches!(field.name, "latitude" | "longitude") {
        let unit = Srf::of(owner?)?.value().get("angular_unit")?.as_i64()?;
        let unit = edcs::unit(unit as i32).filter(|unit| unit.unit_class == "PLANE_ANGLE")?;
        if limits::admits(&field.limits, (number * unit.si_factor?).to_degrees()) {
            return None;
        }
        let max = field.limits.max?.value;
        need(format!("an angle from -{max} to {max} degrees"))
            .found(format!("{part} {}", unit.label))
    } else {
        limits::range(part, &field.limits)
    };
    let constraint = owner.and_then(|owner| match owner.class() {
        Class::EnvironmentRoot | Class::PropertyGrid => Some(named::ROOT_SRF),
        Class::ImageAnchor => Some(named::IMAGE_ANCHOR_SRF),
        Class::Model => Some(named::MODEL_SRF),
        _ => None,
    });
    checker.fault(part, need.under(constraint));
    Some(())
}

/// The nearest object with a frame of its own, along one path towards the root.
fn frame_owner(object: Object) -> Option<Object> {
    let path = std::iter::successors(Some(object), |object| {
        object.related_backward(Role::Aggregate).next()
    });
    path.take(crate::limits::DEPTH.size()).find(|&object| Srf::of(object).is_some())
}
