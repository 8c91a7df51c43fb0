//! `sedris light-points`, and its library.

use insta_cmd::assert_cmd_snapshot;
use sedris::light::Shadows;
use sedris::light::points::{Eye, LightPoints, Observer};
use sedris::scene::{Options, Scene};
use serde_json::{Value, json};

use crate::illuminance::{polygon, scene, union};
use crate::support::{
    Folder, assert_conforms, assert_near, complaint, documents, project, read_documents, sedris,
    stdout,
};

const APPROACH: &str = "transmittals/approach.drm";
const WHITE: [f64; 3] = [1.0; 3];
const RED: [f64; 3] = [1.0, 0.0, 0.0];

fn colour(mapping: &str, part: &str, rgb: &str) -> String {
    format!(
        "Inline Colour(colour_mapping: [{mapping}]) {{ Primitive Colour {{ {part} Colour {{ RGB Colour({rgb}) }} }} }}\n"
    )
}

fn red_below() -> String {
    colour("SECONDARY_LIGHT_RENDERING_BEHAVIOUR", "Emissive", "1, 0, 0")
}

fn properties(behaviours: &str) -> String {
    format!(
        "Light Rendering Properties(display_type: RASTER, light_diameter: 2, light_extinguishing_range: 0, active_light_value: true, candela_value: 100) {{ {behaviours} }}\n"
    )
}

/// A point at the origin.
fn point(behaviours: &str, more: &str) -> String {
    format!("Point @light {{ LSR 3D Location(0, 0, 0)\n{}{more} }}\n", properties(behaviours))
}

/// A directional behaviour that is 60° across and up.
fn lobe(head: &str, direction: &str) -> String {
    let width = 60f64.to_radians();
    format!(
        "{head} {{ LSR 3D Location(0, 0, 0); Lobe Data(horizontal_width: {width}, vertical_width: {width}) {{
           Reference Vector(unit_vector: [{direction}], vector_type: LIGHT_DIRECTION)
           Reference Vector(unit_vector: [0, 0, 1], vector_type: VERTICAL_AXIS)
         }} }}\n"
    )
}

fn pyramid(direction: &str) -> String {
    lobe(
        "Pyramid Directional Light(use_full_intensity: false, minimum_colour_intensity: 0)",
        direction,
    )
}

fn vertices(corners: &str) -> String {
    corners.split(';').map(|at| format!("Vertex {{ LSR 3D Location({at}) }}\n")).collect()
}

fn rows(folder: &Folder, flags: &str) -> Vec<Value> {
    let line = format!("light-points scene.drm --format jsonl {flags}");
    documents(stdout(&mut folder.command(&line)).as_bytes())
}

/// The first point, from 100 m along x and so many degrees to the left and up.
fn from_angles(folder: &Folder, left: f64, up: f64) -> Value {
    let [y, z] = [left, up].map(|angle| 100.0 * angle.to_radians().tan());
    rows(folder, &format!("--eye=100,{y},{z}")).remove(0)
}

#[track_caller]
fn assert_shows(row: &Value, colour: [f64; 3], intensity: f64) {
    assert_near(&row["colour"], colour, 1e-3);
    assert!((row["intensity"].as_f64().unwrap() - intensity).abs() < 1e-3, "{row}");
}

#[test]
fn the_field_has_its_expected_answers() {
    let file = project("tests/data/light-points/field.drm");
    for query in read_documents(&file.with_extension("jsonl")) {
        let arguments =
            query["arguments"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let mut command = sedris(["light-points", "--format", "jsonl"]);
        let found = documents(stdout(command.arg(&file).args(arguments)).as_bytes());
        let expected = query["points"].as_array().unwrap();
        assert_eq!(found.len(), expected.len());
        assert_conforms("light-points-sighting", &found);
        for (found, expected) in found.iter().zip(expected) {
            assert_eq!(found["reason"], expected["reason"], "{}: {found}", query["arguments"]);
            if let Some(intensity) = expected["intensity"].as_f64() {
                assert_shows(
                    found,
                    serde_json::from_value(expected["colour"].clone()).unwrap(),
                    intensity,
                );
            }
        }
    }
}

#[test]
fn the_drms_worked_examples_hold() {
    let table = "Colour Table Library { Colour Table Group @palette(primary_table_index: 1, table_size: 1) {
        Colour Table { Primitive Colour { Diffuse Colour { RGB Colour(1, 0, 0) } } } } }";
    let index = "Colour Index(colour_mapping: [PRIMARY_LIGHT_RENDERING_BEHAVIOUR], index: 1, intensity_level: 0.9) { -> @palette }";
    let faded = scene(table, &union(&point(&pyramid("1, 0, 0"), index)));
    assert_shows(&from_angles(&faded, 10.0, 0.0), RED, 0.6);

    let [upper, lower] = [1.5f64, -2.5].map(f64::to_radians);
    let blend = format!(
        "Blend Directional Light(upper_plane_angular_offset: {upper}, lower_plane_angular_offset: {lower})"
    );
    let papi = scene("", &union(&point(&lobe(&blend, "1, 0, 0"), &red_below())));
    assert_shows(&from_angles(&papi, 20.0, -0.5), [1.0, 0.5, 0.5], 1.0);
    assert_shows(&from_angles(&papi, 0.0, 2.0), WHITE, 1.0);
    assert_shows(&from_angles(&papi, 0.0, -3.0), RED, 1.0);
    assert_eq!(from_angles(&papi, 40.0, 0.0)["reason"], "outside-lobe");
}

#[test]
fn each_kind_of_primitive_has_its_points() {
    let (bent, quarter) = (vertices("0,0,0; 3,0,0; 3,1,0"), vertices("2,0,0; 0,2,0"));
    let (root, centre) = (2f64.sqrt(), "LSR 3D Location(0, 0, 0)");
    let faces = [
        "0,0,0; 0,4,0; 4,0,0",
        "0,0,0; 4,0,0; 0,0,4",
        "0,0,0; 0,0,4; 0,4,0",
        "4,0,0; 0,4,0; 0,0,4",
    ];
    let cases: [(String, &[[f64; 3]]); 8] = [
        (format!("Line(count: 3) {{ {bent} }}"), &[[0.0; 3], [2.0, 0.0, 0.0], [3.0, 1.0, 0.0]]),
        (format!("Line(count: 3, suppress_last: true) {{ {bent} }}"), &[[0.0; 3], [2.0, 0.0, 0.0]]),
        (format!("Line(count: 1) {{ {bent} }}"), &[[2.0, 0.0, 0.0]]),
        (format!("Line(count: 0) {{ {bent} }}"), &[[0.0; 3], [3.0, 0.0, 0.0], [3.0, 1.0, 0.0]]),
        (format!("Line(count: 2) {{ {} }}", vertices("1,1,1; 1,1,1")), &[[1.0; 3]; 2]),
        (
            format!("Arc(count: 3) {{ {centre}\n{quarter} }}"),
            &[[2.0, 0.0, 0.0], [root, root, 0.0], [0.0, 2.0, 0.0]],
        ),
        (polygon("", "0,0,0; 1,0,0; 2,0,0; 2,2,0; 0,2,0", ""), &[[1.0, 1.0, 0.0]]),
        (format!("Polyhedron {{ {} }}", faces.map(|it| polygon("", it, "")).concat()), &[[1.0; 3]]),
    ];
    for (primitive, expected) in cases {
        let found = rows(&scene("", &union(&(properties("") + &primitive))), "");
        assert_eq!(found.len(), expected.len(), "{primitive}");
        assert_conforms("light-points-point", &found);
        for (index, (found, &expected)) in found.iter().zip(expected).enumerate() {
            assert_near(&found["position"], expected, 1e-9);
            assert_eq!(found["index"], index);
        }
    }
}

#[test]
fn the_primary_colour_falls_back_on_the_front_colour() {
    let front = colour("FRONT_PRIMARY", "Ambient", "0, 0, 1");
    let own = colour("PRIMARY_LIGHT_RENDERING_BEHAVIOUR", "Diffuse", "1, 0, 0");
    for (colours, expected) in
        [("".into(), WHITE), (front.clone(), [0.0, 0.0, 1.0]), (front + &own, RED)]
    {
        let folder = scene("", &union(&point("", &colours)));
        assert_shows(&from_angles(&folder, 0.0, 0.0), expected, 1.0);
    }
}

#[test]
fn a_volume_fades_from_its_centre() {
    let volume = |extent: &str| {
        let behaviour = format!(
            "Volume Light Behaviour(use_full_intensity: false, minimum_colour_intensity: 0) {{ LSR 3D Location(100, 0, 0)\n{extent} }}"
        );
        scene("", &union(&point(&behaviour, "")))
    };
    let edges = ["1, 0, 0", "0, 1, 0", "0, 0, 1"].map(|it| {
        format!(
            "Reference Vector(unit_vector: [{it}], vector_type: PARALLELEPIPED_EDGE_DIRECTION)\n"
        )
    });
    let ball = volume("Spherical Volume Extent(20)");
    let block =
        volume(&format!("Parallelepiped Volume Extent(10, 20, 40) {{ {} }}", edges.concat()));
    assert_shows(&rows(&ball, "--eye=100,3,4")[0], WHITE, 0.75);
    assert_shows(&rows(&block, "--eye=101,3,4")[0], WHITE, 0.7);
    assert_eq!(rows(&block, "--eye=106,0,0")[0]["reason"], "outside-lobe");
}

#[test]
fn of_two_lobes_the_one_that_holds_the_eye_shows() {
    let folder =
        scene("", &union(&point(&(pyramid("1, 0, 0") + &pyramid("-1, 0, 0")), &red_below())));
    assert_shows(&from_angles(&folder, 15.0, 0.0), WHITE, 0.5);
    assert_shows(&rows(&folder, "--eye=-100,0,0")[0], WHITE, 1.0);
    assert_shows(&rows(&folder, "--eye=0,100,0")[0], RED, 1.0);
}

#[test]
fn a_point_moves_from_its_delay_on() {
    let moving = "Moving Light Behaviour(speed: 10, delay: 2) { Reference Vector(unit_vector: [0, 1, 0], vector_type: LIGHT_DIRECTION) }";
    let folder = scene("", &union(&point(moving, "")));
    for (when, y) in [("--when 1", 0.0), ("--when 5", 30.0), ("", 0.0)] {
        let row = rows(&folder, &format!("--eye=40,0,0 {when}")).remove(0);
        assert_near(&row["position"], [0.0, y, 0.0], 1e-9);
        assert_eq!(row["distance"], y.hypot(40.0));
        assert_eq!(row["notes"], if when.is_empty() { json!(["at-start"]) } else { Value::Null });
    }
}

#[test]
fn a_control_link_switches_and_dims() {
    let link = "Light Rendering Properties Control Link(active_expression_index: 1, candela_value_expression_index: 2,
          lower_candela_value_index: 0, upper_candela_value_index: 3) {
        Variable @on(name: \"on\", meaning: VARIABLE(LGT_RENDER_PROP_ACTIVE), value_type: BOOLEAN); Variable @step(name: \"step\", meaning: VARIABLE(LGT_RENDER_PROP_ACTIVE), value_type: REAL); Literal(LONG_FLOAT(400))
    }";
    let root = format!(
        "Environment Root {{ Interface Template {{ -> @on; -> @step }}\n{} }}",
        union(&point(link, ""))
    );
    let folder = Folder::with("scene.drm", format!("drm 1\nTransmittal Root {{ {root} }}"));
    let row = |flags| rows(&folder, &format!("--eye=10,0,0 {flags}")).remove(0);
    assert_eq!((&row("")["lux"], &row("")["notes"]), (&json!(1.0), &json!(["stored-state"])));
    assert_eq!(row("--set on=false")["reason"], "off");
    assert_eq!(row("--set on=true --set step=200")["lux"], 2.0);
    assert_eq!(row("--set on=true --set step=900")["lux"], 4.0);
}

#[test]
fn glass_dims_a_point_and_a_wall_hides_it() {
    let wall =
        |name, x, more| polygon(name, &format!("{x},-5,-5; {x},5,-5; {x},5,5; {x},-5,5"), more);
    let glass = "Inline Colour { Primitive Colour { Diffuse Colour { RGB Colour(1, 1, 1) } }; Translucency(0.5) }";
    let walls = wall("", 5, glass) + &wall("@inner", 20, "") + &wall("@outer", 30, "");
    let folder = scene("", &union(&(point("", "") + &walls)));
    assert_eq!(rows(&folder, "--eye=10,0,0")[0]["lux"], 0.5);
    assert_eq!(rows(&folder, "--eye=10,0,0 --threshold 0.6")[0]["reason"], "too-faint");
    assert_eq!(rows(&folder, "--eye=40,0,0")[0]["blocker"]["primitive"], "outer");
    assert_eq!(rows(&folder, "--eye=40,0,0 --shadows none")[0]["reason"], "seen");
    assert_eq!(rows(&folder, "--eye=25,0,0 --near 21")[0]["reason"], "seen");
}

#[test]
fn properties_are_not_inherited_through_an_instance() {
    let bare = union("Point @bare { LSR 3D Location(0, 0, 0) }");
    let models =
        format!("Model Library {{ Model(name: \"a\") {{ Geometry Model @model {{ {bare} }} }} }}");
    let folder = scene(&models, &(properties("") + "Geometry Model Instance { -> @model }"));
    assert_eq!(rows(&folder, ""), [] as [Value; 0]);
}

#[test]
fn a_beacon_on_the_globe_turns_about_its_own_vertical() {
    let beacon = union(&point(&(pyramid("1, 0, 0") + "Rotating Light Behaviour(8)"), ""));
    let text = format!(
        "drm 1\nTransmittal Root {{ Model Library {{ Model(name: \"a\") {{ Geometry Model @beacon {{ {beacon} }} }} }}
         Environment Root(srf_context_info: (srf_parameters_info: (rt_code: WGS_1984_IDENTITY,
             value: TEMPLATE(orm_code: WGS_1984, parameters: CELESTIODETIC)))) {{
           Geometry Model Instance @mast {{ -> @beacon; World Transformation {{ CD 3D Location(-122.3, 47.4, 130) }} }}
         }} }}"
    );
    let folder = Folder::with("scene.drm", text);
    let north = |when| rows(&folder, &format!("--eye=-122.3,47.4001,130 {when}")).remove(0);
    assert_eq!(north("--when 0")["reason"], "outside-lobe");
    assert_shows(&north("--when 2"), WHITE, 1.0);
    assert_shows(&north(""), WHITE, 1.0);
    assert_eq!(
        (&north("")["via"], &north("")["notes"]),
        (&json!(["mast"]), &json!(["facing-eye"]))
    );
    assert_near(&rows(&folder, "")[0]["coordinate"], [-122.3, 47.4, 130.0], 1e-6);

    let (status, message) =
        complaint(&folder.command("light-points scene.drm --eye 47.4,-122.3,0").output().unwrap());
    assert!(
        status == 2 && message.contains("the eye at [47.4, -122.3, 0.0] cannot be placed"),
        "{message}"
    );
}

#[test]
fn a_faulty_point_is_invalid_and_the_rest_are_answered() {
    let faults = [
        (point(&pyramid("0, 0, 1"), ""), "the two vectors of its lobe are parallel"),
        (
            point("Pyramid Directional Light(minimum_colour_intensity: 0)", ""),
            "it has no Lobe Data",
        ),
        (point("Flashing Light Behaviour(period: 0, delay: 0, duration: 1)", ""), "a period of 0"),
        (point("Strobing Light Behaviour(period: -1, delay: 0)", ""), "is -1"),
        (point("Moving Light Behaviour(speed: 1, delay: 0)", ""), "it moves in no direction"),
        (point("", "Colour Index(index: 9, intensity_level: 1)"), "leads to no colour"),
        (format!("Point {{ {} }}\n", properties("")), "has no Location"),
    ];
    for (faulty, cause) in faults {
        let folder = scene("", &union(&(faulty + &point("", "").replace("@light", ""))));
        let found = rows(&folder, "--eye=9,0,0");
        assert_eq!([&found[0]["reason"], &found[1]["reason"]], ["invalid", "seen"], "{cause}");
        assert!(found[0]["cause"].as_str().unwrap().contains(cause), "{}", found[0]);
        assert_eq!(rows(&folder, "")[0]["state"], "invalid");
    }
}

#[test]
fn a_path_gives_each_change_once() {
    let blend = "Blend Directional Light(upper_plane_angular_offset: 0.1, lower_plane_angular_offset: -0.1)";
    let folder = scene("", &union(&point(&lobe(blend, "1, 0, 0"), &red_below())));
    folder.write("eyes", "100 0 90\n100 0 30\n100 0 20\n100 0 5\n100 0 -5\n100 0 -20\n100 0 -90");
    let found = rows(&folder, "--path eyes");
    assert_conforms("light-points-change", &found);
    let events: Vec<_> = found.iter().map(|it| json!([it["step"], it["event"]])).collect();
    assert_eq!(
        json!(events),
        json!([[1, "appears"], [3, "changes-colour"], [5, "changes-colour"], [6, "disappears"]])
    );

    folder.write("saved", "\u{feff}100,0,90\r\n\r\n100, 0, 30 # in\r\n100\t0\t20\r\n");
    assert_eq!(rows(&folder, "--path saved"), found[..1]);
    folder.write("short", "1 2 3\n1 2\n");
    let (status, message) =
        complaint(&folder.command("light-points scene.drm --path short").output().unwrap());
    assert!(
        status == 2 && message.contains("short: line 2: it has 2 numbers, and needs 3"),
        "{message}"
    );
}

#[test]
fn every_format_has_every_entry() {
    for question in ["--all", "--eye=-3000,0,174", "--path=transmittals/approach.path"] {
        let run =
            |format| stdout(&mut sedris(["light-points", APPROACH, question, "--format", format]));
        let (document, lines) =
            (documents(run("json").as_bytes()), documents(run("jsonl").as_bytes()));
        assert_conforms("light-points", &document);
        let listed =
            ["points", "sightings", "changes"].iter().find_map(|key| document[0][key].as_array());
        assert_eq!(listed, Some(&lines));
        let table = run("csv");
        let records = csv::Reader::from_reader(table.as_bytes()).into_records();
        assert_eq!(records.map(Result::unwrap).count(), lines.len());
    }
}

#[test]
fn the_text_groups_what_is_alike() {
    assert_cmd_snapshot!("inventory", sedris(["light-points", APPROACH]));
    let lit = |more: &[&str]| {
        let mut command = sedris(["light-points", APPROACH, "--set", "runway_lights=true"]);
        command.args(more);
        command
    };
    assert_cmd_snapshot!(
        "in_fog",
        lit(&["--eye=-3000,0,174", "--visibility", "1500", "--when", "2.5"])
    );
    assert_cmd_snapshot!("along_a_path", lit(&["--path", "transmittals/approach.path"]));
}

#[test]
fn the_weather_needs_an_eye() {
    for flags in
        ["--when 1", "--visibility 800", "--near 1", "--eye 1,2,3 --path eyes", "--eye 1,2"]
    {
        let output = sedris(["light-points", APPROACH]).args(flags.split(' ')).output().unwrap();
        assert_eq!(complaint(&output).0, 2, "{flags}");
    }
}

#[test]
fn the_library_refuses_an_eye_that_makes_no_sense() {
    let document = sedris::open(project(APPROACH)).unwrap();
    let scene = Scene::new(&document, &Options::default()).unwrap();
    let points = LightPoints::new(&scene).unwrap();
    let (observer, eye) = (Observer::new(&points, Shadows::default()).unwrap(), Eye::new([0.0; 3]));
    assert_eq!(observer.look(&eye).unwrap().len(), points.len());
    for eye in
        [eye.when(f64::NAN), eye.visibility(0.0), eye.threshold(f64::NAN), Eye::new([f64::NAN; 3])]
    {
        assert!(observer.look(&eye).is_err(), "{eye:?}");
    }
}
