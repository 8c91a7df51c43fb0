//! Light points in pictures: `sedris view --eye`, and their marks on the map.

use std::fs;

use sedris::light::Lighting;
use sedris::light::points::Eye;
use sedris::render::{self, Options};

use crate::illuminance::{polygon, scene, square, union};
use crate::support::{Folder, complaint, documents, project, sedris, stdout};
use crate::view_map::{HEADER, Picture, VOID};

const APPROACH: &str = "transmittals/approach.drm";
/// A plot of 640 by 320 pixels. At 90°, 320 of them span as much as a thing is ahead.
const LEVEL: &str = "--size 640x440 --eye 0,0,2 --look-at 0,10,2 --fov 90";
const RED: &str = "1, 0, 0";

fn point(at: &str, colour: &str, fields: &str, behaviour: &str) -> String {
    let usual = ["light_diameter: 2", "light_extinguishing_range: 0", "candela_value: 0"];
    let usual = usual.iter().filter(|it| !fields.contains(it.split(':').next().unwrap()));
    let fields: String = usual.map(|it| format!("{it}, ")).chain([fields.into()]).collect();
    format!(
        "Point {{ LSR 3D Location({at})
           Inline Colour {{ Primitive Colour {{ Emissive Colour {{ RGB Colour({colour}) }} }} }}
           Light Rendering Properties(display_type: RASTER, {fields}) {{ {behaviour} }}
         }}\n"
    )
}

fn picture(folder: &Folder, flags: &str) -> Picture {
    Picture::of(&format!("{} {flags}", folder.path("scene.drm").display()))
}

fn plot(picture: &Picture) -> impl Iterator<Item = ([usize; 2], [u8; 3])> {
    let pixels =
        (HEADER..picture.size[1] - 64).flat_map(|y| (0..picture.size[0]).map(move |x| [x, y]));
    pixels.map(|[x, y]| ([x, y - HEADER], picture.pixel(x, y)))
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 130 && green < 30 && blue < 30
}

fn reds(picture: &Picture) -> usize {
    plot(picture).filter(|&(_, pixel)| is_red(pixel)).count()
}

#[test]
fn exactly_the_seen_points_are_drawn_where_they_stand() {
    let flashing = "Flashing Light Behaviour(period: 2, delay: 0, duration: 1)";
    let points = [
        point("-40, 100, 12", RED, "", ""),
        point("-30, 100, 12", RED, "active_light_value: false", ""),
        point("-20, 100, 12", RED, "light_extinguishing_range: 50", ""),
        point("-10, 100, 12", RED, "", flashing),
        point("0, 100, 12", RED, "candela_value: 1", ""),
        point("20, 100, 12", RED, "", ""),
        point("40, 100, -8", RED, "", ""),
        point("30, -100, 12", RED, "", ""),
    ];
    let wall = polygon("", "8,50,0; 12,50,0; 12,50,20; 8,50,20", "");
    let folder = scene("", &union(&(points.concat() + &wall)));
    for (flags, count) in [
        ("", 5),
        (" --when 1.5", 4),
        (" --visibility 50", 4),
        (" --visibility 50 --threshold 1e-9", 5),
    ] {
        let picture = picture(&folder, &format!("{LEVEL}{flags}"));
        let query = format!("light-points scene.drm --format jsonl --eye 0,0,2{flags}");
        let rows = documents(stdout(&mut folder.command(&query)).as_bytes());
        assert_eq!(rows.iter().filter(|row| row["seen"] == true).count(), count, "{flags}");
        for row in rows {
            let [x, y, z] = [0, 1, 2].map(|axis| row["position"][axis].as_f64().unwrap());
            let [column, line] = [320.0 + 320.0 * x / y, 160.0 - 320.0 * (z - 2.0) / y];
            let pixel = picture.pixel(column as usize, HEADER + line as usize);
            assert_eq!(
                pixel[0] > 2 * pixel[2].min(127),
                row["seen"] == true && y > 0.0,
                "{row}{flags}"
            );
            assert!(row["seen"] == true || pixel == VOID || x == 20.0, "{row} leaves a dot");
        }
    }
}

#[test]
fn ground_that_runs_behind_the_eye_ends_at_its_far_edge() {
    let behind = polygon("", "-9,-5,0; 9,-5,0; 9,-5,9; -9,-5,9", "");
    let picture = picture(&scene("", &union(&(square("", 20.0, 0.0, "") + &behind))), LEVEL);
    // The edge is 20 m ahead and 2 m down.
    for ([_, y], pixel) in plot(&picture) {
        assert_eq!(pixel == VOID, y < 160 + 32, "{y}");
    }
}

#[test]
fn light_falls_on_the_ground_in_perspective_and_the_nearer_surface_hides_it() {
    let lamp = "Positional Light(radius: 4) {
        Diffuse Colour { RGB Colour(1, 1, 1) }; LSR 3D Location(0, 12, 0)
    }\n";
    let screen = polygon("", "0.5,4,0; 3,4,0; 3,4,3; 0.5,4,3", "");
    let folder = scene("", &union(&(screen + &square("", 500.0, 0.0, "") + lamp)));
    let picture = picture(&folder, &format!("{LEVEL} --mode count"));
    let is_lit = |x, y| picture.pixel(x, HEADER + y) == [0x31, 0x68, 0x8e];
    // The pool reaches from 8 to 16 m ahead.
    let lit: Vec<_> = (0..320).filter(|&y| is_lit(320, y)).collect();
    assert_eq!(lit, (160 + 40..160 + 80).collect::<Vec<_>>());
    assert!(is_lit(320 - 50, 215) && !is_lit(320 + 50, 215));
}

#[test]
fn the_papi_shows_its_four_units_by_default() {
    // The eye is 3,000 m from the units, at 2.3°, 3° and 3.7°.
    for (height, expected) in [(121, "rrrr"), (158, "wwrr"), (195, "wwww")] {
        let picture = Picture::of(&format!("{APPROACH} --below papi --eye -2700,0,{height}"));
        let mut columns = vec![' '; picture.size[0]];
        for ([x, _], pixel) in plot(&picture).filter(|(_, pixel)| pixel[0] > 200) {
            columns[x] = if pixel[1] > 200 { 'w' } else { 'r' }.max(columns[x]);
        }
        let units = columns.split(|&it| it == ' ').filter_map(|unit| unit.iter().max());
        assert_eq!(units.collect::<String>(), expected);
    }
}

#[test]
fn a_point_grows_with_its_diameter_and_its_lux() {
    let sizes = [(2, 1), (6, 1), (6, 1000)].map(|(diameter, candela)| {
        let fields = format!("light_diameter: {diameter}, candela_value: {candela}");
        let folder = scene("", &union(&point("0, 100, 2", RED, &fields, "")));
        reds(&picture(&folder, &format!("{LEVEL} --visibility 10000")))
    });
    assert!(sizes[0] > 0 && sizes.is_sorted_by(|a, b| a < b), "{sizes:?}");
}

#[test]
fn by_default_it_looks_at_most_of_the_seen_points() {
    let group = ["-100, -30, 0", "-100, 0, 9", "-100, 20, 3"].map(|at| point(at, RED, "", ""));
    let folder = scene("", &union(&(group.concat() + &point("100, 0, 0", "0, 1, 0", "", ""))));
    let one = reds(&picture(&folder, "--eye 0,0,2 --look-at -100,0,9 --fov 1"));
    // From the side, and from straight above the group.
    for eye in ["0,0,2", "-100,0,60"] {
        let all = reds(&picture(&folder, &format!("--eye {eye}")));
        assert_eq!((all as f64 / one as f64).round(), 3.0, "{eye}: {all} and {one}");
    }
}

#[test]
fn up_is_the_local_vertical_on_the_globe() {
    let flags =
        "--eye 4.3002705,60.1995,80 --look-at 4.3002705,60.2001346,80 --fov 150 --size 640x640";
    let picture = Picture::of(&format!("tests/data/lighting/celestiodetic.stf {flags}"));
    let lines: Vec<_> = plot(&picture).filter(|it| it.1 != VOID).map(|([_, y], _)| y).collect();
    assert!(lines.len() > 100 && lines.iter().all(|&y| y > 260), "the ground is below the horizon");
}

#[test]
fn the_library_draws_what_the_command_does() {
    let document = sedris::open(project(APPROACH)).unwrap();
    let lighting = Lighting::new(&document, &Default::default()).unwrap();
    let eye = Eye::new([-900.0, 0.0, 60.0]).when(0.01);
    let options = Options::default().eye(eye).look_at([0.0; 3]).fov(20.0).width(640);
    let own = Picture::decode(render::map(&lighting, &options).unwrap().bytes());
    let flags = "--eye -900,0,60 --when 0.01 --look-at 0,0,0 --fov 20 --size 640";
    assert!(own.bytes == Picture::of(&format!("{APPROACH} {flags}")).bytes);
    let error = render::map(&lighting, &options.fov(f64::NAN)).unwrap_err().to_string();
    assert!(error.ends_with("the option `fov` must be from 0.01 to 170 degrees"), "{error}");
}

#[test]
fn the_map_tells_points_that_are_on_off_and_invalid_apart() {
    let line = "Line(count: 2) {
        Vertex { LSR 3D Location(-8, 4, 0) }; Vertex { LSR 3D Location(8, 4, 0) }
        Light Rendering Properties(
          display_type: RASTER, light_diameter: 2, light_extinguishing_range: 0, candela_value: 0
        )
    }\n";
    let points = [
        point("-8, 0, 0", RED, "", ""),
        point("0, 0, 0", RED, "active_light_value: false", ""),
        point("8, 0, 0", RED, "candela_value: -1", ""),
    ];
    let folder = scene("", &union(&(points.concat() + line)));
    let map = picture(&folder, "--size 640x440 --region -16,-8,16,8");
    assert_eq!(map.at(-8.0, 0.0), [255, 0, 0]);
    assert!(map.at(0.0, 0.0)[0] < 20 && map.at(0.1, 0.0)[2] > 80, "it is hollow");
    assert!(matches!(map.at(8.0, 0.0), [200..=255, 60..120, 100..160]), "it is pink");
    assert_eq!([-8.0, 0.0, 8.0].map(|x| map.at(x, 4.0)), [[255; 3], VOID, [255; 3]]);
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    let folder = Folder::with("approach.drm", fs::read(project(APPROACH)).unwrap());
    for name in ["celestiodetic.stf", "celestiodetic_00000.stf"] {
        fs::copy(project("tests/data/lighting").join(name), folder.path(name)).unwrap();
    }
    let cases = [
        "approach.drm -o a.png --fov 30",
        "approach.drm -o a.png --look-at 1,2,3",
        "approach.drm -o a.png --when 3",
        "approach.drm -o a.png --eye 1,2",
        "approach.drm -o a.png --eye 1,2,3 --fov 180",
        "approach.drm -o a.png --eye 1,2,3 --look-at 1,2,3",
        "approach.drm -o a.png --eye 1,2,3 --region 0,0,9,9",
        "approach.drm -o a.png --eye 1,2,3 --cut 2",
        "approach.drm -o a.html --eye 1,2,3",
        "celestiodetic.stf -o a.png --eye 4,95,0",
        "celestiodetic.stf -o a.png --eye 4,60,0 --look-at 4,95,0",
    ];
    let transcript = cases.map(|case| {
        let mut command = sedris(["view"]);
        let output = command.args(case.split(' ')).current_dir(folder.path("")).output().unwrap();
        let (status, message) = complaint(&output);
        format!("{case}\n  {status}: {}", message.lines().next().unwrap())
    });
    insta::assert_snapshot!(transcript.join("\n"));
    assert!(!folder.path("a.png").exists());
}
