//! The frames of Environment Roots and Models, and what may stand in them.

use super::{INSTANCES, instanced, repeated_keys};
use crate::graph::{Location, Srf};
use crate::lint::rules::prelude::*;
use crate::schema::Role;

pub(super) static ROOT_RULE: Rule = Rule {
    id: "environment-root-srf",
    severity: Severity::Error,
    summary: "A Location does not fit its Environment Root's frame, or two roots have one frame",
    required: "each Environment Root has a frame of its own",
    mend: "merge the two Environment Roots",
    checks: &[
        Check::Each(&[Class::TransmittalRoot], check_distinct_roots),
        Check::Each(&[Class::Location], check_location),
    ],
};

pub(super) static MODEL_RULE: Rule = Rule {
    id: "model-srf",
    severity: Severity::Error,
    summary: "A Model's frame does not suit its content, or the place where it is instanced",
    required: "a Model can be placed in the frame of each of its instances",
    mend: "give the instance a Transformation",
    checks: &[
        Check::Each(INSTANCES, check_instance),
        Check::Each(&[Class::Model], check_moving_parts),
        Check::Each(&[Class::ReferenceSurface], check_surface),
    ],
};

/// The Model that an object is in, if its frame is LSR.
pub(super) fn lsr_model<'a>(object: Object<'_>, context: &Context<'a>) -> Option<Object<'a>> {
    let scope = context.srf_scope(object)?;
    (scope.owner.is_a(Class::Model) && scope.is_lsr()).then_some(scope.owner)
}

/// The names of two unequal frames. If those are the same, each gains the field that differs.
pub(super) fn distinct_names(a: Srf<'_>, b: Srf<'_>) -> [String; 2] {
    let names = [a, b].map(|srf| srf.to_string());
    let mut members = a.value().members().zip(b.value().members());
    match members.find(|((_, a), (_, b))| a != b).filter(|_| names[0] == names[1]) {
        Some(((field, a), (_, b))) => [a, b].map(|it| format!("{} with {field} {it}", names[0])),
        None => names,
    }
}

fn check_distinct_roots(root: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let roots = root.components_of(Class::EnvironmentRoot);
    for (root, first) in repeated_keys(roots, |root| Some(Srf::of(root)?.value().packed())) {
        sink.add(&ROOT_RULE, root, format!("it has the same frame as {first}"))
            .field("srf_context_info");
    }
}

/// Serves both rules, so that each Location is looked at once.
fn check_location(location: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let Some(scope) = context.srf_scope(location) else { return };
    let rule = match scope.owner.class() {
        Class::Model => &MODEL_RULE,
        Class::EnvironmentRoot | Class::PropertyGrid => &ROOT_RULE,
        _ => return,
    };
    let takes_any = scope.frame.as_ref().is_some_and(|frame| frame.takes_any(location.class()));
    if takes_any || scope.point(location).is_some() {
        return;
    }
    let (srf, owner) = (scope.srf, scope.owner);
    if !srf.location_classes().any(|class| class == location.class()) {
        let classes: Vec<_> = srf.location_classes().map(Class::name).collect();
        if !classes.is_empty() {
            sink.add(rule, location, format!("it does not belong in {srf}, the frame of {owner}"))
                .required(format!("a Location in this frame is of class {}", classes.join(" or ")))
                .mend("convert the coordinate to the frame");
        }
        return;
    }
    // The field checks report bad latitudes, longitudes and numbers that are not finite.
    let is_projected = scope.frame.as_ref().is_some_and(|frame| frame.is_curved())
        && !matches!(srf.template(), Some("CELESTIODETIC" | "PLANETODETIC"));
    let Some(coordinate) = Location::new(location).map(|it| it.coordinate()) else { return };
    if is_projected && coordinate.iter().all(|number| number.is_finite()) {
        sink.add(rule, location, format!("{coordinate:?} is outside the region that {srf} maps"))
            .required("every coordinate is in its frame's valid or extended region")
            .mend("check the coordinate's units, and the frame's false origin");
    }
}

fn check_instance(instance: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let Some((half, model)) = instanced(instance) else { return };
    let own = context.srf_scope(model).filter(|it| it.owner == model && it.template.is_some());
    let scope = context.srf_scope(instance).filter(|it| it.template.is_some());
    let Some((own, scope)) = own.zip(scope) else { return };
    let (inner, outer) = (own.srf, scope.srf);
    let lacks = |object: Object, class| {
        !object.lost_some(Role::Component) && object.component(class).is_none()
    };
    if !own.is_lsr() {
        if inner != outer {
            let [inner, outer] = distinct_names(inner, outer);
            sink.add(
                &MODEL_RULE,
                instance,
                format!("it puts {model}, whose frame is {inner}, in {outer}"),
            )
            .required("a Model that is not LSR is instanced only in its own frame")
            .mend("convert the Model to this frame, or to LSR");
        }
    } else if model.label("has_units") == Some("FALSE") {
        sink.add(&MODEL_RULE, instance, format!("it instances {model}, whose has_units is false"))
            .required("an LSR Model without units is never instanced")
            .mend("scale the Model to its frame's unit, and set has_units");
    } else if !scope.is_lsr() {
        if lacks(instance, Class::WorldTransformation) {
            sink.add(
                &MODEL_RULE,
                instance,
                format!("it puts the LSR {model} in {outer} with no World Transformation"),
            )
            .mend("add a World Transformation, which says where the Model stands");
        }
    } else if lacks(instance, Class::Transformation)
        && lacks(half, Class::Transformation)
        && axes(inner) != axes(outer)
    {
        let found = format!(
            "the axes of {model} differ from those of {}, and it has no Transformation",
            scope.owner
        );
        sink.add(&MODEL_RULE, instance, found);
    }
}

fn axes(lsr: Srf<'_>) -> Option<[Option<&'static str>; 2]> {
    let parameters = lsr.parameters()?;
    Some(["forward_direction", "up_direction"].map(|name| parameters.label(name)))
}

fn check_moving_parts<'a>(model: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    if !model.is_set("has_moving_parts") || lsr_model(model, context).is_none() {
        return;
    }
    let Some(tree) = context.trees().of(model).filter(|tree| !tree.is_partial) else { return };
    let links =
        [Class::RotationControlLink, Class::ScaleControlLink, Class::TranslationControlLink];
    let turns_an_axis = tree.classes.has(&[Class::Rotation])
        && tree.classes.has(&[Class::ReferenceVectorControlLink]);
    let moves_an_instance = tree.classes.has(&[Class::ModelInstanceTemplateIndex]);
    if !tree.classes.has(&links) && !turns_an_axis && !moves_an_instance {
        sink.add(
            &MODEL_RULE,
            model,
            "its has_moving_parts is true, but no Control Link moves anything",
        )
        .required("a Model with moving parts has a Control Link in an LSR Transformation")
        .mend("set has_moving_parts to false")
        .field("has_moving_parts");
    }
}

fn check_surface(surface: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    if let Some(model) = lsr_model(surface, context) {
        sink.add(&MODEL_RULE, model, format!("it is LSR, and holds {surface}"))
            .required("an LSR Model holds no Reference Surface")
            .mend("move the surface to a hierarchy above the Model's instances");
    }
}
