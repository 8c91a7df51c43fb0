//! A union holds each thing once.

use super::branches::{listed_twice, members};
use super::distinct_link_objects::content;
use crate::graph::Handle;
use crate::lint::rules::common::is_shared;
use crate::lint::rules::common::repeats;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "union-organizing-principle",
    severity: Severity::Error,
    summary: "A union holds the same thing twice, or its flags are false",
    required: "a union lists each member once",
    mend: "make the repeat a copy if two are meant, or else list it once",
    checks: &[
        Check::Each(
            &[
                Class::UnionOfGeometry,
                Class::UnionOfFeatureTopology,
                Class::UnionOfGeometryTopology,
            ],
            check_repeated_members,
        ),
        Check::Each(&[Class::UnionOfGeometryHierarchy], check_repeated_geometry),
    ],
};

const MEMBERS: &[Class] =
    &[Class::GeometryRepresentation, Class::FeatureTopology, Class::GeometryTopology];

fn check_repeated_members(union: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    for member in listed_twice(union, MEMBERS) {
        sink.add(&RULE, union, format!("it lists {member} twice"));
    }
}

fn check_repeated_geometry(union: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let children = union.components_of(Class::AggregateGeometry);
    let keyed = children.filter_map(|child| Some((members_and_attributes(child)?, child)));
    for (first, second) in repeats(keyed).filter(|(first, second)| first != second) {
        sink.add(&RULE, union, format!("{first} and {second} organise the same geometry"))
            .required("no two members of a union organise exactly the same geometry")
            .mend("offer both in an Alternate Hierarchy Related Geometry, or remove one");
    }
}

/// An aggregate's members, and digests of the attributes that it gives them. `None` if no other
/// aggregate can have the same.
fn members_and_attributes(aggregate: Object<'_>) -> Option<(Vec<Handle>, Vec<u64>)> {
    let shared = members(aggregate, MEMBERS).map(|it| is_shared(it).then(|| it.handle()));
    let mut handles: Vec<_> = shared.collect::<Option<_>>()?;
    if handles.is_empty() || !aggregate.has_all_components() {
        return None;
    }
    let attributes = aggregate.components().filter(|it| !it.is_a(Class::GeometryRepresentation));
    let mut digests: Vec<_> = attributes.map(content).collect::<Option<_>>()?;
    handles.sort_unstable();
    digests.sort_unstable();
    Some((handles, digests))
}
