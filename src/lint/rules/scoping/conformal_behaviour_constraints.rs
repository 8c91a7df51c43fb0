//! Geometry that conforms to a surface needs that surface.

use rustc_hash::{FxHashMap, FxHashSet};

use super::INSTANCES;
use crate::lint::rules::prelude::*;
use crate::scene::QualifiedClassification;
use crate::schema::Role;

pub(super) static RULE: Rule = Rule {
    id: "conformal-behaviour-constraints",
    severity: Severity::Error,
    summary: "A Conformal Behaviour has no surface to conform to",
    required: "a Reference Surface of the same classification and Property Values is in effect wherever the geometry is used",
    mend: "add such a Reference Surface to a hierarchy above it, or remove the Conformal Behaviour",
    checks: &[Check::Document(check)],
};

fn check(context: &Context<'_>, sink: &mut Sink) {
    if !context.trees().classes.has(&[Class::ConformalBehaviour]) {
        return;
    }
    let mut alike = FxHashMap::<_, Vec<_>>::default();
    for behaviour in context.transmittal().objects_of(Class::ConformalBehaviour) {
        if let Some(surface) = QualifiedClassification::of(behaviour) {
            alike.entry(surface).or_default().push(behaviour);
        }
    }
    for (surface, behaviours) in alike {
        for (behaviour, top) in unsupported(&surface, behaviours, context) {
            let Some(name) = behaviour.field("classification") else { continue };
            let found =
                format!("no matching {name} surface is in effect on a way to it from {top}");
            sink.add(&RULE, behaviour, found);
        }
    }
}

/// The behaviours that some path reaches without passing the surface, each with that path's start.
/// One walk up from all of them and one back down keep this linear, however many paths there are.
fn unsupported<'a>(
    surface: &QualifiedClassification<'a>,
    behaviours: Vec<Object<'a>>,
    context: &Context<'a>,
) -> Vec<(Object<'a>, Object<'a>)> {
    let (mut stack, mut seen) = (behaviours, FxHashSet::default());
    let (mut steps, mut tops) = (Vec::new(), Vec::new());
    while let Some(object) = stack.pop() {
        if !context.reach().contains(object.handle()) || !seen.insert(object) {
            continue;
        }
        let has_surface =
            object.components_of(Class::ReferenceSurface).any(|it| surface.may_be_that_of(it));
        if has_surface || object.lost_some(Role::Component) || object.is_a(Class::Model) {
            continue;
        }
        let has_no_aggregate = object.is_a(Class::GeometryHierarchy)
            && !object.lost_some(Role::Aggregate)
            && object.aggregate_relations().next().is_none();
        if has_no_aggregate || object.is_a(Class::EnvironmentRoot) {
            tops.push(object);
            continue;
        }
        let instances = object.is_a(Class::GeometryModel).then(|| object.referrers());
        let instances =
            instances.into_iter().flatten().filter(|it| INSTANCES.contains(&it.class()));
        for above in object.aggregates().chain(instances) {
            steps.push((above.handle(), object));
            stack.push(above);
        }
    }

    steps.sort_unstable_by_key(|&(above, _)| above);
    let mut stack: Vec<_> = tops.into_iter().map(|top| (top, top)).collect();
    let mut found = Vec::new();
    while let Some((object, top)) = stack.pop() {
        if seen.remove(&object) {
            found.extend(object.is_a(Class::ConformalBehaviour).then_some((object, top)));
            let from = &steps[steps.partition_point(|&(above, _)| above < object.handle())..];
            let down = from.iter().take_while(|&&(above, _)| above == object.handle());
            stack.extend(down.map(|&(_, below)| (below, top)));
        }
    }
    found
}
