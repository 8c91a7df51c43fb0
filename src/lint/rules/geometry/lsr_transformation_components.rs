//! An LSR Transformation says one thing, by matrix or by steps.

use glam::{DAffine3, DMat3, DVec3};

use super::points::{is_driven, metres};
use crate::lint::rules::prelude::*;
use crate::scene::local_4x4;

pub(super) static RULE: Rule = Rule {
    id: "lsr-transformation-components",
    severity: Severity::Error,
    summary: "An LSR Transformation is empty, singular or at odds with itself",
    required: "it has steps, an invertible affine Local 4x4, or both in agreement",
    mend: "correct the matrix, which is stored row by row with the translation in its last column",
    checks: &[Check::Each(&[Class::LsrTransformation], check)],
};

/// Unit columns that span less volume than this are taken to span none.
const SINGULAR: f64 = 1e-12;

fn check(transformation: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    if !transformation.has_all_components() {
        return;
    }
    let has_steps = transformation.component(Class::LsrTransformationStep).is_some();
    let Some(local) = transformation.component(Class::Local4x4) else {
        if !has_steps {
            sink.add(&RULE, transformation, "it has neither a Local 4x4 nor a step")
                .mend("give it one, or remove it");
        }
        return;
    };
    if !local.fields().is_some_and(|it| it.reals::<16>().iter().all(|real| real.is_finite())) {
        return;
    }
    let found = match local_4x4(local) {
        Err(cause) => Some(cause.to_string()),
        Ok(matrix) if has_steps => disagreement(transformation, matrix, context),
        Ok(matrix) => is_singular(matrix.matrix3).then(|| format!("{local} cannot be inverted")),
    };
    if let Some(found) = found {
        sink.add(&RULE, transformation, found);
    }
}

fn is_singular(matrix: DMat3) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis).normalize_or_zero());
    DMat3::from_cols(x, y, z).determinant().abs() < SINGULAR
}

fn disagreement(
    transformation: Object<'_>,
    matrix: DAffine3,
    context: &Context<'_>,
) -> Option<String> {
    if is_controlled(transformation) {
        return None;
    }
    let steps = context.unset_variables().steps(transformation).ok()?;
    let tolerance = context.options().tolerance;
    let apart = matrix.translation.distance(steps.translation);
    if apart > tolerance + steps.translation.length() * f64::from(4.0 * f32::EPSILON) {
        return Some(format!("its matrix and its steps put the origin {} apart", metres(apart)));
    }
    ["U", "V", "W"].into_iter().zip(DVec3::AXES).find_map(|(name, axis)| {
        let [stored, product] = [matrix, steps].map(|it| it.matrix3 * axis);
        (stored.distance(product) > tolerance * product.length().max(1.0)).then(|| {
            format!("its matrix takes the {name} axis to {stored:.4}, its steps to {product:.4}")
        })
    })
}

/// Whether a Control Link drives some part of a Transformation.
pub(super) fn is_controlled(transformation: Object<'_>) -> bool {
    transformation.components().any(|part| is_driven(part) || part.components().any(is_driven))
}
