//! Where continuous levels of detail may stand, and what they may hold.

use super::branches::members;
use crate::lint::rules::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "continuous-lod-constraints",
    severity: Severity::Error,
    summary: "Continuous levels of detail are in a Model, or hold nested primitives",
    required: "a Continuous LOD Related Geometry occurs only under an Environment Root",
    mend: "move it to an Environment Root, or use an LOD Related Geometry",
    checks: &[Check::Each(&[Class::ContinuousLodRelatedGeometry], check)],
};

fn check(node: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    if let Some(scope) = context.srf_scope(node).filter(|it| it.owner.is_a(Class::Model))
        && !node.aggregates().any(|above| above.class() == node.class())
    {
        sink.add(&RULE, node, format!("it is in {}", scope.owner));
    }
    let unions = members(node, &[Class::UnionOfPrimitiveGeometry]);
    for primitive in unions.flat_map(|union| members(union, &[Class::PrimitiveGeometry])) {
        if let Some(nested) = primitive.component(Class::UnionOfPrimitiveGeometry) {
            sink.add(
                &RULE,
                primitive,
                format!("it nests {nested} below a continuous level of detail"),
            )
            .required("no primitive of a Continuous LOD Related Geometry has nested primitives")
            .mend("move the nested primitives up beside this one");
        }
    }
}
