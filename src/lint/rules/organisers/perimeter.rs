//! Branches that are sorted into regions of any shape.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::area::Area;
use super::branches::{LinkedBranch, branches, check_sharing};
use super::region::{MisplacedPrimitives, chart};
use crate::lint::rules::common::frame_at;
use crate::lint::rules::prelude::*;
use crate::space::Frame;

pub(super) static RULE: Rule = Rule {
    id: "perimeter-related-organizing-principle",
    severity: Severity::Error,
    summary: "Perimeters overlap, or a primitive is in the wrong one",
    required: "the regions of two branches share at most a boundary",
    mend: "redraw one of the perimeters",
    checks: &[Check::Each(
        &[
            Class::PerimeterRelatedFeatureTopology,
            Class::PerimeterRelatedFeatures,
            Class::PerimeterRelatedGeometry,
            Class::PerimeterRelatedGeometryTopology,
        ],
        check,
    )],
};

fn check(organiser: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let branches = branches(organiser, Class::PerimeterData);
    check_sharing(&RULE, organiser, &branches, sink);

    let Some(frame) = frame_at(organiser, context) else { return };
    let tolerance = context.options().tolerance;
    let regions: Vec<_> = branches
        .into_iter()
        .filter_map(|it| Some((it, area(it.link, frame, tolerance)?)))
        .collect();
    let boxes = regions.iter().enumerate();
    let boxes = boxes.map(|(i, (_, area))| GeomWithData::new(Rectangle::from_aabb(area.bounds), i));
    let tree = RTree::bulk_load(boxes.collect());

    let is_strict = organiser.is_set("strict_organizing_principle");
    for (index, (LinkedBranch { top, link }, area)) in regions.iter().enumerate() {
        let near = tree.locate_in_envelope_intersecting(area.bounds).map(|it| it.data);
        let mut earlier = near.filter(|&other| other < index).map(|other| &regions[other]);
        if let Some((other, _)) = earlier.find(|(_, other)| other.overlaps(area)) {
            sink.add(&RULE, organiser, format!("the regions of {} and {link} overlap", other.link));
        }
        let judge = |footprint: &_| area.judge(footprint, is_strict);
        if let Some(misplaced) =
            MisplacedPrimitives::below(*top, &|location| chart(frame, location), judge)
        {
            misplaced.report(&RULE, organiser, link, sink);
        }
    }
}

fn area(perimeter: Object<'_>, frame: &Frame, tolerance: f64) -> Option<Area> {
    let corners =
        perimeter.components_of(Class::Location).map(|it| Some(chart(frame, it)?.truncate()));
    let area = Area::new(&corners.collect::<Option<Vec<_>>>()?, tolerance)?;
    // A perimeter that seems to span half the globe may instead cross the antimeridian, so it is
    // not judged.
    let width = area.bounds.upper()[0] - area.bounds.lower()[0];
    let is_unambiguous = frame.chart_turn().is_none_or(|turn| width < turn / 2.0);
    (is_unambiguous && perimeter.has_all_components()).then_some(area)
}
