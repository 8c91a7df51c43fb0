//! Whatever an export leaves out is in its report, and nothing else is.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sedris::{Format, SaveOptions};
use serde_json::Value;

use crate::interchange::Workshop;
use crate::support::{complaint, open_as, project_text};

const TRIANGLE: &str = "v 0 0 0\nv 0 0 2\nv 2 0 0\nf 1 2 3\n";

fn with_scene(content: &str) -> Workshop {
    let scene = format!(r#"<world><object file="a.obj"/>{content}</world>"#);
    Workshop::with(&[("a.scene", &scene), ("a.obj", TRIANGLE)])
}

fn messages(report: &Value, kind: &str) -> Vec<String> {
    let losses = report["losses"].as_array().unwrap().iter().filter(|it| it["kind"] == kind);
    losses.map(|loss| loss["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_record_is_a_loss_only_for_what_nothing_else_carries() {
    let plain =
        with_scene(r#"<transformation scale="2 2 2"><object file="a.obj"/></transformation>"#);
    plain.convert("a.scene a.gltf --strict");
    plain.convert("a.scene a.stf");
    plain.convert("a.stf a.glb --strict");
    let report =
        with_scene(r#"<camera/><light shadows="on" glow="off"/>"#).convert("a.scene a.gltf");
    assert_eq!(
        messages(&report, "records"),
        ["<camera>", "shadows of <light>"]
            .map(|it| format!("SceneGraph3D's {it} is left out, in 1 place"))
    );
}

#[test]
fn a_mesh_file_that_is_kept_loses_nothing() {
    let workshop = with_scene("");
    workshop.write("a.obj", format!("o roof\nvt 0 0\n{TRIANGLE}"));
    workshop.write("far/empty", "");
    workshop.convert("a.scene b.scene --strict");
    assert_eq!(messages(&workshop.convert("a.scene far/b.scene"), "texture").len(), 1);
}

#[test]
fn an_edited_mesh_file_is_not_named_again() {
    let mesh = |x: f64, red| {
        format!("v {x} 0 0 {red} 0 0\nv {x} 0 2 0 1 0\nv 500002 0 0 0 0 1\nf 1 2 3\n")
    };
    let workshop = with_scene("");
    workshop.write("a.obj", mesh(5e5, 1.0));
    workshop.convert("a.scene a.stf");
    for (x, red, is_kept) in [(5e5, 1.0, true), (5e5 + 0.1, 1.0, false), (5e5, 0.5, false)] {
        workshop.write("a.obj", mesh(x, red));
        workshop.convert("a.stf b.scene");
        assert_eq!(workshop.read("b.scene").contains(r#"file="a.obj""#), is_kept, "{x} {red}");
    }
}

fn drm(content: &str) -> Workshop {
    let text = format!("drm 1\nTransmittal Root {{ Environment Root {{ {content} }} }}\n");
    Workshop::with(&[("a.drm", &text)])
}

fn triangle(size: f64) -> String {
    let corner = |(u, v)| format!("Vertex {{ LSR 3D Location({u}, {v}, 0) }}\n");
    format!("Polygon {{ {} }}", [(0.0, 0.0), (size, 0.0), (0.0, size)].map(corner).concat())
}

#[test]
fn tiles_in_map_coordinates_stay_where_they_are() {
    let workshop = with_scene(
        r#"<transformation translation="500000 0 5400000.24"><object file="a.obj"/></transformation>
           <light position="500000.01 3 5400002.26"/>"#,
    );
    workshop.convert("a.scene a.gltf");
    workshop.convert("a.gltf b.scene");
    let scene = workshop.read("b.scene");
    assert!(
        scene.contains("500000 0 5400000.24") && scene.contains("500000.01 3 5400002.26"),
        "{scene}"
    );
}

#[test]
fn vertices_that_single_precision_moves_are_a_loss() {
    for (size, count) in [(1_000.24, 0), (5_400_000.24, 1)] {
        let workshop = drm(&format!("Union Of Primitive Geometry {{ {} }}", triangle(size)));
        for to in ["a.scene", "a.glb"] {
            assert_eq!(
                messages(&workshop.convert(&format!("a.drm {to}")), "precision").len(),
                count
            );
        }
    }
}

#[test]
fn what_is_only_partly_exported_is_a_loss() {
    let glow =
        "Vertex { Inline Colour { Primitive Colour { Emissive Colour { RGB Colour(1, 0, 0) } } }\n";
    let polygon = triangle(1.0)
        .replacen("Vertex {", glow, 1)
        .replace("Polygon", "Polygon(polygon_flags: [COLLIDIBLE])");
    let about = r#"Identification(abstract: "a", supplemental_information: "Surveyed in May.")"#;
    let union = format!("Union Of Primitive Geometry {{ {about}\n{polygon} }}");
    let report = drm(&format!("{union} }}\nEnvironment Root {{ {union}")).convert("a.drm a.scene");
    for kind in ["vertex-colour", "polygon-flags", "records", "scenes"] {
        assert!(!messages(&report, kind).is_empty(), "{kind}: {report:#}");
    }
}

#[test]
fn an_empty_export_says_so_and_counts_the_features() {
    let workshop =
        drm(&format!("Union Of Features {{ {} }}", "Feature Model Instance\n".repeat(3)));
    for to in ["a.scene", "a.gltf"] {
        let output = workshop.command(&format!("convert a.drm {to}")).output().unwrap();
        let (_, report) = complaint(&output);
        assert!(
            report.contains("the export is empty") && report.contains("3 features"),
            "{report}"
        );
    }
}

/// The classes that the manual lists as no loss.
const EXCUSED: &[&str] = &[
    "Identification",
    "Data Quality",
    "Transmittal Summary",
    "Spatial Extent",
    "Bounding Volume",
    "Hierarchy Summary Item",
    "Primitive Summary Item",
    "Interface Template",
];

/// Classes that are read, and say nothing while they have no fields or components of their own.
const NEUTRAL: &[&str] = &[
    "Presentation Domain",
    "Rendering Properties",
    "LSR Transformation",
    "Property Set Index",
    "Light Source Control Link",
];

/// Values for classes whose fields have no default.
const FIELDS: &[(&str, &str)] = &[
    ("Classification Data", "(RUNWAY)"),
    ("Index LOD Data", "(index: 1)"),
    ("Positional Light", "(radius: 1)"),
    ("Reference Vector", "(unit_vector: [0, 1, 0], vector_type: EMISSIVITY_NORMAL)"),
    ("Rendering Priority Level", "(rendering_group: 1, rendering_priority: 1)"),
    ("Texture Coordinate", "(s: 0, t: 0)"),
    (
        "Image Mapping Function",
        "(image_mapping_method: MODULATE, image_projection_type: PLANAR, image_wrap_s: CLAMP, image_wrap_t: CLAMP, gain: 0)",
    ),
];

/// The output, and the report.
fn exported(text: &str, format: Format) -> Option<(Vec<u8>, String)> {
    let document = open_as("a.drm", text).ok()?;
    let conversion =
        SaveOptions::default().format(format).salvage(true).prepare(&document, "a").ok()?;
    let report = format!("{:?} {:?}", conversion.losses(), conversion.obstacles().len());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    let options = SaveOptions::default().format(format).salvage(true);
    options.prepare(&document, &path).ok()?.save().ok()?;
    Some((std::fs::read(path).unwrap(), report))
}

/// Every concrete class that the DRM allows as a component of `owner`.
fn legal_components<'m>(classes: &'m [Value], owner: &'m str) -> Vec<&'m str> {
    let lineage = |name: &'m str| {
        let class = move |name: &str| classes.iter().find(|class| class["name"] == name);
        std::iter::successors(class(name), move |it| class(it["superclass"].as_str()?))
    };
    let components = lineage(owner).flat_map(|class| class["components"].as_array().unwrap());
    let allowed: Vec<_> = components.map(|component| &component["class"]).collect();
    let concrete = classes.iter().filter(|class| class["abstract"] == false);
    let names = concrete.map(|class| class["name"].as_str().unwrap());
    names.filter(|name| lineage(name).any(|it| allowed.contains(&&it["name"]))).collect()
}

#[test]
fn a_planted_object_changes_the_export_or_is_a_loss() {
    let model: Value = serde_json::from_str(&project_text("schema/drm/model.json")).unwrap();
    let base = project_text("transmittals/minimal.drm");
    let owners = [
        ("Environment Root", "Environment Root {"),
        ("Union Of Primitive Geometry", "@room {"),
        ("Polygon", "@floor {"),
        ("Vertex", "Vertex {"),
        ("Positional Light", "0.05) {"),
    ];
    let mut plants = Vec::new();
    for (owner, opening) in owners {
        let mut classes = legal_components(model["classes"].as_array().unwrap(), owner);
        // A second Location is not legal.
        classes.retain(|it| {
            !EXCUSED.contains(it) && !NEUTRAL.contains(it) && !it.ends_with("Location")
        });
        // The floor's own colour replaces that of the room.
        classes
            .retain(|it| opening != "@room {" || !["Inline Colour", "Colour Index"].contains(it));
        plants.extend(classes.into_iter().map(|class| (opening, class.to_owned())));
    }
    let formats = [Format::Gltf, Format::Scene];
    let before = formats.map(|format| exported(&base, format).unwrap());
    let config = Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    };
    let tried = std::cell::Cell::new(0);
    let holds = |((opening, class), which): ((&str, String), usize)| {
        let fields = FIELDS.iter().find(|it| it.0 == class).map_or("", |it| it.1);
        let text = base.replacen(opening, &format!("{opening}\n{class}{fields}\n"), 1);
        let Some(after) = exported(&text, formats[which]) else {
            // It needs fields too.
            prop_assert_eq!(fields, "");
            return Ok(());
        };
        tried.set(tried.get() + 1);
        prop_assert!(after != before[which]);
        Ok(())
    };
    TestRunner::new(config).run(&(prop::sample::select(plants), 0..2usize), holds).unwrap();
    assert!(tried.get() > 200, "{tried:?}");
}
