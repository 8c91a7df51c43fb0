//! Features as GeoJSON and CSV.

use std::collections::BTreeMap;

use sedris::Document;
use sedris::extract::{Features, Notes};
use serde_json::{Value, json};

use crate::support::{open_as, project, project_text, read_documents, shared};

const WGS84: &str = "(rt_code: WGS_1984_IDENTITY, value: INSTANCE(GEODETIC_WGS_1984))";

fn geojson(document: &Document) -> (Vec<Value>, Notes) {
    let mut bytes = Vec::new();
    let notes = Features::new(document).unwrap().write_geojson(&mut bytes).unwrap();
    serde_json::from_slice::<geojson::FeatureCollection>(&bytes).unwrap();
    let collection: Value = serde_json::from_slice(&bytes).unwrap();
    (collection["features"].as_array().unwrap().clone(), notes)
}

fn by_id(features: &[Value]) -> BTreeMap<&str, &Value> {
    features.iter().map(|it| (it["properties"]["id"].as_str().unwrap(), it)).collect()
}

fn world(frame: &str, body: &str) -> Document {
    let root = format!("Environment Root(srf_context_info: (srf_parameters_info: {frame}))");
    open_as("world.drm", format!("drm 1\nTransmittal Root {{ {root} {{ {body} }} }}")).unwrap()
}

/// An edge from the first point to the last, with its nodes.
fn edge(name: &str, points: &[[f64; 2]]) -> String {
    let all: Vec<_> = points.iter().map(|[x, y]| format!("CD 3D Location({x}, {y}, 0)")).collect();
    let [first, between @ .., last] = &all[..] else { panic!("an edge has two ends") };
    format!(
        "Feature Node @{name}_a {{ {first} }}\nFeature Node @{name}_b {{ {last} }}
         Feature Edge @{name} {{
           [Edge Direction(true)] <-> @{name}_a; [Edge Direction(false)] <-> @{name}_b
           {}
         }}\n",
        between.join("\n")
    )
}

/// The geometry of an Areal Feature with these rings, which need not be closed.
fn area(rings: &[&[[f64; 2]]]) -> Value {
    let (mut edges, mut face) = (String::new(), String::new());
    for (index, ring) in rings.iter().enumerate() {
        edges += &edge(&format!("e{index}"), &[ring, &ring[..1]].concat());
        face += &format!("Feature Face Ring {{ [Edge Direction(true)] -> @e{index} }}\n");
    }
    let body = format!(
        "Union Of Features {{
           Areal Feature {{ [Face Direction(true)] <-> @face }}
           Union Of Feature Topology(ZERO) {{ {edges} Feature Face @face {{ {face} }} }}
         }}"
    );
    geojson(&world(WGS84, &body)).0[0]["geometry"].clone()
}

/// Of each ring of each polygon, in square degrees, and positive if it is counter-clockwise.
fn areas(geometry: &Value) -> Vec<Vec<f64>> {
    let all = &geometry["coordinates"];
    let all = if geometry["type"] == "Polygon" { json!([all]) } else { all.clone() };
    let polygons: Vec<Vec<Vec<[f64; 2]>>> = serde_json::from_value(all).unwrap();
    let area = |ring: &Vec<[f64; 2]>| {
        assert_eq!(ring.first(), ring.last());
        assert!(ring.iter().all(|[x, _]| x.abs() <= 180.0), "{ring:?}");
        ring.windows(2).map(|it| it[0][0] * it[1][1] - it[1][0] * it[0][1]).sum::<f64>() / 2.0
    };
    let mut areas: Vec<Vec<_>> = polygons.iter().map(|it| it.iter().map(area).collect()).collect();
    areas.sort_by(|a, b| a[0].total_cmp(&b[0]));
    areas
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(all) => all.iter().flat_map(numbers).collect(),
        _ => vec![value.as_f64().unwrap()],
    }
}

#[track_caller]
fn assert_close(found: &Value, expected: &Value, tolerance: f64) {
    let (a, b) = (numbers(found), numbers(expected));
    let is_close = a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < tolerance);
    assert!(is_close, "{found} is not {expected}");
}

#[test]
fn the_example_comes_out_in_both_formats() {
    let document = sedris::open(project("transmittals/roads.drm")).unwrap();
    let features = Features::new(&document).unwrap();
    let (mut json, mut csv) = (Vec::new(), Vec::new());
    for notes in [features.write_geojson(&mut json), features.write_csv(&mut csv)] {
        let Notes { warnings, gaps, .. } = notes.unwrap();
        assert_eq!([warnings, gaps].concat(), [""; 0]);
    }
    insta::assert_snapshot!(String::from_utf8([json, csv].concat()).unwrap());
}

#[test]
fn a_transmittal_without_features_gives_an_empty_collection() {
    let document = sedris::open(project("transmittals/street.drm")).unwrap();
    assert!(Features::new(&document).unwrap().is_empty() && geojson(&document).0.is_empty());
}

#[test]
fn broken_topology_loses_only_its_own_feature() {
    let text = project_text("transmittals/roads.drm")
        .replace("; [Edge Direction(false)] <-> @mill", "")
        .replace("[Edge Direction(false)] <-> @stile", "[Edge Direction(false)] <-> @gate");
    let (features, notes) = geojson(&open_as("roads.drm", text).unwrap());
    assert_eq!(features.len(), 5);
    let [lane, wood] = &notes.gaps[..] else { panic!("{notes:?}") };
    assert_eq!(
        lane,
        "Linear Feature mill_lane is left out: Feature Edge lane does not have two Feature Nodes"
    );
    assert!(wood.starts_with("Areal Feature wood is") && wood.ends_with("do not close"), "{wood}");
}

#[test]
fn a_feature_of_two_organisers_appears_once_with_what_both_say() {
    let document = world(
        WGS84,
        "Alternate Hierarchy Related Features {
           [Hierarchy Data(\"index\")] Union Of Features { Point Feature @well { <-> @node } }
           [Hierarchy Data(\"index\")] Classification Related Features {
             [Classification Data(WELL)] Union Of Features(union_reason: COLLECTION_OF_CLASSIFIED_OBJECTS) {
               @well
             }
           }
           Union Of Feature Topology(ZERO) { Feature Node @node { CD 3D Location(190, 2, 30) } }
         }",
    );
    let [well] = &geojson(&document).0[..] else { panic!("not once") };
    assert_eq!(well["properties"]["classification"], "WELL");
    assert_eq!(well["geometry"]["coordinates"], json!([-170.0, 2.0, 30.0]));
}

#[test]
fn a_model_alone_keeps_its_own_coordinates() {
    let text = r#"drm 1
        Transmittal Root { Model Library {
          Model(name: "row") { Feature Model { Union Of Features {
            Feature Model Instance @moved { LSR Transformation { Translation(axis: V, translation_amount: 5) }; -> @post }
            Feature Model Instance @bare { LSR Transformation { Translation(axis: U, translation_amount: 7) }; -> @empty }
          } } }
          Model(name: "post") { Feature Model @post { Union Of Features {
            Point Feature @top { <-> @node }
            Union Of Feature Topology(ZERO) { Feature Node @node { LSR 3D Location(1, 2, 3) } }
          } } }
          Model(name: "empty") { Feature Model @empty }
        } }"#;
    let (features, notes) = geojson(&open_as("row.drm", text).unwrap());
    let found = by_id(&features);
    assert_eq!(features.len(), 2);
    assert_eq!(found["top"]["geometry"]["coordinates"], json!([1.0, 7.0, 3.0]));
    assert_eq!(found["top"]["properties"]["via"], "moved");
    assert_eq!(found["bare"]["geometry"]["coordinates"], json!([7.0, 0.0, 0.0]));
    assert_eq!(found["bare"]["properties"]["frame"], "LOCAL_SPACE_RECTANGULAR_3D");
    assert!(notes.warnings[0].contains("cannot be brought to WGS 84") && notes.gaps.is_empty());
}

/// PROJ's answer for the seven parameters of EPSG's transformation 1314.
#[test]
fn another_datum_is_shifted() {
    let frame = "(rt_code: OSGB_1936_7_GREAT_BRITAIN, \
                 value: TEMPLATE(orm_code: OSGB_1936, parameters: CELESTIODETIC(0)))";
    let body = "Feature Model Instance { World Transformation { CD 3D Location(0, 51.5, 0) } }";
    let (features, notes) = geojson(&world(frame, body));
    assert_close(
        &features[0]["geometry"]["coordinates"],
        &json!([-0.001620535, 51.500513225]),
        1e-7,
    );
    assert!(notes.warnings[0].ends_with("OSGB_1936_7_GREAT_BRITAIN"));
}

#[test]
fn lines_are_cut_at_the_antimeridian_and_where_edges_do_not_meet() {
    let edges = edge("a", &[[179.0, 0.0], [-179.0, 2.0]]) + &edge("b", &[[5.0, 5.0], [6.0, 6.0]]);
    let body = format!(
        "Union Of Features {{
           Linear Feature {{ [Edge Direction(true)] <-> @a; [Edge Direction(false)] <-> @b }}
           Union Of Feature Topology(ZERO) {{ {edges} }}
         }}"
    );
    let lines = json!([[[179, 0], [180, 1]], [[-180, 1], [-179, 2]], [[6, 6], [5, 5]]]);
    let geometry = &geojson(&world(WGS84, &body)).0[0]["geometry"];
    assert_eq!(geometry["type"], "MultiLineString");
    assert_close(&geometry["coordinates"], &lines, 1e-12);
}

#[test]
fn rings_are_wound_and_cut_whichever_way_they_are_stored() {
    let square = |west: f64, east: f64, south: f64, north: f64| {
        vec![[west, south], [east, south], [east, north], [west, north]]
    };
    let cases = [
        (vec![square(0., 4., 0., 4.), square(1., 2., 1., 2.)], vec![vec![16., -1.]]),
        (vec![square(-180., 180., -90., 90.)], vec![vec![64800.]]),
        (vec![square(170., 180., 0., 1.)], vec![vec![10.]]),
        (vec![square(170., -180., 0., 1.)], vec![vec![10.]]),
        (vec![square(178., 183., 0., 1.)], vec![vec![2.], vec![3.]]),
        // One hole lies across the cut, and becomes two notches.
        (
            vec![
                square(170., -175., 0., 9.),
                square(179., -179., 1., 2.),
                square(171., 172., 1., 3.),
            ],
            vec![vec![44.], vec![89., -2.]],
        ),
        (vec![vec![[0., 80.], [120., 80.], [-120., 80.]]], vec![vec![3600.]]),
        (vec![vec![[0., -70.], [120., -70.], [-120., -70.]]], vec![vec![7200.]]),
    ];
    for (mut rings, expected) in cases {
        for _ in 0..2 {
            let geometry = area(&rings.iter().map(Vec::as_slice).collect::<Vec<_>>());
            assert_eq!(areas(&geometry), expected, "{geometry}");
            rings.iter_mut().for_each(|ring| ring.reverse());
        }
    }
}

#[test]
fn instances_that_multiply_are_refused_before_they_are_followed() {
    let model = |level: u32| {
        let instance = format!("Feature Model Instance {{ -> @m{} }}\n", level + 1);
        format!(
            "Model(name: \"m{level}\") {{ Feature Model @m{level} {{ Union Of Features {{ {instance}{instance} }} }} }}\n"
        )
    };
    let models: String = (0..40).map(model).collect();
    let text = format!(
        "drm 1\nTransmittal Root {{ Model Library {{ {models} Model(name: \"last\") {{ Feature Model @m40 }} }} }}"
    );
    let error = Features::new(&open_as("bomb.drm", text).unwrap()).unwrap_err().to_string();
    assert!(error.contains("paths to"), "{error}");
}

#[test]
#[ignore = "needs the conformance data"]
fn a_map_in_utm_agrees_with_proj() {
    let (features, notes) = geojson(&sedris::open(shared("extraction/land.drm")).unwrap());
    let (found, expected) = (by_id(&features), read_documents(&shared("extraction/land.json")));
    for (id, wanted) in expected[0]["features"].as_object().unwrap() {
        let Value::Object(feature) = found[id.as_str()] else { panic!() };
        assert_eq!(feature["properties"]["classification"], wanted["classification"]);
        assert_eq!(feature["geometry"]["type"], wanted["type"]);
        assert_close(&feature["geometry"]["coordinates"], &wanted["coordinates"], 1e-8);
    }
    assert_eq!(found["mast"]["properties"]["HEIGHT_ABOVE_SURFACE_LEVEL"], 82.0);
    assert!(features.len() == 3 && notes.gaps.is_empty() && notes.warnings.is_empty());
}

#[test]
#[ignore = "needs the conformance data"]
fn a_star_catalogue_keeps_its_directions_and_repeated_attributes() {
    let (stars, notes) = geojson(&sedris::open(shared("stf/samples/LMBX_cat.stf")).unwrap());
    assert!(stars.len() == 1361 && notes.gaps.is_empty() && notes.warnings.len() == 1, "{notes:?}");
    assert!(stars.iter().all(|star| star["properties"]["classification"] == "STAR"));
    assert_eq!(stars[2]["geometry"]["coordinates"], json!([357.2162, 51.4608, 0.0]));
    assert_eq!(stars[2]["properties"]["MASS"], json!([2008890.0, 358020.0]));
    assert_eq!(stars[2]["properties"]["MASS_unit"], "YOTTA KILOGRAM");
}
