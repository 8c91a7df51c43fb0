//! Each limit refuses what is past it, and names the flag that lets it through.

use crate::support::{complaint, sedris};

/// A command, and the limits that it meets. `OUT` is a scratch folder.
const CASES: [(&str, &[&str]); 16] = [
    ("info transmittals/airfield.stf", &["objects", "block-bytes"]),
    ("info transmittals/minimal.drm", &["objects"]),
    ("convert tests/data/stf/tables_c.stf OUT/a.json --force", &["bulk-bytes", "cells"]),
    ("lights transmittals/street.drm", &["depth", "branches", "rows", "lights"]),
    ("illuminance transmittals/apron.drm --spacing 5", &["blockers", "sampled-shapes", "samples"]),
    ("illuminance transmittals/valley.drm --spacing 50", &["terrain-posts", "sampled-shapes"]),
    (
        "light-points transmittals/approach.drm --path transmittals/approach.path",
        &["light-points", "blockers", "sightings", "path-changes"],
    ),
    ("diff transmittals/street.drm transmittals/street.drm --lights", &["compared-rows"]),
    ("info transmittals/courtyard.scene", &["scene-depth", "scene-elements", "imported-corners"]),
    (
        "convert transmittals/street.drm OUT/a.glb --force",
        &["exported-branches", "exported-corners"],
    ),
    ("info OUT/a.glb", &["gltf-bytes", "imported-corners", "depth"]),
    ("convert tests/data/view/textured.drm OUT/b.glb --force", &["exported-corners"]),
    ("info OUT/b.glb", &["image-bytes", "imported-image-bytes"]),
    ("info OUT/a.json", &["objects", "cells"]),
    ("view transmittals/street.drm -o OUT/a.png --size 640", &["map-shapes", "drawn-shapes"]),
    (
        "view transmittals/street.drm -o OUT/a.html",
        &["page-shapes", "page-lights", "page-pairs", "page-scopes"],
    ),
];

#[test]
fn a_refusal_names_the_flag_that_lifts_it() {
    let folder = tempfile::tempdir().unwrap();
    for (command, limits) in CASES {
        let run = |limit: String| {
            let words = command.split(' ');
            let words = words.map(|word| word.replace("OUT", folder.path().to_str().unwrap()));
            complaint(&sedris(words).args(["--limit", &limit]).output().unwrap())
        };
        for name in limits {
            let (status, message) = run(format!("{name}=0"));
            assert_eq!(status, 2, "{command}, {name}: {message}");
            assert!(message.contains(&format!("--limit {name}=N")), "{command}: {message}");
            assert_eq!(run(format!("{name}=1,000,000")).0, 0, "{command}, {name}");
        }
    }
}

#[test]
fn a_raised_limit_admits_a_deeper_scene() {
    let (open, close) = ("Union Of Geometry Hierarchy {\n".repeat(5000), "}\n".repeat(5000));
    let point = "Union Of Primitive Geometry { Point { LSR 3D Location(0, 0, 0) } }";
    let text = format!("drm 1\nTransmittal Root {{ Environment Root {{ {open}{point}{close} }} }}");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("deep.drm");
    std::fs::write(&file, text).unwrap();
    let run = |more: &[&str]| sedris(["lights"]).arg(&file).args(more).output().unwrap();
    assert!(complaint(&run(&[])).1.contains("more than 4,096 levels of hierarchy"));
    assert_eq!(complaint(&run(&["--limit", "Depth=6_000"])).0, 0);
}

#[test]
fn a_bad_limit_is_a_bad_call() {
    for (limit, expected) in [
        ("deph=5", "did you mean \"depth\"?"),
        ("depth", "such as depth=10000"),
        ("depth=-1", "such as depth=10000"),
        ("objects=3000000000", "2,000,000,000 at most"),
    ] {
        let (status, message) = complaint(&sedris(["rules", "--limit", limit]).output().unwrap());
        assert!(status == 2 && message.contains(expected), "{limit}: {message}");
    }
}
