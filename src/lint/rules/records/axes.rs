//! Where a table's spatial axes stand. `validate::fields` judges each axis's own values.

use crate::graph::{SPATIAL_AXES, Srf};
use crate::lint::rules::prelude::*;

pub(super) static GENERAL: Rule = Rule {
    id: "general-axis-constraints",
    severity: Severity::Error,
    summary: "An axis's values or unit do not suit its attribute, or its values are out of order",
    required: "an axis has distinct, ordered values that suit its attribute",
    mend: "correct the axis",
    checks: &[],
};

pub(super) static SPATIAL: Rule = Rule {
    id: "spatial-axis-constraints",
    severity: Severity::Error,
    summary: "A spatial axis is missing, misplaced, repeated or foreign to its grid's frame",
    required: "the first spatial_axes_count axes of a Property Grid are spatial, and no others are",
    mend: "put the spatial axes first in a Property Grid, with a location_index for each",
    checks: &[Check::Each(&[Class::DataTable], check)],
};

fn check(table: Object<'_>, _: &Context<'_>, sink: &mut Sink) {
    if !table.has_all_components() || table.fields().is_none() {
        return;
    }
    let count = table.integer("spatial_axes_count").unwrap_or(0) as usize;
    let axes: Vec<_> = table.components_of(Class::Axis).collect();
    if (1..count).contains(&axes.len()) {
        let found =
            format!("its spatial_axes_count is {count}, and its axes number {}", axes.len());
        sink.add(&SPATIAL, table, found);
    }
    let mut spatial = Vec::new();
    for (index, axis) in axes.into_iter().enumerate() {
        let Some(attribute) = axis.label("axis_type") else { continue };
        let found = |problem| format!("its axis {}, {axis}, is {attribute}, {problem}", index + 1);
        match (index < count, SPATIAL_AXES.contains(&attribute)) {
            (true, false) => {
                sink.add(&SPATIAL, table, found("which is not spatial"));
            }
            (false, true) => {
                sink.add(&SPATIAL, table, found("where no spatial axis belongs"));
            }
            (true, true) if spatial.contains(&attribute) => {
                sink.add(&SPATIAL, table, found("as an earlier one is"))
                    .required("each spatial axis stands for a different coordinate")
                    .mend("correct the axis_type of one of the two");
            }
            (true, true) => spatial.push(attribute),
            (false, false) => {}
        }
    }
    frame(table, &spatial, sink);
}

/// Only the numbers of angles and lengths are compared: the DRM does not say whether a height that
/// follows two angles is the primary linear coordinate or the tertiary.
fn frame(grid: Object<'_>, spatial: &[&str], sink: &mut Sink) -> Option<()> {
    let template = Srf::of(grid)?.template()?;
    let (angles, lengths) = angles_and_lengths(template);
    let angular = spatial.iter().filter(|it| it.contains("ANGULAR")).count();
    let linear = spatial.len() - angular;
    (angular > angles || linear > lengths).then(|| {
        let found =
            format!("it has {angular} angular and {linear} linear axes, in a {template} frame");
        sink.add(&SPATIAL, grid, found)
            .required(format!(
                "its axes are among the frame's {angles} angular and {lengths} linear coordinates"
            ))
            .mend("correct the axis_type of each axis, or the grid's srf_context_info");
    })
}

fn angles_and_lengths(template: &str) -> (usize, usize) {
    match template {
        "LOCAL_SPACE_RECTANGULAR_2D" => (0, 2),
        "LOCAL_SPACE_AZIMUTHAL_2D" | "LOCAL_SPACE_POLAR_2D" => (1, 1),
        "LOCAL_TANGENT_SPACE_CYLINDRICAL" => (1, 2),
        "CELESTIODETIC"
        | "PLANETODETIC"
        | "CELESTIOMAGNETIC"
        | "EQUATORIAL_INERTIAL"
        | "LOCAL_TANGENT_SPACE_AZIMUTHAL_SPHERICAL" => (2, 1),
        _ if template.starts_with("HELIOSPHERIC_") || template.starts_with("SOLAR_") => (2, 1),
        _ => (0, 3),
    }
}
