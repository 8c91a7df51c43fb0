//! `sedris diff`

use std::fs;
use std::path::Path;

use insta_cmd::assert_cmd_snapshot;
use serde_json::{Value, json};

use crate::support::{Folder, assert_conforms, complaint, documents, project, sedris, shared};

const YARD: &str = "tests/data/diff/yard.drm";
const EDITED: &str = "tests/data/diff/yard-edited.drm";

fn report(old: &Path, new: &Path, flags: &[&str]) -> (i32, Value) {
    let output = sedris(["diff", "--format=json"]).args([old, new]).args(flags).output().unwrap();
    let report = documents(&output.stdout).remove(0);
    assert_conforms("diff", [&report]);
    (complaint(&output).0, report)
}

/// Compares a sample with its text form, after `edit` has changed that.
fn edited(sample: &str, edit: impl Fn(&str) -> String, flags: &[&str]) -> (i32, Value) {
    let folder = tempfile::tempdir().unwrap();
    let (sample, text) = (project(sample), folder.path().join("edited.drm"));
    assert!(sedris(["convert"]).args([&sample, &text]).output().unwrap().status.success());
    fs::write(&text, edit(&fs::read_to_string(&text).unwrap())).unwrap();
    report(&sample, &text, flags)
}

/// Makes the first digit after `marker` another one.
fn bump(text: &str, marker: &str) -> String {
    let start = text.find(marker).unwrap() + marker.len();
    let at = start + text[start..].find(|c: char| c.is_ascii_digit()).unwrap();
    format!("{}{}{}", &text[..at], if &text[at..=at] == "1" { 2 } else { 1 }, &text[at + 1..])
}

#[test]
fn each_kind_of_change_and_its_effect_on_the_lighting() {
    assert_cmd_snapshot!(sedris(["diff", YARD, EDITED]));
    let (_, report) = report(&project(YARD), &project(EDITED), &["--lights"]);
    let rows = report["lighting"]["rows"].as_array().unwrap().iter();
    let count = |lights: &Value| lights.as_array().unwrap().len();
    let rows: Value = rows
        .map(|row| {
            json!([row["old"]["id"], row["new"]["id"], count(&row["gained"]), count(&row["lost"])])
        })
        .collect();
    assert_eq!(rows, json!([["far", "far", 1, 0], ["bin", null, 0, 1]]));
}

#[test]
fn lights_for_a_person() {
    assert_cmd_snapshot!(sedris(["diff", EDITED, YARD, "--lights", "--tolerance=0.5"]));
}

#[test]
fn equal_content_from_different_bytes() {
    for pair in [["all_classes_c", "all_classes_big"], ["quirks_c", "quirks_cpp"]] {
        let [old, new] = pair.map(|name| project(&format!("tests/data/stf/{name}.stf")));
        let (status, report) = report(&old, &new, &[]);
        assert_eq!((status, &report["same"], &report["changes"]), (0, &json!(true), &json!([])));
    }
}

#[test]
#[ignore = "needs the conformance data"]
fn equal_content_from_both_reference_writers() {
    for name in ["all_classes", "edited", "quirks"] {
        let [old, new] = ["c", "cpp"].map(|api| shared(&format!("stf/samples/{name}_{api}.stf")));
        assert_eq!(report(&old, &new, &[]).0, 0, "{name}");
    }
}

#[test]
fn the_text_form_is_the_same_content() {
    for name in ["edited_c", "images", "itr_main", "itr_library", "mesh", "strings", "tables_c"] {
        let (status, report) = edited(&format!("tests/data/stf/{name}.stf"), str::to_owned, &[]);
        assert_eq!(status, 0, "{name}: {}", report["changes"]);
    }
}

#[test]
fn bulk_data_is_compared_by_texel_face_and_cell() {
    let cases = [("images", " level "), ("mesh", " faces "), ("tables_c", " column ")];
    let edits = cases.map(|(name, marker)| {
        let sample = format!("tests/data/stf/{name}.stf");
        let (status, report) = edited(&sample, |text| bump(text, marker), &[]);
        assert_eq!((status, &report["summary"]), (1, &json!({"changed": 1})), "{name}");
        report["changes"][0]["edits"].to_string()
    });
    insta::assert_snapshot!(edits.join("\n"));
}

#[test]
fn a_change_may_alter_no_lighting() {
    let rename =
        |text: &str| text.replacen("Transmittal Root(", "Transmittal Root @top published top (", 1);
    let (status, report) =
        edited("transmittals/airfield.stf", rename, &["--lights", "--set=night=true"]);
    assert_eq!((status, &report["summary"]), (1, &json!({"label": 1})));
    assert_eq!(report["lighting"], json!({"gained": 0, "lost": 0, "rows": [], "gaps": []}));
}

#[test]
fn lights_come_from_linked_transmittals_too() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["street.drm", "lamps.drm", "sedris.rsl"] {
        let text = fs::read_to_string(project("tests/data/linked").join(name)).unwrap();
        fs::write(folder.path().join(name), text.replace("radius: 6", "radius: 1")).unwrap();
    }
    let (old, new) = (project("tests/data/linked/street.drm"), folder.path().join("street.drm"));
    let flags = ["--lights", "--set=night=true", "--no-links"];
    assert_eq!(report(&old, &new, &[]).0, 0);
    assert_eq!(report(&old, &old, &flags[..2]).0, 0);
    assert_eq!(report(&old, &new, &flags).0, 2);

    let (status, report) = report(&old, &new, &flags[..2]);
    assert_eq!((status, &report["changes"]), (1, &json!([])));
    let [row] = &report["lighting"]["rows"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(row["new"]["id"], "road");
    assert_eq!(row["lost"][0]["light"], "urn:x-sedris:example:lamps:1#bulb");
}

#[test]
fn damage_never_passes_as_equal() {
    for name in ["missing_union", "short_mesh_run"] {
        let file = project(&format!("tests/data/stf/damaged/{name}.stf"));
        let (status, report) = report(&file, &file, &[]);
        assert_eq!((status, &report["same"]), (2, &json!(false)), "{name}");
    }
}

#[test]
fn bad_calls_are_refused() {
    let calls = [
        ([EDITED, "--tolerance=-1"], "not negative"),
        ([EDITED, "--set=night=true"], "--lights"),
        (["missing.stf", "--all"], "missing.stf"),
    ];
    for (arguments, cause) in calls {
        let (status, message) =
            complaint(&sedris(["diff", YARD]).args(arguments).output().unwrap());
        assert!(status == 2 && message.contains(cause), "{message}");
    }
}

#[test]
fn a_broken_link_never_passes_for_the_same() {
    for case in ["light-location-one-way", "instance-deleted-model"] {
        let path = format!("tests/data/lint/cases/{case}.stf");
        assert_eq!(
            sedris(["diff", &path, &path]).output().unwrap().status.code(),
            Some(2),
            "{case}"
        );
    }
}

/// A grey lamp 2 m above a floor.
fn lamp_over_floor(is_spot: bool, quadratic: f64, grey: f64, x: f64) -> String {
    let (class, lobe) = match is_spot {
        false => ("Positional Light(", ""),
        true => (
            "Spot Light(horizontal_drop_off_rate: 0.5, vertical_drop_off_rate: 0.5,",
            "Lobe Data(horizontal_width: 2, vertical_width: 2) {
               Reference Vector(unit_vector: (0.6, 0, -0.8), vector_type: LIGHT_DIRECTION)
               Reference Vector(unit_vector: (0, 1, 0), vector_type: VERTICAL_AXIS) }",
        ),
    };
    format!(
        "drm 1\nTransmittal Root {{ Environment Root {{ Union Of Primitive Geometry {{
           {class} radius: 50, constant_attenuation_factor: 0, linear_attenuation_factor: 0,
               quadratic_attenuation_factor: {quadratic}) {{
             Diffuse Colour {{ RGB Colour({grey}, {grey}, {grey}) }}
             LSR 3D Location({x}, 0, 2)\n{lobe}
           }}
           Polygon {{
             Vertex {{ LSR 3D Location(-20, -20, 0) }}; Vertex {{ LSR 3D Location(20, -20, 0) }}
             Vertex {{ LSR 3D Location(0, 20, 0) }}
           }}
        }} }} }}"
    )
}

#[test]
fn a_light_that_stays_is_reported_if_its_strength_changes() {
    for is_spot in [false, true] {
        let folder = Folder::with("old.drm", lamp_over_floor(is_spot, 1.0, 1.0, 0.0));
        let ratio = |quadratic, grey, x, flags: &[&str]| {
            folder.write("new.drm", lamp_over_floor(is_spot, quadratic, grey, x));
            let flags = [&["--lights"], flags].concat();
            let (_, report) = report(&folder.path("old.drm"), &folder.path("new.drm"), &flags);
            assert_eq!(report["lighting"]["rows"], json!([]));
            let light = &report["lighting"]["strengths"][0]["lights"][0];
            let red = |side: &str| light[side]["colours"]["diffuse"][0].as_f64();
            Some(red("old")? / red("new")?)
        };
        for (quadratic, grey) in [(100.0, 1.0), (1.0, 0.01)] {
            assert!((ratio(quadratic, grey, 0.0, &[]).unwrap() - 100.0).abs() < 6.0);
        }
        let text = folder.command("diff old.drm new.drm --lights").output().unwrap().stdout;
        let text = String::from_utf8(text).unwrap();
        assert!(text.contains("    dimmer ") && !text.contains("No primitive"), "{text}");

        assert!(ratio(1.0, 0.98, 0.0, &[]).is_some());
        assert_eq!(ratio(1.0, 0.98, 0.0, &["--tolerance=0.03"]), None);
        assert_eq!(ratio(1.000001, 1.0, 0.0, &[]), None, "rounding");
        assert_eq!(ratio(0.5, 0.5, 0.0, &[]), None, "the same light arrives");
        for x in [0.3, 0.77, 1.9, -2.4] {
            assert_eq!(ratio(1.0, 1.0, x, &[]), None, "the peak only moves along the floor");
        }
    }
}
