//! Where objects are in their scene's own coordinates, and whether they meet a region.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};

use super::candidates::is_hierarchy;
use crate::graph::Object;
use crate::scene::{BranchId, FeatureShape, Placed, Scene};
use crate::schema::Class;
use crate::space::{Cause, Frame, Simplex, planar};

/// A box, which is infinite along the axes that it does not bound.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    low: DVec3,
    high: DVec3,
}

/// What is known of the place of an object, and of all that is below it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    bounds: Option<[DVec3; 2]>,
    pub meets_region: bool,
}

#[derive(Debug)]
pub(super) struct Places {
    region: Option<Region>,
    /// Of each branch. Finding them places the whole scene, which most searches do not need.
    branches: OnceLock<Vec<Extent>>,
}

impl Region {
    /// An axis on which the corners agree is not bounded. `None` unless two are.
    pub fn new(corners: [[f64; 3]; 2]) -> Option<Self> {
        let [a, b] = corners.map(DVec3::from);
        let is_bounded = a.cmpne(b);
        (is_bounded.bitmask().count_ones() >= 2 && a.is_finite() && b.is_finite()).then(|| Self {
            low: DVec3::select(is_bounded, a.min(b), DVec3::NEG_INFINITY),
            high: DVec3::select(is_bounded, a.max(b), DVec3::INFINITY),
        })
    }

    fn meets(&self, shape: &FeatureShape<DVec3>, period: Option<f64>) -> bool {
        // A longitude counts on whichever turn brings it nearest.
        let centre = self.low.x.midpoint(self.high.x);
        let unwrap = |chain: &Vec<DVec3>| -> Vec<DVec3> {
            let steps = chain.iter().scan(centre, |last, &point| {
                let point = near(*last, point, period);
                *last = point.x;
                Some(point)
            });
            steps.collect()
        };
        let is_crossed = |chain: &Vec<DVec3>| chain.windows(2).any(|it| self.is_on(it[0], it[1]));
        match shape {
            FeatureShape::Point(point) => {
                let point = near(centre, *point, period);
                self.is_on(point, point)
            }
            FeatureShape::Lines(lines) => lines.iter().any(|line| is_crossed(&unwrap(line))),
            FeatureShape::Faces(faces) => faces.iter().any(|rings| {
                let rings: Vec<_> = rings.iter().map(unwrap).collect();
                rings.iter().any(is_crossed) || self.is_inside(&rings)
            }),
        }
    }

    /// Whether some of a segment is in it.
    fn is_on(&self, start: DVec3, end: DVec3) -> bool {
        let (mut enters, mut leaves) = (0.0, 1.0);
        for axis in 0..3 {
            let [low, high, step] = [self.low, self.high, end].map(|it| it[axis] - start[axis]);
            if step != 0.0 {
                enters = f64::max(enters, f64::min(low / step, high / step));
                leaves = f64::min(leaves, f64::max(low / step, high / step));
            } else if low > 0.0 || high < 0.0 {
                return false;
            }
        }
        enters <= leaves
    }

    /// Whether a face whose sides miss it lies all around it.
    fn is_inside(&self, rings: &[Vec<DVec3>]) -> bool {
        let up = (0..3).find(|&axis| self.low[axis].is_infinite()).unwrap_or(2);
        let flat = |it: DVec3| DVec2::new(it[(up + 1) % 3], it[(up + 2) % 3]);
        let heights = || rings.iter().flatten().map(|point| point[up]);
        let sides = rings.iter().flat_map(|ring| ring.windows(2));
        heights().any(|height| height >= self.low[up])
            && heights().any(|height| height <= self.high[up])
            && planar::encloses(sides.map(|it| [flat(it[0]), flat(it[1])]), flat(self.low))
    }
}

impl Extent {
    pub fn centre(self) -> Option<DVec3> {
        self.bounds.map(|[low, high]| low.midpoint(high))
    }

    fn join(self, other: Self, period: Option<f64>) -> Self {
        let bounds = match (self.bounds, other.bounds) {
            (Some([low, high]), Some([other_low, other_high])) => {
                let turn = near(low.x, other_low, period) - other_low;
                Some([low.min(other_low + turn), high.max(other_high + turn)])
            }
            (one, other) => one.or(other),
        };
        Self { bounds, meets_region: self.meets_region || other.meets_region }
    }
}

impl Places {
    pub fn new(region: Option<Region>) -> Self {
        Self { region, branches: OnceLock::new() }
    }

    /// `Ok` with no bounds for what has no place, such as an Image.
    pub fn extent(&self, placed: &Placed<'_>) -> Result<Extent, Cause> {
        let Placed { scene, object, .. } = *placed;
        let Some((branch, standing)) = placed.branch().zip(placed.standing()) else {
            return Ok(Extent::default());
        };
        if scene.branch(branch).object != object {
            return self.own(scene, standing, object);
        }
        // An instance's position is its origin, if it has one.
        let below = || self.branches.get_or_init(|| self.of_branches(scene))[branch as usize];
        Ok(match self.own(scene, standing, object) {
            Ok(own @ Extent { bounds: Some(_), meets_region }) => Extent {
                meets_region: meets_region || self.region.is_some() && below().meets_region,
                ..own
            },
            _ => below(),
        })
    }

    fn of_branches(&self, scene: &Scene<'_>) -> Vec<Extent> {
        let mut extents = vec![Extent::default(); scene.branches().len()];
        for (id, branch) in scene.branches().enumerate().rev() {
            let on = id as BranchId;
            let period = scene.frame(on).ok().and_then(Frame::period);
            // A hook point stands for its grids, and an instance without features for itself.
            let hook = Some(branch.object).filter(|it| it.is_a(Class::PropertyGridHookPoint));
            let own = scene.primitives_on(on).chain(hook).flat_map(|it| {
                self.own(scene, if it == branch.object { scene.standing(on) } else { on }, it)
            });
            extents[id] = own.fold(extents[id], |all, one| all.join(one, period));
            if let Some(parent) = branch.parent.map(|parent| parent as usize) {
                extents[parent] = extents[parent].join(extents[id], period);
            }
        }
        extents
    }

    /// Leaving aside what is below an aggregate.
    fn own(
        &self,
        scene: &Scene<'_>,
        branch: BranchId,
        object: Object<'_>,
    ) -> Result<Extent, Cause> {
        let shapes = shapes(scene, branch, object)?;
        let period = scene.frame(branch).ok().and_then(Frame::period);
        let meets = |region: Region| shapes.iter().any(|shape| region.meets(shape, period));
        let points = shapes.iter().flat_map(FeatureShape::points);
        let points = points.map(|point| Extent { bounds: Some([point; 2]), meets_region: false });
        let met = Extent { bounds: None, meets_region: self.region.is_some_and(meets) };
        Ok(points.fold(met, |all, one| all.join(one, period)))
    }
}

fn shapes(
    scene: &Scene<'_>,
    branch: BranchId,
    object: Object<'_>,
) -> Result<Vec<FeatureShape<DVec3>>, Cause> {
    let is_instance =
        matches!(object.class(), Class::FeatureModelInstance | Class::GeometryModelInstance);
    let is_located = || {
        object.is_a(Class::PropertyGridHookPoint)
            || object.is_a(Class::Location)
            || !is_hierarchy(object) && object.component(Class::Location).is_some()
    };
    let shape = if object.is_a(Class::PrimitiveGeometry) {
        let (frame, shape) =
            (scene.frame(branch)?, scene.placement(branch).space()?.shape(object)?);
        let own = |point| crate::scene::Place { point, stored: None }.coordinate(frame);
        return shape.simplices().map(|simplex| outline(simplex).try_map(own)).collect();
    } else if is_instance
        || object.is_a(Class::PrimitiveFeature)
        || matches!(object.class(), Class::FeatureEdge | Class::FeatureFace)
    {
        scene.tracer(branch)?.shape(object)?
    } else if is_located() {
        FeatureShape::Point(scene.tracer(branch)?.position(object)?)
    } else {
        return Ok(Vec::new());
    };
    let frame = scene.frame(branch)?;
    Ok(vec![shape.try_map(|place| place.coordinate(frame))?])
}

fn outline(simplex: Simplex) -> FeatureShape<DVec3> {
    match simplex {
        Simplex::Point([point]) => FeatureShape::Point(point),
        Simplex::Segment(ends) => FeatureShape::Lines(vec![ends.into()]),
        Simplex::Triangle([a, b, c]) => FeatureShape::Faces(vec![vec![vec![a, b, c, a]]]),
    }
}

/// The same point, within half a period of `x`.
fn near(x: f64, point: DVec3, period: Option<f64>) -> DVec3 {
    match period {
        Some(period) if x.is_finite() && (point.x - x).abs() > period / 2.0 => {
            point.with_x(point.x - ((point.x - x) / period).round() * period)
        }
        _ => point,
    }
}
