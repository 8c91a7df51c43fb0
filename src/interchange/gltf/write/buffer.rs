//! The one buffer, with its views and accessors.

use serde_json::{Value, json};

use crate::interchange::export::{Image, Mesh, Submesh, Topology};
use crate::interchange::light_points::VERSION;

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl Buffer {
    pub fn mesh(&mut self, mesh: &Mesh) -> Value {
        let primitives: Vec<_> =
            mesh.submeshes.iter().map(|submesh| self.primitive(submesh)).collect();
        json!({ "name": mesh.name, "primitives": primitives })
    }

    pub fn image(&mut self, image: &Image) -> Value {
        let view = self.view(image.png.iter().copied());
        json!({ "name": image.name, "mimeType": "image/png", "bufferView": view })
    }

    fn primitive(&mut self, submesh: &Submesh) -> Value {
        let attributes = [
            ("POSITION", self.positions(&submesh.positions)),
            ("NORMAL", self.vectors(&submesh.normals)),
            ("COLOR_0", self.vectors(&submesh.colours)),
            ("TEXCOORD_0", self.vectors(&submesh.coordinates)),
        ];
        let attributes: Value = attributes.into_iter().filter(|(_, it)| it.is_some()).collect();
        let mode = match submesh.topology {
            Topology::Points => 0,
            Topology::Lines => 1,
            Topology::Triangles => 4,
        };
        let indices = self.indices(submesh);
        let mut written = json!({ "attributes": attributes, "indices": indices, "material": submesh.material, "mode": mode });
        if let Some(light_points) = &submesh.light_points {
            let record = &mut written["extras"]["sedris"]["light_points"];
            *record = json!(light_points);
            record["version"] = VERSION.into();
        }
        written
    }

    fn positions(&mut self, positions: &[[f32; 3]]) -> Option<usize> {
        let accessor = self.vectors(positions)?;
        for (key, pick) in [("min", f32::min as fn(_, _) -> _), ("max", f32::max)] {
            let extreme = |axis: usize| positions.iter().map(|it| it[axis]).reduce(pick);
            self.accessors[accessor][key] = json!([0, 1, 2].map(extreme));
        }
        Some(accessor)
    }

    fn vectors<const N: usize>(&mut self, vectors: &[[f32; N]]) -> Option<usize> {
        vectors.first()?;
        let view = self.view(vectors.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
        Some(self.accessor(view, ARRAY_BUFFER, FLOAT, &format!("VEC{N}"), vectors.len()))
    }

    fn indices(&mut self, submesh: &Submesh) -> usize {
        let indices = submesh.indices.iter();
        // The highest value of either type is reserved.
        let (view, component) = if submesh.positions.len() <= u16::MAX.into() {
            (self.view(indices.flat_map(|&index| (index as u16).to_le_bytes())), UNSIGNED_SHORT)
        } else {
            (self.view(indices.flat_map(|index| index.to_le_bytes())), UNSIGNED_INT)
        };
        self.accessor(view, ELEMENT_ARRAY_BUFFER, component, "SCALAR", submesh.indices.len())
    }

    fn accessor(
        &mut self,
        view: usize,
        target: u32,
        component: u32,
        kind: &str,
        count: usize,
    ) -> usize {
        self.views[view]["target"] = target.into();
        self.accessors.push(
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
        );
        self.accessors.len() - 1
    }

    fn view(&mut self, bytes: impl Iterator<Item = u8>) -> usize {
        let start = self.bytes.len().next_multiple_of(4);
        self.bytes.resize(start, 0);
        self.bytes.extend(bytes);
        let length = self.bytes.len() - start;
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": length }));
        self.views.len() - 1
    }
}
