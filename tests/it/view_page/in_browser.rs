//! What the page does. At every step, a console error or a request of any kind fails the test.

use std::collections::BTreeSet;
use std::fs;

use glam::DVec2;
use serde_json::{Value, json};
use tempfile::tempdir;

use super::browser::Browser;
use super::{HOSTILE, Page, SHED, hostile_file, items};
use crate::support::{lights_jsonl, shared};

const GEODETIC: &str = "tests/data/view/geodetic.drm";

/// Out of 255. A pixel's centre is up to half a pixel from the point that is sampled.
const TOLERANCE: f64 = 3.0;

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn the_driver_notices_errors_and_requests() {
    let folder = tempdir().unwrap();
    let page = folder.path().join("faulty.html");
    let script = "console.error('logged'); document.body.dataset.state = 'ready'; thrown()";
    fs::write(&page, format!("<body><img src=absent.png><script>{script}</script>")).unwrap();
    let problems = Browser::start(&page, &[]).attempt(&json!(["open"])).problems.join("\n");
    for problem in ["console: logged", "exception: thrown", "request: file:"] {
        assert!(problems.contains(problem), "{problem:?} is not in: {problems}");
    }
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_click_selects_the_primitive_that_is_seen_and_explains_it() {
    let page = Page::of(SHED, &[]);
    let mut browser = Browser::open(&page);
    assert_eq!(browser.evaluate("sedris.selection()"), Value::Null);
    let seen = [
        (json!([-1, 9, 2]), 0, "deck"),
        (json!([-7, 0, 0]), 1, "ground"),
        (json!([-1, -9.5, 0]), 2, "marking"),
        (json!([17, -7, 0]), 3, "floor"),
    ];
    for view in ["as it opens", "from above"] {
        for (point, row, id) in &seen {
            assert_eq!(browser.click_point(point), json!({"row": row, "primitive": id}), "{view}");
        }
        browser.look_down();
    }
    browser.assert_details(&["floor", "shed", "moon", "0.625", "lamp", "overridden"]);
    browser.assert_details(&["By Positional Light bulb on Union Of Primitive Geometry shed"]);
    assert_eq!(browser.click_point(&json!([0, 12.5, 0])), Value::Null);

    browser.evaluate("sedris.set({markers: true})");
    assert_eq!(browser.click_point(&json!([6, 1, 4]))["id"], "lamp");
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn the_mouse_pans_zooms_and_orbits() {
    let page = Page::of(SHED, &[]);
    let mut browser = Browser::open(&page);
    browser.look_down();
    // Where the centre is, and the way from there to a point in the east.
    let mut after = |action: Value| {
        browser.act(action);
        browser.evaluate("sedris.set({})");
        let [centre, east] = [0, 10].map(|x| DVec2::from(browser.project(&json!([x, 0, 0]))));
        assert_eq!(browser.evaluate("sedris.selection()"), Value::Null, "a drag is no click");
        (centre, east - centre)
    };
    let step = DVec2::new(60.0, 0.0);
    let drag =
        |button, from: DVec2| json!(["drag", button, from.to_array(), (from + step).to_array()]);

    let (start, east) = after(json!(["wheel", 0]));
    let (panned, same) = after(drag("right", start));
    assert!(panned.distance(start + step) < 3.0 && same.distance(east) < 3.0, "{panned}, {same}");
    let (_, nearer) = after(json!(["wheel", -200]));
    assert!(nearer.length() > 1.1 * east.length(), "{east} became {nearer}");
    let (_, turned) = after(drag("left", panned));
    assert!(turned.angle_to(east).abs() > 0.1, "{east} became {turned}");
}

/// The lists of the page of [`SHED`].
fn assert_lists_work(browser: &mut Browser) {
    assert_eq!(browser.search("#lights", "").len(), 6);
    let found = browser.search("#lights", "NARROW");
    assert!(found.len() == 1 && found[0].contains("narrow"), "{found:?}");
    assert_eq!(browser.click_entry("#lights", "narrow")["id"], "narrow");
    browser.assert_details(&["Spot Light", "horizontal_drop_off_rate", "0.8", "ground"]);
    assert_eq!(browser.search("#lights", "no such light"), [""; 0]);

    assert!(browser.search("#findings", "").len() > 1);
    let found = browser.search("#findings", "useless-light");
    assert!(found.len() == 1 && found[0].contains("stray"), "{found:?}");
    assert_eq!(browser.click_entry("#findings", "stray")["id"], "stray");
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn the_lists_are_searched_and_lead_to_their_places() {
    let page = Page::of(SHED, &[]);
    let mut browser = Browser::open(&page);
    let stray_is_in_view = |browser: &mut Browser| {
        let [x, y] = browser.project(&json!([0, 300, 3]));
        browser.evaluate(&format!("document.elementFromPoint({x}, {y})?.id")) == "view"
    };
    browser.look_down();
    assert!(!stray_is_in_view(&mut browser));
    assert_lists_work(&mut browser);
    assert!(stray_is_in_view(&mut browser));
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn without_webgl_the_lists_still_work() {
    let page = Page::of(SHED, &[]);
    let mut browser = Browser::start(&page.path(), &["--no-webgl"]);
    assert_eq!(browser.act(json!(["open"])), "no-webgl");
    assert_lists_work(&mut browser);
}

/// Each sample is a primitive, a point on it, and the lights that it is meant to test.
fn assert_pixels_agree(file: &str, samples: &[(&str, &str, &[&str])]) {
    let page = Page::of(file, &[]);
    let mut browser = Browser::open(&page);
    browser.look_down();
    let answer = |&(primitive, point, meant): &(&str, &str, &[&str])| {
        let answer = lights_jsonl(file, &format!("--at={point} --primitive {primitive}")).remove(0);
        let ids = items(&answer["lights"]).iter().map(|light| light["light"].as_str().unwrap());
        assert_eq!(BTreeSet::from_iter(ids), meant.iter().copied().collect(), "at {point}");
        answer
    };
    let answers: Vec<_> = samples.iter().map(answer).collect();
    let places: Vec<_> = answers.iter().map(|answer| browser.project(&answer["point"])).collect();

    for exposure in [1.0, 0.4] {
        browser.evaluate(&format!("sedris.set({{mode: 'light', exposure: {exposure}}})"));
        for ((sample, answer), pixel) in samples.iter().zip(&answers).zip(browser.pixels(&places)) {
            let expected = [0, 1, 2].map(|channel| {
                let part = |name| answer["colours"][name][channel].as_f64().unwrap();
                (exposure * (part("ambient") + part("diffuse"))).min(1.0) * 255.0
            });
            assert!(
                pixel.iter().zip(expected).all(|(&a, b)| (f64::from(a) - b).abs() <= TOLERANCE),
                "{sample:?} at exposure {exposure} is {pixel:?}, not {expected:.0?}"
            );
        }
    }
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn pixels_agree_with_lights_at_for_pools_spots_and_an_override() {
    assert_pixels_agree(
        SHED,
        &[
            // The lamp's pool, from its centre to just past its rim.
            ("ground", "6,1,0", &["moon", "lamp"]),
            ("ground", "3,-2,0", &["moon", "lamp"]),
            ("ground", "-1.8,1,0", &["moon", "lamp"]),
            ("ground", "-2.3,1,0", &["moon"]),
            // The narrow spot is an ellipse, so the corner of its bounding box is dark.
            ("ground", "-13,6,0", &["moon", "narrow"]),
            ("ground", "-8,6,0", &["moon", "narrow"]),
            ("ground", "-7.2,6,0", &["moon"]),
            ("ground", "-13,8.2,0", &["moon", "narrow"]),
            ("ground", "-13,8.8,0", &["moon"]),
            ("ground", "-8.5,8,0", &["moon"]),
            // Ahead of the wide spot, beside it, and behind it.
            ("ground", "-8,-6,0", &["moon", "broad"]),
            ("ground", "-11,-2,0", &["moon", "broad"]),
            ("ground", "-13.5,-1,0", &["moon", "broad"]),
            ("ground", "-17,-6,0", &["moon"]),
            // Both balls cross the shed's edge, but neither light does.
            ("ground", "9.7,1,0", &["moon", "lamp"]),
            ("floor", "10.3,1,0", &["moon", "bulb"]),
            ("floor", "18,-9,0", &["moon"]),
        ],
    );
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn pixels_agree_with_lights_at_for_scenegraph_lights() {
    assert_pixels_agree(
        "transmittals/courtyard.scene",
        &[
            ("20", "0,0,0", &["lantern"]),
            ("20", "4,0,-4", &["lantern"]),
            ("20", "30,1,0", &["floodlight"]),
            ("20", "32,1,2", &["floodlight"]),
        ],
    );
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn pixels_agree_with_lights_at_far_from_the_origin() {
    assert_pixels_agree(
        GEODETIC,
        &[
            ("field", "4.3002,60.20012,0", &["lamp"]),
            ("field", "4.30026,60.20012,0", &["lamp"]),
            ("field", "4.3002,60.20008,0", &["lamp"]),
            ("field", "4.300405,60.20012,0", &["lamp"]),
            ("field", "4.300414,60.20012,0", &[]),
        ],
    );
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn dark_geometry_is_seen_and_what_is_unlit_can_be_highlighted() {
    let page = Page::of(GEODETIC, &[]);
    let mut browser = Browser::open(&page);
    browser.look_down();
    // The pool, a dark part of the same polygon, the unlit polygon, and no geometry.
    let points = ["4.3002,60.20012", "4.3005,60.2001", "4.30065,60.2001", "4.3003,60.20021"];
    let places = points.map(|point| {
        browser.project(&lights_jsonl(GEODETIC, &format!("--at={point},0"))[0]["point"])
    });
    let plain = browser.pixels(&places);
    let brightness = |at: usize| plain[at].map(u32::from).iter().sum::<u32>();
    assert!(brightness(0) > 2 * brightness(2) && brightness(2) > 2 * brightness(3), "{plain:?}");

    browser.evaluate("sedris.set({highlightUnlit: true})");
    let marked = browser.pixels(&places);
    assert_eq!([0, 1, 2, 3].map(|at| marked[at] != plain[at]), [false, false, true, false]);

    browser.evaluate("sedris.set({highlightUnlit: false, mode: 'count'})");
    let counts = browser.pixels(&places);
    assert_eq!([0, 1, 3].map(|at| counts[at] == counts[2]), [false, true, false], "{counts:?}");
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn hostile_names_stay_text() {
    let page = Page::of(hostile_file(&tempdir().unwrap()), &[]);
    let mut browser = Browser::open(&page);
    let (markup, _) = HOSTILE.split_once('\u{2028}').unwrap();
    let assert_text = |browser: &mut Browser, names: &[&str]| {
        for name in names {
            browser.assert_details(&[&format!("{name}{markup}")]);
        }
        assert_eq!(browser.evaluate("document.querySelectorAll('[onerror]').length"), 0);
    };
    browser.look_down();
    assert_eq!(browser.click_point(&json!([3, 3, 0]))["primitive"], format!("floor{HOSTILE}"));
    assert_text(&mut browser, &["floor", "lamp"]);
    assert_eq!(browser.click_entry("#lights", markup)["id"], format!("lamp{HOSTILE}"));
    assert_text(&mut browser, &["lamp", "on"]);
    let title = browser.evaluate("document.title");
    assert!(title.as_str().unwrap().contains(&markup.replace('/', "")), "{title}");
}

#[test]
#[ignore = "needs the conformance data, Chromium, and Playwright in tools/browser"]
fn the_city_opens_and_answers_a_click() {
    let city = shared("bench/city.stf");
    let page = Page::of(&city, &[]);
    let mut browser = Browser::open(&page);
    browser.look_down();
    let selection = browser.click_point(&page.data()["origin"]);
    browser.assert_details(&[selection["primitive"].as_str().expect("a primitive is selected")]);
}
