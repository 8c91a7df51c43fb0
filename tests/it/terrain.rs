//! Elevation grids as the ground: which are, where they lie, and what takes them. Features on a map.

use glam::{DVec3, dvec3};
use sedris::light::Lighting;
use sedris::render;
use sedris::scene::{Options, Scene};
use serde_json::Value;

use crate::support::{Folder, complaint, documents, open_as, project_text, stdout};
use crate::view_map::Picture;

const EAST: &str = "SPATIAL_LINEAR_PRIMARY_COORDINATE";
const NORTH: &str = "SPATIAL_LINEAR_SECONDARY_COORDINATE";
const ELEVATION: &str = "meaning: ATTRIBUTE(TERRAIN_ELEVATION), value_unit: METRE";

/// West of the ridge, and below its crest.
const LAMP: &str = "Positional Light @lamp(radius: 100) {
    Diffuse Colour { RGB Colour(1, 1, 1) }; LSR 3D Location(0, 5, 2) }";
/// East of the ridge, and facing the lamp.
const SIGN: &str = "Union Of Primitive Geometry { Polygon @sign {
    Vertex { LSR 3D Location(30, 4, 0) }; Vertex { LSR 3D Location(30, 4, 1) }
    Vertex { LSR 3D Location(30, 5, 0) } } }";

fn axis(kind: &str, count: usize, spacing: f64) -> String {
    format!(
        "Regular Axis(axis_type: {kind}, axis_value_count: {count}, value_unit: METRE,
           interpolation_type: LINEAR, first_value: LONG_FLOAT(0), spacing: LONG_FLOAT({spacing:?}),
           spacing_type: ARITHMETIC, axis_alignment: LOWER)\n"
    )
}

fn property(fields: &str, cells: &[f64]) -> String {
    format!(
        "Table Property Description({fields}, value_type: SINGLE_LONG_FLOAT) {{
           Property Characteristic(meaning: MISSING,
             characteristic_value: REAL(unit: METRE, value: SINGLE_VALUE(-999.0))) }}
         column {cells:?}\n"
    )
}

fn grid(fields: &str, parts: &str) -> String {
    format!(
        "Property Grid @land(location_index: [0, 0], data_present: true,
           relative_to_hook_point: true, {fields}) {{ {parts} }}"
    )
}

fn hook(x: f64, grid: &str) -> String {
    format!("Property Grid Hook Point @hook_{x} {{ LSR 3D Location({x}, 0, 0); {grid} }}\n")
}

fn world(parts: &str) -> String {
    format!(
        "drm 1\nTransmittal Root {{ Environment Root {{ Union Of Geometry Hierarchy {{
           {parts} }} }} }}"
    )
}

/// 20 m by 10 m, with a crest 5 m high along x = 10.
fn ridge_of(fields: &str, more: &str) -> String {
    let heights = property(fields, &[0.0, 0.0, 5.0, 5.0, 0.0, 0.0]);
    grid("", &(axis(EAST, 3, 10.0) + &axis(NORTH, 2, 10.0) + &heights + more))
}

fn ridge() -> String {
    hook(0.0, &ridge_of(ELEVATION, ""))
}

/// The corners and the normal of each triangle.
fn triangles(text: &str) -> Vec<([DVec3; 3], DVec3)> {
    let document = open_as("a.drm", text).unwrap();
    let scene = Scene::new(&document, &Options::default().terrain()).unwrap();
    let mut all = Vec::new();
    for surface in scene.primitives().flat_map(|it| it.surfaces().unwrap()) {
        let triangles = surface.triangles();
        all.extend(triangles.map(|it| (it.map(|it| it.position.into()), it[0].normal.into())));
    }
    all
}

fn has_corner(triangles: &[([DVec3; 3], DVec3)], point: DVec3) -> bool {
    triangles.iter().flat_map(|it| it.0).any(|corner| corner.distance(point) < 1e-6)
}

fn json(folder: &Folder, line: &str) -> Value {
    documents(stdout(&mut folder.command(&format!("{line} --format json"))).as_bytes()).remove(0)
}

#[test]
fn only_heights_of_the_ground_over_level_axes_are_terrain() {
    let count = |meaning: &str, more: &str| {
        let fields = format!("meaning: {meaning}, value_unit: METRE");
        triangles(&world(&hook(0.0, &ridge_of(&fields, more)))).len()
    };
    let (ground, trees) = ("Classification Data(TERRAIN)", "Classification Data(FOREST)");
    assert_eq!(count("ATTRIBUTE(TERRAIN_ELEVATION)", trees), 4);
    assert_eq!(count("ATTRIBUTE(ELEVATION)", ground), 4);
    assert_eq!(count("ATTRIBUTE(SPATIAL_LINEAR_TERTIARY_COORDINATE)", ground), 4);
    assert_eq!(count("ATTRIBUTE(ELEVATION)", trees), 0);
    assert_eq!(count("ATTRIBUTE(HEIGHT_ABOVE_SURFACE_LEVEL)", ground), 0);
    let upright = ridge().replace(NORTH, "SPATIAL_LINEAR_TERTIARY_COORDINATE");
    assert_eq!(triangles(&world(&upright)), []);
}

#[test]
fn triangles_face_up_whatever_the_order_and_direction_of_the_axes() {
    for [first, second] in [[EAST, NORTH], [NORTH, EAST]] {
        for [a, b] in [[1.0, 2.0], [-1.0, 2.0], [1.0, -2.0], [-1.0, -2.0]] {
            let heights = property(ELEVATION, &[0.0, 0.0, 7.0, 0.0]);
            let parts = axis(first, 2, a) + &axis(second, 2, b) + &heights;
            let found = triangles(&world(&hook(0.0, &grid("", &parts))));
            let peak = if first == EAST { dvec3(a, 0.0, 7.0) } else { dvec3(0.0, a, 7.0) };
            assert!(has_corner(&found, peak), "{found:?}");
            assert!(found.iter().all(|(_, normal)| normal.z > 0.0), "{found:?}");
        }
    }
}

#[test]
fn no_data_is_a_hole_and_units_are_minded() {
    let mut cells = [2.0; 9];
    cells[4] = -999.0;
    let fields = ELEVATION.replace("METRE", "FOOT, value_scale: KILO");
    let parts = axis(EAST, 3, 1.0) + &axis(NORTH, 3, 1.0) + &property(&fields, &cells);
    let found = triangles(&world(&hook(0.0, &grid("", &parts))));
    assert_eq!(found.len(), 4);
    assert!(found.iter().flat_map(|it| it.0).all(|it| (it.z - 609.6).abs() < 1e-9), "{found:?}");
}

#[test]
fn a_grid_in_another_frame_lies_where_that_frame_puts_it() {
    let frame = |value: &str| {
        format!(
            "srf_context_info: (srf_parameters_info: (rt_code: WGS_1984_IDENTITY, value: {value}))"
        )
    };
    let utm = "SET(orm_code: WGS_1984, srfs_code_info: UNIVERSAL_TRANSVERSE_MERCATOR(ZONE_31_NORTHERN_HEMISPHERE))";
    let parts = axis(EAST, 2, 30.0) + &axis(NORTH, 2, 30.0) + &property(ELEVATION, &[100.0; 4]);
    let found = triangles(&format!(
        "drm 1\nTransmittal Root {{ Environment Root({}) {{
           Property Grid Hook Point {{ CD 3D Location(3, 0, 0); {} }} }} }}",
        frame("INSTANCE(GEODETIC_WGS_1984)"),
        grid(&frame(utm), &parts)
    ));
    let up = dvec3(3f64.to_radians().cos(), 3f64.to_radians().sin(), 0.0);
    assert!(has_corner(&found, up * (6_378_137.0 + 100.0)), "{found:?}");
    assert!(found.iter().all(|(_, normal)| normal.dot(up) > 0.999));
}

#[test]
fn a_shared_grid_stands_at_each_hook_point() {
    let found = triangles(&world(&(ridge() + &hook(100.0, "@land"))));
    assert!(
        has_corner(&found, dvec3(10.0, 0.0, 5.0)) && has_corner(&found, dvec3(110.0, 0.0, 5.0))
    );
}

#[test]
fn instances_move_terrain_and_its_shadow() {
    let instance = |x: i32| {
        format!(
            "Geometry Model Instance {{ -> @hill
               World Transformation {{ LSR 3D Location({x}, 0, 0) }} }}\n"
        )
    };
    let library = format!(
        "Transmittal Root {{ Model Library {{ Model(name: \"hill\") {{ Geometry Model @hill {{ {} }} }} }}\n",
        ridge()
    );
    for (x, lit) in [(5, 0), (50, 1)] {
        let parts = format!("{LAMP}\n{SIGN}\n{}{}", instance(x), instance(-500));
        let text = world(&parts).replace("Transmittal Root {", &library);
        assert!(has_corner(&triangles(&text), dvec3(f64::from(x + 10), 0.0, 5.0)));
        let answer = json(&Folder::with("a.drm", text), "lights a.drm --shadows");
        assert_eq!(answer["summary"]["lit"], lit);
    }
}

#[test]
fn it_is_no_row_unless_asked_for_and_yet_casts_a_shadow() {
    let folder = Folder::with("a.drm", world(&format!("{LAMP}\n{SIGN}\n{}", ridge())));
    let counts = |flags: &str| {
        let answer = json(&folder, &format!("lights a.drm {flags}"));
        ["primitives", "lit"].map(|key| answer["summary"][key].as_u64().unwrap())
    };
    assert_eq!(counts(""), [1, 1]);
    assert_eq!(counts("--terrain"), [2, 2]);
    assert_eq!(counts("--shadows"), [1, 0]);
    assert_eq!(counts("--shadows --terrain"), [2, 1]);
    let why = stdout(&mut folder.command("lights a.drm --shadows --primitive sign --explain"));
    assert!(why.contains("Property Grid land"), "{why}");
    let (_, hint) = complaint(&folder.command("lights a.drm --primitive land").output().unwrap());
    assert!(hint.contains("--terrain"), "{hint}");
}

#[test]
fn illuminance_samples_it() {
    let ridge = hook(0.0, &ridge_of(ELEVATION, "Classification Data(TERRAIN)"));
    let folder = Folder::with("a.drm", world(&format!("{LAMP}\n{SIGN}\n{ridge}")));
    for selection in ["--primitive land", "--below hook_0", "--classification TERRAIN"] {
        let summary =
            &json(&folder, &format!("illuminance a.drm --spacing 1 {selection}"))["summary"];
        let number = |key: &str| summary[key].as_f64().unwrap();
        assert!((number("area") - 20.0 * 125f64.sqrt()).abs() < 1e-6, "{summary}");
        assert!(number("min") == 0.0 && number("max") > 0.9, "{summary}");
    }
}

#[test]
fn an_export_has_it_in_its_inherited_colour_and_counts_its_other_properties() {
    let wind = property("meaning: ATTRIBUTE(WIND_SPEED), value_unit: METRE_PER_SEC", &[1.0; 6]);
    let colour =
        "Inline Colour { Primitive Colour { Diffuse Colour { RGB Colour(0, 0.5, 0) } } }\n";
    let text = world(&(colour.to_owned() + &hook(0.0, &ridge_of(ELEVATION, &wind))));
    let folder = Folder::with("a.drm", text);
    for name in ["a.glb", "a.scene"] {
        let report = json(&folder, &format!("convert a.drm {name}")).to_string();
        assert!(report.contains("Table Property Description"), "{report}");
        assert!(!report.contains("data table") && !report.contains("Axis"), "{report}");
        let document = sedris::open(folder.path(name)).unwrap();
        let scene = Scene::new(&document, &Options::default()).unwrap();
        let surfaces: Vec<_> = scene.primitives().flat_map(|it| it.surfaces().unwrap()).collect();
        let corners: Vec<_> = surfaces.iter().flat_map(|it| it.triangles().flatten()).collect();
        assert_eq!(corners.len(), 12);
        assert!(corners.iter().any(|it| it.position == [10.0, 5.0, -10.0]), "{corners:?}");
        assert!(corners.iter().all(|it| it.normal[1] > 0.8), "{corners:?}");
        assert!(corners.iter().all(|it| it.paint.unwrap().diffuse == [0.0, 0.5, 0.0]));
    }
}

#[test]
fn terrain_that_cannot_be_placed_is_reported() {
    let ridge = hook(0.0, &ridge_of(&ELEVATION.replace("METRE", "SECOND"), ""));
    let folder = Folder::with("a.drm", world(&format!("{LAMP}\n{SIGN}\n{ridge}")));
    for line in ["lights a.drm --shadows", "view a.drm -o a.png", "convert a.drm a.glb"] {
        let (status, message) = complaint(&folder.command(line).output().unwrap());
        assert_eq!(status, 2, "{line}: {message}");
        assert!(message.contains("Property Grid land cannot be placed"), "{line}: {message}");
    }
    stdout(&mut folder.command("lights a.drm"));
}

#[test]
fn a_map_without_lights_shows_relief_even_if_terrain_was_not_asked_for() {
    let document = open_as("a.drm", world(&ridge())).unwrap();
    let lighting = Lighting::new(&document, &Options::default()).unwrap();
    let map = render::map(&lighting, &render::Options::default().size(640, 440)).unwrap();
    let map = Picture::decode(map.bytes());
    let [west, east] = [170, 470].map(|x| map.pixel(x, 216)[1]);
    assert!(west > east + 40 && east > 40, "{west}, {east}");
}

#[test]
fn terrain_too_fine_for_a_picture_is_thinned_and_does_not_shadow_itself() {
    // The posts that are kept are at 0, and those between them are higher.
    let heights: Vec<_> = (0..41 * 41).map(|at| if at % 41 % 4 == 0 { 0.0 } else { 0.1 }).collect();
    let parts = axis(EAST, 41, 1.0) + &axis(NORTH, 41, 1.0) + &property(ELEVATION, &heights);
    let lamp = LAMP.replace("0, 5, 2", "0, 0, 50");
    let folder = Folder::with("a.drm", world(&format!("{lamp}\n{}", hook(0.0, &grid("", &parts)))));
    let draw = |flags: &str| {
        let line = format!("view a.drm -o a.png --size 640x240 --limit map-shapes=500 {flags}");
        let (status, warnings) = complaint(&folder.command(&line).output().unwrap());
        assert_eq!(status, 0, "{warnings}");
        (Picture::decode(&std::fs::read(folder.path("a.png")).unwrap()), warnings)
    };
    let (map, warnings) = draw("--mode count --shadows");
    assert!(warnings.contains("one post in 4"), "{warnings}");
    assert!((70..150).all(|y| map.pixel(320, y) == [0x31, 0x68, 0x8e]));
    assert!(!draw("--region 1,1,3,3").1.contains("one post in"));
}

const FEATURE_COLOURS: [[u8; 3]; 3] = [[0x4f, 0xe3, 0xe3], [0xff, 0x9d, 0x3c], [0xd5, 0x8b, 0xff]];

/// The pixels of a map of 640 by 440, between its header and its key, and its warnings.
fn plot(text: &str, flags: &str) -> (Vec<[u8; 3]>, String) {
    let folder = Folder::with("a.drm", text);
    let line = format!("view a.drm -o a.png --size 640x440 {flags}");
    let (status, warnings) = complaint(&folder.command(&line).output().unwrap());
    assert_eq!(status, 0, "{warnings}");
    let map = Picture::decode(&std::fs::read(folder.path("a.png")).unwrap());
    (map.bytes.as_chunks().0[56 * 640..376 * 640].to_vec(), warnings)
}

#[test]
fn a_map_draws_each_kind_of_feature_that_is_wanted() {
    let kinds = |flags| {
        let (pixels, warnings) = plot(&project_text("transmittals/roads.drm"), flags);
        assert_eq!(warnings, "");
        FEATURE_COLOURS.map(|colour| pixels.contains(&colour))
    };
    assert_eq!(kinds(""), [true; 3]);
    assert_eq!(kinds("--classification ROAD"), [false, true, false]);
}

#[test]
fn stars_without_a_distance_are_charted_by_their_angles() {
    let text = "drm 1
        Transmittal Root { Environment Root(srf_context_info: (srf_parameters_info: (rt_code: UNSPECIFIED,
          value: TEMPLATE(orm_code: EARTH_INERTIAL_J2000R0, parameters: EQUATORIAL_INERTIAL(0))))) {
          Union Of Features {
            Feature Model Instance { World Transformation { EI 3D Location(100, 40, 0) } }
            Feature Model Instance { World Transformation { EI 3D Location(300, -20, 0) } } } } }";
    let (pixels, _) = plot(text, "--region 0,-80,320,80");
    for [x, y] in [[200, 80], [600, 200]] {
        assert_eq!(pixels[y * 640 + x], FEATURE_COLOURS[0]);
    }
}
