//! What is not settled until a simulation runs.

use rustc_hash::FxHashSet;

use crate::graph::{Handle, Object, Transmittal};
use crate::schema::Class;

/// The parts by which a Control Link can move or turn something.
pub(super) const SPATIAL: [Class; 3] =
    [Class::Location, Class::ReferenceVector, Class::LsrTransformationStep];

/// Some unsettled parts, and what they are part of.
#[derive(Default)]
pub(super) struct Driven(FxHashSet<Handle>);

impl Driven {
    /// The `parts`, and all above them up to the nearest of `owners`.
    pub fn new<'a>(parts: impl Iterator<Item = Object<'a>>, owners: &[Class]) -> Self {
        let (mut open, mut found) = (Vec::from_iter(parts), FxHashSet::default());
        while let Some(object) = open.pop() {
            if found.insert(object.handle()) && !is_among(object, owners) {
                open.extend(object.aggregates());
            }
        }
        Self(found)
    }

    pub fn contains(&self, object: Object<'_>) -> bool {
        self.0.contains(&object.handle())
    }
}

/// The objects of these classes that have a Control Link.
pub(super) fn linked<'a>(
    transmittal: &'a Transmittal,
    classes: &[Class],
) -> impl Iterator<Item = Object<'a>> {
    let driven = transmittal.objects_of(Class::ControlLink).flat_map(Object::aggregates);
    driven.filter(|&object| is_among(object, classes))
}

fn is_among(object: Object<'_>, classes: &[Class]) -> bool {
    classes.iter().any(|&class| object.is_a(class))
}
