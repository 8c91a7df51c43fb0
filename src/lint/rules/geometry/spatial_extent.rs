//! A Spatial Extent holds what its owner contains.

use glam::DVec3;

use super::hull::{Hull, Purpose};
use super::points::{metres, zero_if_absent};
use crate::graph::Location;
use crate::lint::rules::common::frame_at;
use crate::lint::rules::prelude::*;
use crate::space::Frame;

pub(super) static RULE: Rule = Rule {
    id: "spatial-extent",
    severity: Severity::Error,
    summary: "A Spatial Extent is inverted, or does not hold its owner's Locations",
    required: "the Locations below an object lie within its Spatial Extent",
    mend: "enlarge the extent, or correct the Location",
    checks: &[Check::Document(check)],
};

const ORDINALS: [&str; 3] = ["first", "second", "third"];

/// A Spatial Extent in the frame of one of its owners.
struct Extent<'c> {
    frame: &'c Frame,
    classes: [Class; 2],
    corners: [DVec3; 2],
    tolerance: f64,
}

fn check(context: &Context<'_>, sink: &mut Sink) {
    let objects = context.transmittal().objects_of(Class::SpatialExtent);
    for object in objects {
        for owner in object.aggregates().filter(|it| context.reach().contains(it.handle())) {
            let Some(extent) = Extent::of(object, owner, context) else { continue };
            if let Some(axis) = extent.inverted_axis() {
                let [low, high] = extent.corners.map(|corner| corner[axis]);
                let found =
                    format!("its {} coordinate runs from {low} down to {high}", ORDINALS[axis]);
                sink.add(&RULE, object, found)
                    .required("the first corner is the minimum, and the second the maximum")
                    .mend("exchange the coordinates");
            } else if let Some(found) = extent.location_outside(owner, context) {
                sink.add(&RULE, object, found);
            }
        }
    }
}

/// The coordinates that the two Locations of a faulty Spatial Extent should have, in their stored
/// order and units: its own corners, put in order and moved out as far as its owners need. `None`
/// if it is sound or cannot be judged, or if its tree holds a Location that is not valid.
pub(in crate::lint) fn needed_extent(
    object: Object<'_>,
    context: &Context<'_>,
) -> Option<[[f64; 3]; 2]> {
    let mut extent = object.aggregates().find_map(|owner| Extent::of(object, owner, context))?;
    let (frame, before) = (extent.frame, extent.corners);
    if extent.inverted_axis().is_some() {
        extent.order();
    }
    for owner in object.aggregates() {
        if extent.location_outside(owner, context).is_some() {
            let is_same = frame_at(owner, context).is_some_and(|own| std::ptr::eq(own, frame));
            extent.enlarge(context.hulls(Purpose::Repair).of(owner).first().filter(|_| is_same)?);
        }
    }
    let [before, after] = [before, extent.corners].map(|corners| corners.map(zero_if_absent));
    let is_valid = after.iter().all(|corner| frame.point_3d(corner.to_array()).is_ok());
    (is_valid && after != before)
        .then(|| [0, 1].map(|end| frame.to_store(extent.classes[end], after[end])))
}

impl<'c> Extent<'c> {
    fn of(extent: Object<'_>, owner: Object<'_>, context: &'c Context<'_>) -> Option<Self> {
        // An Image lies outside every scene, so its frame is its Image Anchor's.
        let anchor = owner.component(Class::ImageAnchor).filter(|_| owner.is_a(Class::Image));
        let frame = frame_at(anchor.unwrap_or(owner), context)?;
        let mut locations = extent.components().filter_map(Location::new);
        let (Some(low), Some(high), None) = (locations.next(), locations.next(), locations.next())
        else {
            return None;
        };
        Some(Self {
            frame,
            classes: [low.class(), high.class()],
            corners: [frame.stored(low)?, frame.stored(high)?],
            tolerance: context.options().tolerance,
        })
    }

    /// An angle that runs backwards is no fault: it passes the antimeridian.
    fn inverted_axis(&self) -> Option<usize> {
        let first = usize::from(self.frame.period().is_some());
        (first..3).find(|&axis| self.corners[0][axis] > self.corners[1][axis])
    }

    /// Longitudes that run backwards may pass the antimeridian, so they are exchanged only if the
    /// latitudes run backwards too.
    fn order(&mut self) {
        let [low, high] = self.corners;
        let mut is_inverted = low.cmpgt(high);
        if self.frame.period().is_some() && !is_inverted.test(1) {
            is_inverted.set(0, false);
        }
        self.corners =
            [DVec3::select(is_inverted, high, low), DVec3::select(is_inverted, low, high)];
    }

    /// The DRM does not say whether an extent is inside its owner's Transformation, so either will
    /// do.
    fn location_outside(&self, owner: Object<'_>, context: &Context<'_>) -> Option<String> {
        let farthest = |hull: &Hull| {
            let witnesses = hull.witnesses();
            let out = witnesses.filter_map(|it| Some((it, self.excess(it.at.truncate())?)));
            out.max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1))
        };
        let all: Option<Vec<_>> =
            context.hulls(Purpose::Check).of(owner).iter().map(farthest).collect();
        let (witness, (axis, distance)) = *all?.first()?;
        let location = owner.transmittal().object(witness.location)?;
        let [low, high] = self.corners.map(|corner| corner[axis]);
        Some(format!(
            "{location}, below {owner}, is {} outside: its {} coordinate comes to {}, not {low} to {high}",
            metres(distance),
            ORDINALS[axis],
            (witness.at[axis] * 1e9).round() / 1e9,
        ))
    }

    /// The axis on which a point is farthest out, and by how many metres.
    fn excess(&self, at: DVec3) -> Option<(usize, f64)> {
        let scale = self.frame.metres_per_step(zero_if_absent(at));
        let beyond = |axis: usize| {
            let ([low, high], at) = (self.corners.map(|corner| corner[axis]), at[axis]);
            let steps = match self.frame.period().filter(|_| axis == 0) {
                Some(period) => {
                    let span = if high < low { high - low + period } else { high - low };
                    let along = (at - low).rem_euclid(period);
                    (along - span).min(period - along)
                }
                None if low.is_nan() || high.is_nan() => return None,
                None => (low - at).max(at - high),
            };
            let rounding = at.abs() * f64::from(f32::EPSILON);
            ((steps - rounding) * scale[axis] > self.tolerance)
                .then_some((axis, steps * scale[axis]))
        };
        (0..3).filter_map(beyond).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn enlarge(&mut self, hull: &Hull) {
        let ([low, high], [least, greatest]) = (self.corners, hull.bounds);
        let [from, to] = [least.truncate(), greatest.truncate()];
        self.corners =
            [DVec3::select(from.cmplt(low), from, low), DVec3::select(to.cmpgt(high), to, high)];
        let Some(period) = self.frame.period().filter(|_| low.x > high.x) else { return };
        // It either passes the antimeridian or has its longitudes exchanged. The reading that gives
        // the narrower extent is taken.
        let plain = [high.x.min(least.x), low.x.max(greatest.x)];
        let across =
            [low.x.rem_euclid(period).min(least.w), high.x.rem_euclid(period).max(greatest.w)];
        let is_across = low.x > 0.0 && high.x < 0.0 && across[1] - across[0] < plain[1] - plain[0];
        let signed = |angle: f64| if angle > period / 2.0 { angle - period } else { angle };
        [self.corners[0].x, self.corners[1].x] = if is_across { across.map(signed) } else { plain };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is needed of the one extent in an Environment Root with these fields and items.
    fn needed(fields: &str, items: &str) -> Option<[[f64; 3]; 2]> {
        let text = format!("drm 1\nTransmittal Root {{ Environment Root{fields} {{ {items} }} }}");
        let document = crate::encoding::text::read("case".as_ref(), text.into_bytes()).unwrap();
        let extent = document.transmittal().objects().find(|it| it.is_a(Class::SpatialExtent));
        needed_extent(extent.unwrap(), &Context::new(&document, Default::default()))
    }

    #[test]
    fn corners_are_put_in_order_and_moved_out_only_as_far_as_needed() {
        let with = |corners| {
            let point = "Union Of Primitive Geometry { Point { LSR 3D Location(1, 1, 12) } }";
            needed("", &format!("Spatial Extent {{ {corners} }}; {point}"))
        };
        let mended = Some([[0.0; 3], [9.0, 9.0, 12.0]]);
        assert_eq!(with("LSR 3D Location(9, 0, 9); LSR 3D Location(0, 9, 0)"), mended);
        assert_eq!(with("LSR 3D Location(0, 0, 0); LSR 3D Location(9, 9, 12)"), None);
    }

    #[test]
    fn a_box_stays_across_the_antimeridian_unless_its_longitudes_were_exchanged() {
        let frame = "(srf_context_info: (angular_unit: DEGREE_ARC, srf_parameters_info: \
                     (rt_code: WGS_1984_IDENTITY, value: INSTANCE(GEODETIC_WGS_1984))))";
        let longitudes = |west: i32, east: i32, point: i32| {
            let items = format!(
                "Spatial Extent {{ CD 3D Location({west}, 0, 0); CD 3D Location({east}, 9, 9) }}
                 Union Of Primitive Geometry {{ Point {{ CD 3D Location({point}, 5, 5) }} }}"
            );
            needed(frame, &items).map(|corners| corners.map(|corner| corner[0].round()))
        };
        assert_eq!(longitudes(170, -170, -160), Some([170.0, -160.0]));
        assert_eq!(longitudes(10, -10, 5), Some([-10.0, 10.0]));
        assert_eq!(longitudes(170, -170, 175), None);
    }

    #[test]
    fn a_cycle_with_exponentially_many_paths_is_read_once() {
        let open = |level| format!("Union Of Geometry Hierarchy @u{level} {{ @u{}; ", level + 1);
        let items = format!(
            "Spatial Extent {{ LSR 3D Location(0, 0, 0); LSR 3D Location(1, 1, 1) }}
             {} Union Of Primitive Geometry @u80 {{ @u0; Point {{ LSR 3D Location(2, 0, 0) }} }} {}",
            (0..80).map(open).collect::<String>(),
            "}".repeat(80)
        );
        assert_eq!(needed("", &items), Some([[0.0; 3], [2.0, 1.0, 1.0]]));
    }
}
