//! Reading glTF.

use std::fs;

use insta_cmd::assert_cmd_snapshot;
use sedris::graph::Location;
use sedris::light::{Lighting, Options};
use sedris::{Class, Document};
use serde_json::{Value, json};

use crate::support::{complaint, project, read_documents, sedris, shared};

const YARD: &str = "tests/data/gltf/yard.gltf";

/// The yard, with the values at some JSON pointers set.
fn yard(changes: &[(&str, Value)]) -> Value {
    let mut yard = read_documents(&project(YARD)).remove(0);
    for (pointer, value) in changes {
        let (owner, key) = pointer.rsplit_once('/').unwrap();
        yard.pointer_mut(owner).unwrap()[key] = value.clone();
    }
    yard
}

/// Opens the first of some files, and gives an error without its folder.
fn open_files(files: &[(&str, &[u8])]) -> Result<Document, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let prefix = folder.path().join("").display().to_string();
    let document = sedris::open(folder.path().join(files[0].0));
    document.inspect(assert_sound).map_err(|error| error.to_string().replace(&prefix, ""))
}

fn open(changes: &[(&str, Value)]) -> Result<Document, String> {
    open_files(&[("yard.gltf", yard(changes).to_string().as_bytes())])
}

fn assert_sound(document: &Document) {
    let findings = sedris::lint::check(document, &Default::default());
    let errors = findings.iter().filter(|it| it.severity() == sedris::lint::Severity::Error);
    assert_eq!(errors.map(|it| it.to_string()).collect::<Vec<_>>(), [""; 0]);
}

/// The stored corners of each primitive of a class.
fn shapes(document: &Document, class: Class) -> Vec<Vec<[f64; 3]>> {
    let place = |owner: sedris::Object| {
        let location = Location::new(owner.component(Class::Location)?)?;
        let reals = location.field("coordinate")?.members().filter_map(|(_, it)| it.as_f64());
        reals.collect::<Vec<_>>().try_into().ok()
    };
    let primitives = document.transmittal().objects().filter(|it| it.is_a(class));
    primitives.map(|it| it.components().chain([it]).filter_map(place).collect()).collect()
}

const SLAB: [[f64; 3]; 4] = [[-1., 0., 1.], [1., 0., 1.], [1., 0., -1.], [-1., 0., -1.]];

#[test]
fn a_scene_becomes_a_transmittal_and_a_list_of_losses() {
    assert_sound(&sedris::open(project(YARD)).unwrap());
    assert_cmd_snapshot!(sedris(["convert", YARD, "-", "--to", "drm"]));
}

#[test]
fn lights_are_answered_by_their_own_laws() {
    let document = sedris::open(project(YARD)).unwrap();
    let lighting = Lighting::new(&document, &Options::default()).unwrap();
    let influences = lighting.rows().next().unwrap().influences().unwrap();
    let factor = |id| {
        let source = document.transmittal().find(id).unwrap();
        influences.iter().find(|it| it.light().source() == source).map(|it| it.factor())
    };
    // The lamp is 10 m up, and its mast's scale leaves its range of 20 m alone.
    assert_eq!(factor("lamp"), Some(15.0 / 16.0));
    assert!((factor("beam").unwrap() - 1.0 / 16.0).abs() < 1e-6);
    assert_eq!([factor("sun"), factor("lamp-2")], [Some(4.0), None]);
}

#[test]
fn options_replace_placeholders_and_scale_lights() {
    let output = sedris(["convert", YARD, "-", "--to", "drm", "--lux", "4", "--title", "Depot"])
        .args(["--keyword", "yard", "--contact", "Survey <maps@example.org>"])
        .args(["--date", "2024-03-31", "--marking", "TOP_SECRET"])
        .output()
        .unwrap();
    let (text, (status, losses)) = (String::from_utf8_lossy(&output.stdout), complaint(&output));
    assert!(status == 0 && !losses.contains("metadata") && !losses.contains("dimmed"), "{losses}");
    for expected in ["Depot", "\"maps@example.org\"", "MARCH", "TOP_SECRET", "factor: 0.04"] {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
    let misplaced = ["convert", "transmittals/minimal.drm", "-", "--to", "json", "--title", "A"];
    assert!(complaint(&sedris(misplaced).output().unwrap()).1.contains("metadata options"));
}

#[test]
fn every_mode_keeps_its_corners_in_order() {
    for (mode, class, expected) in [
        (0, Class::Point, &[&[0][..], &[1], &[2], &[3]][..]),
        (1, Class::Line, &[&[0, 1], &[2, 3]]),
        (2, Class::Line, &[&[0, 1], &[1, 2], &[2, 3], &[3, 0]]),
        (3, Class::Line, &[&[0, 1], &[1, 2], &[2, 3]]),
        (5, Class::Polygon, &[&[0, 1, 2], &[1, 3, 2]]),
        (6, Class::Polygon, &[&[1, 2, 0], &[2, 3, 0]]),
    ] {
        let primitive = json!([{"attributes": {"POSITION": 0, "NORMAL": 0}, "mode": mode}]);
        let document = open(&[("/meshes/0/primitives", primitive)]).unwrap();
        let corners = |shape: &&[usize]| shape.iter().map(|&it| SLAB[it]).collect::<Vec<_>>();
        assert_eq!(shapes(&document, class), Vec::from_iter(expected.iter().map(corners)));
    }
}

#[test]
fn strided_normalised_and_sparse_data_is_read_from_a_file_or_a_chunk() {
    let bytes = [[127, 0, 0, 9], [0, 128, 0, 9], [0, 0, 0, 9], [2, 0, 0, 127]].concat();
    let mut gltf = yard(&[
        ("/meshes/0/primitives", json!([{"attributes": {"POSITION": 0, "COLOR_0": 0}}])),
        ("/buffers", json!([{"byteLength": 16}])),
        ("/bufferViews/0/byteStride", json!(4)),
        ("/bufferViews/0/byteLength", json!(12)),
        ("/bufferViews/1/byteOffset", json!(12)),
        ("/bufferViews/1/byteLength", json!(4)),
        (
            "/accessors",
            json!([{"bufferView": 0, "componentType": 5120, "normalized": true, "count": 3,
                "type": "VEC3", "sparse": {"count": 1, "values": {"bufferView": 1, "byteOffset": 1},
                "indices": {"bufferView": 1, "componentType": 5121}}}]),
        ),
    ]);
    let (text, length) = (gltf.to_string(), |count: usize| (count as u32).to_le_bytes());
    let head = [*b"glTF", length(2), length(44 + text.len()), length(text.len()), *b"JSON"];
    let glb = [head.as_flattened(), text.as_bytes(), &length(16), b"BIN\0", &bytes].concat();
    gltf["buffers"][0]["uri"] = json!("a%20b.bin");
    let marked = format!("\u{feff}{gltf}");
    let beside = [("a.gltf", marked.as_bytes()), ("a b.bin", &bytes)];
    for files in [&[("a.glb", &glb[..])][..], &beside] {
        let triangle = [[1., 0., 0.], [0., -1., 0.], [0., 0., 1.]];
        assert_eq!(shapes(&open_files(files).unwrap(), Class::Polygon), [triangle]);
    }
    assert!((0..glb.len()).step_by(97).all(|end| open_files(&[("a.glb", &glb[..end])]).is_err()));
}

#[test]
fn awkward_transformations_leave_a_sound_transmittal() {
    // The slab is flat already, so only the first scale leaves it any area.
    for (scale, polygons) in [([2., 0., 2.], 4), ([0., 1., 1.], 2), ([0.; 3], 2), ([1e300; 3], 2)] {
        let document = open(&[("/nodes/0/scale", json!(scale)), ("/nodes/2/scale", json!(scale))]);
        assert_eq!(shapes(&document.unwrap(), Class::Polygon).len(), polygons, "{scale:?}");
    }
    let lights_only = open(&[("/scenes/0/nodes", json!([2]))]).unwrap();
    assert_eq!(Lighting::new(&lights_only, &Options::default()).unwrap().rows().count(), 0);
}

#[test]
fn each_fault_is_named_with_its_place() {
    let spot = "/extensions/KHR_lights_punctual/lights/1";
    let faults = [
        ("/asset/version", json!("1.0")),
        ("/extensionsRequired", json!(["KHR_gaussian_splatting"])),
        ("/scene", json!(3)),
        ("/nodes/0/children", json!([0])),
        ("/nodes/0/children", json!([3])),
        ("/nodes/0/mesh", json!(1)),
        ("/nodes/0/rotation", json!([0, 0, 0, 0])),
        ("/nodes/1/scale", json!([2, 2, 2])),
        ("/nodes/3/extensions/KHR_lights_punctual/light", json!(4)),
        ("/accessors/0/count", json!(3)),
        ("/accessors/0/count", json!(u32::MAX)),
        ("/accessors/1/count", json!(5)),
        ("/bufferViews/0/byteStride", json!(4)),
        ("/bufferViews/1/byteLength", json!(7)),
        ("/buffers/0/byteLength", json!(55)),
        ("/buffers/0/uri", json!("file:yard.bin")),
        (&format!("{spot}/spot"), json!({"outerConeAngle": 45})),
        (&format!("{spot}/spot"), json!(null)),
        (&format!("{spot}/range"), json!(0)),
        (&format!("{spot}/intensity"), json!(-1)),
        (&format!("{spot}/color"), json!([255, 0, 0])),
    ];
    insta::assert_snapshot!(faults.map(|fault| open(&[fault]).unwrap_err()).join("\n"));
}

#[test]
#[ignore = "needs the conformance data"]
fn the_public_samples_convert_or_name_their_fault() {
    let folder = tempfile::tempdir().unwrap();
    for (name, fault) in [
        ("LightVisibility.glb", None),
        ("LitPlane.glb", None),
        ("Cubes.glb", None),
        ("light.gltf", None),
        ("validator/valid.gltf", None),
        ("validator/directional_light_with_range.gltf", None),
        ("validator/unknown_type.gltf", None),
        ("validator/empty_lights_array.gltf", Some("is empty")),
        ("validator/spot_invalid_angles.gltf", Some("innerConeAngle is 0.2")),
        ("validator/spot_light_without_spot_object.gltf", Some("no `spot` object")),
    ] {
        let (document, stf) =
            (sedris::open(shared("gltf/samples").join(name)), folder.path().join("out.stf"));
        if let Some(fault) = fault {
            assert!(document.unwrap_err().to_string().contains(fault), "{name}");
        } else {
            sedris::save(document.unwrap().transmittal(), &stf).unwrap();
            assert_sound(&sedris::open(&stf).unwrap());
        }
    }
}

#[test]
fn a_whole_number_may_have_a_point() {
    fn with_points(value: &mut Value) {
        match value {
            Value::Number(number) => *value = json!(number.as_f64()),
            Value::Array(list) => list.iter_mut().for_each(with_points),
            Value::Object(map) => map.values_mut().for_each(with_points),
            _ => {}
        }
    }
    let mut pointed = yard(&[]);
    with_points(&mut pointed);
    let pointed = open_files(&[("yard.gltf", pointed.to_string().as_bytes())]).unwrap();
    sedris::diff::check_same(&open(&[]).unwrap(), &pointed, None).unwrap();
    for index in [json!(0.5), json!(-1.0)] {
        let error = open(&[("/scene", index)]).unwrap_err();
        assert!(error.contains("scene: invalid") && error.contains("expected usize"), "{error}");
    }
}

#[test]
fn a_query_warns_of_a_light_whose_type_is_unknown() {
    let warnings = |kind: &str| {
        let pointer = "/extensions/KHR_lights_punctual/lights/0/type";
        let document = open(&[(pointer, json!(kind))]).unwrap();
        let mut warnings = Lighting::new(&document, &Options::default()).unwrap().warnings();
        warnings.retain(|warning| warning.starts_with("lights[0]"));
        warnings
    };
    assert_eq!(warnings("point"), [""; 0]);
    let warning =
        r#"lights[0] is left out: its type "Point" is none of point, spot and directional"#;
    assert_eq!(warnings("Point"), [warning]);
}

#[test]
fn vertex_alpha_and_foreign_extras_are_among_the_losses() {
    let report = |alpha: &str, extras: Value| {
        let mut gltf = yard(&[("/nodes/0/extras", extras)]);
        gltf["meshes"][0]["primitives"] = json!([{"attributes": {"POSITION": 0, "COLOR_0": 0}}]);
        // Three vertices of four bytes each, of which only the last byte varies.
        let uri = format!("data:;base64,/wAA/wD/AP8AAP{alpha}");
        gltf["buffers"] = json!([{"byteLength": 12, "uri": uri}]);
        gltf["bufferViews"] = json!([{"buffer": 0, "byteLength": 12}]);
        gltf["accessors"] = json!([{"bufferView": 0, "componentType": 5121, "normalized": true,
            "count": 3, "type": "VEC4"}]);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.gltf");
        fs::write(&path, gltf.to_string()).unwrap();
        let mut convert = sedris(["convert", "--all", "--to", "drm"]);
        let (status, report) = complaint(&convert.arg(path).arg("-").output().unwrap());
        assert_eq!(status, 0, "{report}");
        ["vertex alpha of primitives (1)", "extras (1)"].map(|loss| report.contains(loss))
    };
    assert_eq!(report("//", json!({"sedris": {}})), [false; 2]);
    assert_eq!(report("8A", json!({"owner": "yard"})), [true; 2]);
}
