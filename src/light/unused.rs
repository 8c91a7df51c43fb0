//! Light Sources that a transmittal holds and its scenes take no account of.

use rustc_hash::FxHashSet;

use super::Lighting;
use crate::graph::Object;
use crate::schema::Class;
use crate::wording::Count;

/// How many lights a sentence names.
const NAMED: usize = 5;

impl Lighting<'_> {
    /// A light that is on an unselected branch or in a Model that stands nowhere is in order, so
    /// it is named only if the scenes have no light at all.
    pub(super) fn unused_lights(&self) -> impl Iterator<Item = String> {
        let transmittal = self.scene().transmittal();
        let placed: FxHashSet<_> =
            self.lights().iter().map(|light| light.source().handle()).collect();
        let (elsewhere, misplaced): (Vec<_>, Vec<_>) = transmittal
            .objects_where(|class| class.is_a(Class::LightSource))
            .filter(|light| !placed.contains(&light.handle()))
            .partition(|light| light.aggregates().any(|it| it.is_a(Class::AggregateGeometry)));
        let misplaced = named(&misplaced).map(|lights| {
            format!(
                "{lights}: ignored, since a light shines only as a component of an aggregate, such \
                 as a Union Of Primitive Geometry"
            )
        });
        let elsewhere = named(&elsewhere).filter(|_| placed.is_empty()).map(|lights| {
            format!("{lights}: not in the scene, but in a Model or a branch that it does not reach")
        });
        misplaced.into_iter().chain(elsewhere)
    }
}

fn named(lights: &[Object<'_>]) -> Option<String> {
    let (first, rest) = lights.split_at(lights.len().min(NAMED));
    let names = first.iter().map(Object::to_string).reduce(|all, next| format!("{all}, {next}"))?;
    Some(match rest.len() {
        0 => names,
        more => format!("{names} and {}", Count(more, "more light")),
    })
}
