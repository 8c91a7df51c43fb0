//! What the page says and shows at a spot, against what the commands measure there.

use serde_json::{Value, json};
use tempfile::tempdir;

use super::browser::Browser;
use super::{AIRFIELD, NIGHT, Page, items, transmittal};
use crate::illuminance::{lamp, square, union};
use crate::support::{assert_near, documents, sedris, stdout};

const APRON: &str = "transmittals/apron.drm";

/// What `illuminance` measures at the page's spot, on the selected primitive.
fn measured(browser: &mut Browser, file: &str, flags: &[&str]) -> Value {
    let spot = browser.evaluate("sedris.spot()");
    let numbers =
        ["point", "normal"].iter().flat_map(|key| items(&spot[key])).map(Value::to_string);
    let at = format!("--at={}", numbers.collect::<Vec<_>>().join(","));
    let primitive = browser.evaluate("sedris.selection().primitive");
    let mut command = sedris(["illuminance", file, &at, "--format=jsonl", "--primitive"]);
    documents(stdout(command.arg(primitive.as_str().unwrap()).args(flags)).as_bytes()).remove(0)
}

fn assert_the_spot_is_answered(options: &[&str]) {
    let page = Page::of(AIRFIELD, &NIGHT);
    let mut browser = Browser::start(&page.path(), options);
    assert_eq!(browser.act(json!(["open"])), "ready");
    assert_eq!(browser.click_point(&json!([20, 100, -0.1]))["primitive"], "grass");
    let [spot, primitive] = ["#spot", "#primitive"].map(|part| browser.texts(part).concat());
    assert!(spot.starts_with("Dark here: 0 lux") && spot.contains("out-of-range 8"), "{spot}");
    assert!(primitive.contains("reached by 8 lights"), "{primitive}");
    assert!(browser.texts("#details")[0].starts_with("Dark here"));

    let lamp = browser.evaluate("sedris.set({markers: false})");
    assert_eq!(
        (lamp, &browser.click_point(&json!([150, 2, 0]))["primitive"]),
        (Value::Null, &json!("runway_middle"))
    );
    let (lux, expected) =
        (browser.evaluate("sedris.spot().lux"), measured(&mut browser, AIRFIELD, &NIGHT));
    let [lux, expected] = [&lux, &expected["lux"]].map(|it| it.as_f64().unwrap());
    assert!(lux > 0.0 && (lux - expected).abs() < 1e-4 * expected, "{lux}, and not {expected}");

    let place = browser.project(&json!([150, 9, 0]));
    let by_night = browser.pixels(&[place]);
    browser.evaluate("sedris.set({variables: {runway_lights: false}})");
    assert!(browser.texts("#spot")[0].starts_with("Dark here"));
    assert!(browser.pixels(&[place])[0][0] < by_night[0][0]);
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn the_spot_is_answered_before_its_primitive() {
    assert_the_spot_is_answered(&[]);
}

#[test]
#[ignore = "needs Firefox, Xvfb, and Playwright in tools/browser"]
fn the_spot_is_answered_in_firefox() {
    assert_the_spot_is_answered(&["--firefox"]);
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn the_clicked_position_is_exact() {
    let page = Page::of(AIRFIELD, &NIGHT);
    let mut browser = Browser::open(&page);
    for point in [[20.0, 100.0, -0.1], [281.37, -21.5, -0.1]] {
        browser.click_point(&json!(point));
        assert_near(&browser.evaluate("sedris.spot().point"), point, 0.001);
    }
}

/// The lux at each spot is that of `illuminance`, and so is the band of its pixel in the mode `lux`.
/// Gives the reasons that were met.
fn assert_lux_agrees(file: &str, options: &[&str], points: &[[f64; 3]]) -> Vec<String> {
    let page = Page::of(file, &[&["--mode", "lux"], options].concat());
    let (mut browser, mut reasons) = (Browser::open(&page), Vec::new());
    // From straight above the last point, no wall hides it.
    let [x, y, _] = points[points.len() - 1];
    browser.evaluate("sedris.set({markers: false})");
    browser.evaluate(&format!("sedris.look([{x}, {y} - 1, 220], [{x}, {y}, 0])"));
    let places: Vec<_> = points.iter().map(|point| browser.project(&json!(point))).collect();
    let legend = browser.evaluate(
        "[...document.querySelectorAll('#legend > span')].map((key) =>
           [parseFloat(key.innerText) || 0, key.firstChild.style.background.match(/\\d+/g).map(Number)])",
    );
    for (point, pixel) in points.iter().zip(browser.pixels(&places)) {
        browser.click_point(&json!(point));
        let (spot, reading) =
            (browser.evaluate("sedris.spot()"), measured(&mut browser, file, &[]));
        let [lux, expected] = [&spot, &reading].map(|it| it["lux"].as_f64().unwrap());
        assert!((lux - expected).abs() <= 1e-3 * expected, "{point:?}: {lux}, and not {expected}");
        let bands = items(&legend).iter().skip(1);
        let band = bands.rev().find(|band| band[0].as_f64().unwrap() <= expected).unwrap();
        assert_eq!(
            json!(pixel) == band[1],
            expected > 0.0,
            "{point:?}: {expected} lux is {pixel:?}"
        );
        reasons.extend(
            items(&spot["lights"]).iter().map(|it| it["reason"].as_str().unwrap().to_owned()),
        );
    }
    reasons
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn lux_agrees_with_illuminance_on_the_apron() {
    let points = [[40.0, 12.0, 0.0], [5.0, 25.0, 0.0], [22.0, 3.0, 0.0], [49.5, -2.0, 0.0]];
    assert!(assert_lux_agrees(APRON, &[], &points).contains(&"shadowed".into()));
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn glass_and_what_is_not_drawn_cast_their_shadows() {
    let glass = "Inline Colour { Primitive Colour { Diffuse Colour { RGB Colour(1, 1, 1) } }; Translucency(0.3) }";
    let above = square("@lid", 0.1, 9.0, "") + &square("", 0.4, 9.0, glass);
    let geometry = union(&(lamp("0, 0, 10") + &above))
        + &format!("Union Of Primitive Geometry @yard {{ {} }}", square("@floor", 8.0, 0.0, ""));
    let folder = tempdir().unwrap();
    let file = transmittal(
        &folder,
        &format!("Environment Root {{ Union Of Geometry Hierarchy {{ {geometry} }} }}"),
    );
    let points = [[0.3, 0.2, 0.0], [2.0, -1.0, 0.0], [6.0, 1.0, 0.0]];
    let reasons = assert_lux_agrees(file.to_str().unwrap(), &["--below", "yard"], &points);
    assert_eq!(reasons, ["shadowed", "affects", "affects"]);

    let page = Page::of(&file, &["--below", "yard", "--shadows"]);
    let mut browser = Browser::open(&page);
    let places = points.map(|point| browser.project(&json!(point)));
    let reds =
        |browser: &mut Browser| browser.pixels(&places).iter().map(|it| it[0]).collect::<Vec<_>>();
    let shadowed = reds(&mut browser);
    browser.evaluate("sedris.set({mode: 'colour'})");
    let plain = reds(&mut browser);
    // The further from the lamp, the less stands in the way.
    assert!(
        shadowed.is_sorted_by(|a, b| a < b) && plain.is_sorted_by(|a, b| a > b),
        "{shadowed:?}, {plain:?}"
    );
    browser.click_point(&json!(points[0]));
    browser.assert_details(&["Behind Polygon lid"]);
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_floor_under_many_lamps_has_the_light_of_those_near_each_pixel() {
    let post = |at: i32| {
        let place = format!("LSR 3D Location({}, {}, 2)", at % 10 * 10 - 45, at / 10 * 10 - 45);
        format!(
            "Positional Light(radius: 7) {{ Diffuse Colour {{ RGB Colour(1, 1, 1) }}; {place} }}\n"
        )
    };
    let geometry = union(
        &((0..100).map(post).collect::<String>()
            + &lamp("0, 0, 60")
            + &square("@floor", 50.0, 0.0, "")),
    );
    let folder = tempdir().unwrap();
    let file = transmittal(&folder, &format!("Environment Root {{ {geometry} }}"));
    let points = [[-44.0, -45.5, 0.0], [20.0, 20.0, 0.0], [36.5, -5.0, 0.0], [10.0, 5.0, 0.0]];
    assert_lux_agrees(file.to_str().unwrap(), &[], &points);
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn light_points_are_those_that_the_camera_sees() {
    let cases = [
        ("transmittals/approach.drm", [-1700.0, 0.0, 95.0], [300.0, 0.0, 0.0]),
        ("transmittals/approach.drm", [3500.0, 30.0, 120.0], [300.0, 0.0, 0.0]),
        ("tests/data/light-points/field.drm", [-700.0, 90.0, 60.0], [150.0, 0.0, 0.0]),
        ("tests/data/light-points/field.drm", [1000.0, -300.0, 200.0], [150.0, 0.0, 0.0]),
    ];
    for (file, eye @ [x, y, z], target) in cases {
        let page = Page::of(file, &[]);
        let mut browser = Browser::open(&page);
        browser.evaluate(&format!("sedris.look({eye:?}, {target:?})"));
        let shown = browser.evaluate("sedris.lightPoints()");
        let mut command =
            sedris(["light-points", file, "--format=jsonl", &format!("--eye={x},{y},{z}")]);
        let mut seen = documents(stdout(&mut command).as_bytes());
        let all = seen.len();
        seen.retain(|it| it["seen"] == true);
        assert!(
            items(&shown).len() == seen.len() && !seen.is_empty() && seen.len() < all,
            "{file} from {eye:?}"
        );
        for (shown, seen) in items(&shown).iter().zip(&seen) {
            assert_eq!(
                (&shown["primitive"], &shown["index"]),
                (&seen["primitive"], &seen["index"])
            );
            assert_near(
                &shown["colour"],
                serde_json::from_value(seen["colour"].clone()).unwrap(),
                1e-6,
            );
            assert!(
                (shown["intensity"].as_f64().unwrap() - seen["intensity"].as_f64().unwrap()).abs()
                    < 1e-6
            );
        }
    }
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_texture_is_drawn_and_its_hole_lets_a_click_through() {
    let page = Page::of("tests/data/view/textured.drm", &[]);
    let mut browser = Browser::open(&page);
    browser.look_down();
    let quarters = [[2, 8, 1], [8, 8, 1], [2, 2, 1]].map(|point| browser.project(&json!(point)));
    let strongest = |pixel: &[u8; 3]| (0..3).max_by_key(|&part| pixel[part]);
    assert_eq!(browser.pixels(&quarters).iter().flat_map(strongest).collect::<Vec<_>>(), [0, 1, 2]);
    assert_eq!(browser.click_point(&json!([2, 2, 1]))["primitive"], "banner");
    assert_eq!(browser.click_point(&json!([8, 2, 1]))["primitive"], "floor");
}
