//! `sedris find`, and its library API.

use insta_cmd::assert_cmd_snapshot;
use sedris::find::{Condition, Matches, Query};
use sedris::{Class, Document};

use crate::support::{
    assert_conforms, complaint, documents, open_as, project, sedris, shared, stdout,
};

const ROADS: &str = "transmittals/roads.drm";

fn ids(document: &Document, query: Query) -> String {
    let matches = Matches::new(document, &query).unwrap();
    matches.iter().map(|it| it.object().id().to_string()).collect::<Vec<_>>().join(" ")
}

fn roads(query: Query) -> String {
    ids(&sedris::open(project(ROADS)).unwrap(), query)
}

fn features() -> Query {
    Query::default().class(Class::PrimitiveFeature)
}

#[test]
fn conditions_mind_units_types_intervals_and_inheritance() {
    for (condition, expected) in [
        ("HEIGHT_ABOVE_SURFACE_LEVEL > 30", "radio_mast"),
        ("height above surface level>30 foot", "radio_mast water_tower"),
        ("HEIGHT_ABOVE_SURFACE_LEVEL = 27.432", "water_tower"),
        ("HEIGHT_ABOVE_SURFACE_LEVEL <= 0.045 kilometre", "radio_mast water_tower"),
        ("HEIGHT_ABOVE_SURFACE_LEVEL != 45", "water_tower"),
        ("WIDTH", "high_street mill_lane"),
        ("WIDTH > 3", "high_street"),
        ("WIDTH >= 3", "high_street mill_lane"),
        ("WIDTH == 350 CENTI METRE", "mill_lane"),
        ("WIDTH != 3.5", "high_street"),
        ("WIDTH < 4", ""),
        ("ROAD_TYPE = street", "high_street"),
        ("VEGETATION_TYPE != BEECH", "tree tree"),
        ("ROAD_LIGHTING_PRESENT = TRUE", "high_street"),
        ("ROAD_LIGHTING_PRESENT = false", ""),
        ("NAME = 'high street'", "high_street"),
        ("NAME ~ MILL", "mill_lane"),
    ] {
        assert_eq!(
            roads(features().condition(condition.parse().unwrap())),
            expected,
            "{condition}"
        );
    }
}

#[test]
fn other_quantities_are_converted_too() {
    let value =
        |label, real| format!("Property Value(meaning: ATTRIBUTE({label}), value: REAL({real}))\n");
    let values = [
        value("AIR_TEMPERATURE", "unit: DEGREE_C, value: SINGLE_VALUE(20)"),
        value("MASS", "unit: GRAM, unit_scale: MEGA, value: SINGLE_VALUE(2)"),
        value("MASS", "unit: GRAM, value: GT_SEMI_INTERVAL(5)"),
        value("ORIENTATION_ANGLE", "unit: RADIAN, value: SINGLE_VALUE(3.141592653589793)"),
        value("VEHICULAR_SPEED_LIMIT", "unit: KM_PER_HOUR, value: SINGLE_VALUE(36)"),
    ];
    let text = format!(
        "drm 1\nTransmittal Root {{ Environment Root {{ Feature Model Instance @it {{ {} }} }} }}",
        values.concat()
    );
    let document = open_as("values.drm", text).unwrap();
    let holds = |it: &str| ids(&document, Query::default().condition(it.parse().unwrap())) == "it";
    for condition in [
        "AIR_TEMPERATURE = 293.15",
        "AIR_TEMPERATURE > 19 DEGREE_C",
        "MASS < 2.1 TONNE",
        "MASS = 9000",
        "MASS > 5 GRAM",
        "ORIENTATION_ANGLE = 180",
        "VEHICULAR_SPEED_LIMIT = 10",
    ] {
        assert!(holds(condition), "{condition}");
    }
    assert!(!holds("MASS = 5 GRAM") && !holds("VEHICULAR_SPEED_LIMIT > 20 KNOT"));
}

#[test]
fn a_bad_condition_says_what_is_wrong() {
    let conditions = [
        "> 3",
        "WIDHT > 3",
        "WIDTH >",
        "WIDTH ! 3",
        "WIDTH > wide",
        "WIDTH > 3 METER",
        "WIDTH > 3 KILOGRAM",
        "WIDTH ~ 3",
        "ROAD_TYPE = STRET",
        "ROAD_TYPE > STREET",
        "MAN_MADE = maybe",
    ];
    let errors = conditions.map(|it| format!("{it}: {}", it.parse::<Condition>().unwrap_err()));
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_region_meets_shapes_and_not_their_boxes() {
    let within = |corners| roads(features().region(corners));
    assert_eq!(within([[10.003, 50.001], [10.005, 50.003]]), "high_street tree");
    assert_eq!(within([[370.0025, 50.0085], [370.003, 50.008]]), "wood");
    // In the clearing, and in the box around the lane.
    assert_eq!(within([[10.0049, 50.0062], [10.0051, 50.0064]]), "");
    assert_eq!(within([[10.011, 50.004], [10.012, 50.005]]), "");
    assert_eq!(roads(features().region_3d([[10.0, 50.0, 5.0], [11.0, 51.0, 9.0]])), "");

    let unions = Query::default().class(Class::UnionOfFeatures);
    assert_eq!(roads(unions.region([[10.009, 50.004], [10.011, 50.005]])), "all roads");
}

#[test]
fn any_class_is_found_once_for_each_placement() {
    assert_eq!(roads(Query::default().classification("road")), "roads high_street mill_lane");
    assert_eq!(roads(Query::default().class(Class::FeatureNode).below("east_tree")), "trunk");

    let document = sedris::open(project("transmittals/street.drm")).unwrap();
    let lighting = sedris::light::Lighting::new(&document, &Default::default()).unwrap();
    let spots = Matches::new(&document, &Query::default().class(Class::SpotLight)).unwrap();
    let found: Vec<_> = spots.iter().map(|it| (it.via(), it.position())).collect();
    let lights = lighting.lights().iter().filter(|it| it.source().is_a(Class::SpotLight));
    let expected: Vec<_> = lights.map(|it| (it.via().to_vec(), it.position())).collect();
    assert!(found.len() == 3 && found == expected, "{found:?}");

    let polygons = Matches::new(&document, &Query::default().class(Class::PrimitiveGeometry));
    assert_eq!(polygons.unwrap().len(), lighting.rows().count());
    let citations = Matches::new(&document, &Query::default().class(Class::Citation)).unwrap();
    let [citation] = Vec::from_iter(citations.iter())[..] else { panic!("not once") };
    assert!(citation.position().is_none() && citation.path().is_empty());
}

#[test]
fn each_format_gives_the_same_objects() {
    let find =
        |flags: &[&str]| stdout(sedris(["find", ROADS, "--class=primitive feature"]).args(flags));
    let whole = documents(find(&["--format=json"]).as_bytes());
    let lines = documents(find(&["--format=jsonl"]).as_bytes());
    assert_conforms("find", &whole);
    assert_conforms("find-object", &lines);
    assert!(whole[0]["count"] == 7 && whole[0]["objects"].as_array() == Some(&lines));
    let shown = [find(&[]), find(&["--all"]), find(&["--format=csv"]), lines[4].to_string()];
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn an_empty_answer_is_said() {
    assert_cmd_snapshot!(sedris(["find", ROADS, "--classification=TOWER", "--where=WIDTH>1"]));
}

#[test]
fn a_slip_is_refused() {
    for (flag, expected) in [
        ("--classification=TOWR", r#"did you mean "TOWER"?"#),
        ("--class=Point Featur", r#"did you mean "Point Feature"?"#),
        ("--below=road", r#"did you mean "roads"?"#),
        ("--below=gate", "Feature Node gate is no aggregate"),
        ("--region=1,2,1,3", "give --region two opposite corners"),
    ] {
        let (status, message) = complaint(&sedris(["find", ROADS, flag]).output().unwrap());
        assert!(status == 2 && message.contains(expected), "{message}");
    }
}

#[test]
#[ignore = "needs the conformance data"]
fn the_stars_of_a_catalogue_are_found() {
    let document = sedris::open(shared("stf/samples/LMBX_cat.stf")).unwrap();
    let stars = Query::default().classification("STAR");
    let all = Matches::new(&document, &stars).unwrap();
    assert!(all.len() == 1361 && all.gaps().is_empty());

    let named = stars.condition("CLASSIFICATION_NAME = V1017 Sgr".parse().unwrap());
    let query = named.condition("PERIODIC_CYCLE_TIME > 137 HOUR".parse().unwrap());
    let one = Matches::new(&document, &query.region([[270.0, -30.0], [280.0, -20.0]])).unwrap();
    assert_eq!(
        Vec::from_iter(one.iter().map(|it| it.position())),
        [Some([278.0187, -29.3867, 0.0])]
    );
}
