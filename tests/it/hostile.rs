//! Input that is made to do harm gets an answer or a refusal from every command.
//!
//! The shell caps each run's memory, stack and processor time, so a relapse fails instead of stalling.

#![cfg(target_os = "linux")]

mod output;
mod stf;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, project};

const CAPS: &str = "ulimit -d 1500000; ulimit -t 60; ulimit -s 1024; export RUST_MIN_STACK=262144 RAYON_NUM_THREADS=2;";

/// Those that need only the objects.
const READERS: [&str; 2] = ["info IN", "tree IN"];
/// Those that decode all bulk data, apart from `lint`.
const COPIERS: [&str; 4] =
    ["convert IN out.stf -f", "convert IN out.drm -f", "convert IN out.json -f", "diff IN IN"];
/// Those that follow paths.
const WALKERS: [&str; 5] = [
    "lights IN",
    "view IN -o out.png --size 640",
    "view IN -o out.html",
    "convert IN out.scene -f",
    "convert IN out.glb -f",
];
const LINT: [&str; 1] = ["lint IN"];

/// A file in a folder of its own.
struct Input {
    folder: Folder,
    name: String,
}

impl Input {
    fn new(extension: &str, content: impl AsRef<[u8]>) -> Self {
        let name = format!("in.{extension}");
        Self { folder: Folder::with(&name, content), name }
    }

    fn converted(self, extension: &str) -> Self {
        let name = format!("in.{extension}");
        self.expect(&[&format!("convert IN {name}")], 0, "");
        Self { name, ..self }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path(name)
    }

    /// `setup` is shell commands to run first.
    fn command(&self, setup: &str, line: &str) -> Command {
        let mut command = Command::new("sh");
        let script = format!("{CAPS} {setup} exec \"$0\" \"$@\"");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_sedris")]);
        command.args(line.replace("IN", &self.name).split(' '));
        command.current_dir(self.path("")).stdin(Stdio::null());
        command
    }

    /// Each command ends with `status`, and says `words` on one stream or the other.
    #[track_caller]
    fn expect(&self, lines: &[&str], status: i32, words: &str) -> &Self {
        for line in lines {
            let output = self.command("", line).output().unwrap();
            let said =
                String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
            let start = &said[..said.floor_char_boundary(2000)];
            assert_eq!(output.status.code(), Some(status), "{line}: {start}");
            // Reports for a person are wrapped.
            let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(said.contains(words), "{line}: {start}");
        }
        self
    }

    #[track_caller]
    fn cannot_be_opened(&self, words: &str) {
        self.expect(&[&READERS[..], &LINT, &COPIERS, &WALKERS].concat(), 2, words);
    }

    /// All that does not follow paths still works. The scenes here break the DRM in small ways.
    #[track_caller]
    fn cannot_be_walked(&self, words: &str) -> &Self {
        self.expect(&READERS, 0, "").expect(&COPIERS, 0, "").expect(&LINT, 1, "");
        self.expect(&WALKERS, 2, words)
    }
}

/// With an eighth of the usual stack, this is as hard as 100,000 levels and much quicker.
const DEEP: usize = 12_500;
const UNION: &str = "Union Of Geometry Hierarchy";
const TRIANGLE: &str = "Polygon { Vertex { LSR 3D Location(0, 0, 0) }
    Vertex { LSR 3D Location(1, 0, 0) }; Vertex { LSR 3D Location(0, 1, 0) } }";

fn nested(open: &str, middle: &str, close: &str) -> String {
    format!("{}{middle}{}", open.repeat(DEEP), close.repeat(DEEP))
}

/// An even number of negations of false.
fn deep_expression() -> String {
    let not = "Predefined Function(value_type: BOOLEAN, function: NOT) {\n";
    nested(not, "Literal(BOOLEAN(false))", "}")
}

/// `on_light` is more components for the light.
fn lit_triangle(on_light: &str) -> String {
    format!(
        "Union Of Primitive Geometry {{ {TRIANGLE}; Positional Light(radius: 9) {{
            Diffuse Colour {{ RGB Colour(1, 1, 1) }}; LSR 3D Location(0, 0, 1); {on_light} }} }}"
    )
}

/// `beside` is more components for the root.
fn scene(geometry: &str, beside: &str) -> Input {
    Input::new(
        "drm",
        format!("drm 1\nTransmittal Root {{ Environment Root {{ {geometry} }}\n{beside} }}"),
    )
}

/// The last of the models holds `last`, and each other instances the next twice.
fn doubling_models(count: usize, last: &str) -> Input {
    let instance = |model| format!("Geometry Model Instance {{ -> @m{model} }}\n");
    let model = |n| {
        let body = if n == count { last.into() } else { instance(n + 1).repeat(2) };
        format!("Model(name: \"{n}\") {{ Geometry Model @m{n} {{ {UNION} {{ {body} }} }} }}\n")
    };
    scene(
        &instance(0),
        &format!("Model Library {{ {} }}", (0..=count).map(model).collect::<String>()),
    )
}

/// The sample, with its first node as the scene, and with `changes` to its top level.
fn gltf(changes: Value) -> Input {
    let mut file: Value =
        serde_json::from_slice(&fs::read(project("tests/data/gltf/yard.gltf")).unwrap()).unwrap();
    file["scenes"] = json!([{"nodes": [0]}]);
    file["nodes"] = json!([{"mesh": 0}]);
    changes.as_object().unwrap().iter().for_each(|(key, value)| file[key] = value.clone());
    Input::new("gltf", file.to_string())
}

#[test]
fn a_deep_hierarchy_is_read_and_written_but_not_walked() {
    let input = scene(&nested(&format!("{UNION} {{\n"), &lit_triangle(""), "}"), "");
    input.cannot_be_walked("--limit depth=");
    input.expect(&["lights out.stf", "lights out.json"], 2, "--limit depth=");
}

#[test]
fn a_deep_expression_is_evaluated() {
    let switch = deep_expression();
    let input = scene(&lit_triangle(&format!("Light Source Control Link {{ {switch} }}")), "");
    input.expect(&["lights IN --summary --format json"], 0, "\"lit\": 0");
    input.expect(&LINT, 1, "").expect(&WALKERS[1..], 0, "");
}

#[test]
fn an_expression_that_many_lights_share_is_worked_out_once() {
    let switch = deep_expression().replacen('(', " @switch(", 1);
    let light = "Infinite Light { Light Source Control Link { @switch } }\n";
    scene(&format!("{UNION} {{ {}; {} }}", lit_triangle(""), light.repeat(DEEP)), &switch).expect(
        &["lights IN --summary --format json"],
        0,
        "\"lit\": 1",
    );
}

#[test]
fn an_expression_of_a_model_is_worked_out_once_for_all_its_instances() {
    let lamp = lit_triangle(&format!("Light Source Control Link {{ {} }}", deep_expression()));
    let library =
        format!("Model Library {{ Model(name: \"a\") {{ Geometry Model @m {{ {lamp} }} }} }}");
    let instances = "Geometry Model Instance { -> @m }\n".repeat(DEEP);
    scene(&format!("{UNION} {{ {instances} }}"), &library).expect(
        &["lights IN --summary --format json"],
        0,
        "\"unlit\": 12500",
    );
}

#[test]
fn a_star_of_many_corners_is_judged() {
    let corners = 2 * DEEP;
    let vertex = |n: usize| {
        let (sin, cos) = (std::f64::consts::TAU * n as f64 / corners as f64).sin_cos();
        let radius = [100.0, 1000.0][n % 2];
        format!("Vertex {{ LSR 3D Location({}, {}, 0) }}\n", radius * cos, radius * sin)
    };
    let star = format!("Polygon {{ {} }}", (0..corners).map(vertex).collect::<String>());
    let input = scene(&lit_triangle("").replace(TRIANGLE, &star), "");
    input.expect(&LINT, 1, "concave").expect(&["lights IN --format json"], 0, "\"lit\": 1");
}

#[test]
fn deep_syntax_is_refused() {
    let brackets = nested("[", "", "]");
    scene(&format!("LSR 3D Location({brackets})"), "")
        .cannot_be_opened("brackets around one value");
    Input::new("json", format!(r#"{{"objects": [{{"fields": {{"name": {brackets}}}}}]}}"#))
        .cannot_be_opened("recursion limit");
    Input::new("scene", format!("<world>{}</world>", nested("<group>", "", "</group>")))
        .cannot_be_opened("--limit scene-depth=");
}

#[test]
fn deep_gltf_nodes_are_refused() {
    let nodes = (1..=DEEP).map(|next| json!({"children": [next]})).chain([json!({"mesh": 0})]);
    gltf(json!({"nodes": Value::from_iter(nodes)})).expect(&READERS[..1], 2, "--limit depth=");
}

#[test]
fn a_model_that_instances_itself_is_a_gap() {
    let last = format!("{}; Geometry Model Instance {{ -> @m0 }}", lit_triangle(""));
    doubling_models(0, &last).cannot_be_walked("which contains it").expect(
        &LINT,
        1,
        "which it is itself in",
    );
}

#[test]
fn a_billion_paths_are_refused() {
    doubling_models(30, &lit_triangle("")).cannot_be_walked("--limit rows=").expect(
        &LINT,
        1,
        "its lighting is not judged",
    );
    let shared = |n| format!("{UNION} @u{n} {{ @u{0}; @u{0} }}\n", n + 1);
    let unions: String = (0..60).map(shared).collect();
    scene("@u0", &format!("{unions} {UNION} @u60 {{ {} }}", lit_triangle("")))
        .cannot_be_walked("--limit rows=");
}

#[test]
fn a_small_file_may_not_use_up_the_limits_of_a_large_one() {
    let many = format!("Union Of Primitive Geometry {{ Point @p; {} }}", "@p;".repeat(5000));
    doubling_models(17, &many).cannot_be_walked("--limit sharing=");
}

#[test]
fn few_paths_with_very_many_pairs_are_refused() {
    doubling_models(13, &lit_triangle("")).cannot_be_walked("--limit sharing=");
}

#[test]
fn xml_entities_are_not_expanded() {
    let entity = |n| format!("<!ENTITY e{} \"{}\">", n + 1, format!("&e{n};").repeat(10));
    let entities: String = (0..12).map(entity).collect();
    let text = format!(r#"<!DOCTYPE w [<!ENTITY e0 "ha">{entities}]><world name="&e12;"/>"#);
    Input::new("scene", text).cannot_be_opened("only XML's own five entities");
}

#[test]
fn coordinates_that_are_not_finite_leave_their_primitive_unplaced() {
    for number in ["nan", "-inf"] {
        let spoilt = lit_triangle("").replace("(1, 0, 0)", &format!("({number}, 0, 0)"));
        scene(&format!("{UNION} {{ {spoilt}; {} }}", lit_triangle("")), "")
            .cannot_be_walked("a coordinate is not finite")
            .expect(&LINT, 1, &format!("coordinate.u is {number}"));
    }
}

#[test]
fn false_gltf_counts_are_refused() {
    let accessor = json!({"componentType": 5126, "type": "VEC3", "count": 1_u64 << 63});
    gltf(json!({"accessors": [accessor]})).cannot_be_opened("--limit gltf-implied=");
}

#[test]
fn gltf_primitives_may_not_repeat_an_accessor_without_end() {
    let primitives = vec![json!({"attributes": {"POSITION": 0}, "mode": 0}); 2000];
    let accessor = json!({"componentType": 5126, "type": "VEC3", "count": 40_000});
    gltf(json!({"accessors": [accessor], "meshes": [{"primitives": primitives}]})).expect(
        &READERS[..1],
        2,
        "--limit expansion=",
    );
}

#[test]
fn flattened_gltf_nodes_may_not_copy_a_mesh_without_end() {
    let mut nodes = vec![json!({"mesh": 0, "scale": [1, 0, 1]}); 2000];
    nodes[0] = json!({"children": Vec::from_iter(1..2000)});
    gltf(json!({
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 30_000}],
    }))
    .expect(&READERS[..1], 2, "--limit expansion=");
}

#[test]
fn short_mesh_rows_are_not_filled_without_end() {
    let size = "mesh_face_count: 4000, maximum_vertices_per_face: 65535";
    scene("", &format!("Mesh Face Table({size}) {{ faces [{}] }}", "[1],".repeat(4000)))
        .cannot_be_opened("--limit expansion=");
}

#[test]
fn a_column_of_unwritten_cells_is_the_same_after_stf() {
    let table = "Property Table {
        Enumeration Axis(axis_type: SEASON, axis_value_array: [SPRING, SUMMER])
        Table Property Description(meaning: ATTRIBUTE(LENGTH), value_type: SINGLE_COUNT)
        column [none, none] }";
    scene("", table).converted("stf").expect(&["diff in.drm in.stf"], 0, "");
}

#[test]
fn an_unknown_classification_costs_a_light_only_its_drm_fields() {
    let input = scene(&lit_triangle("Classification Data(STREET_LAMP)"), "").converted("scene");
    let text = fs::read_to_string(input.path("in.scene")).unwrap();
    fs::write(input.path("in.scene"), text.replace("STREET_LAMP", "NO_SUCH_THING")).unwrap();
    input.expect(&["convert IN out.drm"], 0, "the DRM fields that ride on it");
}
