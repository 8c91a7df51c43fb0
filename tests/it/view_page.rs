//! `sedris view -o OUT.html`: what the page is told. Its modules test what it then does.

mod browser;
mod getting_about;
mod in_browser;
mod spots;

use std::collections::BTreeSet;
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::support::{complaint, lights_jsonl, sedris};

const SHED: &str = "tests/data/view/shed.drm";
const AIRFIELD: &str = "transmittals/airfield.drm";
const NIGHT: [&str; 4] = ["--set", "night=true", "--set", "runway_lights=true"];
const HOSTILE: &str = "</script><!--<script><img src=x onerror=alert(1)>@@SCRIPT@@\u{2028}&amp;";

/// A page in a folder of its own.
struct Page {
    folder: TempDir,
    status: i32,
    complaint: String,
}

impl Page {
    fn attempt(file: impl AsRef<Path>, options: &[&str]) -> Self {
        let folder = tempdir().unwrap();
        let mut command = sedris(["view", "-o"]);
        command.arg(folder.path().join("page.html")).arg(file.as_ref()).args(options);
        let (status, complaint) = complaint(&command.output().unwrap());
        Self { folder, status, complaint }
    }

    fn of(file: impl AsRef<Path>, options: &[&str]) -> Self {
        let page = Self::attempt(file, options);
        assert_eq!(page.status, 0, "{}", page.complaint);
        page
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("page.html")
    }

    fn html(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    /// What comes before the data, the data, and the rest. A browser ends it at the same place.
    fn parts(&self) -> [String; 3] {
        let html = self.html();
        let (before, rest) = html.split_once(r#"id="content">"#).unwrap();
        let (data, after) = rest.split_once("</script").unwrap();
        [before, data, after].map(String::from)
    }

    fn content(&self) -> Value {
        let packed = BASE64_STANDARD.decode(&self.parts()[1]).unwrap();
        serde_json::from_reader(BufReader::new(GzDecoder::new(&packed[..]))).unwrap()
    }

    /// Of the opening state.
    fn data(&self) -> Value {
        self.content()["data"].take()
    }

    fn assert_refused(&self, cause: &str) {
        assert_eq!(self.status, 2, "{}", self.complaint);
        assert!(self.complaint.contains(cause), "{}", self.complaint);
        assert_eq!(fs::read_dir(&self.folder).unwrap().count(), 0, "a file was left");
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn index(number: &Value) -> usize {
    number.as_u64().unwrap() as usize
}

fn unpack<T>(packed: &Value, number: fn([u8; 4]) -> T) -> Vec<T> {
    let bytes = BASE64_STANDARD.decode(packed.as_str().unwrap()).unwrap();
    bytes.as_chunks().0.iter().copied().map(number).collect()
}

/// What the data says of a row and a light: the reason, and the factor or what overrides it.
fn look_up(data: &Value, row: usize, light: usize) -> (&str, Value) {
    let integers = |name| unpack(&data["rows"][name], |bytes| u32::from_le_bytes(bytes) as usize);
    let state = data["lights"][light]["state"].as_str().unwrap();
    if state != "on" {
        return (state, Value::Null);
    }
    let scope = index(&data["branches"][integers("branches")[row]]["scope"]);
    let runs = items(&data["scopes"][scope]).iter();
    let mut verdicts = runs.flat_map(|run| std::iter::repeat_n(index(&run[1]), index(&run[0])));
    let verdict = &data["verdicts"][verdicts.nth(light).unwrap()];
    match verdict["reason"].as_str().unwrap() {
        "in-effect" => {}
        "overridden" => {
            let aggregate = &data["branches"][index(&verdict["branch"])]["id"];
            return ("overridden", json!([verdict["by"], aggregate]));
        }
        reason => return (reason, Value::Null),
    }
    let (starts, lights) = ([vec![0], integers("pairEnds")].concat(), integers("pairLights"));
    let factors = unpack(&data["rows"]["pairFactors"], f32::from_le_bytes);
    match (starts[row]..starts[row + 1]).find(|&pair| lights[pair] == light).map(|at| factors[at]) {
        None => ("out-of-range", Value::Null),
        Some(-1.0) => ("outside-cone", Value::Null),
        Some(factor) => ("affects", json!(factor)),
    }
}

#[test]
fn the_data_has_every_reason_and_factor_that_lights_explains() {
    let mut seen = BTreeSet::new();
    for (name, options) in [
        ("override-positional", &[][..]),
        ("override-infinite", &[]),
        ("spots", &[]),
        ("control-links", &[]),
        ("control-links", &["--set", "night=true"]),
        ("shared-light", &[]),
    ] {
        let file = format!("tests/data/lighting/{name}.stf");
        let data = Page::of(&file, options).data();
        let rows = lights_jsonl(&file, &format!("{} --explain", options.join(" ")));
        let ids: Vec<_> = rows.iter().map(|row| row["primitive"].clone()).collect();
        assert_eq!(items(&data["rows"]["ids"]), ids, "{name}");

        for (at, row) in rows.iter().enumerate() {
            assert_eq!(items(&row["reasons"]).len(), items(&data["lights"]).len(), "{name}");
            for (light, why) in items(&row["reasons"]).iter().enumerate() {
                let stored = &data["lights"][light];
                assert_eq!((&stored["id"], &stored["via"]), (&why["light"], &why["via"]));
                let reason = why["reason"].as_str().unwrap();
                let detail = match items(&row["lights"]).iter().find(|it| it["index"] == light) {
                    Some(affecting) => json!(affecting["factor"].as_f64().unwrap() as f32),
                    None if reason == "overridden" => json!([why["by"]["index"], why["aggregate"]]),
                    None => Value::Null,
                };
                assert_eq!(look_up(&data, at, light), (reason, detail), "{name}: row {at}, {why}");
                seen.insert(reason.to_owned());
            }
        }
    }
    let all = ["affects", "off", "out-of-range", "out-of-scope", "outside-cone", "overridden"];
    assert_eq!(Vec::from_iter(seen), all);
}

/// A transmittal with these components.
fn transmittal(folder: &TempDir, components: &str) -> PathBuf {
    let path = folder.path().join("scene.drm");
    fs::write(&path, format!("drm 1\nTransmittal Root {{\n{components}\n}}\n")).unwrap();
    path
}

#[test]
fn the_data_grows_with_rows_and_lights_and_not_with_their_product() {
    let size = |count: usize| {
        let post = |x| {
            let place = format!("LSR 3D Location({x}, 0, 0)");
            format!("Point {{ {place} }}; Positional Light(radius: 0.5) {{ {place} }}\n")
        };
        let (folder, posts) = (tempdir().unwrap(), String::from_iter((0..count).map(post)));
        let scene = format!("Environment Root {{ Union Of Primitive Geometry {{ {posts} }} }}");
        let mut data = Page::of(transmittal(&folder, &scene), &[]).data();
        assert_eq!(data["scopes"], json!([[[count, 0]]]));
        assert_eq!(unpack(&data["rows"]["pairLights"], u32::from_le_bytes).len(), count);
        data["findings"].take();
        data.to_string().len()
    };
    let (small, large) = (size(100), size(400));
    assert!(large < small * 42 / 10, "{small} bytes became {large}");
}

#[test]
fn the_scopes_of_lamps_that_each_override_take_a_few_runs_each() {
    const LAMPS: usize = 200;
    let post = |x| {
        let place = format!("LSR 3D Location({x}, 0, 0)");
        let lamp = "Positional Light(radius: 0.5, override_positional_lights: true)";
        format!("Union Of Primitive Geometry {{ Point {{ {place} }}; {lamp} {{ {place} }} }}\n")
    };
    let (folder, posts) = (tempdir().unwrap(), String::from_iter((0..LAMPS).map(post)));
    let scene = format!("Environment Root {{ Union Of Geometry Hierarchy {{ {posts} }} }}");
    let limit = format!("--limit=page-scopes={}", 3 * LAMPS);
    let data = Page::of(transmittal(&folder, &scene), &[&limit]).data();
    let reasons = [6, 7, 8].map(|light| look_up(&data, 7, light).0);
    assert_eq!(reasons, ["overridden", "affects", "overridden"]);
}

/// A file whose name, floor, lamp and Variable are all called something like [`HOSTILE`].
fn hostile_file(folder: &TempDir) -> PathBuf {
    let path = folder.path().join(HOSTILE.replace('/', "") + ".json");
    let converted = sedris(["convert", "transmittals/minimal.drm"]).arg(&path).output().unwrap();
    assert!(converted.status.success(), "{:?}", complaint(&converted));
    let mut text = fs::read_to_string(&path).unwrap().replace("lamp_on", &format!("on{HOSTILE}"));
    let form: Value = serde_json::from_str(&text).unwrap();
    for (class, name) in [("Polygon", "floor"), ("Positional Light", "lamp")] {
        let object = items(&form["objects"]).iter().find(|object| object["class"] == class);
        text = text.replace(&object.unwrap()["id"].to_string(), &format!("\"{name}{HOSTILE}\""));
    }
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn hostile_names_cannot_leave_the_data() {
    let page = Page::of(hostile_file(&tempdir().unwrap()), &[]);
    let ([before, text, after], plain) = (page.parts(), Page::of(SHED, &[]).parts());
    assert!(before == plain[0] && after == plain[2], "the file changed more than the data");
    assert!(!text.contains('<'), "{text}");

    let data = page.data();
    assert_eq!(data["file"], HOSTILE.replace('/', "") + ".json");
    assert_eq!(data["rows"]["ids"][0], format!("floor{HOSTILE}"));
    assert_eq!(data["lights"][0]["id"], format!("lamp{HOSTILE}"));
    let switch = data["lights"][0]["switch"].as_str().unwrap();
    assert!(switch.contains("on</script><!--<script><img"), "{switch}");
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let [one, four] = ["1", "4"].map(|threads| {
        let folder = tempdir().unwrap();
        let path = folder.path().join("page.html");
        let mut command = sedris(["view", "transmittals/airfield.stf", "--set=night=true", "-o"]);
        command.arg(&path).env("RAYON_NUM_THREADS", threads).output().unwrap();
        fs::read(path).unwrap()
    });
    assert!(one == four);
}

#[test]
fn below_narrows_the_rows_but_keeps_the_lights_that_miss_them() {
    let (whole, shed) = (Page::of(SHED, &[]).data(), Page::of(SHED, &["--below", "shed"]).data());
    assert_eq!(whole["rows"]["ids"], json!(["deck", "ground", "marking", "floor"]));
    assert_eq!(shed["rows"]["ids"], json!(["floor"]));
    assert_eq!(shed["origin"], json!([15.0, 0.0, 0.0]));
    let at = |id| items(&shed["lights"]).iter().position(|light| light["id"] == id).unwrap();
    assert_eq!(look_up(&shed, 0, at("lamp")), ("overridden", json!([at("bulb"), "shed"])));
}

#[test]
fn a_scene_past_the_limit_is_refused_and_the_option_it_names_helps() {
    let model = |name, body: &str| {
        format!("Model(name: \"{name}\") {{ Geometry Model @{name} {{ {body} }} }}\n")
    };
    let many = |name| {
        let instances = format!("Geometry Model Instance {{ -> @{name} }}\n").repeat(32);
        format!("Union Of Geometry Hierarchy {{ {instances} }}\n")
    };
    let points = "Point { LSR 3D Location(0, 0, 0) }\n".repeat(1000);
    let models = model("cloud", &format!("Union Of Primitive Geometry {{ {points} }}"))
        + &model("row", &many("cloud"));
    // 32 × 32 × 1,000 points, and 1,000 more.
    let geometry = many("row") + "Geometry Model Instance @corner { -> @cloud }";
    let scene = format!(
        "Model Library {{ {models} }}
         Environment Root {{ Union Of Geometry Hierarchy {{ {geometry} }} }}"
    );
    let folder = tempdir().unwrap();
    let file = transmittal(&folder, &scene);
    let page = Page::attempt(&file, &[]);
    page.assert_refused("--limit page-shapes=N");
    page.assert_refused("--below");
    assert_eq!(items(&Page::of(&file, &["--below", "corner"]).data()["rows"]["ids"]).len(), 1000);
}

#[test]
fn of_several_scenes_one_is_drawn_and_the_next_is_named() {
    let scene = |name| {
        let point = format!("Point @in_{name} {{ LSR 3D Location(0, 0, 0) }}");
        format!("Environment Root @{name} {{ Union Of Primitive Geometry {{ {point} }} }}\n")
    };
    let folder = tempdir().unwrap();
    let file = transmittal(&folder, &(scene("east") + &scene("west")));
    let warning = "only Environment Root east is drawn; --below west draws the next scene";
    let (east, west) = (Page::of(&file, &[]), Page::of(&file, &["--below", "west"]));
    assert!(east.complaint.contains(warning), "{}", east.complaint);
    assert_eq!(east.data()["warnings"], json!([warning]));
    assert_eq!(east.data()["rows"]["ids"], json!(["in_east"]));
    assert_eq!(west.data()["rows"]["ids"], json!(["in_west"]));
    assert_eq!(west.complaint, "");
}

#[test]
fn a_scene_without_geometry_is_an_error() {
    let folder = tempdir().unwrap();
    let page = Page::attempt(transmittal(&folder, "Environment Root"), &[]);
    page.assert_refused("scene.drm: there is no primitive to draw");
}

#[test]
fn each_state_that_is_carried_is_the_page_of_that_state() {
    let opened = Page::of(AIRFIELD, &[]).content();
    assert_eq!(items(&opened["states"]).len(), 9);
    for state in items(&opened["states"]) {
        let named = items(&opened["variables"]).iter().zip(items(&state["values"]));
        let set = named.filter(|(_, value)| !value.is_null());
        let flags: Vec<_> = set
            .map(|(it, value)| format!("--set={}={value}", it["name"].as_str().unwrap()))
            .collect();
        let own =
            Page::of(AIRFIELD, &flags.iter().map(String::as_str).collect::<Vec<_>>()).content();
        let mut carried = opened["data"].clone();
        for (key, part) in state["changes"].as_object().unwrap() {
            carried[key] = opened["parts"][index(part)].clone();
        }
        assert!(carried == own["data"], "{flags:?}");
        assert_eq!(own["opening"]["exposure"], opened["opening"]["exposure"], "{flags:?}");
    }
}

#[test]
fn of_too_many_variables_the_first_are_offered() {
    let variable = |at| {
        format!(
            "Variable @v{at}(name: \"v{at}\", meaning: VARIABLE(LIGHT_SOURCE_ACTIVE), value_type: BOOLEAN)"
        )
    };
    let lamp = |at| {
        let link = format!("Light Source Control Link(expression_index: 1) {{ {} }}", variable(at));
        format!("Positional Light(radius: 5) {{ LSR 3D Location(0, 0, 1); {link} }}\n")
    };
    let (lamps, names): (String, String) =
        (0..6).map(|at| (lamp(at), format!("-> @v{at}\n"))).collect();
    let geometry =
        format!("Union Of Primitive Geometry {{ {lamps}Point {{ LSR 3D Location(0, 0, 0) }} }}");
    let folder = tempdir().unwrap();
    let file = transmittal(
        &folder,
        &format!("Environment Root {{ Interface Template {{ {names} }}\n{geometry} }}"),
    );
    let content = Page::of(file, &[]).content();
    let offered = items(&content["variables"]).iter().map(|it| items(&it["offered"]).len());
    assert_eq!(offered.collect::<Vec<_>>(), [3, 3, 3, 3, 1, 1]);
}

#[test]
fn a_region_keeps_the_primitives_that_meet_it() {
    assert_eq!(Page::of(SHED, &["--region", "12,-5,18,5"]).data()["rows"]["ids"], json!(["floor"]));
    Page::attempt(SHED, &["--region", "112,0,118,5"]).assert_refused("none is within --region");
    Page::attempt(SHED, &["--size", "800"]).assert_refused("--size is only for a .png map");
}

#[test]
fn a_mast_that_touches_its_lamp_does_not_set_the_exposure() {
    let exposure = Page::of("transmittals/apron.drm", &[]).content()["opening"]["exposure"].take();
    assert!((0.005..0.05).contains(&exposure.as_f64().unwrap()), "{exposure}");
}
