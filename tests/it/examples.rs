//! The examples in `transmittals/` are sound, and do what their comments say.

use std::fs;

use insta_cmd::assert_cmd_snapshot;

use crate::support::{documents, open_as, project, project_text, sedris};

#[test]
fn only_the_broken_one_has_findings() {
    let mut count = 0;
    for entry in fs::read_dir(project("transmittals")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "drm") {
            let output = sedris(["lint", "--format", "json"]).arg(&path).output().unwrap();
            let findings = documents(&output.stdout)[0]["files"][0]["findings"].take();
            let is_clean = findings.as_array().unwrap().is_empty();
            assert_eq!(is_clean, !path.ends_with("broken.drm"), "{path:?}: {findings:#}");
            count += 1;
        }
    }
    assert_eq!(count, 9);
}

#[test]
fn broken() {
    assert_cmd_snapshot!(sedris(["lint", "transmittals/broken.drm"]));
}

#[test]
fn minimal() {
    assert_cmd_snapshot!(sedris(["lights", "transmittals/minimal.drm", "--set", "lamp_on=true"]));
}

#[test]
fn street() {
    assert_cmd_snapshot!(sedris(["lights", "transmittals/street.drm"]));
}

#[test]
fn building() {
    assert_cmd_snapshot!(sedris(["lights", "transmittals/building.drm"]));
}

#[test]
fn airfield() {
    for (name, night, runway) in
        [("day", false, true), ("night", true, true), ("dark", true, false)]
    {
        let mut command = sedris(["lights", "transmittals/airfield.drm"]);
        command.args(["--set", &format!("night={night}")]);
        command.args(["--set", &format!("runway_lights={runway}")]);
        assert_cmd_snapshot!(format!("airfield_{name}"), command);
    }
}

#[test]
fn the_manuals_examples_can_be_read() {
    let manual = project_text("docs/text-form.md");
    let examples: Vec<_> =
        manual.split("```").filter_map(|part| part.strip_prefix("drm")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        open_as("example.drm", example).unwrap_or_else(|error| panic!("{error}"));
    }
}
