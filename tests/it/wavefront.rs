//! OBJ and MTL as exporters write them: each statement is read, or is a reported loss.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sedris::graph::Treatment;
use sedris::{Document, SaveOptions};

use crate::support::Folder;

const CORNERS: &str = "v 0 0 0\nv 0 0 2\nv 2 0 0\n";

fn open(obj: impl AsRef<[u8]>, mtl: impl AsRef<[u8]>) -> Document {
    let folder = Folder::with("a.scene", r#"<world><object file="a.obj"/></world>"#);
    folder.write("a.obj", obj);
    folder.write("a.mtl", mtl);
    sedris::open(folder.path("a.scene")).unwrap()
}

/// A triangle whose material has these statements.
fn painted(statements: &str) -> Document {
    open(format!("mtllib a.mtl\nusemtl m\n{CORNERS}f 1 2 3\n"), format!("newmtl m\n{statements}\n"))
}

fn text(document: &Document) -> String {
    let mut text = Vec::new();
    SaveOptions::default().prepare(document, "a.drm").unwrap().write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn losses(document: &Document) -> Vec<String> {
    let losses = document.losses().iter().filter(|loss| loss.treatment != Treatment::Supplied);
    losses.map(|loss| format!("{}: {}", loss.kind, loss.message)).collect()
}

#[track_caller]
fn assert_has(document: &Document, parts: &[&str]) {
    let text = text(document);
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} in {text}");
}

#[test]
fn other_spellings_give_the_same_mesh() {
    let plain = text(&open(format!("{CORNERS}f 1 2 3"), ""));
    for obj in [
        format!("{CORNERS}f 1 \\\n 2\\\r\n3"),
        format!("{CORNERS}f\\\n1 2 3"),
        format!("# From C:\\models\\\n{CORNERS}f 1 2 3 # C:\\\n"),
        format!("f 1 2 3\n{CORNERS}"),
        format!("o a\ng default\ns off\nusemap off\n{CORNERS}fo -3 -2 -1"),
        "v 0 0 0 1\nv 0 0 2 1.0\nv 2 0 0 1\nf 1 2 3".into(),
    ] {
        let document = open(&obj, "");
        assert_eq!((text(&document), losses(&document)), (plain.clone(), vec![]), "{obj}");
    }
}

#[test]
fn vertices_keep_their_colours() {
    for (full, alpha) in [("1", ""), ("255", ""), ("1", "1")] {
        let obj = format!(
            "v 0 0 0 {full} 0 0 {alpha}\nv 0 0 2 0 {full} 0 {alpha}\nv 2 0 0 0 0 {full} {alpha}\nf 1 2 3"
        );
        let document = open(obj, "");
        assert_has(&document, &["Colour(1, 0, 0)", "Colour(0, 1, 0)", "Colour(0, 0, 1)"]);
        assert_eq!(losses(&document), [""; 0]);
    }
}

#[test]
fn tr_is_translucency_unless_d_says_otherwise() {
    for (statements, lost) in [
        ("Tr 0.75", 0),
        ("d 0.25\nTr 0.75", 0),
        ("d 0.25\nTr 0.25", 1),
        ("Tr 0.25\nd 0.25", 1),
        ("d -halo 0.25", 1),
    ] {
        let document = painted(statements);
        assert_has(&document, &["Translucency(0.75)"]);
        assert_eq!(losses(&document).len(), lost, "{statements}");
    }
}

#[test]
fn other_colour_spaces_do_not_spoil_a_library() {
    assert_has(&painted("Kd xyz 0.2062 0.1063 0.00965"), &["RGB Colour(0.4999"]);
    let document = painted("Ka spectral sun.rfl 1\nKd 0.25");
    assert_has(&document, &["RGB Colour(0.25, 0.25, 0.25)"]);
    assert_eq!(losses(&document), ["material: not imported: `ka spectral` statements (1)"]);
}

#[test]
fn what_has_no_effect_is_no_loss() {
    let document = painted("illum 2\nNi 1.000\nTf 1 1 1\nPm 0\nd 1\nTr 0");
    assert_eq!(losses(&document), [""; 0]);
}

#[test]
fn material_names_are_compared_as_bytes() {
    let faces =
        b"mtllib a.mtl\nusemtl \xe4\nf 1 2 3\nusemtl \xf6\nf 3 2 1\nusemtl \xc3\xa0\nf 1 3 2";
    let mtl = b"newmtl \xe4\nKd 1 0 0\nnewmtl \xf6\nKd 0 1 0\nnewmtl \xc3\xa0\nKd 0 0 1";
    let document = open([CORNERS.as_bytes(), faces].concat(), mtl);
    assert_has(&document, &["Colour(1, 0, 0)", "Colour(0, 1, 0)", "Colour(0, 0, 1)"]);
}

#[test]
fn a_library_may_be_named_in_latin_1() {
    let folder = Folder::with("a.scene", r#"<world><object file="a.obj"/></world>"#);
    folder.write("a.obj", [b"mtllib b\xe4r.mtl\nusemtl m\nf 1 2 3\n", CORNERS.as_bytes()].concat());
    fs::write(folder.path("bär.mtl"), "newmtl m\nKd 1 0 0").unwrap();
    assert_has(&sedris::open(folder.path("a.scene")).unwrap(), &["Colour(1, 0, 0)"]);
}

const OBJ_STATEMENTS: &[&str] = &[
    "v 9 9 9",
    "v 9 9 9 0.5",
    "vt 0 1",
    "vn 0 1 0",
    "vp 0.5",
    "s 1",
    "g roof",
    "o house",
    "l 1 2",
    "p 1",
    "f 1 2",
    "f 3 2 1",
    "cstype bezier",
    "curv 0 1 1 2",
    "usemap wood",
    "usemtl none",
    "mtllib none.mtl",
    "mg 1 0.5",
    "lod 3",
    "call more.obj",
    "shadow_obj b.obj",
    "#MRGB ff00ff00",
];

const MTL_STATEMENTS: &[&str] = &[
    "Kd 0 1 0",
    "Ka 0.1",
    "Ks 1 1 1",
    "Ke 1 0 0",
    "Ns 9",
    "d 0.5",
    "Tr 0.5",
    "Tf 1 0 0",
    "Ni 1.5",
    "illum 7",
    "sharpness 9",
    "Pr 0.5",
    "Pm 1",
    "map_Kd -s 2 2 1 a b.png",
    "bump -bm 2 b.png",
    "refl -type sphere c.png",
    "disp d.png",
    "norm n.png",
    "Ks spectral s.rfl",
    "newmtl m",
];

fn statement(known: &'static [&'static str]) -> impl Strategy<Value = String> {
    let invented = (0..u32::MAX).prop_map(|number| format!("x{number:x} 1"));
    prop_oneof![9 => prop::sample::select(known).prop_map(String::from), 1 => invented]
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_planted_statement_changes_the_import_or_is_a_loss(
        (file, planted) in prop_oneof![(Just(0), statement(OBJ_STATEMENTS)), (Just(1), statement(MTL_STATEMENTS))],
        place in 0..3usize,
    ) {
        let mut files = [vec!["mtllib a.mtl\nusemtl m", CORNERS, "f 1 2 3"], vec!["newmtl m", "Kd 1 0 0"]];
        let before = open(files[0].join("\n"), files[1].join("\n"));
        // Before the first `usemtl`, another would govern nothing.
        files[file].insert(place.max(1 - file), &planted);
        let after = open(files[0].join("\n"), files[1].join("\n"));
        prop_assert!(losses(&before).is_empty());
        prop_assert!(!losses(&after).is_empty() || text(&after) != text(&before));
    }
}
