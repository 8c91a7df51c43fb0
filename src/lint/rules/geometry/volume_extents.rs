//! The vectors that orient a cylinder or a box.

use glam::{DMat3, DVec3};

use super::points::{is_driven, metres};
use crate::graph::ReferenceVector;
use crate::lint::rules::prelude::*;

pub(super) static CYLINDER: Rule = Rule {
    id: "cylindrical-structure",
    severity: Severity::Error,
    summary: "A cylinder's axes are of the wrong types, oblique or misplaced",
    required: "a MAJOR_AXIS and then a MINOR_AXIS stand at the volume's Location, at right angles",
    mend: "set the vector_type of each, or swap them",
    checks: &[Check::Each(&[Class::CylindricalVolumeExtent], check_cylinder)],
};

pub(super) static PARALLELEPIPED: Rule = Rule {
    id: "parallelepiped-structure",
    severity: Severity::Error,
    summary: "A parallelepiped's edge directions are of the wrong type, or coplanar",
    required: "three PARALLELEPIPED_EDGE_DIRECTION vectors span a volume",
    mend: "set its vector_type",
    checks: &[Check::Each(&[Class::ParallelepipedVolumeExtent], check_parallelepiped)],
};

/// The largest cosine between perpendicular vectors that were rounded to three decimals.
const PERPENDICULAR_COSINE: f64 = 2e-3;

/// The largest volume between coplanar unit vectors that were rounded to six decimals.
const COPLANAR_VOLUME: f64 = 1e-5;

fn check_cylinder(extent: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let Some(vectors) = vectors::<2>(extent) else { return };
    if let [Some(first), Some(second)] = vectors.map(ReferenceVector::vector_type)
        && [first, second] != ["MAJOR_AXIS", "MINOR_AXIS"]
    {
        sink.add(&CYLINDER, extent, format!("its vectors are of types {first} and {second}"));
    }
    if let [Some(major), Some(minor)] = vectors.map(direction)
        && major.dot(minor).abs() > PERPENDICULAR_COSINE
    {
        let degrees = major.angle_between(minor).to_degrees();
        sink.add(&CYLINDER, extent, format!("its axes are {degrees:.1} degrees apart"))
            .mend("turn the MINOR_AXIS square to the MAJOR_AXIS");
    }
    let misplaced = extent.aggregates().find_map(|volume| {
        let scope = context.srf_scope(volume)?;
        let centre = scope.position(volume)?;
        vectors.into_iter().find_map(|vector| {
            let distance = scope.position(*vector)?.distance(centre);
            (distance > context.options().coincidence)
                .then(|| format!("{} stands {} from {volume}", *vector, metres(distance)))
        })
    });
    if let Some(found) = misplaced {
        sink.add(&CYLINDER, extent, found).mend("give the vector the volume's own Location");
    }
}

fn check_parallelepiped(extent: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(vectors) = vectors::<3>(extent) else { return };
    for vector in vectors {
        if let Some(kind) = vector.vector_type().filter(|&it| it != "PARALLELEPIPED_EDGE_DIRECTION")
        {
            sink.add(&PARALLELEPIPED, extent, format!("its {} is of type {kind}", *vector));
        }
    }
    if let [Some(u), Some(v), Some(w)] = vectors.map(direction)
        && DMat3::from_cols(u, v, w).determinant().abs() < COPLANAR_VOLUME
    {
        sink.add(&PARALLELEPIPED, extent, "its three edge directions lie in one plane")
            .mend("point each vector along a different edge of the box");
    }
}

/// `None` for any other number of vectors, which `component-count` reports.
fn vectors<const N: usize>(extent: Object<'_>) -> Option<[ReferenceVector<'_>; N]> {
    let vectors: Vec<_> = extent.components().filter_map(ReferenceVector::new).collect();
    vectors.try_into().ok().filter(|_| extent.has_all_components())
}

fn direction(vector: ReferenceVector<'_>) -> Option<DVec3> {
    DVec3::from(vector.unit_vector()).try_normalize().filter(|_| !is_driven(*vector))
}
