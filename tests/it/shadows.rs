//! `--shadows`, in `sedris lights` and on maps.

use insta_cmd::assert_cmd_snapshot;
use serde_json::{Value, json};

use crate::illuminance::{lamp, polygon, scene, square, union};
use crate::support::{Folder, assert_conforms, documents, lights, stdout};

fn lines(folder: &Folder, flags: &str) -> Vec<Value> {
    documents(
        stdout(&mut folder.command(&format!("lights scene.drm --explain --format jsonl {flags}")))
            .as_bytes(),
    )
}

/// Two floors that meet at x = 0, with a lamp over the near one.
fn rooms(more: &str) -> Folder {
    let near = polygon("@near", "-8,-4,0; 0,-4,0; 0,4,0; -8,4,0", "");
    let far = polygon("@far", "0,-4,0; 8,-4,0; 8,4,0; 0,4,0", "");
    scene("", &union(&[near, far, lamp("-3, 0, 2"), more.into()].concat()))
}

fn wall(head: &str, [from, to]: [f64; 2]) -> String {
    polygon(head, &format!("0,{from},0; 0,{from},3; 0,{to},3; 0,{to},0"), "")
}

#[test]
fn a_wall_hides_the_floor_behind_it_right_to_its_foot() {
    let folder = rooms(&(wall("@wall", [-4.0, 4.0]) + &square("@above", 1.0, 7.0, "")));
    let reasons = |flags| {
        lines(&folder, flags)
            .iter()
            .map(|row| row["reasons"][0]["reason"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(reasons(""), ["affects"; 4]);
    assert_eq!(reasons("--shadows"), ["affects", "shadowed", "affects", "facing-away"]);
    assert_eq!(reasons("--shadows none"), ["affects", "affects", "affects", "facing-away"]);

    let rows = lines(&folder, "--shadows");
    assert_conforms("lights-row", &rows);
    assert_eq!(rows[1]["reasons"][0]["blocker"], json!({"primitive": "wall", "via": []}));
    assert_eq!((&rows[0]["lights"][0]["factor"], &rows[1]["lights"]), (&json!(25.0), &json!([])));
    let summary = stdout(&mut folder.command("lights scene.drm --shadows --summary --format json"));
    assert_eq!(documents(summary.as_bytes())[0]["summary"]["lit"], 2);
}

#[test]
fn light_through_a_slit_is_found() {
    let folder = rooms(&(wall("", [-4.0, 1.3]) + &wall("", [1.4, 4.0])));
    let light = &lines(&folder, "--shadows --primitive far")[0]["lights"][0];
    let [x, y] = [0, 1].map(|axis| light["point"][axis].as_f64().unwrap());
    assert!((1.3..1.4).contains(&(3.0 * y / (x + 3.0))), "{light}");
}

#[test]
fn a_two_sided_polygon_faces_both_ways() {
    let both = "Rendering Properties(fill_method: CONSTANT, shading_method: FLAT, colour_binding: NORMAL, style: [SOLID], side: [FRONT, BACK])";
    let folder = rooms(&square("@above", 1.0, 7.0, both));
    assert_eq!(lines(&folder, "--shadows --primitive above")[0]["reasons"][0]["reason"], "affects");
}

#[test]
fn one_spot_is_explained() {
    let folder = rooms(&(wall("@wall", [-1.0, 1.0]) + &square("@above", 1.0, 7.0, "")));
    for (flags, reason) in [
        ("--at 3,0,0", "affects"),
        ("--at 3,0,0 --shadows", "shadowed"),
        ("--at 3,3,0 --shadows", "affects"),
        ("--at 900,0,0 --shadows", "out-of-range"),
        ("--at 0,0,7 --shadows", "affects"),
        ("--at 0,0,7 --shadows --primitive above", "facing-away"),
    ] {
        let samples = lines(&folder, flags);
        assert_conforms("lights-sample", &samples);
        assert_eq!(samples[0]["reasons"][0]["reason"], reason, "{flags}");
        assert_eq!(
            samples[0]["lights"].as_array().unwrap().len(),
            usize::from(reason == "affects"),
            "{flags}"
        );
    }
    let csv =
        stdout(&mut folder.command("lights scene.drm --at 3,0,0 --shadows --explain --format csv"));
    assert!(csv.ends_with(",500.0,true,by Polygon wall\n"), "{csv}");
    assert_cmd_snapshot!(lights("transmittals/apron.drm", "--shadows --at 49.5,-2,0 --explain"));
}
