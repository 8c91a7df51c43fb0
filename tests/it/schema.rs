//! `sedris schema`

use insta_cmd::assert_cmd_snapshot;
use sedris::Class;
use serde_json::json;

use crate::support::{assert_conforms, complaint, documents, sedris, stdout};

#[test]
fn a_class() {
    assert_cmd_snapshot!(sedris(["schema", "Spot Light"]));
}

#[test]
fn nested_fields() {
    assert_cmd_snapshot!(sedris(["schema", "responsible", "party"]));
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let (status, message) = complaint(&sedris(["schema", "Spot Ligth"]).output().unwrap());
    assert_eq!(status, 2);
    assert!(message.ends_with("did you mean \"Spot Light\"?\n"), "{message}");
}

#[test]
fn the_hierarchy_has_each_class_under_its_superclass() {
    let text = stdout(&mut sedris(["schema"]));
    assert_eq!(text.lines().count(), Class::all().count());
    assert!(text.contains(
        "\n  Light Source (abstract)\n    Base Positional Light (abstract)\n      \
         Positional Light\n      Spot Light\n    Infinite Light\n"
    ));
    let json = sedris(["schema", "--format", "json"]).output().unwrap().stdout;
    assert_conforms("classes", &documents(&json));
}

#[test]
fn json_follows_its_schema() {
    let reports =
        ["Spot Light", "Model", "Polygon", "Keywords", "LOD Related Geometry"].map(|name| {
            documents(&sedris(["schema", name, "--format", "json"]).output().unwrap().stdout)
                .remove(0)
        });
    assert_conforms("class", &reports);
    assert_eq!(reports[0]["fields"][4]["name"], "radius");
    assert_eq!(reports[0]["fields"][4]["min"], json!({"value": 0.0, "exclusive": false}));
}

#[test]
fn a_search_finds_classes_labels_and_units() {
    assert_cmd_snapshot!(sedris(["schema", "--search", "spot", "LIGHT"]));
    let found =
        documents(stdout(&mut sedris(["schema", "--search=foot", "--format=json"])).as_bytes());
    assert_conforms("search", &found);
    let first = &found[0]["matches"][0];
    assert_eq!([&first["label"], &first["unit_class"]], ["FOOT", "LENGTH"]);
    let missed = stdout(&mut sedris(["schema", "--search", "runwey"]));
    assert_eq!(missed, "No class or EDCS label has RUNWEY; did you mean \"RUNWAY\"?\n");
}
