//! References between transmittals, and the resolver files that say where each is.

use std::fs;
use std::path::PathBuf;

use insta_cmd::assert_cmd_snapshot;
use sedris::edit::Editor;
use sedris::{Class, Document};

use crate::support::{Folder, complaint, project, sedris};

const STREET: &str = "tests/data/linked/street.drm";
const LAMPS: &str = "urn:x-sedris:example:lamps:1";

/// A copy of the street and its library, to spoil.
struct Delivery(Folder);

impl Delivery {
    fn new() -> Self {
        let delivery = Self(Folder::new());
        for name in ["street.drm", "lamps.drm", "sedris.rsl"] {
            fs::copy(project("tests/data/linked").join(name), delivery.path(name)).unwrap();
        }
        delivery
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path(name)
    }

    fn write(self, name: &str, text: &str) -> Self {
        self.0.write(name, text);
        self
    }

    fn change(self, name: &str, old: &str, new: &str) -> Self {
        let text = self.0.read(name);
        assert!(text.contains(old), "{old}");
        self.write(name, &text.replace(old, new))
    }

    fn open(&self) -> Document {
        sedris::open_linked(self.path("street.drm")).unwrap()
    }

    fn findings(&self) -> Vec<String> {
        let folder = self.path("").display().to_string();
        findings(&self.open()).iter().map(|finding| finding.replace(&folder, "")).collect()
    }

    fn lights(&self) -> (i32, String) {
        complaint(&sedris(["lights"]).arg(self.path("street.drm")).output().unwrap())
    }
}

fn findings(document: &Document) -> Vec<String> {
    let findings = sedris::lint::check(document, &Default::default());
    findings.iter().map(|finding| format!("{finding:?}")).collect()
}

fn entry(urn: &str, location: &str) -> String {
    format!("TRANSMITTAL {urn} 4.1:stf:4.1 {location}\n")
}

#[test]
fn a_published_lamp_lights_the_street_through_its_variable() {
    assert_cmd_snapshot!(sedris(["lights", STREET, "--set", "night=true", "--list"]));
    assert_cmd_snapshot!(sedris(["lights", STREET, "--set", "night=true", "--primitive", "road"]));
    assert_eq!(Delivery::new().findings(), [""; 0]);
}

#[test]
fn a_linked_model_is_in_the_frame_that_its_library_gives_it() {
    let geodetic = "srf_context_info: (srf_parameters_info: (rt_code: WGS_1984_IDENTITY, \
        value: TEMPLATE(orm_code: WGS_1984, parameters: CELESTIODETIC(0))))";
    let model = format!("name: \"Lamp\", {geodetic}");
    let (status, said) = Delivery::new().change("lamps.drm", "name: \"Lamp\"", &model).lights();
    assert!(status == 2 && said.contains("cannot be placed"), "{said}");
}

#[test]
fn without_links_the_answer_is_incomplete() {
    let (status, said) = complaint(&sedris(["lights", STREET, "--no-links"]).output().unwrap());
    assert!(status == 2 && said.contains("#lamp is not loaded"), "{said}");
}

#[test]
fn lint_follows_links_unless_told_not_to() {
    let is_unresolved = |flags: &[&str]| {
        let output = sedris(["lint", STREET]).args(flags).output().unwrap();
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stdout).contains("unresolved-reference")
    };
    assert_eq!([is_unresolved(&[]), is_unresolved(&["--no-links"])], [false, true]);
}

#[test]
fn tree_starts_at_a_linked_id_and_marks_what_is_unresolved() {
    assert_cmd_snapshot!(sedris(["tree", STREET, "--from", &format!("{LAMPS}#lamp"), "--depth=2"]));
    let delivery = Delivery::new().write("sedris.rsl", "");
    let mut tree = sedris(["tree", "street.drm", "--from", "post"]);
    assert_cmd_snapshot!(tree.current_dir(delivery.path("")));
}

#[test]
fn each_cause_of_an_unresolved_reference_is_one_finding() {
    let resolver = |old, new| Delivery::new().change("sedris.rsl", old, new);
    let library = |old, new| Delivery::new().change("lamps.drm", old, new);
    let deliveries = [
        Delivery::new().write("sedris.rsl", "# Nothing.\n"),
        resolver("TRANSMITTAL", "\nTRANSMITAL"),
        resolver("4.1:stf:4.1", "4.0:stf:4.0"),
        resolver("example", "Example"),
        resolver("lamps.drm", "ftp://example.invalid/lamps.drm"),
        resolver("lamps.drm", "$(LIBRARY)/lamps.drm"),
        resolver("lamps.drm", "gone.drm"),
        resolver("lamps.drm", "folder.drm").write("folder.drm/file", ""),
        resolver("lamps.drm", "junk.stf").write("junk.stf", "junk"),
        library("Model Library {", "Model Librarry {"),
        library("lamps:1", "lamps:2"),
        library("published lamp", "published Lamp"),
    ];
    let found = deliveries.map(|delivery| {
        let (status, said) = delivery.lights();
        assert!(status == 2 && said.contains("the answer may be incomplete"), "{said}");
        let [finding] = delivery.findings().try_into().unwrap();
        finding
    });
    insta::assert_snapshot!(found.join("\n"));
}

#[test]
fn resolver_files_are_searched_in_order() {
    let (right, wrong) = (entry(LAMPS, r"..\LAMPS.drm"), entry(LAMPS, "gone.drm"));
    let is_found = |delivery: &Delivery| {
        let mut lights = sedris(["lights"]);
        lights.arg(delivery.path("street.drm")).env("SEDRIS_RESOLVER_PATH", delivery.path("far"));
        lights.output().unwrap().status.success()
    };
    let delivery = Delivery::new().write("sedris.rsl", "").write("far/sedris.rsl", &right);
    assert!(is_found(&delivery));
    let delivery = delivery.write("sedris.rsl", &wrong);
    assert!(!is_found(&delivery));
    assert!(is_found(&delivery.write("STREET.RSL", &entry(LAMPS, "lamps.drm"))));
}

#[test]
fn links_are_followed_onward_and_a_library_keeps_its_own_faults() {
    let delivery = Delivery::new().change("lamps.drm", "radius: 6", "radius: -6");
    assert_eq!(delivery.findings(), [""; 0]);

    let onward = r#"Point { LSR 3D Location(0, 0, 4) }; external("urn:x-sedris:a:b", "part")"#;
    let delivery =
        Delivery::new().change("lamps.drm", "Point { LSR 3D Location(0, 0, 4) }", onward);
    let [finding] = delivery.findings().try_into().unwrap();
    assert!(finding.contains("post: it leads to Union Of Primitive Geometry urn:"), "{finding}");

    let part = format!(
        "drm 1\nurn \"urn:x-sedris:a:b\"\nTransmittal Root\n\
         Point @part published part {{ LSR 3D Location(0, 1, 0); -> external({LAMPS:?}, \"lamp\") }}"
    );
    let delivery =
        delivery.write("b.drm", &part).write("lamps.rsl", &entry("urn:x-sedris:a:b", "b.drm"));
    assert_eq!(delivery.findings(), [""; 0]);
    let document = delivery.open();
    let fitting = document.transmittal().find(&format!("{LAMPS}#fitting")).unwrap();
    assert_eq!(fitting.components().nth(1).unwrap().to_string(), "Point urn:x-sedris:a:b#part");
}

#[test]
fn two_halves_make_one_composition_from_either_end() {
    for name in ["itr_main", "itr_library"] {
        let document = sedris::open_linked(project(&format!("tests/data/stf/{name}.stf"))).unwrap();
        let find = |id| document.transmittal().find(id).unwrap();
        let scene = find("urn:x-sedris:example:itr_main:1#0,0,19");
        let union = find("urn:x-sedris:example:itr_library:1#0,0,18");
        assert_eq!(scene.components().position(|it| it == union), Some(3));
        assert_eq!(union.aggregates().filter(|&it| it == scene).count(), 1);
        assert_eq!(document.transmittal().externals().count(), 0);
        assert_eq!(findings(&document), [""; 0], "{name}");
    }
}

#[test]
fn relationships_that_cross_are_judged_at_the_linted_end() {
    let judged = |a: &str, b: &str| {
        let file = |urn, body| format!("drm 1\nurn \"urn:{urn}\"\nTransmittal Root\n{body}");
        let a = file("a", format!("Union Of Geometry Hierarchy @a published a {{ {a} }}"));
        let b = file("b", format!("Union Of Primitive Geometry @b published b {{ {b} }}"));
        let resolver = entry("urn:a", "a.drm") + &entry("urn:b", "b.drm");
        let delivery =
            Delivery::new().write("a.drm", &a).write("b.drm", &b).write("sedris.rsl", &resolver);
        ["a.drm", "b.drm"].map(|name| {
            let found = findings(&sedris::open_linked(delivery.path(name)).unwrap());
            let crosses = |it: &String| it.contains("urn:") || it.contains("unreachable");
            found.into_iter().filter(crosses).collect::<Vec<_>>().join("; ")
        })
    };
    let (down, up) = (r#"external("urn:b", "b")"#, r#"component of external("urn:a", "a")"#);
    let linked = |item| format!("[Role Data(ORIGINATOR)] {item}");
    assert_eq!(judged(down, up), ["", ""]);
    let cases = [
        judged(down, r#"-> external("urn:a", "a")"#),
        judged(r#"-> external("urn:b", "b")"#, up),
        judged(&linked(down), &linked(up)),
        judged(down, &linked(up)),
    ];
    insta::assert_snapshot!(cases.map(|ends| ends.join("\n")).join("\n\n"));

    let delivery = Delivery::new().change("lamps.drm", " published lamp", "").change(
        "lamps.drm",
        "@bulb",
        "@bulb published lamp",
    );
    let found = delivery.findings();
    assert!(found.iter().any(|it| it.starts_with("error[illegal-associate]")), "{found:?}");
}

#[test]
fn linked_bulk_data_is_still_decoded() {
    for name in ["images", "mesh", "tables_c"] {
        let original = sedris::open(project(&format!("tests/data/stf/{name}.stf"))).unwrap();
        let mut editor = Editor::from(original.into_transmittal());
        editor.set_urn(LAMPS).unwrap();
        let delivery = Delivery::new().write("sedris.rsl", &entry(LAMPS, "bulk.stf"));
        sedris::save(editor.transmittal(), delivery.path("bulk.stf")).unwrap();

        let (alone, linked) = (sedris::open(delivery.path("bulk.stf")).unwrap(), delivery.open());
        let mut owners = 0;
        for object in alone.transmittal().objects() {
            let twin = linked.transmittal().find(&format!("{LAMPS}#{}", object.id())).unwrap();
            let bulk = object.bulk().unwrap();
            assert_eq!(format!("{:?}", twin.bulk().unwrap()), format!("{bulk:?}"));
            let classes = |it: sedris::Object| it.components().map(|it| it.class()).collect();
            let [expected, found]: [Vec<Class>; 2] = [object, twin].map(classes);
            assert_eq!(found, expected);
            owners += usize::from(bulk.is_some());
        }
        assert!(owners > 0);
    }
}

#[test]
fn damage_in_a_library_is_one_finding_and_leaves_lights_incomplete() {
    let delivery =
        Delivery::new().change("lamps.drm", "Model Library {", "Location\nModel Library {");
    let [finding] = delivery.findings().try_into().unwrap();
    assert!(finding.contains("it depends on lamps.drm, in which Location"), "{finding}");
    let (status, said) = delivery.lights();
    assert!(status == 2 && said.contains("in the linked"), "{said}");
}

#[test]
fn a_joined_graph_cannot_be_saved_even_after_editing() {
    let delivery = Delivery::new();
    let editor = Editor::from(delivery.open().into_transmittal());
    for name in ["out.stf", "out.drm", "out.json"] {
        let error = sedris::save(editor.transmittal(), delivery.path(name)).unwrap_err();
        assert!(error.to_string().contains("open it without links"), "{error}");
        assert!(!delivery.path(name).exists());
    }
}
