//! How far the Locations below each owner of a Spatial Extent reach. Each object is read once,
//! however many extents, aggregates and instances lie above it.

use glam::{DAffine3, DVec3, DVec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

use super::lsr_transformation_components::is_controlled;
use super::points::{is_driven, zero_if_absent};
use crate::graph::{Handle, Location};
use crate::lint::rules::common::frame_at;
use crate::lint::rules::common::is_shared;
use crate::lint::rules::common::model_of;
use crate::lint::rules::prelude::*;
use crate::scene::expression::Variables;
use crate::scene::{Space, model_matrix};
use crate::space::{Frame, bounds};

/// A Location, and where transformations have put it.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    pub location: Handle,
    /// The frame's coordinates, then the first again within one positive turn, so that there is an
    /// axis with no break at the antimeridian. An axis that it lacks is NaN.
    pub at: DVec4,
}

/// An outer and an inner estimate of where some Locations are.
///
/// After a rotation, the box around a box is too large, and the Locations that were extreme may no
/// longer be. So a repair uses `bounds`, which surely hold everything, and a finding uses
/// `witnesses`, which are real Locations.
#[derive(Clone)]
pub(super) struct Hull {
    pub bounds: [DVec4; 2],
    /// The least on each axis, then the greatest.
    witnesses: [[Option<Witness>; 4]; 2],
    /// The box around the witnesses.
    reached: [DVec4; 2],
}

/// By owner: the hull outside its Transformation and then, if it has one, the hull inside.
pub(in crate::lint) struct Hulls {
    by_owner: FxHashMap<Handle, Vec<Hull>>,
    purpose: Purpose,
}

/// Carrying `bounds` through transformations is most of the work, and only a repair needs it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::lint) enum Purpose {
    Check,
    Repair,
}

impl Hull {
    const NOWHERE: [DVec4; 2] = [DVec4::INFINITY, DVec4::NEG_INFINITY];
    const EMPTY: Self =
        Self { bounds: Self::NOWHERE, witnesses: [[None; 4]; 2], reached: Self::NOWHERE };

    pub fn witnesses(&self) -> impl Iterator<Item = Witness> {
        self.witnesses.as_flattened().iter().flatten().copied()
    }

    #[inline(always)]
    fn add_location(&mut self, location: Object<'_>, frame: &Frame) {
        let stored = Location::new(location).and_then(|location| frame.stored(location));
        if let Some(stored) = stored.filter(|_| !is_driven(location)) {
            self.add(Witness { location: location.handle(), at: with_wrapped_axis(stored, frame) });
        }
    }

    #[inline(always)]
    fn add(&mut self, witness: Witness) {
        if witness.at.cmplt(self.reached[0]).any() || witness.at.cmpgt(self.reached[1]).any() {
            self.extend(witness);
        }
    }

    fn extend(&mut self, witness: Witness) {
        let beyond = [witness.at.cmplt(self.reached[0]), witness.at.cmpgt(self.reached[1])];
        for (end, beyond) in beyond.into_iter().enumerate().filter(|(_, it)| it.any()) {
            self.reached[end] = DVec4::select(beyond, witness.at, self.reached[end]);
            (0..4)
                .filter(|&it| beyond.test(it))
                .for_each(|it| self.witnesses[end][it] = Some(witness));
            self.cover([witness.at; 2]);
        }
    }

    fn cover(&mut self, [low, high]: [DVec4; 2]) {
        let [least, greatest] = self.bounds;
        self.bounds = [
            DVec4::select(low.cmplt(least), low, least),
            DVec4::select(high.cmpgt(greatest), high, greatest),
        ];
    }

    fn merge(&mut self, other: &Self) {
        other.witnesses().for_each(|witness| self.add(witness));
        self.cover(other.bounds);
    }

    fn moved(&self, from: &Frame, matrix: DAffine3, to: &Frame, purpose: Purpose) -> Self {
        if matrix == DAffine3::IDENTITY && std::ptr::eq(from, to) {
            return self.clone();
        }
        let carry = |at: DVec3| {
            let point = from.point_3d(zero_if_absent(at).into()).ok()?;
            Some(with_wrapped_axis(to.coordinate(matrix.transform_point3(point))?.into(), to))
        };
        let mut moved = Self::EMPTY;
        for (index, witness) in self.witnesses().enumerate() {
            let is_new =
                self.witnesses().take(index).all(|other| other.at.xyz() != witness.at.xyz());
            let carried = is_new.then(|| carry(witness.at.xyz())).flatten();
            carried.into_iter().for_each(|at| moved.add(Witness { at, ..witness }));
        }
        // In other frames, the corners of a box do not enclose it.
        let is_enclosed = !from.is_curved() && from.period().is_none();
        if purpose == Purpose::Repair && is_enclosed && self.witnesses().next().is_some() {
            let finite = |real: f64| if real.is_finite() { real } else { 0.0 };
            let corners = bounds::corners(self.bounds.map(|end| end.truncate().map(finite)));
            corners.into_iter().filter_map(carry).for_each(|at| moved.cover([at; 2]));
        }
        moved
    }
}

#[inline]
fn with_wrapped_axis(stored: DVec3, frame: &Frame) -> DVec4 {
    stored.extend(frame.period().map_or(f64::NAN, |period| stored.x.rem_euclid(period)))
}

/// An object whose branches are being merged into its hull.
struct Open<'a> {
    object: Object<'a>,
    hull: Hull,
    /// Those that are left, the next one last.
    branches: Vec<Object<'a>>,
}

impl Hulls {
    pub fn new(context: &Context<'_>, purpose: Purpose) -> Self {
        let extents = context.transmittal().objects_of(Class::SpatialExtent);
        let (mut hulls, mut path) = (Self { by_owner: FxHashMap::default(), purpose }, Vec::new());
        for owner in extents.flat_map(Object::aggregates) {
            if !hulls.by_owner.contains_key(&owner.handle()) {
                path.extend(hulls.enter(owner, context));
            }
            while let Some(Open { object, hull, branches }) = path.last_mut() {
                let is_new = |it: &Object<'_>| !hulls.by_owner.contains_key(&it.handle());
                if let Some(branch) = branches.pop() {
                    match hulls.by_owner.get(&branch.handle()) {
                        Some(known) => known.first().into_iter().for_each(|it| hull.merge(it)),
                        None => path.extend(hulls.enter(branch, context)),
                    }
                } else if let Some(model) = model_of(*object).filter(is_new) {
                    path.extend(hulls.enter(model, context));
                } else if let Some(Open { object, hull, .. }) = path.pop() {
                    let placed = hulls.place(object, hull, context);
                    // An instance takes its model's hull through its own matrix.
                    let above = path.last_mut().filter(|it| model_of(it.object) != Some(object));
                    if let Some((above, own)) = above.zip(placed.first()) {
                        above.hull.merge(own);
                    }
                    hulls.by_owner.entry(object.handle()).and_modify(|kept| *kept = placed);
                }
            }
        }
        hulls
    }

    /// Only the hulls that will be asked for again are kept. Until then their entries are empty,
    /// which keeps a cycle from entering them twice.
    fn enter<'a>(&mut self, object: Object<'a>, context: &Context<'a>) -> Option<Open<'a>> {
        if is_reused(object) || object.component(Class::SpatialExtent).is_some() {
            self.by_owner.insert(object.handle(), Vec::new());
        }
        let (hull, mut branches) = read(object, frame_at(object, context)?, context);
        branches.reverse();
        Some(Open { object, hull, branches })
    }

    pub(super) fn of(&self, owner: Object<'_>) -> &[Hull] {
        self.by_owner.get(&owner.handle()).map_or(&[], Vec::as_slice)
    }

    fn place(&self, object: Object<'_>, mut hull: Hull, context: &Context<'_>) -> Vec<Hull> {
        let Some(frame) = frame_at(object, context) else { return Vec::new() };
        let transformation = object.component(Class::Transformation);
        let matrix = transformation.map_or(Some(DAffine3::IDENTITY), |it| fixed_matrix(it, frame));
        let Some(model) = model_of(object) else {
            return match (transformation, matrix) {
                (None, _) => vec![hull],
                (_, Some(matrix)) => vec![hull.moved(frame, matrix, frame, self.purpose), hull],
                (_, None) => Vec::new(),
            };
        };
        let mut placed = Hull::EMPTY;
        if let Some(origin) = transformation.and_then(|it| it.component(Class::Location)) {
            placed.add_location(origin, frame);
        }
        let moves =
            |it: Object| it.is_a(Class::StampBehaviour) || it.is_a(Class::ConformalBehaviour);
        if let (Some(matrix), Some(inner), Some(content)) =
            (matrix, frame_at(model, context), self.of(model).first())
            && !object.components_backward().any(moves)
            && let Ok(own) = model_matrix(inner, frame, object, transformation.is_some())
        {
            placed.merge(&content.moved(inner, matrix * own, frame, self.purpose));
        }
        // The DRM does not say whether an instance's Transformation moves its other Locations, so
        // they count only if it has none.
        if transformation.is_none() {
            hull.merge(&placed);
            placed = hull;
        }
        vec![placed]
    }
}

/// The hull of the Locations below `top`, leaving out the branches that need hulls of their own,
/// and those branches.
fn read<'a>(top: Object<'a>, frame: &Frame, context: &Context<'a>) -> (Hull, Vec<Object<'a>>) {
    let (mut hull, mut branches, mut stack) = (Hull::EMPTY, Vec::new(), vec![top]);
    while let Some(object) = stack.pop() {
        for component in object.components_backward() {
            if component.class() == Class::Vertex {
                component
                    .components_backward()
                    .for_each(|location| hull.add_location(location, frame));
            } else if component.is_a(Class::Location) {
                hull.add_location(component, frame);
            } else if component == top || !holds_places(component) {
                continue;
            } else if !is_branch(component) {
                stack.push(component);
            } else if frame_at(component, context).is_some_and(|own| std::ptr::eq(own, frame)) {
                branches.push(component);
            }
        }
    }
    (hull, branches)
}

/// Whether its Locations say where content is. Those of other classes are in another frame, or
/// only describe a region or a direction.
fn holds_places(object: Object<'_>) -> bool {
    use Class::*;
    const CLASSES: [Class; 10] = [
        GeometryRepresentation,
        FeatureRepresentation,
        FeatureTopologyHierarchy,
        FeatureTopology,
        LightSource,
        GeometryModel,
        FeatureModel,
        SeparatingPlaneRelations,
        SoundInstance,
        GeometricCentre,
    ];
    CLASSES.iter().any(|&class| object.is_a(class))
}

fn is_branch(object: Object<'_>) -> bool {
    let is_marked = |it: Object| it.is_a(Class::SpatialExtent) || it.is_a(Class::Transformation);
    is_reused(object)
        || !object.is_a(Class::PrimitiveGeometry)
            && (object.components_backward().any(is_marked) || model_of(object).is_some())
}

/// Whether its hull may be merged into several others: it is shared, or is a model.
fn is_reused(object: Object<'_>) -> bool {
    matches!(object.class(), Class::GeometryModel | Class::FeatureModel) || is_shared(object)
}

fn fixed_matrix(transformation: Object<'_>, frame: &Frame) -> Option<DAffine3> {
    if is_controlled(transformation) {
        return None;
    }
    Space::unplaced(frame, &Variables::default()).transformation(transformation).ok()
}
