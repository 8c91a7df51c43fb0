//! The rules for light points, where they must weigh a whole scene. Their pages have the plain cases.

use sedris::Document;
use sedris::lint::{self, Options};

use crate::support::{open_as, project};

const RULES: [&str; 5] = [
    "dark-light-point",
    "lobe-without-width",
    "one-colour-blend",
    "buried-light-point",
    "lobe-into-ground",
];

const ON: &str = "Light Rendering Properties(
  display_type: RASTER, light_diameter: 2, light_extinguishing_range: 0, candela_value: 100,
)";
const CONFORMING: &str = "Conformal Behaviour(classification: TERRAIN, offset_distance: 0)";
const NIGHT: &str = r#"Variable @night(name: "night", meaning: VARIABLE(LGT_RENDER_PROP_ACTIVE), value_type: BOOLEAN)"#;

fn findings(document: &Document) -> Vec<String> {
    let findings = lint::check(document, &Options::default());
    findings.iter().filter(|it| RULES.contains(&it.rule().id())).map(|it| it.to_string()).collect()
}

/// What is found in a hierarchy, which may instance `@fitting`, a model of some primitives.
fn found_with(fitting: &str, hierarchy: &str) -> Vec<String> {
    let text = format!(
        "drm 1\nTransmittal Root {{
          Model Library {{ Model(name: \"Fitting\") {{ Geometry Model @fitting {{ {} }} }} }}
          Environment Root {{ Union Of Geometry Hierarchy {{\n{hierarchy}\n}} }}
        }}",
        union(fitting)
    );
    findings(&open_as("scene.drm", text).unwrap_or_else(|error| panic!("{error}")))
}

fn found(primitives: &[String]) -> Vec<String> {
    found_with("", &union(&primitives.join("\n")))
}

fn union(primitives: &str) -> String {
    format!("Union Of Primitive Geometry {{\n{primitives}\n}}\n")
}

/// A level square. It faces down if `half` is negative.
fn sheet(name: &str, z: f64, half: f64) -> String {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| {
        format!("Vertex {{ LSR 3D Location({}, {}, {z}) }}", x * half, y * half.abs())
    });
    format!("Polygon @{name} {{ {} }}\n", corners.join("; "))
}

fn ground() -> String {
    sheet("ground", 0.0, 500.0)
}

fn point(z: f64, parts: &str) -> String {
    format!("Point @light {{ LSR 3D Location(0, 0, {z}); {parts} }}\n")
}

fn instance(name: &str, z: f64) -> String {
    format!(
        "Geometry Model Instance @{name} {{
          -> @fitting
          LSR Transformation {{ Translation(axis: W, translation_amount: {z}) }}
        }}\n"
    )
}

fn downlight() -> String {
    format!(
        "{ON} {{ Cone Directional Light @cone(plane_angular_offset: 0, minimum_colour_intensity: 0) {{
          Lobe Data(horizontal_width: 1, vertical_width: 1) {{
          Reference Vector(unit_vector: [0, 0, -1], vector_type: LIGHT_DIRECTION)
          Reference Vector(unit_vector: [1, 0, 0], vector_type: VERTICAL_AXIS)
        }} }} }}"
    )
}

#[test]
fn the_examples_draw_no_finding() {
    for name in ["approach.drm", "airfield.stf"] {
        let document = sedris::open(project(&format!("transmittals/{name}"))).unwrap();
        assert_eq!(findings(&document), [""; 0], "{name}");
    }
}

#[test]
fn a_covered_light_is_buried_only_if_it_has_no_room() {
    assert_eq!(
        found(&[ground(), point(-30.0, ON)]),
        ["Point light: its light is 30 m below Polygon ground"]
    );
    for (place, primitives) in [
        ("rounded into the surface", vec![ground(), point(-0.001, ON)]),
        ("under a roof", vec![ground(), sheet("roof", 3.0, 10.0), point(2.9, ON)]),
        ("in a hood", vec![ground(), sheet("hood", 0.3, 0.4), point(0.2, ON)]),
        ("under a bridge over nothing", vec![sheet("soffit", 5.0, -10.0), point(4.9, ON)]),
        ("conforming", vec![ground(), point(-1.0, &format!("{CONFORMING}; {ON}"))]),
    ] {
        assert_eq!(found(&primitives), [""; 0], "{place}");
    }
}

#[test]
fn one_level_of_detail_does_not_bury_another() {
    let level = |range: &str, primitives: &str| {
        format!("[Distance LOD Data({range})] {}", union(primitives))
    };
    let levels = |z: f64| {
        let near = level("minimum_range: 0, maximum_range: 900", &(ground() + &point(z, ON)));
        let far = level("minimum_range: 900, maximum_range: 9000", &sheet("coarse", 0.3, 500.0));
        found_with("", &format!("LOD Related Geometry(lod_data_type: DISTANCE) {{\n{near}{far}}}"))
    };
    assert_eq!(levels(0.0), [""; 0]);
    assert_eq!(levels(-1.0), ["Point light: its light is 1 m below Polygon ground"]);
}

#[test]
fn a_model_gets_one_finding_however_often_it_is_placed() {
    let instances: String =
        (0..1200).map(|n| instance(&format!("i{n}"), 1.0 - f64::from(n))).collect();
    assert_eq!(
        found_with(&point(0.0, ON), &(union(&ground()) + &instances)),
        ["Point light: 1,198 of its lights are buried, the first in i2 1 m below Polygon ground"]
    );
}

#[test]
fn a_downward_light_is_sound_if_any_placement_is_high() {
    let (fitting, low) = (point(0.0, &downlight()), union(&ground()) + &instance("parked", 0.0));
    let [finding] = &found_with(&fitting, &low)[..] else { panic!("one finding is due") };
    assert!(finding.starts_with("Cone Directional Light cone: all of its lobe"), "{finding}");
    assert_eq!(found_with(&fitting, &(low + &instance("flying", 300.0))), [""; 0]);
}

#[test]
fn a_switch_is_tried_in_each_setting() {
    let switched = |function: &str| {
        let properties = format!(
            "Light Rendering Properties @properties(
              display_type: RASTER, light_diameter: 2, light_extinguishing_range: 0, candela_value: 1,
            ) {{
              Light Rendering Properties Control Link(
                active_expression_index: 1, candela_value_expression_index: 0,
                lower_candela_value_index: 0, upper_candela_value_index: 0,
              ) {{
                Predefined Function(value_type: BOOLEAN, function: {function}) {{
                  {NIGHT}
                  Predefined Function(value_type: BOOLEAN, function: NOT) {{ @night }}
                }}
              }}
            }}"
        );
        found(&[point(1.0, &properties)])
    };
    assert_eq!(
        switched("AND"),
        ["Light Rendering Properties properties: its control link is false in every state"]
    );
    assert_eq!(switched("OR"), [""; 0]);
}

#[test]
fn a_driven_colour_is_not_black() {
    let coloured = |link: &str| {
        let colour = format!(
            "Inline Colour(colour_mapping: [PRIMARY_LIGHT_RENDERING_BEHAVIOUR]) {{
              Primitive Colour {{ Emissive Colour {{ RGB Colour(0, 0, 0) {{ {link} }} }} }}
            }}"
        );
        found(&[point(1.0, &format!("{colour}; {ON}"))])
    };
    assert_eq!(coloured(""), ["Point light: its light is black"]);
    assert_eq!(
        coloured(&format!(
            "RGB Colour Control Link(red_expression_index: 1, green_expression_index: 0, blue_expression_index: 0) {{ {NIGHT} }}"
        )),
        [""; 0]
    );
}
