//! `sedris tree`

use std::collections::BTreeSet;

use insta_cmd::assert_cmd_snapshot;

use crate::support::{assert_conforms, documents, project, sedris};

#[test]
fn links_labels_and_references() {
    assert_cmd_snapshot!(sedris(["tree", "tests/data/stf/itr_main.stf"]));
}

#[test]
fn a_depth_limit_says_what_it_hid() {
    assert_cmd_snapshot!(sedris(["tree", "transmittals/airfield.stf", "--depth", "2"]));
}

#[test]
fn fields_of_a_light() {
    assert_cmd_snapshot!(sedris([
        "tree",
        "transmittals/airfield.stf",
        "--from=0,1,42",
        "--fields"
    ]));
}

#[test]
fn long_records_take_several_lines() {
    let file = "transmittals/airfield.stf";
    assert_cmd_snapshot!(sedris(["tree", file, "--from=0,1,56", "--fields", "--depth=0"]));
}

#[test]
fn a_damaged_object_is_marked() {
    let file = "tests/data/stf/damaged/missing_union.stf";
    assert_cmd_snapshot!(sedris(["tree", file, "--from=0,0,18", "--fields"]));
}

#[test]
fn an_unknown_id_is_an_error() {
    assert_cmd_snapshot!(sedris(["tree", "tests/data/stf/itr_main.stf", "--from", "0,9,9"]));
}

#[test]
fn json_shows_each_object_once_or_counts_it() {
    for name in ["all_classes_c", "edited_c", "itr_main", "strings", "damaged/missing_union"] {
        let file = format!("tests/data/stf/{name}.stf");
        let total = sedris::open(project(&file)).unwrap().transmittal().objects().count();
        for option in ["--fields", "--depth=3"] {
            let mut command = sedris(["tree", &file, option, "--format", "json", "--no-links"]);
            let output = command.output().unwrap();
            let tree = documents(&output.stdout).remove(0);
            assert_conforms("tree", [&tree]);

            let nodes = tree["nodes"].as_array().unwrap().iter();
            let expanded: Vec<_> = nodes
                .filter(|it| it["class"].is_string() && it["role"] != "associate")
                .filter(|it| it["repeat"] != true)
                .map(|it| it["id"].as_str().unwrap())
                .collect();
            let count = |key: &str| tree["summary"][key].as_u64().unwrap() as usize;
            assert_eq!(expanded.len(), count("shown"), "{name} {option}");
            assert_eq!(BTreeSet::from_iter(&expanded).len(), expanded.len(), "{name} {option}");
            assert_eq!(count("shown") + count("hidden") + count("unreachable"), total);
        }
    }
}

#[test]
fn state_data_shows_its_organisers_labels() {
    let arguments = ["tree", "--fields", "--from", "sign", "tests/data/branches/states.drm"];
    let shown = String::from_utf8(sedris(arguments).output().unwrap().stdout).unwrap();
    assert!(shown.contains("ENUMERATION(BRIGHTLY_LIT)"), "{shown}");
}

#[test]
fn a_light_is_drawn_with_the_aggregates_that_share_it() {
    let file = "tests/data/lighting/shared-light.stf";
    let document = sedris::open(project(file)).unwrap();
    let light = document.transmittal().objects().find_map(sedris::graph::LightSource::new);
    let from = light.unwrap().id().to_string();
    assert_cmd_snapshot!(sedris(["tree", file, "--from", &from, "--fields", "--format=dot"]));
}

#[test]
fn a_drawing_has_link_objects_associations_and_references() {
    let file = "tests/data/stf/itr_main.stf";
    assert_cmd_snapshot!(sedris(["tree", file, "--no-links", "--format=dot"]));
}

#[test]
fn every_edge_of_a_drawing_joins_two_declared_nodes() {
    for name in ["all_classes_c", "itr_main", "strings", "damaged/missing_union"] {
        let file = format!("tests/data/stf/{name}.stf");
        for option in ["--fields", "--depth=3", "--from=0,0,18"] {
            let dot = sedris(["tree", &file, option, "--format=dot"]).output().unwrap().stdout;
            let dot = String::from_utf8(dot).unwrap();
            let (mut declared, mut joined) = (BTreeSet::new(), BTreeSet::new());
            for line in dot.lines().skip(4) {
                match line.split_whitespace().collect::<Vec<_>>()[..] {
                    [from, "->", to, ..] => joined.extend([from, to]),
                    [node, rest, ..] if rest.starts_with('[') => assert!(declared.insert(node)),
                    _ => {}
                }
            }
            assert!(!joined.is_empty() && joined == declared, "{name} {option}");
        }
    }
}
