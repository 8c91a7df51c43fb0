//! A vector's type against the classes of its aggregates.

use crate::graph::ReferenceVector;
use crate::lint::rules::prelude::*;
use crate::schema::Role;

pub(super) static RULE: Rule = Rule {
    id: "reference-vector-type",
    severity: Severity::Error,
    summary: "A Reference Vector's type does not suit its aggregate",
    required: "a vector's type suits each of its aggregates",
    mend: "set vector_type to what the vector stands for there",
    checks: &[Check::Each(&[Class::ReferenceVector], check)],
};

/// The one type that a vector under this class may have.
fn demanded_by(aggregate: Class) -> Option<&'static str> {
    match aggregate {
        Class::InfiniteLight => Some("LIGHT_DIRECTION"),
        Class::MovingLightBehaviour => Some("MOVEMENT_DIRECTION"),
        _ => None,
    }
}

/// The only classes under which a vector of this type means something.
fn reserved_for(vector_type: &str) -> Option<&'static [Class]> {
    Some(match vector_type {
        "CAMERA_FORWARD_AXIS" | "CAMERA_UP_AXIS" => &[Class::CameraPoint],
        "LSR_TRANSFORMATION_AXIS" => &[Class::LsrTransformationStep],
        "MAJOR_AXIS" | "MINOR_AXIS" => &[Class::Ellipse, Class::CylindricalVolumeExtent],
        "PARALLELEPIPED_EDGE_DIRECTION" => &[Class::ParallelepipedVolumeExtent],
        "LIGHT_DIRECTION" => &[Class::LobeData, Class::InfiniteLight],
        "VERTICAL_AXIS" => &[Class::LobeData],
        _ => return None,
    })
}

fn check(vector: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    let Some(vector_type) = ReferenceVector::new(vector).and_then(ReferenceVector::vector_type)
    else {
        return;
    };
    let reserved = reserved_for(vector_type);
    for aggregate in vector.related_backward(Role::Aggregate) {
        let class = aggregate.class();
        let required = match (demanded_by(class), reserved) {
            (Some(demanded), _) if demanded != vector_type => {
                format!("the vector of each {class} is of type {demanded}")
            }
            (_, Some(owners)) if !owners.iter().any(|&owner| class.is_a(owner)) => {
                let owners: Vec<_> = owners.iter().map(|owner| owner.name()).collect();
                format!("{vector_type} is used only under {}", owners.join(" or "))
            }
            _ => continue,
        };
        sink.add(&RULE, vector, format!("its vector_type is {vector_type}, under {aggregate}"))
            .required(required);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_reserved_type_is_refused_under_another_class() {
        let (mut sketch, root) = Sketch::new();
        let vertex = sketch.add(root, Class::Vertex, json!({}));
        for vector_type in ["RENDERING_NORMAL", "CAMERA_UP_AXIS"] {
            let fields = json!({"unit_vector": [0.0, 0.0, 1.0], "vector_type": vector_type});
            sketch.add(vertex, Class::ReferenceVector, fields);
        }
        assert_eq!(
            found(&RULE, sketch),
            ["Reference Vector 3: its vector_type is CAMERA_UP_AXIS, under Vertex 1"]
        );
    }
}
