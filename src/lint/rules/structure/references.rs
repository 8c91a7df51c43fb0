//! References that lead nowhere, out of the transmittal, or one way only.

use rustc_hash::FxHashSet;

use super::relationships::{AGGREGATE_COUNT, LINK_OBJECT};
use crate::graph::{Crossing, Fault};
use crate::lint::rules::prelude::*;
use crate::schema::{Direction, Role};
use crate::validate::relationships::{self, RelationshipFault, admitting, link_suits};

pub(super) static DANGLING_REFERENCE: Rule = Rule {
    id: "dangling-reference",
    severity: Severity::Error,
    summary: "A reference or a published label leads to no object",
    required: "every reference within the transmittal leads to a live object",
    mend: "restore the object, or remove the reference to it",
    checks: &[Check::Document(check_dangling)],
};

pub(super) static ONE_WAY_LINK: Rule = Rule {
    id: "one-way-link",
    severity: Severity::Error,
    summary: "A two-way relationship is recorded at one end only",
    required: "both ends record a two-way relationship, with the same link object",
    mend: "add the missing half, or remove this one",
    checks: &[
        Check::Document(check_half_compositions),
        Check::Document(check_half_associations),
        Check::Document(check_crossings),
    ],
};

pub(super) static UNRESOLVED_REFERENCE: Rule = Rule {
    id: "unresolved-reference",
    severity: Severity::Warning,
    summary: "Objects of another transmittal are referred to, and could not be loaded",
    required: "the other transmittal can be found, and publishes objects under these labels",
    mend: "make sure that the other transmittal is delivered too, and lint with links followed",
    checks: &[Check::Document(check_unresolved)],
};

fn check_dangling(context: &Context<'_>, sink: &mut Sink) {
    for fault in context.faults() {
        let (place, what, target) = match fault {
            Fault::Dangling { object, role, is_link, target }
                if context.reach().contains(*object) =>
            {
                let part = if *is_link { "the link object of one" } else { "one" };
                (Some(*object), format!("{part} of its {role}s"), target)
            }
            Fault::DanglingLabel { label, target } => {
                (None, format!("the object published as {label:?}"), target)
            }
            _ => continue,
        };
        let found = format!("{what} is {target}, where there is no object");
        sink.add_at(&DANGLING_REFERENCE, place, found);
    }
}

fn check_half_compositions(context: &Context<'_>, sink: &mut Sink) {
    let transmittal = context.transmittal();
    for fault in context.faults() {
        if let Fault::OneWayLink { object, role, other, link } = *fault
            && [object, other].into_iter().any(|end| context.reach().contains(end))
            && let [Some(object), Some(other)] = [object, other].map(|end| transmittal.object(end))
        {
            let link = link.map(|link| format!(" with the link object {}", transmittal.id(link)));
            one_way(sink, object, role, other, &link.unwrap_or_default());
        }
    }
}

fn check_half_associations(context: &Context<'_>, sink: &mut Sink) {
    let transmittal = context.transmittal();
    for (from, to) in transmittal.associations() {
        if context.reach().contains(if transmittal.is_own(from) { from } else { to })
            && let (Some(from), Some(to)) = (transmittal.object(from), transmittal.object(to))
            && let Some(relationship) = admitting(from.class(), Role::Associate, to.class())
            && relationship.direction == Direction::TwoWay
            && !to.lost_some(Role::Associate)
            && !context.associates(to, from)
        {
            one_way(sink, from, Role::Associate, to, "");
        }
    }
}

/// Reports a link that only `object` stores, at whichever of its ends is in the linted file.
fn one_way(sink: &mut Sink, object: Object<'_>, role: Role, other: Object<'_>, link: &str) {
    let is_own = |end: Object<'_>| end.transmittal().is_own(end.handle());
    let (place, found) = match is_own(object) {
        true => (object, format!("it lists the {role} {other}{link}, which does not list it back")),
        false => (other, format!("it does not list {object}, whose {role} it is{link}")),
    };
    let entry = sink.add(&ONE_WAY_LINK, place, found);
    if is_own(object) != is_own(other) {
        entry.mend("publish both objects and have each refer to the other, or remove this half");
    }
}

/// Checks compositions between two transmittals. Their faults would usually be reported at the end
/// in the other transmittal, whose findings are dropped, so they are reported at the end here.
fn check_crossings(context: &Context<'_>, sink: &mut Sink) {
    let transmittal = context.transmittal();
    let mut counted = FxHashSet::default();
    for &Crossing { aggregate, component, links } in &transmittal.links.crossings {
        let [Some(above), Some(below)] = [aggregate, component].map(|it| transmittal.object(it))
        else {
            continue;
        };
        if transmittal.is_own(aggregate) && !transmittal.is_own(component) {
            if counted.insert(component) {
                relationships::check(below, Role::Aggregate, |fault| match fault {
                    RelationshipFault::Count(relationship, count)
                        if count > relationship.min && above.is_a(relationship.class) =>
                    {
                        let class = relationship.class;
                        let found = format!("its component {below} has {count} {class} aggregates");
                        sink.add(&AGGREGATE_COUNT, above, found);
                    }
                    _ => {}
                });
            }
        } else if !transmittal.is_own(component) {
            continue;
        }

        let loaded = links.map(|link| link.and_then(|link| transmittal.object(link)));
        let Some(relationship) = admitting(above.class(), Role::Component, below.class()) else {
            continue;
        };
        if loaded.map(|link| link.is_some()) != links.map(|link| link.is_some()) {
            continue;
        }
        let [downward, upward] = loaded
            .map(|link| link.map_or("no link object".into(), |it| format!("the link object {it}")));
        let content = |link: Object<'_>| {
            (link.class(), link.plain_fields().map(|(_, it)| it.to_string()).collect::<Vec<_>>())
        };
        let own = if transmittal.is_own(aggregate) { above } else { below };
        if !link_suits(relationship, loaded[0].map(Object::class)) {
            if own != above {
                let required = relationship.link.map_or("no link object".into(), |class| {
                    format!("a link object of class {class}")
                });
                sink.add(&LINK_OBJECT, below, format!("its aggregate {above} has {downward}"))
                    .required(format!("this relationship has {required}"))
                    .mend("correct the link object in both transmittals");
            }
        } else if loaded[0].map(content) != loaded[1].map(content) {
            let found = format!(
                "{above} lists {below} with {downward}, which is unlike the other half's: {upward}"
            );
            sink.add(&ONE_WAY_LINK, own, found).mend("give both halves equal link objects");
        }
    }
}

/// One finding for each cause, on the first object that it affects.
fn check_unresolved(context: &Context<'_>, sink: &mut Sink) {
    let transmittal = context.transmittal();
    let mut uses = transmittal.uses(|object| context.reach().contains(object.handle()));
    for reference in uses.unfollowed {
        let entry = sink.add(&UNRESOLVED_REFERENCE, reference.object, reference.to_string());
        if let Some(why) = reference.why {
            entry.mend(why.mend);
            // This finding already covers any damage to that transmittal.
            uses.entrances.remove(reference.external.urn.as_str());
        }
    }
    for part in &transmittal.links.parts {
        if let (Some(damage), Some(&object)) = (part.damage.first(), uses.entrances.get(&*part.urn))
        {
            let found = format!("it depends on {}, in which {damage}", part.path.display());
            sink.add(&UNRESOLVED_REFERENCE, object, found)
                .required("a linked transmittal can be read in full")
                .mend("get a fresh copy of that transmittal");
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_two_way_association_needs_both_halves() {
        let with = |both: bool| {
            let (mut sketch, root) = Sketch::new();
            let vertex = sketch.add(root, Class::Vertex, json!({}));
            let node = sketch.object(Class::GeometryNode, json!({}));
            sketch.associate(vertex, node, None);
            if both {
                sketch.associate(node, vertex, None);
            }
            found(&ONE_WAY_LINK, sketch)
        };
        let half = "Vertex 1: it lists the associate Geometry Node 2, which does not list it back";
        assert_eq!(with(false), [half]);
        assert!(with(true).is_empty());
    }
}
