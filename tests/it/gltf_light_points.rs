//! Light points on their way to glTF and back.

use std::collections::BTreeSet;

use glam::{DMat3, DVec3, dvec3};
use serde_json::{Value, from_value, json};

use crate::support::{
    Folder, assert_near, complaint, documents, project_text, read_documents, shared, stdout,
};

const PROPERTIES: &str = "display_type: RASTER, light_diameter: 1, light_extinguishing_range: 0, \
    active_light_value: true, candela_value: 10";

fn beacons() -> Folder {
    Folder::with("a.drm", project_text("tests/data/export/beacons.drm"))
}

fn with_scene(content: &str) -> Folder {
    Folder::with("a.drm", format!("drm 1\nTransmittal Root {{ Environment Root {{ {content} }} }}"))
}

/// Each loss as `kind object`.
fn convert(folder: &Folder, arguments: &str) -> Vec<String> {
    let report = stdout(&mut folder.command(&format!("convert {arguments} -f --format json")));
    let losses = documents(report.as_bytes())[0]["losses"].as_array().unwrap().clone();
    let lost = losses.iter().filter(|loss| loss["treatment"] != "supplied");
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    lost.map(|loss| format!("{} {}", text(&loss["kind"]), text(&loss["object"]))).collect()
}

fn rows(folder: &Folder, arguments: &str) -> Vec<Value> {
    let line = format!("light-points {arguments} --format jsonl");
    documents(stdout(&mut folder.command(&line)).as_bytes())
}

fn eye(at: DVec3) -> String {
    format!("--eye={},{},{}", at.x, at.y, at.z)
}

fn y_up(at: DVec3) -> DVec3 {
    dvec3(at.x, at.z, -at.y)
}

fn assert_same_sight(found: &[Value], expected: &[Value], query: &str) {
    assert_eq!(found.len(), expected.len(), "{query}");
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(found["reason"], expected["reason"], "{query}: {found}");
        if expected["reason"] == "seen" {
            assert_near(&found["colour"], from_value(expected["colour"].clone()).unwrap(), 1e-3);
            for key in ["intensity", "distance"].into_iter().filter(|&it| expected[it].is_number())
            {
                let gap = found[key].as_f64().unwrap() - expected[key].as_f64().unwrap();
                assert!(gap.abs() < 1e-3, "{query}: {found} is not {expected}");
            }
        }
    }
}

/// Compares `a.drm` with what comes back, from each pair of eyes. Returns the reasons that were met.
fn assert_round_trip(folder: &Folder, eyes: &[[DVec3; 2]]) -> BTreeSet<String> {
    convert(folder, "a.drm a.glb");
    assert_eq!(convert(folder, "a.glb b.stf").iter().find(|it| !it.starts_with("origin")), None);
    convert(folder, "a.glb b.drm");
    for file in ["b.stf", "b.drm"] {
        stdout(&mut folder.command(&format!("lint {file}")));
    }
    let mut reasons = BTreeSet::new();
    for (number, &[before, after]) in eyes.iter().enumerate() {
        let when = format!("--when {} --visibility 5000", number as f64 * 0.83);
        let expected = rows(folder, &format!("a.drm {} {when}", eye(before)));
        // A saved transmittal keeps no ids.
        for (file, keys) in [("a.glb", &["index", "primitive"][..]), ("b.drm", &["index"])] {
            let query = format!("{file} {} {when}", eye(after));
            let found = rows(folder, &query);
            assert_same_sight(&found, &expected, &query);
            let name = |row: &Value| keys.iter().map(|&key| row[key].clone()).collect::<Vec<_>>();
            assert!(found.iter().map(name).eq(expected.iter().map(name)), "{query}");
        }
        reasons.extend(expected.iter().map(|row| row["reason"].as_str().unwrap().to_owned()));
    }
    reasons
}

#[test]
fn every_behaviour_comes_back() {
    let around = (0..10).map(f64::from).map(|step| {
        let (sine, cosine) = (step * 2.4).sin_cos();
        dvec3(cosine, sine, 0.0) * (25.0 + 9.0 * step) + DVec3::Z * (3.0 + 2.0 * step)
    });
    let eyes: Vec<_> = around.map(|at| [at, y_up(at)]).collect();
    let reasons = Vec::from_iter(assert_round_trip(&beacons(), &eyes)).join(" ");
    assert_eq!(reasons, "between-flashes hidden off out-of-range outside-lobe seen too-faint");
}

#[test]
fn a_scene_on_the_earth_comes_back_in_the_frame_of_its_origin() {
    let frame = "(srf_context_info: (srf_parameters_info: (rt_code: WGS_1984_IDENTITY,
        value: TEMPLATE(orm_code: WGS_1984, parameters: CELESTIODETIC))))";
    let text = project_text("tests/data/export/beacons.drm");
    let libraries = text.split_once("Environment Root").unwrap().0;
    let scene = format!(
        "{libraries} Environment Root{frame} {{ Union Of Geometry Hierarchy {{
          Geometry Model Instance {{ -> @mast; World Transformation {{ CD 3D Location(20, 50, 0) }} }}
          Union Of Primitive Geometry {{ Point @north {{
            CD 3D Location(20.0002, 50, 1)
            Light Rendering Properties({PROPERTIES}) {{
              Pyramid Directional Light(
                use_full_intensity: false, minimum_colour_intensity: 0, invisible_behind: true) {{
                CD 3D Location(20, 50, 0)
                Lobe Data(horizontal_width: 2, vertical_width: 1) {{
                  Reference Vector(unit_vector: [0, 1, 0], vector_type: LIGHT_DIRECTION)
                  Reference Vector(unit_vector: [0, 0, 1], vector_type: VERTICAL_AXIS)
        }} }} }} }} }} }} }} }}"
    );
    let wide = Folder::with("a.drm", scene.replace("20.0002, 50", "20.5, 50"));
    assert_eq!(convert(&wide, "a.drm a.gltf"), ["light-points head"]);
    let folder = Folder::with("a.drm", scene);
    assert_eq!(convert(&folder, "a.drm a.gltf"), [""; 0]);
    let gltf: Value = serde_json::from_str(&folder.read("a.gltf")).unwrap();
    let origin = &gltf["asset"]["extras"]["sedris"]["origin"];
    let axes = DMat3::from_cols_array_2d(&from_value(origin["axes"].clone()).unwrap());
    let position = DVec3::from_array(from_value(origin["position"].clone()).unwrap());
    let on_stage = |at: DVec3| {
        let [(sin_lon, cos_lon), (sin, cos)] = [at.x, at.y].map(|it| it.to_radians().sin_cos());
        let squared = 0.006_694_379_990_141_317;
        let radius = 6_378_137.0 / (1.0 - squared * sin * sin).sqrt();
        let (out, up) = ((radius + at.z) * cos, (radius * (1.0 - squared) + at.z) * sin);
        axes.transpose() * (dvec3(out * cos_lon, out * sin_lon, up) - position)
    };
    let eyes = [dvec3(20.0003, 50.0004, 12.0), dvec3(19.9998, 49.9997, 5.0)];
    let reasons = assert_round_trip(&folder, &eyes.map(|at| [at, on_stage(at)]));
    assert_eq!(Vec::from_iter(reasons), ["outside-lobe", "seen"]);
}

#[test]
#[ignore = "needs the conformance data"]
fn the_conformance_field_gives_its_answers_after_the_trip() {
    let folder = Folder::with("a.drm", std::fs::read(shared("light-points/field.drm")).unwrap());
    assert_round_trip(&folder, &[]);
    let queries = read_documents(&shared("light-points/field.jsonl"));
    assert!(!queries.is_empty());
    for query in queries {
        let arguments: Vec<String> = from_value(query["arguments"].clone()).unwrap();
        let turned = arguments.into_iter().map(|word| match word.strip_prefix("--eye=") {
            Some(at) => {
                eye(y_up(DVec3::from_array(serde_json::from_str(&format!("[{at}]")).unwrap())))
            }
            None => word,
        });
        let arguments = turned.collect::<Vec<_>>().join(" ");
        for query_line in ["a.glb", "b.stf"].map(|file| format!("{file} {arguments}")) {
            let expected = query["points"].as_array().unwrap();
            assert_same_sight(&rows(&folder, &query_line), expected, &query_line);
        }
    }
}

#[test]
fn a_group_hands_its_own_properties_to_what_it_shares() {
    let off = PROPERTIES.replace("true", "false");
    let folder = with_scene(&format!(
        "Union Of Geometry Hierarchy {{
          Union Of Geometry Hierarchy {{
            Light Rendering Properties({PROPERTIES})
            Union Of Primitive Geometry @shared {{ Point {{ LSR 3D Location(0, 0, 1) }} }}
          }}
          Union Of Geometry Hierarchy {{ Light Rendering Properties({off}); @shared }}
        }}"
    ));
    convert(&folder, "a.drm a.glb --strict");
    let reasons = rows(&folder, "a.glb --eye 9,9,9").into_iter().map(|it| it["reason"].clone());
    assert_eq!(reasons.collect::<Vec<_>>(), ["seen", "off"]);
}

#[test]
fn a_switch_is_fixed_as_it_is_set() {
    let folder = Folder::with("a.drm", project_text("transmittals/approach.drm"));
    let off = |file: &str| {
        let rows = rows(&folder, &format!("{file} --eye 9,9,9"));
        rows.iter().filter(|row| row["reason"] == "off").count()
    };
    let counts = ["true", "false"].map(|state| {
        let losses = convert(&folder, &format!("a.drm a.glb --set runway_lights={state}"));
        assert!(losses.contains(&"control-links switch".into()), "{losses:?}");
        assert_eq!(off("a.glb"), off(&format!("a.drm --set runway_lights={state}")));
        off("a.glb")
    });
    assert!(counts[0] < counts[1]);
}

#[test]
fn only_what_is_not_kept_is_a_loss() {
    let folder = beacons();
    assert_eq!(convert(&folder, "a.drm a.glb"), [""; 0]);
    assert!(convert(&folder, "a.drm a.scene").contains(&"light-points beacon".into()));

    let folder = with_scene(&format!(
        "Union Of Primitive Geometry {{
          Light Rendering Properties({PROPERTIES})
          Point @faulty {{
            LSR 3D Location(0, 0, 0)
            Light Rendering Properties({PROPERTIES}) {{
              Flashing Light Behaviour(period: -1, delay: 0, duration: 1)
            }}
          }}
          Polygon @panel {{
            Vertex {{ LSR 3D Location(0, 0, 0) }}
            Vertex {{ LSR 3D Location(3, 0, 0) }}
            Vertex {{ LSR 3D Location(0, 3, 0) }}
          }}
        }}"
    ));
    assert_eq!(convert(&folder, "a.drm a.glb"), ["light-points faulty", "light-points panel"]);
    let [row] = &rows(&folder, "a.glb")[..] else { panic!("one point is kept") };
    assert_near(&row["position"], [1.0, 0.0, -1.0], 1e-6);
}

/// Two green points that strobe, as glTF.
fn pair() -> (Folder, Value) {
    let folder = with_scene(&format!(
        "Union Of Primitive Geometry {{ Line @pair(count: 2) {{
          Vertex {{ LSR 3D Location(0, 0, 0) }}; Vertex {{ LSR 3D Location(4, 0, 0) }}
          Inline Colour([PRIMARY_LIGHT_RENDERING_BEHAVIOUR]) {{
            Primitive Colour {{ Emissive Colour {{ RGB Colour(0, 1, 0) }} }}
          }}
          Light Rendering Properties({PROPERTIES}) {{ Strobing Light Behaviour(period: 2, delay: 0) }}
        }} }}"
    ));
    convert(&folder, "a.drm a.gltf --strict");
    let gltf = serde_json::from_str(&folder.read("a.gltf")).unwrap();
    (folder, gltf)
}

const PRIMITIVE: &str = "/meshes/0/primitives/0";
const RECORD: &str = "/meshes/0/primitives/0/extras/sedris/light_points";

#[test]
fn the_record_is_written_as_the_manual_says() {
    let gltf = pair().1;
    insta::assert_snapshot!(format!("{:#}", gltf.pointer(PRIMITIVE).unwrap()));
}

#[test]
fn a_colour_that_was_edited_is_reported() {
    let (folder, mut gltf) = pair();
    gltf.pointer_mut(RECORD).unwrap()["kinds"][0]["primary"]["rgb"] = json!([1, 0, 0]);
    folder.write("b.gltf", gltf.to_string());
    assert_eq!(convert(&folder, "b.gltf b.drm"), ["light-points "]);
}

#[test]
fn a_malformed_record_is_refused_with_its_place() {
    let (folder, gltf) = pair();
    let edits = [
        ("", "version", json!(2)),
        ("", "version", json!(null)),
        ("", "kinds", json!({})),
        ("", "primitives", json!([[null, 0, 2]])),
        ("/primitives/0", "kind", json!(1)),
        ("/primitives/0", "points", json!(0)),
        ("/primitives/0", "points", json!(4_000_000_000_u32)),
        ("/kinds/0", "secundary", json!({})),
        ("/kinds/0/primary", "intensity", json!(1.5)),
        ("/kinds/0/properties", "class", json!("Lobe Data")),
        ("/kinds/0/properties", "candela_value", json!("bright")),
        ("/kinds/0/properties", "candela", json!(1)),
        ("/kinds/0/properties", "components", json!([{"class": "Polygon"}])),
        ("/kinds/0/properties", "components", json!([{"class": "Lobe Data"}])),
        ("/kinds/0/properties", "components", json!([{"class": "Rotating Light Behaviour"}])),
        ("/kinds/0/properties/components/0", "period", json!(-1)),
        (
            "/kinds/0/properties",
            "components",
            json!([{"class": "Moving Light Behaviour", "speed": 1, "delay": 0}]),
        ),
    ];
    let edits = edits.map(|(place, key, value)| (format!("{RECORD}{place}"), key, value));
    let mut messages = String::new();
    for (place, key, value) in edits.into_iter().chain([(PRIMITIVE.into(), "mode", json!(1))]) {
        let mut edited = gltf.clone();
        edited.pointer_mut(&place).unwrap()[key] = value;
        folder.write("b.gltf", edited.to_string());
        let (status, message) = complaint(&folder.command("info b.gltf").output().unwrap());
        assert_eq!(status, 2, "{place}/{key}");
        messages += &message;
    }
    insta::assert_snapshot!(messages);
}
