//! What can serve as a surface, and where.

use super::frames::{distinct_names, lsr_model};
use crate::graph::Srf;
use crate::lint::rules::prelude::*;
use crate::scene::QualifiedClassification;

pub(super) static RULE: Rule = Rule {
    id: "reference-surface-constraints",
    severity: Severity::Error,
    summary: "A Reference Surface cannot give heights where it stands",
    required: "a Reference Surface is in a 3D frame, outside LSR Models, and its geometry gives heights in that frame",
    mend: "associate it with other geometry, or remove it",
    checks: &[Check::Each(&[Class::ReferenceSurface], check)],
};

fn check<'a>(surface: Object<'a>, context: &Context<'a>, sink: &mut Sink) {
    let Some(srf) = context.srf_scope(surface).map(|scope| scope.srf) else { return };
    if let Some(model) = lsr_model(surface, context) {
        sink.add(&RULE, surface, format!("it is in the LSR {model}"))
            .mend("move it to a hierarchy above the Model's instances");
    } else if srf.template().is_some_and(|template| template.ends_with("_2D")) {
        sink.add(&RULE, surface, format!("its frame, {srf}, has no heights"))
            .mend("give the scene a 3D frame, or remove the Reference Surface");
    }
    let Some(source) = surface.associate(Class::GeometryHierarchy) else { return };
    let Some(source_srf) = context.srf_scope(source).map(|scope| scope.srf) else { return };
    if source.is_a(Class::PropertyGridHookPoint) {
        let lacks = source
            .components_of(Class::PropertyGrid)
            .map(|grid| why_unfit(grid, source_srf, surface));
        if let Some(lacks) = lacks.collect::<Option<Vec<_>>>()
            && let Some(first) = lacks.first()
            && source.has_all_components()
        {
            sink.add(&RULE, surface, format!("no grid of {source} can serve as it: the first {first}"))
                .required("a grid has the hook point's frame, two horizontal axes, a column of heights and the surface's classification");
        }
    } else if source_srf != srf {
        let [here, there] = distinct_names(srf, source_srf);
        sink.add(&RULE, surface, format!("it is in {here}, but its {source} is in {there}"));
    }
    if source.is_a(Class::LodRelatedGeometry) && source.label("lod_data_type") == Some("VOLUME") {
        sink.add(&RULE, surface, format!("its {source} has levels of detail by VOLUME"))
            .required("a surface's levels of detail can be ranked, which volumes cannot");
    }
}

/// Why a grid cannot be the surface, if it surely cannot.
fn why_unfit<'a>(grid: Object<'a>, srf: Srf<'a>, surface: Object<'a>) -> Option<&'static str> {
    let has_axis = |ordinal: &str| {
        let mut types = grid.components_of(Class::Axis).filter_map(|axis| axis.label("axis_type"));
        types.any(|label| label.starts_with("SPATIAL_") && label.ends_with(ordinal))
    };
    let is_height = |column: Object| {
        let meaning = column.field("meaning").and_then(|meaning| meaning.choice()?.1.label());
        meaning.is_none_or(|label| {
            ["HEIGHT", "ELEVATION", "DEPTH", "TERTIARY_COORDINATE"]
                .iter()
                .any(|word| label.contains(word))
        })
    };
    if !grid.has_all_components() {
        None
    } else if Srf::of(grid)? != srf {
        Some("is in another frame")
    } else if !has_axis("PRIMARY_COORDINATE") || !has_axis("SECONDARY_COORDINATE") {
        Some("lacks an axis for the first or second coordinate")
    } else if !grid.components_of(Class::TablePropertyDescription).any(is_height) {
        Some("has no column of heights, elevations or depths")
    } else {
        let is_alike = QualifiedClassification::of(surface)?
            .may_be_that_of(grid.component(Class::ClassificationData)?);
        (!is_alike).then_some("is classified otherwise")
    }
}
