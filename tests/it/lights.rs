//! `sedris lights`, against answers that an independent brute-force program worked out.

use insta_cmd::assert_cmd_snapshot;
use serde_json::{Value, json};

use crate::support::{
    assert_conforms, complaint, documents, lights, project, project_text, read_documents, sedris,
};

const SCENES: &str = "tests/data/lighting";

fn file(name: &str) -> String {
    format!("{SCENES}/{name}")
}

#[test]
fn every_run_gives_its_expected_rows() {
    let cases = project_text(&file("cases.tsv"));
    let cases: Vec<Vec<_>> = cases.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(cases.len(), 25);
    for case in &cases {
        // The airfield's reasons would be half a million entries, and are not given.
        let explain = (case[0] != "airfield.stf").then_some("--explain");
        let output = lights(&file(case[0]), case[1])
            .args(["--format", "jsonl"])
            .args(explain)
            .output()
            .unwrap();
        assert!(output.status.success(), "{case:?}: {:?}", complaint(&output));
        let (rows, expected) =
            (documents(&output.stdout), read_documents(&project(SCENES).join(case[2])));
        assert_conforms("lights-row", rows.iter().take(50));
        assert_eq!(rows.len(), expected.len(), "{case:?}");
        for (row, expected) in rows.iter().zip(&expected) {
            let identity = |row: &Value| json!([row["primitive"], row["class"], row["via"]]);
            assert_eq!(identity(row), identity(expected), "{case:?}");
            assert_eq!(reasons(row), reasons(expected), "{case:?}: {}", identity(row));
            let (found, expected) = (in_order(&row["lights"]), in_order(&expected["lights"]));
            assert_eq!(found.len(), expected.len(), "{case:?}: {row}");
            for (light, expected) in found.into_iter().zip(expected) {
                assert!(
                    agrees(light, expected),
                    "{case:?}: {}: {light} is not {expected}",
                    identity(row)
                );
            }
        }
    }
}

fn reasons(row: &Value) -> Vec<String> {
    let reasons = row["reasons"].as_array().into_iter().flatten();
    let mut reasons: Vec<_> =
        reasons.map(|it| json!([it["light"], it["via"], it["reason"]]).to_string()).collect();
    reasons.sort();
    reasons
}

fn in_order(lights: &Value) -> Vec<&Value> {
    let mut lights: Vec<_> = lights.as_array().unwrap().iter().collect();
    lights.sort_by_key(|l| {
        (l["light"].to_string(), l["via"].to_string(), l["factor"].as_f64().map(f64::to_bits))
    });
    lights
}

fn agrees(light: &Value, expected: &Value) -> bool {
    let numbers = |key: &str| [light, expected].map(|side| side[key].as_f64().unwrap());
    // Geocentric coordinates are good to a tenth of a millimetre.
    let slack =
        if expected["point"][0].as_f64().is_some_and(|x| x.abs() > 1e5) { 1e-4 } else { 1e-9 };
    let close = |key| matches!(numbers(key), [a, b] if (a - b).abs() <= 1e-6 * b + slack);
    let [factor, peak] = numbers("factor");
    ["light", "via", "class"].iter().all(|key| light[key] == expected[key])
        && match expected["class"].as_str().unwrap() {
            "Infinite Light" => {
                factor == 1.0 && light.get("distance").or(light.get("point")).is_none()
            }
            "Spot Light" => {
                (peak - f64::max(0.05 * peak, 0.001)..=peak * 1.005 + 1e-6).contains(&factor)
            }
            _ => close("factor") && close("distance"),
        }
}

#[test]
fn the_document_holds_the_same_rows_and_counts_them() {
    let run = |arguments| {
        documents(&lights(&file("nested-instances.stf"), arguments).output().unwrap().stdout)
    };
    let (rows, whole, brief) =
        (run("--format jsonl"), run("--format json"), run("--summary --format json"));
    assert_conforms("lights", whole.iter().chain(&brief));
    assert_eq!(whole[0]["rows"], json!(rows));
    let counts = || rows.iter().map(|row| row["lights"].as_array().unwrap().len());
    let summary = &brief[0]["summary"];
    assert_eq!(summary, &whole[0]["summary"]);
    assert_eq!(
        json!([summary["primitives"], summary["lit"], summary["pairs"]]),
        json!([rows.len(), counts().filter(|&count| count > 0).count(), counts().sum::<usize>()])
    );
}

#[test]
fn output_does_not_depend_on_the_thread_count() {
    let run = |threads| {
        lights(&file("airfield.stf"), "--format jsonl")
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
    };
    assert!(run("1").stdout == run("5").stdout);
}

#[test]
fn a_small_scene() {
    assert_cmd_snapshot!(lights(&file("override-positional.stf"), ""));
}

#[test]
fn a_large_scene() {
    assert_cmd_snapshot!(lights(&file("airfield.stf"), "--set night=TRUE --set runway_lights=0"));
}

#[test]
fn one_primitive() {
    assert_cmd_snapshot!(lights(&file("shared-light.stf"), "--primitive 0,0,26"));
}

#[test]
fn faulty_lights_are_named_and_the_rest_is_answered() {
    assert_cmd_snapshot!(lights(&file("faulty-lights.stf"), "--summary"));
}

#[test]
fn what_cannot_be_placed_is_not_unlit() {
    assert_cmd_snapshot!(sedris(["lights", "tests/data/lint/cases/vertex-wrong-srf.stf"]));
}

#[test]
fn missing_geometry_makes_the_answer_incomplete() {
    for (case, cause) in [
        ("instance-no-model", "it has no Geometry Model"),
        ("model-instances-itself", "it leads back to Geometry Model"),
        ("cycle-two-unions", "it leads back to Union Of Geometry Hierarchy"),
    ] {
        let output =
            sedris(["lights", &format!("tests/data/lint/cases/{case}.stf"), "--format", "jsonl"])
                .output()
                .unwrap();
        let (status, message) = complaint(&output);
        assert!(
            status == 2 && message.contains(cause) && !output.stdout.is_empty(),
            "{case}: {message}"
        );
    }
}

#[test]
fn a_wrong_name_is_an_error() {
    for (scene, arguments, expected) in [
        ("airfield.stf", "--set nigth=true", r#"is named "nigth"; did you mean "night"?"#),
        ("airfield.stf", "--set night=yes", "must be true, false or a number"),
        (
            "nested-instances.stf",
            "--model Mast",
            r#"no Model is named "Mast"; did you mean "mast"?"#,
        ),
        ("airfield.stf", "--primitive 0,0,0", "Transmittal Root 0,0,0 is not a primitive"),
        ("airfield.stf", "--primitive 9,9,9", r#"no object has the id "9,9,9""#),
    ] {
        let (status, message) = complaint(&lights(&file(scene), arguments).output().unwrap());
        assert!(status == 2 && message.contains(expected), "{message}");
    }
}
