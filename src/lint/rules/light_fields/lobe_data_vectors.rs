//! The two vectors that orient a cone.

use glam::DVec3;

use crate::graph::ReferenceVector;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "lobe-data-vectors",
    severity: Severity::Error,
    summary: "A Lobe Data's vectors are of the wrong types, or parallel",
    required: "one vector is a LIGHT_DIRECTION and the other a VERTICAL_AXIS, and they are not parallel",
    mend: "set the vector_type of each",
    checks: &[Check::Each(&[Class::LobeData], check)],
};

/// The sine of the angle below which two vectors, rounded to six decimals, may be the same.
const PARALLEL: f64 = 1e-6;

fn check(lobe: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    // Another number of vectors, or an unknown type, breaks a structural rule.
    let mut vectors = lobe.components_of(Class::ReferenceVector).map(ReferenceVector::new);
    let (Some(Some(a)), Some(Some(b)), None) = (vectors.next(), vectors.next(), vectors.next())
    else {
        return;
    };
    let (Some(first), Some(second)) = (a.vector_type(), b.vector_type()) else { return };
    if [first.min(second), first.max(second)] != ["LIGHT_DIRECTION", "VERTICAL_AXIS"] {
        sink.add(&RULE, lobe, format!("its vectors are of types {first} and {second}"));
    }
    let [u, v] = [a, b].map(|vector| DVec3::from(vector.unit_vector()));
    if u.cross(v).length() < PARALLEL * u.length() * v.length() {
        sink.add(&RULE, lobe, format!("its vectors {u} and {v} are parallel"))
            .mend("turn the VERTICAL_AXIS so that it points to the top of the cone");
    }
}
