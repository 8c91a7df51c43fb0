//! The rules for lighting that is legal but almost surely a mistake.

use std::path::Path;

use sedris::lint::{self, Options};

use crate::support::{documents, project, project_text, sedris};

const RULES: [&str; 7] = [
    "useless-light",
    "black-light",
    "idle-override",
    "override-leaves-dark",
    "light-misses-scope",
    "duplicate-light",
    "light-budget",
];

/// The rule and object of each finding of these rules.
fn found(path: &Path) -> Vec<(&'static str, String)> {
    let document = sedris::open(path).unwrap_or_else(|error| panic!("{error}"));
    let findings = lint::check(&document, &Options::default());
    let of_lighting = findings.iter().filter(|finding| RULES.contains(&finding.rule().id()));
    of_lighting.map(|finding| (finding.rule().id(), finding.id().unwrap().to_string())).collect()
}

/// A rule's file has faulty and sound cases. No other of these rules may speak up about them.
#[track_caller]
fn assert_finds(rule: &'static str, objects: &[&str]) {
    let expected: Vec<_> = objects.iter().map(|&object| (rule, object.to_owned())).collect();
    assert_eq!(found(&project(&format!("tests/data/lighting-lint/{rule}.drm"))), expected);
}

#[test]
fn lights_that_affect_nothing() {
    assert_finds("useless-light", &["never_near", "far", "far_switched", "alone", "smothered"]);
}

#[test]
fn black_lights() {
    assert_finds("black-light", &["black"]);
}

#[test]
fn overrides_with_nothing_to_override() {
    assert_finds("idle-override", &["wrong_kind", "beside"]);
}

#[test]
fn overrides_that_leave_primitives_dark() {
    assert_finds("override-leaves-dark", &["short"]);
}

#[test]
fn lights_that_miss_their_scope() {
    assert_finds("light-misses-scope", &["astray", "astray_override"]);
}

#[test]
fn duplicate_lights() {
    assert_finds("duplicate-light", &["copy", "second_post"]);
}

#[test]
fn the_budget_counts_lights_that_are_on_together() {
    let over = |budget: &str| {
        let file = "tests/data/lighting-lint/light-budget.drm";
        let output = sedris(["lint", file, "--format=json", "--light-budget", budget]).output();
        let report = &documents(&output.unwrap().stdout)[0];
        let findings = report["files"][0]["findings"].as_array().unwrap().iter();
        let over = findings.filter(|finding| finding["rule"] == "light-budget");
        over.map(|finding| finding["object"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(over("0"), ["plain", "levels", "switched", "overridden"]);
    assert_eq!(over("1"), ["plain", "levels", "switched"]);
    assert_eq!(over("2"), ["plain"]);
    assert_eq!(over("3"), [""; 0]);
}

#[test]
fn the_examples_draw_no_warning() {
    for name in ["airfield", "building", "minimal", "street"] {
        assert_eq!(found(&project(&format!("transmittals/{name}.drm"))), [], "{name}");
    }
}

#[test]
fn the_sound_clean_cases_draw_no_warning() {
    let table = project_text("tests/data/lint/cases.tsv");
    let names = table.lines().filter_map(|row| row.split('\t').next());
    let clean: Vec<_> = names.filter(|name| name.starts_with("clean-")).collect();
    assert!(clean.len() > 10);
    for name in clean {
        let found = found(&project(&format!("tests/data/lint/cases/{name}.stf")));
        let rules: Vec<_> = found.into_iter().map(|(rule, _)| rule).collect();
        // This one is legal, but its spot is aimed past the only polygon.
        let expected = (name == "clean-spot-oblique").then_some("light-misses-scope");
        assert_eq!(rules, expected.as_slice(), "{name}");
    }
}
