//! Light points as Points and Lines with Light Rendering Properties.

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashSet;

use super::draft::{Draft, Drafted, fields};
use crate::graph::{Edge, Handle};
use crate::interchange::light_points::{Colour, Kind, LightPointSet, Part};
use crate::schema::Class;

/// In metres: how far single precision may have moved a point from its place in a row.
const IN_ROW: f64 = 5e-4;

impl LightPointSet {
    /// Fills a Union Of Primitive Geometry. `positions` have been moved by `baked` already.
    pub(super) fn add_to(
        &self,
        draft: &mut Draft,
        union: Handle,
        mut positions: &[DVec3],
        baked: Option<DAffine3>,
    ) -> Drafted {
        draft.add(union, Class::PresentationDomain, &[])?;
        let mut attributes = vec![Vec::new(); self.kinds.len()];
        for primitive in &self.primitives {
            let Some(points) = positions.split_off(..primitive.points as usize) else { break };
            let shared = &mut attributes[primitive.kind];
            if shared.is_empty() {
                *shared = self.kinds[primitive.kind].create(draft, points[0], baked)?;
            }
            for shape in add_shapes(draft, union, points)? {
                draft.name(shape, primitive.id.as_deref());
                shared.iter().for_each(|&attribute| draft.attach(shape, attribute));
            }
        }
        Ok(())
    }
}

/// One primitive with these light points, unless some coincide, which no Line's may.
fn add_shapes(draft: &mut Draft, union: Handle, points: &[DVec3]) -> Drafted<Vec<Handle>> {
    let mut places = FxHashSet::default();
    if points.len() == 1 || !points.iter().all(|it| places.insert(it.to_array().map(f64::to_bits)))
    {
        let point = |&at: &DVec3| {
            let point = draft.add(union, Class::Point, &[])?;
            draft.locate(point, at).map(|()| point)
        };
        return points.iter().map(point).collect();
    }
    let ends = [points[0], points[points.len() - 1]];
    let step = (ends[1] - ends[0]) / (points.len() - 1) as f64;
    let is_row = (0..).zip(points).all(|(n, at)| at.distance(ends[0] + step * n as f64) < IN_ROW);
    let (count, vertices) = match u16::try_from(points.len()) {
        Ok(count) if is_row => (count, &ends[..]),
        _ => (0, points),
    };
    let line = draft.add(union, Class::Line, &fields![count: i64::from(count)])?;
    for &at in vertices {
        let vertex = draft.add(line, Class::Vertex, &[])?;
        draft.locate(vertex, at)?;
    }
    Ok(vec![line])
}

impl Kind {
    /// Its Colours and Light Rendering Properties. Their vectors hold at `anchor`.
    fn create(
        &self,
        draft: &mut Draft,
        anchor: DVec3,
        baked: Option<DAffine3>,
    ) -> Drafted<Vec<Handle>> {
        let mut made = vec![self.primary.create(draft, "PRIMARY_LIGHT_RENDERING_BEHAVIOUR")?];
        if let Some(secondary) = self.secondary {
            made.push(secondary.create(draft, "SECONDARY_LIGHT_RENDERING_BEHAVIOUR")?);
        }
        let moved = baked.map(|matrix| {
            let mut properties = self.properties.clone();
            properties.transform(&matrix);
            properties
        });
        made.push(moved.as_ref().unwrap_or(&self.properties).create(draft, anchor)?);
        Ok(made)
    }
}

impl Colour {
    /// Only a Colour Index has an intensity of its own.
    pub(crate) fn create(self, draft: &mut Draft, mapping: &str) -> Drafted<Handle> {
        if self.intensity == 1.0 {
            let inline = draft.create(Class::InlineColour, &fields![colour_mapping: [mapping]])?;
            return self.add_glow(draft, inline).map(|()| inline);
        }
        let values = fields![colour_mapping: [mapping], index: 1, intensity_level: self.intensity];
        let (index, group) = (draft.create(Class::ColourIndex, &values)?, self.group(draft)?);
        draft.transmittal.add_edge(index, group, Edge::association(None));
        Ok(index)
    }

    /// The Colour Table Group whose only entry it is.
    fn group(self, draft: &mut Draft) -> Drafted<Handle> {
        let key = self.rgb.map(f64::to_bits);
        if let Some(&group) = draft.colour_groups.get(&key) {
            return Ok(group);
        }
        let sizes = fields![primary_table_index: 1, table_size: 1];
        let group = draft.create(Class::ColourTableGroup, &sizes)?;
        draft.colour_groups.insert(key, group);
        let table = draft.add(group, Class::ColourTable, &[])?;
        self.add_glow(draft, table).map(|()| group)
    }

    fn add_glow(self, draft: &mut Draft, owner: Handle) -> Drafted {
        let parts = draft.add(owner, Class::PrimitiveColour, &[])?;
        draft.colour(parts, Class::EmissiveColour, self.rgb).map(drop)
    }
}

impl Part {
    fn create(&self, draft: &mut Draft, anchor: DVec3) -> Drafted<Handle> {
        let object = draft.create(self.class, &self.plain_fields()?)?;
        if self.class.is_a(Class::DirectionalLightBehaviour) {
            draft.locate(object, anchor)?;
        }
        draft.enclose(self.coordinate());
        for part in &self.components {
            let component = part.create(draft, anchor)?;
            draft.attach(object, component);
            if self.class == Class::MovingLightBehaviour {
                draft.locate(component, anchor)?;
            }
        }
        Ok(object)
    }

    fn coordinate(&self) -> Option<DVec3> {
        serde_json::from_value(self.fields.get("coordinate")?.clone()).ok().map(DVec3::from_array)
    }
}
