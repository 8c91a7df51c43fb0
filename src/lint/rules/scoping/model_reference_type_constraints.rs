//! What a Model's `model_reference_type` allows.

use super::{INSTANCES, instanced, repeated_keys};
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "model-reference-type-constraints",
    severity: Severity::Error,
    summary: "A Model is named or used against its reference type",
    required: "a ROOT or ROOT_AND_COMPONENT Model has a name that no other in its library has",
    mend: "rename one of them",
    checks: &[
        Check::Each(&[Class::ModelLibrary], check_names),
        Check::Each(INSTANCES, check_instance),
    ],
};

fn is_component(model: Object<'_>) -> bool {
    model.label("model_reference_type") == Some("COMPONENT")
}

fn check_names(library: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    // A root Model's name must be unique. Roots go first, so that each clash is found against one.
    let models =
        |kind| library.components_of(Class::Model).filter(move |&it| is_component(it) == kind);
    let name = |model| Some(Object::text(model, "name")).filter(|name| !name.is_empty());
    for (model, first) in repeated_keys(models(false).chain(models(true)), name) {
        if !is_component(first) {
            let found = format!("its name {:?} is also that of {first}", model.text("name"));
            sink.add(&RULE, model, found).field("name");
        }
    }
}

fn check_instance(instance: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    if let Some(scope) = context.srf_scope(instance)
        && scope.owner.is_a(Class::EnvironmentRoot)
        && let Some((_, model)) = instanced(instance)
        && is_component(model)
    {
        sink.add(&RULE, instance, format!("it is in {}, but {model} is a COMPONENT", scope.owner))
            .required("a COMPONENT Model is instanced only within other Models")
            .mend("make the Model a ROOT_AND_COMPONENT");
    }
}
