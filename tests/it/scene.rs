//! The placed scene, through the public API.

use sedris::Document;
use sedris::light::Lighting;
use sedris::render;
use sedris::scene::{PlacedPrimitive, Scene};

use crate::support::project;

fn open(path: &str) -> Document {
    sedris::open(project(path)).unwrap()
}

fn scene(document: &Document) -> Scene<'_> {
    Scene::new(document, &Default::default()).unwrap()
}

fn named<'s>(scene: &'s Scene<'s>, id: &str) -> PlacedPrimitive<'s> {
    scene.primitives().find(|it| it.object().id().to_string() == id).unwrap()
}

#[test]
fn each_class_is_inherited_by_its_own_rule() {
    let document = open("tests/data/scene/attributes.drm");
    let scene = scene(&document);
    for (primitive, expected) in [
        ("in_model", ""),
        ("in_collection", "trees front back"),
        ("recoloured", "own_back trees"),
        // A Point may have no Data Quality, so its set lends none.
        ("with_sets", "own_colour first_priority second_class"),
        ("in_object", "own_width road_row length lake_table front back"),
        ("classified_branch", "by_link front back"),
        ("timed_branch", "by_day front back"),
    ] {
        let ids: Vec<_> =
            named(&scene, primitive).attributes().iter().map(|it| it.id().to_string()).collect();
        assert_eq!(ids.join(" "), expected, "{primitive}");
    }
}

#[test]
fn paint_follows_inheritance_and_classification_is_wider() {
    let document = open("tests/data/scene/attributes.drm");
    let scene = scene(&document);
    for (id, diffuse, label) in [
        ("in_model", None, "POLE"),
        ("in_object", Some([1.0, 0.0, 0.0]), "TREE"),
        ("recoloured", Some([1.0, 1.0, 0.0]), "TREE"),
        ("classified_branch", Some([1.0, 0.0, 0.0]), "BRIDGE"),
    ] {
        let primitive = named(&scene, id);
        let paint = primitive.surfaces().unwrap().next().unwrap().paint();
        assert_eq!(
            (paint.map(|it| it.diffuse), primitive.classification()),
            (diffuse, Some(label)),
            "{id}"
        );
    }
}

#[test]
fn surfaces_are_placed_painted_and_textured() {
    let document = open("tests/data/export/yard.drm");
    let scene = scene(&document);
    let surfaces: Vec<_> = scene.primitives().flat_map(|it| it.surfaces().unwrap()).collect();
    let [plain, mirrored, _, sign, line] = &surfaces[..] else { panic!("{surfaces:?}") };

    let corners: Vec<_> = plain.triangles().flatten().collect();
    assert_eq!(corners.len(), 6);
    assert!(corners.iter().all(|it| it.position[1] >= 5.0 && it.normal == [0.0, 0.0, 1.0]));
    assert!(mirrored.triangles().flatten().all(|it| it.normal == [0.0, 0.0, 1.0]));
    let paint = plain.paint().unwrap();
    assert_eq!(
        (paint.diffuse, paint.opacity, plain.is_two_sided()),
        ([0.0, 0.5, 0.25], 0.75, false)
    );

    let [triangle] = sign.triangles().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!(triangle.map(|it| it.uv.unwrap()), [[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]]);
    assert_eq!(sign.image().unwrap().id().to_string(), "stripes");
    assert!(sign.is_two_sided());
    assert_eq!(line.triangles().count(), 0);
}

#[test]
fn an_invisible_polygon_is_in_no_picture() {
    let square = |flags, z| {
        let corners = ["0, 0", "9, 0", "9, 9", "0, 9"]
            .map(|at| format!("Vertex {{ LSR 3D Location({at}, {z}) }}"));
        format!("Polygon(polygon_flags: [{flags}]) {{ {} }}", corners.join("; "))
    };
    let draw = |above: &str| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("floor.drm");
        let lamp = "Positional Light(radius: 5) { LSR 3D Location(4, 4, 1); Diffuse Colour { RGB Colour(1, 1, 1) } }";
        let union = format!("Union Of Primitive Geometry {{ {lamp}; {}\n{above} }}", square("", 0));
        std::fs::write(
            &path,
            format!("drm 1\nTransmittal Root {{ Environment Root {{ {union} }} }}"),
        )
        .unwrap();
        let document = sedris::open(path).unwrap();
        let lighting = Lighting::of(scene(&document)).unwrap();
        render::map(&lighting, &render::Options::default().width(640)).unwrap().bytes().to_vec()
    };
    assert!(draw(&square("INVISIBLE", 3)) == draw(""));
    assert!(draw(&square("", 3)) != draw(""));
}

#[test]
fn options_that_suit_no_picture_are_errors() {
    let document = open("transmittals/street.drm");
    let lighting = Lighting::of(scene(&document)).unwrap();
    let options = render::Options::default;
    for (options, cause) in [
        (options().width(0), "the width must be from 640"),
        (options().size(640, usize::MAX), "the height must be from 240"),
        (options().exposure(f64::NAN), "must be a number above 0"),
        (options().cut(-1.0), "must be 0 or more"),
        (options().region([[f64::NAN; 2]; 2]), "region"),
        (options().below("nothing"), "no object has the id"),
    ] {
        let message = render::map(&lighting, &options).unwrap_err().to_string();
        assert!(message.contains("street.drm: ") && message.contains(cause), "{message}");
    }
    assert!(render::page(&lighting, &options().width(800)).is_err());
}
