//! The space that a primitive, or a piece of topology, takes up.

use glam::DVec3;
use smallvec::SmallVec;

use super::branches::members;
use crate::lint::rules::common::node_location;
use crate::lint::rules::prelude::*;

/// Where a Location is, in the space of the region that a footprint will be compared with.
pub(super) type Locate<'p> = &'p dyn Fn(Object<'_>) -> Option<DVec3>;

/// What a primitive covers besides its segments.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Interior {
    #[default]
    Nothing,
    /// The surface that they enclose.
    Surface,
    /// Something within the box around them.
    Boxed,
    /// Something that may reach anywhere.
    Unknown,
}

#[derive(Default)]
pub(super) struct Footprint {
    /// Each lies on the primitive. A point has two equal ends.
    pub segments: SmallVec<[[DVec3; 2]; 4]>,
    pub interior: Interior,
}

impl Footprint {
    /// `None` for what is no primitive, or cannot be placed.
    pub fn of(object: Object<'_>, place: Locate<'_>) -> Option<Self> {
        let mut footprint = Self::default();
        footprint.add(object, place)?;
        (!footprint.segments.is_empty()).then_some(footprint)
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.segments.iter().flatten().copied()
    }

    /// Each step leads to a class of fewer dimensions, so the recursion is shallow.
    fn add(&mut self, object: Object<'_>, place: Locate<'_>) -> Option<()> {
        use Class::*;
        let position = |owner: Object<'_>| place(owner.component(Location)?);
        let vertices = || members(object, &[Vertex]).map(position);
        let associates = |class| object.associates().filter(move |it| it.is_a(class));
        let interior = match object.class() {
            Point => self.chain([position(object)]).and(Some(Interior::Nothing))?,
            Line => self.chain(vertices()).and(Some(Interior::Nothing))?,
            Polygon => self.ring(vertices()).and(Some(Interior::Surface))?,
            Arc => self.scatter(vertices()).and(Some(Interior::Unknown))?,
            Ellipse | VolumeObject => {
                self.chain([position(object)]).and(Some(Interior::Unknown))?
            }
            FiniteElementMesh => self.scatter(vertices()).and(Some(Interior::Boxed))?,
            Polyhedron => {
                self.parts(members(object, &[Polygon]), place).and(Some(Interior::Boxed))?
            }
            FeatureNode | GeometryNode => {
                self.chain([node_location(object).and_then(place)]).and(Some(Interior::Nothing))?
            }
            FeatureEdge | GeometryEdge => self.edge(object, place)?,
            FeatureFace if !object.is_set("universal") => {
                let edges = members(object, &[FeatureFaceRing]).flat_map(Object::associates);
                self.parts(edges.filter(|it| it.is_a(FeatureEdge)), place)
                    .and(Some(Interior::Surface))?
            }
            GeometryFace => {
                self.parts(associates(GeometryEdge), place).and(Some(Interior::Surface))?
            }
            PointFeature => {
                self.parts(associates(FeatureNode), place).and(Some(Interior::Nothing))?
            }
            LinearFeature => {
                self.parts(associates(FeatureEdge), place).and(Some(Interior::Nothing))?
            }
            ArealFeature => {
                self.parts(associates(FeatureFace), place).and(Some(Interior::Nothing))?
            }
            _ => return None,
        };
        let is_whole = object.has_all_components()
            && object.associate_relations().all(|it| it.to.object().is_some());
        self.interior = self.interior.max(if is_whole { interior } else { Interior::Unknown });
        Some(())
    }

    fn parts<'a>(
        &mut self,
        mut parts: impl Iterator<Item = Object<'a>>,
        place: Locate<'_>,
    ) -> Option<()> {
        parts.try_for_each(|part| self.add(part, place))
    }

    fn edge(&mut self, edge: Object<'_>, place: Locate<'_>) -> Option<Interior> {
        let is_node = |it: &Object| it.is_a(Class::FeatureNode) || it.is_a(Class::GeometryNode);
        let mut ends =
            edge.associates().filter(is_node).map(|end| node_location(end).and_then(place));
        let (start, end) = (ends.next()?, ends.next()?);
        if edge.associate(Class::LinearGeometry).is_some() {
            return self.scatter([start, end]).and(Some(Interior::Unknown));
        }
        let between = edge.components_of(Class::Location).map(place);
        self.chain([start].into_iter().chain(between).chain([end])).and(Some(Interior::Nothing))
    }

    fn chain(&mut self, points: impl IntoIterator<Item = Option<DVec3>>) -> Option<()> {
        let (mut points, before) = (points.into_iter(), self.segments.len());
        let mut last = points.next()??;
        for point in points {
            self.segments.push([std::mem::replace(&mut last, point?), point?]);
        }
        if self.segments.len() == before {
            self.segments.push([last; 2]);
        }
        Some(())
    }

    fn ring(&mut self, points: impl Iterator<Item = Option<DVec3>>) -> Option<()> {
        let mut points = points.peekable();
        let first = *points.peek()?;
        self.chain(points.chain([first]))
    }

    fn scatter(&mut self, points: impl IntoIterator<Item = Option<DVec3>>) -> Option<()> {
        points.into_iter().try_for_each(|point| self.chain([point]))
    }
}
