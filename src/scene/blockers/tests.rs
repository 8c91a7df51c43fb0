//! Holds the two-level trees to a plain search of every placed triangle.

use std::fmt::Write;

use glam::{DMat3, DMat4, DQuat, DVec3, dvec3};
use proptest::prelude::*;

use super::*;
use crate::Document;
use crate::space::BUNDLE;
use crate::testing::seeded;

/// The origin, and a place 6,400 km from it that lies along no axis.
const PLACES: [DVec3; 2] = [DVec3::ZERO, dvec3(3_695_041.7, -2_713_377.3, 4_466_219.1)];

fn polygon(corners: impl IntoIterator<Item = DVec3>, translucency: f64) -> String {
    let vertices = corners
        .into_iter()
        .map(|DVec3 { x, y, z }| format!("Vertex {{ LSR 3D Location({x:?}, {y:?}, {z:?}) }}; "));
    format!("Polygon {{ {}{} }}\n", vertices.collect::<String>(), colour(translucency))
}

fn colour(translucency: f64) -> String {
    format!("Inline Colour {{ Primitive Colour; Translucency({translucency:?}) }}")
}

/// A scene with some primitives of its own, and a Model that stands at each of `placements`.
fn document(own: &str, model: &str, placements: &[DAffine3]) -> Document {
    let mut instances = String::new();
    for &placement in placements {
        let matrix = DMat4::from(placement).transpose().to_cols_array();
        writeln!(
            instances,
            "Geometry Model Instance {{ -> @part; LSR Transformation {{ Local 4x4({matrix:?}) }} }}"
        )
        .unwrap();
    }
    let text = format!(
        "drm 1\nTransmittal Root {{
           Model Library {{ Model(name: \"part\") {{ Geometry Model @part {{ Union Of Primitive Geometry {{ {model} }} }} }} }}
           Environment Root {{ Union Of Geometry Hierarchy {{ Union Of Primitive Geometry {{ {own} }}\n{instances} }} }}
         }}"
    );
    crate::OpenOptions::default().read(text.as_bytes(), "blockers.drm").unwrap()
}

/// Along each line, which must be the same alone as in a bundle.
fn passing(blockers: &Blockers, ends: impl IntoIterator<Item = (DVec3, DVec3)>) -> Vec<f64> {
    let line = |(from, to): (DVec3, DVec3)| {
        let (along, length) = (to - from).normalize_and_length();
        Blockers::line(from, along, length, 0.0)
    };
    let lines: Vec<_> = ends.into_iter().map(line).collect();
    let mut shares = vec![f64::NAN; lines.len()];
    for (lines, shares) in lines.chunks(BUNDLE).zip(shares.chunks_mut(BUNDLE)) {
        blockers.passing_each(0, lines, shares);
    }
    let alone = lines.iter().map(|line| blockers.passing(0, line).unwrap_or(0.0));
    assert_eq!(shares, Vec::from_iter(alone));
    shares
}

/// The twin. It shares no arithmetic with the trees or with `Ray`.
fn plainly_passing(surfaces: &[(Vec<[DVec3; 3]>, f64)], from: DVec3, to: DVec3) -> f64 {
    let is_crossed = |&[a, b, c]: &[DVec3; 3]| {
        let [u, v, t] =
            (DMat3::from_cols(b - a, c - a, from - to).inverse() * (from - a)).to_array();
        let clear = CLEARANCE / from.distance(to);
        u >= 0.0 && v >= 0.0 && u + v <= 1.0 && clear < t && t < 1.0 - clear
    };
    surfaces
        .iter()
        .filter(|(triangles, _)| triangles.iter().any(is_crossed))
        .map(|(_, share)| share)
        .product()
}

fn point(reach: f64) -> impl Strategy<Value = DVec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(DVec3::from)
}

fn turn() -> impl Strategy<Value = DQuat> {
    point(3.0).prop_map(DQuat::from_scaled_axis)
}

/// Parallelograms, each opaque or not.
fn panes(reach: f64) -> impl Strategy<Value = Vec<([DVec3; 4], f64)>> {
    let pane = (point(reach), point(5.0), point(5.0), prop_oneof![Just(0.0), 0.1..0.9, 0.1..0.9]);
    prop::collection::vec(
        pane.prop_map(|(a, b, c, share)| ([a, a + b, a + b + c, a + c], share)),
        1..25,
    )
}

fn placements() -> impl Strategy<Value = Vec<DAffine3>> {
    let scale = (point(1.0), any::<bool>())
        .prop_map(|(it, mirror)| (it + 1.5) * dvec3(if mirror { -1.0 } else { 1.0 }, 1.0, 1.0));
    let placement = (scale, turn(), point(12.0))
        .prop_map(|(s, r, t)| DAffine3::from_scale_rotation_translation(s, r, t));
    prop::collection::vec(placement, 0..12)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn as_much_passes_as_a_search_of_every_triangle_finds(
        (own, model, placements) in (panes(12.0), panes(2.0), placements()),
        lines in prop::collection::vec((point(15.0), point(15.0)), BUNDLE + 5),
    ) {
        let text = |panes: &[([DVec3; 4], f64)], shift: DVec3| -> String {
            panes.iter().map(|&(corners, share)| polygon(corners.map(|it| it + shift), share)).collect()
        };
        let extent = "Cylindrical Volume Extent(major_axis_radius: 1.5, minor_axis_radius: 1, cylinder_length: 2) {
            Reference Vector(unit_vector: [1, 0, 0], vector_type: MAJOR_AXIS)
            Reference Vector(unit_vector: [0, 1, 0], vector_type: MINOR_AXIS)
        }";
        let model = format!("{}Volume Object {{ LSR 3D Location(3, 0, 0); {extent}; {} }}", text(&model, DVec3::ZERO), colour(0.5));
        let mut expected = Vec::new();
        for place in PLACES {
            let moved: Vec<_> = placements.iter().map(|&it| DAffine3::from_translation(place) * it).collect();
            let document = document(&text(&own, place), &model, &moved);
            let scene = Scene::new(&document, &Default::default()).unwrap();
            let blockers = Blockers::new(&scene).unwrap();
            prop_assert_eq!(blockers.models.len(), usize::from(placements.len() > 1));
            if expected.is_empty() {
                let surfaces = scene.primitives().flat_map(|it| it.surfaces().unwrap());
                let surfaces: Vec<_> = surfaces.map(|it| (it.facets().map(|it| it.0).collect(), 1.0 - it.paint().unwrap().opacity)).collect();
                expected.extend(lines.iter().map(|&(from, to)| plainly_passing(&surfaces, from, to)));
            }
            let found = passing(&blockers, lines.iter().map(|&(from, to)| (from + place, to + place)));
            for (found, expected) in found.iter().zip(&expected) {
                prop_assert!((found - expected).abs() < 1e-12, "{found} and not {expected} at {place}");
            }
        }
    }

    /// Each face of a cube is four instances of one tile, so every seam is between two placements.
    #[test]
    fn a_closed_surface_counts_once_at_every_seam(turn in turn(), inside in point(0.9), size in 0.05..30.0) {
        let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[x, y]| dvec3(x, y, 1.0));
        let quarter = |axis, count: u8| DQuat::from_axis_angle(axis, f64::from(count) * std::f64::consts::FRAC_PI_2);
        let faces = [0, 1, 2, 3].map(|it| quarter(DVec3::X, it)).into_iter().chain([1, 3].map(|it| quarter(DVec3::Y, it)));
        let tiles: Vec<_> = faces.flat_map(|face| [0, 1, 2, 3].map(|it| face * quarter(DVec3::Z, it))).collect();
        for (place, share) in PLACES.into_iter().flat_map(|place| [(place, 0.0), (place, 0.5)]) {
            let cube = DAffine3::from_scale_rotation_translation(DVec3::splat(size), turn, place);
            let placements: Vec<_> = tiles.iter().map(|&tile| cube * DAffine3::from_quat(tile)).collect();
            let document = document("", &polygon(square, share), &placements);
            let blockers = Blockers::new(&Scene::new(&document, &Default::default()).unwrap()).unwrap();
            let from = cube.transform_point3(inside);
            // Its corners, the middles of its edges, and the middle of its diagonal.
            let seams = placements.iter().flat_map(|it| (0..16).map(|at| it.transform_point3(square[at / 4].midpoint(square[at % 4]))));
            let found = passing(&blockers, seams.clone().map(|seam| (from, from + (seam - from) * 50.0)));
            for (found, seam) in found.into_iter().zip(seams) {
                prop_assert_eq!(found, share, "{} at {}", seam - place, place);
            }
        }
    }
}

#[test]
fn nothing_blocks_at_the_ends_of_a_line_or_along_it() {
    for place in PLACES {
        let placement = DAffine3::from_rotation_translation(
            DQuat::from_scaled_axis(dvec3(0.3, 0.5, 0.7)),
            place,
        );
        let floor = [[-99.0, -99.0], [99.0, -99.0], [99.0, 99.0], [-99.0, 99.0]]
            .map(|[x, y]| dvec3(x, y, 0.0));
        let document = document("", &polygon(floor, 0.0), &[placement]);
        let blockers = Blockers::new(&Scene::new(&document, &Default::default()).unwrap()).unwrap();
        for (from, to, expected) in [
            ([1.0, 2.0, -0.0009], [1.0, 2.0, 5.0], 1.0),
            ([1.0, 2.0, -0.0011], [1.0, 2.0, 5.0], 0.0),
            ([1.0, 2.0, 5.0], [1.0, 2.0, -0.0009], 1.0),
            ([1.0, 2.0, 0.0], [90.0, 7.0, 1e-5], 1.0),
            ([1.0, 2.0, 0.0], [90.0, 7.0, 0.0], 1.0),
        ] {
            let [from, to] = [from, to].map(|it| placement.transform_point3(it.into()));
            assert_eq!(passing(&blockers, [(from, to)]), [expected], "{from} to {to}");
        }
    }
}
