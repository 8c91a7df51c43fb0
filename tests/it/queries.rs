//! The other questions that `sedris lights` answers, and its filters.

use std::process::Command;

use insta_cmd::assert_cmd_snapshot;
use serde_json::{Value, json};

use crate::support::{
    assert_conforms, assert_near, complaint, documents, lights, lights_jsonl, open_as,
};

const DARK_RUNWAY: &str = "transmittals/airfield.drm --set night=true --set runway_lights=false";
const AIRFIELD: &str = "transmittals/airfield.stf --set night=true --set runway_lights=true";
const OVERRIDES: &str = "tests/data/lighting/override-positional.stf";

fn document(scene: &str, arguments: &str) -> Value {
    documents(&lights(scene, arguments).args(["--format", "json"]).output().unwrap().stdout)
        .remove(0)
}

#[test]
fn a_dark_runway_is_explained() {
    assert_cmd_snapshot!(lights(DARK_RUNWAY, "--primitive runway_middle --explain"));
}

#[test]
fn an_override_is_explained() {
    assert_cmd_snapshot!(lights(OVERRIDES, "--primitive 0,0,145 --explain"));
}

#[test]
fn reasons_carry_their_evidence() {
    let reason = |row: &Value, light: &str| {
        row["reasons"].as_array().unwrap().iter().find(|it| it["light"] == light).unwrap().clone()
    };
    let row = &lights_jsonl(OVERRIDES, "--primitive 0,0,109 --explain")[0];
    assert_conforms("lights-row", [row]);
    // Two overrides lie on this path, and each drops what was gathered above it.
    assert_eq!(reason(row, "0,0,26")["by"]["light"], "0,0,64");
    assert_eq!(reason(row, "0,0,64")["by"]["light"], "0,0,118");

    let lamp = reason(
        &lights_jsonl(DARK_RUNWAY, "--primitive runway_middle --explain")[0],
        "runway_edge_lamp",
    );
    let variables =
        json!([{"name": "night", "value": true}, {"name": "runway_lights", "value": false}]);
    assert_eq!(
        lamp["switch"],
        json!({"expression": "night AND runway_lights", "variables": variables})
    );
}

#[test]
fn the_list() {
    assert_cmd_snapshot!(lights("transmittals/airfield.drm", "--list --set night=true"));
    assert_conforms("lights-list", [&document(DARK_RUNWAY, "--list")]);
    assert_conforms(
        "lights-light",
        &lights_jsonl("tests/data/lighting/faulty-lights.stf", "--list"),
    );
}

#[test]
fn the_light_at_a_point() {
    let lamp = "transmittals/minimal.drm --set lamp_on=true";
    assert_cmd_snapshot!(lights(lamp, "--at -4,0,0"));
    // The lamp is 3 m up, so 5 m away, with 1 / (1 + 0.05 d²).
    let sample = &lights_jsonl(lamp, "--at -4,0,0")[0];
    assert_near(&sample["colours"]["diffuse"], [1.0, 0.9, 0.7].map(|part| part / 2.25), 1e-12);
    assert_eq!(lights_jsonl(lamp, "--at 0,0,13.001")[0]["lights"], json!([]));
    assert_conforms("lights-sample", [sample]);
    assert_conforms(
        "lights-samples",
        [&document(lamp, "--at 0,0,0"), &document(lamp, "--vertices")],
    );
}

#[test]
fn a_primitives_scope_applies_to_a_point() {
    let count =
        |arguments| lights_jsonl(OVERRIDES, arguments)[0]["lights"].as_array().unwrap().len();
    // Of the 12 lights that are on, one reaches only 2 m.
    assert_eq!([count("--at 0,0,0"), count("--at 0,0,0 --primitive 0,0,145")], [11, 1]);
}

#[test]
fn a_point_is_given_in_the_scenes_own_coordinates() {
    let scene = "tests/data/lighting/celestiodetic.stf";
    let point = &lights_jsonl(scene, "--at 0,90,0")[0]["point"];
    assert!((point[2].as_f64().unwrap() - 6_356_752.314).abs() < 1e-3, "{point}");
}

#[test]
fn each_vertex_has_the_light_at_its_point() {
    let scene = "tests/data/lighting/spots.stf";
    let samples = lights_jsonl(scene, "--vertices");
    let lit: Vec<_> = samples.iter().filter(|sample| sample["lights"] != json!([])).collect();
    assert!(lit.len() > 3);
    for sample in lit.into_iter().take(4) {
        let (point, primitive) = (&sample["point"], sample["primitive"].as_str().unwrap());
        let at = lights_jsonl(scene, &format!("--at {point} --primitive {primitive}"));
        assert_eq!(at[0]["lights"], sample["lights"]);
    }
}

#[test]
fn tables_as_csv() {
    let lamp = "transmittals/minimal.drm --set lamp_on=true";
    let questions =
        ["", "--set lamp_on=true --unlit", "--summary", "--list", "--at 0,0,0", "--vertices"];
    let mut commands: Vec<_> = questions.map(|question| lights(lamp, question)).into();
    commands.push(lights(DARK_RUNWAY, "--primitive runway_west --light floodlight --explain"));
    commands.push(lights(DARK_RUNWAY, "--below runway"));
    let table = |mut command: Command| {
        String::from_utf8(command.args(["--format", "csv"]).output().unwrap().stdout).unwrap()
    };
    let tables: Vec<_> = commands.into_iter().map(table).collect();
    for table in &tables {
        csv::Reader::from_reader(table.as_bytes())
            .records()
            .for_each(|record| drop(record.unwrap()));
    }
    insta::assert_snapshot!(tables.join("\n"));
}

#[test]
fn filters_select_from_the_whole_answer() {
    let all = lights_jsonl(AIRFIELD, "");
    let has = |row: &Value, test: &dyn Fn(&Value) -> bool| {
        row["lights"].as_array().unwrap().iter().any(test)
    };
    let bright = |light: &Value| light["factor"].as_f64().unwrap() >= 0.5;
    let hangar =
        all.iter().find(|row| row["aggregate"] == "0,3,166").unwrap()["via"][0].as_str().unwrap();
    let below_hangar = format!("--below {hangar}");
    type Wanted<'a> = &'a dyn Fn(&Value) -> bool;
    let filters: [(&str, Wanted); 6] = [
        ("--unlit", &|row| !has(row, &|_| true)),
        (&below_hangar, &|row| row["via"][0] == hangar),
        ("--light 0,1,42", &|row| has(row, &|light| light["light"] == "0,1,42")),
        ("--light-classification street-lamp", &|row| {
            has(row, &|light| light["classification"] == "STREET_LAMP")
        }),
        ("--min-factor 0.5", &|row| has(row, &bright)),
        ("--min-factor 0.5 --unlit", &|row| !has(row, &bright)),
    ];
    for (filter, wanted) in filters {
        let expected: Vec<_> =
            all.iter().filter(|row| wanted(row)).map(|row| &row["row"]).collect();
        let rows = lights_jsonl(AIRFIELD, filter);
        assert!(
            rows.iter().map(|row| &row["row"]).eq(expected.iter().copied()) && !rows.is_empty(),
            "{filter}"
        );
        let summary = &document(AIRFIELD, &format!("{filter} --summary"))["summary"];
        let pairs: usize = rows.iter().map(|row| row["lights"].as_array().unwrap().len()).sum();
        assert_eq!(
            json!([summary["primitives"], summary["pairs"]]),
            json!([rows.len(), pairs]),
            "{filter}"
        );
    }
}

#[test]
fn a_classification_selects_what_stands_for_it() {
    let primitives: Vec<_> = lights_jsonl(DARK_RUNWAY, "--classification runway")
        .iter()
        .map(|row| row["primitive"].clone())
        .collect();
    assert_eq!(primitives, ["runway_west", "runway_middle", "runway_east"]);
}

#[test]
fn what_one_light_affects() {
    assert_cmd_snapshot!(lights(DARK_RUNWAY, "--light floodlight"));
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    for (arguments, expected) in [
        ("--light floodlihgt", r#"did you mean "floodlight"?"#),
        ("--primitive runway_midle", r#"did you mean "runway_middle"?"#),
        ("--below taxway", r#"did you mean "taxiway"?"#),
        ("--classification RUNWAI", r#"did you mean "RUNWAY"?"#),
        ("--light grass", "Polygon grass is not a light"),
        ("--at 1,2", "write three numbers"),
    ] {
        let (status, message) = complaint(&lights(DARK_RUNWAY, arguments).output().unwrap());
        assert!(status == 2 && message.contains(expected), "{message}");
    }
}

#[test]
fn a_filter_that_matches_nothing_says_so() {
    for (flags, warning) in [
        ("--classification RUNWAY --unlit", Some("no primitive stands for RUNWAY")),
        (
            "--below grounds --classification ROOM",
            Some("no primitive that was asked for stands for ROOM"),
        ),
        (
            "--light-classification STREET_LAMP",
            Some("no light that was asked for stands for STREET_LAMP"),
        ),
        ("--classification ROOM --unlit", None),
    ] {
        let (status, said) =
            complaint(&lights("transmittals/building.drm", flags).output().unwrap());
        assert_eq!(status, 0);
        assert!(
            warning.map_or(said.is_empty(), |warning| said.contains(warning)),
            "{flags}: {said}"
        );
    }
}

#[test]
fn a_light_that_no_answer_includes_is_named() {
    let lamp = "Positional Light @lamp(radius: 5) { LSR 3D Location(0, 0, 1) }";
    let point = "Point { LSR 3D Location(0, 0, 0) }";
    let union = format!("Union Of Primitive Geometry {{ {point} }}");
    let model = format!(
        "Model(name: \"post\") {{ Geometry Model {{ Union Of Primitive Geometry {{ {lamp}; {point} }} }} }}"
    );
    for (content, fate) in [
        (format!("Environment Root {{ {lamp}; {union} }}"), "ignored"),
        (
            format!(
                "Environment Root {{ Union Of Primitive Geometry {{ Point {{ LSR 3D Location(0, 0, 0); {lamp} }} }} }}"
            ),
            "ignored",
        ),
        (
            format!("Model Library {{ {model} }}; Environment Root {{ {union} }}"),
            "not in the scene",
        ),
    ] {
        let document =
            open_as("lamp.drm", format!("drm 1\nTransmittal Root {{ {content} }}")).unwrap();
        let warnings =
            sedris::light::Lighting::new(&document, &Default::default()).unwrap().warnings();
        assert!(warnings[0].starts_with(&format!("Positional Light lamp: {fate}")), "{warnings:?}");
    }
}
