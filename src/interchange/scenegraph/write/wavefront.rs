//! OBJ and MTL as the engine reads them: triangles, positive indices, and a group for each material.

use std::fmt::Write;

use glam::{DAffine3, DVec3, Vec3};
use indexmap::IndexMap;

use super::xml::{exact, numbers};
use crate::interchange::export::{Material, Stage, Submesh, Topology};

/// The triangles of some placed meshes, with each material that they use.
pub(super) struct Model {
    /// OBJ statements that name the materials `m0`, `m1` and so on.
    pub faces: String,
    pub materials: Vec<Material>,
}

impl Model {
    pub fn new(stage: &Stage<'_>, meshes: &[(usize, DAffine3)]) -> Self {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for &(mesh, matrix) in meshes {
            for submesh in
                stage.meshes[mesh].submeshes.iter().filter(|it| it.topology == Topology::Triangles)
            {
                groups.entry(shade(stage, submesh)).or_default().push((submesh, matrix));
            }
        }
        let (mut faces, mut counts) = (String::new(), [0; 3]);
        for (index, submeshes) in groups.values().enumerate() {
            let _ = writeln!(faces, "g g{index}\nusemtl m{index}");
            submeshes.iter().for_each(|&(submesh, matrix)| {
                write_submesh(&mut faces, submesh, matrix, &mut counts)
            });
        }
        Self { faces, materials: groups.into_keys().collect() }
    }

    /// `texture` gives the name of an image's file.
    pub fn library(&self, mut texture: impl FnMut(usize) -> String) -> String {
        let mut out = String::new();
        for (index, material) in self.materials.iter().enumerate() {
            let paint = material.paint;
            let _ = writeln!(out, "newmtl m{index}");
            for (keyword, colour) in [
                ("Ka", paint.ambient),
                ("Kd", paint.diffuse),
                ("Ks", paint.specular),
                ("Ke", paint.emissive),
            ] {
                let _ = writeln!(out, "{keyword} {}", numbers(colour));
            }
            let _ = writeln!(out, "d {}", numbers([paint.opacity]));
            out.extend(material.texture.map(|it| format!("map_Kd {}\n", texture(it.image))));
        }
        out
    }
}

/// A submesh's material, painted with the mean of its vertices' colours, for which OBJ has no place.
fn shade(stage: &Stage<'_>, submesh: &Submesh) -> Material {
    let mut material = stage.materials[submesh.material];
    if !submesh.colours.is_empty() {
        let sum =
            |channel: usize| submesh.colours.iter().map(|it| f64::from(it[channel])).sum::<f64>();
        let [rgb @ .., opacity] =
            [0, 1, 2, 3].map(|channel| sum(channel) / submesh.colours.len() as f64);
        (material.paint.diffuse, material.paint.ambient, material.paint.opacity) =
            (rgb, rgb, opacity);
    }
    material
}

/// `counts` are those of the `v`, `vt` and `vn` lines so far.
fn write_submesh(out: &mut String, submesh: &Submesh, matrix: DAffine3, counts: &mut [usize; 3]) {
    let wide = |vector: &[f32; 3]| DVec3::from(Vec3::from(*vector));
    let for_normals = matrix.matrix3.inverse().transpose();
    let is_moved = matrix != DAffine3::IDENTITY;
    for position in &submesh.positions {
        let placed = matrix.transform_point3(wide(position)).to_array();
        let _ = writeln!(out, "v {}", if is_moved { exact(placed) } else { numbers(placed) });
    }
    for &[across, down] in &submesh.coordinates {
        let _ = writeln!(out, "vt {}", numbers([across.into(), 1.0 - f64::from(down)]));
    }
    for normal in &submesh.normals {
        let _ = writeln!(
            out,
            "vn {}",
            numbers((for_normals * wide(normal)).normalize_or(DVec3::Y).to_array())
        );
    }
    let order = if matrix.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    for triangle in submesh.indices.chunks_exact(3) {
        out.push('f');
        for corner in order {
            let [v, vt, vn] = counts.map(|count| count + 1 + triangle[corner] as usize);
            let _ = match (submesh.coordinates.is_empty(), submesh.normals.is_empty()) {
                (true, true) => write!(out, " {v}"),
                (true, false) => write!(out, " {v}//{vn}"),
                (false, true) => write!(out, " {v}/{vt}"),
                (false, false) => write!(out, " {v}/{vt}/{vn}"),
            };
        }
        out.push('\n');
    }
    let added = [submesh.positions.len(), submesh.coordinates.len(), submesh.normals.len()];
    counts.iter_mut().zip(added).for_each(|(count, added)| *count += added);
}
