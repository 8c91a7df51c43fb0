//! `sedris convert` to glTF.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DAffine3, DMat3, DQuat, DVec3, dvec3};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{Folder, complaint, project, project_text, sedris, shared, stdout};

const YARD: &str = "tests/data/export/yard.drm";

struct Gltf {
    json: Value,
    buffer: Vec<u8>,
}

fn typed<T: DeserializeOwned>(value: &Value) -> Option<T> {
    serde_json::from_value(value.clone()).ok()
}

impl Gltf {
    fn of(input: &str, options: &[&str]) -> Self {
        let output =
            sedris(["convert", input, "-", "--to", "gltf"]).args(options).output().unwrap();
        assert!(output.status.success(), "{:?}", complaint(&output));
        let mut json: Value = serde_json::from_slice(&output.stdout).unwrap();
        let uri = json["buffers"][0]["uri"].take();
        let buffer = BASE64_STANDARD.decode(uri.as_str().unwrap().split_once(',').unwrap().1);
        Self { json, buffer: buffer.unwrap() }
    }

    fn get(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][typed::<usize>(index).unwrap()]
    }

    fn view(&self, owner: &Value) -> &[u8] {
        let view = self.get("bufferViews", &owner["bufferView"]);
        let [start, length] = ["byteOffset", "byteLength"].map(|key| typed(&view[key]).unwrap());
        &self.buffer[start..start + length]
    }

    fn floats(&self, primitive: &Value, attribute: &str) -> Vec<f64> {
        let bytes = self.view(self.get("accessors", &primitive["attributes"][attribute]));
        bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect()
    }

    /// Each node of the first scene, with its matrix to the world.
    fn placed(&self) -> Vec<(&Value, DAffine3)> {
        let mut placed = Vec::new();
        let mut stack = vec![(&self.json["scenes"][0]["nodes"][0], DAffine3::IDENTITY)];
        while let Some((index, above)) = stack.pop() {
            let node = self.get("nodes", index);
            let world = above
                * DAffine3::from_scale_rotation_translation(
                    typed(&node["scale"]).map_or(DVec3::ONE, DVec3::from_array),
                    typed(&node["rotation"]).map_or(DQuat::IDENTITY, DQuat::from_array),
                    typed(&node["translation"]).map_or(DVec3::ZERO, DVec3::from_array),
                );
            stack.extend(node["children"].as_array().into_iter().flatten().map(|it| (it, world)));
            placed.push((node, world));
        }
        placed
    }

    /// The vertices of every mesh, in the world.
    fn vertices(&self) -> Vec<DVec3> {
        let mut vertices = Vec::new();
        for (node, world) in self.placed().into_iter().filter(|(it, _)| it["mesh"].is_number()) {
            for primitive in self.get("meshes", &node["mesh"])["primitives"].as_array().unwrap() {
                let numbers = self.floats(primitive, "POSITION");
                let points = numbers.chunks(3).map(DVec3::from_slice);
                vertices.extend(points.map(|point| world.transform_point3(point)));
            }
        }
        vertices
    }

    /// From the world to the transmittal's scene, by the recorded origin.
    fn to_scene(&self) -> DAffine3 {
        let origin = &self.json["asset"]["extras"]["sedris"]["origin"];
        DAffine3::from_mat3_translation(
            DMat3::from_cols_array_2d(&typed(&origin["axes"]).unwrap()),
            DVec3::from_array(typed(&origin["position"]).unwrap()),
        )
    }
}

fn has(points: &[DVec3], point: DVec3, tolerance: f64) -> bool {
    points.iter().any(|other| other.distance(point) < tolerance)
}

#[test]
fn a_small_scene_loses_nothing() {
    let mut json = Gltf::of(YARD, &["--strict"]).json;
    // Their sizes depend on the PNG encoder.
    json["bufferViews"].take();
    json["buffers"].take();
    let lines = json.as_object().unwrap().iter().flat_map(|(key, value)| {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().filter(|item| !item.is_null()).map(move |item| format!("{key}: {item}\n"))
    });
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn instances_stand_where_they_did_with_y_up() {
    let vertices = Gltf::of(YARD, &[]).vertices();
    for point in [dvec3(0.0, 0.0, -7.0), dvec3(5.0, 0.0, 0.0), dvec3(2.0, 0.0, -2.0), DVec3::Y] {
        assert!(has(&vertices, point, 1e-9), "{point}");
    }
}

#[test]
fn a_texture_is_the_right_way_up() {
    let gltf = Gltf::of(YARD, &[]);
    let png = std::io::Cursor::new(gltf.view(&gltf.json["images"][0]));
    let mut texels = [0; 6];
    png::Decoder::new(png).read_info().unwrap().next_frame(&mut texels).unwrap();
    assert_eq!(texels, [0, 0, 255, 255, 0, 0]);
    let sign = &gltf.json["meshes"][1]["primitives"][0];
    assert_eq!(gltf.floats(sign, "TEXCOORD_0"), [0.0, 1.0, 2.0, 1.0, 0.0, 0.0]);
    assert_eq!(gltf.floats(sign, "NORMAL"), [0.0, 0.0, 1.0].repeat(3));
}

#[test]
fn a_surface_without_normals_faces_the_way_that_it_is_wound() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("floor.drm");
    for height in [-3, 3] {
        let corner = |place| format!("Vertex {{ LSR 3D Location({place}, {height}) }}\n");
        let corners = ["0, 0", "1, 0", "0, 1"].map(corner).concat();
        let floor = format!("Union Of Primitive Geometry {{ Polygon {{ {corners} }} }}");
        let text = format!("drm 1\nTransmittal Root {{ Environment Root {{ {floor} }} }}\n");
        fs::write(&path, text).unwrap();
        let gltf = Gltf::of(path.to_str().unwrap(), &[]);
        let normals = gltf.floats(&gltf.json["meshes"][0]["primitives"][0], "NORMAL");
        assert_eq!(normals, [0.0, 1.0, 0.0].repeat(3), "at a height of {height}");
    }
}

#[test]
fn a_model_is_one_mesh_where_variables_only_move_it() {
    let cranes = "tests/data/primitives/cranes.drm";
    let [stored, turned] = [&[][..], &["--set", "heading=0.4"]].map(|set| Gltf::of(cranes, set));
    assert_eq!(turned.json["meshes"].as_array().unwrap().len(), 1);
    assert_eq!(turned.vertices().len(), 2);
    assert_ne!(stored.vertices(), turned.vertices());
}

#[test]
fn an_earth_frame_keeps_its_lights_and_vertices_to_a_tenth_of_a_millimetre() {
    for path in ["tests/data/lighting/celestiodetic.stf", "tests/data/lighting/utm.stf"] {
        let gltf = Gltf::of(path, &[]);
        assert!(gltf.vertices().iter().all(|vertex| vertex.length() < 1000.0));
        let mut leaves = gltf.placed();
        leaves.retain(|(node, _)| node["extensions"].is_object());
        let poses: Vec<_> = leaves.iter().map(|(_, world)| gltf.to_scene() * *world).collect();

        let document = sedris::open(project(path)).unwrap();
        let lighting = sedris::light::Lighting::new(&document, &Default::default()).unwrap();
        assert_eq!(poses.len(), lighting.lights().len());
        for light in lighting.lights() {
            let is_near = |own: Option<[f64; 3]>, other: DVec3| {
                own.is_none_or(|own| other.distance(own.into()) < 1e-6)
            };
            assert!(poses.iter().any(|pose| {
                is_near(light.position(), pose.translation)
                    && is_near(light.direction(), -pose.matrix3.z_axis)
            }));
        }
        // The brightest point of a lit primitive is often a Vertex.
        let vertices: Vec<_> =
            gltf.vertices().into_iter().map(|it| gltf.to_scene().transform_point3(it)).collect();
        let influences = lighting.rows().flat_map(|row| row.influences().unwrap());
        let mut points = influences.filter_map(|influence| influence.point());
        assert!(points.any(|point| has(&vertices, point.into(), 1e-4)));
    }
}

fn transmittals_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_root = |path: &PathBuf| match path.extension().and_then(|it| it.to_str()) {
        Some("stf") => !path.file_name().unwrap().to_string_lossy().contains("_0000"),
        extension => extension == Some("drm"),
    };
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(is_root)
}

#[test]
#[ignore = "needs the conformance data, and Khronos's validator in tools/gltf"]
fn every_export_passes_the_validator() {
    let own = ["transmittals", "tests/data/lighting", "tests/data/primitives", "tests/data/export"];
    let folders = own.map(project).into_iter().chain([shared("stf/samples")]);
    let (scratch, mut written) = (tempfile::tempdir().unwrap(), Vec::new());
    for (number, input) in folders.flat_map(|folder| transmittals_in(&folder)).enumerate() {
        for extension in ["gltf", "glb"] {
            let stem = input.file_stem().unwrap().display();
            let path = scratch.path().join(format!("{number}-{stem}.{extension}"));
            let output = sedris(["convert", "--salvage"]).args([&input, &path]).output().unwrap();
            assert!(output.status.success(), "{:?}", complaint(&output));
            written.push(path);
        }
    }
    let script = project("tools/gltf/validate.mjs");
    let output = Command::new("node").arg(script).args(&written).output().unwrap();
    assert_eq!(complaint(&output), (0, String::new()));
}

#[test]
fn what_an_engine_has_no_place_for_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.drm"), folder.path().join("out.glb"));
    let extras = "Classification Data(RUNWAY)
        Inline Colour { Presentation Domain([THERMAL]); Primitive Colour }
        Rendering Properties(fill_method: CONSTANT, shading_method: FLAT, colour_binding: NORMAL, style: [WIREFRAME], side: [FRONT])";
    let text = fs::read_to_string(project("transmittals/minimal.drm")).unwrap();
    let text = text.replace("Polygon @floor {", &format!("Polygon @floor {{ {extras}"));
    fs::write(&input, text.replace("UNCLASSIFIED", "RESTRICTED")).unwrap();
    let (status, report) = complaint(&sedris(["convert"]).args([input, output]).output().unwrap());
    for loss in [
        "dropped: restrictions",
        "dropped: sensors",
        "dropped: classifications",
        "approximated: wireframe",
    ] {
        assert!(status == 0 && report.contains(loss), "{report}");
    }
}

#[test]
fn the_scale_of_lux_comes_back_and_another_keeps_the_candela() {
    let folder = Folder::with("a.drm", project_text("transmittals/street.drm"));
    let intensity = |name: &str| {
        let gltf: Value = serde_json::from_str(&folder.read(name)).unwrap();
        gltf["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"].as_f64().unwrap()
    };
    stdout(&mut folder.command("convert a.drm a.gltf --lux 50"));
    for flags in ["", "--lux 683"] {
        stdout(&mut folder.command(&format!("convert a.gltf b.stf --force {flags}")));
        stdout(&mut folder.command("convert b.stf b.gltf --force"));
        // A falloff is matched at the median primitive, and those are now triangles.
        assert!((intensity("b.gltf") / intensity("a.gltf") - 1.0).abs() < 0.02, "{flags}");
    }
}
