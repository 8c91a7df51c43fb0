//! Compares the primitives of a branch with the region that its link object names.

use std::fmt::Display;

use glam::DVec3;

use super::branches::descend;
use super::footprint::{Footprint, Locate};
use crate::graph::Location;
use crate::lint::rules::prelude::*;
use crate::space::Frame;

/// How a primitive is misplaced.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Misplacement {
    Outside,
    Protruding,
    /// It lies in the divide between two regions, and belongs to the other.
    OnDivide,
}

/// A Location on the chart of its frame. See [`Frame::chart`].
pub(super) fn chart(frame: &Frame, location: Object<'_>) -> Option<DVec3> {
    frame.chart(Location::new(location)?)
}

/// Whether what is below it is moved, so that its Locations do not say where it is.
pub(super) fn is_moved(object: Object<'_>) -> bool {
    object.is_a(Class::GeometryHierarchy) && object.component(Class::Transformation).is_some()
}

/// The misplaced primitives of one branch.
pub(super) struct MisplacedPrimitives<'a> {
    top: Object<'a>,
    how: Misplacement,
    first: Object<'a>,
    count: usize,
}

impl<'a> MisplacedPrimitives<'a> {
    /// Only those with the most serious kind of misplacement are kept.
    pub fn below(
        top: Object<'a>,
        place: Locate<'_>,
        judge: impl Fn(&Footprint) -> Option<Misplacement>,
    ) -> Option<Self> {
        let mut misplaced: Option<Self> = None;
        descend(top, |object| {
            if let Some(how) = Footprint::of(object, place).as_ref().and_then(&judge) {
                match &mut misplaced {
                    Some(known) if known.how < how => {}
                    Some(known) if known.how == how => {
                        known.count += 1;
                        known.first = std::cmp::min_by_key(known.first, object, |it| it.handle());
                    }
                    _ => misplaced = Some(Self { top, how, first: object, count: 1 }),
                }
            }
            // The faces of a Polyhedron are not primitives of their own.
            !is_moved(object) && !object.is_a(Class::Polyhedron)
        });
        misplaced
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn report(
        self,
        rule: &'static Rule,
        organiser: Object<'_>,
        region: impl Display,
        sink: &mut Sink,
    ) {
        let (lies, required, mend) = match self.how {
            Misplacement::Outside => (
                "lies outside",
                "each primitive is in the region of its branch",
                "move it to the branch where it lies, or correct the link object",
            ),
            Misplacement::Protruding => (
                "is not wholly in",
                "in this organiser, each primitive lies wholly in the region of its branch",
                "cut it at the boundary, or move it to the branch where it lies",
            ),
            Misplacement::OnDivide => (
                "lies in a dividing plane of",
                "a primitive in a dividing plane belongs to the right, back or upper side",
                "move it to the branch on the other side",
            ),
        };
        let Self { top, first, count, .. } = self;
        let others =
            if count > 1 { format!(" ({count} primitives in all)") } else { String::new() };
        let found = format!("in its branch {top}, {first} {lies} {region}{others}");
        sink.add(rule, organiser, found).required(required).mend(mend);
    }
}
