//! Reading SceneGraph3D scenes, with their meshes.

use std::fs;
use std::process::Output;

use insta_cmd::assert_cmd_snapshot;
use serde_json::{Value, json};

use crate::support::{
    Folder, assert_conforms, assert_near, complaint, documents, project, sedris, shared,
};

const COURTYARD: &str = "transmittals/courtyard.scene";
const SLIPS: &str = "tests/data/scenegraph/slips.scene";
const SLAB: &str = r#"<object file="slab.obj"/>"#;

/// A folder with `a.scene` and the example's slab, which is 10 m square around the origin.
struct Scene(Folder);

impl Scene {
    fn new(content: &str) -> Self {
        let scene = Self(Folder::new());
        for name in ["slab.obj", "slab.mtl"] {
            scene.0.write(name, fs::read(project("transmittals").join(name)).unwrap());
        }
        scene.0.write("a.scene", format!("<world>{content}</world>"));
        scene
    }

    fn run(&self, line: &str) -> Output {
        self.0.command(line).output().unwrap()
    }

    fn json(&self, line: &str) -> Value {
        let output = self.run(&format!("{line} a.scene --format json"));
        assert!(output.status.success(), "{output:?}");
        documents(&output.stdout).remove(0)
    }

    fn rows(&self) -> Vec<Value> {
        self.json("lights --all")["rows"].as_array().unwrap().clone()
    }

    /// The factors of the lights on the first primitive.
    fn factors(&self) -> Vec<f64> {
        let lights = self.rows()[0]["lights"].take();
        lights.as_array().unwrap().iter().map(|it| it["factor"].as_f64().unwrap()).collect()
    }

    fn light(&self) -> Value {
        self.json("lights --list")["lights"][0].take()
    }
}

#[test]
fn as_text_form() {
    assert_cmd_snapshot!(sedris(["convert", COURTYARD, "-", "--to", "drm"]));
}

#[test]
fn lights() {
    assert_cmd_snapshot!(sedris(["lights", COURTYARD]));
}

#[test]
fn lint() {
    assert_cmd_snapshot!(sedris(["lint", "--all", COURTYARD, SLIPS]));
    let output = sedris(["lint", SLIPS, "--format", "json"]).output().unwrap();
    assert_conforms("lint", &documents(&output.stdout));
}

#[test]
fn a_light_is_answered_by_its_own_law() {
    for (attributes, factor) in [
        (r#"attenuation="true" range="20""#, 0.75),
        (r#"range="20""#, 1.0),
        (r#"attenuation="ON""#, 0.95),
        (r#"flux="50" far_range="20" attenuation="on""#, 2.0),
    ] {
        let scene = Scene::new(&format!(r#"{SLAB}<light position="0 5 0" {attributes}/>"#));
        assert_eq!(scene.factors(), [factor], "{attributes}");
    }
}

#[test]
fn range_grows_with_the_scale_along_the_aim() {
    let light = r#"<light position="0 2.5 0" attenuation="1" range="10"/>"#;
    let content = format!(r#"{SLAB}<transformation scale="7 2 9">{light}</transformation>"#);
    assert_eq!(Scene::new(&content).factors(), [0.75]);
}

#[test]
fn nodes_at_rest_place_their_lights() {
    for (node, position) in [
        (r#"transformation translation="0 0 5" rotation="90 0 3 0" scale="2""#, [0.0, 0.0, 3.0]),
        (r#"spinner axis="0 0 1" start_angle="90""#, [0.0, 1.0, 0.0]),
        (r#"spinner axis="0 0 1" start_angle="90" rotation="180 0 1 0""#, [-1.0, 0.0, 0.0]),
        (r#"linearmotion begin="1 2 3" end="9 9 9" translation="7 7 7""#, [2.0, 2.0, 3.0]),
        (r#"swing axis="0 0 1" angle1="-90" angle2="90""#, [0.0, -1.0, 0.0]),
        (r#"USER position="0 2 0" lookat="9 2 0""#, [0.0, 2.0, 1.0]),
    ] {
        let name = node.split(' ').next().unwrap();
        let scene = Scene::new(&format!(r#"<{node}><light position="1 0 0"/></{name}>"#));
        assert_near(&scene.light()["position"], position, 1e-9);
    }
}

#[test]
fn what_is_hidden_is_no_row_but_is_recorded() {
    let lit = format!(r#"{SLAB}<light position="0 5 0"/>"#);
    let scene = Scene::new(&format!(
        r#"{SLAB}<group visible="no">{lit}</group><group active="0">{lit}</group>
           <user>{lit}</user><mystery>{lit}</mystery>"#
    ));
    assert_eq!((scene.rows().len(), scene.factors()), (1, vec![1.0]));
    let text = String::from_utf8(scene.run("convert a.scene - --to drm").stdout).unwrap();
    assert_eq!(text.matches("slab.obj").count(), 5, "{text}");
}

#[test]
fn an_object_without_area_is_recorded_all_the_same() {
    let flattened = format!(r#"<transformation scale="0 0 0" note="kept">{SLAB}</transformation>"#);
    let scene = Scene::new(&format!("{SLAB}{flattened}"));
    let text = String::from_utf8(scene.run("convert a.scene - --to drm").stdout).unwrap();
    assert!(text.contains("kept") && text.matches("slab.obj").count() == 2, "{text}");
}

#[test]
fn attributes_are_typed_and_have_the_manuals_defaults() {
    let light = Scene::new(r#"<light color="2,1 0.5" glow="yes" skipframes="3"/>"#).light();
    let expected = json!({
        "name": "none", "active": true, "visible": true, "debug": false, "no_ao": false,
        "type": null, "color": [2.0, 1.0, 0.5], "shadows": false, "attenuation": false,
        "range": 100.0, "near_range": 1.0, "position": [0.0, 0.0, 0.0], "target": [0.0, 0.0, 0.0],
        "resolution": 512, "apperture": 90.0, "size": 0.0, "skipframes": 3, "glow": true,
        "glow_radius": 100.0, "conical": false,
    });
    assert_eq!(light["attributes"], expected, "{light:#}");
}

#[test]
fn meshes_are_found_by_windows_paths_in_any_case() {
    let scene = Scene::new(r#"<object file="Parts\WEDGE.obj"/><directory path=".\barn\"/>"#);
    let wedge = "\u{feff}v 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf -3/1 -2/1 -1/1 # last\r\n";
    scene.0.write("Barn/parts/wedge.OBJ", wedge);
    assert_eq!(scene.rows().len(), 1);
}

#[test]
fn every_command_warns_of_a_mesh_that_it_lacks() {
    let scene = Scene::new(r#"<object file="absent.obj"/><object file="bad.obj"/>"#);
    scene.0.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    for command in ["info", "tree", "lint", "lights", "diff a.scene", "convert --to drm"] {
        let output = if command.starts_with("convert") { " -" } else { "" };
        let (status, message) = complaint(&scene.run(&format!("{command} a.scene{output}")));
        assert_eq!(status, 0, "{command}: {message}");
        assert!(message.contains("warning: a.scene: line 1: the mesh absent.obj"), "{message}");
        assert!(message.contains("bad.obj cannot be read: line 2"), "{message}");
    }
    assert!(scene.json("lights").to_string().contains("absent.obj"));
}

#[test]
fn nothing_is_concluded_from_a_mesh_that_is_missing() {
    let lamp = r#"<light position="0 200 0" range="10"/>"#;
    for (content, rules, gaps) in [
        (format!(r#"<object file="absent.obj"/>{lamp}"#), 1, 1),
        (format!(r#"{SLAB}<object file="absent.obj"/>{lamp}"#), 1, 1),
        (format!(r#"{SLAB}<object file="absent.obj" visible="no"/>{lamp}"#), 2, 0),
    ] {
        let scene = Scene::new(&content);
        let findings = scene.json("lint")["files"][0]["findings"].take();
        let findings = findings.as_array().unwrap();
        assert!(findings.iter().any(|finding| finding["rule"] == "missing-mesh"));
        assert_eq!(findings.len(), rules, "{findings:?}");
        assert_eq!(scene.json("lights")["gaps"].as_array().unwrap().len(), gaps);
    }
}

#[test]
fn every_clue_to_the_dialect_is_weighed() {
    for (content, dialect) in [
        (r#"<camera aperture="45"/>"#, "XEngine"),
        (r#"<user control="roaming"/>"#, "XEngine"),
        (r#"<swing/><input devicename="keyboard"/><light/>"#, "XEngine"),
        (r#"<user control="orbit"/>"#, "EaZD"),
        (r#"<camera aperture="45"/><light range="5"/>"#, "EaZD"),
    ] {
        let info = Scene::new(content).json("info").to_string();
        assert!(info.contains(dialect), "{content}: {info}");
    }
}

#[test]
fn the_encoding_makes_no_difference() {
    let scene = Scene::new("");
    let text = r#"<world><light name="café"/></world>"#;
    let latin = format!(r#"<?xml version="1.0" encoding="ISO-8859-1"?>{text}"#);
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        latin.chars().map(|c| c as u8).collect(),
    ] {
        scene.0.write("a.scene", bytes);
        assert_eq!(scene.light()["attributes"]["name"], "café");
    }
}

#[test]
fn malformed_xml_is_refused_at_its_place() {
    let scene = Scene::new("");
    let deep = format!("<world>{}", "<group>".repeat(100_000));
    let messages = [
        &b""[..],
        b"<html/>",
        b"<world>\n  <group>\n</world>",
        b"<world>\n  <group>",
        b"<world>\n  <light range=20/>\n</world>",
        b"<world>\n  <light size='1' size='2'/>\n</world>",
        b"<world>\n  <light name='caf\xe9'/>\n</world>",
        b"<!DOCTYPE world [<!ENTITY e 'x'>]>\n<world name='&e;'/>",
        b"<world/>\n<world/>",
        deep.as_bytes(),
    ]
    .map(|bytes| {
        scene.0.write("a.scene", bytes);
        let (status, message) = complaint(&scene.run("info a.scene"));
        assert_eq!(status, 2, "{message}");
        message
    });
    insta::assert_snapshot!(messages.concat());
}

#[test]
#[ignore = "needs the shared conformance data"]
fn real_scenes_lack_only_their_meshes() {
    let output = sedris(["lint", "--format", "json"]).arg(shared("scenegraph3d/samples")).output();
    let files = documents(&output.unwrap().stdout)[0]["files"].take();
    assert_eq!(files.as_array().unwrap().len(), 7);
    for finding in
        files.as_array().unwrap().iter().flat_map(|it| it["findings"].as_array().unwrap())
    {
        assert_ne!(finding["severity"], "error", "{finding}");
        assert!(!finding["rule"].as_str().unwrap().starts_with("scene-"), "{finding}");
    }
}
