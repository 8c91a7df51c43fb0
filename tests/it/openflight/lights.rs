//! Light sources, light points and light faces.

use serde_json::{Value, json};

use super::writer::{Bytes, Database, Record, bits, face, moved, record};
use super::{losses, open};
use crate::support::{Folder, documents, stdout};

/// The palette's entry 0, of a type. It is white, and falls with the square of distance.
pub fn lamp(kind: i32) -> Bytes {
    record(102, 240)
        .with(56, [1f32; 4])
        .with(88, kind)
        .with(132, [0f32, 30.0])
        .with(156, 0.04f32)
        .end()
}

pub fn light_point() -> Record {
    record(111, 156).with(4, "light").with(16, -1).with(24, [1f32; 2]).with(56, 2f32)
}

fn lines(file: &Bytes, command: &str) -> Vec<Value> {
    open(file.clone());
    documents(
        stdout(
            &mut Folder::with("db.flt", file).command(&format!("{command} db.flt --format jsonl")),
        )
        .as_bytes(),
    )
}

/// For each point, its colour or the reason that it is not seen.
fn seen(file: &Bytes, options: &str) -> Value {
    let outcome =
        |line: Value| line[if line["seen"] == true { "colour" } else { "reason" }].clone();
    lines(file, &format!("light-points {options}")).into_iter().map(outcome).collect()
}

#[test]
fn a_light_source_is_global_or_lights_its_children() {
    let factors = |kind, flags, pitch: f32| {
        let mut db = Database::with(|header| header.with(62, 4u8));
        db.palettes = vec![lamp(kind)];
        let light = record(101, 64).with(24, flags).with(32, [0.5, 0.5, 10.0]).with(60, pitch);
        let nodes = [light.over(&[], &[db.tile("child", 0.0)]), db.tile("other", 0.0)];
        let rows = lines(&db.file(&nodes), "lights").into_iter();
        rows.map(|row| row["lights"][0]["factor"].as_f64().map(|it| (100.0 * it).round()))
            .collect::<Vec<_>>()
    };
    assert_eq!(factors(1, bits([0, 1]), 0.0), [Some(25.0); 2]);
    assert_eq!(factors(1, bits([0]), 0.0), [Some(25.0), None]);
    assert_eq!(factors(1, bits([1]), 0.0), [None; 2]);
    assert_eq!(factors(0, bits([0, 1]), -90.0), [Some(100.0); 2]);
    assert_eq!(
        [factors(2, bits([0]), -90.0)[0], factors(2, bits([0]), -45.0)[0]],
        [Some(25.0), None]
    );
}

#[test]
fn light_points_have_their_lobes_and_colours() {
    let mut db = Database::new();
    db.palettes = vec![record(32, 136).with(132, [0u8, 0, 0, 255]).end()];
    let green = db.list_with(&[[0.0; 3]], |it| {
        it.with(6, 0x1000u16).with(32, [1f32, 0.0, 0.0]).with(52, [0u8, 0, 255, 0])
    });
    let aimed = |lobes: i32| light_point().with(96, lobes).with(100, [60f32, 20.0]);
    let points = [aimed(0), aimed(1), aimed(2), aimed(2).with(16, 127)];
    let file = db.file(&points.map(|it| it.over(&[], std::slice::from_ref(&green))));
    let (green, red, outside) = (json!([0.0, 1.0, 0.0]), json!([1.0, 0.0, 0.0]), "outside-lobe");
    assert_eq!(seen(&file, "--eye=100,50,0"), json!([green, green, green, green]));
    assert_eq!(seen(&file, "--eye=-100,0,5"), json!([green, outside, green, red]));
    assert_eq!(seen(&file, "--eye=100,0,30"), json!([green, outside, outside, outside]));
}

#[test]
fn indexed_light_points_take_their_palettes_and_their_system() {
    let mut db = Database::new();
    let animation = |index: i32| record(129, 1340).with(264, index);
    db.palettes = vec![
        record(128, 412)
            .with(264, 7)
            .with(280, 1f32)
            .with(352, 1)
            .with(356, [20f32; 2])
            .with(384, 500f32)
            .end(),
        animation(0).with(268, [2f32, 0.0, 0.5]).with(292, bits([0])).end(),
        animation(1).with(268, 4f32).with(288, 1f32).with(292, bits([1, 2])).end(),
        animation(2)
            .with(1336, 2)
            .with(1340, 1)
            .with(1344, 0.75f32)
            .with(1356, 1f32)
            .with(1360, 0)
            .end(),
    ];
    let list = db.list_with(&[[0.0; 3]], |it| it.with(32, [1f32, 0.0, 0.0]));
    let point = |animation: i32| {
        record(130, 28).with(12, [7, animation]).over(&[], std::slice::from_ref(&list))
    };
    let file = db.file(&[
        point(0),
        point(1),
        point(2),
        record(131, 24).with(12, 1f32).over(&[], &[point(-1)]),
    ]);
    let white = json!([1.0, 1.0, 1.0]);
    assert_eq!(
        seen(&file, "--eye=100,0,0 --when 0.05"),
        json!([white, white, "between-flashes", "off"])
    );
    assert_eq!(
        seen(&file, "--eye=0,100,0 --when 1"),
        json!(["between-flashes", white, "outside-lobe", "off"])
    );
    assert_eq!(seen(&file, "--eye=600,0,0")[0], "out-of-range");
    assert_eq!(losses(&open(file)), "");
}

#[test]
fn a_replicated_light_face_is_a_string_of_lights() {
    let mut db = Database::new();
    let ancillaries = [
        moved([30.0, 0.0, 0.0]),
        record(60, 8).with(4, 11i16).end(),
        record(50, 16).with(4, [-1f32, 0.0, 0.0]).end(),
    ];
    let list = db.list(&[[0.0, -20.0, 1.0], [0.0, 20.0, 1.0]]);
    let file = db.file(&[face("edge").with(18, 9u8).over(&ancillaries, &[list])]);
    let points = lines(&file, "light-points --eye=100,0,5");
    assert_eq!((points.len(), &points[23]["position"]), (24, &json!([330.0, 20.0, 1.0])));
    assert_eq!(points.iter().filter(|it| it["seen"] == true).count(), 16);
}
