use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::encoding::text;
use crate::testing::seeded;

const PROJ: &str = include_str!("../../../tests/data/frames/proj.tsv");
const WGS_A: f64 = 6_378_137.0;

fn read(context: &str) -> Result<Frame, Cause> {
    let source =
        format!("drm 1\nTransmittal Root {{ Environment Root(srf_context_info: ({context})) }}");
    let document = text::read(Path::new("frame.drm"), source.into()).unwrap();
    let scene = document.transmittal().root().unwrap().component(Class::EnvironmentRoot);
    Frame::new(Srf::of(scene.unwrap()).unwrap())
}

fn template(orm: &str, parameters: &str) -> Result<Frame, Cause> {
    read(&format!(
        "srf_parameters_info: (rt_code: UNSPECIFIED, value: TEMPLATE(orm_code: {orm}, parameters: {parameters}))"
    ))
}

fn member(name: &str) -> Result<Frame, Cause> {
    read(&format!(
        "srf_parameters_info: (rt_code: UNSPECIFIED, value: SET(orm_code: WGS_1984, srfs_code_info: {name}))"
    ))
}

#[track_caller]
fn assert_near(found: impl Into<DVec3>, expected: impl Into<DVec3>) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) < 1e-6, "{found} is not {expected}");
}

#[test]
fn points_and_grid_north_agree_with_proj() {
    let vector = |cell: &str| {
        DVec3::from_slice(&cell.split(' ').map(|real| real.parse().unwrap()).collect::<Vec<_>>())
    };
    let mut faults = Vec::new();
    for line in PROJ.lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        let (frame, coordinate, expected) =
            (read(cells[0]).unwrap(), vector(cells[1]), vector(cells[2]));
        let point = frame.point_3d(coordinate.into()).unwrap_or(DVec3::NAN);
        let back = frame.coordinate(expected).map_or(DVec3::NAN, DVec3::from);
        let north = frame.compass(expected).axes.transpose() * frame.tangent(expected).y_axis;
        let turn = north.x.atan2(north.y).to_degrees() - cells[3].parse::<f64>().unwrap();
        let errors = [point.distance(expected), back.distance(coordinate), turn.abs() * 10.0];
        if !errors.iter().all(|&error| error < 1e-3) {
            faults.push(format!("{errors:?} {line}"));
        }
    }
    assert!(PROJ.lines().count() > 100 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_oblique_mercator_runs_eastwards_whichever_point_is_first() {
    for [(x1, y1), (x2, y2)] in [[(0.5, 0.3), (0.1, 0.7)], [(0.1, 0.7), (0.5, 0.3)]] {
        let parameters = format!(
            "OBLIQUE_MERCATOR_SPHERICAL(longitude1: {x1}, latitude1: {y1}, longitude2: {x2}, \
             latitude2: {y2}, central_scale: 1, false_easting: 0, false_northing: 0)"
        );
        let frame = template("MARS_SPHERE_2000", &parameters).unwrap();
        let [origin, east, north] =
            [DVec3::ZERO, DVec3::X, DVec3::Y].map(|it| frame.point_3d((it * 5e4).into()).unwrap());
        assert!(origin.cross(east).z > 0.0 && north.z > origin.z, "{parameters}");
    }
}

#[test]
fn angular_frames_use_their_own_axes() {
    let root_3 = 3f64.sqrt();
    for (orm, name, coordinate, expected) in [
        ("ABSTRACT_2D", "LOCAL_SPACE_POLAR_2D(0)", [30.0, 2.0, 0.0], [root_3, 1.0, 0.0]),
        ("ABSTRACT_2D", "LOCAL_SPACE_AZIMUTHAL_2D(0)", [330.0, 2.0, 0.0], [-1.0, root_3, 0.0]),
        (
            "WGS_1984",
            "LOCAL_TANGENT_SPACE_CYLINDRICAL(
                geodetic_longitude: 0, geodetic_latitude: 0, azimuth: 0,
                height_offset: 0,
            )",
            [270.0, 2.0, 5.0],
            [0.0, -2.0, 5.0],
        ),
        (
            "WGS_1984",
            "LOCAL_TANGENT_SPACE_AZIMUTHAL_SPHERICAL(
                geodetic_longitude: 0, geodetic_latitude: 0, azimuth: 0,
                height_offset: 0,
            )",
            [90.0, 30.0, 2.0],
            [root_3, 0.0, 1.0],
        ),
        ("MARS_INERTIAL", "EQUATORIAL_INERTIAL(0)", [90.0, -30.0, 2.0], [0.0, root_3, -1.0]),
    ] {
        let frame = template(orm, name).unwrap();
        assert_near(frame.point_3d(coordinate).unwrap(), expected);
        assert_near(frame.coordinate(expected.into()).unwrap(), coordinate);
    }
}

#[test]
fn locations_with_two_coordinates_lie_on_the_surface() {
    let geodetic = template("WGS_1984", "CELESTIODETIC(0)").unwrap();
    let point = geodetic.point(Class::CdSurfaceLocation, [90.0, 0.0, 0.0]);
    assert_near(point.unwrap(), [0.0, WGS_A, 0.0]);
    let plane = template(
        "ABSTRACT_2D",
        "LOCAL_SPACE_RECTANGULAR_2D(forward_direction: POSITIVE_SECONDARY_AXIS)",
    )
    .unwrap();
    assert_near(plane.point_3d([1.0, 2.0, 3.0]).unwrap(), [1.0, 2.0, 0.0]);
}

#[test]
fn the_compass_follows_the_frame() {
    let lsr = "LOCAL_SPACE_RECTANGULAR_3D(
        forward_direction: NEGATIVE_TERTIARY_AXIS, up_direction: POSITIVE_SECONDARY_AXIS)";
    let lsr = template("ABSTRACT_3D", lsr).unwrap();
    let axes = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);
    assert_eq!(lsr.compass(DVec3::ONE), Compass { axes, is_geographic: false });
    assert_near(lsr.point(Class::Lsr2dLocation, [1.0, 2.0, 0.0]).unwrap(), [1.0, 0.0, 2.0]);

    let facing_east = format!(
        "LOCAL_TANGENT_SPACE_EUCLIDEAN(
                geodetic_longitude: 0, geodetic_latitude: 0, azimuth: {FRAC_PI_2},
                x_false_origin: 0, y_false_origin: 0, height_offset: 0,
            )"
    );
    let on_equator = format!(
        "LOCOCENTRIC_EUCLIDEAN_3D(
            lococentre: [{WGS_A}, 0, 0], primary_axis: [0, 0, 1], secondary_axis: [1, 0, 0])"
    );
    for (parameters, at, east, north) in [
        (&*facing_east, DVec3::ONE, DVec3::Y, DVec3::NEG_X),
        (&*on_equator, DVec3::ZERO, DVec3::Z, DVec3::X),
        ("CELESTIOCENTRIC(0)", DVec3::Y * WGS_A, DVec3::NEG_X, DVec3::Z),
    ] {
        let compass = template("WGS_1984", parameters).unwrap().compass(at);
        assert!(compass.is_geographic);
        assert!(compass.axes.abs_diff_eq(DMat3::from_cols(east, north, east.cross(north)), 1e-9));
    }
}

#[test]
fn grid_north_is_defined_at_the_pole() {
    let frame = member("UNIVERSAL_POLAR_STEREOGRAPHIC(NORTHERN_POLE)").unwrap();
    let axes = frame.tangent(frame.point_3d([2e6, 2e6, 0.0]).unwrap());
    assert_near(axes.x_axis, DVec3::Y);
    assert_near(axes.y_axis, DVec3::NEG_X);
}

#[test]
fn a_gtrs_cell_is_centred_on_its_false_origin() {
    let geodetic = template("WGS_1984", "CELESTIODETIC(0)").unwrap();
    for (cell, centre) in [(26, [-157.5, -87.5, 0.0]), (49896, [165.0, 89.5, 0.0])] {
        let frame = member(&format!("GTRS_GLOBAL_COORDINATE_SYSTEM({cell})")).unwrap();
        let point = frame.matrix_to(&geodetic).unwrap().transform_point3([5e4, 5e4, 0.0].into());
        assert_near(geodetic.coordinate(point).unwrap(), centre);
    }
}

#[test]
fn a_designated_surface_is_a_caveat_unless_it_is_the_ellipsoid() {
    let caveat = |surface| {
        let frame =
            "srf_parameters_info: (rt_code: UNSPECIFIED, value: INSTANCE(GEODETIC_WGS_1984))";
        read(&format!("use_dss_code: true, dss_code: {surface}, {frame}")).unwrap().caveat()
    };
    assert!(caveat("EGM96_GEOID").unwrap().contains("EGM96_GEOID"));
    assert_eq!(caveat("WGS84_ELLIPSOID"), None);
    assert_eq!(template("WGS_1984", "CELESTIODETIC(0)").unwrap().caveat(), None);
}

#[test]
fn what_cannot_be_placed_is_refused_by_name() {
    let earth = |parameters| template("WGS_1984", parameters);
    let frames = [
        template("ADRASTEA_2000", "CELESTIODETIC(0)"),
        template("MARS_INERTIAL", "PLANETODETIC(0)"),
        template(
            "MARS_SPHERE_2000",
            "OBLIQUE_MERCATOR_SPHERICAL(
                longitude1: 0, latitude1: 0, longitude2: 0,
                latitude2: 0, central_scale: 1, false_easting: 0,
                false_northing: 0,
            )",
        ),
        earth(
            "OBLIQUE_MERCATOR_SPHERICAL(
                longitude1: 0, latitude1: 0, longitude2: 0,
                latitude2: 1, central_scale: 1, false_easting: 0,
                false_northing: 0,
            )",
        ),
        earth(
            "TRANSVERSE_MERCATOR(
                origin_longitude: 0, origin_latitude: 49, central_scale: 1,
                false_easting: 0, false_northing: 0,
            )",
        ),
        earth(
            "MERCATOR(
                origin_longitude: 0, central_scale: 0, false_easting: 0,
                false_northing: 0,
            )",
        ),
        earth(
            "MERCATOR(
                origin_longitude: 0, central_scale: 1, false_easting: nan,
                false_northing: 0,
            )",
        ),
        earth(
            "LAMBERT_CONFORMAL_CONIC(
                origin_longitude: 0, origin_latitude: 0, latitude1: 0.5,
                latitude2: -0.5, false_easting: 0, false_northing: 0,
            )",
        ),
        member("GTRS_GLOBAL_COORDINATE_SYSTEM(49897)"),
        member("UNIVERSAL_TRANSVERSE_MERCATOR(121)"),
    ];
    let utm = || member("UNIVERSAL_TRANSVERSE_MERCATOR(ZONE_1_NORTHERN_HEMISPHERE)");
    let points = [
        (earth("CELESTIODETIC(0)"), [37.6, -122.4, 0.0]),
        (utm(), [1.6e7, 0.0, 0.0]),
        (utm(), [5e5, 4.1e7, 0.0]),
        (
            earth(
                "MERCATOR(
                origin_longitude: 0, central_scale: 1, false_easting: 0,
                false_northing: 0,
            )",
            ),
            [2.1e7, 0.0, 0.0],
        ),
        (
            earth(
                "EQUIDISTANT_CYLINDRICAL(
                origin_longitude: 0, central_scale: 1, false_easting: 0,
                false_northing: 0,
            )",
            ),
            [0.0, 1.1e7, 0.0],
        ),
        (member("LAMBERT_NTF(ZONE_I)"), [6e5, 7e6, 0.0]),
        (
            earth(
                "LOCAL_TANGENT_SPACE_CYLINDRICAL(
                geodetic_longitude: 0, geodetic_latitude: 0, azimuth: 0,
                height_offset: 0,
            )",
            ),
            [0.0, -1.0, 0.0],
        ),
    ];
    let frames = frames.map(Result::unwrap_err);
    let points = points.map(|(frame, at)| frame.unwrap().point_3d(at).unwrap_err());
    let causes: Vec<_> = frames.iter().chain(&points).map(Cause::to_string).collect();
    insta::assert_snapshot!(causes.join("\n"));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_coordinate_is_refused_or_has_a_point_and_axes(
        line in prop::sample::select(PROJ.lines().skip(1).collect::<Vec<_>>()),
        coordinate in prop::array::uniform3(prop_oneof![-90.0..90.0, -3e7..3e7, prop::num::f64::ANY]),
    ) {
        let frame = read(line.split('\t').next().unwrap()).unwrap();
        if let Ok(point) = frame.point_3d(coordinate) {
            prop_assert!(point.is_finite());
            prop_assert!((frame.tangent(point).determinant() - 1.0).abs() < 1e-6);
        }
    }
}
