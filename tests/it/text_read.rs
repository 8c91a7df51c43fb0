//! Reading the text form: what it means, and what is said about mistakes.

use insta_cmd::assert_cmd_snapshot;
use proptest::prelude::*;
use sedris::graph::{Bulk, Cell, Mesh};
use sedris::{Class, Document, OpenError};
use serde_json::json;

use crate::support::{
    Folder, assert_conforms, complaint, documents, open_as, project_text, sedris,
};

fn fixture(name: &str) -> String {
    project_text(&format!("tests/data/text/{name}.drm"))
}

fn open(text: impl AsRef<[u8]>) -> Result<Document, OpenError> {
    open_as("t.drm", text)
}

fn run(arguments: &[&str], text: impl AsRef<[u8]>) -> std::process::Output {
    Folder::with("t.drm", text).command("").args(arguments).arg("t.drm").output().unwrap()
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    let (status, message) = complaint(&run(&["tree"], text));
    assert_eq!(status, 2, "{message}");
    message
}

fn in_root(items: &str) -> String {
    format!("drm 1\nTransmittal Root(name: \"t\") {{\n{items}\n}}\n")
}

#[test]
fn every_construct() {
    assert_cmd_snapshot!(sedris(["tree", "--fields", "tests/data/text/syntax.drm"]));
}

#[test]
fn ids_are_names_or_ordinals() {
    let document = open(fixture("syntax")).unwrap();
    let transmittal = document.transmittal();
    let ids: Vec<_> = transmittal.objects().map(|object| object.id().to_string()).collect();
    assert_eq!(ids.join(" "), "0 floor 2 corner 4 lamp 6 7 role 9 night later 12");
    assert_eq!(transmittal.urn(), Some("urn:x-sedris:example:syntax:1"));
    assert_eq!(transmittal.externals().count(), 2);
    assert_eq!(transmittal.find("2").unwrap().aggregate_relations().count(), 2);
}

#[test]
fn how_a_file_is_saved_or_typed_does_not_matter() {
    let text = fixture("syntax");
    let tree = |text: &str| String::from_utf8(run(&["tree", "--fields"], text).stdout).unwrap();
    let expected = tree(&text);
    assert!(expected.contains("Positional Light lamp"));
    let respelt = [
        ("drm 1", "DRM  1"),
        ("\nurn", "\nURN"),
        ("Positional Light", "positional_light"),
        ("LSR 3D Location(", "lsr3dLocation ( "),
        ("radius:", "Radius :"),
        ("POINT_OF_CONTACT", "point_of_contact"),
        ("BOOLEAN(true)", "boolean (TRUE)"),
        ("inf)", "Inf)"),
        ("published", "Published"),
        ("component of external(", "Component  Of External ("),
    ];
    for variant in [
        format!("\u{feff}{text}"),
        text.replace('\n', " \r\n"),
        text.replace('\n', "\r"),
        text.replace("  ", "\t"),
        text.trim_end().into(),
        respelt.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to)),
    ] {
        assert_eq!(tree(&variant), expected, "{variant}");
    }
}

#[test]
fn bulk_data_takes_its_shape_from_its_owner() {
    let text = fixture("bad_bulk")
        .replace("level \"00\"", "")
        .replace("[[1, 2, 3]]", "[[1, 2, 3], [none]]")
        .replace("[1, 2, 3, 4]", "[2]")
        .replace("none, 3]", "none]")
        .replace("[1, -1]", "[1, 7]")
        .replace("column [1, 2]", "column none");
    let document = open(text).unwrap();
    let root = document.transmittal().root().unwrap();
    let bulk = |class| root.component(class).unwrap().bulk().unwrap().unwrap().into_owned();
    let Bulk::Mesh(mesh) = bulk(Class::MeshFaceTable) else { panic!("no mesh") };
    assert_eq!(mesh.faces.unwrap(), [1, 2, 3, Mesh::UNWRITTEN, 0, 0]);
    assert_eq!(mesh.adjacent.unwrap(), [1, 0, 0, 2, 0, 0]);
    let Bulk::Table(columns) = bulk(Class::PropertyTable) else { panic!("no table") };
    let [Some(widths), Some(counts), None] = &columns[..] else { panic!("{columns:?}") };
    assert!(widths.cells().eq([Some(Cell::Real(1.5)), None]));
    assert!(counts.cells().eq([1, 7].map(|count| Some(Cell::Integer(count)))));
}

#[test]
fn misspellings_and_bad_values() {
    assert_cmd_snapshot!(sedris(["info", "tests/data/text/misspelt.drm"]));
}

#[test]
fn each_syntax_error_is_reported_once() {
    assert_cmd_snapshot!(sedris(["info", "tests/data/text/bad_syntax.drm"]));
}

#[test]
fn bulk_data_that_does_not_fit() {
    assert_cmd_snapshot!(sedris(["info", "tests/data/text/bad_bulk.drm"]));
}

#[test]
fn faults_of_a_whole_file() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; _] = [
        "".into(),
        "drm 1\n".into(),
        "# No version.\nTransmittal Root".into(),
        "drm 2\nanything at all".into(),
        utf16("\u{feff}drm 1"),
        utf16("drm 1"),
        b"drm 1\nTransmittal Root(name: \"caf\xe9\")".into(),
        in_root("  Polygon {\n    Vertex\n  Polygon {\n  }").into(),
        in_root("  Polygon\n  }\n  -> @a\n  @b").into(),
        in_root("Polygon }").into(),
    ];
    insta::assert_snapshot!(files.map(refusal).join("\n"));
}

#[test]
fn awkward_lines_are_cut_and_harmless() {
    let padding = "Vertex; ".repeat(10_000);
    let items =
        format!("{padding}Vertx; {padding}\n\tVertex\x1b[2J # \u{202e}\nLiteral(STRING(\"灯\") ?)");
    insta::assert_snapshot!(refusal(in_root(&items)));
}

#[test]
fn mistakes_are_capped() {
    let message = refusal(in_root(&"Vertx\n".repeat(1000)));
    assert_eq!(message.matches("-->").count(), 20);
    assert!(message.ends_with("because of more than 20 mistakes\n"), "{message}");
}

#[test]
fn objects_nest_without_limit_and_values_do_not() {
    let depth = 100_000;
    for (start, end, each) in [("Polygon {", "}", 1), ("[Role Data(OWNER) {", "}] Vertex", 2)] {
        let document = open(in_root(&(start.repeat(depth) + &end.repeat(depth)))).unwrap();
        assert_eq!(document.transmittal().objects().count(), 1 + each * depth);
    }
    for bracket in ["[", "(", "A("] {
        let error = open(in_root(&format!("Literal({})", bracket.repeat(depth)))).unwrap_err();
        assert!(
            error
                .to_string()
                .ends_with("more than 32 brackets around one value, which is the limit"),
            "{error}"
        );
    }
}

const FAULTY: &str = "  RGB Colour(1, 1.5, 0)\n  RGB Colour(rgb_data: (red: 0, green: 2, blue: 0))";

#[test]
fn lint_marks_the_field_or_the_object() {
    insta::assert_snapshot!(String::from_utf8(run(&["lint"], in_root(FAULTY)).stdout).unwrap());
}

#[test]
fn lint_gives_positions_as_json() {
    let report = |items| documents(&run(&["lint", "--format", "json"], in_root(items)).stdout);
    let (read, unread) = (report(FAULTY), report("  Vertx"));
    assert_conforms("lint", read.iter().chain(&unread));
    let findings = read[0]["files"][0]["findings"].as_array().unwrap().iter();
    let fields = findings.filter(|finding| finding["rule"] == "field-value");
    let places: Vec<_> = fields.map(|it| json!([it["line"], it["column"]])).collect();
    assert_eq!(places, [json!([3, 17]), json!([4, 40])]);
    let mistake = &unread[0]["unopened"][0]["mistakes"][0];
    assert_eq!(json!([mistake["line"], mistake["column"]]), json!([3, 3]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn a_slip_is_read_or_placed(
        name in prop::sample::select(&["syntax", "misspelt", "bad_syntax", "bad_bulk"]),
        at: prop::sample::Index,
        removed in 0..4_usize,
        typed in r##"[\]\[(){}"\\@#:;,<>é\n a1-]{0,3}"##,
    ) {
        let mut text = fixture(name);
        let at = text.floor_char_boundary(at.index(text.len()));
        text.replace_range(at..text.ceil_char_boundary(at + removed), &typed);
        match open(&text) {
            Ok(document) => prop_assert!(document.transmittal().root().is_some()),
            Err(error) => prop_assert!(error.to_string().contains("t.drm: line "), "{error}"),
        }
    }
}

#[test]
fn a_choice_of_only_defaults_needs_no_brackets() {
    let folder = tempfile::tempdir().unwrap();
    let [bare, whole] = [("bare.drm", ""), ("whole.drm", "(0)")].map(|(name, brackets)| {
        let template = format!("TEMPLATE(orm_code: WGS_1984, parameters: CELESTIODETIC{brackets})");
        let frame = format!("srf_parameters_info: (rt_code: WGS_1984_IDENTITY, value: {template})");
        let text =
            format!("drm 1\nTransmittal Root {{ Environment Root(srf_context_info: ({frame})) }}");
        std::fs::write(folder.path().join(name), text).unwrap();
        sedris::open(folder.path().join(name)).unwrap()
    });
    sedris::diff::check_same(&bare, &whole, None).unwrap();
}

#[test]
fn a_state_label_needs_an_organiser_that_has_it() {
    let organised = |tag, state| {
        refusal(in_root(&format!(
            "State Related Geometry(state_tag: {tag}, active_state_value: ENUMERATION(1)) {{
               [State Data(ENUMERATION({state}))] Point }}"
        )))
    };
    assert!(organised("SEASON", "WINTR").contains("did you mean \"WINTER\"?"));
    assert!(organised("SEASN", "WINTER").contains("because of 1 mistake"));
    assert!(refusal(in_root("State Data(ENUMERATION(WINTER))")).contains("expected a number"));
}
