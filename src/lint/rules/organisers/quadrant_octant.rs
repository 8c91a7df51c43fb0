//! Branches that are sorted into the quarters or eighths of an extent.

use glam::DVec3;

use super::branches::{LinkedBranch, branches};
use super::footprint::{Footprint, Interior};
use super::region::{MisplacedPrimitives, Misplacement, chart, is_moved};
use crate::lint::rules::common::frame_at;
use crate::lint::rules::common::model_of;
use crate::lint::rules::prelude::*;
use crate::space::Frame;

pub(super) static QUADRANT: Rule = Rule {
    id: "quadrant-related-organizing-principle",
    severity: Severity::Error,
    summary: "A quadrant's extent, content or flags are wrong",
    required: "the organiser and each branch have a Spatial Extent",
    mend: "add one; for a model instance, add it to the Model",
    checks: &[Check::Each(
        &[Class::QuadrantRelatedFeatures, Class::QuadrantRelatedGeometry],
        |organiser, context, sink| QUARTERS.check(organiser, context, sink),
    )],
};

pub(super) static OCTANT: Rule = Rule {
    id: "octant-related-organizing-principle",
    severity: Severity::Error,
    summary: "An octant's extent, content or flags are wrong",
    required: "the organiser and each branch have a Spatial Extent of 3D Locations",
    mend: "add one; for a model instance, add it to the Model",
    checks: &[Check::Each(
        &[Class::OctantRelatedFeatures, Class::OctantRelatedGeometry],
        |organiser, context, sink| EIGHTHS.check(organiser, context, sink),
    )],
};

/// A way to halve an extent along its first few axes.
struct Division {
    rule: &'static Rule,
    link: Class,
    field: &'static str,
    axes: usize,
    /// Along this many axes, a primitive in the divide belongs to the high side.
    decided_axes: usize,
}

static QUARTERS: Division = Division {
    rule: &QUADRANT,
    link: Class::QuadrantData,
    field: "quadrant",
    axes: 2,
    decided_axes: 1,
};
static EIGHTHS: Division =
    Division { rule: &OCTANT, link: Class::OctantData, field: "octant", axes: 3, decided_axes: 3 };

/// The word in a part's label that puts it on the high side of each axis.
const HIGH_SIDES: [&str; 3] = ["RIGHT", "BACK", "UPPER"];

type Bounds = [DVec3; 2];

impl Division {
    fn check(&self, organiser: Object<'_>, context: &Context<'_>, sink: &mut Sink) {
        let branches = branches(organiser, self.link);
        self.check_flag(organiser, branches.len(), sink);
        let whole = self.extent(organiser, organiser, sink);
        for branch in branches {
            let own = holder(branch.top).and_then(|holder| self.extent(organiser, holder, sink));
            // An extent in a Model or under a Transformation has other coordinates than the whole.
            if own.is_some_and(|own| branch.top.component(Class::SpatialExtent) == Some(own))
                && !is_moved(branch.top)
            {
                self.check_part(organiser, branch, [whole, own], context, sink);
            }
        }
    }

    fn check_flag(&self, organiser: Object<'_>, count: usize, sink: &mut Sink) {
        const FLAG: &str = "strict_organizing_principle";
        let (parts, is_strict) = (1 << self.axes, organiser.is_set(FLAG));
        let members = organiser
            .components()
            .filter(|it| it.is_a(Class::GeometryHierarchy) || it.is_a(Class::FeatureHierarchy));
        let is_sound = organiser.fields().is_some()
            && organiser.has_all_components()
            && members.count() == count;
        if is_sound && (1..=parts).contains(&count) && is_strict != (count == parts) {
            sink.add(
                self.rule,
                organiser,
                format!("it has {count} of {parts} branches, and {FLAG} is {is_strict}"),
            )
            .field(FLAG)
            .required(format!("{FLAG} is true exactly when there are {parts} branches"))
            .mend(format!("set it to {}", !is_strict));
        }
    }

    /// The Spatial Extent of `holder`, if it is fit for this division.
    fn extent<'a>(
        &self,
        organiser: Object<'a>,
        holder: Object<'a>,
        sink: &mut Sink,
    ) -> Option<Object<'a>> {
        let extent = holder.component(Class::SpatialExtent);
        let is_flat = |extent: Object| {
            extent.components_of(Class::Location).any(|it| !it.is_a(Class::Location3d))
        };
        let fault = match extent {
            None if holder.has_all_components() => "no Spatial Extent",
            Some(extent) if self.axes == 3 && is_flat(extent) => "a Spatial Extent that is not 3D",
            _ => return extent,
        };
        if holder == organiser {
            sink.add(self.rule, organiser, format!("it has {fault}"));
        } else if holder.class() != organiser.class() {
            // A nested organiser of the same class reports its own missing extent.
            sink.add(self.rule, organiser, format!("its branch {holder} has {fault}"));
        }
        None
    }

    fn check_part(
        &self,
        organiser: Object<'_>,
        LinkedBranch { top, link }: LinkedBranch<'_>,
        extents: [Option<Object<'_>>; 2],
        context: &Context<'_>,
        sink: &mut Sink,
    ) -> Option<()> {
        let (frame, options) = (frame_at(organiser, context)?, context.options());
        let [whole, own] = extents.map(|extent| self.bounds(extent?, frame));
        let ([low, high], label) = (own?, link.label(self.field)?);
        let is_high = HIGH_SIDES.map(|word| label.contains(word));

        if let Some([start, end]) = whole {
            let middle = start.midpoint(end);
            let part =
                [(middle, start), (end, middle)].map(|(a, b)| DVec3::select(is_high.into(), a, b));
            let errors = (low - part[0]).abs().max((high - part[1]).abs()).to_array();
            let error = errors[..self.axes].iter().copied().fold(0.0, f64::max);
            if error > options.tolerance {
                let found = format!(
                    "the extent of its branch {top} is {error:.3} m off the {label} {}",
                    self.field
                );
                sink.add(self.rule, organiser, found)
                    .required(format!(
                        "a branch's extent is the {} that its link object names",
                        self.field
                    ))
                    .mend("correct the link object, or the branch's Spatial Extent");
                return None;
            }
        }

        // A height that is unknown is NaN, which is neither beyond a bound nor on it.
        let is_beyond = |point: DVec3| {
            (0..self.axes).any(|i| {
                point[i] < low[i] - options.tolerance || point[i] > high[i] + options.tolerance
            })
        };
        let judge = |footprint: &Footprint| {
            let is_on_divide = |i: usize| {
                !is_high[i]
                    && high[i] - low[i] > options.tolerance
                    && footprint.interior != Interior::Unknown
                    && footprint.points().all(|it| (it[i] - high[i]).abs() <= options.coincidence)
            };
            if footprint.points().any(is_beyond) {
                return Some(Misplacement::Protruding);
            }
            (0..self.decided_axes).any(is_on_divide).then_some(Misplacement::OnDivide)
        };
        let place = |location: Object<'_>| {
            Some(frame.near(low.x.midpoint(high.x), chart(frame, location)?))
        };
        let region = format_args!("the {label} {}", self.field);
        MisplacedPrimitives::below(top, &place, judge)?.report(self.rule, organiser, region, sink);
        Some(())
    }

    /// `None` if the corners are out of order, which is for `spatial-extent` to judge.
    fn bounds(&self, extent: Object<'_>, frame: &Frame) -> Option<Bounds> {
        let mut corners = extent.components_of(Class::Location).map(|it| chart(frame, it));
        let (low, high) = (corners.next()??, corners.next()??);
        (0..self.axes).all(|axis| low[axis] <= high[axis]).then_some([low, high])
    }
}

/// What must have a branch's Spatial Extent: the branch, or the Model that it instances.
fn holder(top: Object<'_>) -> Option<Object<'_>> {
    match top.class() {
        Class::GeometryModelInstance | Class::FeatureModelInstance => model_of(top)?.model(),
        _ => Some(top),
    }
}
