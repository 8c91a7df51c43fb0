//! Light points under the ground.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::ground::{Ground, Plumb};
use crate::light::points::Fitting;
use crate::lint::rules::prelude::*;
use crate::scene::Blocker;
use crate::wording::{Grouped, Rounded};

pub(super) static RULE: Rule = Rule {
    id: "buried-light-point",
    severity: Severity::Warning,
    summary: "A light point is under the ground",
    required: "a light point is seen only if it is on or above the ground",
    mend: "raise it to the surface, or give it a Conformal Behaviour",
    checks: &[],
};

/// In metres. No ground is further above or below a light.
const FAR: f64 = 1e5;

/// In metres. Surfaces that are closer are layers, such as a runway on terrain, and not a floor
/// and its roof.
const HEADROOM: f64 = 0.5;

/// In metres. A cover that ends nearer than this to the light may be its hood.
const HOOD: f64 = 1.0;

/// One finding for each primitive, however many points and placements it has.
pub(super) fn check<'s>(fittings: &[&Fitting<'s>], ground: &Ground<'s>, sink: &mut Sink) {
    let covered = fittings.par_iter().filter_map(|&fitting| {
        let mut covers = fitting.places.iter().enumerate().filter_map(|(index, &place)| {
            Some((index, cover(ground.plumb(fitting, place)?, ground)?))
        });
        Some((fitting.path, covers.next()?, 1 + covers.count()))
    });
    let mut buried = IndexMap::new();
    for (path, first, count) in covered.collect::<Vec<_>>() {
        buried.entry(path.primitive).or_insert((path.branch, first, 0)).2 += count;
    }
    for (primitive, (branch, (index, (cover, depth)), count)) in buried {
        let instance = ground
            .scene
            .via(branch)
            .last()
            .map(|it| format!(" in {}", it.id()))
            .unwrap_or_default();
        let place = format!("{} m below {cover}", Rounded(depth));
        let found = match (count, primitive.is_a(Class::LinearGeometry)) {
            (1, false) => format!("its light{instance} is {place}"),
            (1, true) => format!("its light {index}{instance} is {place}"),
            _ => {
                format!("{} of its lights are buried, the first{instance} {place}", Grouped(count))
            }
        };
        sink.add(&RULE, primitive, found);
    }
}

/// The ground that a point is under, and by how many metres.
fn cover<'s>(plumb: Plumb, ground: &Ground<'s>) -> Option<(Blocker<'s>, f64)> {
    let cover = ground.nearest(plumb, plumb.up, FAR)?;
    let is_shut_in = match ground.nearest(plumb, -plumb.up, FAR) {
        None => ground.is_complete,
        Some(floor) => {
            floor.distance + cover.distance < HEADROOM && is_covered_around(plumb, ground)
        }
    };
    (is_shut_in && ground.is_ground(&cover, plumb.up))
        .then_some((cover.blocker, cover.distance + plumb.lift))
}

fn is_covered_around(plumb: Plumb, ground: &Ground<'_>) -> bool {
    let (a, b) = plumb.up.any_orthonormal_pair();
    [a, -a, b, -b].into_iter().all(|side| {
        let mut beside = plumb;
        beside.start += side * HOOD;
        ground.nearest(beside, plumb.up, HEADROOM).is_some()
    })
}
