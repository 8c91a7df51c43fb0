//! Random scenes, and an exhaustive resolver that says what lights them. The tests of [`Lighting`]
//! and of lint compare their answers with it.
//!
//! [`Lighting`]: super::Lighting

use std::ops::Range;

use glam::DVec3;
use proptest::prelude::*;
use serde_json::json;

use crate::graph::Handle;
use crate::graph::sketch::Sketch;
use crate::schema::Class;
use crate::space::Shape;

pub(super) fn point(reach: f64) -> impl Strategy<Value = DVec3> + Clone {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(DVec3::from)
}

/// An aggregate of a random scene. Its children are later groups, so they may be shared.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub shift: Option<DVec3>,
    /// Whether it is the content of a Model, and so reached through instances.
    pub is_model: bool,
    pub lamps: Vec<usize>,
    pub triangles: Vec<[DVec3; 3]>,
    pub children: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Lamp {
    /// Its position and radius, unless it is infinite.
    ball: Option<(DVec3, f32)>,
    scoped: bool,
    /// Whether it overrides ranged lights, and whether infinite ones.
    pub overrides: [bool; 2],
    /// Its stored state.
    pub on: bool,
    /// The Variable that switches it instead, and the value that turns it on.
    pub switch: Option<(usize, bool)>,
}

impl Lamp {
    fn is_on(&self, setting: u8) -> bool {
        self.switch.map_or(self.on, |(variable, value)| (setting >> variable & 1 == 1) == value)
    }
}

pub(crate) const VARIABLES: [&str; 3] = ["a", "b", "c"];

/// Every state of a scene, as one bit for each Variable.
pub(crate) const SETTINGS: Range<u8> = 0..1 << VARIABLES.len();
const GROUPS: usize = 7;
const LAMPS: usize = 12;

pub(crate) fn scene() -> impl Strategy<Value = (Vec<Group>, Vec<Lamp>)> {
    let (rarely, some) = (|| prop::bool::weighted(0.2), prop::collection::vec);
    let triangle =
        (point(10.0), [point(3.0), point(3.0), point(3.0)]).prop_map(|(at, t)| t.map(|p| at + p));
    let parts = (
        prop::option::of(point(8.0)),
        rarely(),
        some(0..LAMPS, 0..4),
        prop::collection::vec(triangle, 0..4),
        some(1..4, 1..3),
    );
    let group = parts.prop_map(|(shift, is_model, lamps, triangles, children)| Group {
        shift,
        is_model,
        lamps,
        triangles,
        children,
    });
    let ball = prop::option::weighted(0.8, (point(10.0), 1.0_f32..18.0));
    let switch = prop::option::weighted(0.4, (0..VARIABLES.len(), any::<bool>()));
    let lamp = (ball, any::<bool>(), [rarely(), rarely()], rarely(), switch).prop_map(
        |(ball, scoped, overrides, off, switch)| Lamp { ball, scoped, overrides, on: !off, switch },
    );
    (prop::collection::vec(group, GROUPS), prop::collection::vec(lamp, LAMPS)).prop_map(
        |(mut groups, lamps)| {
            groups[0].is_model = false;
            for (index, group) in groups.iter_mut().enumerate() {
                group.children = group
                    .children
                    .iter()
                    .map(|step| index + step)
                    .filter(|&child| child < GROUPS)
                    .collect();
            }
            (groups, lamps)
        },
    )
}

/// Returns the transmittal, and the handles of the lamps.
pub(crate) fn build(groups: &[Group], lamps: &[Lamp]) -> (Sketch, Vec<Handle>) {
    let (mut sketch, root) = Sketch::new();
    let variables = VARIABLES.map(|name| {
        let fields = json!({"name": name, "description": "", "value_type": "BOOLEAN",
            "meaning": {"VARIABLE": "LIGHT_SOURCE_ACTIVE"}, "value_unit": "UNITLESS", "value_scale": "UNI"});
        sketch.object(Class::Variable, fields)
    });
    let lamps: Vec<_> = lamps.iter().map(|lamp| build_lamp(&mut sketch, lamp, variables)).collect();

    let union = || json!({"union_reason": "OTHER", "ordering_reason": "NONE"});
    let unions: Vec<_> =
        groups.iter().map(|_| sketch.object(Class::UnionOfGeometryHierarchy, union())).collect();
    for (group, &own) in groups.iter().zip(&unions) {
        if let Some(shift) = group.shift {
            let transformation = sketch.add(own, Class::LsrTransformation, json!({}));
            for (axis, amount) in ["U", "V", "W"].into_iter().zip(shift.to_array()) {
                sketch.add(
                    transformation,
                    Class::Translation,
                    json!({"axis": axis, "translation_amount": amount}),
                );
            }
        }
        let primitives = sketch.add(own, Class::UnionOfPrimitiveGeometry, union());
        for triangle in &group.triangles {
            let polygon = sketch.add(primitives, Class::Polygon, json!({}));
            for &corner in triangle {
                let vertex = sketch.add(polygon, Class::Vertex, json!({}));
                locate(&mut sketch, vertex, corner);
            }
        }
        for &child in &group.children {
            let mut parent = own;
            if groups[child].is_model {
                let fields = json!({"name": "m", "srf_context_info": Sketch::lsr(), "model_reference_type": "ROOT"});
                let model = sketch.object(Class::Model, fields);
                parent = sketch.add(model, Class::GeometryModel, json!({}));
                let instance = sketch.add(own, Class::GeometryModelInstance, json!({}));
                sketch.associate(instance, parent, None);
                declare(&mut sketch, model, variables);
                for (index, variable) in (1..).zip(variables) {
                    let link =
                        sketch.object(Class::ModelInstanceTemplateIndex, json!({"index": index}));
                    sketch.attach(instance, variable, Some(link));
                }
            }
            sketch.attach(parent, unions[child], None);
        }
        group.lamps.iter().for_each(|&lamp| sketch.attach(own, lamps[lamp], None));
    }
    let scene =
        sketch.add(root, Class::EnvironmentRoot, json!({"srf_context_info": Sketch::lsr()}));
    sketch.attach(scene, unions[0], None);
    declare(&mut sketch, scene, variables);
    (sketch, lamps)
}

fn build_lamp(sketch: &mut Sketch, lamp: &Lamp, variables: [Handle; 3]) -> Handle {
    let mut fields = json!({"apply_to_children": lamp.scoped, "active_light_value": lamp.on,
        "override_positional_lights": lamp.overrides[0], "override_infinite_lights": lamp.overrides[1]});
    let light;
    if let Some((position, radius)) = lamp.ball {
        fields["radius"] = json!(radius);
        for (name, factor) in [("constant", 1), ("linear", 1), ("quadratic", 0)] {
            fields[format!("{name}_attenuation_factor")] = json!(factor);
        }
        light = sketch.object(Class::PositionalLight, fields);
        locate(sketch, light, position);
    } else {
        light = sketch.object(Class::InfiniteLight, fields);
        let down = json!({"unit_vector": [0, 0, -1], "vector_type": "LIGHT_DIRECTION"});
        sketch.add(light, Class::ReferenceVector, down);
    }
    let diffuse = sketch.add(light, Class::DiffuseColour, json!({}));
    sketch.add(diffuse, Class::RgbColour, json!({"rgb_data": [1, 1, 1]}));
    if let Some((variable, value)) = lamp.switch {
        let mut owner = sketch.add(
            light,
            Class::LightSourceControlLink,
            json!({"description": "", "expression_index": 1}),
        );
        if !value {
            let not = json!({"value_type": "BOOLEAN", "function": "NOT"});
            owner = sketch.add(owner, Class::PredefinedFunction, not);
        }
        sketch.attach(owner, variables[variable], None);
    }
    light
}

fn locate(sketch: &mut Sketch, owner: Handle, at: DVec3) {
    sketch.add(owner, Class::Lsr3dLocation, json!({"coordinate": at.to_array()}));
}

/// Gives an Environment Root or Model its Variables.
fn declare(sketch: &mut Sketch, owner: Handle, variables: [Handle; 3]) {
    let template = sketch.add(owner, Class::InterfaceTemplate, json!({"description": ""}));
    variables.into_iter().for_each(|variable| sketch.associate(template, variable, None));
}

/// A lamp, the sequence of what places it, and where that puts the origin.
type PlacedLamp = (usize, Vec<(usize, usize)>, DVec3);

/// The rules as they are written: a list of lights, copied and filtered at every aggregate.
pub(crate) struct Exhaustive<'s> {
    groups: &'s [Group],
    lamps: &'s [Lamp],
    setting: u8,
    seen: Vec<PlacedLamp>,
    /// For each row, each lamp that affects it and the factor.
    rows: Vec<Vec<(usize, f64)>>,
}

impl Exhaustive<'_> {
    pub fn rows(groups: &[Group], lamps: &[Lamp], setting: u8) -> Vec<Vec<(usize, f64)>> {
        let mut walk = Exhaustive { groups, lamps, setting, seen: Vec::new(), rows: Vec::new() };
        walk.visit(0, Vec::new(), DVec3::ZERO, Vec::new());
        let global = walk.seen.iter().filter(|light| !lamps[light.0].scoped).cloned().collect();
        walk.rows.clear();
        walk.visit(0, Vec::new(), DVec3::ZERO, global);
        walk.rows
    }

    fn visit(
        &mut self,
        index: usize,
        mut placement: Vec<(usize, usize)>,
        mut origin: DVec3,
        mut lights: Vec<PlacedLamp>,
    ) {
        let (group, lamps, setting) = (&self.groups[index], self.lamps, self.setting);
        if let Some(shift) = group.shift {
            placement.push((index, usize::MAX));
            origin += shift;
        }
        let own = || group.lamps.iter().filter(|&&lamp| lamps[lamp].is_on(setting));
        lights.retain(|light| {
            !own().any(|&lamp| lamps[lamp].overrides[usize::from(lamps[light.0].ball.is_none())])
        });
        for light in own().map(|&lamp| (lamp, placement.clone(), origin)) {
            for list in [&mut lights, &mut self.seen] {
                list.extend((!list.contains(&light)).then(|| light.clone()));
            }
        }
        for triangle in &group.triangles {
            let shape = Shape::polygon(&triangle.map(|corner| corner + origin));
            let factor = |(lamp, _, origin): &PlacedLamp| {
                let Some((position, radius)) = lamps[*lamp].ball else { return Some((*lamp, 1.0)) };
                let distance = shape.offset_from(position + origin).length();
                (distance <= radius.into()).then_some((*lamp, 1.0 / (1.0 + distance.max(0.001))))
            };
            self.rows.push(lights.iter().filter_map(factor).collect());
        }
        for (ordinal, &child) in group.children.iter().enumerate() {
            let instance = self.groups[child].is_model.then_some((index, ordinal));
            self.visit(
                child,
                placement.iter().copied().chain(instance).collect(),
                origin,
                lights.clone(),
            );
        }
    }
}
