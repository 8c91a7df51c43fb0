//! Finding things in the page: by list, by keyboard, on a phone, and again from its address.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{AIRFIELD, NIGHT, Page, SHED, items};

const BUILDING: &str = "transmittals/building.drm";
const BROKEN: &str = "transmittals/broken.drm";

impl Browser {
    fn press(&mut self, key: &str) {
        self.act(json!(["press", key]));
    }

    /// Whether a point of the scene is where a user can see it.
    fn shows(&mut self, point: [f64; 3]) -> bool {
        self.evaluate("new Promise((done) => setTimeout(done, 100)).then(() => sedris.set({}))");
        let [x, y] = self.project(&json!(point));
        self.evaluate(&format!("document.elementFromPoint({x}, {y})?.id")) == "view"
    }

    /// The colours within a few pixels of a point.
    fn around(&mut self, point: [f64; 3]) -> Vec<[u8; 3]> {
        self.evaluate("sedris.set({})");
        let [x, y] = self.project(&json!(point));
        let places: Vec<_> =
            (0..121).map(|at| [x + f64::from(at % 11 - 5), y + f64::from(at / 11 - 5)]).collect();
        self.pixels(&places)
    }
}

fn is_pink(&[red, green, blue]: &[u8; 3]) -> bool {
    red > 200 && green < 120 && blue > 110
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn what_is_unlit_in_a_closed_room_is_listed_marked_and_uncovered() {
    let (page, bench) = (Page::of(BUILDING, &[]), [12.5, 4.2, 0.9]);
    let mut browser = Browser::open(&page);
    assert_eq!(browser.texts("#unlit button").len(), 3);
    assert!(!browser.around(bench).iter().any(is_pink));
    browser.evaluate("sedris.set({highlightUnlit: true})");
    assert!(browser.around(bench).iter().any(is_pink));
    assert_eq!(browser.click_point(&json!(bench))["primitive"], "shed_roof");

    browser.click_entry("#unlit", "bench");
    assert!(browser.evaluate("sedris.settings().cut").is_f64());
    assert_eq!(browser.click_point(&json!(bench))["primitive"], "bench");
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn zooming_passes_through_a_roof() {
    let page = Page::of(BUILDING, &[]);
    let mut browser = Browser::open(&page);
    browser.evaluate("sedris.set({markers: false})");
    browser.evaluate("sedris.look([12, 1.9, 6], [12, 2, 0])");
    assert_eq!(browser.click_point(&json!([12, 2, 0]))["primitive"], "shed_roof");
    let mut under_the_pointer = (0..20).map(|_| {
        browser.act(json!(["wheel", -120]));
        browser.evaluate("sedris.set({})");
        browser.press("Enter");
        browser.evaluate("sedris.selection()?.primitive")
    });
    assert!(under_the_pointer.any(|it| it == "shed_floor"));
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_finding_leads_to_a_marker_among_its_surroundings() {
    let page = Page::of(BROKEN, &[]);
    let mut browser = Browser::open(&page);
    assert!(browser.around([2.0, 2.0, 3.0]).iter().any(is_pink), "the invalid light has a cross");
    for (finding, light, place) in
        [("parallel", "spot", [2.0, 2.0, 3.0]), ("radius", "lamp", [0.0, 0.0, 3.0])]
    {
        assert_eq!(browser.click_entry("#findings", finding)["id"], light);
        assert!(
            browser.shows(place)
                && browser.shows([-2.0, 2.0, 0.0])
                && browser.shows([3.0, 0.0, 0.0]),
            "{light}"
        );
    }
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn the_keyboard_reaches_everything() {
    let page = Page::of("transmittals/airfield.stf", &NIGHT);
    let mut browser = Browser::open(&page);
    let focus = |browser: &mut Browser| browser.evaluate("document.activeElement.id");
    assert_eq!(focus(&mut browser), "view");
    let before = browser.project(&json!([0, 0, 0]));
    browser.press("ArrowLeft");
    assert_ne!(browser.project(&json!([0, 0, 0])), before);
    let round = (1..=60).find(|_| {
        browser.press("Tab");
        focus(&mut browser) == "view"
    });
    assert!(round.is_some_and(|tabs| tabs < 25), "{round:?}");

    browser.evaluate("sedris.set({markers: false})");
    browser.press("Enter");
    let spot = browser.evaluate("sedris.spot().point");
    let centre = browser.evaluate("(({x, y, width, height}) => [x + width / 2, y + height / 2])(view.getBoundingClientRect())");
    let [x, y] = browser.project(&spot);
    assert!((x - centre[0].as_f64().unwrap()).hypot(y - centre[1].as_f64().unwrap()) < 3.0);

    browser.click_entry("#details", "Light");
    assert_eq!(focus(&mut browser), "details");
    browser.press("/");
    browser.press("Tab");
    browser.press("ArrowDown");
    browser.press("Enter");
    assert_eq!(browser.evaluate("sedris.selection().light"), 1);
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_search_matches_whole_words_and_finds_primitives() {
    let page = Page::of(AIRFIELD, &["--set", "night=true", "--set", "runway_lights=false"]);
    let mut browser = Browser::open(&page);
    let on = browser.search("#lights", "on");
    assert!(!on.is_empty() && on.iter().all(|it| it.starts_with("on")), "{on:?}");
    assert_eq!(browser.search("#primitives", "grass").len(), 1);
    assert_eq!(browser.search("#primitives", "gra").len(), 1, "a word is found as it is typed");
    assert!(browser.search("#primitives", "APRON").iter().any(|it| it.contains("APRON")));
    assert_eq!(
        browser.click_entry("#primitives", "APRON")["primitive"].as_str().map(|it| it.is_empty()),
        Some(false)
    );
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn on_a_phone_a_choice_brings_its_result_on_screen() {
    let page = Page::of(BROKEN, &[]);
    let mut browser = Browser::open(&page);
    browser.act(json!(["resize", 390, 800]));
    for list in ["#lights", "#findings"] {
        browser.click_entry(list, "Spot Light");
        assert!(browser.shows([2.0, 2.0, 3.0]), "{list}");
        let top =
            browser.evaluate("document.querySelector('#details > *').getBoundingClientRect().top");
        assert!((0.0..600.0).contains(&top.as_f64().unwrap()), "{list}: {top}");
    }
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 390);
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_narrowed_window_keeps_the_whole_scene() {
    let page = Page::of(SHED, &[]);
    let mut browser = Browser::open(&page);
    browser.act(json!(["resize", 800, 800]));
    assert!(browser.shows([-20.0, 10.0, 0.0]) && browser.shows([20.0, -10.0, 0.0]));
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn the_lists_tell_entries_apart_and_use_their_room() {
    let page = Page::of("transmittals/street.drm", &[]);
    let mut browser = Browser::open(&page);
    let mut posts = browser.search("#primitives", "post");
    let count = posts.len();
    posts.sort();
    posts.dedup();
    assert!(count > 2 && posts.len() == count, "{posts:?}");

    let page = Page::of("transmittals/airfield.stf", &NIGHT);
    let mut browser = Browser::open(&page);
    let unused =
        browser.evaluate("innerHeight - lists.lastElementChild.getBoundingClientRect().bottom");
    assert!(unused.as_f64().unwrap() < 20.0, "{unused} px are empty below a list that scrolls");

    let page = Page::of(AIRFIELD, &NIGHT);
    let mut browser = Browser::open(&page);
    browser.act(json!(["resize", 900, 800]));
    browser.click_point(&json!([20, 100, -0.1]));
    let broken_words = browser.evaluate(
        "[...document.querySelectorAll('.line')].flatMap(({lastChild: text}) => [...text.data.matchAll(/\\S+/g)].filter((word) => {
           const range = new Range();
           range.setStart(text, word.index);
           range.setEnd(text, word.index + word[0].length);
           return range.getClientRects().length > 1;
         }).map(String))",
    );
    assert_eq!(broken_words, json!([]));
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_spot_outside_a_cone_is_given_its_angles() {
    let page = Page::of(SHED, &[]);
    let mut browser = Browser::open(&page);
    browser.look_down();
    browser.click_point(&json!([-13, 8.8, 0]));
    browser.click_entry("#spot .chips", "outside-cone");
    browser.assert_details(&["° off its axis, and its cone reaches"]);
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_light_that_is_off_has_a_marker_by_day() {
    let page = Page::of(AIRFIELD, &["--set", "night=false", "--set", "runway_lights=false"]);
    let mut browser = Browser::open(&page);
    let data = page.data();
    let lamp =
        items(&data["lights"]).iter().find(|it| it["state"] == "off" && it["position"].is_array());
    let place = [0, 1, 2].map(|axis| {
        [&lamp.unwrap()["position"], &data["origin"]]
            .iter()
            .map(|it| it[axis].as_f64().unwrap())
            .sum()
    });
    let greens: Vec<_> = browser.around(place).iter().map(|it| it[1]).collect();
    assert!(greens.iter().any(|&it| it > 190) && greens.iter().any(|&it| it < 70), "{greens:?}");
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_variable_is_switched_with_the_exposure_held_and_the_address_keeps_it_all() {
    let page = Page::of(AIRFIELD, &NIGHT);
    let mut browser = Browser::open(&page);
    let exposure = browser.evaluate("sedris.settings().exposure");
    browser.act(json!(["drag", "left", [600, 300], [660, 330]]));
    browser.click_point(&json!([20, 100, -0.1]));
    browser.act(json!(["select", "[name=night]", "false"]));
    browser.act(json!(["select", "#mode", "lux"]));

    let all = |browser: &mut Browser| {
        browser.evaluate("sedris.set({}).then(() => new Promise((done) => setTimeout(done, 400)))");
        let place = browser.project(&json!([0, 0, 0])).map(f64::round);
        let texts = ["#state", "#spot h3"].map(|part| browser.texts(part).concat());
        (browser.evaluate("[sedris.settings(), sedris.selection()]"), place, texts)
    };
    let (settings, place, [state, spot]) = all(&mut browser);
    assert_eq!((&settings[0]["exposure"], &settings[1]["primitive"]), (&exposure, &json!("grass")));
    assert!(
        state.starts_with("night=false, runway_lights=true") && spot.contains("lux here"),
        "{state}: {spot}"
    );
    assert_eq!(browser.act(json!(["reload"])), "ready");
    assert_eq!(all(&mut browser), (settings, place, [state, spot]));

    assert_eq!(
        browser.act(json!(["open", "set.night=7&mode=x&camera=1,2&row=99999&exposure=-1&cut=a"])),
        "ready"
    );
    assert_eq!(
        browser.evaluate("[sedris.settings().exposure, sedris.selection()]"),
        json!([exposure, Value::Null])
    );
}

#[test]
#[ignore = "needs Chromium, and Playwright in tools/browser"]
fn a_page_opens_with_its_region_cut_and_exposure() {
    let page = Page::of(BUILDING, &["--region", "10,0,16,6", "--cut", "2", "--exposure", "3"]);
    let mut browser = Browser::open(&page);
    assert_eq!(browser.evaluate("sedris.settings().exposure"), 3);
    assert!(browser.shows([10.0, 0.0, 0.0]) && !browser.shows([-2.0, 0.0, 0.0]));
    assert_eq!(browser.click_point(&json!([12.5, 4.2, 0.9]))["primitive"], "bench");
}
