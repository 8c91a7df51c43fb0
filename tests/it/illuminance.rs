//! `sedris illuminance`, and its library.

use std::f64::consts::PI;
use std::fs;
use std::io::Write;
use std::process::Stdio;

use insta_cmd::assert_cmd_snapshot;
use sedris::light::illuminance::{Grid, Meter, Options, Sensor};
use sedris::light::{Lighting, Shadows};
use serde_json::Value;

use crate::support::{
    Folder, assert_conforms, complaint, documents, project, project_text, sedris, stdout,
};

const APRON: &str = "transmittals/apron.drm";

/// A lamp of 100 cd.
pub fn lamp(at: &str) -> String {
    format!(
        "Positional Light @lamp(radius: 500, constant_attenuation_factor: 0, quadratic_attenuation_factor: 0.01) {{
           Ambient Colour {{ RGB Colour(0.1, 0.1, 0.1) }}; Diffuse Colour {{ RGB Colour(1, 1, 1) }}; LSR 3D Location({at})
         }}\n"
    )
}

/// `corners` are coordinates between semicolons.
pub fn polygon(head: &str, corners: &str, more: &str) -> String {
    let vertices = corners.split(';').map(|at| format!("Vertex {{ LSR 3D Location({at}) }}\n"));
    format!("Polygon {head} {{ {}{more} }}\n", vertices.collect::<String>())
}

/// A level square about the origin, which faces up.
pub fn square(head: &str, half: f64, z: f64, more: &str) -> String {
    let low = -half;
    polygon(
        head,
        &format!("{low},{low},{z}; {half},{low},{z}; {half},{half},{z}; {low},{half},{z}"),
        more,
    )
}

/// A folder whose `scene.drm` has these aggregates, and these libraries.
pub fn scene(libraries: &str, aggregates: &str) -> Folder {
    let root = format!(
        "{libraries}\nEnvironment Root {{ Union Of Geometry Hierarchy @all {{ {aggregates} }} }}"
    );
    Folder::with("scene.drm", format!("drm 1\nTransmittal Root {{ {root} }}"))
}

pub fn union(content: &str) -> String {
    format!("Union Of Primitive Geometry {{ {content} }}\n")
}

fn json(folder: &Folder, flags: &str) -> Value {
    let line = format!("illuminance scene.drm --format json {flags}");
    documents(stdout(&mut folder.command(&line)).as_bytes()).remove(0)
}

fn figure(folder: &Folder, flags: &str, name: &str) -> f64 {
    json(folder, flags)["summary"][name].as_f64().unwrap()
}

#[track_caller]
fn assert_within(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected + 1e-12, "{found}, and not {expected}");
}

#[test]
fn the_readings_are_radiances() {
    let names = [
        "yard.drm",
        "glass.drm",
        "forest.drm",
        "globe.drm",
        "hard.scene",
        "near.scene",
        "shadowless.scene",
        "soft.scene",
    ];
    for name in names {
        let file = project("tests/data/illuminance").join(name);
        let mut command = sedris(["illuminance", "--format", "jsonl", "--points"]);
        let readings =
            documents(stdout(command.arg(file.with_extension("points")).arg(&file)).as_bytes());
        let expected = fs::read_to_string(file.with_extension("lux")).unwrap();
        assert_eq!(readings.len(), expected.lines().count(), "{name}");
        assert_conforms("illuminance-reading", &readings);
        for (reading, expected) in readings.iter().zip(expected.lines()) {
            let expected: f64 = expected.parse().unwrap();
            let slack = if name.ends_with(".drm") { 0.005 * expected + 0.001 } else { 0.02 };
            assert!(
                (reading["lux"].as_f64().unwrap() - expected).abs() <= slack,
                "{name}: {reading}, and not {expected}"
            );
        }
    }
}

#[test]
fn a_grid_gives_the_closed_form_however_the_floor_is_cut() {
    let floors = [
        square("", 10.0, 0.0, ""),
        ["-10,-10,0; 10,-10,0", "10,-10,0; 10,10,0", "10,10,0; -10,10,0", "-10,10,0; -10,-10,0"]
            .map(|side| polygon("", &format!("{side}; 3.3,-1.7,0"), ""))
            .concat(),
    ];
    for floor in floors {
        let folder = scene("", &union(&(floor + &lamp("0, 0, 10"))));
        let report = json(&folder, "--spacing 0.5 --lux 3");
        assert_conforms("illuminance", [&report]);
        let summary = |name: &str| report["summary"][name].as_f64().unwrap();
        assert_eq!(summary("samples"), 1600.0);
        assert_within(summary("area"), 400.0, 1e-12);
        // The floor is one face of a cube about the lamp, so it gets a sixth of its flux.
        assert_within(summary("mean"), 3.0 * 100.0 * 4.0 * PI / 6.0 / 400.0, 1e-3);
        assert_within(
            summary("min"),
            3.0 * 1000.0 / (2.0 * 9.75f64.powi(2) + 100.0).powf(1.5),
            1e-9,
        );
        assert_within(summary("uniformity"), summary("mean") / summary("min"), 1e-12);
        assert_within(
            report["summary"]["least"]["position"][0].as_f64().unwrap().abs(),
            9.75,
            1e-12,
        );
    }
}

#[test]
fn samples_stand_for_their_area_on_slopes_walls_and_notches() {
    let ramp = polygon("@ramp", "0,0,0; 4,0,3; 4,7,3; 0,7,0", "");
    let wall = polygon("@wall", "9,0,0; 12,4,0; 12,4,2.5; 9,0,2.5", "");
    let notched = polygon("@notched", "0,0,9; 3,0,9; 3,1,9; 1,1,9; 1,3,9; 0,3,9", "");
    let folder = scene("", &union(&[ramp, wall, notched, lamp("0, 0, 50")].concat()));
    for (id, area) in [("ramp", 35.0), ("wall", 12.5), ("notched", 5.0)] {
        for spacing in ["0.37", "100"] {
            assert_within(
                figure(&folder, &format!("--primitive {id} --spacing {spacing}"), "area"),
                area,
                1e-6,
            );
        }
    }
    // Its centroid is in the notch, where there is nothing to measure.
    let report = json(&folder, "--primitive notched --spacing 100");
    let at = |axis: usize| report["summary"]["least"]["position"][axis].as_f64().unwrap();
    assert!(at(0).min(at(1)) <= 1.0, "{report}");
}

#[test]
fn samples_are_turned_and_lifted() {
    let folder = scene("", &union(&(square("", 0.5, 0.0, "") + &lamp("3, 0, 6"))));
    for (flags, cosine) in [
        ("", 0.8),
        ("--facing up", 0.8),
        ("--facing east", 0.6),
        ("--facing 30", 0.3),
        ("--facing -90", 0.0),
    ] {
        assert_within(
            figure(&folder, &format!("--spacing 1 --height 2 {flags}"), "mean"),
            4.0 * cosine,
            1e-9,
        );
    }
    assert_within(figure(&folder, "--spacing 1 --height 2 --facing west", "ambient"), 0.4, 1e-9);

    let folder = scene("", &union(&(polygon("", "0,0,0; 0,1,0; 1,0,0", "") + &lamp("0, 0, 6"))));
    let (_, said) = complaint(&folder.command("illuminance scene.drm").output().unwrap());
    assert!(said.contains("faces down") && said.contains("--facing up"), "{said}");
}

#[test]
fn a_sample_has_its_primitives_scope_and_a_free_point_has_none() {
    let scoped = lamp("0, 0, 10").replace("(radius", "(apply_to_children: true, radius");
    let folder = scene(
        "",
        &(union(&square("@floor", 1.0, 0.0, ""))
            + &union(&(scoped + "Point { LSR 3D Location(0, 0, 5) }"))),
    );
    for (flags, lux) in
        [("--primitive floor", 0.0), ("--at 0,0,0 --primitive floor", 0.0), ("--at 0,0,0", 1.0)]
    {
        assert_within(figure(&folder, flags, "max"), lux, 1e-9);
    }
}

#[test]
fn translucency_and_alpha_let_their_share_through() {
    let images = "Image Library { Image @fence(
        name: \"fence\", mip_extents_array: [(size_horizontal: 2, size_vertical: 2, size_z: 1)],
        image_signature: LUMINANCE_AND_ALPHA, scan_direction: RIGHT_UP, scan_direction_z: NONE,
        component_data_type: UNSIGNED_INTEGER, bits_of_luminance: 8, bits_of_alpha: 8,
    ) { level [\"00ff003300000099\"] } }";
    let mapping =
        "Image Mapping Function(image_mapping_method: MODULATE, image_projection_type: PLANAR,
        image_wrap_s: REPEAT, image_wrap_t: CLAMP, gain: 0) { -> @fence }";
    let vertices = [(-2, -2), (2, -2), (2, 2), (-2, 2)].map(|(x, y)| {
        format!(
            "Vertex {{ LSR 3D Location({x}, {y}, 5); Texture Coordinate(s: {}, t: {}) }}\n",
            (x + 2) / 2,
            (y + 2) / 4
        )
    });
    let fence = format!(
        "Polygon {{ {}{mapping}; Inline Colour {{ Primitive Colour; Translucency(0.5) }} }}\n",
        vertices.concat()
    );
    let folder = scene(images, &union(&(fence + &lamp("0, 0, 10"))));
    for (at, alpha) in [("-3,-2", 1.0), ("-1,-2", 0.2), ("1,-2", 1.0), ("-3,2", 0.0), ("3,2", 0.6)]
    {
        let report = json(&folder, &format!("--at {at},0"));
        assert_within(
            report["readings"][0]["lights"][0]["visible"].as_f64().unwrap(),
            1.0 - 0.5 * alpha,
            1e-9,
        );
    }
}

#[test]
fn what_is_no_real_surface_casts_no_shadow() {
    let light_point = "Light Rendering Properties(display_type: RASTER, light_diameter: 1, light_extinguishing_range: 0, candela_value: 1)";
    for (roof, lux) in [
        (square("", 1.0, 5.0, ""), 0.0),
        (square("([FOOTPRINT])", 1.0, 5.0, ""), 1.0),
        (square("", 1.0, 5.0, light_point), 1.0),
        ("Volume Object { LSR 3D Location(0, 0, 5); Spherical Volume Extent(1) }\n".into(), 0.0),
    ] {
        assert_within(
            figure(&scene("", &union(&(roof + &lamp("0, 0, 10")))), "--at 0,0,0", "max"),
            lux,
            1e-9,
        );
    }
}

#[test]
fn only_the_finest_level_casts_shadows_unless_another_is_chosen() {
    let level = |range: &str, roof: f64| {
        format!("[Distance LOD Data({range})] {}", union(&square("", roof, 5.0, "")))
    };
    let levels = level("minimum_range: 0, maximum_range: 100", 1.0)
        + &level("minimum_range: 100, maximum_range: 900", 9.0);
    let folder = scene(
        "",
        &format!(
            "{}LOD Related Geometry(lod_data_type: DISTANCE) {{ {levels} }}",
            lamp("0, 0, 10")
        ),
    );
    let report = json(&folder, "--at 5,0,0");
    assert!(report["summary"]["max"].as_f64().unwrap() > 0.5);
    assert!(
        report["warnings"][0].as_str().unwrap().contains("only the finest is taken"),
        "{report}"
    );
    assert_eq!(figure(&folder, "--at 5,0,0 --distance 500", "max"), 0.0);
}

#[test]
fn a_lamp_in_its_housing_is_named_and_can_be_let_out() {
    let housing =
        "Volume Object @globe { LSR 3D Location(0, 0, 10); Spherical Volume Extent(0.25) }\n";
    let folder = scene("", &union(&(housing.to_owned() + &lamp("0, 0, 10"))));
    let report = json(&folder, "--at 0,0,0");
    assert_eq!(report["summary"]["max"], 0.0);
    let expected = "Positional Light lamp lights nothing outside its housing, such as Volume Object globe; --near 0.3 lets its light out";
    assert_eq!(report["warnings"][0], expected);
    for flags in ["--near 0.3", "--shadows none"] {
        let report = json(&folder, &format!("--at 0,0,0 {flags}"));
        assert_within(report["summary"]["max"].as_f64().unwrap(), 1.0, 1e-9);
        assert_eq!(report["warnings"], Value::Array(Vec::new()));
    }
}

#[test]
fn a_scenegraph_lights_lengths_take_its_nodes_scale() {
    let folder = Folder::with("slab.obj", project_text("tests/data/illuminance/slab.obj"));
    let lux = |attributes: &str, scale: u8, flags: &str| {
        let light = format!(
            "<light position='0 {} 0' target='0 0 0' range='100' {attributes}/>",
            12 / scale
        );
        let moved =
            format!("<transformation scale='{scale} {scale} {scale}'>{light}</transformation>");
        folder.write("a.scene", format!("<world><object file='slab.obj'/>{moved}</world>"));
        let line = format!("illuminance a.scene --at -0.15,0,0 --format jsonl {flags}");
        documents(stdout(&mut folder.command(&line)).as_bytes())[0]["lux"].as_f64().unwrap()
    };
    assert_eq!(lux("shadows='true' size='1'", 2, ""), lux("shadows='true' size='2'", 1, ""));
    assert!(lux("shadows='true' near_range='5'", 2, "") > 0.99);
    assert_eq!(lux("shadows='true' near_range='5'", 1, ""), 0.0);
    assert_eq!(lux("", 1, "--shadows all"), 0.0);
}

#[test]
fn a_gltf_light_is_in_candela_whatever_the_scale() {
    let folder = scene(
        "",
        &union(
            &(square("", 1.0, 0.0, "") + &lamp("0, 0, 10").replace("radius: 500", "radius: 1e35")),
        ),
    );
    stdout(&mut folder.command("convert scene.drm a.glb --lux 50"));
    stdout(&mut folder.command("convert a.glb a.drm --lux 683"));
    for line in ["a.glb", "a.glb --lux 7", "a.drm"] {
        let reading =
            stdout(&mut folder.command(&format!("illuminance {line} --at 0,0,0 --format jsonl")));
        assert_within(documents(reading.as_bytes())[0]["lux"].as_f64().unwrap(), 50.0, 1e-5);
    }
}

#[test]
fn requirements_pass_or_fail() {
    assert_cmd_snapshot!(sedris(["illuminance", APRON, "--config", "transmittals/apron.toml"]));
    assert_cmd_snapshot!(sedris([
        "illuminance",
        APRON,
        "--classification",
        "APRON",
        "--min-mean",
        "20",
        "--max-diversity",
        "99"
    ]));

    let folder = Folder::with("apron.drm", project_text(APRON));
    let run = |toml: &str, flags: &str| {
        folder.write("sedris.toml", toml);
        folder.command(&format!("illuminance apron.drm {flags}")).output().unwrap()
    };
    let both = "[lint]\n[illuminance.easy]\nmin-mean = 1\nspacing = 5\n[illuminance.absent]\nclassification = 'RUNWAY'\nmax-lux = 9";
    let report = documents(&run(both, "--format json").stdout).remove(0);
    assert_conforms("illuminance-requirements", [&report]);
    assert_eq!([0, 1].map(|at| &report["requirements"][at]["passed"]), [true, false]);
    assert_conforms("illuminance-requirement", &documents(&run(both, "--format jsonl").stdout));
    assert!(
        String::from_utf8(run(both, "--format csv").stdout)
            .unwrap()
            .ends_with("absent,max-lux,9.0,,false\n")
    );
    for (toml, flags, status, said) in [
        (both, "", 1, "no primitive stands for RUNWAY"),
        (both, "--require Easy", 0, ""),
        (both, "--spacing 5", 0, ""),
        (both, "--require esy", 2, "did you mean \"easy\""),
        ("", "--spacing 5 --min-lux 900 --format csv", 1, "not kept: everywhere at least 900"),
        ("[illuminance.a]\nspacing = 1", "", 2, "sedris.toml:1:14: it has no limit"),
        ("[illuminance.a]\nmin_mean = 1", "", 2, "sedris.toml:2:1: unknown field `min_mean`"),
        ("[illuminance.a]\nmax-uniformity = 0.25", "", 2, "sedris.toml:2:18: write a ratio"),
        ("[illuminance]\nmin-mean = 1", "", 2, "expected a table such as [illuminance.aprons]"),
        ("[illuminance.a]\nmin-mean = 1\nbelow = 'nil'", "", 2, "in the requirement \"a\""),
    ] {
        let (found, complaint) = complaint(&run(toml, flags));
        assert!(found == status && complaint.contains(said), "{toml} {flags}: {found} {complaint}");
    }
    assert_eq!(complaint(&folder.command("lint apron.drm").output().unwrap()).0, 0);
}

#[test]
fn points_are_read_as_people_save_them() {
    let run = |bytes: &[u8]| {
        let mut command = sedris(["illuminance", APRON, "--points", "-", "--format", "csv"]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(bytes).unwrap();
        child.wait_with_output().unwrap()
    };
    let clean = run(b"40 12 0 0 0 1\n1.5 2 0 0 -1 0\n").stdout;
    assert_eq!(clean.split(|&byte| byte == b'\n').count(), 4);
    let messy = "\u{feff}# x y z\r\n\r\n 40,\t12, 0,0,0,7\r\n+1.5e0\t2  0 0 -1e-300 0 # upright";
    assert_eq!(run(messy.as_bytes()).stdout, clean);
    assert_eq!(
        run(&messy.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).stdout,
        clean
    );

    for (text, cause) in [
        ("1 2 3 0 0 1\n1 2 3", "<stdin>: line 2: it has 3 numbers, and needs 6"),
        ("1,5 2,5 0,5", "line 1: \"5 2\" is not a number"),
        ("1 2 nan 0 0 1", "\"nan\" is not a number"),
        ("1 2 3 0 0 0", "line 1: its direction is 0, 0, 0"),
        ("# nothing", "there is no point in it"),
    ] {
        let output = run(text.as_bytes());
        let (status, said) = complaint(&output);
        assert!(status == 2 && said.contains(cause) && output.stdout.is_empty(), "{said}");
    }
}

#[test]
fn what_cannot_be_measured_is_refused_at_once() {
    let unplaceable = "Environment Root(srf_context_info: (linear_unit: RADIAN))";
    let folder = Folder::with("apron.drm", project_text(APRON));
    folder.write("nowhere.drm", project_text(APRON).replace("Environment Root @site", unplaceable));
    folder.write("globe.drm", project_text("tests/data/illuminance/globe.drm"));
    for (line, cause) in [
        ("apron.drm --spacing 0.0001", "--spacing 0.01 would fit"),
        ("apron.drm --spacing 1e-300", "more than 50,000,000 samples"),
        ("globe.drm --at 0,95,0", "point 1 cannot be used"),
        ("nowhere.drm --at 0,0,0", "the scene cannot be placed"),
        ("nowhere.drm --below apron", "the scene cannot be placed"),
    ] {
        let output = folder.command(&format!("illuminance {line}")).output().unwrap();
        let (status, said) = complaint(&output);
        assert!(status == 2 && said.contains(cause) && output.stdout.is_empty(), "{line}: {said}");
    }
}

#[test]
fn the_answer_does_not_depend_on_the_threads() {
    let run = |threads| {
        stdout(
            sedris(["illuminance", APRON, "--spacing", "1", "--format", "csv", "--shares"])
                .env("RAYON_NUM_THREADS", threads),
        )
    };
    assert!(run("1") == run("5"));
}

#[test]
fn the_shares_add_up_and_a_plain_lighting_is_refused() {
    let document = sedris::open(project(APRON)).unwrap();
    let lighting =
        Lighting::with_shadows(&document, &Default::default(), Shadows::default()).unwrap();
    let meter = Meter::new(&lighting, &Options::default()).unwrap();
    let summary = meter.on_grid(&Grid::default().spacing(2.0)).unwrap().for_each(|reading| {
        assert_within(
            meter.shares(reading).iter().map(|share| share.lux).sum(),
            reading.lux(),
            1e-12,
        );
    });
    assert!(summary.samples > 400 && summary.max() > 100.0);
    assert!(meter.at(&[Sensor::new([0.0; 3], [f64::NAN; 3])]).is_err());
    assert!(meter.on_grid(&Grid::default().spacing(-1.0)).is_err());
    assert!(
        Meter::new(&Lighting::new(&document, &Default::default()).unwrap(), &Options::default())
            .is_err()
    );
}
