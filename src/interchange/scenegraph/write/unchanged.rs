//! Whether a mesh file still holds the triangles that an export has for it, in any order.

use std::hash::Hash;

use glam::{DAffine3, DVec2, DVec3, Vec3};
use indexmap::IndexSet;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::graph::Loss;
use crate::interchange::export::{Stage, Topology};
use crate::interchange::import::{self, Faces, Picture, PictureError, PictureSource, Wrap};
use crate::space::{Simplex, triangulate};

/// The difference that single precision explains, as a share of a number's size.
const ROUNDING: f64 = 1e-6;

struct Triangle {
    corners: [Corner; 3],
    finish: Finish,
}

#[derive(Clone, Copy)]
struct Corner {
    position: DVec3,
    normal: DVec3,
    diffuse: DVec3,
    /// Zero without a texture.
    uv: DVec2,
}

/// What a material has besides its diffuse colour.
#[derive(Clone, Copy)]
struct Finish {
    /// An export keeps none where the corners differ in colour.
    ambient: Option<DVec3>,
    specular: DVec3,
    emissive: DVec3,
    is_two_sided: bool,
    opacity: f64,
    /// The digest of its texels, and whether it repeats.
    texture: Option<(u128, [bool; 2])>,
}

/// Digests of texels, so that each image is decoded once however many meshes have it.
#[derive(Default)]
pub(super) struct Digests {
    /// By picture of the mesh files.
    pictures: FxHashMap<usize, Result<u128, PictureError>>,
    /// By image of the stage.
    images: FxHashMap<usize, Option<u128>>,
}

impl Digests {
    /// What an import of this mesh loses, as its pictures are unreadable.
    pub fn losses(&self, file: &import::Mesh, pictures: &IndexSet<Picture>) -> Vec<Loss> {
        let textures = file.submeshes.iter().filter_map(|it| it.material.as_ref()?.texture);
        let loss = |texture: import::Texture| match self.pictures.get(&texture.picture)? {
            Err(PictureError::Unreadable(cause)) => Some(pictures[texture.picture].loss(cause)),
            _ => None,
        };
        textures.filter_map(loss).collect()
    }

    fn of_picture(&mut self, pictures: &IndexSet<Picture>, index: usize) -> Option<u128> {
        let known = self.pictures.entry(index).or_insert_with(|| digest(&pictures[index].source));
        known.as_ref().ok().copied()
    }

    fn of_image(&mut self, stage: &Stage<'_>, index: usize) -> Option<u128> {
        let png = || PictureSource::Bytes(stage.images[index].png.clone());
        *self.images.entry(index).or_insert_with(|| digest(&png()).ok())
    }
}

fn digest(source: &PictureSource) -> Result<u128, PictureError> {
    let mut digest = Xxh3::new();
    source.decode()?.hash(&mut digest);
    Ok(digest.digest128())
}

/// `meshes` are those of the stage that would go into the file, each placed by a matrix.
pub(super) fn is_unchanged(
    file: &import::Mesh,
    pictures: &IndexSet<Picture>,
    stage: &Stage<'_>,
    meshes: &[(usize, DAffine3)],
    digests: &mut Digests,
) -> bool {
    let Some(exported) = meshes
        .iter()
        .map(|&(mesh, at)| of_stage(stage, mesh, at, digests))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let stored: Vec<_> =
        file.submeshes.iter().flat_map(|it| of_file(it, pictures, digests)).collect();
    let slack = meshes.iter().map(|&(mesh, at)| slack(stage, mesh, at)).fold(0.0, f64::max);
    let entry = |(index, it): (usize, &Triangle)| GeomWithData::new(it.centre(), index);
    let mut unmatched = RTree::bulk_load(stored.iter().enumerate().map(entry).collect());
    let are_all_stored = exported.iter().flatten().all(|triangle| {
        let mut near = unmatched.locate_within_distance(triangle.centre(), 4.0 * slack * slack);
        let twin = near.find(|it| triangle.is_like(&stored[it.data], slack)).copied();
        drop(near);
        twin.and_then(|twin| unmatched.remove(&twin)).is_some()
    });
    are_all_stored && unmatched.size() == 0
}

/// How far rounding can move a mesh's vertices. Its offset has double precision, so that an edit
/// shows even far from the origin.
fn slack(stage: &Stage<'_>, mesh: usize, placement: DAffine3) -> f64 {
    let positions = stage.meshes[mesh].submeshes.iter().flat_map(|it| &it.positions);
    let reach = positions.map(|&it| (placement.matrix3 * Vec3::from(it).as_dvec3()).length());
    ROUNDING * (reach.fold(0.0, f64::max) + ROUNDING * placement.translation.length())
}

/// The triangles that an import of the submesh would give back.
fn of_file(
    submesh: &import::Submesh,
    pictures: &IndexSet<Picture>,
    digests: &mut Digests,
) -> Vec<Triangle> {
    let white = || import::Material { diffuse: [1.0; 3], ..Default::default() };
    let material = submesh.material.clone().unwrap_or_else(white);
    let colour = |rgb: [f64; 3]| DVec3::from(import::storable_colour(rgb));
    let texture = material.texture.and_then(|it| {
        Some((digests.of_picture(pictures, it.picture)?, it.wrap.map(|wrap| wrap != Wrap::Clamp)))
    });
    let mut triangles = Vec::new();
    for (face, _) in Faces::of(submesh, DAffine3::IDENTITY).iter() {
        let vertex = |corner: usize| submesh.vertices[face[corner] as usize];
        let points: Vec<_> = (0..face.len()).map(|corner| vertex(corner).position).collect();
        for corners in triangulate(&points, &[]) {
            let Some(flat) = Simplex::Triangle(corners.map(|it| points[it])).normal() else {
                continue;
            };
            let corners = corners.map(vertex).map(|vertex| Corner {
                position: vertex.position,
                normal: vertex.normal.map_or(flat, Vec3::as_dvec3).normalize_or_zero(),
                diffuse: colour(
                    (DVec3::from(material.diffuse) * vertex.colour.unwrap_or(Vec3::ONE).as_dvec3())
                        .into(),
                ),
                uv: texture.map_or(DVec2::ZERO, |_| vertex.uv),
            });
            let finish = Finish {
                ambient: Some(material.ambient.map_or(corners[0].diffuse, colour)),
                specular: material.specular.map_or(DVec3::ZERO, |(rgb, _)| colour(rgb)),
                emissive: material.emissive.map_or(DVec3::ZERO, colour),
                is_two_sided: material.is_two_sided,
                opacity: 1.0 - material.translucency,
                texture,
            };
            triangles.push(Triangle { corners, finish });
        }
    }
    triangles
}

/// `None` if a texture is too large to have come from the file.
fn of_stage(
    stage: &Stage<'_>,
    mesh: usize,
    placement: DAffine3,
    digests: &mut Digests,
) -> Option<Vec<Triangle>> {
    let wide = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
    let for_normals = placement.matrix3.inverse().transpose();
    let mut triangles = Vec::new();
    for submesh in
        stage.meshes[mesh].submeshes.iter().filter(|it| it.topology == Topology::Triangles)
    {
        let material = stage.materials[submesh.material];
        let texture = match material.texture {
            Some(it) => Some((digests.of_image(stage, it.image)?, it.repeats)),
            None => None,
        };
        let paint = material.paint;
        let corner = |index: u32| {
            let tint = submesh.colours.get(index as usize).map(|&[rgb @ .., _]| wide(rgb));
            Corner {
                position: placement.transform_point3(wide(submesh.positions[index as usize])),
                normal: (for_normals * wide(submesh.normals[index as usize])).normalize_or_zero(),
                diffuse: tint.unwrap_or(paint.diffuse.into()),
                uv: (submesh.coordinates.get(index as usize))
                    .map_or(DVec2::ZERO, |&[u, v]| DVec2::new(u.into(), 1.0 - f64::from(v))),
            }
        };
        triangles.extend(submesh.indices.as_chunks().0.iter().map(|indices: &[u32; 3]| {
            let tint = submesh.colours.get(indices[0] as usize);
            let finish = Finish {
                ambient: tint.is_none().then_some(paint.ambient.into()),
                specular: paint.specular.into(),
                emissive: paint.emissive.into(),
                is_two_sided: material.is_two_sided,
                opacity: tint.map_or(paint.opacity, |&[.., opacity]| opacity.into()),
                texture,
            };
            Triangle { corners: indices.map(corner), finish }
        }));
    }
    Some(triangles)
}

impl Triangle {
    fn centre(&self) -> [f64; 3] {
        (self.corners.iter().map(|corner| corner.position).sum::<DVec3>() / 3.0).into()
    }

    /// Positions may differ by `slack`.
    fn is_like(&self, other: &Self, slack: f64) -> bool {
        let close = |a: DVec3, b: DVec3| a.abs_diff_eq(b, ROUNDING);
        let (own, theirs) = (self.finish, other.finish);
        let mut corners = self.corners.iter().zip(other.corners);
        corners.all(|(a, b)| {
            a.position.abs_diff_eq(b.position, slack)
                && close(a.normal, b.normal)
                && close(a.diffuse, b.diffuse)
                && a.uv.abs_diff_eq(b.uv, ROUNDING * (1.0 + a.uv.length()))
        }) && own.ambient.zip(theirs.ambient).is_none_or(|(a, b)| close(a, b))
            && close(own.specular, theirs.specular)
            && close(own.emissive, theirs.emissive)
            && own.texture == theirs.texture
            && own.is_two_sided == theirs.is_two_sided
            && (own.opacity - theirs.opacity).abs() <= ROUNDING
    }
}
