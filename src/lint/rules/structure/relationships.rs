//! Components, aggregates and associates against the relationships of their object's class.

use crate::lint::rules::prelude::*;
use crate::schema::{Direction, Relationship, Role};
use crate::validate::relationships::{self, RelationshipFault};

pub(super) static ILLEGAL_COMPONENT: Rule = Rule {
    id: "illegal-component",
    severity: Severity::Error,
    summary: "An object has a component of a class that it may not have",
    required: "each component is of a class that the DRM allows under the aggregate",
    mend: "move the component to an aggregate that may have it",
    checks: &[],
};

pub(super) static ILLEGAL_AGGREGATE: Rule = Rule {
    id: "illegal-aggregate",
    severity: Severity::Error,
    summary: "An object is a component of one whose class may not have it",
    required: "each aggregate is of a class that the DRM allows above the component",
    mend: "move it to an aggregate that may have it",
    checks: &[],
};

pub(super) static ILLEGAL_ASSOCIATE: Rule = Rule {
    id: "illegal-associate",
    severity: Severity::Error,
    summary: "An object has an associate of a class that it may not have",
    required: "each associate is of a class that the DRM allows",
    mend: "associate it with an object of a class that it may have, or remove the association",
    checks: &[],
};

pub(super) static COMPONENT_COUNT: Rule = Rule {
    id: "component-count",
    severity: Severity::Error,
    summary: "An object has too few or too many components of some class",
    required: "the number of components of each class is within its limits",
    mend: "add what is missing; group, merge or move what is too much",
    checks: &[],
};

pub(super) static AGGREGATE_COUNT: Rule = Rule {
    id: "aggregate-count",
    severity: Severity::Error,
    summary: "An object has too few or too many aggregates of some class",
    required: "the number of aggregates of each class is within its limits",
    mend: "give each aggregate its own copy, instead of sharing this one",
    checks: &[],
};

pub(super) static ASSOCIATE_COUNT: Rule = Rule {
    id: "associate-count",
    severity: Severity::Error,
    summary: "An object has too few or too many associates of some class",
    required: "the number of associates of each class is within its limits",
    mend: "add the associations that are missing, or move the spare ones to another object",
    checks: &[],
};

pub(super) static LINK_OBJECT: Rule = Rule {
    id: "link-object",
    severity: Severity::Error,
    summary: "A link object is missing, of the wrong class, or where none belongs",
    required: "this relationship has no link object",
    mend: "move the link object to a relationship that takes one, or remove it",
    checks: &[],
};

pub(super) static DUPLICATE_COMPONENT: Rule = Rule {
    id: "duplicate-component",
    severity: Severity::Error,
    summary: "An object lists the same component more than once",
    required: "an aggregate lists each of its components once",
    mend: "make copies if several are meant, or else list it once",
    checks: &[],
};

pub(super) fn check(object: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    // An abstract object's relationships are those of a subclass, and it is not known which.
    if !relationships::is_plain(object) && !object.class().is_abstract() {
        check_lists(object, context, sink);
    }
}

#[inline(never)]
fn check_lists(object: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    for role in [Role::Component, Role::Aggregate, Role::Associate] {
        relationships::check(object, role, |fault| match fault {
            RelationshipFault::Link { found: None, .. }
                if context.has_dangling_link(object, role) => {}
            fault => report(object, role, fault, context, sink),
        });
    }
}

#[cold]
fn report<'a>(
    object: Object<'a>,
    role: Role,
    fault: RelationshipFault<'a>,
    context: &Context<'_>,
    sink: &mut Sink,
) {
    let (illegal, miscounted) = match role {
        Role::Component => (&ILLEGAL_COMPONENT, &COMPONENT_COUNT),
        Role::Aggregate => (&ILLEGAL_AGGREGATE, &AGGREGATE_COUNT),
        Role::Associate => (&ILLEGAL_ASSOCIATE, &ASSOCIATE_COUNT),
    };
    let class = object.class();
    match fault {
        RelationshipFault::Illegal(other) => {
            let entry = sink.add(illegal, object, format!("it has the {role} {other}"));
            entry.required(format!("no {class} has any {} {role}", other.class()));
            match role {
                Role::Component => entry.mend(rehousing("the component", other, object, context)),
                Role::Aggregate => entry.mend(rehousing("it", object, other, context)),
                Role::Associate => entry,
            };
        }
        RelationshipFault::Count(relationship, count) => {
            let (other, min) = (relationship.class, relationship.min);
            let noun = match relationship.direction {
                Direction::From => format!("incoming {other} association"),
                _ => format!("{other} {role}"),
            };
            let entry = sink.add(miscounted, object, format!("it has {}", counted(count, &noun)));
            entry.required(format!("each {class} has {}", limits(relationship, &noun)));
            if count < min {
                entry.mend(format!("give it {}", counted(min - count, &noun)));
            } else if role != Role::Aggregate {
                entry.mend(thinning(class, role, relationship, count));
            }
        }
        RelationshipFault::Link { other, found, required } => {
            let link = found.map_or("no link object".into(), |it| format!("the link object {it}"));
            let entry = sink.add(&LINK_OBJECT, object, format!("its {role} {other} has {link}"));
            if let Some(required) = required {
                entry
                    .required(format!("this relationship has a link object of class {required}"))
                    .mend(format!("attach the {role} through a link object of that class"));
            }
        }
        RelationshipFault::Repeated(other, times) => {
            sink.add(&DUPLICATE_COMPONENT, object, format!("it lists {other} {times} times"));
        }
    }
}

/// Where a component can go that `aggregate` may not have: the nearest object above that may have
/// it, or else the classes that may.
fn rehousing(
    subject: &str,
    component: Object<'_>,
    aggregate: Object<'_>,
    context: &Context<'_>,
) -> String {
    const LEVELS: usize = 8;
    const NAMED: usize = 4;
    let (class, reach) = (component.class(), context.reach());
    let reached = reach.contains(aggregate.handle()).then(|| reach.ancestry(aggregate));
    let above = reached.into_iter().flatten().take(LEVELS).find(|above| {
        // One that has its only such component already would be no better.
        relationships::admitting(above.class(), Role::Component, class)
            .is_some_and(|it| it.max.is_none() || above.component(it.class).is_none())
    });
    let classes = class.relationships(Role::Aggregate).iter().map(|it| it.class.name());
    let homes = match above {
        Some(above) => above.to_string(),
        None if classes.len() > 0 => {
            format!("one of class {}", Vec::from_iter(classes.take(NAMED)).join(" or "))
        }
        None if class.is_link() => return format!("make {subject} a link object"),
        None => return format!("move {subject} to a transmittal of its own"),
    };
    format!("move {subject} to an aggregate that may have it, such as {homes}")
}

/// How an object with too many components or associates can come to have few enough, and lose none.
fn thinning(class: Class, role: Role, relationship: &Relationship, count: u32) -> String {
    let spare = count - relationship.max.unwrap_or(count);
    let unions = [Class::UnionOfFeatures, Class::UnionOfGeometryHierarchy];
    match (role, unions.into_iter().find(|union| union.is_a(relationship.class))) {
        (Role::Component, Some(union)) => format!("group them under one {union}"),
        (Role::Component, None) if class.relationships(Role::Aggregate).is_empty() => {
            "merge them".into()
        }
        (Role::Component, None) => format!("merge them, or move {spare} to another {class}"),
        _ => format!("move {spare} of the associations to another {class}"),
    }
}

fn limits(relationship: &Relationship, noun: &str) -> String {
    match (relationship.min, relationship.max) {
        (min, None) => format!("at least {}", counted(min, noun)),
        (0, Some(max)) => format!("at most {}", counted(max, noun)),
        (min, Some(max)) if min == max => format!("exactly {}", counted(max, noun)),
        (min, Some(max)) => format!("{min} to {}", counted(max, noun)),
    }
}

fn counted(count: u32, noun: &str) -> String {
    match count {
        0 => format!("no {noun}"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::graph::{Document, External, Fault, Handle, Lost};

    fn miscounts(finish: impl FnOnce(&mut Sketch, Handle)) -> Vec<String> {
        let (mut sketch, root) = Sketch::new();
        let vertex = sketch.add(root, Class::Vertex, json!({}));
        finish(&mut sketch, vertex);
        let mut found = found(&COMPONENT_COUNT, sketch);
        found.retain(|finding| finding.starts_with("Vertex"));
        found
    }

    #[test]
    fn a_component_in_another_transmittal_or_lost_to_damage_may_be_the_one_needed() {
        assert_eq!(miscounts(|_, _| {}), ["Vertex 1: it has no Location component"]);
        let external = miscounts(|sketch, vertex| {
            let far = External { urn: "urn:sedris:a:b".into(), label: "place".into() };
            let far = sketch.transmittal.add_external(far);
            sketch.attach(vertex, far, None);
        });
        let lost = miscounts(|sketch, vertex| {
            sketch.transmittal.mark_lost(vertex, Lost::list(Role::Component));
        });
        assert_eq!((external, lost), (vec![], vec![]));
    }

    #[test]
    fn a_dangling_link_object_is_not_also_a_missing_one() {
        let (mut sketch, root) = Sketch::new();
        let object = sketch.add(
            root,
            Class::ClassificationRelatedGeometry,
            json!({"unique_descendants": true, "strict_organizing_principle": true}),
        );
        sketch.add(object, Class::GeometryModelInstance, json!({}));
        let mut document = sketch.finish();
        let missing = |document: &Document| {
            crate::lint::check(document, &Default::default())
                .iter()
                .filter(|it| it.rule().id == LINK_OBJECT.id)
                .count()
        };
        assert_eq!(missing(&document), 1);
        let (role, target) = (Role::Component, "9,9,9".into());
        document.faults.push(Fault::Dangling { object, role, is_link: true, target });
        assert_eq!(missing(&document), 0);
    }

    #[test]
    fn an_unreachable_object_is_not_judged() {
        let (mut sketch, _) = Sketch::new();
        sketch.object(Class::Vertex, json!({}));
        assert!(found(&COMPONENT_COUNT, sketch).iter().all(|it| !it.starts_with("Vertex")));
    }
}
