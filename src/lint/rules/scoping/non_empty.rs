//! Environment Roots and Models with nothing in them.

use super::is_geometry_or_feature_model;
use crate::lint::rules::prelude::*;

pub(super) static ROOT_RULE: Rule = Rule {
    id: "non-empty-environment-root-instance",
    severity: Severity::Error,
    summary: "An Environment Root has neither geometry nor features",
    required: "an Environment Root has a Geometry Hierarchy, a Feature Hierarchy or both",
    mend: "add a hierarchy, or remove the Environment Root",
    checks: &[Check::Each(&[Class::EnvironmentRoot], check_root)],
};

pub(super) static MODEL_RULE: Rule = Rule {
    id: "non-empty-model-instance",
    severity: Severity::Error,
    summary: "A Model is empty without being marked so, or marked so without being empty",
    required: "a Model has content, or else is wholly empty, classified OBJECT and ROOT_AND_COMPONENT",
    mend: "add the missing hierarchy, or remove what is empty",
    checks: &[Check::Each(&[Class::Model], check_model)],
};

/// Whether an Environment Root, Geometry Model or Feature Model surely has no hierarchy.
fn is_empty(object: Object<'_>) -> bool {
    let is_hierarchy =
        |it: Object| it.is_a(Class::GeometryHierarchy) || it.is_a(Class::FeatureHierarchy);
    !object.components().any(is_hierarchy) && object.has_all_components()
}

pub(super) fn is_empty_model(model: Object<'_>) -> bool {
    model.is_a(Class::Model)
        && model.has_all_components()
        && model.components().filter(|&it| is_geometry_or_feature_model(it)).all(is_empty)
}

fn check_root(root: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    if is_empty(root) {
        sink.add(&ROOT_RULE, root, "it has no hierarchy");
    }
}

fn check_model(model: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let halves = || model.components().filter(|&it| is_geometry_or_feature_model(it));
    if !model.has_all_components() || !halves().all(Object::has_all_components) {
        return;
    }
    let is_marked = model.classification() == Some("OBJECT");
    if halves().next().is_none() {
        sink.add(&MODEL_RULE, model, "it has neither a Geometry Model nor a Feature Model")
            .mend("add one, or remove the Model");
    } else if is_empty_model(model) {
        if !is_marked {
            sink.add(&MODEL_RULE, model, "it is empty, but not classified OBJECT")
                .mend("add a hierarchy, or Classification Data(OBJECT)");
        } else if let Some(kind @ ("ROOT" | "COMPONENT")) = model.label("model_reference_type") {
            sink.add(
                &MODEL_RULE,
                model,
                format!("it is empty, but its model_reference_type is {kind}"),
            )
            .mend("make it a ROOT_AND_COMPONENT")
            .field("model_reference_type");
        }
    } else if let Some(half) = halves().find(|&half| is_empty(half)) {
        sink.add(&MODEL_RULE, model, format!("its {half} is empty, but its other half is not"));
    } else if is_marked {
        sink.add(&MODEL_RULE, model, "it is classified OBJECT, but is not empty")
            .mend("classify it as what it shows");
    }
    let is_fitting = |it: &Object| {
        matches!(
            it.class(),
            Class::AttachmentPoint | Class::ContactPoint | Class::LsrTransformation
        )
    };
    for half in halves().filter(|&half| is_empty(half)) {
        if let Some(fitting) = half.components().find(is_fitting) {
            sink.add(&MODEL_RULE, half, format!("it is empty, but has {fitting}"))
                .required("an empty Geometry Model has no Attachment Point, Contact Point or LSR Transformation")
                .mend("add a hierarchy, or move that component to a Model that has one");
        }
    }
}
