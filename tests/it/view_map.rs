//! `sedris view -o OUT.png`.

use std::fs;
use std::io::Cursor;

use serde_json::Value;

use crate::illuminance::{lamp, polygon, scene, square, union};
use crate::support::{complaint, documents, project, sedris};

const YARD: &str = "tests/data/view/yard.drm";
/// A plot of 640 by 320 pixels, at 20 to the metre.
const FRAMED: &str = "--size 640x440 --region -16,-8,16,8";
pub const HEADER: usize = 56;
pub const VOID: [u8; 3] = [5, 6, 10];

pub struct Picture {
    pub size: [usize; 2],
    pub bytes: Vec<u8>,
}

impl Picture {
    pub fn of(arguments: &str) -> Self {
        Self::decode(&png(arguments, "2"))
    }

    pub fn decode(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        Self { size: [info.width as usize, info.height as usize], bytes }
    }

    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        self.bytes.as_chunks().0[y * self.size[0] + x]
    }

    /// The pixel right of and below a point of the yard, when it is [`FRAMED`].
    pub fn at(&self, x: f64, y: f64) -> [u8; 3] {
        self.pixel(((x + 16.0) * 20.0) as usize, HEADER + ((8.0 - y) * 20.0) as usize)
    }
}

fn png(arguments: &str, threads: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("map.png");
    let mut command = sedris(["view", "-o"]);
    command.arg(&out).args(arguments.split(' ')).env("RAYON_NUM_THREADS", threads);
    let (status, message) = complaint(&command.output().unwrap());
    assert_eq!(status, 0, "{message}");
    fs::read(out).unwrap()
}

/// What `lights --at` says of the middle of the pixel that [`Picture::at`] gives.
fn sample(primitive: &str, [x, y, z]: [f64; 3]) -> Value {
    let at = format!("{},{},{z}", x + 0.025, y - 0.025);
    let arguments = ["lights", YARD, "--primitive", primitive, "--at", &at, "--format", "jsonl"];
    documents(&sedris(arguments).output().unwrap().stdout).remove(0)
}

const LIT: [(&str, [f64; 3]); 7] = [
    ("ground", [-6.5, 0.5, 0.0]),
    ("ground", [-11.0, 2.0, 0.0]),
    ("ground", [-8.0, -3.0, 0.0]),
    ("ground", [-12.0, -5.0, 0.0]),
    ("canopy", [-7.0, 3.0, 1.0]),
    ("mat", [-3.0, 0.0, 0.0]),
    ("badge", [-2.5, 0.5, 0.0]),
];

#[test]
fn colours_agree_with_lights_at() {
    let map = Picture::of(&format!("{YARD} {FRAMED} --exposure 3"));
    for (primitive, point) in LIT {
        let colours = &sample(primitive, point)["colours"];
        for (part, shown) in map.at(point[0], point[1]).into_iter().enumerate() {
            let light = ["ambient", "diffuse"].map(|kind| colours[kind][part].as_f64().unwrap());
            let expected = 255.0 * (1.0 - 0.86 * (-3.0 * 0.7 * (light[0] + light[1])).exp());
            assert!((f64::from(shown) - expected).abs() < 1.0, "{point:?}: {shown}, {expected}");
        }
    }
}

#[test]
fn counts_agree_with_lights_at() {
    let map = Picture::of(&format!("{YARD} {FRAMED} --mode count"));
    for (primitive, point) in LIT {
        let count = sample(primitive, point)["lights"].as_array().unwrap().len();
        let expected = [[0x31, 0x68, 0x8e], [0x21, 0x91, 0x8c]][count - 1];
        assert_eq!(map.at(point[0], point[1]), expected, "{point:?}");
    }
}

#[test]
fn a_lamp_makes_a_pool_and_an_override_shows_its_edge() {
    let map = Picture::of(&format!("{YARD} {FRAMED}"));
    let reds = [0.5, 2.0, 4.0, 6.0, 6.9].map(|y| map.at(-5.5, y)[0]);
    assert!(reds.is_sorted_by(|a, b| a > b), "{reds:?}");
    let ([outside, ..], [inside, green, _]) = (map.at(-4.05, 0.0), map.at(-4.0, 0.0));
    assert!(outside > 120 && inside < 40 && green > 120, "{outside} {inside} {green}");
}

#[test]
fn unlit_ground_is_hatched_and_no_geometry_is_plain() {
    let map = Picture::of(&format!("{YARD} {FRAMED}"));
    let strip = |x: f64| [0, 1, 2, 3, 4, 5].map(|step| map.at(x + 0.05 * f64::from(step), 5.0));
    assert_eq!(strip(12.0), [VOID; 6]);
    let unlit = strip(8.01);
    assert!(unlit.iter().all(|&[red, _, blue]| blue > 70 && red < blue), "{unlit:?}");
    assert!(unlit.iter().any(|&pixel| pixel != unlit[0]));
}

#[test]
fn a_scene_without_lights_shows_its_textures_and_its_own_colours() {
    let map = Picture::of(&format!("tests/data/view/textured.drm {FRAMED}"));
    let shown = [(2.0, 7.0), (8.0, 7.0), (2.0, 2.0), (8.0, 2.0), (-2.0, 2.0)];
    let strong = shown.map(|(x, y)| map.at(x, y).map(|part| u8::from(part > 200)));
    // The yellow floor shows through the hole.
    assert_eq!(strong, [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 1, 0]]);
}

#[test]
fn walls_lines_points_and_invalid_lights_can_be_seen() {
    let map = Picture::of(&format!("{YARD} {FRAMED}"));
    for y in [2.0, 0.0, -2.0, -5.0] {
        let [on, beside] = [y, y + 0.5].map(|y| map.at(6.0, y)[0]);
        assert!(on > 100 && beside < 80, "{y}: {on} {beside}");
    }
}

#[test]
fn a_cut_shows_what_is_under_a_roof() {
    let [whole, cut] = ["1", "0.9"].map(|cut| Picture::of(&format!("{YARD} {FRAMED} --cut {cut}")));
    assert!(whole.at(-7.0, 3.0)[1] < 40 && cut.at(-7.0, 3.0)[1] > 80);
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let arguments = "tests/data/lighting/celestiodetic.stf --size 640x300";
    assert!(png(arguments, "1") == png(arguments, "5"));
}

#[test]
fn a_region_is_in_the_scenes_own_coordinates() {
    // A Positional Light stands at the middle of this one, over ground that the moon lights too.
    let region = "--region 4.3001705,60.2000846,4.3003705,60.2001846 --size 640x240";
    let map = Picture::of(&format!("tests/data/lighting/celestiodetic.stf --mode count {region}"));
    assert_eq!(map.pixel(320, HEADER + 60), [0xff, 0xf6, 0xd8]);
    assert_eq!(map.pixel(300, HEADER + 60), [0x21, 0x91, 0x8c]);
}

#[test]
fn a_width_alone_takes_the_shape_of_the_region() {
    let flat = Picture::of(&format!("{YARD} --size 640 --region 16,-8,-16,8"));
    assert_eq!(flat.size, [640, 440]);
    let solid = Picture::of(&format!("{YARD} --size 640X440 --region -16,-8,0,16,8,9"));
    assert!(flat.bytes == solid.bytes);
}

#[test]
fn the_pictures_in_the_manual_are_fresh() {
    for (page, picture) in [
        ("docs/view.md", "docs/airfield.png"),
        ("docs/view.md", "docs/approach.png"),
        ("docs/apron.md", "docs/apron.png"),
    ] {
        let (manual, end) = (fs::read_to_string(project(page)).unwrap(), format!(" -o {picture}"));
        let command = |line| str::strip_prefix(line, "sedris view ")?.strip_suffix(&end);
        let fresh = Picture::of(manual.lines().find_map(command).unwrap());
        let kept = Picture::decode(&fs::read(project(picture)).unwrap());
        // Another platform's exponential may round the other way.
        let is_alike = kept.bytes.iter().zip(&fresh.bytes).all(|(a, b)| a.abs_diff(*b) <= 1);
        assert!(kept.size == fresh.size && is_alike, "run the command in {page} again");
    }
}

#[test]
fn bad_options_are_refused_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(project(YARD), folder.path().join("yard.drm")).unwrap();
    let cases = [
        "-o map.jpg",
        "-o map.png --size 100",
        "-o map.png --size 800x9000",
        "-o map.png --size large",
        "-o map.png --exposure -1",
        "-o map.png --exposure 2 --mode count",
        "-o map.png --region 1,2,3",
        "-o map.png --region 1,2,1,5",
        "-o map.png --region 100,100,200,200",
        "-o page.html --size 800",
    ];
    let transcript = cases.map(|case| {
        let mut command = sedris(["view", "yard.drm"]);
        let output = command.args(case.split(' ')).current_dir(&folder).output().unwrap();
        let (status, message) = complaint(&output);
        format!("{case}\n  {status}: {}", message.lines().next().unwrap())
    });
    insta::assert_snapshot!(transcript.join("\n"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn maps_show_shadows_and_lux() {
    // A roof from x = 2 to 4 throws its shadow from 4 to 8.
    let roof = polygon("", "2,-2,5; 4,-2,5; 4,2,5; 2,2,5", "");
    let folder = scene("", &union(&(square("", 16.0, 0.0, "") + &roof + &lamp("0, 0, 10"))));
    let map =
        |flags| Picture::of(&format!("{} {FRAMED} {flags}", folder.path("scene.drm").display()));
    let one_light = [0x31, 0x68, 0x8e];
    assert_eq!(map("--mode count").at(6.0, 0.0), one_light);
    let counts = map("--mode count --shadows");
    assert!(counts.at(6.0, 0.0) != one_light && counts.at(-6.0, 0.0) == one_light);
    let colours = map("--shadows --exposure 2");
    assert!(colours.at(6.0, 0.0)[0] + 50 < colours.at(-6.0, 0.0)[0]);

    // The floor has 100 × (1 + x²/100)^−1.5 lux, which is 50 at x = 7.66 and 20 at 13.87.
    let lux = map("--mode lux --lux 100 --top 100");
    let (from_50, from_20, contour) = ([0xfa, 0xc6, 0x2d], [0xfa, 0x94, 0x07], [0x14, 0x10, 0x1c]);
    assert_eq!([-7.4, -7.9, -13.6].map(|x| lux.at(x, 0.0)), [from_50, from_20, from_20]);
    assert!((0..6).any(|step| lux.at(-7.8 + 0.05 * f64::from(step), 0.0) == contour));
    assert_eq!(lux.at(3.0, 0.0), [0xf6, 0xfa, 0x96]);
    assert!(lux.at(6.0, 0.0)[2] > lux.at(6.0, 0.0)[0], "the shadow is unlit");
}
