//! Lights on their way to SceneGraph3D and glTF and back, and the report of what is lost.

use std::ops::Deref;

use glam::{DAffine3, DMat4, DQuat, DVec3};
use insta_cmd::assert_cmd_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sedris::light::{Lighting, Options};
use serde_json::{Value, json};

use crate::support::{Folder, assert_conforms, complaint, documents, project_text};

const FLOOR: &str =
    "Polygon { Vertex { LSR 3D Location(0, 0, 0) }; Vertex { LSR 3D Location(1, 0, 0) }
    Vertex { LSR 3D Location(0, 1, 0) } }";

const COLOURS: &str = "Ambient Colour { RGB Colour(0.1, 0.1, 0.1) }
    Diffuse Colour { RGB Colour(1, 0.5, 0.25) }; Specular Colour { RGB Colour(1, 1, 1) }";

/// A folder to convert in.
pub struct Workshop(Folder);

impl Deref for Workshop {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Workshop {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workshop = Self(Folder::new());
        files.iter().for_each(|(name, text)| workshop.write(name, text));
        workshop
    }

    /// Returns the losses.
    #[track_caller]
    pub fn convert(&self, arguments: &str) -> Value {
        let output =
            self.command(&format!("convert {arguments} -f --format json")).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", complaint(&output).1);
        let reports = documents(&output.stdout);
        assert_conforms("conversion", &reports);
        reports[0].clone()
    }

    /// Where each light stands and points, and how far it reaches.
    fn lights(&self, name: &str) -> Vec<(DVec3, DVec3, f64)> {
        let document = sedris::open(self.path(name)).unwrap();
        let lighting = Lighting::new(&document, &Options::default()).unwrap();
        let vector = |vector: Option<[f64; 3]>| DVec3::from(vector.unwrap_or_default());
        let lights = lighting.lights().iter();
        lights
            .map(|it| (vector(it.position()), vector(it.direction()), it.radius().unwrap_or(0.0)))
            .collect()
    }

    fn export(&self, from: &str, to: &str) {
        sedris::export(&sedris::open(self.path(from)).unwrap(), &Options::default(), self.path(to))
            .unwrap();
    }
}

/// A Z-up transmittal.
fn drm(content: &str) -> String {
    format!(
        "drm 1\nTransmittal Root {{ Environment Root {{ Union Of Geometry Hierarchy @all {{\n{content}\n}} }} }}"
    )
}

/// It is 1 radian by 0.5.
fn spot(at: DVec3, way: DVec3) -> String {
    let up = way.any_orthonormal_vector();
    format!(
        "Spot Light @spot(radius: 12, linear_attenuation_factor: 0.5, apply_to_children: true,
            horizontal_drop_off_rate: 1, vertical_drop_off_rate: 2) {{ {COLOURS}
          LSR 3D Location({}, {}, {})
          Lobe Data(horizontal_width: 1, vertical_width: 0.5) {{
            Reference Vector(unit_vector: {way}, vector_type: LIGHT_DIRECTION)
            Reference Vector(unit_vector: {up}, vector_type: VERTICAL_AXIS)
        }} }}",
        at.x, at.y, at.z
    )
}

/// A scoped spot over a floor, another floor in the same place, and a sun.
fn two_rooms() -> Workshop {
    let rooms = drm(&format!(
        "Union Of Primitive Geometry @lit {{ {FLOOR}\n{} }}
        Union Of Primitive Geometry @dark {{ {FLOOR} }}
        Infinite Light @sun {{ {COLOURS}
          Reference Vector(unit_vector: [0, 0, -1], vector_type: LIGHT_DIRECTION) {{ LSR 3D Location(0, 0, 0) }}
        }}",
        spot(DVec3::new(0.0, 0.0, 4.0), DVec3::NEG_Z)
    ));
    Workshop::with(&[("a.drm", &rooms)])
}

#[test]
fn a_transmittal_becomes_a_scene_and_says_what_is_lost() {
    let workshop = two_rooms();
    assert_cmd_snapshot!(workshop.command("convert a.drm a.scene"));
    insta::assert_snapshot!(workshop.read("a.scene"));
}

#[test]
fn losses_in_gltf_as_json() {
    let report = two_rooms().convert("a.drm a.gltf");
    assert_eq!([&report["summary"]["pairs_gained"], &report["summary"]["pairs_lost"]], [1, 0]);
    insta::with_settings!({filters => [(r"(\.\d{3})\d+", "$1")]}, {
        insta::assert_snapshot!(format!("{report:#}"));
    });
}

#[test]
fn strict_refuses_only_a_lossy_conversion() {
    let workshop = two_rooms();
    workshop.write("plain.drm", drm(&format!("Union Of Primitive Geometry {{ {FLOOR} }}")));
    for (from, to, succeeds) in
        [("a", "a.scene", false), ("a", "a.glb", false), ("plain", "b.scene", true)]
    {
        let output =
            workshop.command(&format!("convert {from}.drm {to} --strict")).output().unwrap();
        assert_eq!([output.status.success(), workshop.path(to).exists()], [succeeds; 2], "{to}");
    }
}

#[test]
fn angles_are_full_degrees_in_a_scene_and_half_radians_in_gltf() {
    let workshop = two_rooms();
    workshop.convert("a.drm a.scene");
    assert!(workshop.read("a.scene").contains(r#"apperture="57.29578""#));
    workshop.convert("a.drm a.gltf --lux 10");
    let gltf: Value = serde_json::from_str(&workshop.read("a.gltf")).unwrap();
    let lights = gltf["extensions"]["KHR_lights_punctual"]["lights"].as_array().unwrap();
    let of = |kind| lights.iter().find(|light| light["type"] == kind).unwrap();
    assert_eq!(of("spot")["spot"]["outerConeAngle"], json!(0.5));
    // At 4 m the factor is 1/3, and the window 80/81.
    assert!((of("spot")["intensity"].as_f64().unwrap() - 54.0).abs() < 1e-4);
    assert_eq!(of("directional")["intensity"].as_f64(), Some(10.0));
}

#[test]
fn fields_that_only_the_drm_has_come_back() {
    let workshop = two_rooms();
    let factors = |name| {
        let document = sedris::open(workshop.path(name)).unwrap();
        let lighting = Lighting::new(&document, &Options::default()).unwrap();
        let lit = |row: sedris::light::Row| {
            row.influences().unwrap().iter().map(|it| format!("{:.4?}", it.colours())).collect()
        };
        lighting.rows().map(lit).collect::<Vec<Vec<_>>>()
    };
    assert_eq!(factors("a.drm").iter().map(Vec::len).collect::<Vec<_>>(), [2, 1]);
    for through in ["a.scene", "a.gltf", "a.glb"] {
        workshop.convert(&format!("a.drm {through}"));
        workshop.convert(&format!("{through} b.drm"));
        assert_eq!(factors("b.drm"), factors("a.drm"), "{through}");
        assert!(workshop.read("b.drm").contains("vertical_width: 0.5"), "{through}");
    }
}

#[test]
fn each_placement_of_a_shared_light_goes_out_and_its_losses_are_told_once() {
    let street = project_text("transmittals/street.drm");
    let workshop = Workshop::with(&[("a.drm", &street)]);
    for to in ["a.scene", "a.glb"] {
        let report = workshop.convert(&format!("a.drm {to}"));
        assert_eq!(workshop.lights(to).len(), workshop.lights("a.drm").len());
        let falloffs =
            report["losses"].as_array().unwrap().iter().filter(|it| it["kind"] == "falloff");
        assert!((1..workshop.lights(to).len()).contains(&falloffs.count()));
    }
}

fn vector(most: f64) -> impl Strategy<Value = DVec3> {
    prop::array::uniform3(-most..most).prop_map(DVec3::from)
}

fn direction() -> impl Strategy<Value = DVec3> {
    vector(1.0).prop_map(|vector| vector.normalize_or(DVec3::X))
}

/// A scale that is uneven and may mirror, an axis, an angle in degrees, and a translation.
fn transformation() -> impl Strategy<Value = (DVec3, DVec3, f64, DVec3)> {
    let scale = vector(1.5).prop_map(|scale| scale + scale.signum() / 2.0);
    (scale, direction(), -180.0..180.0, vector(20.0))
}

fn matrix(&(scale, axis, degrees, offset): &(DVec3, DVec3, f64, DVec3)) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale,
        DQuat::from_axis_angle(axis, degrees.to_radians()),
        offset,
    )
}

#[track_caller]
fn assert_placed(workshop: &Workshop, name: &str, (at, way, radius): (DVec3, DVec3, f64)) {
    let [found] = workshop.lights(name)[..] else { panic!("{name} has not one light") };
    let is_close = found.0.distance(at) < 1e-3 && found.1.distance(way) < 1e-4;
    assert!(
        is_close && (found.2 / radius - 1.0).abs() < 1e-4,
        "{name}: {found:?}, not {at} {way} {radius}"
    );
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_exported_light_stands_and_points_as_it_did(
        levels in prop::collection::vec(transformation(), 1..4), at in vector(5.0), way in direction(),
    ) {
        let room = format!("Union Of Primitive Geometry {{ {FLOOR}\n{} }}", spot(at, way));
        let nested = levels.iter().rev().fold(room, |inner, level| {
            let cells = DMat4::from(matrix(level)).transpose().to_cols_array().map(|it| it.to_string());
            format!("Union Of Geometry Hierarchy {{ LSR Transformation {{ Local 4x4({}) }}\n{inner} }}", cells.join(", "))
        });
        let workshop = Workshop::with(&[("a.drm", &drm(&nested))]);
        let whole: DAffine3 = levels.iter().map(matrix).fold(DAffine3::IDENTITY, |a, b| a * b);
        let y_up = |v: DVec3| DVec3::new(v.x, v.z, -v.y);
        let expected = (y_up(whole.transform_point3(at)), y_up(whole.transform_vector3(way).normalize()), 12.0);
        for to in ["a.scene", "a.gltf"] {
            workshop.export("a.drm", to);
            assert_placed(&workshop, to, expected);
        }
    }

    #[test]
    fn an_imported_light_stands_and_points_as_it_did(
        levels in prop::collection::vec(transformation(), 1..4), at in vector(5.0), way in direction(),
    ) {
        let spaced = |v: DVec3| format!("{} {} {}", v.x, v.y, v.z);
        let light = format!("<light conical='1' range='9' position='{}' target='{}'/>", spaced(at), spaced(at + way));
        let nested = levels.iter().rev().fold(light, |inner, &(scale, axis, degrees, offset)| {
            let [scale, axis, offset] = [scale, axis, offset].map(spaced);
            format!("<transformation scale='{scale}' rotation='{degrees} {axis}' translation='{offset}'>{inner}</transformation>")
        });
        let node = |(index, level)| json!({ "matrix": DMat4::from(matrix(level)).to_cols_array(), "children": [index + 1] });
        let mut nodes: Vec<_> = levels.iter().enumerate().map(node).collect();
        nodes.push(json!({
            "translation": at.to_array(), "rotation": DQuat::from_rotation_arc(DVec3::NEG_Z, way).to_array(),
            "extensions": { "KHR_lights_punctual": { "light": 0 } },
        }));
        let gltf = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": nodes,
            "extensionsUsed": ["KHR_lights_punctual"],
            "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "spot", "spot": {}, "range": 9 }] } },
        });
        let workshop = Workshop::with(&[("a.scene", &format!("<world>{nested}</world>")), ("a.gltf", &gltf.to_string())]);
        let whole: DAffine3 = levels.iter().map(matrix).fold(DAffine3::IDENTITY, |a, b| a * b);
        let (at, way) = (whole.transform_point3(at), whole.transform_vector3(way));
        // Only a scene's range is scaled.
        for (from, to, radius) in [("a.scene", "b.gltf", 9.0 * way.length()), ("a.gltf", "b.scene", 9.0)] {
            workshop.export(from, to);
            for name in [from, to] {
                assert_placed(&workshop, name, (at, way.normalize(), radius));
            }
        }
    }
}
