//! What must hold of any input. A panic is a fault.

use std::hint::black_box;

use sedris::Document;
use sedris::light::{Lighting, Lod, Options};
use sedris::lint::{self, Severity};

use crate::Files;

/// Sharing lets a small input have very many rows, which is no fault.
const ROWS: usize = 500;

/// The rules whose findings mean that a document is not all that was in its files.
const DAMAGE: [&str; 4] =
    ["damaged-object", "abstract-class", "dangling-reference", "one-way-link"];

/// For STF, text and JSON.
pub fn lossless(files: &Files) {
    if let Some(document) = explained(sedris::open(&files.main)) {
        let errors = lint_errors(&document);
        lights(&document, files);
        if !errors.iter().any(|error| DAMAGE.iter().any(|rule| error.starts_with(rule))) {
            write(&document, files);
        }
    }
}

/// For SceneGraph3D, glTF and OpenFlight, whose transmittals we make, so that they must keep the DRM.
pub fn import(files: &Files) {
    if let Some(document) = explained(sedris::open(&files.main)) {
        let mut errors = lint_errors(&document);
        // Light points are restored with the behaviours that their source had, even if those clash.
        errors.retain(|error| !error.starts_with("homogeneous-light-rendering-properties"));
        assert_eq!(errors, [""; 0]);
        lights(&document, files);
        write(&document, files);
    }
}

/// For a resolver file, beside a transmittal that refers to another. It must always open.
pub fn linked(files: &Files) {
    let street = files.path("street.drm");
    std::fs::write(&street, include_str!("../../../tests/data/linked/street.drm")).unwrap();
    let lamps = include_str!("../../../tests/data/linked/lamps.drm");
    std::fs::write(files.path("lamps.drm"), lamps).unwrap();
    let document = sedris::open_linked(street).unwrap();
    lint_errors(&document);
    let lighting = Lighting::new(&document, &Options::default()).unwrap();
    // Either the lamp is there, or the answer says that something is missing.
    assert_ne!(lighting.lights().is_empty(), lighting.gaps().next().is_none());
}

/// A refusal must be put into words too.
fn explained<T>(result: Result<T, impl ToString>) -> Option<T> {
    result.map_err(|error| black_box(error.to_string())).ok()
}

fn lint_errors(document: &Document) -> Vec<String> {
    let (findings, mut errors) = (lint::check(document, &Default::default()), Vec::new());
    for finding in findings.iter() {
        black_box(finding.path());
        let text = format!("{}: {finding}", finding.rule().id());
        errors.extend((finding.severity() == Severity::Error).then_some(text));
    }
    errors
}

fn lights(document: &Document, files: &Files) {
    let options = match files.choice % 3 {
        0 => Options::default(),
        1 => Options::default().lod(Lod::Finest).active_states(),
        _ => Options::default().distance(50.0).frame(1).alternate(1),
    };
    let Some(lighting) = explained(Lighting::new(document, &options)) else { return };
    black_box((lighting.warnings(), lighting.gaps().count()));
    for row in lighting.rows().take(ROWS) {
        for influence in row.influences().unwrap_or_default() {
            let (factor, distance) = (influence.factor(), influence.distance().unwrap_or(0.0));
            assert!(factor >= 0.0 && factor.is_finite(), "{}: factor {factor}", row.primitive());
            assert!(distance >= 0.0 && distance.is_finite(), "{}: {distance}", row.primitive());
        }
    }
}

/// A writer may refuse. What it does write must open again, and if lossless, be the same.
fn write(document: &Document, files: &Files) {
    let extension = ["stf", "drm", "json", "scene", "glb"][files.choice % 5];
    let copy = files.path(&format!("a copy.{extension}"));
    if matches!(extension, "scene" | "glb") {
        if explained(sedris::export(document, &Options::default(), &copy)).is_some() {
            sedris::open(&copy).unwrap();
        }
    } else if explained(sedris::save(document.transmittal(), &copy)).is_some() {
        sedris::diff::check_same(document, &sedris::open(&copy).unwrap(), None).unwrap();
    }
}
