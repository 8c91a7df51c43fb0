//! Metadata, time, properties and tables.

mod axes;
mod characteristics;
mod index_codes;
mod mandatory_metadata;
mod properties;
mod tables;
mod time;

use std::hash::Hash;

pub(super) use self::tables::BULK_DATA_SIZE;
use super::common::repeats;
use super::prelude::*;
use crate::graph::Relation;
use crate::schema::Role;

pub(super) static RULES: &[&Rule] = &[
    &mandatory_metadata::RULE,
    &time::LEGAL_RANGES,
    &time::DISTINCT_SIGNIFICANCE,
    &time::DEPENDENCY,
    &time::INTERVAL_CALCULATION,
    &properties::RULE,
    &characteristics::RULE,
    &axes::GENERAL,
    &axes::SPATIAL,
    &tables::DESCRIPTION,
    &tables::REFERENCE,
    &tables::GRID,
    &index_codes::RULE,
    &BULK_DATA_SIZE,
];

/// Each component of a class that repeats the key of an earlier one, as the pair (first, repeat).
///
/// An object that is merely listed twice is left to `duplicate-component`.
fn repeated_components<'a, K: Hash + Eq>(
    owner: Object<'a>,
    class: Class,
    key: impl Fn(Object<'a>, Relation<'a>) -> Option<K>,
) -> Vec<[Object<'a>; 2]> {
    let keyed = |relation: Relation<'a>| {
        let component = relation.to.object().filter(|it| it.is_a(class))?;
        Some((key(component, relation)?, component))
    };
    let components: Vec<_> = owner.relations_backward(Role::Component).filter_map(keyed).collect();
    if components.len() < 2 {
        return Vec::new();
    }
    let pairs = repeats(components.into_iter().rev()).map(<[_; 2]>::from);
    pairs.filter(|[first, repeat]| first != repeat).collect()
}

/// Reports the components of a class that agree in a field.
fn require_distinct(
    rule: &'static Rule,
    owner: Object<'_>,
    class: Class,
    field: &str,
    sink: &mut Sink,
) {
    for [first, repeat] in
        repeated_components(owner, class, |it, _| Some(it.field(field)?.packed()))
    {
        let Some(value) = first.field(field) else { continue };
        sink.add(rule, owner, format!("its {first} and {repeat} both have the {field} {value}"))
            .required(format!("the {class} components of one object differ in {field}"))
            .mend(format!("correct the {field} of one of the two, or merge them"));
    }
}
