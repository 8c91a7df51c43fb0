//! glTF as exporters write it, and the completeness of the loss report.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec3;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use sedris::graph::Treatment;
use sedris::{Class, Document, OpenOptions};
use serde_json::{Value, json};

use crate::support::{Folder, complaint, documents, open_as, project, stdout};

const CORNERS: [f32; 9] = [0., 0., 0., 0., 0., 2., 2., 0., 0.];
const PRIMITIVE: &str = "/meshes/0/primitives/0";

/// One triangle and one lamp, which import with no loss.
#[derive(Clone, Debug)]
pub struct Gltf(pub Value);

impl Gltf {
    pub fn new() -> Self {
        Self(json!({
            "asset": {"version": "2.0", "generator": "a test"},
            "scenes": [{"nodes": [0, 1]}],
            "nodes": [
                {"name": "floor", "mesh": 0},
                {"translation": [0, 2, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
            ],
            "meshes": [{"primitives": [{"material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 54351}]}},
        }))
        .attribute("POSITION", "VEC3", &CORNERS)
    }

    /// Sets the value at a JSON pointer, and makes what leads to it.
    pub fn set(mut self, pointer: &str, value: Value) -> Self {
        *pointer.split('/').skip(1).fold(&mut self.0, |owner, key| match key.parse::<usize>() {
            Ok(index) => {
                let mut list = owner.as_array().cloned().unwrap_or_default();
                list.resize(list.len().max(index + 1), Value::Null);
                *owner = list.into();
                &mut owner[index]
            }
            Err(_) => &mut owner[key],
        }) = value;
        self
    }

    /// Adds an accessor, and puts its index at a pointer.
    fn data(self, pointer: &str, kind: &str, reals: &[f32]) -> Self {
        let index = self.0["accessors"].as_array().map_or(0, Vec::len);
        let bytes: Vec<_> = reals.iter().flat_map(|it| it.to_le_bytes()).collect();
        let uri = format!("data:;base64,{}", BASE64_STANDARD.encode(&bytes));
        let count = reals.len() / kind.strip_prefix("VEC").map_or(16, |it| it.parse().unwrap());
        let accessor =
            json!({"bufferView": index, "componentType": 5126, "type": kind, "count": count});
        self.set(&format!("/buffers/{index}"), json!({"uri": uri, "byteLength": bytes.len()}))
            .set(
                &format!("/bufferViews/{index}"),
                json!({"buffer": index, "byteLength": bytes.len()}),
            )
            .set(&format!("/accessors/{index}"), accessor)
            .set(pointer, index.into())
    }

    pub fn attribute(self, name: &str, kind: &str, reals: &[f32]) -> Self {
        self.data(&format!("{PRIMITIVE}/attributes/{name}"), kind, reals)
    }

    pub fn open(&self) -> Document {
        open_as("a.gltf", self.0.to_string()).unwrap()
    }

    pub fn folder(&self) -> Folder {
        Folder::with("a.gltf", self.0.to_string())
    }

    fn points(&self) -> Vec<[f64; 3]> {
        points(&self.folder(), "a.gltf")
    }

    fn warnings(&self, command: &str) -> String {
        let (status, said) =
            complaint(&self.folder().command(&format!("{command} a.gltf")).output().unwrap());
        assert_eq!(status, 0, "{said}");
        said
    }
}

/// Where the corners of all primitives stand in the scene.
fn points(folder: &Folder, name: &str) -> Vec<[f64; 3]> {
    let rows = stdout(&mut folder.command(&format!("lights {name} --vertices --format jsonl")));
    documents(rows.as_bytes())
        .iter()
        .filter_map(|it| serde_json::from_value(it["point"].clone()).ok())
        .collect()
}

/// The numbers in one field of each object of a class.
pub fn reals(document: &Document, class: Class, field: &str) -> Vec<Vec<f64>> {
    let values = document
        .transmittal()
        .objects()
        .filter(|it| it.is_a(class))
        .map(|it| it.field(field).unwrap());
    let numbers = |value: sedris::graph::Value<'_>| {
        let parts = value.members().map(|(_, it)| it).chain(value.elements());
        parts.chain([value]).filter_map(|it| it.as_f64()).collect()
    };
    values.map(numbers).collect()
}

pub fn losses(document: &Document) -> String {
    let lost = document.losses().iter().filter(|it| it.treatment != Treatment::Supplied);
    lost.map(|it| format!("{}\n", it.message)).collect()
}

pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

fn skinned() -> Gltf {
    Gltf::new()
        .set("/nodes/0/translation", json!([100, 0, 0]))
        .set("/nodes/0/skin", json!(0))
        .set("/nodes/2", json!({"children": [3]}))
        .set("/nodes/3", json!({"translation": [0, 8, 0]}))
        .set("/scenes/0/nodes/2", json!(2))
        .set("/skins/0/joints", json!([2, 3]))
        .attribute("JOINTS_0", "VEC4", &[0.; 12])
        .attribute("WEIGHTS_0", "VEC4", &[0.5, 0., 0., 0.].repeat(3))
}

#[test]
fn joints_place_a_skinned_mesh() {
    assert_eq!(skinned().points(), Gltf::new().points());
    let two_sets = skinned().attribute("JOINTS_1", "VEC4", &[1.; 12]).attribute(
        "WEIGHTS_1",
        "VEC4",
        &[0., 0., 0., 0.5].repeat(3),
    );
    assert_eq!(two_sets.points()[0], [0., 4., 0.]);
    let unbind = [glam::Mat4::IDENTITY, glam::Mat4::from_translation([2., -8., 0.].into())];
    let unbind = unbind.map(|it| it.to_cols_array());
    let bound = two_sets.data("/skins/0/inverseBindMatrices", "MAT4", unbind.as_flattened());
    assert_eq!(bound.points()[0], [1., 0., 0.]);
    assert_has(&losses(&bound.open()), "skins");

    let turned = skinned().attribute("NORMAL", "VEC3", &[0., 1., 0.].repeat(3));
    let turned = turned.set("/nodes/2/rotation", json!([1, 0, 0, 0])).open();
    assert_eq!(reals(&turned, Class::ReferenceVector, "unit_vector"), [[0., -1., 0.]; 3]);
}

#[test]
fn weights_shape_a_mesh_and_a_nodes_beat_its_meshs() {
    let morphed = Gltf::new()
        .attribute("NORMAL", "VEC3", &[0., 1., 0.].repeat(3))
        .data(&format!("{PRIMITIVE}/targets/0/POSITION"), "VEC3", &[0., 0., 5.].repeat(3))
        .data(&format!("{PRIMITIVE}/targets/0/NORMAL"), "VEC3", &[1., -1., 0.].repeat(3));
    assert_eq!(morphed.points()[0], [0.; 3]);
    let morphed = morphed.set("/meshes/0/weights", json!([1]));
    assert_eq!(reals(&morphed.open(), Class::ReferenceVector, "unit_vector"), [[1., 0., 0.]; 3]);
    let both = morphed.set("/nodes/1", json!({"mesh": 0, "weights": [0.5]})).points();
    assert_eq!([both[0], both[3]], [[0., 0., 5.], [0., 0., 2.5]]);
}

#[test]
fn alpha_counts_as_its_mode_says() {
    for (mode, alpha, vertex_alpha, cutoff, expected) in [
        ("MASK", 0.0, 1.0, None, Some(1.0)),
        ("MASK", 0.5, 1.0, None, None),
        ("MASK", 0.0, 1.0, Some(0.0), None),
        ("MASK", 0.75, 1.0, Some(0.8), Some(1.0)),
        ("MASK", 0.75, 0.5, None, Some(1.0)),
        ("BLEND", 0.5, 0.5, None, Some(0.75)),
        ("OPAQUE", 0.0, 0.0, None, None),
    ] {
        let document = Gltf::new()
            .attribute("COLOR_0", "VEC4", &[1., 1., 1., vertex_alpha].repeat(3))
            .set("/materials/0/pbrMetallicRoughness/baseColorFactor", json!([1, 1, 1, alpha]))
            .set("/materials/0/alphaMode", json!(mode))
            .set("/materials/0/alphaCutoff", json!(cutoff))
            .open();
        let found = reals(&document, Class::Translucency, "translucency_value").concat();
        assert_eq!(found, Vec::from_iter(expected), "{mode} {alpha} {vertex_alpha}");
        assert_eq!(losses(&document).contains("MASK"), mode == "MASK");
    }
}

#[test]
fn a_colour_above_1_keeps_its_hue_and_is_reported() {
    let gltf = Gltf::new().set("/materials/0/emissiveFactor", json!([1, 0.25, 0.125]));
    let strength = "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength";
    assert_eq!(losses(&gltf.open()), "");
    let folder = Folder::with("a.scene", r#"<world><object file="a.obj"/></world>"#);
    folder.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 0 0 2\nv 2 0 0\nusemtl ember\nf 1 2 3\n");
    folder.write("a.mtl", "newmtl ember\nKe 8 2 1\n");
    for document in
        [gltf.set(strength, json!(8)).open(), sedris::open(folder.path("a.scene")).unwrap()]
    {
        assert!(reals(&document, Class::RgbColour, "rgb_data").contains(&vec![1., 0.25, 0.125]));
        assert_has(&losses(&document), "scaled by its largest channel");
    }
}

#[test]
fn instances_stand_in_their_nodes_frame() {
    let attributes = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes";
    let gltf = Gltf::new()
        .set("/nodes/0/scale", json!([2, 2, 2]))
        .data(&format!("{attributes}/TRANSLATION"), "VEC3", &[1., 0., 0., 0., 5., 0.])
        .data(&format!("{attributes}/SCALE"), "VEC3", &[1., 1., 1., 3., 3., 3.]);
    let points = gltf.points();
    assert_eq!((points.len(), points[1], points[4]), (6, [2., 0., 4.], [0., 10., 12.]));
    assert_eq!(losses(&gltf.open()), "");
}

/// gltfpack 1.3 and gltf-pipeline 4.3 made the packed files from `dunes.glb`.
#[test]
fn packed_meshes_are_those_that_went_in() {
    let read = |name: &str| std::fs::read(project(&format!("tests/data/gltf/{name}.glb"))).unwrap();
    let centres = |name| -> Vec<DVec3> {
        let points = points(&Folder::with("a.glb", read(name)), "a.glb");
        let mark = |face: &[[f64; 3]]| {
            let [a, b, c] = [0, 1, 2].map(|corner| DVec3::from(face[corner]));
            (a + b + c) / 3.0 + (b - a).cross(c - a)
        };
        points.chunks(3).map(mark).collect()
    };
    let plain = centres("dunes");
    assert_eq!(plain.len(), 144);
    for name in
        ["dunes-quantized", "dunes-meshopt", "dunes-meshopt-khr", "dunes-draco", "dunes-draco-10"]
    {
        let (packed, document) = (centres(name), open_as("a.glb", read(name)).unwrap());
        assert_eq!((packed.len(), &*losses(&document)), (plain.len(), ""), "{name}");
        assert!(plain.iter().all(|a| packed.iter().any(|b| a.distance(*b) < 0.02)), "{name}");
        let normals = reals(&document, Class::ReferenceVector, "unit_vector");
        assert!(normals.len() == 49 && normals.iter().all(|it| it[1] > 0.69), "{name}");
        let colours = reals(&document, Class::RgbColour, "rgb_data");
        assert_eq!(colours.iter().filter(|it| (it[1] - 0.5).abs() < 0.01).count(), 49, "{name}");

        // Damage may go unnoticed, but must not bring the reader down.
        let whole = read(name);
        let refusals = (whole.len() - 400..whole.len()).step_by(7).filter(|&at| {
            let mut damaged = whole.clone();
            damaged[at] ^= 0xa5;
            OpenOptions::default().read(&damaged[..], "a.glb").is_err()
        });
        assert!(refusals.count() > 0, "{name}");
    }
}

#[test]
fn a_required_extension_is_refused_only_if_geometry_or_light_needs_it() {
    let requiring = |name: &str| {
        open_as("a.gltf", Gltf::new().set("/extensionsRequired/0", json!(name)).0.to_string())
    };
    for name in [
        "KHR_materials_unlit",
        "KHR_materials_transmission",
        "KHR_texture_basisu",
        "EXT_texture_webp",
        "MSFT_lod",
    ] {
        assert_has(&losses(&requiring(name).unwrap()), &format!("{name} is ignored"));
    }
    for (name, advice) in
        [("EXT_lights_ies", "as KHR_lights_punctual"), ("ACME_voxels", "take it out of")]
    {
        assert_has(&requiring(name).unwrap_err().to_string(), advice);
    }
}

#[test]
fn harmless_faults_are_read_with_a_warning() {
    let light = "/extensions/KHR_lights_punctual/lights/0";
    let spot = json!({"type": "spot", "spot": {"innerConeAngle": 0.5, "outerConeAngle": 0.5}});
    let hard = Gltf::new().set(light, spot);
    let wrapped = || Gltf::new().set("/nodes/2", json!({"children": [0]}));
    assert_eq!(reals(&hard.open(), Class::SpotLight, "horizontal_drop_off_rate"), [[0.0]]);
    for (gltf, warning) in [
        (hard, "hard edge"),
        (wrapped(), "without its parent"),
        (wrapped().set("/scenes/0/nodes/2", json!(2)), "only as that child"),
        (Gltf::new().set("/scenes/0/nodes/2", json!(0)), "twice"),
        (Gltf::new().set("/meshes/1", json!({})).set("/nodes/1/mesh", json!(1)), "no primitives"),
        (
            skinned()
                .set("/nodes/0/translation", json!(null))
                .set(&format!("{PRIMITIVE}/attributes/JOINTS_0"), json!(null)),
            "no joints",
        ),
    ] {
        assert_eq!(gltf.points(), Gltf::new().points(), "{warning}");
        for command in ["info", "lights"] {
            assert_eq!(gltf.warnings(command).matches(warning).count(), 1, "{command}: {warning}");
        }
    }

    let uri = Gltf::new().0["buffers"][0]["uri"].as_str().unwrap().to_owned() + "AA%3D%3D";
    assert_eq!(Gltf::new().set("/buffers/0/uri", json!(uri)).points(), Gltf::new().points());
    let glb = std::fs::read(project("tests/data/gltf/dunes.glb")).unwrap();
    let output = Folder::with("a.glb", [&glb[..], b"\r\n"].concat()).command("info a.glb").output();
    let (status, said) = complaint(&output.unwrap());
    assert!(status == 0 && said.contains("the rest is ignored"), "{said}");
}

#[test]
fn lights_of_another_extension_are_named() {
    let draft = Gltf::new()
        .set("/nodes/1", json!({"name": "lamp", "extensions": {"KHR_lights": {"light": 0}}}))
        .set("/extensions", json!({"KHR_lights": {"lights": [{"type": "point"}]}}));
    assert_has(
        &draft.warnings("lights"),
        r#"KHR_lights is ignored, so its light is left out: "lamp", "lights[0]""#,
    );
}

#[test]
fn the_limit_on_objects_holds_for_imports() {
    let few = sedris::Limits::new([("objects", 20)]).unwrap();
    for file in ["tests/data/gltf/yard.gltf", "transmittals/courtyard.scene"] {
        assert_has(
            &few.run(|| sedris::open(project(file))).unwrap_err().to_string(),
            "more than 20 objects",
        );
    }
}

#[test]
fn the_extent_holds_coordinates_both_as_stored_and_as_placed() {
    let document = Gltf::new()
        .set("/nodes/0/translation", json!([10, 0, 0]))
        .set("/scenes/0/nodes", json!([0]))
        .open();
    let locations = reals(&document, Class::Lsr3dLocation, "coordinate");
    assert_eq!(locations[3..], [[0., 0., 0.], [12., 0., 2.]]);
}

#[test]
fn the_scale_of_lights_rides_along() {
    let folder = Gltf::new().folder();
    let intensity = |line: &str| {
        let gltf = &documents(stdout(&mut folder.command(line)).as_bytes())[0];
        gltf["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"]
            .as_f64()
            .unwrap()
            .round()
    };
    for line in ["a.gltf a.stf --lux 683", "a.stf a.drm", "a.drm a.json"] {
        stdout(&mut folder.command(&format!("convert {line}")));
    }
    assert_eq!(intensity("convert a.json - --to gltf"), 54351.0);
    assert_eq!(intensity("convert a.json - --to gltf --lux 1"), 80.0);

    let scaled = Gltf::new().set("/asset/extras/sedris/lux", json!(683)).open();
    assert_eq!(losses(&scaled), "");
    sedris::diff::check_same(&scaled, &sedris::open(folder.path("a.json")).unwrap(), None).unwrap();
}

#[test]
fn bookkeeping_and_our_own_export_lose_nothing() {
    let gltf = Gltf::new()
        .set("/accessors/0/min", json!([0, 0, 0]))
        .set("/bufferViews/0/target", json!(34962))
        .set("/animations", json!([]))
        .set("/nodes/0/extras", json!({}));
    assert_eq!(losses(&gltf.open()), "");
    let folder = gltf.folder();
    for line in ["a.gltf b.glb", "b.glb b.stf --strict"] {
        stdout(&mut folder.command(&format!("convert {line}")));
    }
}

#[test]
fn what_is_left_out_is_counted_in_words_or_by_its_path() {
    let gltf = Gltf::new()
        .attribute("TANGENT", "VEC4", &[0.; 12])
        .set("/materials/0/name", json!("oak"))
        .set("/materials/0/sheen", json!(1))
        .set("/meshes/0/name", json!("plank"))
        .set("/nodes/2", json!({"name": "marker"}))
        .set("/scenes/0/nodes/2", json!(2))
        .set("/cameras", json!([{}, {}]));
    insta::assert_snapshot!(losses(&gltf.open()));
}

/// The pointer to every object and list.
fn containers(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| containers(it, format!("{pointer}/{key}"), found))
        }
        Value::Array(list) if list[0].is_object() => {
            list.iter()
                .enumerate()
                .for_each(|(at, it)| containers(it, format!("{pointer}/{at}"), found));
        }
        _ => return,
    }
    found.push(pointer);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_is_planted_is_imported_reported_or_refused(
        place: Index,
        key in "novel|name|extras|extensions|camera|skin|targets|normalTexture|animations|TEXCOORD_0|copyright",
        value in prop::sample::select(vec![json!(1), json!("x"), json!({"ACME_x": {}}), json!([{"x": 1}])]),
    ) {
        let (mut gltf, mut places) = (Gltf::new(), Vec::new());
        let before = gltf.open();
        prop_assert_eq!(losses(&before), "");
        containers(&gltf.0, String::new(), &mut places);
        let place = place.get(&places);
        // The names of data are bookkeeping.
        prop_assume!(key != "name" || !place.starts_with("/accessors") && !place.starts_with("/buffer"));
        match gltf.0.pointer_mut(place).unwrap() {
            Value::Array(list) => list.push(list[0].clone()),
            object => object[&key] = value,
        }
        if let Ok(after) = OpenOptions::default().read(gltf.0.to_string().as_bytes(), "a.gltf") {
            let is_same = sedris::diff::check_same(&before, &after, None).is_ok();
            let is_named = after.transmittal().find("x").is_some();
            prop_assert!(!is_same || is_named || !losses(&after).is_empty(), "{place}: {key}");
        }
    }
}
