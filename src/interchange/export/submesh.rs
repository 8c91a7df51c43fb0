//! Gathers simplices into an indexed [`Submesh`].

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::stage::{Submesh, Topology};

/// One corner of a simplex. Those of one submesh all have the same members.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: DVec3,
    pub normal: Option<Vec3>,
    pub colour: Option<[f32; 4]>,
    pub coordinates: Option<[f32; 2]>,
}

impl Submesh {
    /// Equal corners become one vertex. Positions are taken from `centre`.
    pub(super) fn new(
        material: usize,
        topology: Topology,
        corners: &[Corner],
        centre: DVec3,
    ) -> Self {
        let mut submesh = Self {
            material,
            topology,
            positions: Vec::new(),
            normals: Vec::new(),
            colours: Vec::new(),
            coordinates: Vec::new(),
            indices: Vec::with_capacity(corners.len()),
            light_points: None,
        };
        let mut known = FxHashMap::default();
        for corner in corners {
            // Adding 0 turns −0 into 0.
            let position = ((corner.position - centre).as_vec3() + 0.0).to_array();
            let normal = corner.normal.map(|normal| (normal + 0.0).to_array());
            let key = (
                position.map(f32::to_bits),
                normal.unwrap_or_default().map(f32::to_bits),
                corner.colour.unwrap_or_default().map(f32::to_bits),
                corner.coordinates.unwrap_or_default().map(f32::to_bits),
            );
            let index = *known.entry(key).or_insert_with(|| {
                submesh.positions.push(position);
                submesh.normals.extend(normal);
                submesh.colours.extend(corner.colour);
                submesh.coordinates.extend(corner.coordinates);
                submesh.positions.len() as u32 - 1
            });
            submesh.indices.push(index);
        }
        submesh
    }

    /// Adds all that it holds to a digest.
    pub(super) fn digest(&self, digest: &mut Xxh3) {
        let lists = [
            self.positions.as_flattened(),
            self.normals.as_flattened(),
            self.colours.as_flattened(),
            self.coordinates.as_flattened(),
        ];
        let head = [self.material, self.topology as usize, self.indices.len()];
        let counts = head.into_iter().chain(lists.map(<[f32]>::len)).map(|count| count as u32);
        let numbers = lists.into_iter().flatten().map(|number| number.to_bits());
        for word in counts.chain(numbers).chain(self.indices.iter().copied()) {
            digest.update(&word.to_le_bytes());
        }
        if let Some(light_points) = &self.light_points {
            digest.update(&serde_json::to_vec(light_points).unwrap_or_default());
        }
    }
}
