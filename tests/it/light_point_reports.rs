//! What `info`, `lights` and `diff --lights` say of light points.

use serde_json::{Value, json};

use crate::support::{
    Folder, assert_conforms, complaint, documents, lights, lights_jsonl, project_text, sedris,
    stdout,
};

const APPROACH: &str = "transmittals/approach.drm";

fn json_of(schema: &str, line: &str) -> Value {
    let text = stdout(sedris(line.split(' ')).arg("--format=json"));
    let document = documents(text.as_bytes()).remove(0);
    assert_conforms(schema, [&document]);
    document
}

/// The exit status, and what differs in light points once the first `old` is `new`.
fn edited(old: &str, new: &str) -> (i32, Value) {
    let text = project_text(APPROACH);
    assert!(text.contains(old), "{old}");
    let folder = Folder::with("new.drm", text.replacen(old, new, 1));
    folder.write("old.drm", text);
    let output = folder.command("diff old.drm new.drm --lights --format=json").output().unwrap();
    let report = documents(&output.stdout).remove(0);
    assert_conforms("diff", [&report]);
    let rows = report["lighting"]["light_points"].as_array().into_iter().flatten();
    let edits = rows.flat_map(|row| {
        let edits = row["edits"].as_array().unwrap().iter();
        edits.map(|it| {
            json!([row["old"]["id"], row["new"]["id"], it["aspect"], it["old"], it["new"]])
        })
    });
    (complaint(&output).0, edits.collect())
}

#[test]
fn info_counts_what_is_stored() {
    let points = &json_of("info", &format!("info {APPROACH}"))["light_points"];
    assert_eq!([&points["properties"], &points["switched"], &points["off"]], [16, 13, 0]);
    assert_eq!(points["behaviours"]["Blend Directional Light"], 4);
    assert!(stdout(&mut sedris(["info", APPROACH])).contains("Light points: 16 Light Rendering"));
}

#[test]
fn lights_counts_them_by_state_and_by_row() {
    let counts = |schema, flags| {
        json_of(schema, &format!("lights {APPROACH} {flags}"))["light_points"].take()
    };
    let dark = json!({"total": 116, "on": 3, "off": 113, "invalid": 0});
    assert_eq!(counts("lights", "--summary --set runway_lights=false"), dark);
    assert_eq!(counts("lights-list", "--list --set runway_lights=false"), dark);
    assert_eq!(counts("lights", "--below papi")["total"], 4);
    assert_eq!(counts("lights", "--below runway"), Value::Null);
    assert_eq!(lights_jsonl(APPROACH, "--primitive edge_north")[0]["light_points"], 24);
    assert!(stdout(&mut lights(APPROACH, "")).contains("Line (24 light points)"));
    assert!(stdout(&mut lights(APPROACH, "--list")).contains("116 light points: 116 on, 0 off"));
}

#[test]
fn a_file_without_them_has_no_word_of_them() {
    for command in ["info", "lights", "lights --list", "diff --lights transmittals/minimal.drm"] {
        for format in ["--format=text", "--format=json"] {
            let text =
                stdout(sedris(command.split(' ')).args(["transmittals/minimal.drm", format]));
            assert!(!text.to_lowercase().replace('_', " ").contains("light point"), "{command}");
        }
    }
}

#[test]
fn diff_names_each_aspect() {
    let changed = |id, aspect, old: Value, new: Value| (1, json!([[id, id, aspect, old, new]]));
    assert_eq!(
        edited("@crossbar(count: 10)", "@crossbar(count: 12)"),
        changed("crossbar", "count", json!(10), json!(12))
    );
    assert_eq!(
        edited("(-570, 0, 1)", "(-570, 0, 2.5)"),
        changed("flasher_1", "position", json!([-570.0, 0.0, 1.0]), json!([-570.0, 0.0, 2.5]))
    );
    assert_eq!(
        edited("candela_value: 14000", "candela_value: 140"),
        changed("flasher_1", "candela", json!(14000.0), json!(140.0))
    );
    assert_eq!(
        edited("candela_value: 14000", "active_light_value: false, candela_value: 14000"),
        changed("flasher_1", "state", json!("on"), json!("off"))
    );
    assert_eq!(
        edited("duration: 0.05", "duration: 0.25"),
        changed("flasher_1", "behaviour", json!(0.05), json!(0.25))
    );
    assert_eq!(
        edited("@green; @red_otherwise", "@green"),
        (
            1,
            json!([
                ["threshold_east", "threshold_east", "colour", [1.0, 0.0, 0.0], null],
                ["threshold_east", "threshold_east", "colour", 1.0, null],
            ])
        )
    );
    assert_eq!(edited("(-570, 0, 1)", "(-570, 0, 1.0001)"), (1, json!([])));
}

#[test]
fn diff_lists_what_is_added_and_removed() {
    let extra = "Point @extra { LSR 3D Location(9, 9, 9) }\nLine @edge_north";
    assert_eq!(edited("Line @edge_north", extra), (1, json!([[null, "extra", "count", 0, 1]])));

    let folder = Folder::with("old.drm", project_text(APPROACH).replace("Line @edge_north", extra));
    folder.write("new.drm", project_text(APPROACH));
    let text = folder.command("diff old.drm new.drm --lights").output().unwrap().stdout;
    let end = "(extra; removed)\n    count: 1 → 0\n\nThe light points of 1 primitive differ.\n";
    assert!(text.ends_with(end.as_bytes()), "{}", String::from_utf8_lossy(&text));
}

#[test]
fn a_conversion_has_the_same_light_points() {
    let folder = Folder::with("approach.drm", project_text(APPROACH));
    for copy in ["copy.stf", "copy.json", "copy.drm"] {
        stdout(&mut folder.command(&format!("convert approach.drm {copy}")));
        stdout(&mut folder.command(&format!("diff approach.drm {copy} --lights")));
    }
}
