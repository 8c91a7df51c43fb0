//! A pilot sees the lights of `transmittals/approach.drm` as its comments say.

use serde_json::Value;

use crate::support::{documents, sedris, stdout};

const WHITE: [f64; 3] = [1.0, 1.0, 1.0];
const RED: [f64; 3] = [1.0, 0.0, 0.0];
const GREEN: [f64; 3] = [0.0, 1.0, 0.0];

/// The eye on the centre line, `distance` metres before the PAPI and `degrees` above it.
fn slope(distance: f64, degrees: f64) -> [f64; 3] {
    [300.0 - distance, 0.0, 1.0 + distance * degrees.to_radians().tan()]
}

fn look([x, y, z]: [f64; 3], flags: &str) -> Vec<Value> {
    let mut command = sedris(["light-points", "transmittals/approach.drm", "--format", "jsonl"]);
    command.arg(format!("--eye={x},{y},{z}")).args(flags.split_whitespace());
    documents(stdout(&mut command).as_bytes())
}

fn colours(rows: &[Value]) -> Vec<[f64; 3]> {
    rows.iter().map(|row| serde_json::from_value(row["colour"].clone()).unwrap()).collect()
}

fn seen(rows: &[Value]) -> Vec<&str> {
    let seen = rows.iter().filter(|row| row["seen"] == true);
    seen.map(|row| row["primitive"].as_str().unwrap()).collect()
}

#[test]
fn the_papi_shows_one_more_white_above_each_setting() {
    for (unit, setting) in [150.0, 170.0, 190.0, 210.0].into_iter().enumerate() {
        for (minutes, whites) in [(setting - 2.0, unit), (setting + 2.0, unit + 1)] {
            let mut expected = [RED; 4];
            expected[..whites].fill(WHITE);
            let rows = look(slope(3000.0, minutes / 60.0), "--below papi");
            assert_eq!(colours(&rows), expected, "from {minutes}'");
        }
    }
}

#[test]
fn the_papi_shows_two_white_and_two_red_all_down_the_slope() {
    for distance in [400.0, 1000.0, 7000.0] {
        let rows = look(slope(distance, 3.0), "--below papi");
        assert_eq!(colours(&rows), [WHITE, WHITE, RED, RED], "from {distance} m");
    }
}

#[test]
fn the_near_threshold_is_green_and_the_far_one_red() {
    let from = |eye| colours(&look(eye, "--below threshold_lights"));
    assert_eq!(from(slope(1000.0, 3.0)), [[GREEN; 16], [RED; 16]].concat());
    assert_eq!(from([2500.0, 0.0, 50.0]), [[RED; 16], [GREEN; 16]].concat());
}

#[test]
fn one_flash_runs_towards_the_runway() {
    for (number, when) in (1..).zip([0.525, 0.575, 0.625, 0.675, 0.725]) {
        let rows = look(slope(3000.0, 3.0), &format!("--when {when}"));
        let mut flashes = seen(&rows);
        flashes.retain(|id| id.starts_with("flasher"));
        assert_eq!(flashes, [format!("flasher_{number}")]);
    }
}

#[test]
fn the_beacon_shows_each_colour_in_turn_until_the_hangar_hides_it() {
    let at = |when: f64| look(slope(5000.0, 3.0), &format!("--below beacon --when {when}"));
    assert_eq!(seen(&at(0.0)), ["beacon_white"]);
    assert_eq!(seen(&at(1.25)), [""; 0]);
    assert_eq!(seen(&at(2.5)), ["beacon_green"]);
    let near = look(slope(1000.0, 3.0), "--below beacon");
    assert_eq!(near.iter().map(|row| &row["reason"]).collect::<Vec<_>>(), ["hidden"; 2]);
}

#[test]
fn the_switch_leaves_only_the_beacon_and_the_obstruction_light() {
    let rows = look(slope(5000.0, 3.0), "--set runway_lights=false");
    assert_eq!(seen(&rows), ["beacon_white", "beacon_green", "obstruction_light"]);
}
