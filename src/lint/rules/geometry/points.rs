//! The corners of a figure in metres, and how exactly they are known.

use glam::{DVec2, DVec3};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use smallvec::SmallVec;

use crate::graph::Location;
use crate::lint::rules::common::frame_at;
use crate::lint::rules::prelude::*;
use crate::schema::Role;
use crate::space::Frame;
use crate::space::bounds;
use crate::space::planar::Plane;

/// Up to this many points, trying each pair is cheaper than building a tree.
const PAIRWISE_LIMIT: usize = 24;

/// Rounding to 32 bits is allowed for up to this many metres. Beyond that, it is allowed for only
/// if the coordinates are exactly 32-bit values.
const SINGLE_PRECISION_RANGE: f64 = 1e5;

/// The coarsest decimal rounding that is allowed for, in metres: a centimetre in a length, and the
/// sixth decimal of a degree in a longitude or latitude.
const COARSEST_LENGTH: f64 = 0.01;
const COARSEST_ANGLE: f64 = 0.12;

pub(super) type Corners = SmallVec<[DVec3; 8]>;

pub(super) struct Points<'c> {
    pub frame: &'c Frame,
    /// In the frame's Euclidean space.
    pub placed: Corners,
    stored: Corners,
}

impl<'c> Points<'c> {
    /// Those of an object's Vertices.
    #[inline]
    pub fn of_vertices(owner: Object<'_>, context: &'c Context<'_>) -> Option<Self> {
        Self::of_components(owner, context, Class::Vertex, |it| it.component(Class::Location))
    }

    /// Those of an object's own Locations.
    pub fn of_locations(owner: Object<'_>, context: &'c Context<'_>) -> Option<Self> {
        Self::of_components(owner, context, Class::Location, Some)
    }

    /// `None` if one is missing, cannot be placed or is moved by a Control Link, or if only some
    /// have a height.
    #[inline]
    fn of_components<'a>(
        owner: Object<'a>,
        context: &'c Context<'_>,
        class: Class,
        location: impl Fn(Object<'a>) -> Option<Object<'a>>,
    ) -> Option<Self> {
        let frame = frame_at(owner, context).filter(|_| !owner.lost_some(Role::Component))?;
        let mut points = Self { frame, placed: Corners::new(), stored: Corners::new() };
        let mut first_class = None;
        for (handle, _) in owner.list(Role::Component) {
            let component = owner.transmittal().object(handle)?;
            if !component.is_a(class) {
                continue;
            }
            let location = Location::new(location(component)?)?;
            if is_driven(*location)
                || *first_class.get_or_insert(location.class()) != location.class()
            {
                return None;
            }
            let stored = zero_if_absent(frame.stored(location)?);
            points.placed.push(frame.point_3d(stored.into()).ok()?);
            points.stored.push(stored);
        }
        points.placed.reverse();
        points.stored.reverse();
        first_class.map(|_| points)
    }

    pub fn extend(&mut self, other: Self) {
        self.placed.extend(other.placed);
        self.stored.extend(other.stored);
    }

    /// In a curved frame, the figure as drawn in the frame's own coordinates, scaled to metres. If
    /// it spans more than half a turn of longitude, it is drawn each way round.
    pub fn charts(&self) -> SmallVec<[Corners; 2]> {
        if !self.frame.is_curved() {
            return SmallVec::new();
        }
        let scale = self.scale();
        let draw = |period: Option<f64>| -> Corners {
            let turns = |x: f64| period.map_or(0.0, |period| (x / period).round() * period);
            let offsets = self.stored.iter().map(|&stored| stored - self.stored[0]);
            offsets.map(|offset| (offset - DVec3::X * turns(offset.x)) * scale).collect()
        };
        let mut charts: SmallVec<_> = [self.frame.period(), None].into_iter().map(draw).collect();
        charts.dedup();
        charts
    }

    /// What `fault` finds in space, if it finds something on every chart too. Producers work in
    /// either, and a figure that is sound in one of them is not reported.
    #[inline]
    pub fn fault<T>(&self, fault: impl Fn(&[DVec3]) -> Option<T>) -> Option<T> {
        fault(&self.placed).filter(|_| self.charts().iter().all(|chart| fault(chart).is_some()))
    }

    /// How many metres rounding may have moved a point along each of the frame's axes.
    pub fn rounding(&self) -> DVec3 {
        let scale = self.scale();
        DVec3::from_array([0, 1, 2].map(|axis| {
            let values = || self.stored.iter().map(|stored| stored[axis]);
            let mut size = values().fold(0.0, |size, value| value.abs().max(size)) * scale[axis];
            if values().any(|value| f64::from(value as f32) != value) {
                size = size.min(SINGLE_PRECISION_RANGE);
            }
            let is_angle = axis < 2 && self.frame.is_curved() && self.frame.period().is_some();
            let coarsest = if is_angle { COARSEST_ANGLE } else { COARSEST_LENGTH };
            let is_on =
                |step: f64| values().all(|it| (it / step - (it / step).round()).abs() < 1e-3);
            let mut steps = (2..10).map(|decimals| 1.0 / 10f64.powi(decimals));
            let step = steps.find(|&step| step * scale[axis] <= coarsest && is_on(step));
            size * f64::from(f32::EPSILON) + step.unwrap_or(0.0) * scale[axis] / 2.0
        }))
    }

    /// How far a point may seem to lie off a line or surface of the figure and still be on it: the
    /// tolerance, rounding at both ends, and the most that a chart's straight line can bend.
    pub fn slack(&self, context: &Context<'_>) -> f64 {
        let bend = match self.frame.is_curved() {
            true => self.size().powi(2) / self.placed[0].length() / 2.0,
            false => 0.0,
        };
        context.options().tolerance + 2.0 * self.rounding().length() + bend
    }

    /// The diagonal of a box around it.
    fn size(&self) -> f64 {
        let [low, high] = bounds::around(self.placed.iter().copied());
        low.distance(high)
    }

    fn scale(&self) -> DVec3 {
        self.frame.metres_per_step(self.stored.iter().sum::<DVec3>() / self.stored.len() as f64)
    }
}

#[inline]
pub(super) fn zero_if_absent(stored: DVec3) -> DVec3 {
    DVec3::select(stored.is_nan_mask(), DVec3::ZERO, stored)
}

/// Whether it has a Control Link, so that its stored fields are only initial values.
#[inline]
pub(super) fn is_driven(object: Object<'_>) -> bool {
    object.component(Class::ControlLink).is_some()
}

pub(super) fn indexed(points: &[DVec3]) -> RTree<GeomWithData<[f64; 3], usize>> {
    let entry = |(index, point): (usize, &DVec3)| GeomWithData::new(point.to_array(), index);
    RTree::bulk_load(points.iter().enumerate().map(entry).collect())
}

/// The first two points within `margin` of each other, counted from 1.
#[inline]
pub(in crate::lint::rules) fn coincident(points: &[DVec3], margin: f64) -> Option<[usize; 2]> {
    let tree = (points.len() > PAIRWISE_LIMIT).then(|| indexed(points));
    points.iter().enumerate().find_map(|(first, point)| {
        let second = match &tree {
            Some(tree) => (tree.locate_within_distance(point.to_array(), margin * margin))
                .map(|found| found.data)
                .filter(|&second| second > first)
                .min(),
            None => (first + 1..points.len())
                .find(|&second| point.distance_squared(points[second]) <= margin * margin),
        };
        Some([first + 1, second? + 1])
    })
}

/// Whether all are within `margin` of one straight line.
#[inline]
pub(super) fn are_collinear(points: &[DVec3], margin: f64) -> bool {
    let offsets = || points.iter().map(|&point| point - points[0]);
    let along = offsets().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let along = along.unwrap_or_default();
    offsets().all(|it| it.cross(along).length_squared() <= margin * margin * along.length_squared())
}

/// A ring as seen along its mean normal.
pub(super) fn flattened(ring: &[DVec3]) -> Option<SmallVec<[DVec2; 8]>> {
    Some(Plane::of(ring)?.flatten(ring).collect())
}

/// Reports the first Vertex of a Line, Arc or mesh that repeats another, or stands where it does.
pub(super) fn check_distinct_vertices(
    rule: &'static Rule,
    owner: Object<'_>,
    context: &Context<'_>,
    sink: &mut Sink,
) {
    let Some(points) = Points::of_vertices(owner, context) else { return };
    let Some([a, b]) = points.fault(|view| coincident(view, context.options().coincidence)) else {
        return;
    };
    let found = match [a, b].map(|number| owner.components_of(Class::Vertex).nth(number - 1)) {
        [Some(one), Some(other)] if one == other => format!("it lists {one} twice, as {a} and {b}"),
        _ => format!("its vertices {a} and {b} coincide"),
    };
    sink.add(rule, owner, found);
}

/// A distance in a message, to three figures or to the metre.
pub(super) fn metres(distance: f64) -> String {
    let decimals = (2.0 - distance.log10().floor()).clamp(0.0, 9.0) as i32;
    format!("{} m", (distance * 10f64.powi(decimals)).round() / 10f64.powi(decimals))
}
