//! Reviews a delivery with the library alone: repairs it, says what that changed, lists its placed
//! triangles with their lights, and draws a map.
//!
//! ```sh
//! cargo run --no-default-features --example review -- transmittals/street.drm map.png
//! ```

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;

use sedris::diff::Diff;
use sedris::light::Lighting;
use sedris::{lint, render, scene};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [delivery, map] = &arguments[..] else {
        return Err("name the delivery to read and the map to write".into());
    };
    review(delivery.as_ref(), map.as_ref(), &mut io::stdout().lock())
}

fn review(delivery: &Path, map: &Path, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let received = sedris::open(delivery)?;
    let mut repaired = received.clone();
    for repair in lint::fix(&mut repaired, &lint::Options::default())? {
        writeln!(out, "repaired {repair}")?;
    }
    for change in Diff::new(&received, &repaired, None).changes() {
        writeln!(out, "{} {change}", change.kind)?;
    }

    let lighting = Lighting::new(&repaired, &scene::Options::default())?;
    for row in lighting.rows() {
        let lights: Vec<_> =
            row.influences()?.iter().map(|it| it.light().source().id().to_string()).collect();
        for surface in row.placed().surfaces()?.filter(|surface| surface.is_visible()) {
            for triangle in surface.triangles() {
                let corners = triangle.map(|corner| corner.position);
                writeln!(out, "{} {corners:?} lit by {lights:?}", surface.object())?;
            }
        }
    }

    let picture = render::map(&lighting, &render::Options::default())?;
    for warning in picture.warnings().iter().chain(picture.gaps()) {
        writeln!(out, "warning: {warning}")?;
    }
    Ok(picture.save(map)?)
}

#[test]
fn a_delivery_with_too_small_an_extent_is_repaired_listed_and_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let (map, mut out) = (folder.path().join("map.png"), Vec::new());
    let delivery = folder.path().join("delivery.drm");
    let text = std::fs::read_to_string("transmittals/minimal.drm").unwrap();
    std::fs::write(&delivery, text.replace("(5, 5, 3)", "(1, 1, 1)")).unwrap();
    review(&delivery, &map, &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    for start in ["repaired ", "changed ", "Polygon "] {
        assert!(out.lines().any(|line| line.starts_with(start)), "{start}: {out}");
    }
    assert!(out.contains("lit by [\""), "{out}");
    assert!(std::fs::read(map).unwrap().starts_with(b"\x89PNG"));
}
