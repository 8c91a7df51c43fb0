//! `sedris lint --fix`.

use std::fs;
use std::path::Path;

use crate::support::{Folder, complaint, project, project_text, sedris};

fn fix(input: &Path, output: &Path) -> (i32, String) {
    complaint(&sedris(["lint"]).arg(input).arg("--fix").arg(output).output().unwrap())
}

fn case(name: &str) -> std::path::PathBuf {
    project(&format!("tests/data/lint/cases/{name}.stf"))
}

#[test]
fn each_repair_leaves_no_error_and_a_second_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut repairs = String::new();
    for name in [
        "light-location-one-way",
        "light-aggregate-one-way",
        "spot-lobe-non-unit",
        "infinite-vector-non-unit",
        "polygon-concave-unflagged",
        "polygon-convex-flagged",
        "light-outside-extent",
        "extent-inverted",
        "summary-denies-models",
    ] {
        let [once, twice] =
            ["once", "twice"].map(|pass| folder.path().join(format!("{name}-{pass}.drm")));
        let (status, said) = fix(&case(name), &once);
        assert_eq!(status, 0, "{name}: {said}");
        repairs.extend(
            said.lines().filter_map(|line| Some(format!("{}\n", line.split_once("cases/")?.1))),
        );

        assert!(fix(&once, &twice).1.contains("with 0 repairs"), "{name}");
        assert_eq!(fs::read(once).unwrap(), fs::read(twice).unwrap(), "{name}");
    }
    insta::assert_snapshot!(repairs);
}

#[test]
fn a_fault_without_one_right_repair_stays_and_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["spot-lobe-zero-vector", "polygon-bow-tie"] {
        let out = folder.path().join(format!("{name}.stf"));
        assert_eq!(fix(&case(name), &out).0, 1, "{name}");
        assert!(
            sedris(["diff"]).arg(case(name)).arg(out).output().unwrap().status.success(),
            "{name}"
        );
    }
}

#[test]
fn an_extent_grows_without_moving_a_vertex_that_shares_its_corner() {
    let folder = tempfile::tempdir().unwrap();
    let [faulty, fixed] = ["faulty.drm", "fixed.drm"].map(|name| folder.path().join(name));
    let text = fs::read_to_string(project("transmittals/minimal.drm")).unwrap();
    let text = text.replacen("LSR 3D Location(5, 5, 3)", "@corner", 1).replacen(
        "Location(5, 5, 0)",
        "Location @corner(5, 5, 0)",
        1,
    );
    fs::write(
        &faulty,
        text.replace("Interface Template { <-> @lamp_on }", "Interface Template { -> @lamp_on }"),
    )
    .unwrap();
    assert_eq!(fix(&faulty, &fixed).0, 0);
    assert!(
        sedris(["diff", "transmittals/minimal.drm"]).arg(fixed).output().unwrap().status.success()
    );
}

#[test]
fn nothing_is_overwritten_or_silently_lost() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.drm");
    let (status, said) = fix(&project("tests/data/stf/damaged/missing_union.stf"), &out);
    assert!(status == 2 && said.contains("nothing was written") && !out.exists(), "{said}");

    fs::write(&out, "mine").unwrap();
    assert_eq!(fix(&case("extent-inverted"), &out).0, 2);
    assert_eq!(fs::read_to_string(out).unwrap(), "mine");
}

#[test]
fn fixing_an_import_reports_its_losses() {
    let folder = Folder::new();
    let yard = project("tests/data/gltf/yard.gltf");
    let converted = sedris(["convert"]).arg(&yard).arg(folder.path("b.stf")).output().unwrap();
    let (report, said) = (complaint(&converted).1, fix(&yard, &folder.path("a.stf")).1);
    assert!(
        report.contains("brightness") && said.contains(&report.replace("b.stf", "a.stf")),
        "{said}"
    );

    folder.write("a.gltf", "");
    let (status, said) = fix(&yard, &folder.path("a.gltf"));
    assert!(status == 2 && said.contains("name a .stf, .drm or .json file"), "{said}");
}

/// `marked` has `«before¦after»` wherever the repair is to change the text.
#[track_caller]
fn assert_patched(marked: &str) {
    let change = regex::Regex::new("«([^¦]*)¦([^»]*)»").unwrap();
    for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let [before, after] = ["$1", "$2"].map(|side| {
            format!("{mark}{}", change.replace_all(marked, side)).replace('\n', line_end)
        });
        let folder = Folder::with("a.drm", before);
        let (status, said) =
            complaint(&folder.command("lint a.drm --fix a.drm --force").output().unwrap());
        assert!(status < 2, "{said}");
        assert_eq!(folder.read("a.drm"), after);
    }
}

/// A transmittal with these items in its Environment Root.
fn world(items: &str) -> String {
    format!("# mine\ndrm 1\nTransmittal Root {{ # \"{{\n  Environment Root {{\n{items}\n  }}\n}}")
}

#[test]
fn a_text_that_needs_no_repair_keeps_every_byte() {
    assert_patched(&project_text("transmittals/airfield.drm"));
}

#[test]
fn only_the_numbers_of_a_vector_that_change_are_rewritten() {
    assert_patched(&world(
        "reference vector @up ( Unit_Vector : [0.0, # x ]\n 0e0\n «2¦1» ], vector_type: LIGHT_DIRECTION ) # up",
    ));
}

#[test]
fn a_flag_is_added_to_a_set_or_taken_from_it() {
    let polygon = |fields: &str, third: &str| {
        let corners = ["0, 0", "4, 0", third, "0, 4"]
            .map(|it| format!("Vertex {{ LSR 3D Location({it}, 0) }}"));
        world(&format!(
            "Union Of Primitive Geometry {{ Polygon{fields} {{ {} }} }}",
            corners.join("; ")
        ))
    };
    for fields in [
        "«¦(polygon_flags: [CONCAVE])»",
        " @p(«¦polygon_flags: [CONCAVE]»)",
        "([«¦CONCAVE»])",
        "([collidible«¦, CONCAVE»])",
        "(polygon_flags: [\n  COLLIDIBLE, # hard\n«¦  CONCAVE,\n»])",
    ] {
        assert_patched(&polygon(fields, "1, 1"));
    }
    for fields in [
        "([«CONCAVE¦»])",
        "([«concave, ¦»COLLIDIBLE])",
        "([COLLIDIBLE«, CONCAVE¦»])",
        "([\n«  CONCAVE,\n¦»  COLLIDIBLE # hard\n])",
        "([\n  «CONCAVE, ¦»# why\n  COLLIDIBLE\n])",
    ] {
        assert_patched(&polygon(fields, "4, 4"));
    }
}

#[test]
fn a_summary_gains_and_changes_fields() {
    let text = project_text("transmittals/minimal.drm");
    let (start, rest) = text.split_once("Transmittal Summary(").unwrap();
    let (_, end) = rest.split_once(')').unwrap();
    for fields in [
        "(colours_present: «false¦true, geometry_present: ENVIRONMENT_ROOT» # no\n)",
        "(\n  colours_present: «false¦true» # no\n«¦  geometry_present: ENVIRONMENT_ROOT\n»)",
        "«¦(geometry_present: ENVIRONMENT_ROOT, colours_present: true)»",
    ] {
        assert_patched(&format!("{start}Transmittal Summary{fields}{end}"));
    }
}

#[test]
fn a_shared_corner_gets_a_location_of_its_own_and_the_shared_one_keeps_its_text() {
    let scene = |extent: &str, point: &str| {
        world(&format!(
            "Spatial Extent {{ {extent} }} # box\nUnion Of Primitive Geometry {{
               Point {{ {point} }}; Point {{ LSR 3D Location(9, 9, 9) }} }}"
        ))
    };
    let (own, shared) =
        ("LSR 3D Location(coordinate: [9, 9, 9])", "lsr 3d location @c(1, # x\n 1, 1)");
    assert_patched(&scene(&format!("LSR 3D Location(0, 0, 0); «@c¦{own}»"), shared));
    assert_patched(&scene(
        &format!("LSR 3D Location(0, 0, 0); «{shared}¦{own}»"),
        &format!("«@c¦{shared}»"),
    ));
    assert_patched(&scene(&format!("{shared}; «@c¦{own}»"), "LSR 3D Location(1, 1, 1)"));
}

#[test]
fn half_an_association_is_completed_without_reordering_the_others() {
    let variable = |name: &str, arrow: &str| {
        format!(
            "Variable{name}(meaning: VARIABLE(LIGHT_SOURCE_ACTIVE), value_type: BOOLEAN) {{ {arrow} @t }}\n"
        )
    };
    for (template, variables) in [
        ("«¦ { -> @a }»", vec![variable(" @a", "->")]),
        (
            " {\n  <-> @b # first\n«¦  -> @a\n»}",
            vec![variable(" @a", "->"), variable(" @b", "").replace("@t", "")],
        ),
        ("", vec![variable("", "<->"), variable("", "«->¦<->»")]),
        ("«¦ { -> @b }»", vec![variable(" @a", "«->¦<->»"), variable(" @b", "«<->¦->»")]),
        (
            "«¦ { -> @variable-4 }»",
            vec![variable("", "«->¦<->»"), variable("«¦ @variable-4»", "«<->¦->»")],
        ),
    ] {
        assert_patched(&world(&format!("Interface Template @t{template}\n{}", variables.concat())));
    }
}
