//! `sedris lint`, against the model-labelled corpus and through the binary.

use insta_cmd::assert_cmd_snapshot;
use sedris::lint::{self, Severity};

use crate::support::{assert_conforms, documents, open_as, project, project_text, sedris, shared};

fn case(name: &str) -> String {
    format!("tests/data/lint/cases/{name}.stf")
}

/// Every case of a registered rule is caught, and draws no error that its label does not allow.
#[test]
fn the_corpus_passes() {
    let table = project_text("tests/data/lint/cases.tsv");
    let (mut checked, mut failures) = (0, Vec::new());
    for row in table.lines().skip(1) {
        let [name, rule, objects, _, note] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("a row has five columns: {row}");
        };
        let is_clean = rule == "-";
        let is_registered = lint::rules().any(|known| known.id() == rule);
        let also = note.split_once("Also:").map_or("", |(_, also)| also);
        let document = sedris::open(project(&case(name))).unwrap();
        let findings = lint::check(&document, &Default::default());

        let is_caught = findings.iter().any(|finding| {
            let id = finding.id().map(|id| id.to_string()).unwrap_or_default();
            finding.rule().id() == rule && objects.split(';').any(|object| object == id)
        });
        // Until a constraint has its rule, a field that breaks it is a `field-value`.
        let is_fair = |id: &str| {
            id == rule || also.contains(id) || (!is_clean && !is_registered && id == "field-value")
        };
        let errors = findings.iter().filter(|finding| finding.severity() == Severity::Error);
        let has_false_alarm = errors.map(|error| error.rule().id()).any(|id| !is_fair(id));
        if has_false_alarm || (is_registered && !is_caught) {
            failures.push(format!("{name}, labelled {rule}: {findings:#?}"));
        }
        checked += usize::from(is_clean || is_registered);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(checked > 100, "only {checked} cases have a rule");
}

#[test]
fn a_fault_is_explained() {
    assert_cmd_snapshot!(sedris(["lint", &case("light-under-polygon")]));
}

#[test]
fn warnings_alone_do_not_fail() {
    let files = [case("clean-base"), case("light-radius-zero")];
    assert_cmd_snapshot!(sedris(["lint", &files[0], &files[1]]));
}

#[test]
fn json_names_the_object_and_its_path() {
    assert_cmd_snapshot!(sedris(["lint", "--format", "json", &case("light-radius-negative")]));
}

#[test]
fn damage_is_reported_once() {
    let files = ["missing_union", "short_mesh_run"];
    let [record, bulk] = files.map(|name| format!("tests/data/stf/damaged/{name}.stf"));
    let output = sedris(["lint", "--format=json", &record, &bulk]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    for file in documents(&output.stdout)[0]["files"].as_array().unwrap() {
        let findings = file["findings"].as_array().unwrap().iter();
        assert_eq!(findings.filter(|finding| finding["rule"] == "damaged-object").count(), 1);
    }
}

#[test]
fn each_other_transmittal_is_one_warning() {
    let document = sedris::open(project("tests/data/stf/itr_main.stf")).unwrap();
    let findings = lint::check(&document, &Default::default());
    let unresolved = findings.iter().filter(|it| it.rule().id() == "unresolved-reference");
    assert_eq!(unresolved.map(|it| it.severity()).collect::<Vec<_>>(), [Severity::Warning]);
}

#[test]
fn the_thread_count_does_not_matter() {
    let run = |threads| {
        let mut command = sedris(["lint", "tests/data/stf/all_classes_c.stf"]);
        String::from_utf8(command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout)
    };
    let text = run("1").unwrap();
    assert!(text.contains("not shown; --all lists them"), "{text}");
    assert_eq!(text, run("4").unwrap());
}

#[test]
fn a_file_that_cannot_be_opened_does_not_stop_the_rest() {
    let arguments = ["lint", "--format=json", "absent.stf", &case("instance-deleted-model")];
    let output = sedris(arguments).output().unwrap();
    let report = &documents(&output.stdout)[0];
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(report["unopened"][0]["path"], "absent.stf");
    assert_eq!(report["files"][0]["findings"][0]["rule"], "dangling-reference");
    assert_conforms("lint", [report]);
}

#[test]
#[ignore = "needs the conformance data"]
fn the_benchmark_scene_has_no_errors() {
    let document = sedris::open(shared("bench/city.stf")).unwrap();
    assert_eq!(lint::check(&document, &Default::default()).count(Severity::Error), 0);
}

#[test]
fn advice_keeps_content_and_says_where_it_can_go() {
    let text = "drm 1\nTransmittal Root { Environment Root {
        Union Of Features; Union Of Features
        Union Of Primitive Geometry @room { Polygon { Infinite Light; Model(name: \"m\") } }
    } }";
    let document = open_as("a.drm", text).unwrap();
    let findings = lint::check(&document, &Default::default());
    let advice: Vec<_> = findings.iter().map(|finding| finding.mend()).collect();
    for expected in [
        "group them under one Union Of Features",
        "move it to an aggregate that may have it, such as Union Of Primitive Geometry room",
        "move the component to an aggregate that may have it, such as one of class Model Library",
    ] {
        assert!(advice.contains(&expected), "{expected}: {advice:#?}");
    }
}
