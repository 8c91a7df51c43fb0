//! Placements: the sequences of model instances and transformations that put things in a scene.

use std::ops::Index;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::BranchId;
use super::expression::Variables;
use super::options::variables_of;
use crate::graph::{Handle, Location, Object, ReferenceVector, Srf};
use crate::schema::Class;
use crate::space::{Cause, Frame};

/// No place is this many metres away, and below it no product of coordinates overflows.
const FAR: f64 = 1e30;

pub(crate) type PlacementId = u32;

#[derive(Debug)]
pub(crate) struct Placement<'a> {
    /// The innermost model instance, and the placement that it stands in.
    instance: Option<(Object<'a>, PlacementId)>,
    /// The first branch that has it.
    pub first_branch: BranchId,
    pub variables: Arc<Variables>,
    /// A part of its transformations whose Control Link has no known value.
    pub assumed: Option<Handle>,
    frame: Result<(Arc<Frame>, DAffine3), Cause>,
}

/// Puts the Locations and Reference Vectors of one placement in the scene.
#[derive(Clone, Copy)]
pub(crate) struct Space<'p> {
    pub frame: &'p Frame,
    pub to_scene: &'p DAffine3,
    pub variables: &'p Variables,
}

/// Paths that pass the same instances and transformations share one placement.
#[derive(Debug)]
pub(super) struct Placements<'a> {
    placements: Vec<Placement<'a>>,
    /// `None` if no two paths can share one.
    known: Option<FxHashMap<(PlacementId, Handle), PlacementId>>,
    /// By Geometry Model or Feature Model.
    models: FxHashMap<Handle, Arc<ModelScope>>,
    variables: FxHashMap<Vec<(Handle, u64)>, Arc<Variables>>,
}

#[derive(Debug)]
struct ModelScope {
    frame: Result<Arc<Frame>, Cause>,
    variables: Vec<Handle>,
}

impl Placement<'_> {
    #[inline]
    pub fn space(&self) -> Result<Space<'_>, Cause> {
        let (frame, to_scene) = self.frame.as_ref().map_err(Cause::clone)?;
        Ok(Space { frame, to_scene, variables: &self.variables })
    }

    /// The matrix from below `transformation` to the scene.
    fn through(&self, transformation: Object<'_>) -> Result<DAffine3, Cause> {
        let space = self.space()?;
        let own = space.transformation(transformation);
        let own = own.map_err(|cause| {
            Cause::new(format_args!("{transformation} cannot be applied: {cause}"))
        })?;
        Ok(*space.to_scene * own)
    }
}

impl<'p> Space<'p> {
    /// A frame as it is stored: nothing transforms it.
    pub fn unplaced(frame: &'p Frame, variables: &'p Variables) -> Self {
        Self { frame, to_scene: &DAffine3::IDENTITY, variables }
    }

    /// Whether a line can be taken into the frame below its matrix without losing its precision.
    pub fn is_reversible(self) -> bool {
        let matrix = self.to_scene.matrix3;
        let longest = (0..3).map(|axis| matrix.col(axis).length()).fold(0.0, f64::max);
        self.in_scene(DVec3::ZERO).is_ok()
            && (1e-9..1e9).contains(&longest)
            && matrix.determinant().abs() > 1e-9 * longest.powi(3)
    }

    /// Where the first Location of `owner` is in the scene.
    #[inline]
    pub fn position(self, owner: Object<'_>) -> Result<DVec3, Cause> {
        self.in_scene(self.local_position(owner)?)
    }

    /// Where a point of its frame is in the scene.
    #[inline]
    pub(super) fn in_scene(self, local: DVec3) -> Result<DVec3, Cause> {
        let point = self.to_scene.transform_point3(local);
        if point.abs().cmplt(DVec3::splat(FAR)).all() {
            Ok(point)
        } else {
            Err("a coordinate is not finite".into())
        }
    }

    /// The unit vector in the scene. It stands at its own Location, or else at `owner`'s, or else
    /// at the frame's anchor.
    pub fn direction(self, vector: ReferenceVector<'_>, owner: Object<'_>) -> Result<DVec3, Cause> {
        let located =
            [*vector, owner].into_iter().find(|object| object.component(Class::Location).is_some());
        let at = match located.filter(|_| self.frame.is_curved()) {
            Some(located) => self.local_position(located)?,
            None => self.frame.anchor,
        };
        let local = self.frame.tangent(at) * DVec3::from(self.variables.unit_vector(vector));
        let direction = self.to_scene.transform_vector3(local).try_normalize();
        direction.ok_or_else(|| Cause::new(format_args!("{} has no direction", *vector)))
    }

    /// [`Self::position`], before any transformation.
    #[inline(always)]
    pub(super) fn local_position(self, owner: Object<'_>) -> Result<DVec3, Cause> {
        let location = owner.component(Class::Location).and_then(Location::new);
        let location = location
            .ok_or_else(|| Cause::new(format_args!("a {} has no Location", owner.class())))?;
        self.frame.point(location.class(), self.variables.coordinate(location))
    }
}

impl<'a> Placements<'a> {
    pub fn new(capacity: usize, has_sharing: bool) -> Self {
        // Paths that share may need far fewer.
        let placements = Vec::with_capacity(if has_sharing { 0 } else { capacity });
        let (known, (models, variables)) = (has_sharing.then(Default::default), Default::default());
        Self { placements, known, models, variables }
    }

    pub fn root(
        &mut self,
        scene: Object<'a>,
        variables: Variables,
        first_branch: BranchId,
    ) -> PlacementId {
        let frame = frame_of(scene).map(|frame| (frame, DAffine3::IDENTITY));
        let variables = self.share(variables);
        self.push(Placement { instance: None, first_branch, variables, assumed: None, frame })
    }

    /// The placement of what is below `object`, which stands in `above`.
    pub fn below(
        &mut self,
        above: PlacementId,
        object: Object<'a>,
        transformation: Option<Object<'a>>,
        first_branch: BranchId,
    ) -> PlacementId {
        let half = instanced_class(object);
        if half.is_none() && transformation.is_none() {
            return above;
        }
        let new = self.placements.len() as PlacementId;
        if let Some(known) = &mut self.known {
            let id = *known.entry((above, object.handle())).or_insert(new);
            if id != new {
                return id;
            }
        }
        let model = half.and_then(|half| object.associate(half)).map(|half| self.model(half));
        let bound = model.as_ref().map(|it| self.share(it.bind(object, &self[above].variables)));
        let outer = &self[above];
        let frame = outer.frame.clone().and_then(|(frame, to_scene)| {
            Ok((
                frame,
                transformation
                    .map_or(Ok(to_scene), |transformation| outer.through(transformation))?,
            ))
        });
        let own = || transformation.and_then(|it| outer.variables.assumed(it)).map(Object::handle);
        let assumed = outer.assumed.or_else(own);
        let placement = match model.zip(bound) {
            Some((model, variables)) => Placement {
                instance: Some((object, above)),
                first_branch,
                assumed,
                variables,
                frame: frame.and_then(|(frame, to_scene)| {
                    let inner = model.frame.clone()?;
                    let matrix = model_matrix(&inner, &frame, object, transformation.is_some())?;
                    Ok((inner, to_scene * matrix))
                }),
            },
            None => Placement {
                instance: outer.instance,
                first_branch,
                variables: outer.variables.clone(),
                assumed,
                frame,
            },
        };
        self.push(placement)
    }

    /// The model instances of a placement, outermost first.
    pub fn via(&self, placement: PlacementId) -> Vec<Object<'a>> {
        let instances =
            std::iter::successors(self[placement].instance, |&(_, above)| self[above].instance);
        let mut via: Vec<_> = instances.map(|(instance, _)| instance).collect();
        via.reverse();
        via
    }

    fn model(&mut self, half: Object<'a>) -> Arc<ModelScope> {
        let scope = self.models.entry(half.handle()).or_insert_with(|| {
            let model = half.model();
            let orphan =
                || Err(Cause::new(format_args!("{half} belongs to no Model, so it has no frame")));
            Arc::new(ModelScope {
                frame: model.map_or_else(orphan, frame_of),
                variables: model.into_iter().flat_map(variables_of).map(Object::handle).collect(),
            })
        });
        scope.clone()
    }

    fn share(&mut self, variables: Variables) -> Arc<Variables> {
        self.variables.entry(variables.bits()).or_insert_with(|| variables.into()).clone()
    }

    fn push(&mut self, placement: Placement<'a>) -> PlacementId {
        self.placements.push(placement);
        self.placements.len() as PlacementId - 1
    }
}

impl<'a> Index<PlacementId> for Placements<'a> {
    type Output = Placement<'a>;

    fn index(&self, placement: PlacementId) -> &Placement<'a> {
        &self.placements[placement as usize]
    }
}

impl ModelScope {
    /// The values that an instance's Expressions give to the model's Variables.
    fn bind(&self, instance: Object<'_>, outer: &Variables) -> Variables {
        let bindings = instance.component_relations().filter_map(|relation| {
            let index = usize::try_from(relation.link_object()?.integer("index")?).ok()?;
            let variable = *self.variables.get(index.checked_sub(1)?)?;
            Some((variable, outer.evaluate(relation.to.object()?)?))
        });
        bindings.collect()
    }
}

/// The half of a Model that an object instances, if it is a model instance.
#[inline]
pub(super) fn instanced_class(object: Object<'_>) -> Option<Class> {
    match object.class() {
        Class::GeometryModelInstance => Some(Class::GeometryModel),
        Class::FeatureModelInstance => Some(Class::FeatureModel),
        _ => None,
    }
}

/// The matrix that takes a model from its own frame to its instance's transformation or, if there
/// is none, to the instance's frame.
pub(crate) fn model_matrix(
    inner: &Frame,
    outer: &Frame,
    instance: Object<'_>,
    is_transformed: bool,
) -> Result<DAffine3, Cause> {
    let refuse = |why| {
        Cause::new(format_args!(
            "{instance} puts a model whose frame is {inner} into {outer}, {why}"
        ))
    };
    match (is_transformed, inner.is_local()) {
        (true, _) if inner.is_curved() => {
            Err(refuse("and no transformation can move such a model"))
        }
        (false, true) if outer.is_curved() => Err(refuse("but has no World Transformation")),
        (true, _) | (_, true) => Ok(DAffine3::IDENTITY),
        (false, false) => {
            inner.matrix_to(outer).ok_or_else(|| refuse("but they are not fixed to the same ORM"))
        }
    }
}

fn frame_of(scope: Object<'_>) -> Result<Arc<Frame>, Cause> {
    let srf = Srf::of(scope)
        .ok_or_else(|| Cause::new(format_args!("the frame of {scope} is unreadable")))?;
    let mut frame = Frame::new(srf)?;
    if frame.is_curved() {
        frame.anchor = first_point(scope, &frame).unwrap_or(frame.anchor);
    }
    Ok(frame.into())
}

/// The first Location below `scope` that can be placed. The corners of a Spatial Extent are passed
/// over, since they may be far from anything.
fn first_point(scope: Object<'_>, frame: &Frame) -> Option<DVec3> {
    let mut seen = FxHashSet::default();
    let mut stack = vec![scope.components()];
    while let Some(components) = stack.last_mut() {
        let Some(object) = components.next() else {
            stack.pop();
            continue;
        };
        if let Some(location) = Location::new(object) {
            if let Ok(point) = frame.point(location.class(), location.coordinate()) {
                return Some(point);
            }
        } else if !object.is_a(Class::SpatialExtent) && seen.insert(object.handle()) {
            stack.push(object.components());
        }
    }
    None
}
