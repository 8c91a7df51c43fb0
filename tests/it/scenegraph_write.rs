//! A scene that goes through a transmittal comes back as it was written, but for edits.

use std::fs;

use quick_xml::Reader;
use quick_xml::XmlVersion::Implicit1_0;
use quick_xml::events::Event;

use crate::interchange::Workshop;
use crate::support::shared;

const SLAB: &str = "v 0 0 0\nv 0 0 7\nv 7 0 0\nf 1 2 3\n";

const SCENE: &str = r#"<World ambient="0.1,0.1,0.1">
  <eventmessage event="init" recipient="&lt;é&gt; &amp; 'it'" message="enable"/>
  <transformation name="terrace" translation="30, 1, 0" scale="2">
    <light name="flood" shadows="on" conical="1" range="30" position="0 12 0" target="0 0 0"/>
    <object name="paving" file="slab.obj"/>
    <novelty a="1"><light/></novelty>
    <object name="hidden" visible="no" file="slab.obj"/>
  </transformation>
  <spinner start_angle="90"><light name="lantern" attenuation="yes" range="20" position="0 5 0"/></spinner>
  <object file="missing.obj"/>
  <camera primary="true"/>
</World>"#;

/// Each element's depth, name and attributes, in order.
fn elements(xml: &str) -> Vec<String> {
    let (mut reader, mut found, mut depth) = (Reader::from_str(xml), Vec::new(), 0);
    loop {
        match reader.read_event().unwrap() {
            ref event @ (Event::Start(ref tag) | Event::Empty(ref tag)) => {
                let attributes = tag.attributes().map(Result::unwrap);
                let attributes = attributes.map(|it| {
                    format!(" {}={}", it.key.0, it.normalized_value(Implicit1_0).unwrap())
                });
                found.push(format!("{depth} {}{}", tag.name().0, attributes.collect::<String>()));
                depth += i32::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth -= 1,
            Event::Eof => return found,
            _ => {}
        }
    }
}

/// The elements that are new or changed once the scene's text form has had one replacement.
fn after_edit(old: &str, new: &str) -> (Workshop, Vec<String>) {
    let workshop = Workshop::with(&[("a.scene", SCENE), ("slab.obj", SLAB)]);
    workshop.convert("a.scene a.drm");
    let text = workshop.read("a.drm");
    assert!(text.contains(old), "{text}");
    workshop.write("a.drm", text.replacen(old, new, 1));
    workshop.convert("a.drm b.scene");
    let (before, mut after) = (elements(SCENE), elements(&workshop.read("b.scene")));
    assert_eq!(after.len(), before.len(), "{after:#?}");
    after.retain(|element| !before.contains(element));
    (workshop, after)
}

#[test]
fn an_unedited_scene_comes_back_without_loss() {
    let workshop = Workshop::with(&[("a.scene", SCENE), ("slab.obj", SLAB)]);
    workshop.convert("a.scene a.stf");
    for from in ["a.stf", "a.scene"] {
        let report = workshop.convert(&format!("{from} b.scene"));
        assert_eq!(elements(&workshop.read("b.scene")), elements(SCENE));
        assert_eq!(report["summary"]["approximated"], 0, "{report:#}");
    }
}

#[test]
fn a_mesh_is_found_from_another_folder() {
    let workshop = Workshop::with(&[("in/a.scene", SCENE), ("in/slab.obj", SLAB)]);
    workshop.convert("in/a.scene b.scene");
    let document = sedris::open(workshop.path("b.scene")).unwrap();
    let lighting = sedris::light::Lighting::new(&document, &Default::default()).unwrap();
    assert_eq!(lighting.rows().count(), 1);
}

#[test]
fn a_changed_light_keeps_its_other_attributes() {
    let (_, changed) = after_edit("radius: 30", "radius: 8");
    let [light] = &changed[..] else { panic!("{changed:#?}") };
    assert!(light.starts_with("2 light name=flood shadows=on conical=true range=8 "), "{light}");
}

#[test]
fn a_moved_light_changes_only_its_place() {
    let (_, changed) = after_edit("Location(0, 12, 0)", "Location(1, 12, 0)");
    assert_eq!(
        changed,
        ["2 light name=flood shadows=on conical=1 range=30 position=1 12 0 target=1 0 0"]
    );
}

#[test]
fn a_moved_transformation_wins() {
    let (_, changed) = after_edit("2, 0, 0, 30,", "2, 0, 0, 40,");
    assert_eq!(changed, ["1 transformation name=terrace translation=40 1 0 scale=2 1 1"]);
}

#[test]
fn changed_geometry_gets_a_new_file() {
    let (workshop, changed) =
        after_edit("Vertex { LSR 3D Location(7, 0, 0)", "Vertex { LSR 3D Location(6, 0, 0)");
    let file = changed[0].strip_prefix("2 object name=paving file=").unwrap();
    assert!(workshop.read(file).contains("v 6 0 0\n"));
}

#[test]
fn a_deleted_light_stays_deleted() {
    let workshop = Workshop::with(&[("a.scene", SCENE), ("slab.obj", SLAB)]);
    workshop.convert("a.scene a.drm");
    let text = workshop.read("a.drm");
    let start = text[..text.find("Spot Light").unwrap()].rfind('\n').unwrap();
    let closing = format!("{}}}", &text[start..text.find("Spot Light").unwrap()]);
    let end = start + text[start..].find(&closing).unwrap() + closing.len();
    workshop.write("a.drm", [&text[..start], &text[end..]].concat());
    workshop.convert("a.drm b.scene");
    let mut expected = elements(SCENE);
    expected.retain(|element| !element.contains("flood"));
    assert_eq!(elements(&workshop.read("b.scene")), expected);
}

#[test]
fn an_added_light_joins_its_aggregate() {
    let workshop = Workshop::with(&[("a.scene", SCENE), ("slab.obj", SLAB)]);
    workshop.convert("a.scene a.drm");
    let added = "Positional Light @added(radius: 4) { LSR 3D Location(1, 2, 3) }\nSpot Light";
    workshop.write("a.drm", workshop.read("a.drm").replacen("Spot Light", added, 1));
    workshop.convert("a.drm b.scene");
    let mut after = elements(&workshop.read("b.scene"));
    let light = after.remove(after.iter().position(|it| it.contains("added")).unwrap());
    assert!(light.contains("position=1 2 3 target=1 2 2 range=4 near_range=0.4"), "{light}");
    assert_eq!(after, elements(SCENE));
}

#[test]
#[ignore = "needs the conformance data"]
fn every_real_scene_comes_back_as_written() {
    let (mut open, mut count) = (vec![shared("scenegraph3d/samples")], 0);
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "scene") {
            let text = fs::read_to_string(&path).unwrap();
            let workshop = Workshop::with(&[("a.scene", &text)]);
            workshop.convert("a.scene a.stf");
            workshop.convert("a.stf b.scene");
            assert_eq!(elements(&workshop.read("b.scene")), elements(&text), "{}", path.display());
            count += 1;
        }
    }
    assert!(count > 0);
}
