//! Reading OpenFlight: its hierarchy, faces, organisers and frames.

mod damage;
mod lights;
mod samples;
mod writer;

use glam::DVec3;
use sedris::lint::{self, Severity};
use sedris::scene::{Lod, Options, Scene};
use sedris::{Class, Document};

use self::writer::{Bytes, Database, bits, external, face, group, moved, record};
use crate::support::{Folder, complaint, open_as, project, stdout};

/// It must pass lint.
#[track_caller]
fn checked(document: Document) -> Document {
    let findings = lint::check(&document, &lint::Options::default());
    let errors = findings.iter().filter(|it| it.severity() == Severity::Error);
    assert_eq!(
        errors.map(|it| format!("{it:?}")).collect::<Vec<_>>(),
        [""; 0],
        "{}",
        document.path().display()
    );
    document
}

#[track_caller]
fn open(file: Bytes) -> Document {
    checked(open_as("db.flt", file).unwrap())
}

/// The area and the box of the triangles.
fn measure(document: &Document) -> (f64, [[f64; 3]; 2]) {
    let scene = Scene::new(document, &Options::default()).unwrap();
    let (mut area, mut low, mut high) = (0.0, DVec3::INFINITY, DVec3::NEG_INFINITY);
    for primitive in scene.primitives() {
        for triangle in
            primitive.surfaces().unwrap().flat_map(|it| it.triangles().collect::<Vec<_>>())
        {
            let [a, b, c] = triangle.map(|corner| DVec3::from(corner.position));
            area += (b - a).cross(c - a).length() / 2.0;
            (low, high) = (low.min(a).min(b).min(c), high.max(a).max(b).max(c));
        }
    }
    (area, [low, high].map(Into::into))
}

#[track_caller]
fn assert_measures(document: &Document, area: f64, bounds: [[f64; 3]; 2]) {
    let found = measure(document);
    let is_near = |end: usize| DVec3::from(found.1[end]).abs_diff_eq(bounds[end].into(), 1e-5);
    assert!((found.0 - area).abs() < 1e-5 && is_near(0) && is_near(1), "{found:?}");
}

fn shown(document: &Document, options: &Options) -> String {
    let scene = Scene::new(document, options).unwrap();
    scene.primitives().map(|it| it.object().id().to_string()).collect::<Vec<_>>().join(" ")
}

fn count(document: &Document, class: Class) -> usize {
    document.transmittal().objects().filter(|it| it.is_a(class)).count()
}

fn losses(document: &Document) -> String {
    let own = document.losses().iter().filter(|it| it.kind != "metadata");
    own.map(|it| format!("{}\n", it.message)).collect()
}

/// Something of each kind, which the manual and the fuzzer use too.
fn depot() -> Bytes {
    let mut db = Database::new();
    db.palettes = vec![
        record(32, 140).with(136, [255u8, 0, 128, 255]).end(),
        record(113, 84).with(4, 3).with(24, [0.2f32; 3]).with(36, [0.8f32; 3]).with(76, 1f32).end(),
        lights::lamp(1),
    ];
    let marking = face("marking").with(68, 255).over(&[], &[db.square([2.0, 2.0, 0.0], 2.0)]);
    let yard = face("yard").with(30, 3i16).with(48, 2u8).over(&[], &[db.square([0.0; 3], 20.0)]);
    let yard = [yard, record(19, 4).end(), marking, record(20, 4).end()].concat();
    let crate_ = record(62, 8).with(6, 1u16).over(&[], &[db.tile("lid", 0.0)]);
    let row = [moved([2.0, 0.0, 0.0]), record(60, 8).with(4, 2i16).end()];
    let crates = group("crates").over(
        &row,
        &[group("crate").over(&[moved([5.0, 10.0, 1.0])], &[record(61, 8).with(6, 1u16).end()])],
    );
    let roofs = [("near", [100.0, 0.0]), ("far", [900.0, 100.0])].map(|(name, range)| {
        record(73, 80)
            .with(4, name)
            .with(16, range)
            .over(&[], &[face("roof").over(&[], &[db.square([12.0, 2.0, 3.0], 6.0)])])
    });
    let gates = [("shut", 0.0), ("open", -1.0)].map(|(name, x)| db.tile(name, x - 1.0));
    let gate = record(96, 28).with(4, "gate").with(16, [0, 2, 1, 1, 2]).over(&[], &gates);
    let lamp =
        record(101, 64).with(4, "lamp").with(24, bits([0, 1])).with(32, [10.0, 10.0, 6.0]).end();
    let beacon = lights::light_point()
        .with(120, [2f32, 0.0, 0.5])
        .with(140, bits([9]))
        .over(&[], &[db.list(&[[15.0, 5.0, 4.0]])]);
    let comment = record(31, 4).with(4, "A yard with a lamp.").end();
    db.file(&[
        crate_,
        group("depot").over(&[comment], &[yard, crates, roofs.concat(), gate, lamp, beacon]),
    ])
}

#[test]
fn the_example_keeps_its_structure() {
    let path = project("transmittals/depot.flt");
    if std::env::var_os("SEDRIS_UPDATE").is_some() {
        std::fs::write(&path, depot()).unwrap();
    }
    assert!(std::fs::read(&path).unwrap() == depot(), "run the tests with SEDRIS_UPDATE=1");
    let folder = Folder::with("depot.FLT", depot());
    let text = stdout(&mut folder.command("convert depot.FLT - --to drm"));
    insta::assert_snapshot!(text[text.find("  Model Library").unwrap()..]);
    assert_eq!(losses(&open(depot())), "");
}

#[test]
fn matrices_replicates_and_dofs_move_what_is_below_in_metres() {
    let mut db = Database::with(|header| header.with(62, 4u8));
    let copies = [moved([10.0, 0.0, 0.0]), record(60, 8).with(4, 3i16).end()];
    let row = face("").over(&copies, &[db.square([0.0; 3], 1.0)]);
    assert_measures(
        &open(db.file(&[row])),
        4.0 * 0.3048 * 0.3048,
        [[0.0; 3], [31.0 * 0.3048, 0.3048, 0.0]],
    );

    // Its own x is the parent's y. It doubles that, turns it to -x, and lifts it.
    let mut db = Database::new();
    let dof = record(14, 384).with(16, [[5.0, 0.0, 0.0], [5.0, 1.0, 0.0], [4.0, 0.0, 0.0]]);
    let current = [3.0, 0.0, 0.0, 0.0, 0.0, 90.0, 1.0, 1.0, 2.0].map(|it| [0.0, 0.0, it, 0.0]);
    let door = dof.with(88, current).over(&[], &[db.tile("", 5.0)]);
    assert_measures(&open(db.file(&[door])), 2.0, [[3.0, 0.0, 3.0], [5.0, 1.0, 3.0]]);

    let flattened = record(49, 68).with(4, 1f32).with(24, 1f32).with(64, 1f32).end();
    let shadow =
        group("").over(&[flattened], &[face("").over(&[], &[db.square([0.0, 0.0, 2.0], 1.0)])]);
    assert_measures(&open(db.file(&[shadow])), 1.0, [[0.0; 3], [1.0, 1.0, 0.0]]);
}

#[test]
fn every_mesh_primitive_faces_up_through_continuations_and_padding() {
    let pool = record(85, 12)
        .with(4, [6, bits([0])])
        .with(12, [[0.0, 1.0, 0.0], [0.0; 3], [1.0, 1.0, 0.0]])
        .end();
    let rest = record(23, 4).with(4, [[1.0, 0.0, 0.0], [2.0, 1.0, 0.0], [2.0, 0.0, 0.0]]).end();
    let primitives = [
        record(86, 12).with(4, [1u16, 1]).with(8, 6).with(12, [0u8, 1, 2, 3, 4, 5, 0, 0]),
        record(86, 12).with(4, [2u16, 2]).with(8, 4).with(12, [1u16, 5, 4, 0]),
        record(86, 12).with(4, [3u16, 4]).with(8, 6).with(12, [0, 1, 2, 3, 4, 5]),
        record(86, 12).with(4, [4u16, 1]).with(8, 4).with(12, [1u8, 5, 4, 0]),
    ];
    let mesh =
        record(84, 84).with(30, [-1i16; 3]).over(&[pool, rest], &primitives.map(|it| it.end()));
    let document = open(Database::new().file(&[mesh]));
    assert_measures(&document, 8.0, [[0.0; 3], [2.0, 1.0, 0.0]]);
    assert_eq!((count(&document, Class::Polygon), count(&document, Class::Vertex)), (9, 6));
    let scene = Scene::new(&document, &Options::default()).unwrap();
    for primitive in scene.primitives() {
        let corners = primitive.surfaces().unwrap().next().unwrap().triangles().next().unwrap();
        let [a, b, c] = corners.map(|it| DVec3::from(it.position));
        assert!((b - a).cross(c - a).z > 0.0);
    }
}

#[test]
fn faces_keep_their_attributes() {
    let mut db = Database::new();
    db.palettes = vec![
        record(113, 84).with(36, [0.5f32; 3]).with(48, [1f32; 3]).with(72, [20f32, 0.5]).end(),
    ];
    let square = db.square([0.0; 3], 1.0);
    let tinted = db.list_with(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], |it| {
        it.with(6, 0x1000u16).with(52, [0u8, 255, 0, 0])
    });
    let faces = [
        face("glass")
            .with(18, 1u8)
            .with(30, 0i16)
            .with(40, 0x8000u16)
            .with(44, bits([3]))
            .with(56, [0u8, 0, 0, 255])
            .over(&[], std::slice::from_ref(&square)),
        face("hidden").with(44, bits([0, 5])).over(&[], std::slice::from_ref(&square)),
        face("outline").with(18, 2u8).over(&[], std::slice::from_ref(&square)),
        face("tree").with(25, 2u8).over(&[], &[square]),
        face("blue").with(48, 3u8).over(&[record(33, 4).with(4, "a longer name").end()], &[tinted]),
    ];
    let document = open(db.file(&faces));
    assert_eq!((count(&document, Class::Line), count(&document, Class::StampBehaviour)), (4, 1));
    let text =
        stdout(&mut Folder::with("db.flt", db.file(&faces)).command("convert db.flt - --to drm"));
    insta::assert_snapshot!(text[text.find("  Environment Root").unwrap()..]);
}

#[test]
fn a_subface_is_nested_only_if_it_lies_on_its_face() {
    let mut db = Database::new();
    let subfaces =
        |list: &[Bytes]| [record(19, 4).end(), list.concat(), record(20, 4).end()].concat();
    let on = [db.tile("on", 1.0), subfaces(&[db.tile("deeper", 1.0)])].concat();
    let ground = face("ground").over(&[], &[db.square([0.0; 3], 4.0)]);
    let off = db.tile("off", 3.5);
    let document = open(db.file(&[ground, subfaces(&[on, off])]));
    let above = |id| {
        let union = document.transmittal().find(id).unwrap().aggregates().next().unwrap();
        union.aggregates().next().unwrap().id().to_string()
    };
    assert_eq!([above("on"), above("deeper")], ["ground", "on"]);
    assert!(above("off") != "ground" && losses(&document).contains("subfaces that are off them"));
    assert_measures(&document, 19.0, [[0.0; 3], [4.5, 4.0, 0.0]]);
}

#[test]
fn textures_are_found_beside_the_file_and_a_missing_one_is_a_warning() {
    let mut db = Database::new();
    let paths = ["C:\\models\\Maps\\BRICK.rgb", "absent.rgb", "unused.rgb"];
    db.palettes = (0..)
        .zip(paths)
        .map(|(index, path)| record(64, 216).with(4, path).with(204, index).end())
        .collect();
    let faces =
        [0i16, 1].map(|texture| face("").with(28, texture).over(&[], &[db.square([0.0; 3], 1.0)]));
    let folder = Folder::with("db.flt", db.file(&faces));
    // An SGI file of 1 by 2 texels, plane by plane from the bottom.
    let mut sgi = [1, 0xda, 0, 1, 0, 3, 0, 1, 0, 2, 0, 3, 0, 0, 0, 0, 0, 0, 0, 255].to_vec();
    sgi.resize(512, 0);
    folder.write("maps/brick.rgb", [sgi, vec![1, 4, 2, 5, 3, 6]].concat());
    folder.write("maps/brick.rgb.attr", record(0, 64).with(36, [1, 0, 3]).end());
    let document = checked(sedris::open(folder.path("db.flt")).unwrap());
    assert!(losses(&document).contains("texture (64) records that were not carried: 1"));
    let output = folder.command("convert db.flt db.drm").output().unwrap();
    let (status, message) = complaint(&output);
    assert!(
        status == 0 && message.contains("warning: db.flt: the image \"absent.rgb\" is left out"),
        "{message}"
    );
    let text = folder.read("db.drm");
    for part in [
        "010203040506",
        "RIGHT_UP",
        "image_wrap_s: REPEAT",
        "image_wrap_t: CLAMP",
        "Texture Coordinate(s: 1, t: 1)",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
}

#[test]
fn distance_chooses_among_levels() {
    let mut db = Database::new();
    let mut level = |name: &str, near: f64, far: f64, inner: &[Bytes]| {
        record(73, 80).with(16, [far, near]).over(&[], &[db.tile(name, 0.0), inner.concat()])
    };
    let inner = level("inner", 50.0, 900.0, &[]);
    let levels = [
        level("far", 100.0, 500.0, &[]),
        level("detail", 0.0, 30.0, &[]),
        level("near", 0.0, 100.0, &[inner]),
        level("always", 0.0, 0.0, &[]),
    ];
    let document = open(db.file(&levels));
    let at = |metres| shown(&document, &Options::default().distance(metres));
    assert_eq!(
        [at(10.0), at(60.0), at(100.0)],
        ["always detail near", "always near inner", "always far"]
    );
    assert_eq!(shown(&document, &Options::default().lod(Lod::Finest)), "always detail near inner");

    let sized = [("coarse", 80.0), ("fine", 13.0)]
        .map(|(name, size)| record(73, 80).with(72, size).over(&[], &[db.tile(name, 0.0)]));
    assert_eq!(shown(&open(db.file(&sized)), &Options::default().lod(Lod::Finest)), "fine");
}

#[test]
fn state_chooses_a_mask_and_each_child_counts_once() {
    let mut db = Database::new();
    let mut children: Vec<_> = ["a", "b", "never"].map(|name| db.tile(name, 0.0)).into();
    children.resize(33, group("").end());
    children.push(db.tile("late", 0.0));
    let masks = [[1, 0], [2, 2], [3, 0], [0, 0]];
    let name = record(132, 8).with(4, 2).with(8, "both").end();
    let document = open(
        db.file(&[record(96, 28).with(16, [2, 4, 2]).with(28, masks).over(&[name], &children)]),
    );
    assert_eq!(shown(&document, &Options::default()), "a b late never");
    assert_eq!(shown(&document, &Options::default().active_states()), "a b");
    let masked =
        ["0", "1", "3", "4"].map(|mask| shown(&document, &Options::default().state("COUNT", mask)));
    assert_eq!(masked, ["a", "b late", "", "never"]);
    assert!(document.transmittal().find("both").is_some());
}

#[test]
fn frame_chooses_a_child_even_after_an_empty_one() {
    let mut db = Database::new();
    let frames = [db.tile("first", 0.0), group("dark").end(), db.tile("third", 0.0)];
    let document =
        open(db.file(&[group("blink").with(16, bits([1])).with(36, 1.5f32).over(&[], &frames)]));
    assert_eq!(
        [1, 2, 3].map(|frame| shown(&document, &Options::default().frame(frame))),
        ["first", "", "third"]
    );
    let behaviour =
        document.transmittal().find("blink").unwrap().component(Class::AnimationBehaviour);
    assert_eq!(behaviour.unwrap().field("period").unwrap().as_f64(), Some(0.5));
}

#[test]
fn a_referred_file_is_one_model_with_its_own_unit_and_either_palette() {
    let colours = |red: u8| record(32, 136).with(132, [0u8, 0, 0, red]).end();
    let mut part = Database::with(|header| header.with(62, 1u8));
    part.palettes = vec![colours(51)];
    let tiles = [("wing", 0.0), ("tail", 0.002)]
        .map(|(name, x)| face(name).with(68, 127).over(&[], &[part.square([x, 0.0, 0.0], 0.001)]));
    let mut master = Database::new();
    master.palettes = vec![colours(255)];
    let own = external("..\\parts\\Part.flt", u32::MAX);
    let references = [
        own.clone(),
        [own, moved([0.0, 5.0, 0.0])].concat(),
        external("part.flt<tail>", 0),
        external("absent.flt", 0),
    ];
    let folder = Folder::with("db.flt", master.file(&references));
    folder.write("part.flt", part.file(&tiles));
    let document = checked(sedris::open(folder.path("db.flt")).unwrap());
    assert_measures(&document, 5.0, [[0.0; 3], [3.0, 6.0, 0.0]]);
    assert_eq!(
        [Class::Model, Class::GeometryModelInstance, Class::Polygon].map(|it| count(&document, it)),
        [2, 3, 3]
    );
    let text = stdout(&mut folder.command("convert db.flt - --to drm"));
    assert!(
        text.contains("RGB Colour(0.2, 0, 0)") && text.contains("RGB Colour(1, 0, 0)"),
        "{text}"
    );
    let (status, message) = complaint(&folder.command("info db.flt").output().unwrap());
    assert!(
        status == 0 && message.contains("\"absent.flt\" is left out: there is no such file"),
        "{message}"
    );
}

#[test]
fn a_header_puts_the_database_on_the_earth() {
    let frame_of = |header: &dyn Fn(writer::Record) -> writer::Record, x: f64| {
        let mut db = Database::with(header);
        let hut = group("hut").over(&[moved([x as f32, 0.0, 0.0])], &[db.tile("", 0.0)]);
        let nodes = [
            db.tile("", x),
            hut,
            record(101, 64).with(24, bits([0, 1])).with(32, [x, 0.0, 5.0]).end(),
        ];
        db.palettes = vec![lights::lamp(1)];
        let (folder, document) = (Folder::with("db.flt", db.file(&nodes)), open(db.file(&nodes)));
        let (area, [low, high]) = measure(&document);
        // The hut's Model stands on the tile.
        assert!(
            (area - 2.0).abs() < 0.02 && DVec3::from(low).distance(high.into()) < 2.1,
            "{area} {low:?} {high:?}"
        );
        let output = folder.command("convert db.flt db.drm").output().unwrap();
        (complaint(&output).1 + &folder.read("db.drm"), DVec3::from(low))
    };
    // Zone 31's meridian is 3° east, and this is on the equator.
    let (text, corner) =
        frame_of(&|it| it.with(92, 4).with(276, 31i16).with(148, [400e3, 0.0]), 100e3);
    let (sin, cos) = 3f64.to_radians().sin_cos();
    assert!(
        text.contains("ZONE_31_NORTHERN")
            && corner.distance(DVec3::new(cos, sin, 0.0) * 6_378_137.0) < 0.1,
        "{corner}"
    );
    let origin = |it: writer::Record| it.with(220, [39.0, -96.0]).with(236, [45.0, 33.0]);
    assert!(
        frame_of(&|it| origin(it).with(92, 3).with(268, 4), 9.0)
            .0
            .contains("LAMBERT_CONFORMAL_CONIC")
    );
    assert!(
        frame_of(&|it| origin(it).with(268, 1), 9.0).0.contains("LOCAL_TANGENT_SPACE_EUCLIDEAN")
    );
    for (projection, cause) in
        [(4, "no UTM eastings"), (5, "geodetic or geocentric"), (3, "no origin")]
    {
        let (text, corner) = frame_of(&|it| it.with(92, projection).with(276, 31i16), 9.0);
        assert!(
            text.contains("read in a local frame") && text.contains(cause) && corner.x == 9.0,
            "{text}"
        );
    }
}

#[test]
fn every_record_that_is_not_carried_is_counted() {
    let mut db = Database::new();
    db.palettes = vec![record(83, 8).end(), record(113, 84).end()];
    db.list(&[[0.0; 3]]);
    let extension = [record(21, 24).end(), face("").end(), record(22, 24).end()].concat();
    let nodes = [
        record(900, 12).over(&[moved([0.0, 0.0, 1.0]), record(901, 4).end()], &[db.tile("", 0.0)]),
        record(91, 12).over(&[record(74, 56).end(), extension], &[db.tile("", 1.0)]),
        group("empty").end(),
        record(62, 8).over(&[], &[db.tile("unused", 0.0)]),
    ];
    let document = open(db.file(&nodes));
    assert_measures(&document, 2.0, [[0.0; 3], [2.0, 1.0, 1.0]]);
    insta::assert_snapshot!(losses(&document));
}
