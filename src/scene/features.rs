//! The shapes of features, traced through their topology and placed in their scene.

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

use super::{BranchId, Placed, Scene, Space};
use crate::graph::{End, Location, Object};
use crate::schema::{Class, Role};
use crate::space::{Cause, Frame};

/// A feature's geometry.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FeatureShape<P = Place> {
    Point(P),
    /// One chain, or several where an edge does not start at the end of the last.
    Lines(Vec<Vec<P>>),
    /// The rings of each face, the outside first. A ring ends with its first point.
    Faces(Vec<Vec<Vec<P>>>),
}

/// A point of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    /// In metres, as the scene's surfaces are.
    pub point: DVec3,
    /// Its Location's coordinate, if that is in the scene's own frame. It keeps what the point
    /// cannot: every digit, and the direction of a star whose distance is given as 0.
    pub stored: Option<[f64; 3]>,
}

/// Puts the Locations of one placement in the scene.
#[derive(Clone, Copy)]
pub(crate) struct Tracer<'s> {
    space: Space<'s>,
    is_unmoved: bool,
}

/// An associate, and whether it is taken forwards.
type Directed<'a> = (Object<'a>, bool);

impl<P: Copy> FeatureShape<P> {
    pub fn points(&self) -> impl Iterator<Item = P> {
        let (point, lines, faces) = match self {
            Self::Point(point) => (Some(point), &[][..], &[][..]),
            Self::Lines(lines) => (None, &lines[..], &[][..]),
            Self::Faces(faces) => (None, &[][..], &faces[..]),
        };
        point.into_iter().chain(lines.iter().chain(faces.iter().flatten()).flatten()).copied()
    }

    pub fn try_map<Q, E>(&self, map: impl Fn(P) -> Result<Q, E>) -> Result<FeatureShape<Q>, E> {
        let chains = |chains: &Vec<Vec<P>>| -> Result<Vec<Vec<Q>>, E> {
            chains.iter().map(|chain| chain.iter().copied().map(&map).collect()).collect()
        };
        Ok(match self {
            Self::Point(point) => FeatureShape::Point(map(*point)?),
            Self::Lines(lines) => FeatureShape::Lines(chains(lines)?),
            Self::Faces(faces) => {
                FeatureShape::Faces(faces.iter().map(chains).collect::<Result<_, _>>()?)
            }
        })
    }
}

impl Place {
    /// In the coordinates and units of `frame`, which is its scene's.
    pub fn coordinate(self, frame: &Frame) -> Result<DVec3, Cause> {
        let outside = || Cause::new(format_args!("a point lies outside the frame {frame}"));
        self.stored.or_else(|| frame.coordinate(self.point)).map(DVec3::from).ok_or_else(outside)
    }
}

impl Placed<'_> {
    /// The geometry of a Primitive Feature, or the origin of a model instance.
    pub fn feature_shape(&self) -> Result<FeatureShape, Cause> {
        self.scene.tracer(self.standing().ok_or("it is in no scene")?)?.shape(self.object)
    }
}

impl Scene<'_> {
    pub(crate) fn tracer(&self, branch: BranchId) -> Result<Tracer<'_>, Cause> {
        let space = self.placement(branch).space()?;
        let is_unmoved =
            std::ptr::eq(space.frame, self.frame(branch)?) && *space.to_scene == DAffine3::IDENTITY;
        Ok(Tracer { space, is_unmoved })
    }
}

impl Tracer<'_> {
    /// As [`Placed::feature_shape`], or of one Feature Edge or Feature Face.
    pub fn shape(self, feature: Object<'_>) -> Result<FeatureShape, Cause> {
        Ok(match feature.class() {
            Class::PointFeature => {
                FeatureShape::Point(self.position(uses(feature, Class::FeatureNode)?[0].0)?)
            }
            Class::LinearFeature => {
                FeatureShape::Lines(self.chains(&uses(feature, Class::FeatureEdge)?)?)
            }
            Class::ArealFeature => self.faces(uses(feature, Class::FeatureFace)?)?,
            Class::FeatureEdge => FeatureShape::Lines(vec![self.edge(feature)?]),
            Class::FeatureFace => FeatureShape::Faces(vec![self.rings(feature)?]),
            Class::VolumetricFeature => {
                let mut faces = Vec::new();
                for (volume, _) in uses(feature, Class::FeatureVolume)? {
                    for shell in parts(volume, Class::FeatureVolumeShell)? {
                        faces.extend(uses(shell, Class::FeatureFace)?);
                    }
                }
                self.faces(faces)?
            }
            _ => FeatureShape::Point(self.origin(feature)?),
        })
    }

    /// Where a Location is, or an object's first.
    pub fn position(self, owner: Object<'_>) -> Result<Place, Cause> {
        let own = owner.is_a(Class::Location).then_some(owner);
        let location = own.or_else(|| owner.component(Class::Location)).and_then(Location::new);
        let location =
            location.ok_or_else(|| Cause::new(format_args!("{owner} has no readable Location")))?;
        let Space { frame, variables, .. } = self.space;
        let (class, coordinate) = (location.class(), variables.coordinate(location));
        Ok(Place {
            point: self.space.in_scene(frame.point(class, coordinate)?)?,
            stored: self.is_unmoved.then(|| frame.on_three_axes(class, coordinate, 0.0)),
        })
    }

    fn origin(self, instance: Object<'_>) -> Result<Place, Cause> {
        let local = match instance.component(Class::Transformation) {
            Some(world) if world.is_a(Class::WorldTransformation) => return self.position(world),
            Some(transformation) => self.space.transformation(transformation)?.translation,
            None if self.space.frame.is_curved() => {
                return Err("it has no World Transformation".into());
            }
            None => DVec3::ZERO,
        };
        Ok(Place { point: self.space.in_scene(local)?, stored: None })
    }

    fn faces(self, mut faces: Vec<Directed<'_>>) -> Result<FeatureShape, Cause> {
        // A feature may lie on both sides of a face.
        let mut seen = FxHashSet::default();
        faces.retain(|&(face, _)| seen.insert(face));
        let faces = faces.into_iter().map(|(face, _)| self.rings(face));
        faces.collect::<Result<_, _>>().map(FeatureShape::Faces)
    }

    fn rings(self, face: Object<'_>) -> Result<Vec<Vec<Place>>, Cause> {
        if face.is_set("universal") {
            return Err(Cause::new(format_args!("{face} is universal, so it has no outside")));
        }
        let mut rings = Vec::new();
        for ring in parts(face, Class::FeatureFaceRing)? {
            let edges = uses(ring, Class::FeatureEdge)?;
            if !rings.is_empty() && is_retraced(&edges) {
                continue;
            }
            let refuse = |why| Err(Cause::new(format_args!("the edges of {ring} {why}")));
            match <[_; 1]>::try_from(self.chains(&edges)?) {
                Err(_) => return refuse("do not each lead to the next"),
                Ok([points]) if points.first() != points.last() => return refuse("do not close"),
                Ok([points]) if points.len() < 4 => return refuse("enclose nothing"),
                Ok([points]) => rings.push(points),
            }
        }
        Ok(rings)
    }

    fn chains(self, edges: &[Directed<'_>]) -> Result<Vec<Vec<Place>>, Cause> {
        let mut chains: Vec<Vec<Place>> = Vec::new();
        for &(edge, forwards) in edges {
            let mut points = self.edge(edge)?;
            if !forwards {
                points.reverse();
            }
            match chains.last_mut() {
                Some(chain) if chain.last() == points.first() => chain.extend(&points[1..]),
                _ => chains.push(points),
            }
        }
        Ok(chains)
    }

    fn edge(self, edge: Object<'_>) -> Result<Vec<Place>, Cause> {
        let ([(end, false), (start, true)] | [(start, _), (end, _)]) =
            uses(edge, Class::FeatureNode)?[..]
        else {
            return Err(Cause::new(format_args!("{edge} does not have two Feature Nodes")));
        };
        let between = whole(edge)?.components_of(Class::Location);
        [start].into_iter().chain(between).chain([end]).map(|it| self.position(it)).collect()
    }
}

/// Whether a ring goes back along every edge, as one does around a path that lies inside a face.
fn is_retraced(edges: &[Directed<'_>]) -> bool {
    let taken: FxHashSet<_> = edges.iter().copied().collect();
    edges.iter().all(|&(edge, forwards)| taken.contains(&(edge, !forwards)))
}

/// The associates of a class, of which there is at least one.
fn uses(owner: Object<'_>, class: Class) -> Result<Vec<Directed<'_>>, Cause> {
    if owner.lost_some(Role::Associate) {
        return Err(Cause::new(format_args!(
            "some associates of {owner} are missing from the file"
        )));
    }
    let mut found = Vec::new();
    for relation in owner.associate_relations() {
        match relation.to {
            End::Object(object) if object.is_a(class) => {
                let link = relation.link_object().filter(|it| it.class() == Class::EdgeDirection);
                found.push((object, link.is_none_or(|link| link.is_set("forwards"))));
            }
            End::Object(_) => {}
            End::External(external) => {
                return Err(Cause::new(format_args!(
                    "{owner} needs {external}, which is not loaded"
                )));
            }
        }
    }
    some(found, owner, class)
}

/// The components of a class, of which there is at least one.
fn parts(owner: Object<'_>, class: Class) -> Result<Vec<Object<'_>>, Cause> {
    some(whole(owner)?.components_of(class).collect(), owner, class)
}

fn some<T>(found: Vec<T>, owner: Object<'_>, class: Class) -> Result<Vec<T>, Cause> {
    if found.is_empty() {
        Err(Cause::new(format_args!("{owner} has no {class}")))
    } else {
        Ok(found)
    }
}

fn whole(object: Object<'_>) -> Result<Object<'_>, Cause> {
    let missing = || Cause::new(format_args!("some components of {object} are not loaded"));
    object.has_all_components().then_some(object).ok_or_else(missing)
}
