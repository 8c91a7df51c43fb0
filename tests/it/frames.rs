//! Scenes and models in frames of different kinds, through `sedris lights`.

use crate::support::{
    Folder, assert_near, complaint, documents, lights, lights_jsonl, project_text,
};

const MODELS: &str = "tests/data/frames/models.drm";

#[test]
fn models_are_converted_into_the_frame_of_each_scene() {
    let rows = lights_jsonl(MODELS, "");
    assert_eq!(rows.len(), 3);
    for row in &rows {
        assert!((row["lights"][0]["distance"].as_f64().unwrap() - 5.0).abs() < 1e-6, "{row}");
    }
}

#[test]
fn a_model_that_nothing_ties_to_its_scene_is_refused() {
    for (old, new, cause) in [
        ("GEODETIC_WGS_1984", "GEODETIC_AUSTRALIA_1984", "not fixed to the same ORM"),
        ("; World Transformation { @lamp }", "", "has no World Transformation"),
        ("World Transformation { @lamp }", "LSR Transformation", "needs a World Transformation"),
        ("-> @local;", "-> @geodetic;", "no transformation can move such a model"),
    ] {
        let folder = Folder::with("models.drm", project_text(MODELS).replace(old, new));
        let output = folder.command("lights models.drm --format jsonl").output().unwrap();
        let (status, message) = complaint(&output);
        assert!(status == 2 && message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn a_vector_without_a_location_stands_on_the_geometry() {
    let output = lights("tests/data/frames/sun.drm", "--format json").output().unwrap();
    let report = &documents(&output.stdout)[0];
    assert_near(&report["lights"][0]["direction"], [0.0, -1.0, 0.0], 1e-6);
}
