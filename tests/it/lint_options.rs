//! `sedris lint` on folders, with settings, with a baseline, and as SARIF.

use std::fs;

use sedris::lint::{self, Options};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{assert_conforms, documents, project, sedris};

/// A folder to run in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit status, standard output and standard error.
    fn run(&self, line: &str) -> (i32, String, String) {
        let output = sedris(line.split(' ')).current_dir(self.0.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn lint(&self, arguments: &str) -> (i32, Value) {
        let (status, out, _) = self.run(&format!("lint --format=json {arguments}"));
        let report = documents(out.as_bytes()).remove(0);
        assert_conforms("lint", [&report]);
        (status, report)
    }
}

/// The minimal example, with more at the start of its room.
fn scene(more: &str) -> String {
    let text = fs::read_to_string(project("transmittals/minimal.drm")).unwrap();
    text.replace("@room {", &format!("@room {{\n{more}\n"))
}

/// A light that draws a warning, and an error too unless `red` is within 0 and 1.
fn lamp(red: f64) -> String {
    let colours = ["Ambient", "Diffuse", "Specular"].into_iter().zip([red, 1.0, 1.0]);
    let colours: String = colours
        .map(|(kind, red)| format!("{kind} Colour {{ RGB Colour({red}, 1, 1) }}\n"))
        .collect();
    format!("Positional Light(radius: 0) {{ {colours} LSR 3D Location(0, 0, 1) }}\n")
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn a_folder_yields_each_transmittal_once() {
    let desk = Desk::new();
    desk.write("d/z.drm", scene(""));
    desk.write("d/sub/other.json", "{ // not ours");
    desk.write("d/._z.stf", "hidden");
    desk.run("convert d/z.drm d/sub/a.stf");
    desk.run("convert d/z.drm d/b.json");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", desk.0.path().join("d/sub/loop")).unwrap();
    let (status, report) = desk.lint("d d/z.drm");
    assert_eq!(status, 0);
    let paths = column(&report["files"], "path").join(" ").replace('\\', "/");
    assert_eq!(paths, "d/b.json d/sub/a.stf d/z.drm");

    assert_eq!(desk.lint("d/sub/a_00000.stf d/sub/a.stf").0, 0);
    assert!(desk.run("lint d/sub/a_00000.stf").2.contains("open its root file"));

    fs::remove_file(desk.0.path().join("d/sub/a.stf")).unwrap();
    desk.write("d/b.json", &desk.read("d/b.json")[..200]);
    desk.write("empty/notes.txt", "");
    let (status, report) = desk.lint("d empty");
    let messages = column(&report["unopened"], "message");
    assert_eq!((status, messages.len()), (2, 3), "{messages:?}");
    assert!(messages[1].contains("no root file") && messages[2].contains("no transmittal"));
}

#[test]
fn flags_win_over_the_nearest_config() {
    let desk = Desk::new();
    desk.write("d/e/a.drm", scene(&lamp(1.0)));
    assert_eq!(desk.lint("d").0, 0);
    assert_eq!(desk.lint("d --deny-warnings").0, 1);
    desk.write("sedris.toml", "[lint]\ndeny-warnings = true\ntolerance = 1");
    assert_eq!(desk.lint("d").0, 1);
    assert_eq!(desk.lint("d --deny-warnings=false").0, 0);
    desk.write("d/sedris.toml", "\u{feff}[lint.severity]\r\ndegenerate-light = 'error'\r\n");
    let (status, report) = desk.lint("d");
    assert_eq!((status, &report["files"][0]["findings"][0]["severity"]), (1, &json!("error")));
    assert!(report["files"][0]["config"].as_str().unwrap().starts_with('d'));
    for flag in ["--no-config", "--ignore=degenerate-light", "--severity=degenerate-light=note"] {
        assert_eq!(desk.lint(&format!("d {flag}")).0, 0, "{flag}");
    }
    desk.write("quiet.toml", "[lint]\ndeny-warnings = true\nselect = ['field-value']");
    assert_eq!(desk.lint("d --config quiet.toml").0, 0);
    assert_eq!(desk.lint("d --config quiet.toml --select degenerate-light").0, 1);
}

#[test]
fn mistakes_in_a_config_have_a_place_and_advice() {
    let desk = Desk::new();
    let configs = [
        "ignore = []",
        "[lnit]",
        "[lint]\ndeny_warnings = true",
        "[lint]\nselect = [\n  'field-value',\n  'usless-light',\n]",
        "[lint]\nselect = []",
        "[lint]\nignore = 'field-value'",
        "[lint]\nignore = ['damaged-object']",
        "[lint]\ntolerance = -1",
        "[lint]\nlight-budget = -1",
        "[lint.severity]\nfield-value = 'warn'",
        "[lint",
    ];
    let messages = configs.map(|config| {
        desk.write("sedris.toml", config);
        let (status, out, message) = desk.run("lint a.drm --format json");
        assert_eq!((status, out.as_str()), (2, ""));
        message
    });
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn nothing_lets_damage_pass() {
    let desk = Desk::new();
    for name in ["missing_union.stf", "missing_union_00000.stf"] {
        desk.write(name, fs::read(project("tests/data/stf/damaged").join(name)).unwrap());
    }
    for flags in ["--select black-light", "--write-baseline b.json", "--baseline b.json"] {
        let (status, report) = desk.lint(&format!(". {flags}"));
        assert_eq!(status, 1);
        assert_eq!(column(&report["files"][0]["findings"], "rule"), ["damaged-object"]);
    }
    assert_eq!(desk.run("lint . --severity damaged-object=note").0, 2);
}

/// It fails if a rule relies on the checks of another, which do not run when that is left out.
#[test]
fn a_rule_finds_the_same_alone() {
    let cases = fs::read_dir(project("tests/data/lint/cases")).unwrap();
    let mut compared = 0;
    for document in cases.filter_map(|entry| sedris::open(entry.unwrap().path()).ok()) {
        let all = lint::check(&document, &Options::default());
        let all: Vec<_> = all.iter().collect();
        for expected in all.chunk_by(|a, b| a.rule().id() == b.rule().id()) {
            let (rule, mut options) = (expected[0].rule().id(), Options::default());
            options.select([rule]).unwrap();
            let alone = lint::check(&document, &options);
            let alone: Vec<_> = alone.iter().filter(|it| it.rule().id() == rule).collect();
            assert_eq!(format!("{alone:?}"), format!("{expected:?}"));
            compared += 1;
        }
    }
    assert!(compared > 50);
}

#[test]
fn a_baseline_survives_new_ids_and_fails_new_faults() {
    let desk = Desk::new();
    let verdict = |arguments: &str| {
        let flags = "--select field-value,degenerate-light --deny-warnings";
        let (status, report) = desk.lint(&format!("{arguments} {flags}"));
        let baseline = &report["files"][0]["baseline"];
        (status, baseline["accepted"].as_u64().unwrap(), baseline["stale"].as_u64().unwrap())
    };
    desk.write("a.drm", scene(&lamp(2.0)));
    assert_eq!(verdict("a.drm --write-baseline b.json"), (0, 2, 0));
    // Users keep these fingerprints: if they change, so must the version.
    insta::assert_snapshot!(desk.read("b.json"));

    let earlier = "Point { LSR 3D Location(1, 1, 0) }\n";
    desk.write("a.drm", scene(&(earlier.to_owned() + &lamp(2.0))));
    desk.run("convert a.drm renamed.stf");
    assert_eq!(verdict("renamed.stf --baseline b.json"), (0, 2, 0));
    assert_eq!(verdict("renamed.stf a.drm --baseline b.json"), (1, 0, 0));
    for (lamps, expected) in
        [(lamp(2.0).repeat(2), (1, 2, 0)), (lamp(3.0), (1, 0, 2)), (String::new(), (0, 0, 2))]
    {
        desk.write("a.drm", scene(&lamps));
        assert_eq!(verdict("a.drm --baseline b.json"), expected);
    }
}

#[test]
fn a_baseline_replaces_only_a_baseline_and_only_whole() {
    let desk = Desk::new();
    desk.write("a.drm", scene(""));
    let old = r#"{"schema": "sedris.baseline/0"}"#;
    desk.write("b.json", old);
    assert!(desk.run("lint a.drm --baseline b.json").2.contains("write the baseline again"));
    assert!(desk.run("lint a.drm --write-baseline a.drm").2.contains("is not a baseline"));
    assert_eq!(desk.run("lint a.drm absent.stf --write-baseline b.json").0, 2);
    assert_eq!((desk.read("a.drm"), desk.read("b.json")), (scene(""), old.into()));
}

#[test]
fn a_report_says_when_it_is_cut_short() {
    let desk = Desk::new();
    desk.write("a.drm", scene(&lamp(2.0).repeat(9)));
    let file = &desk.lint("a.drm --select field-value --max-per-rule 2").1["files"][0];
    assert_eq!(column(&file["findings"], "rule").len(), 2);
    assert_eq!(
        (&file["omitted"]["field-value"], &file["summary"]["errors"]),
        (&json!(7), &json!(9))
    );
    for (flag, end) in [("", "(5 not"), (" --max-per-rule=6", "(3 not"), (" --all", "9 errors;")] {
        let text = desk.run(&format!("lint a.drm --select field-value{flag}")).1;
        assert!(text.contains(end), "{text}");
    }
}

#[test]
fn sarif_has_places_fingerprints_and_notifications() {
    let desk = Desk::new();
    desk.write("d/é #1.drm", scene(&lamp(2.0).repeat(3)));
    let line = "lint d absent.stf --select field-value --max-per-rule 2 --format sarif";
    let (status, out, _) = desk.run(line);
    let run = &documents(out.as_bytes())[0]["runs"][0];
    assert_eq!((status, &run["invocations"][0]["executionSuccessful"]), (2, &json!(false)));
    let notifications = &run["invocations"][0]["toolExecutionNotifications"];
    assert_eq!(column(notifications, "level"), ["warning", "note", "error"]);
    let index = run["results"][0]["ruleIndex"].as_u64().unwrap() as usize;
    assert_eq!(run["tool"]["driver"]["rules"][index]["id"], "field-value");
    insta::assert_snapshot!(format!("{:#}", run["results"]));
}

#[test]
fn sarif_gives_a_binary_file_a_region_and_distinct_fingerprints() {
    let desk = Desk::new();
    desk.write("a.drm", scene(&lamp(2.0).repeat(2)));
    desk.run("convert a.drm a.stf");
    let (_, out, _) = desk.run("lint a.stf --select field-value --format sarif");
    let results = &documents(out.as_bytes())[0]["runs"][0]["results"];
    let hashes = [0, 1].map(|index| {
        let region = &results[index]["locations"][0]["physicalLocation"]["region"];
        assert_eq!(
            region,
            &json!({"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 2})
        );
        results[index]["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap()
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn the_summary_counts_what_settings_suppress() {
    let desk = Desk::new();
    desk.write("d/a.drm", scene(&lamp(2.0)));
    desk.write("d/b.drm", scene(""));
    let suppressed = |flags: &str| desk.lint(flags).1["files"][0]["suppressed"].clone();
    assert_eq!(suppressed("d"), Value::Null);
    assert_eq!(suppressed("d --severity degenerate-light=error --tolerance 0"), Value::Null);
    let expected = json!({
        "errors": 1, "warnings": 0, "notes": 0, "ignored": {"field-value": 1},
        "lowered": {"degenerate-light": 1}, "unchecked": [], "raised": {"tolerance": 5.0},
    });
    let flags = "d --ignore field-value --severity degenerate-light=note --tolerance 5";
    assert_eq!(suppressed(flags), expected);
    let unchecked = suppressed("d --select field-value")["unchecked"].clone();
    assert!(unchecked.as_array().unwrap().contains(&json!("degenerate-light")), "{unchecked}");

    let config =
        "[lint]\nignore = ['field-value']\ntolerance = 5\nseverity.degenerate-light = 'note'";
    desk.write("d/sedris.toml", config);
    assert_eq!(suppressed("d"), expected);
    let (status, text, _) = desk.run("lint d");
    let summary = "; 1 error suppressed (field-value); 1 finding lowered in severity \
                   (degenerate-light); tolerance raised to 5; settings from d";
    assert!(status == 0 && text.contains(summary), "{text}");
    assert!(text.ends_with("of 2 files, and suppressed or lowered 2 findings\n"), "{text}");
    assert!(desk.run("lint d --format sarif").1.contains("1 error suppressed (field-value)"));
}
