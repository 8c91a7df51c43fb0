//! The text that `sedris convert` prints.

use std::fs;
use std::path::Path;

use crate::support::{Folder, complaint, project, project_text, sedris};

fn printed(input: &Path) -> String {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.drm");
    let output = sedris(["convert"]).args([input, &out]).output().unwrap();
    assert_eq!(complaint(&output).0, 0, "{input:?}: {}", complaint(&output).1);
    fs::read_to_string(out).unwrap()
}

fn reprinted(text: &str) -> String {
    printed(&Folder::with("in.drm", text).path("in.drm"))
}

fn example(name: &str) -> String {
    project_text(&format!("transmittals/{name}.drm"))
}

#[test]
fn an_example() {
    insta::assert_snapshot!(reprinted(&example("street")));
}

#[test]
fn matrices_externals_and_bulk_data() {
    insta::assert_snapshot!(reprinted(
        r#"drm 1
        urn "urn:x-sedris:example:parts:1"
        Transmittal Root(name: "caf\xe9") {
          World 3x3(1, 0, 0, 0, -0, -1, 0, 1, nan)
          Model Library published models {
            component of external("urn:b", "second"); component of external("urn:a", "first")
          }
          Mesh Face Table(mesh_face_count: 2, maximum_vertices_per_face: 4) {
            faces [[1, 2, 3, 0], [none, none, none, none]]
          }
        }"#
    ));
}

#[test]
fn printed_text_prints_as_itself() {
    for sample in ["all_classes_c", "images", "itr_main", "quirks_cpp", "strings", "tables_c"] {
        let text = printed(&project(&format!("tests/data/stf/{sample}.stf")));
        assert!(reprinted(&text) == text, "{sample} changed");
    }
}

#[test]
fn names_and_the_way_an_association_is_stated_do_not_matter() {
    let original = example("minimal");
    let restated = original
        .replace("<-> @lamp_on", "-> @lamp_on")
        .replace("Interface Template {", "Interface Template @inputs {")
        .replace("BOOLEAN,\n          )", "BOOLEAN) { -> @inputs }")
        .replace("@lamp_on", "@switch");
    assert_eq!(reprinted(&restated), reprinted(&original));
}

#[test]
fn one_more_instance_adds_only_its_own_line() {
    let original = example("street");
    let anchor = "Geometry Model Instance @west_post";
    let added = "Geometry Model Instance { -> @lamp_post }\n";
    let after = reprinted(&original.replace(anchor, &format!("{added}{anchor}")));
    let before = reprinted(&original);
    assert_ne!(after, before);
    assert_eq!(after.replacen(&format!("      {added}"), "", 1), before);
}

#[test]
fn state_data_has_the_labels_of_the_organiser_that_defines_it() {
    let text = reprinted(
        "drm 1
        Transmittal Root {
          State Related Geometry(state_tag: SEASON, active_state_value: ENUMERATION(1)) {
            [State Data @shared(ENUMERATION(1))] Point
            [State Data(ENUMERATION(99))] Point
          }
          State Related Features(
            state_tag: LIGHTING_CHARACTERIZATION, active_state_value: ENUMERATION(1),
          ) {
            [@shared] Point
            [State Data(ENUMERATION(dimly_lit))] Point
            State Data(ENUMERATION(2))
          }
        }",
    );
    insta::assert_snapshot!(text);
    assert_eq!(reprinted(&text), text);
}

#[test]
fn unwritten_bulk_data_prints_the_same_after_stf_and_json() {
    let image =
        "Image(name: \"a\", mip_extents_array: [[1, 1, 1], [1, 1, 1]], image_signature: ALPHA,
        scan_direction: RIGHT_UP, scan_direction_z: NONE, component_data_type: UNSIGNED_INTEGER)";
    let described = "Table Property Description(meaning: ATTRIBUTE(LENGTH), value_type:";
    let text = format!(
        "drm 1
        Transmittal Root {{
          {image} {{ level \"00\"; level none }}
          {image} {{ level none; level none }}
          {image} {{ level none; level \"00\" }}
          Mesh Face Table(mesh_face_count: 1, maximum_vertices_per_face: 3) {{ faces none }}
          Property Table {{
            Enumeration Axis(axis_type: SEASON, axis_value_array: [SPRING, SUMMER])
            {described} SINGLE_COUNT); {described} COUNT)
            column [none, none]; column [none, none]
          }}
        }}"
    );
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("a.drm");
    fs::write(&source, text).unwrap();
    for other in ["stf", "json"].map(|extension| source.with_extension(extension)) {
        sedris::save(sedris::open(&source).unwrap().transmittal(), &other).unwrap();
        assert_eq!(printed(&other), printed(&source), "{other:?}");
    }
}
