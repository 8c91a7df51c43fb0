//! Holds the indexed resolver to an exhaustive one.

use glam::DVec3;
use proptest::prelude::*;
use serde_json::json;

use super::{Lighting, Options};
use crate::graph::Handle;
use crate::graph::sketch::Sketch;
use crate::schema::Class;
use crate::space::Shape;
use crate::testing::seeded;

pub(super) fn point(reach: f64) -> impl Strategy<Value = DVec3> + Clone {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(DVec3::from)
}

/// An aggregate of a random scene. Its children are later groups, so they may be shared.
#[derive(Clone, Debug)]
struct Group {
    shift: Option<DVec3>,
    /// Whether it is the content of a Model, and so reached through instances.
    is_model: bool,
    lamps: Vec<usize>,
    triangles: Vec<[DVec3; 3]>,
    children: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Lamp {
    /// Its position and radius, unless it is infinite.
    ball: Option<(DVec3, f32)>,
    scoped: bool,
    overrides: [bool; 2],
    on: bool,
}

const GROUPS: usize = 7;
const LAMPS: usize = 12;

fn scene() -> impl Strategy<Value = (Vec<Group>, Vec<Lamp>)> {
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
    let lamp = (ball, any::<bool>(), [rarely(), rarely()], rarely())
        .prop_map(|(ball, scoped, overrides, off)| Lamp { ball, scoped, overrides, on: !off });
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
fn build(groups: &[Group], lamps: &[Lamp]) -> (Sketch, Vec<Handle>) {
    let (mut sketch, root) = Sketch::new();
    let locate = |sketch: &mut Sketch, owner, at: DVec3| {
        sketch.add(owner, Class::Lsr3dLocation, json!({"coordinate": at.to_array()}));
    };
    let lamps: Vec<_> = (lamps.iter())
        .map(|lamp| {
            let mut fields = json!({"apply_to_children": lamp.scoped, "active_light_value": lamp.on,
                "override_positional_lights": lamp.overrides[0], "override_infinite_lights": lamp.overrides[1]});
            let Some((position, radius)) = lamp.ball else {
                let light = sketch.object(Class::InfiniteLight, fields);
                sketch.add(light, Class::ReferenceVector, json!({"unit_vector": [0, 0, -1], "vector_type": "LIGHT_DIRECTION"}));
                return light;
            };
            fields["radius"] = json!(radius);
            for (name, factor) in [("constant", 1), ("linear", 1), ("quadratic", 0)] {
                fields[format!("{name}_attenuation_factor")] = json!(factor);
            }
            let light = sketch.object(Class::PositionalLight, fields);
            locate(&mut sketch, light, position);
            light
        })
        .collect();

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
            }
            sketch.attach(parent, unions[child], None);
        }
        group.lamps.iter().for_each(|&lamp| sketch.attach(own, lamps[lamp], None));
    }
    let scene =
        sketch.add(root, Class::EnvironmentRoot, json!({"srf_context_info": Sketch::lsr()}));
    sketch.attach(scene, unions[0], None);
    (sketch, lamps)
}

/// A lamp, the sequence of what places it, and where that puts the origin.
type Placed = (usize, Vec<(usize, usize)>, DVec3);

/// The rules as they are written: a list of lights, copied and filtered at every aggregate.
struct Exhaustive<'s> {
    groups: &'s [Group],
    lamps: &'s [Lamp],
    seen: Vec<Placed>,
    /// For each row, each lamp that affects it and the factor.
    rows: Vec<Vec<(usize, f64)>>,
}

impl Exhaustive<'_> {
    fn rows(groups: &[Group], lamps: &[Lamp]) -> Vec<Vec<(usize, f64)>> {
        let mut walk = Exhaustive { groups, lamps, seen: Vec::new(), rows: Vec::new() };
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
        mut lights: Vec<Placed>,
    ) {
        let (group, lamps) = (&self.groups[index], self.lamps);
        if let Some(shift) = group.shift {
            placement.push((index, usize::MAX));
            origin += shift;
        }
        let own = || group.lamps.iter().filter(|&&lamp| lamps[lamp].on);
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
            let factor = |(lamp, _, origin): &Placed| {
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

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_indexed_resolver_agrees_with_the_exhaustive_one((groups, lamps) in scene()) {
        let (sketch, handles) = build(&groups, &lamps);
        let document = sketch.finish();
        let lighting = Lighting::new(&document, &Options::default()).unwrap();
        let expected = Exhaustive::rows(&groups, &lamps);
        prop_assert_eq!(lighting.rows().count(), expected.len());
        for (row, mut expected) in lighting.rows().zip(expected) {
            let lamp = |handle| handles.iter().position(|&lamp| lamp == handle).unwrap();
            let influences = row.influences().unwrap();
            let mut found: Vec<_> = influences.iter().map(|i| (lamp(i.light().source().handle()), i.factor())).collect();
            prop_assert!(found.is_sorted_by(|a, b| a.1 >= b.1));
            prop_assert_eq!((found.len(), row.lights().unwrap().count()), (expected.len(), expected.len()));
            for list in [&mut found, &mut expected] {
                list.sort_by(|a, b| a.partial_cmp(b).unwrap());
            }
            for (found, expected) in found.iter().zip(expected) {
                prop_assert!(found.0 == expected.0 && (found.1 - expected.1).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn thirty_models_that_each_instance_the_next_twice_are_refused_at_once() {
    let group = |index: usize| Group {
        shift: None,
        is_model: index > 0,
        lamps: Vec::new(),
        triangles: vec![[DVec3::X, DVec3::Y, DVec3::Z]],
        children: if index < 30 { vec![index + 1; 2] } else { Vec::new() },
    };
    let document = build(&(0..=30).map(group).collect::<Vec<_>>(), &[]).0.finish();
    let refusal = Lighting::new(&document, &Options::default()).unwrap_err().to_string();
    assert!(
        refusal.ends_with("paths to primitives, which is the limit (the setting `rows` raises it)"),
        "{refusal}"
    );
}
