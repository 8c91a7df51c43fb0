//! The JSON form, through the binary.

use std::process::Output;

use serde_json::{Value, json};

use crate::support::{Folder, complaint, documents, open_as, project, read_documents, sedris};

/// Written by hand: ids of several kinds, a forward reference, and fields left to their defaults.
const SMALL: &str = r#"{
"schema":"sedris.transmittal/1",
"root":"top",
"published":{"corner":"0"},
"objects":[
{"id":"top","class":"Transmittal Root","fields":{"name":"Small"},"components":[{"to":"0"},{"to":"0,0,7"}]},
{"id":"0","class":"LSR 3D Location","fields":{"coordinate":[1,-0,2.5]}},
{"id":"2","class":"Regular Axis","fields":{"axis_type":"HEIGHT","axis_value_count":2.0,"interpolation_type":"LINEAR","first_value":{"COUNT":0},"spacing":{"COUNT":1},"spacing_type":"ARITHMETIC","axis_alignment":"LOWER"}},
{"id":"0,0,7","class":"Mesh Face Table","fields":{"mesh_face_count":1,"maximum_vertices_per_face":3},"bulk":{"faces":[[1,2,null]]}},
{"id":"table","class":"Property Table","fields":{},"components":[{"to":"2"}],"bulk":{"columns":[{"counts":[7,null]}]}}
]
}
"#;

/// Runs a command on a file named `a.json`.
fn run(content: impl AsRef<[u8]>, command: &str, options: &[&str]) -> Output {
    Folder::with("a.json", content).command(command).arg("a.json").args(options).output().unwrap()
}

/// The standard output of a run that succeeded without a message.
fn clean_stdout(output: Output) -> String {
    assert_eq!(complaint(&output), (0, String::new()));
    String::from_utf8(output.stdout).unwrap()
}

fn rewritten(content: impl AsRef<[u8]>) -> String {
    clean_stdout(run(content, "convert", &["-", "--to", "json"]))
}

fn sample(name: &str) -> String {
    let path = format!("tests/data/stf/{name}.stf");
    clean_stdout(sedris(["convert", &path, "-", "--to", "json"]).output().unwrap())
}

#[test]
fn a_file_written_by_hand_is_made_canonical() {
    insta::assert_snapshot!(rewritten(SMALL));
}

#[test]
fn objects_keep_the_ids_that_the_file_gives_them() {
    let document = open_as("a.json", SMALL).unwrap();
    let transmittal = document.transmittal();
    let ids: Vec<_> = transmittal.objects().map(|object| object.id().to_string()).collect();
    assert_eq!(ids, ["top", "0", "2", "0,0,7", "table"]);
    assert!(
        transmittal.objects().zip(&ids).all(|(object, id)| transmittal.find(id) == Some(object))
    );
    assert_eq!(transmittal.find("1"), None);
}

#[test]
fn samples_conform_and_read_the_same_however_they_are_laid_out() {
    let schema = read_documents(&project("schema/transmittal.schema.json"));
    let validator = jsonschema::validator_for(&schema[0]).unwrap();
    for name in ["all_classes_c", "images", "itr_main", "mesh", "strings", "tables_c"] {
        let text = sample(name);
        let mut document = documents(text.as_bytes()).remove(0);
        validator.validate(&document).unwrap_or_else(|error| panic!("{name}: {error}"));

        document["objects"].as_array_mut().unwrap().reverse();
        document.sort_all_objects();
        let sorted = format!("\u{feff}{document:#}").replace('\n', "\r\n");
        assert!(rewritten(sorted) == text, "{name}");
    }
}

#[test]
fn the_schema_knows_the_fields_of_each_class() {
    let schema = read_documents(&project("schema/transmittal.schema.json"));
    let validator = jsonschema::validator_for(&schema[0]).unwrap();
    let with_location = |fields: Value| {
        let mut document = documents(SMALL.as_bytes()).remove(0);
        document["objects"][1]["fields"] = fields;
        validator.is_valid(&document)
    };
    assert!(with_location(json!({"coordinate": [0, "inf", 1.5]})));
    assert!(!with_location(json!({"coordinate": [0, 0]})));
    assert!(!with_location(json!({"coordinate": [0, 0, "far"]})));
    assert!(!with_location(json!({"coordinate": [0, 0, 0], "radius": 1})));
    assert!(!with_location(json!({})));
}

fn refusal(content: impl AsRef<[u8]>) -> String {
    let (status, message) = complaint(&run(content, "info", &[]));
    assert_eq!(status, 2, "{message}");
    message
}

#[test]
fn mistakes_are_refused_with_their_place() {
    let mistakes = [
        (r#""root""#, r#""rot""#),
        (r#""root":"top","#, ""),
        (r#""root":"top""#, r#""root":"0""#),
        (r#""root":"top""#, r#""root":"tops""#),
        (r#""schema":"sedris.transmittal/1","#, ""),
        (r#""corner":"0""#, r#""corner":"0","corner":"2""#),
        (r#""corner":"0""#, r#""corner":"1""#),
        (r#""id":"2""#, r#""id":"0""#),
        (r#""id":"table""#, r#""id":"2""#),
        (r#""id":"2""#, r#""id":"2","id":"3""#),
        (r#""id":"2""#, r#""id":"\u001b[2J""#),
        (r#""id":"2""#, r#""\u001b[2J":"2""#),
        ("LSR 3D Location", "LSR 3D Locaton"),
        ("coordinate", "cordinate"),
        (r#""name":"Small""#, r#""name":"Small","name":"Large""#),
        ("[1,-0,2.5]", "[1,null,2.5]"),
        ("[1,-0,2.5]", "[1,2.5]"),
        ("[1,-0,2.5]", "[1,NaN,2.5]"),
        ("[1,-0,2.5]", "[1,0,2.5,]"),
        ("2.0", "2.5"),
        ("LINEAR", "LINAER"),
        (r#"{"to":"0"}"#, r#""0""#),
        (r#"{"to":"0"}"#, r#"["0",null]"#),
        (r#"{"to":"0"}"#, r#"{"to":"9"}"#),
        (r#"{"to":"0"}"#, r#"{"to":"0","link":"tabel"}"#),
        (r#"{"to":"0"}"#, r#"{"to":{"urn":"urn:a"}}"#),
        (r#""components":[{"to":"2"}]"#, r#""aggregates":[{"to":"2"}]"#),
        (r#""components":[{"to":"2"}],"#, ""),
        ("[[1,2,null]]", "[[1,2]]"),
        ("[[1,2,null]]", "[]"),
        ("[[1,2,null]]", "[[1,2,-3]]"),
        (r#""faces":[[1,2,null]]"#, r#""levels":["00"]"#),
        (r#""faces":[[1,2,null]]"#, r#""levels":["0"]"#),
        ("counts", "numbers"),
        ("[7,null]", "[7]"),
        ("[7,null]", "[7,-1]"),
        ("\n]\n}\n", ""),
        ("\n]\n}\n", "]}{}"),
    ];
    let transcript = mistakes.map(|(right, wrong)| {
        assert!(SMALL.contains(right), "{right}");
        format!(
            "{} => {wrong}\n{}",
            right.trim().replace('\n', ""),
            refusal(SMALL.replacen(right, wrong, 1))
        )
    });
    insta::assert_snapshot!(transcript.join("\n"));
}

#[test]
fn other_files_are_told_apart() {
    let report = clean_stdout(run(SMALL, "info", &["--format", "json"]));
    let utf16 = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        ("a newer version", br#"{"objects":[{"new":1}],"schema":"sedris.transmittal/2"}"#.into()),
        ("a report", report.into_bytes()),
        ("glTF", br#"{"accessors":[],"asset":{"version":"2.0"}}"#.into()),
        ("settings", br#"{"name":"web"}"#.into()),
        ("a list", b"[1, 2]".into()),
        ("nothing", Vec::new()),
        ("the text form", b"drm 1".into()),
        ("UTF-16", utf16),
        ("deep nesting", SMALL.replace("[1,-0,2.5]", &"[".repeat(100_000)).into_bytes()),
    ];
    let transcript = files.map(|(name, content)| format!("{name}\n{}", refusal(content)));
    insta::assert_snapshot!(transcript.join("\n"));
}
