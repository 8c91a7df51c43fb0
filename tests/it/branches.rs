//! Branch selection. Each branch of a fixture holds one Point, named for the branch.

use insta::assert_snapshot;
use sedris::light::{Lighting, Options};

use crate::support::{complaint, lights, lights_jsonl, open_as, sedris, stdout};

fn file(fixture: &str) -> String {
    format!("tests/data/branches/{fixture}.drm")
}

#[track_caller]
fn assert_rows(fixture: &str, cases: &[(&str, &str)]) {
    for (flags, expected) in cases {
        let rows = lights_jsonl(&file(fixture), flags);
        let ids: Vec<_> = rows.iter().map(|row| row["primitive"].as_str().unwrap()).collect();
        assert_eq!(ids.join(" "), *expected, "{flags}");
    }
}

fn transcript(runs: &[(&str, &str)]) -> String {
    let run = |&(fixture, flags)| {
        let output = lights(&file(fixture), flags).args(["--format", "jsonl"]).output().unwrap();
        let (status, said) = complaint(&output);
        format!("$ {fixture} {flags}\n{}exit {status}\n", said.replace("tests/data/branches/", ""))
    };
    runs.iter().map(run).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_distance_takes_one_level_even_at_an_end_point_or_in_a_fade() {
    assert_rows(
        "distance",
        &[
            ("", "near far leaves billboard planks box"),
            ("--distance 0", "near leaves planks"),
            ("--distance 109", "near leaves planks"),
            ("--distance 110", "near billboard planks"),
            ("--distance 300", "near billboard box"),
            ("--distance 500", "far billboard box"),
            ("--distance 2000", "box"),
            ("--lod finest", "near leaves planks"),
            ("--lod Coarsest", "far billboard box"),
            ("--lod coarsest --distance 5", "near leaves planks"),
        ],
    );
}

#[test]
fn a_light_on_a_dropped_branch_is_not_in_the_scene() {
    let said = |flags| stdout(lights(&file("distance"), flags).args(["--format", "jsonl"]));
    assert!(said("").contains("far_lamp"));
    let near = said("--distance 10");
    assert!(near.contains("near_lamp") && !near.contains("far_lamp"), "{near}");
}

#[test]
fn every_kind_of_level_has_a_finest_and_a_coarsest() {
    assert_rows(
        "levels",
        &[
            ("--lod finest", "first town ten_metres inside west east_detail"),
            ("--lod coarsest", "second county arc_second outside whole"),
            ("--lod coarsest --distance 1", "second county arc_second outside whole"),
        ],
    );
}

#[test]
fn a_state_is_a_number_a_boolean_or_a_label() {
    assert_rows(
        "states",
        &[
            (
                "--state general_damage_fraction=0.5",
                "tower_ruin tower_ruin shed_ruin open shut bright dim",
            ),
            (
                "--state GENERAL_DAMAGE_FRACTION=0.49 --state APERTURE_OPEN=True --state active",
                "tower_whole tower_whole shed_whole open dim",
            ),
            (
                "--state active --state LIGHTING_CHARACTERIZATION=brightly-lit",
                "tower_ruin tower_whole shed_whole shut bright",
            ),
        ],
    );
}

#[test]
fn each_instance_follows_its_own_control_link() {
    assert_rows(
        "states",
        &[
            ("--state active --set damage=0.1", "tower_ruin tower_whole shed_whole shut dim"),
            ("--state active --set DAMAGE=1", "tower_ruin tower_ruin shed_ruin shut dim"),
            // No branch is for 7: a tower falls back on its stored state, and the shed shows nothing.
            ("--state active --set damage=7", "tower_ruin tower_whole shut dim"),
        ],
    );
}

#[test]
fn times_are_labels_or_dates() {
    assert_rows(
        "times",
        &[
            ("--time dusk", "night wheat snow fair bonfire"),
            ("--time day --time winter", "day snow fair bonfire"),
            ("--time 2026-06-20T23:59:59", "day night wheat fair"),
            ("--time 2026-06-21", "day night wheat bonfire"),
            ("--time 2026-06-21T01:00+02:00", "day night wheat fair"),
            ("--time 2026-06-21T23:00Z --time winter", "day night snow bonfire"),
            ("--time 2031-01-15", "day night snow"),
        ],
    );
}

#[test]
fn frames_and_alternates_count_from_one() {
    assert_rows(
        "sequences",
        &[("--frame 1 --alternate 2", "north furled solid"), ("--frame 3", "south drawn solid")],
    );
}

#[test]
fn paths_are_counted_after_selection() {
    let mut text = "drm 1\nTransmittal Root { Environment Root { @level0 } }\n".to_owned();
    for level in 0..60 {
        let next = level + 1;
        text += &format!(
            "State Related Geometry @level{level}(state_tag: APERTURE_OPEN, active_state_value: BOOLEAN(true)) {{
               [State Data(BOOLEAN(true))] @level{next}; [State Data(BOOLEAN(false))] @level{next}
               State Control Link(mismatch_behaviour: NONE) {{ Literal(BOOLEAN(false)) }}
             }}\n"
        );
    }
    text += "Union Of Primitive Geometry @level60 { Point { LSR 3D Location(0, 0, 0) } }";
    let document = open_as("doubling.drm", text).unwrap();
    let rows = |options| Lighting::new(&document, &options).map(|lighting| lighting.rows().count());
    assert!(rows(Options::default()).unwrap_err().to_string().contains("which is the limit"));
    assert_eq!(rows(Options::default().active_states()).unwrap(), 1);
    assert_eq!(rows(Options::default().state("APERTURE_OPEN", true)).unwrap(), 1);
}

#[test]
fn several_branches_or_none_are_warned_of() {
    assert_snapshot!(transcript(&[
        ("distance", ""),
        ("distance", "--distance 10"),
        ("distance", "--distance 1500"),
        ("levels", ""),
        ("states", ""),
        ("states", "--state active"),
        ("states", "--state active --set damage=7"),
        ("times", ""),
        ("sequences", "--frame 3"),
        ("ignored", ""),
    ]));
}

#[test]
fn a_selector_that_matches_nothing_is_an_error() {
    assert_snapshot!(transcript(&[
        ("distance", "--distance 9000"),
        ("distance", "--distance -1"),
        ("distance", "--time night"),
        ("distance", "--state active"),
        ("states", "--lod finest"),
        ("states", "--state damage=1"),
        ("states", "--state colour=red"),
        ("states", "--state APERTURE_OPEN=ajar"),
        ("states", "--state APERTURE_OPEN=true --state aperture_open=false"),
        ("states", "--state LIGHTING_CHARACTERIZATION=dim_lit"),
        ("states", "--state LIGHTING_CHARACTERIZATION=lights_off"),
        ("states", "--state GENERAL_DAMAGE_FRACTION=50"),
        ("states", "--set damage=1 --set Damage=0"),
        ("times", "--time nihgt"),
        ("times", "--time dawn"),
        ("times", "--time 2026-02-30"),
        ("sequences", "--frame 4"),
        ("sequences", "--alternate 0"),
    ]));
}

#[test]
fn diff_selects_only_with_lights() {
    let file = "tests/data/branches/distance.drm";
    let diff = || sedris(["diff", file, file, "--distance", "10"]);
    assert!(complaint(&diff().output().unwrap()).1.contains("--lights"));
    assert!(diff().arg("--lights").output().unwrap().status.success());
}
