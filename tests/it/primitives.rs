//! Each kind of primitive and control link, against closed forms and dense sampling.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec3, dvec3};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use sedris::Document;
use sedris::light::{Cause, Lighting, Options};

use crate::support::{documents, open_as, project, project_text, sedris};

const SHAPES: &str = "tests/data/primitives/shapes.drm";
const CRANES: &str = "tests/data/primitives/cranes.drm";

/// The shapes, with some of their text replaced.
fn shapes(edits: &[(&str, &str)]) -> Document {
    let mut text = project_text(SHAPES);
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        text = text.replacen(from, to, 1);
    }
    open_as("shapes.drm", text).unwrap()
}

fn at(place: DVec3) -> Options {
    Options::default().set("x", place.x).set("y", place.y).set("z", place.z)
}

/// The distance and factor of a light on a primitive, if it affects it.
fn influence(lighting: &Lighting, light: &str, name: &str) -> Result<Option<(f64, f64)>, Cause> {
    let row = lighting.rows().find(|row| row.primitive().id().to_string() == name).unwrap();
    let influences = row.influences()?;
    let found = influences.iter().find(|it| it.light().source().id().to_string() == light);
    Ok(found.map(|it| (it.distance().unwrap(), it.factor())))
}

#[test]
fn distances_are_those_of_the_closed_forms() {
    let document = shapes(&[]);
    // The tolerance is 0.1% of the size, or rounding where nothing is tessellated.
    let (curved, exact) = (0.006, 1e-9);
    for (name, stretch, light, expected, tolerance) in [
        ("arc", 1.0, [7.0, 8.0, 0.0], 6.0, curved),
        ("arc", 1.0, [1.0, 0.0, 3.0], 5.0, curved),
        ("arc", 1.0, [-3.0, 0.0, 0.0], 32_f64.sqrt(), exact),
        ("ellipse", 1.0, [1.0, 3.0, 6.0], 5.0, exact),
        ("ellipse", 1.0, [0.0, 7.0, 5.0], 5.0, curved),
        ("ellipse", 3.0, [9.0, 0.0, 1.0], 3.0, curved),
        ("sphere", 1.0, [2.0, 4.0, 6.0], 4.0, exact),
        ("sphere", 1.0, [1.0, 1.0, 1.0], 0.0, exact),
        ("sphere", -2.0, [10.0, 1.0, 0.0], 4.0, curved),
        ("sphere", -2.0, [5.0, 1.0, 0.0], 0.0, exact),
        ("sphere", 0.0, [4.0, 1.0, 0.0], 4.0, exact),
        ("cylinder", 1.0, [7.0, 0.0, 7.0], 5.0, curved),
        ("cylinder", 1.0, [3.0, 5.0, 0.0], 4.0, curved),
        ("cylinder", 1.0, [3.5, 0.5, 2.0], 0.0, exact),
        ("slanted", 1.0, [6.0, 0.0, 0.0], 5.0 * 0.8, exact),
        ("slanted", 1.0, [5.0, 4.0, 6.0], 3.0, exact),
        ("slanted", 1.0, [3.0, 1.0, 3.5], 0.0, exact),
        ("tetrahedron", 1.0, [3.0, 3.0, 3.0], 5.0 / 3_f64.sqrt(), exact),
        ("tetrahedron", 1.0, [1.0, 1.0, 0.25], 0.25, exact),
        ("mesh", 1.0, [0.0, 0.5, 2.0], 2.5, exact),
        ("mesh", 1.0, [-3.0, 0.0, 2.0], 2.0, exact),
        ("mesh", 1.0, [5.0, 0.0, 2.0], 1.0, exact),
        ("folded", 1.0, [0.0, -4.0, 5.0], 2.0, exact),
        ("folded", 1.0, [0.0, 4.0, 5.0], 2.0, exact),
    ] {
        let lighting = Lighting::new(&document, &at(light.into()).set("stretch", stretch)).unwrap();
        let (distance, _) = influence(&lighting, "lamp", name).unwrap().unwrap();
        assert!((distance - expected).abs() <= tolerance, "{name} from {light:?}: {distance}");
        assert_eq!(lighting.rows().count(), 8, "a Polyhedron's Polygons have no rows");
    }
}

/// Maps the unit square onto a primitive, or onto the surface of a solid.
type Chart = fn(f64, f64) -> DVec3;

const CHARTS: [(&str, Chart); 7] = [
    ("arc", |s, _| dvec3(1.0 + 4.0 * (s * FRAC_PI_2).cos(), 4.0 * (s * FRAC_PI_2).sin(), 0.0)),
    ("ellipse", |s, t| dvec3(2.0 * t * (s * TAU).cos(), 4.0 * t * (s * TAU).sin(), 1.0)),
    ("sphere", |s, t| {
        let (ring, height) = (t * PI).sin_cos();
        DVec3::Y + 3.0 * dvec3(ring * (s * TAU).cos(), ring * (s * TAU).sin(), height)
    }),
    ("cylinder", |s, t| {
        let (along, ring) = ((16.0 * t - 8.0).clamp(-4.0, 4.0), (4.0 * t.min(1.0 - t)).min(1.0));
        dvec3(along, ring * (s * TAU).cos(), 3.0 * ring * (s * TAU).sin())
    }),
    ("slanted", |s, t| {
        let out = dvec3(
            (t * PI).sin() * (s * TAU).cos(),
            (t * PI).sin() * (s * TAU).sin(),
            (t * PI).cos(),
        );
        let cube = out / out.abs().max_element();
        dvec3(cube.x + 3.0 * cube.z, 2.0 * cube.y, 4.0 * cube.z)
    }),
    ("tetrahedron", |s, t| {
        let (face, s) = ((s * 3.999) as usize, (s * 3.999).fract());
        let corner = |next| [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z][(face + next) % 4] * 4.0;
        corner(0).lerp(corner(1), s).lerp(corner(2), t)
    }),
    ("mesh", |s, t| {
        if t > 0.75 {
            return dvec3(4.0, 8.0 * s - 4.0, 0.0).lerp(dvec3(4.0, 0.0, 3.0), 4.0 * t - 3.0);
        }
        let out = dvec3((s * TAU).cos(), (s * TAU).sin(), 0.0);
        out / out.abs().max_element() * (2.0 + 2.0 * t / 0.75)
    }),
];

/// The fixture's spot, straight from the formulas, with its zone grown by `margin`.
fn spot_factor(offset: DVec3, aim: DVec3, margin: f64) -> Option<f64> {
    let up = DVec3::Z.reject_from(aim).normalize();
    let (x, y, z) = (offset.dot(up.cross(aim)), offset.dot(up), offset.dot(aim));
    let in_cone = (x / 0.625_f64.tan()).hypot(y / 0.25_f64.tan()) <= z + 5.0 * margin;
    let drop_off = (1.0 - x.atan2(z).abs()) * (1.0 - 2.0 * y.atan2(x.hypot(z)).abs());
    (in_cone && offset.length() <= 12.0 + margin).then(|| drop_off / (1.0 + 0.5 * offset.length()))
}

#[test]
fn lamps_and_spots_agree_with_dense_samples_of_each_primitive() {
    let document = shapes(&[]);
    let point = |reach: f64| [-reach..reach, -reach..reach, -reach..reach].prop_map(DVec3::from);
    let cases =
        (point(1.0), 7.0..14.0_f64, point(6.0), prop::sample::select(&[1.0_f64, -1.25, 0.5][..]));
    let rng_seed = RngSeed::Fixed(18023);
    let config =
        ProptestConfig { cases: 40, rng_seed, failure_persistence: None, ..Default::default() };
    let grid = || (0..=80).flat_map(|s| (0..=80).map(move |t| [s, t].map(|n| f64::from(n) / 80.0)));
    let outcome = TestRunner::new(config).run(&cases, |(side, away, target, stretch)| {
        let light = side.normalize() * away;
        let aim = (target - light).normalize();
        let options = at(light).set("dx", aim.x).set("dy", aim.y).set("dz", aim.z);
        let lighting = Lighting::new(&document, &options.set("stretch", stretch)).unwrap();
        for (name, chart) in CHARTS {
            let offsets: Vec<_> =
                grid().map(|[s, t]| chart(s, t) * dvec3(stretch, 1.0, 1.0) - light).collect();
            let nearest = offsets.iter().map(|offset| offset.length()).fold(f64::MAX, f64::min);
            let (distance, _) = influence(&lighting, "lamp", name).unwrap().unwrap();
            prop_assert!(
                (nearest - 0.15..nearest + 0.01).contains(&distance),
                "{name}: {distance}"
            );

            let best = |margin| {
                offsets.iter().filter_map(|&p| spot_factor(p, aim, margin)).reduce(f64::max)
            };
            let factor = influence(&lighting, "spot", name).unwrap().map(|(_, factor)| factor);
            prop_assert!(factor >= best(-0.01).map(|least| 0.95 * least), "{name}: {factor:?}");
            prop_assert!(factor <= best(0.2).map(|most| 1.15 * most), "{name}: {factor:?}");
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_spot_inside_a_solid_lights_it_fully_even_if_its_surface_is_out_of_range() {
    let document = shapes(&[("Spherical Volume Extent(3)", "Spherical Volume Extent(50)")]);
    let lighting = Lighting::new(&document, &Options::default()).unwrap();
    assert_eq!(influence(&lighting, "spot", "sphere"), Ok(Some((0.0, 1.0 / 1.0005))));
}

#[test]
fn a_primitive_that_cannot_be_built_gives_the_cause() {
    let faces = "faces [[1, 2, 3, 4, 1, 5, 6, 7, 8, 5], [4, 3, 9, 4]]";
    for (name, from, to, cause) in [
        ("arc", "(1, 4, 0)", "(-3, 0, 0)", "are opposite"),
        ("arc", "(1, 4, 0)", "(1, 0, 0)", "at its centre"),
        ("ellipse", "[1, 0, 0], vector_type: MINOR", "[0, -1, 0], vector_type: MINOR", "parallel"),
        ("ellipse", "MAJOR_AXIS", "MINOR_AXIS", "has no MAJOR_AXIS vector"),
        ("sphere", "Extent(3)", "Extent(-3)", "is -3, and must be"),
        ("sphere", "Extent(3)", "Extent(1e200)", "too large"),
        ("cylinder", "length: 8) {\n      Ref", "length: nan) {\n      Ref", "is NaN"),
        ("slanted", "[0.6, 0, 0.8]", "[0, 0, 0]", "has no direction"),
        ("mesh", "[4, 3, 9, 4]", "[4, 3, 10, 4]", "names Vertex 10, but the mesh has 9"),
        ("mesh", "[4, 3, 9, 4]", "[4, 0, 9, 4]", "has a 0 before its last vertex"),
        ("mesh", "[4, 3, 9, 4]", "[0]", "has no vertices"),
        ("mesh", "[4, 3, 9, 4]", "[none, none, none]", "was never written"),
        ("mesh", faces, "", "has no faces"),
    ] {
        let document = shapes(&[(from, to)]);
        let lighting = Lighting::new(&document, &Options::default()).unwrap();
        let found = influence(&lighting, "lamp", name).unwrap_err().to_string();
        assert!(found.contains(cause), "{to}: {found}");
    }
}

#[test]
fn each_instance_drives_its_own_steps_and_colours_within_the_bounds() {
    let document = sedris::open(project(CRANES)).unwrap();
    for (heading, angles) in
        [(Some(0.4), [0.4, -0.8]), (Some(-1.5), [-1.0, 2.0]), (None, [0.25_f64, 0.25])]
    {
        let options =
            heading.map_or(Options::default(), |it| Options::default().set("heading", it));
        let lighting = Lighting::new(&document, &options).unwrap();
        assert_eq!(lighting.lights().len(), 2);
        for ((light, angle), red) in lighting.lights().iter().zip(angles).zip([0.5, 1.0]) {
            let expected = dvec3(10.0 * angle.cos(), 10.0 * angle.sin(), 5.0);
            assert!(expected.abs_diff_eq(light.position().unwrap().into(), 1e-9), "{heading:?}");
            assert_eq!(light.colours().diffuse, [red, 0.25, 0.0]);
        }
    }
}

#[test]
fn set_moves_a_light_and_an_unset_coordinate_keeps_its_stored_value() {
    let arguments = ["lights", SHAPES, "--set", "x=15", "--set", "y=1", "--format", "jsonl"];
    let rows = documents(&sedris(arguments).output().unwrap().stdout);
    let sphere = rows.iter().find(|row| row["primitive"] == "sphere").unwrap();
    // From (15, 1, 20), the centre is 25 away.
    assert!((sphere["lights"][0]["distance"].as_f64().unwrap() - 22.0).abs() < 1e-9);
}
