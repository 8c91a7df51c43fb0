//! Checks an object's components, aggregates and associates against the relationships of its class.

use std::sync::OnceLock;

use crate::graph::{Handle, Object, Occupant};
use crate::schema::{Class, ClassSet, Direction, Relationship, Role};

/// One more than the highest class code.
const CODES: usize = 308;

/// The most relationships that a class has in one role.
const MOST: usize = 36;

/// Something in one of an object's lists that the DRM does not allow.
#[derive(Debug)]
pub(crate) enum RelationshipFault<'a> {
    /// No relationship admits this entry.
    Illegal(Object<'a>),
    /// A relationship has too few or too many entries.
    Count(&'static Relationship, u32),
    /// The entry for `other` lacks its link object, or has one that does not belong.
    Link { other: Object<'a>, found: Option<Object<'a>>, required: Option<Class> },
    /// A component is listed this many times.
    Repeated(Object<'a>, usize),
}

/// The relationships of one class in one role, indexed. No two of them admit the same class.
struct RelationshipIndex {
    relationships: &'static [Relationship],
    /// For each class code, the position of the relationship that admits it.
    admitting: [Option<u8>; CODES],
    /// A bit for each relationship that must have an entry.
    mandatory: u64,
    /// A bit for each limited relationship that only the other end stores.
    inbound: u64,
    /// The classes of which one entry, without a link object, makes a sound list.
    sufficient: ClassSet,
}

impl RelationshipIndex {
    #[inline]
    fn of(class: Class, role: Role) -> &'static RelationshipIndex {
        &RelationshipIndex::all(class)[role as usize]
    }

    /// In the order of [`Role`].
    #[inline]
    fn all(class: Class) -> &'static [RelationshipIndex; 3] {
        static TABLES: [OnceLock<Box<[RelationshipIndex; 3]>>; CODES] =
            [const { OnceLock::new() }; CODES];
        let roles = [Role::Component, Role::Aggregate, Role::Associate];
        TABLES[class as usize]
            .get_or_init(|| Box::new(roles.map(|role| RelationshipIndex::new(class, role))))
    }

    fn new(class: Class, role: Role) -> RelationshipIndex {
        let relationships = class.relationships(role);
        let mut table = RelationshipIndex {
            relationships,
            admitting: [None; CODES],
            mandatory: 0,
            inbound: 0,
            sufficient: ClassSet::default(),
        };
        for (at, relationship) in relationships.iter().enumerate() {
            table.mandatory |= u64::from(relationship.min > 0) << at;
            if relationship.direction == Direction::From {
                table.inbound |= u64::from(relationship.max.is_some()) << at;
                continue;
            }
            for other in Class::all().filter(|other| other.is_a(relationship.class)) {
                table.admitting[other as usize] = Some(at as u8);
            }
        }
        let needed = table.mandatory | table.inbound;
        let suffices = |&other: &Class| {
            table.admitting[other as usize].is_some_and(|at| {
                let Relationship { min, max, link, .. } = relationships[usize::from(at)];
                needed & !(1 << at) == 0 && min <= 1 && max != Some(0) && link.is_none()
            })
        };
        table.sufficient = Class::all().filter(suffices).collect();
        table
    }

    /// Whether a list is sound and has at most one entry, as those of most objects do.
    #[inline(always)]
    fn is_short_and_valid(&self, object: Object<'_>, role: Role) -> bool {
        let mut list = object.list(role);
        let Some((handle, edge)) = list.next() else { return self.mandatory | self.inbound == 0 };
        edge.link().is_none()
            && list.next().is_none()
            && object
                .transmittal()
                .object(handle)
                .is_some_and(|it| self.sufficient.contains(it.class()))
    }
}

/// The fast path: whether each of an object's lists has at most one entry and is valid. If not,
/// [`check`] decides.
#[inline]
pub(crate) fn is_plain(object: Object<'_>) -> bool {
    let [components, aggregates, associates] = RelationshipIndex::all(object.class());
    components.is_short_and_valid(object, Role::Component)
        && aggregates.is_short_and_valid(object, Role::Aggregate)
        && associates.is_short_and_valid(object, Role::Associate)
}

/// The relationship under which an object of `class` may list one of `other` in `role`.
pub(crate) fn admitting(class: Class, role: Role, other: Class) -> Option<&'static Relationship> {
    let table = RelationshipIndex::of(class, role);
    table.admitting[other as usize].map(|at| &table.relationships[usize::from(at)])
}

/// Whether `link` may be the link object of a relationship. It must be given if there is to be one.
pub(crate) fn link_suits(relationship: &Relationship, link: Option<Class>) -> bool {
    match (link, relationship.link) {
        (Some(link), Some(required)) => link.is_a(required),
        (link, required) => link == required,
    }
}

/// Checks one of an object's lists in a single walk. An entry that is damaged or in another
/// transmittal has no known class, so it is assumed to be whatever the list lacks.
#[inline]
pub(crate) fn check<'a>(object: Object<'a>, role: Role, report: impl FnMut(RelationshipFault<'a>)) {
    let table = RelationshipIndex::of(object.class(), role);
    if !table.is_short_and_valid(object, role) {
        check_in_full(table, object, role, report);
    }
}

fn check_in_full<'a>(
    table: &RelationshipIndex,
    object: Object<'a>,
    role: Role,
    mut report: impl FnMut(RelationshipFault<'a>),
) {
    let transmittal = object.transmittal();
    let (mut counts, mut to_check) = ([0_u32; MOST], table.mandatory | table.inbound);
    let mut unknown = 0;
    // Components are usually stored in the order of their list. If they are, none can be repeated,
    // and the search for repeats is skipped.
    let (mut previous, mut in_stored_order) = (Handle(u32::MAX), true);

    for (handle, edge) in object.list(role) {
        in_stored_order &= handle < previous;
        previous = handle;
        let Some(other) = transmittal.object(handle) else {
            unknown += u32::from(matches!(transmittal.node(handle), Occupant::External(_)));
            continue;
        };
        let Some(at) = table.admitting[other.class() as usize].map(usize::from) else {
            if other.class().is_abstract() {
                unknown += 1;
            } else {
                report(RelationshipFault::Illegal(other));
            }
            continue;
        };
        counts[at] += 1;
        to_check |= 1 << at;

        // A composition's link object is judged once, at the aggregate.
        if role != Role::Aggregate {
            let relationship = &table.relationships[at];
            let found = edge.link().and_then(|link| transmittal.object(link));
            let is_known = found.is_some() || edge.link().is_none();
            if is_known && !link_suits(relationship, found.map(Object::class)) {
                report(RelationshipFault::Link { other, found, required: relationship.link });
            }
        }
    }
    for at in bits(table.inbound) {
        let class = table.relationships[at].class;
        counts[at] = object.referrers().filter(|other| other.is_a(class)).count() as u32;
    }

    let counted = |at: usize| (&table.relationships[at], counts[at]);
    for (relationship, count) in bits(to_check).map(counted) {
        let is_short = count < relationship.min && !object.lost_some(role) && {
            let mandatory = bits(table.mandatory).map(counted);
            mandatory.map(|(each, count)| each.min.saturating_sub(count)).sum::<u32>() > unknown
        };
        if is_short || relationship.max.is_some_and(|max| count > max) {
            report(RelationshipFault::Count(relationship, count));
        }
    }
    if role == Role::Component && !in_stored_order {
        repeated_components(object, report);
    }
}

fn repeated_components<'a>(object: Object<'a>, mut report: impl FnMut(RelationshipFault<'a>)) {
    let mut handles: smallvec::SmallVec<[Handle; 32]> =
        object.list(Role::Component).map(|(handle, _)| handle).collect();
    handles.sort_unstable();
    for run in handles.chunk_by(Handle::eq).filter(|run| run.len() > 1) {
        if let Some(component) = object.transmittal().object(run[0]) {
            report(RelationshipFault::Repeated(component, run.len()));
        }
    }
}

/// The positions of the bits that are set, lowest first.
fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_hold_every_relationship_of_the_drm() {
        for class in Class::all() {
            for role in [Role::Component, Role::Aggregate, Role::Associate] {
                let all = class.relationships(role);
                assert!(all.len() <= MOST, "{class}");
                for stored in all.iter().filter(|each| each.direction != Direction::From) {
                    let found = admitting(class, role, stored.class).unwrap();
                    assert!(std::ptr::eq(found, stored), "{class}, {role} {}", stored.class);
                }
            }
        }
    }
}
