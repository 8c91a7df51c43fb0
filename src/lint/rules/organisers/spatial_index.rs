//! Branches that are sorted into the cells of a grid.

use std::cell::LazyCell;

use glam::DVec2;
use rayon::prelude::*;

use super::area::Area;
use super::branches::{LinkedBranch, branches, check_sharing};
use super::footprint::Footprint;
use super::region::{MisplacedPrimitives, chart};
use crate::lint::rules::common::frame_at;
use crate::lint::rules::prelude::*;
use crate::space::Frame;

pub(super) static RULE: Rule = Rule {
    id: "spatial-index-related-organizing-principle",
    severity: Severity::Error,
    summary: "A branch names a cell outside the grid, or a primitive is in the wrong cell",
    required: "each index is at least 1 and at most its count",
    mend: "correct the index, or enlarge the grid",
    checks: &[Check::Each(
        &[
            Class::SpatialIndexRelatedFeatureTopology,
            Class::SpatialIndexRelatedFeatures,
            Class::SpatialIndexRelatedGeometry,
            Class::SpatialIndexRelatedGeometryTopology,
        ],
        check,
    )],
};

const ARC_SECONDS_PER_TURN: f64 = 360.0 * 3600.0;

fn check(organiser: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
    let branches = branches(organiser, Class::SpatialIndexData);
    check_sharing(&RULE, organiser, &branches, sink);

    let cells = branches.into_iter().filter_map(|it| Some((it, cell(organiser, it.link, sink)?)));
    let cells: Vec<_> = cells.collect();
    let Some(grid) = IndexGrid::of(organiser, context) else { return };
    let misplaced =
        cells.par_iter().filter_map(|&(it, cell)| Some((grid.misplaced(it, cell)?, cell)));
    for (misplaced, cell) in misplaced.collect::<Vec<_>>() {
        let region = format_args!("the cell in column {}, row {}", cell.x, cell.y);
        misplaced.report(&RULE, organiser, region, sink);
    }
}

/// The column and the row of a link object, if the grid has them.
fn cell(organiser: Object<'_>, link: Object<'_>, sink: &mut Sink) -> Option<DVec2> {
    let index = |(field, limit)| {
        // An index of 0 is left to the field checks.
        let index = link.real(field).filter(|&index| index > 0.0)?;
        let count = organiser.real(limit).filter(|&count| count > 0.0)?;
        if index > count {
            let found =
                format!("its {field} is {index}, and the {limit} of {organiser} is {count}");
            sink.add(&RULE, link, found).field(field);
        }
        (index <= count).then_some(index)
    };
    let [column, row] = [("column_index", "column_count"), ("row_index", "row_count")].map(index);
    Some(DVec2::new(column?, row?))
}

/// The cells, on the chart of their frame.
struct IndexGrid<'c> {
    frame: &'c Frame,
    origin: DVec2,
    step: DVec2,
    is_strict: bool,
    tolerance: f64,
}

impl<'c> IndexGrid<'c> {
    fn of(organiser: Object<'_>, context: &'c Context<'_>) -> Option<Self> {
        let frame = frame_at(organiser, context)?;
        let unit = match (organiser.label("spacing_unit")?, frame.chart_turn()) {
            ("METRE", None) => 1.0,
            ("ARC_SECOND", Some(turn)) => turn / ARC_SECONDS_PER_TURN,
            _ => return None,
        };
        let width = |field| organiser.real(field).filter(|&width| width > 0.0 && width < 1e30);
        Some(Self {
            frame,
            origin: chart(frame, organiser.component(Class::Location)?)?.truncate(),
            step: DVec2::new(width("column_width")?, width("row_width")?) * unit,
            is_strict: organiser.is_set("strict_organizing_principle"),
            tolerance: context.options().tolerance,
        })
    }

    fn misplaced<'a>(
        &self,
        branch: LinkedBranch<'a>,
        cell: DVec2,
    ) -> Option<MisplacedPrimitives<'a>> {
        let [low, high] = [cell - 1.0, cell].map(|corner| self.origin + corner * self.step);
        let corners = [low, low.with_x(high.x), high, high.with_x(low.x)];
        let area = LazyCell::new(|| Area::new(&corners, self.tolerance));
        let middle = low.x.midpoint(high.x);
        let place =
            |location: Object<'_>| Some(self.frame.near(middle, chart(self.frame, location)?));
        let judge = |footprint: &Footprint| {
            let mut points = footprint.points().map(|point| point.truncate());
            let is_within =
                |point: DVec2| point.clamp(low, high).abs_diff_eq(point, self.tolerance);
            // Testing the corners nearly always decides it, and is cheaper than the exact test.
            let is_settled =
                if self.is_strict { points.all(is_within) } else { points.any(is_within) };
            if is_settled { None } else { area.as_ref()?.judge(footprint, self.is_strict) }
        };
        MisplacedPrimitives::below(branch.top, &place, judge)
    }
}
