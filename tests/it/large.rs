//! What makes large scenes cheap leaves their answers as they are.

use std::fs;

use sedris::light::Lighting;
use serde_json::Value;

use crate::illuminance::{lamp, polygon, scene, square, union};
use crate::support::{Folder, complaint, documents, stdout};
use crate::view_map::Picture;

/// Turned, mirrored and stretched, each with its place.
const MATRICES: [&str; 4] =
    ["1,0,0,0, 0,1,0,0", "0,-1,0,16, 1,0,0,0", "-1,0,0,0, 0,1,0,16", "2,0,0,64, 0,0.5,0,32"];

/// A concave roof and a wall: five triangles in all.
fn shed() -> String {
    let red = "Inline Colour { Primitive Colour { Diffuse Colour { RGB Colour(1, 0, 0) } } }";
    let roof = polygon("", "0,0,2; 6,0,2; 6,6,3; 3,1,2; 0,6,3", red);
    union(&(roof + &polygon("", "0,0,0; 6,0,0; 6,0,2; 0,0,2", "")))
}

/// The sheds as instances of one Model, or else as copies.
fn sheds(are_instances: bool) -> Folder {
    let placed = MATRICES.map(|rows| {
        let matrix = format!("LSR Transformation {{ Local 4x4([{rows}, 0,0,1,0, 0,0,0,1]) }}");
        match are_instances {
            true => format!("Geometry Model Instance {{ -> @shed; {matrix} }}\n"),
            false => format!("Union Of Geometry Hierarchy {{ {}; {matrix} }}\n", shed()),
        }
    });
    let library = format!(
        "Model Library {{ Model(name: \"a\") {{ Geometry Model @shed {{ {} }} }} }}",
        shed()
    );
    scene(&library, &(placed.concat() + &union(&lamp("8, 8, 12"))))
}

fn map(folder: &Folder, flags: &str) -> Result<Vec<u8>, String> {
    let line = format!("view scene.drm -o map.png --size 640 {flags}");
    match complaint(&folder.command(line.trim()).output().unwrap()) {
        (0, _) => Ok(Picture::decode(&fs::read(folder.path("map.png")).unwrap()).bytes),
        (_, message) => Err(message),
    }
}

#[test]
fn instances_are_drawn_as_copies_are() {
    let (instances, copies) = (sheds(true), sheds(false));
    for flags in ["", "--cut 2.5", "--mode lux", "--region -7,-1,20,23", "--eye 9,-30,20"] {
        assert!(map(&instances, flags).unwrap() == map(&copies, flags).unwrap(), "{flags}");
    }
}

#[test]
fn a_map_holds_a_model_once_and_only_what_it_shows() {
    let (instances, copies) = (sheds(true), sheds(false));
    assert!(map(&instances, "--limit map-shapes=5").is_ok());
    assert!(map(&copies, "--limit map-shapes=19").unwrap_err().contains("--limit map-shapes="));
    assert!(map(&copies, "--limit map-shapes=5 --region 64,32,76,35").is_ok());
    assert!(map(&instances, "--limit drawn-shapes=19").unwrap_err().contains("--region"));
    assert!(map(&instances, "--limit drawn-shapes=5 --region 64,32,76,35").is_ok());
}

#[test]
fn a_page_keeps_only_the_rows_of_an_instance_that_meet_its_region() {
    let status = |region: &str, shapes: usize| {
        let line =
            format!("view scene.drm -o a.html --region {region} --limit page-shapes={shapes}");
        complaint(&sheds(true).command(&line).output().unwrap()).0
    };
    assert_eq!([9, 10].map(|shapes| status("-1,-1,7,17", shapes)), [2, 0]);
    // This meets one roof, and not the wall below it.
    assert_eq!([2, 3].map(|shapes| status("-5,17,-1,21", shapes)), [2, 0]);
}

#[test]
fn a_primitive_of_a_model_that_cannot_be_placed_is_a_gap_in_each_instance() {
    let folder = sheds(true);
    folder.write("scene.drm", folder.read("scene.drm").replace("6,0,0", "6,nan,0"));
    assert!(map(&folder, "").unwrap_err().contains("and 3 others cannot be placed"));
}

/// 80 tiles in a row, each with a lamp above it. A room's own lamp overrides those, and misses its floor.
fn avenue(radius: impl Fn(usize) -> f64) -> Folder {
    let tile = |n: usize| {
        let [x, end] = [10 * n, 10 * n + 9];
        let light = lamp(&format!("{x}, 0, 5")).replace("@lamp", &format!("@lamp{n}"));
        polygon("", &format!("{x},0,0; {end},0,0; {end},9,0"), "")
            + &light.replace("radius: 500", &format!("radius: {:e}", radius(n)))
    };
    let own = "(apply_to_children: true, override_positional_lights: true, radius: 1,";
    let room = square("", 1.0, -9.0, "")
        + &square("", 1.0, -5.5, "")
        + &lamp("0, 0, -5").replace("(radius: 500,", own);
    scene("", &(union(&room) + &union(&(0..80).map(tile).collect::<String>())))
}

fn json(folder: &Folder, line: &str) -> Value {
    documents(&folder.command(line).output().unwrap().stdout).remove(0)
}

#[test]
fn far_reaching_lights_are_counted_in_groups_as_they_are_one_by_one() {
    let folder = avenue(|n| if n < 40 { 3.4e38 } else { 150.0 + n as f64 });
    let document = sedris::open(folder.path("scene.drm")).unwrap();
    let lighting = Lighting::new(&document, &Default::default()).unwrap();
    let (mut affects, mut most) = (vec![0; 81], 0);
    for row in lighting.rows() {
        // Reasons are found without any index.
        let affected = row.reasons().unwrap().into_iter().map(|it| it.1.name() == "affects");
        let affected: Vec<_> = affected.collect();
        affects.iter_mut().zip(&affected).for_each(|(sum, &is)| *sum += u64::from(is));
        most = most.max(affected.iter().filter(|&&is| is).count());
    }
    let list = json(&folder, "lights scene.drm --list --format json");
    let listed = list["lights"].as_array().unwrap().iter().map(|it| it["affects"].as_u64());
    assert_eq!(listed.flatten().collect::<Vec<_>>(), affects);
    let summary = json(&folder, "lights scene.drm --summary --format json");
    assert_eq!(summary["summary"]["pairs"], affects.iter().sum::<u64>());

    let findings = json(&folder, "lint scene.drm --all --format json").to_string();
    assert!(findings.contains(&format!(" {most} lights")), "{most}: {findings}");
    assert!(findings.contains("override-leaves-dark"), "{findings}");
}

#[test]
fn lights_without_a_range_can_be_counted_past_the_limit_on_pairs() {
    let folder = avenue(|_| 3.4e38);
    let run = |line: &str| folder.command(&format!("{line} scene.drm --limit sharing=1"));
    assert!(complaint(&run("lights").output().unwrap()).1.contains("--limit sharing="));
    assert!(stdout(&mut run("lights --summary")).contains("6,401 pairs"));
    let findings = String::from_utf8(run("lint --all").output().unwrap().stdout).unwrap();
    assert!(findings.contains("80 lights"), "{findings}");
}
