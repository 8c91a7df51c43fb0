//! Arcs, Ellipses and Volume Objects. Each is built in its own space and then transformed.

use glam::{DAffine3, DMat3, DVec3};

use super::Space;
use super::shape::whole;
use crate::graph::{Object, ReferenceVector, Value};
use crate::schema::Class;
use crate::space::{Cause, Figure, Shape};

/// They keep even a half circle within 0.06% of its chord.
const ARC_SEGMENTS: usize = 32;

/// Two directions with a smaller sine between them span no plane.
const PARALLEL: f64 = 1e-9;

impl Space<'_> {
    pub(super) fn arc(self, arc: Object<'_>) -> Result<Shape, Cause> {
        let along = self.along_arc(arc)?;
        let point = |index| along(index as f64 / ARC_SEGMENTS as f64);
        Ok(Shape::chain(&std::array::from_fn::<_, { ARC_SEGMENTS + 1 }, _>(point)))
    }

    /// Gives the point at a share of an Arc's angle.
    pub fn along_arc(self, arc: Object<'_>) -> Result<impl Fn(f64) -> DVec3 + use<>, Cause> {
        let vertices: Vec<_> = arc.components_of(Class::Vertex).take(3).collect();
        let [first, last] = vertices[..] else {
            return Err("an Arc does not have exactly two Vertices".into());
        };
        let centre = self.local_position(arc)?;
        let (from, to) =
            (self.local_position(first)? - centre, self.local_position(last)? - centre);
        let ends = [self.position(first)?, self.position(last)?];
        let placed_centre = self.position(arc)?;

        let (x, end) = (from.try_normalize().zip(to.try_normalize()))
            .ok_or("a Vertex of an Arc is at its centre")?;
        let across = end.reject_from_normalized(x);
        if across.length() < PARALLEL && x.dot(end) < 0.0 {
            return Err("the Vertices of an Arc are opposite, so no way round is shorter".into());
        }
        let (y, angle) = (across.normalize_or_zero(), across.length().atan2(x.dot(end)));
        let to_scene = self.to_scene.matrix3;
        Ok(move |share: f64| match share {
            0.0 | 1.0 => ends[share as usize],
            _ => {
                let radius = from.length() * (1.0 - share) + to.length() * share;
                let (sine, cosine) = (angle * share).sin_cos();
                placed_centre + to_scene * (x * cosine + y * sine) * radius
            }
        })
    }

    pub(super) fn ellipse(self, ellipse: Object<'_>) -> Result<Shape, Cause> {
        let sizes = ["major_axis_length", "minor_axis_length"].map(|field| ellipse.real(field));
        let [major, minor] = lengths(ellipse, sizes)?;
        let half = DVec3::new(major, minor, 0.0) / 2.0;
        Ok(Shape::figure(
            Figure::Disc,
            self.placed(ellipse, self.section_axes(ellipse, ellipse)?, half)?,
        ))
    }

    pub(super) fn volume(self, volume: Object<'_>) -> Result<Shape, Cause> {
        self.solid(volume).map(|(figure, placed)| Shape::figure(figure, placed))
    }

    /// The figure of whatever has a Location and a Volume Extent, and the matrix that places it.
    pub fn solid(self, volume: Object<'_>) -> Result<(Figure, DAffine3), Cause> {
        let extent = volume.component(Class::VolumeExtent);
        let extent = whole(extent.ok_or("a Volume Object has no Volume Extent")?)?;
        let (figure, axes, half) = match extent.class() {
            Class::SphericalVolumeExtent => {
                let [radius] = lengths(extent, [extent.real("radius")])?;
                (Figure::Ball, DMat3::IDENTITY, DVec3::splat(radius))
            }
            Class::CylindricalVolumeExtent => {
                let fields = ["major_axis_radius", "minor_axis_radius", "cylinder_length"];
                let [major, minor, length] = lengths(extent, fields.map(|it| extent.real(it)))?;
                let half = DVec3::new(major, minor, length / 2.0);
                (Figure::Cylinder, self.section_axes(extent, volume)?, half)
            }
            _ => {
                let edges = extent.field("edge_length").map(Value::reals::<3>);
                let edges = lengths(extent, edges.map_or([None; 3], |edges| edges.map(Some)))?;
                let mut vectors = vectors(extent);
                let mut edge = || {
                    let vector = vectors.next().ok_or_else(|| {
                        Cause::new(format_args!("{extent} has fewer than three Reference Vectors"))
                    })?;
                    self.axis(vector, volume)
                };
                (
                    Figure::Cube,
                    DMat3::from_cols(edge()?, edge()?, edge()?),
                    DVec3::from(edges) / 2.0,
                )
            }
        };
        Ok((figure, self.placed(volume, axes, half)?))
    }

    fn placed(self, primitive: Object<'_>, axes: DMat3, half: DVec3) -> Result<DAffine3, Cause> {
        let matrix = self.to_scene.matrix3 * axes * DMat3::from_diagonal(half);
        // As for a coordinate, products of a few such lengths must not overflow.
        if !matrix.abs_diff_eq(DMat3::ZERO, 1e30) {
            return Err(Cause::new(format_args!("a {} is too large", primitive.class())));
        }
        Ok(DAffine3::from_mat3_translation(matrix, self.position(primitive)?))
    }

    /// The major axis of an elliptic section, its minor axis made square to that, and their normal.
    fn section_axes(self, owner: Object<'_>, primitive: Object<'_>) -> Result<DMat3, Cause> {
        let axis = |kind: &str| {
            let vector = vectors(owner).find(|vector| vector.vector_type() == Some(kind));
            let missing = || Cause::new(format_args!("{owner} has no {kind} vector"));
            self.axis(vector.ok_or_else(missing)?, primitive)
        };
        let major = axis("MAJOR_AXIS")?;
        let normal = major.cross(axis("MINOR_AXIS")?);
        if normal.length() < PARALLEL {
            return Err(Cause::new(format_args!("the two axes of {owner} are parallel")));
        }
        let normal = normal.normalize();
        Ok(DMat3::from_cols(major, normal.cross(major), normal))
    }

    /// A unit vector, before any transformation.
    fn axis(self, vector: ReferenceVector<'_>, primitive: Object<'_>) -> Result<DVec3, Cause> {
        Space { to_scene: &DAffine3::IDENTITY, ..self }.direction(vector, primitive)
    }
}

fn vectors(owner: Object<'_>) -> impl Iterator<Item = ReferenceVector<'_>> {
    owner.components().filter_map(ReferenceVector::new)
}

fn lengths<const N: usize>(owner: Object<'_>, fields: [Option<f64>; N]) -> Result<[f64; N], Cause> {
    let lengths = fields.map(|length| length.unwrap_or(f64::NAN));
    match lengths.iter().find(|length| !(0.0..f64::INFINITY).contains(*length)) {
        Some(length) => Err(Cause::new(format_args!(
            "a length of {owner} is {length}, and must be finite and not negative"
        ))),
        None => Ok(lengths),
    }
}
